"""Baselines: the scores that fixed rules reach without a model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from legal_assets.core import versions
from legal_assets.core.errors import unknown_name
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.records import Form, Request, Response
from legal_assets.models import bm25
from legal_assets.models.base import Backend, Identity, ModelSpec
from legal_assets.scoring.shortcuts import central_option, longest_option, overlapping_option, shortest_option
from legal_assets.scoring.words import words


@dataclass(frozen=True, slots=True)
class _Rule:
    forms: frozenset[Form]
    # The parts of a request that the rule looks at, which are therefore its cache key.
    sees: Callable[[Request], object]
    answers: Callable[[Request], str]
    reads_prompts: bool = False
    retrieves: Callable[[Request], list[Any]] | None = None


def _by_options(pick: Callable[[Sequence[str]], int]) -> _Rule:
    return _Rule(_CHOICE, lambda request: request.options, lambda request: request.labels[pick(request.options)])


def _random(request: Request) -> str:
    # Seeded by the item alone, so that a mode or another item never changes the draw.
    draw = int(fingerprint(request.item_id, request.question), 16)
    if request.form is not Form.MULTI:
        return request.labels[draw % len(request.labels)]
    # Each set of options but the empty one is equally likely.
    bits = 1 + draw % (2 ** len(request.labels) - 1)
    return ", ".join(label for place, label in enumerate(request.labels) if bits >> place & 1)


def _random_sees(request: Request) -> object:
    return (request.question, request.form) if request.form is Form.MULTI else request.question


@lru_cache(maxsize=4096)
def _vocabulary(line: str) -> frozenset[str]:
    return frozenset(words(line))


def _overlap(request: Request) -> str:
    shown = frozenset().union(*map(_vocabulary, [*request.prompt.context.split("\n"), request.question]))
    return request.labels[overlapping_option(request.options, shown)]


def _constant(request: Request) -> str:
    """The one reply that the task names, such as its prompt's example; else the commonest answer."""
    return str(request.extra.get("constant", request.majority))


_CHOICE = frozenset({Form.CHOICE, Form.MULTI})
_CHOICE_OR_LABEL = _CHOICE | {Form.LABEL}
_CHOICE_LABEL_OR_TEXT = _CHOICE_OR_LABEL | {Form.TEXT}

RULES = {
    "random": _Rule(_CHOICE_OR_LABEL, _random_sees, _random),
    "majority": _Rule(_CHOICE_OR_LABEL, lambda request: request.majority, lambda request: request.majority),
    "all": _Rule(frozenset({Form.MULTI}), lambda request: None, lambda request: ", ".join(request.labels)),
    "longest": _by_options(longest_option),
    "shortest": _by_options(shortest_option),
    "central": _by_options(central_option),
    "overlap": _Rule(
        _CHOICE, lambda request: (request.prompt.context, request.question, request.options), _overlap, True
    ),
    "echo": _Rule(
        _CHOICE_LABEL_OR_TEXT,
        lambda request: request.prompt.text,
        lambda request: request.prompt.text,
        reads_prompts=True,
    ),
    "question": _Rule(_CHOICE_LABEL_OR_TEXT, lambda request: request.question, lambda request: request.question),
    "nothing": _Rule(frozenset({Form.TEXT, Form.FIELDS}), lambda request: None, lambda request: "Not found."),
    "constant": _Rule(_CHOICE_LABEL_OR_TEXT, _constant, _constant),
    "bm25": _Rule(frozenset({Form.SOURCES}), bm25.inputs, lambda request: "", retrieves=bm25.ranking),
}


class Baseline(Backend):
    def __init__(self, spec: ModelSpec, home: Home) -> None:
        super().__init__(spec, home)
        if spec.target not in RULES:
            raise unknown_name("baseline", spec.target, RULES)
        self._rule = RULES[spec.target]
        self.forms = self._rule.forms
        self.reads_prompts = self._rule.reads_prompts

    def identity(self) -> Identity:
        return Identity("baseline", versions.BASELINES.value, {"rule": self.spec.target})

    def cache_key(self, request: Request) -> object:
        return request.item_id, request.mode, request.labels, self._rule.sees(request)

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        for index, request in enumerate(requests):
            sources = self._rule.retrieves(request) if self._rule.retrieves else None
            yield index, Response(self._rule.answers(request), sources=sources)
