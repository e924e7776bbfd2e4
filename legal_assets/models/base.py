"""The interface of a back end."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.core.records import Form, Method, Request, Response


@dataclass(frozen=True)
class ModelSpec:
    """A model: `name` as the user typed it, and what it stands for."""

    name: str
    backend: str
    target: str
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Identity:
    """Everything about a model that can change its answers, and nothing about transport."""

    backend: str
    revision: str
    settings: Mapping[str, Any] = field(default_factory=dict)


class Settings(BaseModel):
    """The base of each back end's settings. An unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid")


SettingsType = TypeVar("SettingsType", bound=Settings)


def parse_settings(schema: type[SettingsType], spec: ModelSpec) -> SettingsType:
    try:
        return schema.model_validate(spec.settings)
    except ValidationError as error:
        causes = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        raise ConfigError(f"Bad settings for the model {spec.name}: {causes}") from error


class Backend(ABC):
    """Creating a back end is cheap. Weights and heavy libraries load in `answer`, so a cached run needs neither."""

    forms: frozenset[Form] = frozenset(Form)
    # Whether it runs on this machine's accelerator, if there is one.
    uses_gpu = False
    # Whether each request costs money.
    paid = False

    def __init__(self, spec: ModelSpec, home: Home) -> None:
        self.spec = spec
        self.home = home

    @abstractmethod
    def identity(self) -> Identity: ...

    def cache_key(self, request: Request) -> object:
        """The parts of a request that the answer depends on."""
        by_method: dict[Method, object] = {
            Method.LETTER: request.labels,
            Method.OPTION_TEXT: (request.labels, request.options),
            Method.GENERATE: (request.max_tokens, request.stop),
        }
        return request.prompt, request.chat, request.method, by_method[request.method]

    @abstractmethod
    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        """Yield each request's index and response as soon as it is known, in any order."""

    def close(self) -> None:  # noqa: B027 - most back ends hold nothing
        """Give back memory and devices."""
