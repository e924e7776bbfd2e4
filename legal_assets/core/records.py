"""What passes between tasks, models and the store."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from legal_assets.core.hashing import HASHED_IF_SET, fingerprint


class TaskSplit(NamedTuple):
    task: str
    split: str

    def __str__(self) -> str:
        return f"{self.task}/{self.split}"


class Form(StrEnum):
    """The shape of a task's answer, which decides what models can take the task."""

    CHOICE = "choice"
    # A choice in which several options may be right.
    MULTI = "multi"
    LABEL = "label"
    TEXT = "text"
    SPANS = "spans"
    # Retrieval: only `Response.sources` is scored.
    SOURCES = "sources"
    # One cell of a review table.
    FIELDS = "fields"


class Method(StrEnum):
    """How a language model is made to answer."""

    LETTER = "letter"
    OPTION_TEXT = "option-text"
    GENERATE = "generate"


class Status(StrEnum):
    OK = "ok"
    # The model replied with nothing or refused. That is its answer: cached, and scored as unreadable.
    UNANSWERED = "unanswered"
    # No reply was obtained: not cached, not scored, and asked again by the next run.
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Message:
    """One turn of a conversation. `role` is `user` or `assistant`."""

    role: str
    content: str


@dataclass(frozen=True, slots=True)
class Document:
    """A document's text as a reader sees it."""

    # As the user's table names it.
    name: str
    text: str
    # Where each page or clause starts in the text, in rising order, with its label, such as `page 7`.
    places: tuple[tuple[int, str], ...] = field(default=(), compare=False)
    # True where some of the text comes from OCR.
    ocr: bool = field(default=False, compare=False)

    def place_of(self, position: int) -> str | None:
        index = bisect_right(self.places, position, key=lambda place: place[0])
        return self.places[index - 1][1] if index else None


@dataclass(frozen=True, eq=False)
class Corpus:
    """All the documents of a task, which its items share."""

    documents: tuple[Document, ...] = ()

    @cached_property
    def version(self) -> str:
        return fingerprint(self.documents)

    def named(self, name: str) -> list[Document]:
        """An id must be exact. A file may be named in another letter case, with other folders or without its suffix."""
        if exact := self._by_name.get(name.strip()):
            return [exact]
        *folders, last = _path_parts(name)
        return [
            document
            for its_folders, document in self._by_file_name.get(last, ())
            if all(given == its for given, its in zip(reversed(folders), reversed(its_folders), strict=False))
        ]

    @cached_property
    def _by_name(self) -> dict[str, Document]:
        return {document.name: document for document in self.documents}

    @cached_property
    def _by_file_name(self) -> dict[str, list[tuple[list[str], Document]]]:
        found: dict[str, list[tuple[list[str], Document]]] = {}
        for document in self.documents:
            *folders, last = _path_parts(document.name)
            for name in stem.group(0, 1) if (stem := re.fullmatch(r"(.+)\.[a-z]{2,4}", last)) else ():
                found.setdefault(name, []).append((folders, document))
        return found


def _path_parts(name: str) -> list[str]:
    return re.split(r"[/\\]", unicodedata.normalize("NFC", name).strip().casefold().removeprefix("./"))


@dataclass(frozen=True, slots=True)
class Item:
    item_id: str
    cluster_id: str
    question: str
    answer: str
    options: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    excluded: bool = False
    source: str = ""
    # JSON values. `metadata` is for analysts to group by; `context` is what else the task needs to ask and score.
    metadata: Mapping[str, Any] = field(default_factory=dict)
    context: Mapping[str, Any] = field(default_factory=dict)
    # The line or row of `source`, from 1. It is no part of the item's content, so moving a row outdates nothing.
    row: int | None = field(default=None, compare=False)
    documents: tuple[Document, ...] = field(default=(), metadata=HASHED_IF_SET)
    # Set when the item is read from the store.
    corpus: Corpus = field(default_factory=Corpus, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Prompt:
    """A prompt in three parts. One that is too long loses the start of `context` first."""

    head: str = ""
    context: str = ""
    tail: str = ""

    @property
    def text(self) -> str:
        return self.head + self.context + self.tail


@dataclass(frozen=True, slots=True)
class Request:
    item_id: str
    prompt: Prompt
    form: Form
    method: Method
    mode: int | None = None
    # By how many places a choice's options are moved from their order in the item.
    rotation: int = 0
    # The possible answers: a choice's letters, or a label task's labels.
    labels: tuple[str, ...] = ()
    max_tokens: int = 256
    stop: tuple[str, ...] = ()
    # False sends the bare prompt to a local model, without its chat template.
    chat: bool = True
    # The parts of the item that baselines and extractors look at in place of the prompt.
    question: str = ""
    options: tuple[str, ...] = ()
    majority: str = ""
    extra: Mapping[str, Any] = field(default_factory=dict)
    # These four are set only for a back end that `takes` them. Where they are set, they are part of the cache key.
    system: str = ""
    # Overrides the model's own setting.
    temperature: float | None = None
    # The seed of this one draw. It differs between the samples of an item.
    seed: int | None = None
    # Which of an item's samples this is, from 0. None in a run without sampling.
    sample: int | None = None
    # Where the item is. Set only for a back end that does not read prompts, and may look answers up by id.
    task: str = ""
    split: str = ""
    # The turns before `prompt`, which is the user's last.
    messages: tuple[Message, ...] = ()
    # A JSON schema that the reply should follow. The prompt must ask for it too, as not every model can be held to it.
    schema: Mapping[str, Any] | None = None
    # For a user's own system, which gets them apart from the prompt. `columns` never holds the answer.
    documents: tuple[Document, ...] = ()
    columns: Mapping[str, Any] = field(default_factory=dict)
    # The file of the item that it is asked for. The cache notes it, so that `forget --erase` finds the reply.
    origin: str = field(default="", compare=False)
    # For a baseline that searches it. `exclude` keeps it out of what workers are sent.
    corpus: Corpus = field(default_factory=Corpus, compare=False, repr=False, metadata={"exclude": True})


@dataclass(frozen=True, slots=True)
class Response:
    output: str
    status: Status = Status.OK
    truncated: bool = False
    prompt_tokens: int = 0
    output_tokens: int = 0
    # Prompt tokens that went through the model for this request; a shared prefix counts for the first only.
    computed_tokens: int = 0
    seconds: float = 0.0
    # None where the model is paid and its price is not known.
    cost_usd: float | None = 0.0
    error: str | None = None
    # JSON values, such as `logprobs` by label.
    detail: Mapping[str, Any] = field(default_factory=dict)
    # What the model thought before its answer. `output` holds none of it.
    reasoning: str = ""
    # True where the output budget ran out before the reply ended.
    cut_off: bool = False
    # True where the model or its provider declined to answer. The status is then UNANSWERED.
    refused: bool = False
    # What a system relied on, the best first: corpus ids, or mappings of `document` with `start` and `end` or `text`.
    # None where it gave no such list.
    sources: Sequence[str | Mapping[str, Any]] | None = None

    @classmethod
    def failure(cls, cause: str) -> "Response":
        return cls("", Status.FAILED, error=cause)


_Value = TypeVar("_Value")
# It yields one round of requests after another, gets each round's replies in the same order, and returns its result.
# A request that fails ends it, so it never sees a failed reply.
Solver = Generator[Sequence[Request], list[Response], _Value]
