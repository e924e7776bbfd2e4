"""Parsed documents to new questions."""

from collections.abc import Sequence
from typing import Any

from legal_assets.core.options import RunOptions
from legal_assets.core.records import Request, Response
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.models.base import Backend
from legal_assets.store.partitions import Draft
from legal_assets.store.store import Store
from legal_assets.tasks.hooks import Recipe
from legal_assets.tasks.registry import question_maker

_DEFAULTS = {"seed": 0, "limit": 60}


def build_questions(store: Store, models: ModelPool, generator: str | None = None, **choices: Any) -> Draft:
    """`choices` are fields of `Recipe`. The seed and the limit default to the home's last."""
    given = {name: value for name, value in choices.items() if value is not None}
    with store.home.editing("generation") as note:
        note |= _DEFAULTS | note | {name: given[name] for name in _DEFAULTS if name in given}
    backend = models.backend(generator, RunOptions()) if generator else None

    def ask(backend: Backend, requests: Sequence[Request]) -> list[Response]:
        return [answer.response for answer in models.answer(backend, requests)]

    return question_maker().generate(store, Recipe(**(given | note), backend=backend), ask)
