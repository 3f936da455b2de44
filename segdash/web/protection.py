"""What every request and response passes: the sub-path, foreign hosts and origins, headers and errors."""

from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import urlsplit

from dash import Dash
from flask import Response, request
from werkzeug.exceptions import HTTPException
from werkzeug.middleware.proxy_fix import ProxyFix

from segdash.errors import InputError
from segdash.jobs.runner import log_fault
from segdash.settings import MEGABYTE, Settings, is_loopback
from segdash.web.access import Refused
from segdash.web.site import site

CALLBACK_BYTES = 32 * MEGABYTE
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")
_LOCAL_ONLY = (
    "This segdash runs without sign-in, so it answers only its own machine, and not through a proxy. "
    "To serve a team, set SEGDASH_PUBLIC_URL."
)


def install(app: Dash, settings: Settings) -> None:
    server = app.server
    server.config["MAX_CONTENT_LENGTH"] = CALLBACK_BYTES
    server.wsgi_app = _under_prefix(server.wsgi_app, settings.prefix)
    if settings.proxies:
        server.wsgi_app = ProxyFix(server.wsgi_app, x_for=settings.proxies, x_proto=0)
    server.before_request(_check_host)
    server.before_request(_check_origin)
    server.register_error_handler(Exception, _answer_error)

    @server.after_request
    def add_headers(response: Response) -> Response:
        headers = response.headers
        headers.setdefault(
            "Content-Security-Policy", _policy(app) if response.mimetype == "text/html" else _NOTHING
        )
        headers["X-Content-Type-Options"] = "nosniff"
        headers["Referrer-Policy"] = "same-origin"
        if settings.public_url.startswith("https:"):
            headers["Strict-Transport-Security"] = "max-age=15552000"
        if not is_static():
            headers["Cache-Control"] = "no-store"
        return response


def is_static() -> bool:
    """Whether the request is for a script, a style or an icon, which are the same for everybody."""
    rule = request.url_rule.rule if request.url_rule else ""
    return rule.startswith(("/assets/", "/_dash-component-suites/", "/_favicon.ico"))


def plain(text: str, status: int) -> Response:
    return Response(text, status, mimetype="text/plain")


_NOTHING = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"


def _policy(app: Dash) -> str:
    # Dash starts its renderer with one inline script. plotly.js and AG Grid write styles inline.
    return (
        f"default-src 'self'; script-src 'self' {' '.join(app.csp_hashes())}; "
        "style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data: blob:; font-src 'self' data:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    )


def _under_prefix(application: Callable[..., Iterable[bytes]], prefix: str) -> Callable[..., Iterable[bytes]]:
    """Routes know no sub-path, and it makes no difference whether the proxy strips it."""

    def respond(environ: dict[str, Any], start_response: Callable) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if f"{path}/".startswith(f"{prefix}/"):
            environ["PATH_INFO"] = path.removeprefix(prefix) or "/"
        environ["SCRIPT_NAME"] = prefix
        return application(environ, start_response)

    return respond


def _check_host() -> Response | None:
    """Without sign-in, a foreign Host is another site's page that has pointed its name at this machine."""
    if site().settings.team or request.endpoint == "health":
        return None
    local = is_loopback(urlsplit(f"//{request.host}").hostname or "") and is_loopback(
        request.remote_addr or ""
    )
    return (
        None
        if local and not any(name in request.headers for name in _PROXY_HEADERS)
        else plain(_LOCAL_ONLY, 403)
    )


def _check_origin() -> Response | None:
    """Browsers say where a request comes from, and no page can make them lie."""
    origin = request.headers.get("Origin")
    if origin is not None:
        own = urlsplit(site().settings.public_url).netloc or request.host
        foreign = origin.lower().partition("://")[2] != own.lower().removesuffix(":443").removesuffix(":80")
    else:
        source = request.headers.get("Sec-Fetch-Site", "none")
        foreign = request.method not in ("GET", "HEAD") and source not in ("none", "same-origin")
    message = "Refused: the request came from another site. Behind a proxy, check SEGDASH_PUBLIC_URL."
    return plain(message, 403) if foreign else None


def _answer_error(error: Exception) -> Any:
    if isinstance(error, HTTPException):
        return error
    if isinstance(error, InputError):
        return plain(str(error), 403 if isinstance(error, Refused) else 400)
    # The rule, not the path: a path can hold a link's secret.
    log_fault(str(request.url_rule), error)
    return plain("Something went wrong on the server. Try again.", 500)
