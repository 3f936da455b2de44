"""Start the dashboard."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from segdash.errors import InputError

THREADS = 8


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", help="the address to listen on; any but loopback requires sign-in")
    parser.add_argument("--port", type=int, help="the port to listen on (default: 8050)")
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help="where projects are kept")


def run(args: Namespace) -> int:
    import logging

    from waitress import create_server

    from segdash.settings import MEGABYTE, Settings
    from segdash.web.app import create_app, start

    settings = Settings.load(host=args.host, port=args.port, data_dir=args.data_dir)
    try:
        app = create_app(settings)
    except PermissionError:
        raise InputError(
            f"{settings.data_dir} cannot be written to. Choose another with --data-dir."
        ) from None
    try:
        server = create_server(
            app.server,
            host=settings.host,
            port=settings.port,
            threads=THREADS,
            max_request_body_size=settings.upload_mb * MEGABYTE + 1,
            # segdash has to see them: to refuse a proxy without sign-in, and to throttle by address with it.
            clear_untrusted_proxy_headers=False,
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot listen on {settings.host}, port {settings.port} ({error}). "
            "If segdash is running already, use that one; else choose another --port or --host."
        ) from None
    # A page load asks for more files at once than there are threads, which is no cause for a warning.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    url = settings.model_copy(update={"port": getattr(server, "effective_port", settings.port)}).url
    print(f"segdash is at {url}/ and keeps its projects in {settings.data_dir}. Ctrl+C stops it.", flush=True)
    start(app)
    server.run()
    return 0
