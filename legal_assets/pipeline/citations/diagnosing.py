"""`citations diagnose`. It shares the home's response cache, and stores no result."""

from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import islice

from legal_assets.core.errors import ConfigError, Problem
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.models.base import ModelSpec
from legal_assets.models.registry import open_backend
from legal_assets.pipeline.citations.mishaps import Mishaps
from legal_assets.pipeline.stages.outputs import answer_in_batches
from legal_assets.store.format import ensure_format
from legal_assets.tasks.citations.choosing import Choice
from legal_assets.tasks.citations.items import read_items
from legal_assets.tasks.citations.task import SEALED_SPLIT, CitationTask, Comparison


def refuse_sealed(split: str | None) -> None:
    if split == SEALED_SPLIT:
        raise ConfigError(
            f"The split {SEALED_SPLIT} is sealed: whoever studies its errors tunes on it. Diagnose validation or train."
        )


def compare_documents(
    home: Home, choice: Choice, spec: ModelSpec, options: RunOptions, readers: Sequence[Callable[[Comparison], None]]
) -> list[Problem]:
    """Hand each document's comparison to the readers."""
    refuse_sealed(choice.split)
    ensure_format(home)
    found = read_items(choice.datasets)
    remaining = iter(found.streamed)
    selected = islice((item for item in remaining if not item.excluded), options.limit)
    with closing(open_backend(spec, home)) as backend:
        backend.identity()
        mishaps = Mishaps(backend)
        for item, _, answer in answer_in_batches(backend, CitationTask(), selected, options.limit, options):
            mishaps.add(item.item_id, answer.response)
            comparison = Comparison(item, answer.response)
            for read in readers:
                read(comparison)
        for _ in remaining:  # The data's problems are known only at its end.
            pass
        return found.problems + mishaps.problems()
