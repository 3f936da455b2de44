"""Jobs on Celery workers. Redis carries only ids; the queue, progress and results stay on the data volume."""

from celery import Celery

from segdash.jobs.queue import LANES, lane_width
from segdash.jobs.runner import run_job
from segdash.settings import Settings


def celery_app(settings: Settings) -> Celery:
    url = settings.redis_url.get_secret_value()
    app = Celery("segdash", broker=url, backend=url, set_as_current=False)
    app.conf.update(
        task_ignore_result=True,
        # Room for every lane, so that a validation never holds the process that a fit needs.
        worker_concurrency=sum(lane_width(settings, lane) for lane in LANES),
        worker_prefetch_multiplier=1,
        # A job lowers its process's priority for good, and its memory limit counts from a fresh start.
        worker_max_tasks_per_child=1,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
    )

    @app.task(name="segdash.job", shared=False)
    def job(project_id: str, job_id: str) -> None:
        run_job(settings, project_id, job_id)

    return app
