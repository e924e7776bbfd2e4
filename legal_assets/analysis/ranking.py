"""Any number of models in order, with the groups that cannot be told apart."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from string import ascii_lowercase

import numpy as np

from legal_assets.analysis.comparison import TOTAL, Gap, Side, compare_pairs, totals
from legal_assets.analysis.methods import methods_paragraph
from legal_assets.analysis.results import incomplete_results, results_of, reviewed_tasks
from legal_assets.core.errors import ConfigError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import TaskSplit
from legal_assets.scoring.counts import HEADLINE, Protocol
from legal_assets.scoring.independent import independent_sum
from legal_assets.scoring.intervals import NO_SPREAD, Estimate, weighted_estimate
from legal_assets.store.partitions import Partition, Selection
from legal_assets.store.store import Store

NO_VARIANT = "(no variant)"
_REVIEW_METHODS = (
    "A score marked as reviewed is the judge's, corrected by a reviewed random sample (prediction-powered inference). "
    "A pair with such a score was tested by combining the two intervals, without pairing."
)


@dataclass(frozen=True)
class Standing:
    model: str
    base_model: str
    variant: str | None
    score: float
    ci_low: float | None
    ci_high: float | None
    complete: bool
    # None for an incomplete result.
    rank: int | None = None
    # Models that share a label cannot be told apart.
    groups: tuple[str, ...] = ()
    # Whether reviews have corrected the score.
    reviewed: bool = False


@dataclass(frozen=True, kw_only=True)
class Pair(Gap):
    """A minus B, where A stands higher in the table."""

    a: str
    b: str


@dataclass(frozen=True)
class Reversal:
    """Two models whose order depends on the variant."""

    a: str
    b: str
    a_leads_in: list[str]
    b_leads_in: list[str]
    # True if each leads significantly in some variant.
    significant: bool


@dataclass(frozen=True)
class AcrossVariants:
    # By variant, its base models from the best down.
    orders: dict[str, list[str]]
    holds: bool
    reversals: list[Reversal]


@dataclass(frozen=True)
class Table:
    """One task, or a benchmark's total."""

    benchmark: str
    task: str
    split: str
    standings: list[Standing]
    pairs: list[Pair]
    groups: dict[str, list[str]]
    # None unless two models share two variants.
    across_variants: AcrossVariants | None

    @property
    def title(self) -> str:
        return f"Total of {self.benchmark}/{self.split}" if self.task == TOTAL else f"{self.task}/{self.split}"


@dataclass(frozen=True)
class Ranking:
    models: list[str]
    protocol: Protocol
    mode: int | None
    tasks: list[Table]
    totals: list[Table]
    # A paragraph with the versions and settings that are needed to repeat the results.
    methods: str
    warnings: list[str]
    # The models, with those together that differ only in their seed.
    repeats: list[list[str]] = field(default_factory=list)

    @property
    def tables(self) -> list[Table]:
        return [*self.totals, *self.tasks]


def rank(
    store: Store,
    models: Sequence[str],
    selection: Selection,
    protocol: Protocol = "official",
    mode: int | None = None,
    *,
    any_judges: bool = False,
) -> Ranking:
    comparisons = compare_pairs(
        store, [Side(model, mode) for model in models], selection, protocol, any_judges=any_judges
    )
    warnings = list(dict.fromkeys(warning for each in comparisons for warning in each.warnings))
    gaps: dict[tuple[str, str, str], dict[tuple[str, str], Gap]] = defaultdict(dict)
    for each in comparisons:
        for gap in (*each.tasks, *each.totals):
            gaps[gap.benchmark, gap.task, gap.split][each.a.model, each.b.model] = gap
    if not gaps:
        raise ConfigError("\n".join(["No two of these models have a scored item in common.", *warnings]))
    stored, incomplete = store.all("metrics"), incomplete_results(store)
    results = {model: results_of(store, stored, model, selection) for model in models}
    of_several = {(total.name, TOTAL, total.split): total for total in totals(store)}
    compared = {TaskSplit(task, split) for _, task, split in gaps}
    used = [result for own in results.values() for where, result in own.items() if where in compared]
    scores = {result.key: _headline(store, result, protocol, mode) for result in used}
    reviews = reviewed_tasks(store, protocol)
    reviewed = {key: score.estimate for key, score in reviews.items() if score.is_reviewed}
    scores |= reviewed
    unranked = incomplete.keys() | {key for key, score in reviews.items() if score.review_doubt}

    def standings(name: tuple[str, str, str]) -> Iterator[Standing]:
        total = of_several.get(name)
        parts = total.weights if total else {TaskSplit(*name[1:]): 1.0}
        for model, own in results.items():
            keys = {own[where].key: weight / sum(parts.values()) for where, weight in parts.items() if where in own}
            estimates = [(weight, estimate) for key, weight in keys.items() if (estimate := scores[key])]
            if len(estimates) == len(parts):
                is_reviewed = bool(keys.keys() & reviewed.keys())
                combine = independent_sum if is_reviewed or (total and total.is_folder) else weighted_estimate
                asking, found = own[next(iter(parts))].asking, combine(estimates)
                names = model, asking.base_model or model, asking.variant
                yield Standing(
                    *names, found.value, found.low, found.high, not keys.keys() & unranked, reviewed=is_reviewed
                )

    tables = {name: _table(name, standings(name), gaps[name]) for name in sorted(gaps)}
    of_tasks, of_totals = ([tables[name] for name in tables if (name in of_several) == each] for each in (False, True))
    tests = sum(pair.p_value is not None for table in of_tasks for pair in table.pairs)
    methods = methods_paragraph(used, protocol, mode, tests, has_totals=bool(of_totals))
    if any(each.reviewed for table in of_tasks for each in table.standings):
        methods += f" {_REVIEW_METHODS}"
    return Ranking(list(models), protocol, mode, of_tasks, of_totals, methods, warnings, _repeats(models, used))


def _repeats(models: Sequence[str], results: Sequence[Partition]) -> list[list[str]]:
    facts: dict[str, list[tuple[object, object]]] = {model: [] for model in models}
    for result in sorted(results, key=lambda each: each.key):
        asking = result.asking
        options = result.options.over(asking.entry_options).model_dump(mode="json", exclude={"model_settings"})
        settings = dict(asking.identity["settings"] or {})
        seeds = options.pop("seed"), settings.pop("seed", None)
        versions = [asking.dataset_version, asking.prompt_version, result.grading and result.grading.version]
        made_by = asking.base_model or result.key.model, {**asking.identity, "settings": settings}
        facts[result.key.model].append(([result.key.task_split, versions, made_by, options], seeds))
    by_rest: dict[str, dict[str, str]] = defaultdict(dict)
    found: dict[str, list[str]] = defaultdict(list)
    for model, its in facts.items():
        rest, seed = (fingerprint([pair[side] for pair in its]) for side in (0, 1))
        # A second run with the same seed holds the same replies, and would make the spread look smaller.
        found[rest if its and by_rest[rest].setdefault(seed, model) == model else model].append(model)
    return list(found.values())


def _headline(store: Store, result: Partition, protocol: Protocol, mode: int | None) -> Estimate | None:
    """The stored score in that mode, or the mean of the modes."""
    deviations = {
        row["mode"]: np.array(row["deviations"], dtype=np.float64)
        for row in store.rows(result, "resamples")
        if row["protocol"] == protocol
    }
    modes = [
        (1.0, Estimate(row["value"], row["ci_low"], row["ci_high"], deviations.get(row["mode"])))
        for row in store.rows(result, "metrics", ["protocol", "metric", "mode", "value", "ci_low", "ci_high"])
        if (row["protocol"], row["metric"]) == (protocol, HEADLINE) and mode in (None, row["mode"])
    ]
    return weighted_estimate(modes) if modes else None


def _table(name: tuple[str, str, str], unordered: Iterable[Standing], gaps: Mapping[tuple[str, str], Gap]) -> Table:
    standings = sorted(unordered, key=lambda each: (not each.complete, -round(each.score, 9), each.model))
    models = [each.model for each in standings]
    pairs = [
        Pair(a=a, b=b, **vars(gaps[a, b] if (a, b) in gaps else gaps[b, a].turned_round()))
        for a, b in combinations(models, 2)
        if (a, b) in gaps or (b, a) in gaps
    ]
    groups = letter_groups(models, [(pair.a, pair.b) for pair in pairs if pair.significant])
    ranked = [each.score for each in standings if each.complete]
    standings = [
        replace(
            each,
            rank=1 + sum(score > each.score + NO_SPREAD for score in ranked) if each.complete else None,
            groups=tuple(label for label, members in groups.items() if each.model in members),
        )
        for each in standings
    ]
    return Table(*name, standings, pairs, groups, across_variants(standings, pairs))


def letter_groups(models: Sequence[str], different: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """The largest sets that hold no two different models, lettered from the top: a compact letter display."""
    groups = {frozenset(models)}
    for pair in different:
        torn = {group for group in groups if group.issuperset(pair)}
        halves = {group - {model} for group in torn for model in pair}
        groups -= torn
        groups |= {half for half in halves if not any(half < other for other in (*groups, *halves))}
    ordered = sorted([index for index, model in enumerate(models) if model in group] for group in groups)
    return {
        ascii_lowercase[number % 26] + str(number // 26 or ""): [models[index] for index in members]
        for number, members in enumerate(ordered)
    }


def across_variants(standings: Sequence[Standing], pairs: Sequence[Pair]) -> AcrossVariants | None:
    """Whether the base models keep their order when all of them are run in another way."""
    by_name = {each.model: each for each in standings}
    # For two base models in alphabetical order: by variant, the first one's lead and whether that is significant.
    leads: dict[tuple[str, str], dict[str, tuple[float, bool]]] = defaultdict(dict)
    for pair in pairs:
        a, b = by_name[pair.a], by_name[pair.b]
        if a.variant == b.variant:
            first, second = sorted((a.base_model, b.base_model))
            lead = pair.difference if first == a.base_model else -pair.difference
            leads[first, second][a.variant or NO_VARIANT] = lead, pair.significant
    if not (variants := sorted({variant for its in leads.values() if len(its) > 1 for variant in its})):
        return None
    reversals = []
    for (first, second), its in leads.items():
        ahead, behind = ([name for name in sorted(its) if sign * its[name][0] > NO_SPREAD] for sign in (1, -1))
        if ahead and behind:
            significant = all(any(its[name][1] for name in names) for names in (ahead, behind))
            reversals.append(Reversal(first, second, ahead, behind, significant))
    by_score = sorted(standings, key=lambda each: -each.score)
    orders = {
        variant: [each.base_model for each in by_score if (each.variant or NO_VARIANT) == variant]
        for variant in variants
    }
    return AcrossVariants(orders, not reversals, reversals)
