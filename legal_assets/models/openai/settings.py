"""The settings of a model on a server."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, JsonValue, field_validator

from legal_assets.models.base import Settings

BUDGET_PARAMETERS = ("max_tokens", "max_completion_tokens")
AZURE_VERSION = "api-version"
KeyVariable = Annotated[str, Field(pattern=r"^[A-Z_][A-Z0-9_]*$")]
_Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Price(Settings):
    """US dollars for a million tokens."""

    input: _Dollars
    output: _Dollars
    cached_input: _Dollars | None = None
    cache_write: _Dollars | None = None

    def of(self, prompt_tokens: int, output_tokens: int, cached_tokens: int = 0, written_tokens: int = 0) -> float:
        """The tokens that were read from the provider's cache, and those written to it, are among the prompt's."""
        prompt = (
            (prompt_tokens - cached_tokens - written_tokens) * self.input
            + cached_tokens * (self.input if self.cached_input is None else self.cached_input)
            + written_tokens * (self.input if self.cache_write is None else self.cache_write)
        )
        return (prompt + output_tokens * self.output) / 1e6

    def most(self, prompt_tokens: int, output_tokens: int) -> float:
        """The cost with every prompt token at the highest of its prices."""
        highest = max(self.input, self.cached_input or 0, self.cache_write or 0)
        return (prompt_tokens * highest + output_tokens * self.output) / 1e6


class TransportSettings(Settings):
    """These cannot change an answer."""

    concurrency: int = Field(default=32, ge=1, le=1000)
    timeout: float = Field(default=600.0, gt=0, allow_inf_nan=False)
    retries: int = Field(default=8, ge=0)


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False


def _storable_address(url: str) -> str:
    if not is_web_address(url := url.strip()):
        raise ValueError("it must be an address that starts with http:// or https://, such as http://localhost:8000/v1")
    parts = urlsplit(url)
    if "@" in parts.netloc or parts.fragment or not re.fullmatch(rf"({AZURE_VERSION}=[\w.-]{{1,24}})?", parts.query):
        raise ValueError("settings are stored, so give an address with a password or a query in OPENAI_BASE_URL")
    return url


_Address = Annotated[str, AfterValidator(_storable_address)]


class ServerSettings(TransportSettings):
    # These can change an answer.
    revision: str | None = None
    temperature: float | None = Field(default=0.0, ge=0, le=2)
    logprobs: bool = True
    # None adds tokens when the model turns out to need them.
    reasoning_tokens: int | None = Field(default=None, ge=0)
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)
    # These cannot.
    base_url: _Address | None = None
    # The address at which the same server gave the stored replies.
    moved_from: _Address | None = None
    api_key_env: KeyVariable | None = None
    # Further values of `finish_reason` that mark a whole reply.
    normal_endings: tuple[str, ...] = ()
    price: Price | None = None

    @field_validator("extra_body")
    @classmethod
    def _leaves_the_request_alone(cls, body: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if taken := sorted(body.keys() & {"model", "messages", "stream", "n"}):
            raise ValueError(f"{', '.join(taken)} cannot be set")
        for name in BUDGET_PARAMETERS:
            if not (isinstance(budget := body.get(name, 1), int) and budget > 0):
                raise ValueError(f"{name} must be a number above 0, because no request is sent without a limit")
        return body

    @property
    def fixed_budget(self) -> int | None:
        """The output budget of every request, where `extra_body` sets one."""
        given = (self.extra_body.get(name) for name in BUDGET_PARAMETERS)
        return max((each for each in given if isinstance(each, int)), default=None)


TRANSPORT = {"base_url", "moved_from", "api_key_env", "normal_endings", "price", *TransportSettings.model_fields}
