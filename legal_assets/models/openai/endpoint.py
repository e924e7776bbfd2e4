"""Where a model's requests go, and with what key."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qs, quote, unquote, unquote_plus, urlsplit

from legal_assets.core.errors import ConfigError
from legal_assets.models.openai.settings import AZURE_VERSION, ServerSettings, is_web_address

OPENAI_URL = "https://api.openai.com/v1"
_OPENAI_KEY = "OPENAI_API_KEY"
_DEFAULT_PORTS = {"http": 80, "https": 443}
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
        """Servers quote a wrong key or the address back, and messages are stored."""
        parts = urlsplit(self.url)
        in_url = [parts.password or parts.username or "", *(each.split("=", 1)[-1] for each in parts.query.split("&"))]
        secrets = {self.key, *in_url, *map(unquote, in_url), *map(unquote_plus, in_url)}
        for secret in sorted(secrets | {quote(each, safe="") for each in secrets}, key=len, reverse=True):
            if len(secret) >= _SHORTEST_SECRET:
                message = message.replace(secret, "[hidden]")
        return message


def chat_endpoint(model: str, settings: ServerSettings) -> Endpoint:
    url, variable = given_url(settings) or OPENAI_URL, key_variable(settings)
    key = read_key(variable) if variable else ""
    if not key and url == OPENAI_URL:
        raise ConfigError(f"The model {model} needs a key in {variable}, or a server's address in OPENAI_BASE_URL.")
    account = _ACCOUNT_HEADERS if _is_meant_for_openai_key(url) else {}
    headers = {name: value for name, its_variable in account.items() if (value := read_key(its_variable))}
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


def key_variable(settings: ServerSettings) -> str | None:
    """None for a third party's server whose entry names no variable."""
    url = given_url(settings) or OPENAI_URL
    return settings.api_key_env or (_OPENAI_KEY if _is_meant_for_openai_key(url) else None)


def _is_meant_for_openai_key(url: str) -> bool:
    parts, named = urlsplit(url), _url_in_environment()
    if parts.scheme == "https" and f".{parts.hostname}".endswith(".api.openai.com"):
        return True
    return is_web_address(named) and server_address(named) == server_address(url)


def given_url(settings: ServerSettings) -> str | None:
    url = settings.base_url or _url_in_environment()
    if url and not is_web_address(url):
        raise ConfigError("OPENAI_BASE_URL must be an address such as http://localhost:8000/v1.")
    return url.rstrip("/") or None


def _url_in_environment() -> str:
    return os.environ.get("OPENAI_BASE_URL", "").strip()


def server_address(url: str) -> str:
    """One spelling for each address, with no password or query."""
    parts = urlsplit(_shown(url))
    host = parts.netloc.lower().removesuffix(f":{_DEFAULT_PORTS[parts.scheme]}")
    host = host.replace("localhost", "127.0.0.1") if parts.hostname == "localhost" else host
    return f"{parts.scheme}://{host}{parts.path}"


def _shown(url: str) -> str:
    """The address without its password and query."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/').removesuffix(_CHAT_ROUTE)}"
