"""`python app.py` starts the dashboard; a WSGI server takes `app:server`."""

import sys

if __name__ == "__main__":
    from segdash.cli import main

    sys.exit(main(["serve", *sys.argv[1:]]))

# Each job's process imports the main script again under this name, and needs no dashboard of its own.
if __name__ != "__mp_main__":
    from segdash.web.app import create_app, start

    app = create_app()
    server = app.server
    start(app)
