"""How this installation runs. Every field is also an environment variable: SEGDASH_ and its name."""

from ipaddress import ip_address
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from segdash.errors import InputError

MEGABYTE = 1024**2

_PACKAGE = Path(__file__).parent
# The wheel holds the assets inside the package; a checkout has them beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SEGDASH_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(8050, ge=0, le=65535)
    data_dir: Path = Field(default_factory=lambda: user_data_path("segdash", appauthor=False))
    public_url: str = Field("", pattern=r"^(https?://[^/?#@\s]+(/[\w.~-]+)*/?)?$")
    proxies: int = Field(0, ge=0)
    sign_in: bool = False
    session_hours: float = Field(12, gt=0)
    upload_mb: int = Field(1024, ge=1)
    jobs: int = Field(2, ge=1)
    job_minutes: float = Field(30, gt=0)
    job_memory_mb: int = Field(4096, ge=1)
    redis_url: SecretStr = SecretStr("")
    oidc_issuer: str = ""
    oidc_client_id: str = ""
    oidc_client_secret: SecretStr = SecretStr("")

    @classmethod
    def load(cls, **given: Any) -> Self:
        """The environment's settings, overridden by those given that are not None."""
        try:
            return cls(**{name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            fault = error.errors()[0]
            name = f"SEGDASH_{fault['loc'][0]}".upper() if fault["loc"] else "A setting"
            raise InputError(f"{name} cannot be used. {fault['msg']}.") from None

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()

    @model_validator(mode="after")
    def _single_sign_on_is_complete(self) -> Self:
        if self.oidc_issuer and not (self.oidc_client_id and self.public_url):
            raise ValueError("SEGDASH_OIDC_ISSUER needs SEGDASH_OIDC_CLIENT_ID and SEGDASH_PUBLIC_URL")
        return self

    @property
    def team(self) -> bool:
        """Whether people must sign in. Nothing switches this off on a server that others can reach."""
        return bool(self.sign_in or self.public_url or self.proxies or not is_loopback(self.host))

    @property
    def prefix(self) -> str:
        """The sub-path, such as "/segdash", or nothing."""
        return urlsplit(self.public_url).path.rstrip("/")

    @property
    def url(self) -> str:
        """Where a browser finds the dashboard, without a closing slash."""
        host = {"0.0.0.0": "localhost", "::": "localhost"}.get(self.host, self.host)
        return self.public_url.rstrip("/") or f"http://{f'[{host}]' if ':' in host else host}:{self.port}"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
