"""Builds the dashboard."""

import gc
import mimetypes
import threading
from importlib import import_module

import numpy as np

# plotly's JSON encoder uses these two if they are in sys.modules, even while another thread is still
# importing them, and then fails the request. So they are loaded before the first one.
import pandas  # noqa: F401
import PIL.Image  # noqa: F401
from dash import Dash

from segdash.jobs import processes
from segdash.projects.store import Store
from segdash.settings import ASSETS, Settings
from segdash.web import job_panel, protection, shell, upload
from segdash.web.signin import gate
from segdash.web.signin.accounts import Accounts
from segdash.web.site import Site
from segdash.web.workers import Workers


def create_app(settings: Settings | None = None) -> Dash:
    settings = settings or Settings.load()
    # Windows takes these from its registry, where they can be wrong, and browsers then refuse the files.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    store = Store(settings.data_dir)
    accounts = Accounts(settings.data_dir)
    if accounts.all():
        # A team's folder stays closed, also when a start forgets the settings that asked for sign-in.
        settings = settings.model_copy(update={"sign_in": True})
    site = Site(settings, store, accounts, Workers(settings, store))
    app = Dash(
        "segdash",
        title="segdash",
        update_title=None,
        assets_folder=str(ASSETS),
        assets_ignore=shell.FIRST_SCRIPT,
        routes_pathname_prefix="/",
        requests_pathname_prefix=f"{settings.prefix}/",
        suppress_callback_exceptions=True,
        background_callback_manager=site.workers.manager,
        on_error=shell.report_error,
        enable_mcp=False,
        shared_storage=None,
    )
    app.server.extensions["segdash"] = site
    app.server.before_request(site.workers.start)
    app.server.add_url_rule("/healthz", "health", lambda: protection.plain("ok", 200))
    protection.install(app, settings)
    gate.install(app.server, site)
    upload.register(app)
    job_panel.register(app)
    shell.install(app)
    return app


def start(app: Dash) -> None:
    """Get ready while the first visitor is still choosing a file, and resume the queue."""
    site: Site = app.server.extensions["segdash"]
    if not site.settings.redis_url:
        processes.warm_up()
    site.workers.start()
    threading.Thread(target=_load_numba, daemon=True).start()
    if site.settings.team and (token := site.accounts.setup_token()):
        print(f"Create the administrator at {site.settings.url}/welcome/{token} (works once)", flush=True)


def _load_numba() -> None:
    """Opening a solution imports its method, and the Validate page runs a kernel. Both are slow once."""
    import_module("segdash.cluster.warm")
    import_module("segdash.cluster.patterns").distinct_rows(np.zeros((1, 1)))
    # A full collection would otherwise walk every library's objects, in the middle of someone's drag.
    gc.collect()
    gc.freeze()
