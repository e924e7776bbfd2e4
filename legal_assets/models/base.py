"""The interface of a back end."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from legal_assets.core.errors import ConfigError, Problem, unknown_name
from legal_assets.core.home import Home
from legal_assets.core.records import Form, Method, Request, Response, TaskSplit
from legal_assets.models.devices import Gpus
from legal_assets.models.meter import Budget, Meter

NOT_SENT = "nowhere: it ran locally"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class ModelSpec:
    """A model: `name` as the user typed it, and what it stands for."""

    name: str
    backend: str
    target: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    # Whether sensors and schedules may pay for its requests.
    auto_spend: bool = False
    # The models.yaml that defines it, if one does.
    defined_in: str | None = None
    # Set where `name` is MODEL+VARIANT. A model's own name may hold a plus too, so the name alone does not tell.
    variant: str | None = None
    # Options of `run` from its entry in models.yaml. They hold wherever a run does not set them.
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def base_name(self) -> str:
        return self.name.removesuffix(f"+{self.variant}") if self.variant else self.name

    def as_variant(self, variant: str | None) -> "ModelSpec":
        name = f"{self.base_name}+{variant}" if variant else self.base_name
        return replace(self, name=name, variant=variant)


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
        causes = "; ".join(_cause(each, schema) for each in error.errors())
    # Raised out here because pydantic's own error quotes the values, and one of them may be a misplaced key.
    source = f" in {spec.defined_in}" if spec.defined_in else ""
    raise ConfigError(f"Bad settings for the model {spec.name}{source}: {causes}")


def _cause(error: ErrorDetails, schema: type[Settings]) -> str:
    key = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden" and len(error["loc"]) == 1:
        return str(unknown_name("setting", key, schema.model_fields))
    return f"{key}: {error['msg'].removeprefix('Value error, ')}"


def refuse_option_text(spec: ModelSpec, requests: Sequence[Request]) -> None:
    """For a back end that only writes replies."""
    if any(request.method is Method.OPTION_TEXT for request in requests):
        raise ConfigError(f"{spec.name} cannot score the text of options, so it needs the method letter or generate.")


def hosts_of(*addresses: str | None) -> str:
    """Without ports, paths or queries, since a report goes to other people."""
    hosts = (str(urlsplit(each).hostname) for each in addresses if each)
    return " and ".join(dict.fromkeys("a local server" if host in _LOOPBACK else host for host in hosts))


class Backend(ABC):
    """Creating a back end is cheap. Weights and heavy libraries load in `answer`, so a cached run needs neither."""

    # A language model has no corpus to search.
    forms: frozenset[Form] = frozenset(Form) - {Form.SOURCES}
    # Whether it runs on this machine's accelerator, if there is one.
    uses_gpu = False
    # Whether each request costs money.
    paid = False
    # False where the options that shape a prompt cannot change its answers.
    reads_prompts = True
    # Without "system" or "messages", a system prompt or earlier turns are put before the prompt's text. Without
    # "sampling", no temperature is set. With "item", a request holds the item's documents and columns.
    takes: frozenset[str] = frozenset()
    # False where it can change while its identity stays the same. Each run then asks it afresh.
    is_versioned = True
    # For such a back end, the name under which the replies of one run are cached until that run has finished.
    cache_scope = ""
    # True where it wraps each request that it sends in `self.meter.sending`. For another paid back end the run does.
    uses_meter = False
    # True where a server's window decides what is truncated, so that a later run may get more of the prompt read.
    window_may_grow = False
    # How many times one request's prompt can be paid for. `output_budget` covers all of these replies.
    most_replies = 1

    def __init__(self, spec: ModelSpec, home: Home) -> None:
        self.spec = spec
        self.home = home
        # A Dagster run puts its GPU resource here.
        self.gpus = Gpus()
        self.meter = Meter(Budget())

    @property
    def counts_tokens(self) -> bool:
        """False for a baseline or a rule, whose work is not measured in tokens."""
        return self.paid or self.uses_gpu

    @property
    def may_run_unattended(self) -> bool:
        """Whether a sensor or a schedule may send it requests."""
        return not self.paid or self.spec.auto_spend

    @abstractmethod
    def identity(self) -> Identity: ...

    def files(self) -> Iterable[Path]:
        """The user's files that `identity` has read. After an edit to one, the results are checked again."""
        return ()

    def destination(self) -> str | None:
        """Where the prompts go, in a few words for the report. None where that is not known."""
        return NOT_SENT if self.uses_gpu else None

    def cache_key(self, request: Request) -> object:
        """The parts of a request that the answer depends on."""
        by_method: dict[Method, object] = {
            Method.LETTER: request.labels,
            Method.OPTION_TEXT: (request.labels, request.options, request.extra.get("answer_prefix")),
            Method.GENERATE: (request.max_tokens, request.stop),
        }
        return request.prompt, request.chat, request.method, by_method[request.method]

    @abstractmethod
    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        """Yield each request's index and response as soon as it is known, in any order."""

    def reread(self, request: Request, cached: Response) -> Response | None:
        """A cached response as this release would give it, or None if the request must be asked again."""
        return cached

    def with_more_room(self, request: Request, truncated: Response) -> Request:
        """The request that finds out whether the window has grown, at the least cost if it has not."""
        return request

    def caveats(self) -> list[str]:
        """Warnings to show at the start of a run, even one that the cache will answer."""
        return []

    def review(self, item_ids: Callable[[], Mapping[TaskSplit, Mapping[str, bool]]]) -> list[Problem]:
        """What does not fit between the model and a run's items. `item_ids` reads each id, and whether it is asked."""
        return []

    def check(self, requests: Sequence[Request]) -> None:  # noqa: B027 - most back ends take any request
        """Raise ConfigError for requests that can never be answered. A dry run asks this too."""

    def fits(self, request: Request) -> bool:
        """False where the prompt is known to be too long for the window. Else only a `truncated` reply shows it."""
        return True

    def output_budget(self, request: Request) -> int:
        """The most tokens that the answer can take."""
        return request.max_tokens if request.method is Method.GENERATE else 1

    def budgets_without_reasoning(self, requests: Sequence[Request]) -> tuple[list[int], list[int]]:
        """For a model that never reasons: the output budget of each request, and of each further one it may get."""
        return [self.output_budget(request) for request in requests], []

    def tokenize(self, requests: Sequence[Request]) -> Sequence[Sequence[int]] | None:
        """Each prompt's tokens, for a dry run, so with no weights loaded. None where there is no tokenizer."""
        return None

    def price(self, prompt_tokens: int, output_tokens: int) -> float | None:
        """What so many tokens cost in US dollars, or None if that is not known."""
        return None if self.paid else 0.0

    def served_from_cache(self, requests: Sequence[Request]) -> tuple[int, float | None]:
        """The prompt tokens that a provider's prefix cache can serve, and the US dollars that this saves if known."""
        return 0, 0.0

    def spec_for_workers(self) -> ModelSpec:
        """From which a worker on another machine opens a back end with the same identity."""
        return self.spec

    def close(self) -> None:  # noqa: B027 - most back ends hold nothing
        """Give back memory and devices."""
