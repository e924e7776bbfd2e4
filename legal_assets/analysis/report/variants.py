"""Models that were run in several ways: their scores side by side, and what each way asked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from legal_assets.analysis.contests import Contest, Matter, Score, is_baseline
from legal_assets.analysis.ranking import NO_VARIANT, AcrossVariants
from legal_assets.store.partitions import Partition


@dataclass(frozen=True)
class Study:
    title: str
    variants: list[str]
    # By base model and variant.
    scores: dict[str, dict[str, Score]]
    order: AcrossVariants | None


@dataclass(frozen=True)
class Wording:
    variant: str
    models: list[str]
    system: str | None
    prompt: str | None
    settings: dict[str, Any]


def studies(contests: Sequence[Contest], results: Sequence[Partition]) -> Iterator[Study]:
    """For each total, and for each task, since an order can hold in the total and flip on a task."""
    names = {each.key.model: _names(each) for each in results}
    for contest in contests:
        tasks = () if contest.is_folder or (contest.has_total and len(contest.by_task) == 1) else contest.by_task
        for matter in (Matter(contest, task) for task in (*[None] * contest.has_total, *tasks)):
            scores: dict[str, dict[str, Score]] = defaultdict(dict)
            for score in (each for each in matter.scores if not is_baseline(each.model)):
                base, variant = names[score.model]
                scores[base][variant] = score
            if varied := {base: its for base, its in scores.items() if len(its) > 1}:
                variants = sorted({variant for its in varied.values() for variant in its})
                yield Study(matter.title, variants, varied, matter.table.across_variants if matter.table else None)


def wordings(results: Sequence[Partition]) -> list[Wording]:
    """One for each way in which a model that has variants was run."""
    varied = {each.asking.base_model for each in results if each.asking.variant}
    found: dict[str, Wording] = {}
    for result in (each for each in results if each.asking.base_model in varied):
        (base, variant), options = _names(result), result.options.over(result.asking.entry_options)
        settings = options.shaping() | options.model_settings
        new = Wording(variant, [], settings.pop("system", None), settings.pop("prompt", None), settings)
        if base not in (models := found.setdefault(repr(new), new).models):
            models.append(base)
    return sorted(found.values(), key=lambda each: each.variant)


def _names(result: Partition) -> tuple[str, str]:
    return result.asking.base_model or result.key.model, result.asking.variant or NO_VARIANT
