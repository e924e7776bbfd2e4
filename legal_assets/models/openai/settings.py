"""The settings of a model on a server, and where its requests go."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator

from legal_assets.core.errors import ConfigError
from legal_assets.models.base import Settings

_OPENAI_URL = "https://api.openai.com/v1"
# Shorter keys are placeholders such as "x", and hiding those would garble every message.
_SHORTEST_SECRET = 4


class Price(Settings):
    """US dollars for a million tokens."""

    input: float = Field(ge=0, allow_inf_nan=False)
    output: float = Field(ge=0, allow_inf_nan=False)
    cached_input: float | None = Field(default=None, ge=0, allow_inf_nan=False)

    def of(self, prompt_tokens: int, output_tokens: int, cached_tokens: int = 0) -> float:
        cached_price = self.input if self.cached_input is None else self.cached_input
        prompt = (prompt_tokens - cached_tokens) * self.input + cached_tokens * cached_price
        return (prompt + output_tokens * self.output) / 1e6


class ServerSettings(Settings):
    # These can change an answer.
    revision: str | None = None
    temperature: float | None = Field(default=0.0, ge=0, le=2)
    logprobs: bool = True
    reasoning_tokens: int = Field(default=0, ge=0)
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)
    # These cannot.
    base_url: str | None = None
    api_key_env: str = Field(default="OPENAI_API_KEY", pattern=r"^[A-Z_][A-Z0-9_]*$")
    concurrency: int = Field(default=32, ge=1, le=1000)
    timeout: float = Field(default=600.0, gt=0, allow_inf_nan=False)
    retries: int = Field(default=8, ge=0)
    price: Price | None = None

    @field_validator("base_url")
    @classmethod
    def _holds_no_secret(cls, url: str | None) -> str | None:
        if url and ("@" in urlsplit(url).netloc or "?" in url):
            raise ValueError("settings are stored, so give an address with a password or a query in OPENAI_BASE_URL")
        return url

    @field_validator("extra_body")
    @classmethod
    def _leaves_the_request_alone(cls, body: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if taken := sorted(body.keys() & {"model", "messages", "stream", "n"}):
            raise ValueError(f"{', '.join(taken)} cannot be set")
        return body


TRANSPORT = {"base_url", "api_key_env", "concurrency", "timeout", "retries", "price"}


@dataclass(frozen=True)
class Endpoint:
    url: str = field(repr=False)
    key: str = field(repr=False)

    @classmethod
    def find(cls, model: str, settings: ServerSettings) -> "Endpoint":
        url = _url(settings)
        if not _is_web_address(url):
            source = f"The base_url of {model}" if settings.base_url else "OPENAI_BASE_URL"
            raise ConfigError(f"{source} must be an address such as http://localhost:8000/v1.")
        key = os.environ.get(settings.api_key_env, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise ConfigError(f"{settings.api_key_env} holds characters that no API key has.")
        if not key and url == _OPENAI_URL:
            raise ConfigError(
                f"The model {model} needs a key in {settings.api_key_env}, or a server's address in OPENAI_BASE_URL."
            )
        return cls(url, key)

    @property
    def shown(self) -> str:
        return _without_password(self.url)

    def without_secrets(self, message: str) -> str:
        """Servers quote a wrong key back, and messages are stored."""
        for secret in (self.key, urlsplit(self.url).password or ""):
            if len(secret) >= _SHORTEST_SECRET:
                message = message.replace(secret, "[hidden]")
        return message


def shown_address(settings: ServerSettings) -> str | None:
    url = _url(settings)
    return _without_password(url) if _is_web_address(url) else None


def _url(settings: ServerSettings) -> str:
    return (settings.base_url or os.environ.get("OPENAI_BASE_URL") or _OPENAI_URL).strip().rstrip("/")


def _without_password(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False
