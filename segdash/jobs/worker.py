"""The Celery worker: `celery --app segdash.jobs.worker worker`."""

from segdash.jobs.celery import celery_app
from segdash.jobs.warm import load_for_forking
from segdash.settings import Settings

app = celery_app(Settings.load())
# Before the pool's processes are forked.
load_for_forking()
