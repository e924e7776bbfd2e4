"""The settings of a JSON endpoint: what is sent to it, and where its reply holds the text."""

import json
import re
from urllib.parse import parse_qsl, urlsplit

from pydantic import Field, JsonValue, field_validator

from legal_assets.models.model_file import is_secret_name
from legal_assets.models.openai.endpoint import is_web_address
from legal_assets.models.openai.settings import KeyVariable, TransportSettings

PLACEHOLDER = "{prompt}"


class HttpSettings(TransportSettings):
    # These can change an answer.
    url: str
    body: JsonValue = Field(default=json.dumps({"prompt": PLACEHOLDER}), validate_default=True)
    reply_path: str | int | list[str | int] = ""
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
        parts = urlsplit(url)
        if "@" in parts.netloc or any(is_secret_name(name.replace("-", "_")) for name, _ in parse_qsl(parts.query)):
            raise ValueError("settings are stored, so put the key in a variable and name that in api_key_env")
        return url

    @field_validator("body")
    @classmethod
    def _holds_the_prompt(cls, body: JsonValue) -> JsonValue:
        if isinstance(body, str) and body != PLACEHOLDER:
            try:
                body = json.loads(body)
            except ValueError:
                raise ValueError(f'must be a mapping or JSON text, such as {{"question": "{PLACEHOLDER}"}}') from None
        if filled(body, "") == body:
            raise ValueError(f'no string in it holds {PLACEHOLDER}; in YAML it needs quotes, as in "{PLACEHOLDER}"')
        return body

    @property
    def steps(self) -> list[str]:
        """`choices.0.text`, `choices[0].text`, `$.choices[0].text` and `/choices/0/text` are the same path."""
        if isinstance(self.reply_path, list):
            return list(map(str, self.reply_path))
        return re.findall(r"""[^./\[\]'"]+""", str(self.reply_path).removeprefix("$"))


def filled(body: JsonValue, prompt: str) -> JsonValue:
    """The prompt goes into strings of the parsed body, so nothing in it can change the body's structure."""
    if isinstance(body, dict):
        return {key: filled(each, prompt) for key, each in body.items()}
    if isinstance(body, list):
        return [filled(each, prompt) for each in body]
    return body.replace(PLACEHOLDER, prompt) if isinstance(body, str) else body


def value_at(reply: JsonValue, steps: list[str]) -> JsonValue:
    """Raises LookupError, which says what stands where the path ends."""
    for step in steps:
        if isinstance(reply, dict) and step in reply:
            reply = reply[step]
        elif isinstance(reply, list) and re.fullmatch(r"-?\d+", step) and -len(reply) <= int(step) < len(reply):
            reply = reply[int(step)]
        else:
            raise LookupError(f"reply_path finds no {step!r} in {json.dumps(reply, ensure_ascii=False)}")
    return reply
