"""The leaderboards, arranged for tables and charts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from legal_assets.analysis.report.source import Source
from legal_assets.tasks.registry import benchmarks

TOTAL = "total"
Kind = Literal["model", "baseline", "published"]

_LEVELS = """
    SELECT DISTINCT ON (benchmark) benchmark, list_transform(benchmark_levels, lambda pair: pair.level) AS levels
    FROM datasets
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


@dataclass(frozen=True, slots=True)
class Figure:
    value: float
    low: float | None = None
    high: float | None = None
    complete: bool = True

    @classmethod
    def of_metric(cls, row: dict[str, Any]) -> "Figure":
        return cls(row["value"], row["ci_low"], row["ci_high"], row["complete"])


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
    # The tasks of which only some items were asked.
    limited: list[str] = field(default_factory=list)
    # None where a price is not known.
    cost_usd: float | None = 0.0
    base_model: str = ""
    variant: str | None = None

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


@dataclass(frozen=True)
class Board:
    benchmark: str
    split: str
    levels: Sequence[str]
    entries: Sequence[Entry]

    @property
    def title(self) -> str:
        return f"{benchmark_titles().get(self.benchmark, self.benchmark)}, split {self.split}"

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

    def variants(self) -> dict[str, dict[str | None, Entry]]:
        """The models that were run in several ways."""
        found: dict[str, dict[str | None, Entry]] = defaultdict(dict)
        for entry in self.measured:
            if entry.kind == "model":
                found[entry.base_model][entry.variant] = entry
        return {name: its for name, its in found.items() if len(its) > 1}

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
    return "baseline" if model.startswith("baseline:") else "model"


def read_boards(source: Source) -> list[Board]:
    """One board for each benchmark and split with a result. Published scores stand beside every split."""
    measured: dict[tuple[str, str], dict[str, Entry]] = defaultdict(dict)
    published: dict[str, dict[str, Entry]] = defaultdict(dict)
    for row in source.rows(_TASK_SCORES):
        entry = Entry(row["model"], kind_of(row["model"]))
        entry = measured[row["benchmark"], row["split"]].setdefault(entry.model, entry)
        entry.tasks[row["protocol"], row["task"], row["mode"]] = Figure.of_metric(row)
    for row in source.rows(_RESULTS):
        if own := measured.get((row["benchmark"], row["split"]), {}).get(row["model"]):
            benchmark = benchmarks().get(row["benchmark"]) if row["imported"] else None
            size = (benchmark and benchmark.published_size(row["task"])) or row["size"]
            own.sizes[row["task"]] = row["scored"], size
            own.limited += [row["task"]] if row["limited"] else []
            own.base_model, own.variant = row["base_model"], row["variant"]
            unknown = own.cost_usd is None or row["cost_usd"] is None or row["imported"]
            own.cost_usd = None if unknown else own.cost_usd + row["cost_usd"]
    for row in source.rows("FROM leaderboard ORDER BY model"):
        if row["published"]:
            entry = published[row["benchmark"]].setdefault(row["model"], Entry(row["model"], "published"))
        else:
            entry = measured[row["benchmark"], row["split"]][row["model"]]
            if (row["protocol"], row["level"]) == ("official", TOTAL):
                entry.note = row["note"]
        if row["score"] is not None:
            figure = Figure(row["score"], row["ci_low"], row["ci_high"], row["complete"])
            entry.levels[row["protocol"], row["level"]] = figure
    levels = {row["benchmark"]: [*dict.fromkeys(row["levels"])] for row in source.rows(_LEVELS)}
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
