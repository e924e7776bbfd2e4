"""`generate` for review tables, CUAD among them."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from legal_assets.core.atomic import write_json
from legal_assets.core.errors import InputError, Problem
from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import TaskSplit
from legal_assets.store.partitions import Draft, Key
from legal_assets.store.problems import problem_table
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store
from legal_assets.tasks.base import GENERATED_SPLIT, Source
from legal_assets.tasks.fields.altered.copies import (
    RECIPE_KIND,
    RECIPE_SUFFIX,
    CopiesRecipe,
    copies_by_contract,
    read_recipe,
)
from legal_assets.tasks.hooks import GENERATED_QUESTIONS, Ask, IsGiven, QuestionMaker, Recipe
from legal_assets.tasks.registry import benchmark_named, optional_tasks
from legal_assets.tasks.stored import shows_sample, stored_sources


class AlteredCopies(QuestionMaker):
    def tasks(self, store: Store, is_given: IsGiven) -> list[str]:
        return list(_originals(store, is_given))

    def link(self, sources: Sequence[Source]) -> list[Source]:
        """A recipe feeds its split together with the files of the original, and without them feeds nothing."""
        linked = list(sources)
        for at, source in enumerate(sources):
            if source.kind == RECIPE_KIND and source.readable:
                original = read_recipe(source.path).original
                copies = TaskSplit(original.task, GENERATED_SPLIT)
                feeding = [n for n, each in enumerate(sources) if original in each.feeds and _is_review(each)]
                for n in feeding:
                    linked[n] = replace(linked[n], feeds=tuple(dict.fromkeys([*linked[n].feeds, copies])))
                owner = sources[feeding[0]].benchmark if feeding else source.benchmark
                linked[at] = replace(source, benchmark=owner, feeds=(copies,) if feeding else ())
        return linked

    def generate(self, store: Store, recipe: Recipe, ask: Ask) -> Draft:
        problems = []
        for task, original in _originals(store, recipe.is_given).items():
            if task in recipe.tasks:
                try:
                    problems += _write_recipe(
                        store, CopiesRecipe(original=original, seed=recipe.seed, limit=recipe.limit)
                    )
                except InputError as error:
                    problems.append(error.problem)
        return self.summary(store, problems)

    def summary(self, store: Store, problems: Sequence[Problem] = ()) -> Draft:
        rows = []
        for path in _recipes(store):
            with suppress(InputError):
                rows += read_recipe(path).made
        tables = {GENERATED_QUESTIONS: build_table(GENERATED_QUESTIONS, rows), "problems": problem_table(problems)}
        return Draft(GENERATED_QUESTIONS, Key(), fingerprint(rows, problems), tables)

    def drop_orphans(self, store: Store) -> bool:
        used = {source.path for source in stored_sources(store) if source.kind == RECIPE_KIND and source.feeds}
        # Once the last real file is forgotten, the home shows the sample and no longer looks at these.
        own = store.home.generated(sample=False).glob(f"*{RECIPE_SUFFIX}") if shows_sample(store) else ()
        known = (source.path for source in stored_sources(store) if source.kind == RECIPE_KIND)
        orphans = [path for path in (*own, *known) if path not in used and path.exists()]
        for path in orphans:
            path.unlink(missing_ok=True)
        return bool(orphans)


MAKER = AlteredCopies()


def _is_review(source: Source) -> bool:
    return benchmark_named(source.benchmark).question_maker() is MAKER


def _originals(store: Store, is_given: IsGiven) -> dict[str, TaskSplit]:
    """For each task, the first of its splits that the given files feed."""
    given = (source for source in stored_sources(store) if source.readable and is_given(source.path))
    fed = {each for source in given for each in source.feeds if each.split != GENERATED_SPLIT and _is_review(source)}
    return {each.task: each for each in sorted(fed, reverse=True) if each.task not in optional_tasks()}


def _folder(store: Store) -> Path:
    return store.home.generated(sample=shows_sample(store))


def _recipes(store: Store) -> list[Path]:
    return sorted(_folder(store).glob(f"*{RECIPE_SUFFIX}"))


def _write_recipe(store: Store, recipe: CopiesRecipe) -> list[Problem]:
    task = recipe.original.task
    sources = [source for source in stored_sources(store) if recipe.original in source.feeds and source.readable]
    found = benchmark_named(sources[0].benchmark).read(recipe.original, sources)
    recipe.made = [
        {
            "task": task,
            "case_id": contract,
            "seed": recipe.seed,
            "questions": len(copies.items),
            "rejected": json.dumps(copies.left_out),
        }
        for contract, copies in copies_by_contract(found.items, recipe).items()
    ]
    path = _folder(store) / f"{fingerprint(task)}{RECIPE_SUFFIX}"
    if not any(row["questions"] for row in recipe.made):
        path.unlink(missing_ok=True)
        cause = (
            "has no cell that can be altered: a date, amount, duration, party, place or quoted clause in its contract"
        )
        return [*found.problems, Problem(task, cause)]
    write_json(path, recipe.model_dump())
    return []
