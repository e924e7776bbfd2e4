"""Where a model's requests go, and with what key."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

from legal_assets.core.errors import ConfigError
from legal_assets.models.openai.settings import AZURE_VERSION, ServerSettings

_OPENAI_URL = "https://api.openai.com/v1"
_CHAT_ROUTE = "/chat/completions"
_ACCOUNT_HEADERS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
# Shorter keys are placeholders such as "x", and hiding those would garble every message.
_SHORTEST_SECRET = 4


@dataclass(frozen=True)
class Endpoint:
    url: str = field(repr=False)
    key: str = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)

    @property
    def shown(self) -> str:
        return _shown(self.url)

    def without_secrets(self, message: str) -> str:
        """Servers quote a wrong key back, and messages are stored."""
        for secret in (self.key, urlsplit(self.url).password or ""):
            if len(secret) >= _SHORTEST_SECRET:
                message = message.replace(secret, "[hidden]")
        return message


def chat_endpoint(model: str, settings: ServerSettings) -> Endpoint:
    url = _base_url(settings)
    if not is_web_address(url):
        source = f"The base_url of {model}" if settings.base_url else "OPENAI_BASE_URL"
        raise ConfigError(f"{source} must be an address such as http://localhost:8000/v1.")
    key = read_key(settings.api_key_env)
    if not key and url == _OPENAI_URL:
        raise ConfigError(
            f"The model {model} needs a key in {settings.api_key_env}, or a server's address in OPENAI_BASE_URL."
        )
    headers = {name: value for name, variable in _ACCOUNT_HEADERS.items() if (value := read_key(variable))}
    headers["Authorization"] = f"Bearer {key or 'none'}"
    parts = urlsplit(url)
    if AZURE_VERSION in parse_qs(parts.query):
        headers["api-key"] = key
    # Azure's portal shows the address with the route.
    path = parts.path.rstrip("/").removesuffix(_CHAT_ROUTE) + _CHAT_ROUTE
    return Endpoint(parts._replace(path=path).geturl(), key, headers)


def read_key(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise ConfigError(f"{variable} holds characters that no API key has.")
    return key


def shown_address(settings: ServerSettings) -> str | None:
    url = _base_url(settings)
    return _shown(url) if is_web_address(url) else None


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False


def _base_url(settings: ServerSettings) -> str:
    return (settings.base_url or os.environ.get("OPENAI_BASE_URL") or _OPENAI_URL).strip().rstrip("/")


def _shown(url: str) -> str:
    """The address without its password and query."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/').removesuffix(_CHAT_ROUTE)}"
