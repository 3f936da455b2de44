"""gunicorn reads this when it is started in this folder."""

import os

from segdash.settings import Settings

_settings = Settings.load()

wsgi_app = "app:server"
bind = (
    f"[{_settings.host}]:{_settings.port}" if ":" in _settings.host else f"{_settings.host}:{_settings.port}"
)
# With two, pages go on while one loads a large survey or is replaced.
workers = int(os.environ.get("WEB_CONCURRENCY", 2))
worker_class = "gthread"
threads = 8
# At the default of 2 s, a connection is closed just as an analyst makes the next move on it.
keepalive = 75
timeout = 120
graceful_timeout = 5
# Its heartbeat must not depend on the data volume, or on a writable root.
worker_tmp_dir = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
control_socket_disable = True
