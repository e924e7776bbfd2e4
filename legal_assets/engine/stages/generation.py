"""Transcripts and review tables to new questions."""

from collections.abc import Sequence
from fnmatch import filter as matching
from typing import Any

from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, Request, Response
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.engine.selection import given_filter
from legal_assets.models.base import Backend
from legal_assets.models.registry import open_backend, remember_model, resolve_model
from legal_assets.store.partitions import Draft
from legal_assets.store.store import Store
from legal_assets.tasks.hooks import IsGiven, Recipe
from legal_assets.tasks.registry import question_maker
from legal_assets.tasks.stored import stored_sources

_DEFAULTS = {"seed": 0, "limit": 60}


def register_generator(home: Home, generator: str | None, write_distractors: bool) -> None:
    """Check it before any work is done."""
    if not generator:
        if write_distractors:
            raise ConfigError("--write-distractors needs a model: add --generator MODEL.")
        return
    backend = open_backend(spec := resolve_model(generator, home), home)
    if not {Form.TEXT, Form.CHOICE} <= backend.forms:
        raise ConfigError(f"The model {spec.name} cannot write text, so it cannot be a generator.")
    backend.identity()
    remember_model(spec, home)


def chosen_tasks(store: Store, globs: Sequence[str], is_given: IsGiven) -> list[str]:
    """Of the tasks that can be made from the given files, those that the globs name. No glob names all."""
    if not (possible := question_maker().tasks(store, is_given)):
        raise ConfigError("There is no transcript and no review table to make questions from. Give one with --data.")
    for glob in globs:
        if not matching(possible, glob):
            raise unknown_name("task to generate", glob, possible)
    return [task for task in possible if not globs or any(matching([task], glob) for glob in globs)]


def build_questions(
    store: Store, models: ModelPool, generator: str | None = None, data: Sequence[str] = (), **choices: Any
) -> Draft:
    """`choices` are fields of `Recipe`. The seed and the limit default to the home's last."""
    given = {name: value for name, value in choices.items() if value is not None}
    is_given = given_filter(data, stored_sources(store))
    tasks = chosen_tasks(store, given.get("tasks", ()), is_given)
    # Cases are parsed files, so a call that names some is not meant for review tables.
    parsed = question_maker().parsed_tasks(store)
    given |= {"is_given": is_given, "tasks": [task for task in tasks if task in parsed or not given.get("cases")]}
    with store.home.editing("generation") as note:
        note |= _DEFAULTS | note | {name: given[name] for name in _DEFAULTS if name in given}
    backend = models.backend(generator, RunOptions()) if generator else None

    def ask(backend: Backend, requests: Sequence[Request]) -> list[Response]:
        return [answer.response for answer in models.answer(backend, requests)]

    return question_maker().generate(store, Recipe(**(given | note), backend=backend), ask)
