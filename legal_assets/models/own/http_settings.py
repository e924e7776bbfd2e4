"""The settings of a JSON endpoint: what is sent to it, and where its reply holds the answer."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from pydantic import Field, JsonValue, field_validator

from legal_assets.core.errors import unknown_name
from legal_assets.core.regexes import lazy_regex
from legal_assets.models.model_file import is_secret_name
from legal_assets.models.openai.settings import KeyVariable, TransportSettings, is_web_address
from legal_assets.models.own.addresses import VARIABLE
from legal_assets.models.own.replies import ITEM_KEYS

COLUMN = "columns."
_NAMES = ("prompt", *ITEM_KEYS)
_NAME = r"columns\.[^{}]+|[^\W\d][\w.-]*"
_PLACEHOLDER = lazy_regex(rf"\{{\{{ ?({_NAME}) ?\}}\}}|\{{({_NAME})\}}")
JsonPath = str | int | list[str | int]


class HttpSettings(TransportSettings):
    # These can change an answer.
    url: str
    body: JsonValue = Field(default=json.dumps({"prompt": "{prompt}"}), validate_default=True)
    reply_path: JsonPath = ""
    sources_path: JsonPath | None = None
    cost_path: JsonPath | None = None
    revision: str | int | float | None = None
    # These cannot.
    api_key_env: KeyVariable | None = None
    api_key_header: str | None = Field(default=None, pattern=r"^[A-Za-z0-9_-]+$")
    paid: bool = True
    concurrency: int = Field(default=4, ge=1, le=1000)

    @field_validator("url")
    @classmethod
    def _is_an_address_without_secrets(cls, url: str) -> str:
        if not is_web_address(url):
            raise ValueError("must be an address such as http://localhost:8000/ask")
        if VARIABLE.search(url.partition("?")[0]):
            raise ValueError("a variable can stand only in the query, as in ?code=${SEARCH_KEY}")
        parts = urlsplit(url)
        typed = (name for name, value in parse_qsl(parts.query) if not VARIABLE.fullmatch(value))
        if "@" in parts.netloc or any(is_secret_name(name.replace("-", "_")) for name in typed):
            raise ValueError("put the key in a variable, and name that in api_key_env or as ?key=${VARIABLE}")
        return url

    @field_validator("body")
    @classmethod
    def _has_known_placeholders(cls, body: JsonValue) -> JsonValue:
        if isinstance(body, str) and not _PLACEHOLDER.fullmatch(body):
            try:
                body = json.loads(body)
            except ValueError:
                raise ValueError('must be a mapping or JSON text, such as {"question": "{prompt}"}') from None
        names = placeholders(body)
        if unknown := next((name for name in names if not _is_known(name)), None):
            hint = unknown_name("placeholder", unknown, _NAMES)
            raise ValueError(f"{hint} To send the braces themselves, write {{{{{unknown}}}}}")
        if not names:
            raise ValueError('no string in it holds a placeholder, such as "{prompt}" or "{question}"')
        return body


def _is_known(name: str) -> bool:
    return name in _NAMES or name.startswith(COLUMN)


def _name(found: re.Match[str]) -> str | None:
    """Doubled braces stand for single ones, except around a placeholder's name, as other templates write it."""
    return found[2] or (found[1] if _is_known(found[1]) else None)


def _strings(body: JsonValue) -> Iterator[str]:
    if isinstance(body, str):
        yield body
    elif isinstance(body, dict | list):
        if any(body == {name: None} for name in _NAMES):
            raise ValueError(f'in YAML a placeholder needs quotes, as in "{{{next(iter(body))}}}"')
        for each in body.values() if isinstance(body, dict) else body:
            yield from _strings(each)


def placeholders(body: JsonValue) -> list[str]:
    return [name for text in _strings(body) for found in _PLACEHOLDER.finditer(text) if (name := _name(found))]


def filled(body: JsonValue, values: Mapping[str, Any]) -> JsonValue:
    """Values go into the parsed body, so nothing in them can change its structure.

    A string that is one placeholder becomes that value, which may be a list. Inside a longer string it is text.
    """

    def as_text(found: re.Match[str]) -> str:
        value = values[name] if (name := _name(found)) else f"{{{found[1]}}}"
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    if isinstance(body, dict):
        return {key: filled(each, values) for key, each in body.items()}
    if isinstance(body, list):
        return [filled(each, values) for each in body]
    if not isinstance(body, str):
        return body
    name = _name(whole) if (whole := _PLACEHOLDER.fullmatch(body)) else None
    return values[name] if name else _PLACEHOLDER.sub(as_text, body)


def steps_of(path: JsonPath) -> list[str]:
    """`choices.0.text`, `choices[0].text`, `$.choices[0].text` and `/choices/0/text` are the same path."""
    if isinstance(path, list):
        return list(map(str, path))
    return re.findall(r"""[^./\[\]'"]+""", str(path).removeprefix("$"))


def value_at(reply: JsonValue, steps: list[str], setting: str) -> JsonValue:
    """`*` stands for each member of a list. Raises LookupError, which says what stands where the path ends."""
    for position, step in enumerate(steps):
        if isinstance(reply, dict) and step in reply:
            reply = reply[step]
        elif isinstance(reply, list) and step == "*":
            return [value_at(each, steps[position + 1 :], setting) for each in reply]
        elif isinstance(reply, list) and re.fullmatch(r"-?\d+", step) and -len(reply) <= int(step) < len(reply):
            reply = reply[int(step)]
        else:
            raise LookupError(f"{setting} finds no {step!r} in {json.dumps(reply, ensure_ascii=False)}")
    return reply
