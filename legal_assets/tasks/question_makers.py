"""The question makers of all benchmarks, as one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from legal_assets.core.hashing import fingerprint
from legal_assets.store.partitions import Draft
from legal_assets.store.spool import Spool
from legal_assets.store.store import Store
from legal_assets.tasks.base import Source
from legal_assets.tasks.hooks import Ask, IsGiven, QuestionMaker, Recipe


class QuestionMakers(QuestionMaker):
    def __init__(self, makers: Iterable[QuestionMaker]) -> None:
        # Several benchmarks may share one.
        self._makers = list(dict.fromkeys(makers))
        self._parsers = [maker for maker in self._makers if maker.kinds]
        self.kinds = tuple(kind for maker in self._parsers for kind in maker.kinds)
        self.written_by_model = tuple(task for maker in self._makers for task in maker.written_by_model)

    def tasks(self, store: Store, is_given: IsGiven) -> list[str]:
        return [task for maker in self._makers for task in maker.tasks(store, is_given)]

    def parsed_tasks(self, store: Store) -> list[str]:
        """Those whose questions must be made again when their files change."""
        return [task for maker in self._parsers for task in maker.tasks(store, lambda path: True)]

    def generate(self, store: Store, recipe: Recipe, ask: Ask) -> Draft:
        def is_wanted(maker: QuestionMaker) -> bool:
            return any(task in recipe.tasks for task in maker.tasks(store, recipe.is_given))

        return _joined(
            each.generate(store, recipe, ask) if is_wanted(each) else each.summary(store) for each in self._makers
        )

    def link(self, sources: Sequence[Source]) -> list[Source]:
        for maker in self._makers:
            sources = maker.link(sources)
        return list(sources)

    def drop_orphans(self, store: Store) -> bool:
        if dropped := [maker for maker in self._makers if maker.drop_orphans(store)]:
            store.commit(_joined(maker.summary(store) for maker in self._makers))
        return bool(dropped)

    def can_read(self, path: Path) -> bool:
        return any(maker.can_read(path) for maker in self._parsers)

    def fingerprint(self, store: Store) -> str:
        return _one_fingerprint([maker.fingerprint(store) for maker in self._parsers])

    def parse(self, store: Store) -> Draft:
        return _joined(maker.parse(store) for maker in self._parsers)

    def cases(self, store: Store) -> dict[str, str]:
        return {case: path for maker in self._parsers for case, path in maker.cases(store).items()}


def _one_fingerprint(each: Sequence[str]) -> str:
    return each[0] if len(each) == 1 else fingerprint(each)


def _joined(made: Iterable[Draft | None]) -> Draft:
    first, *others = drafts = [draft for draft in made if draft]
    if not others:
        return first
    parts: dict[str, list[pa.Table]] = {}
    for draft in drafts:
        for name, table in draft.tables.items():
            parts.setdefault(name, []).append(table.read() if isinstance(table, Spool) else table)
    tables = {name: pa.concat_tables(each) for name, each in parts.items()}
    return replace(
        first, fingerprint=_one_fingerprint([each.fingerprint for each in drafts]), tables=tables, version=None
    )
