"""The Celery worker: `celery --app segdash.jobs.worker worker`."""

import segdash.jobs.preload  # noqa: F401 (the pool's processes are forked with the kernels loaded)
from segdash.jobs.celery import celery_app
from segdash.settings import Settings

app = celery_app(Settings.load())
