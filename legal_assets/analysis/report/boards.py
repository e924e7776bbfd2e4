"""The leaderboards, arranged for tables and charts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Literal, NamedTuple

from legal_assets.analysis.contests import is_baseline
from legal_assets.analysis.outcomes import is_known_cost
from legal_assets.analysis.report.source import Source
from legal_assets.store.partitions import Key
from legal_assets.tasks.registry import benchmarks

TOTAL = "total"
Kind = Literal["model", "baseline", "published"]

_LEVELS = """
    SELECT DISTINCT ON (benchmark) benchmark, benchmark_levels FROM datasets
"""
# Each result, with the items that were scored and all that the task has.
_RESULTS = """
    FROM results JOIN (
        SELECT model, task, split, coalesce(max(n), 0) AS scored,
               greatest(max(n), max(coalesce(published_size, items) - excluded), 0) AS size
        FROM results LEFT JOIN (FROM metrics WHERE metric = 'score') USING (model, task, split)
        LEFT JOIN datasets USING (task, split) GROUP BY ALL
    ) USING (model, task, split)
    ORDER BY task
"""
_TASK_SCORES = """
    SELECT r.benchmark, m.* FROM task_scores m JOIN results r USING (model, task, split)
    ORDER BY task, mode
"""


def benchmark_titles() -> dict[str, str]:
    return {name: benchmark.title or name for name, benchmark in benchmarks().items()}


def title_of(benchmark: str, split: str) -> str:
    return f"{benchmark_titles().get(benchmark, benchmark)}, split {split}"


@dataclass(frozen=True, slots=True)
class Figure:
    value: float
    low: float | None = None
    high: float | None = None
    complete: bool = True

    @classmethod
    def of_metric(cls, row: dict[str, Any]) -> "Figure":
        return cls(row["value"], row["ci_low"], row["ci_high"], row["complete"])

    def looks_like(self, other: "Figure | None") -> bool:
        return other is not None and f"{self.value:.1f}" == f"{other.value:.1f}"


class Column(NamedTuple):
    title: str
    protocol: str
    # By model and kind, since a model of the user's may have a published one's name.
    figures: dict[tuple[str, Kind], Figure]

    def figure(self, entry: "Entry") -> Figure | None:
        return self.figures.get((entry.model, entry.kind))


@dataclass
class Entry:
    """One model on one board."""

    model: str
    kind: Kind
    note: str | None = None
    # By protocol and level.
    levels: dict[tuple[str, str], Figure] = field(default_factory=dict)
    # By protocol, task and mode.
    tasks: dict[tuple[str, str, int | None], Figure] = field(default_factory=dict)
    # By task, the items that were scored and all that it has.
    sizes: dict[str, tuple[int, int]] = field(default_factory=dict)
    # None where a price is not known.
    cost_usd: float | None = 0.0

    @property
    def scored(self) -> int:
        return sum(scored for scored, _ in self.sizes.values())

    @property
    def size(self) -> int:
        return sum(size for _, size in self.sizes.values())

    @property
    def cost_per_thousand(self) -> float | None:
        return None if self.cost_usd is None or not self.scored else 1000 * self.cost_usd / self.scored

    def official(self, level: str = TOTAL) -> Figure | None:
        return self.levels.get(("official", level))

    def corrected(self, level: str = TOTAL) -> Figure | None:
        return self.levels.get(("corrected", level))

    def on_task(self, protocol: str, task: str) -> Figure | None:
        modes = [figure for key, figure in self.tasks.items() if key[:2] == (protocol, task)]
        if len(modes) < 2:
            return modes[0] if modes else None
        return Figure(fmean(each.value for each in modes), complete=all(each.complete for each in modes))


@dataclass(frozen=True)
class Board:
    benchmark: str
    split: str
    levels: Sequence[str]
    entries: Sequence[Entry]

    @property
    def title(self) -> str:
        return title_of(self.benchmark, self.split)

    @property
    def measured(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind != "published"]

    @property
    def lacks_totals(self) -> bool:
        models = [entry for entry in self.entries if entry.kind == "model"]
        return any(entry.official() is None for entry in models or self.measured)

    @property
    def priced(self) -> list[Entry]:
        """The models from the best down, if any of them cost money."""
        models = [entry for _, entry in self.standings() if entry.kind == "model"]
        return models if any(entry.cost_usd for entry in models) else []

    @property
    def published(self) -> list[Entry]:
        return [entry for _, entry in self.standings() if entry.kind == "published"]

    @property
    def has_totals(self) -> bool:
        return any(entry.official() for entry in self.measured)

    def level_columns(self, entries: Sequence[Entry]) -> list[Column]:
        """Those in which one of the entries has a score. The corrected total is among them only where it differs."""
        wanted = [("official", TOTAL), *[("corrected", TOTAL)] * self.corrects_total]
        columns = []
        for key in (*wanted, *(("official", level) for level in self.levels)):
            figures = {(each.model, each.kind): each.levels[key] for each in self.entries if key in each.levels}
            if any(key in each.levels for each in entries):
                columns.append(Column(key[1], key[0], figures))
        return columns

    def task_columns(self, protocol: str) -> list[Column]:
        """A task's score is the mean of its modes. A corrected column is given only where it differs."""
        columns = []
        for task in sorted({task for entry in self.measured for task in entry.sizes}):
            found = [(each, figure) for each in self.measured if (figure := each.on_task(protocol, task))]
            if protocol == "official" or not all(it.looks_like(each.on_task("official", task)) for each, it in found):
                columns.append(Column(task, protocol, {(each.model, each.kind): it for each, it in found}))
        return columns

    @property
    def corrects_total(self) -> bool:
        return any((figure := each.corrected()) and not figure.looks_like(each.official()) for each in self.measured)

    def tasks(self, *, with_modes: bool) -> list[str]:
        keys = (key for entry in self.entries for key in entry.tasks)
        return sorted({task for _, task, mode in keys if (mode is not None) == with_modes})

    def ranked(self, level: str) -> list[tuple[Entry, Figure]]:
        """Those with a score on the level, best first. Incomplete ones follow all the complete ones."""
        scored = [(entry, figure) for entry in self.entries if (figure := entry.official(level))]
        return sorted(scored, key=lambda pair: (not pair[1].complete, -pair[1].value, pair[0].model))

    def standings(self) -> Iterator[tuple[int | None, Entry]]:
        """Every entry with its rank, which only a complete total has."""
        ranked = self.ranked(TOTAL)
        totals = [round(figure.value, 9) for _, figure in ranked if figure.complete]
        for entry, figure in ranked:
            yield (totals.index(round(figure.value, 9)) + 1 if figure.complete else None), entry
        yield from ((None, entry) for entry in self.entries if entry.official() is None)


def kind_of(model: str) -> Kind:
    return "baseline" if is_baseline(model) else "model"


def read_boards(source: Source) -> list[Board]:
    """One board for each benchmark and split with a result. Published scores stand beside every split."""
    measured: dict[tuple[str, str], dict[str, Entry]] = defaultdict(dict)
    published: dict[str, dict[str, Entry]] = defaultdict(dict)
    for row in source.rows(_TASK_SCORES):
        entry = Entry(row["model"], kind_of(row["model"]))
        entry = measured[row["benchmark"], row["split"]].setdefault(entry.model, entry)
        entry.tasks[row["protocol"], row["task"], row["mode"]] = Figure.of_metric(row)
    stored = {result.key: result for result in source.results}
    for row in source.rows(_RESULTS):
        if own := measured.get((row["benchmark"], row["split"]), {}).get(row["model"]):
            benchmark = benchmarks().get(row["benchmark"]) if row["imported"] else None
            size = (benchmark and benchmark.published_size(row["task"])) or row["size"]
            own.sizes[row["task"]] = row["scored"], size
            result = stored.get(Key(row["task"], row["split"], row["model"]))
            is_known = result and is_known_cost(row["cost_usd"], result)
            own.cost_usd = own.cost_usd + row["cost_usd"] if is_known and own.cost_usd is not None else None
    pairs = {row["benchmark"]: row["benchmark_levels"] for row in source.rows(_LEVELS)}
    for row in source.rows("FROM leaderboard ORDER BY model"):
        if row["published"]:
            entry = published[row["benchmark"]].setdefault(row["model"], Entry(row["model"], "published"))
        elif row["model"] not in measured.get((row["benchmark"], row["split"]), ()):
            continue
        else:
            entry = measured[row["benchmark"], row["split"]][row["model"]]
            # In a report on some tasks, a mean that includes others would tell of those.
            if row["score"] is not None and not entry.sizes.keys() >= _tasks_in(pairs[row["benchmark"]], row["level"]):
                continue
            if (row["protocol"], row["level"]) == ("official", TOTAL):
                entry.note = row["note"]
        if row["score"] is not None:
            figure = Figure(row["score"], row["ci_low"], row["ci_high"], row["complete"])
            entry.levels[row["protocol"], row["level"]] = figure
    levels = {benchmark: [*dict.fromkeys(pair["level"] for pair in its)] for benchmark, its in pairs.items()}
    return [
        Board(
            benchmark,
            split,
            # A single level would repeat the total.
            [level for level in levels[benchmark] if level != TOTAL] if len(levels.get(benchmark, ())) > 1 else [],
            [*(entries[model] for model in sorted(entries)), *published[benchmark].values()],
        )
        for (benchmark, split), entries in sorted(measured.items())
    ]


def _tasks_in(pairs: Sequence[dict[str, str]], level: str) -> set[str]:
    """The total has all tasks, unless a level has its name."""
    return {pair["task"] for pair in pairs if pair["level"] == level} or {pair["task"] for pair in pairs}
