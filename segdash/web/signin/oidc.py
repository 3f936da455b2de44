"""The company's single sign-on, through OpenID Connect. Authlib checks the state, nonce and token."""

from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.flask_client import OAuth
from flask import Blueprint, Flask, request, session
from joserfc.errors import JoseError
from requests import RequestException

from segdash.jobs.runner import log_fault
from segdash.settings import Settings
from segdash.web.signin.session import page, sign_in
from segdash.web.site import site


def install(server: Flask, settings: Settings) -> None:
    provider = OAuth(server).register(
        "company",
        client_id=settings.oidc_client_id,
        client_secret=settings.oidc_client_secret.get_secret_value(),
        server_metadata_url=f"{settings.oidc_issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid email profile",
            "code_challenge_method": "S256",
            "default_timeout": 10,
        },
    )
    routes = Blueprint("oidc", __name__)

    @routes.get("/sign-in/oidc")
    def begin() -> Any:
        session["next"] = request.args.get("next")
        return provider.authorize_redirect(f"{settings.url}/sign-in/oidc/callback")

    @routes.get("/sign-in/oidc/callback")
    def finish() -> Any:
        claims = provider.authorize_access_token().get("userinfo")
        if not claims:
            raise AuthlibBaseError("no_id_token")
        name = claims.get("email") or claims.get("preferred_username") or claims["sub"]
        account = site().accounts.for_subject(f"{claims['iss']} {claims['sub']}", name)
        if account.disabled:
            return page("Your account is disabled", 403, message="Ask an administrator to enable it.")
        return sign_in(account, session.get("next"))

    @routes.errorhandler(AuthlibBaseError)
    @routes.errorhandler(JoseError)
    @routes.errorhandler(RequestException)
    def failed(error: Exception) -> Any:
        log_fault("single sign-on", error)
        return page(
            "Single sign-on did not work", 401, message="Try again. If it recurs, tell an administrator."
        )

    server.register_blueprint(routes)
