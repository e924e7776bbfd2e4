"""What `evaluate` and `import_outputs` return."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from legal_assets.core.errors import Problem, any_failure
from legal_assets.core.home import Home
from legal_assets.core.records import TaskSplit
from legal_assets.engine.stages.outputs import labels_of
from legal_assets.engine.targets import is_baseline
from legal_assets.store.partitions import TRIAL, Key
from legal_assets.store.reading import connect
from legal_assets.store.store import Store
from legal_assets.tasks.stored import require

if TYPE_CHECKING:
    import polars as pl

COUNTS = (
    "requests",
    "computed",
    "cached",
    "failed",
    "prompt_tokens",
    "computed_tokens",
    "output_tokens",
    "truncated",
    "cut_off",
    "refused",
)

_METRICS = """
    FROM metrics WHERE list_contains(?::VARCHAR[], model || chr(0) || task || '/' || split)
    ORDER BY model, task, split, mode, protocol DESC, metric
"""
_LEADERBOARD = """
    FROM leaderboard l WHERE EXISTS (
        FROM datasets d
        WHERE list_contains(?::VARCHAR[], task || '/' || d.split) AND d.benchmark = l.benchmark
          AND (d.split = l.split OR published AND d.split = 'imported')
    )
"""


@dataclass
class Run:
    """A finished call. Its counts are those of the models that were named, without the baselines beside them."""

    home: Home
    task_splits: list[TaskSplit]
    problems: list[Problem]
    # True where the results are on the bundled, invented sample.
    sample: bool = False
    keys: list[Key] = field(default_factory=list)
    # By model: requests, computed, cached, failed, prompt_tokens, computed_tokens and more.
    tallies: dict[str, Counter[str]] = field(default_factory=dict)
    named: list[str] = field(default_factory=list)
    # The same counts for each judge that graded in this call. Of `counts`, only `spent_usd` includes them.
    judges: dict[str, Counter[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Read now, because later runs replace these results and remove this catalog.
        store, names = Store(self.home), [f"{key.model}\0{key.task_split}" for key in self.keys if key.part != TRIAL]
        with connect(self.database) as connection:
            self._metrics = connection.sql(_METRICS, params=[names]).to_arrow_table()
            task_splits = list(map(str, self.task_splits))
            self._leaderboard = connection.sql(_LEADERBOARD, params=[task_splits]).to_arrow_table()
        self._trials = [require(store, "metrics", key) for key in self.keys if key.part == TRIAL]
        of_models = (key for key in self.keys if key.model in self.named and not is_baseline(key.model))
        self._health = {key: result.health for key in of_models if (result := store.get("metrics", key))}

    @property
    def database(self) -> Path:
        return self.home.database

    @property
    def exit_status(self) -> int:
        return int(any_failure(self.problems))

    @cached_property
    def counts(self) -> dict[str, Any]:
        total = sum((Counter(self.tallies[model]) for model in self.named or self.tallies), Counter[str]())
        paid = [*(self.tallies[model] for model in self.named), *self.judges.values()]
        is_unknown = any(each["unpriced"] and each["computed"] for each in paid)
        spent = total["spent_usd"] + sum(each["spent_usd"] for each in self.judges.values())
        return {name: total[name] for name in COUNTS} | {"spent_usd": None if is_unknown else spent}

    @property
    def requests(self) -> int:
        return int(self.counts["requests"])

    @property
    def computed(self) -> int:
        return int(self.counts["computed"])

    @property
    def cached(self) -> int:
        return int(self.counts["cached"])

    @property
    def failed(self) -> int:
        return int(self.counts["failed"])

    @cached_property
    def trial_metrics(self) -> list[dict[str, Any]]:
        """The metrics of limited runs that left a fuller result in place. No table holds them."""
        store = Store(self.home)
        return [
            row | {"complete": False, "base_model": each.asking.base_model, "variant": each.asking.variant}
            for each in self._trials
            for row in store.rows(each, "metrics")
        ]

    @cached_property
    def metrics(self) -> "pl.DataFrame":
        """Every metric of this call's results, with the columns of the table `metrics`."""
        import polars as pl

        stored = pl.DataFrame(self._metrics)
        return pl.concat([stored, pl.DataFrame(self.trial_metrics, schema=stored.schema)])

    @cached_property
    def health(self) -> list[dict[str, Any]]:
        """For each result of a named model, the shares of its replies that were cut off, refused and so on."""
        return [
            {**labels_of(key), **health.shares, "sound": health.sound, "message": health.message}
            for key, health in self._health.items()
            if health
        ]

    @cached_property
    def leaderboard(self) -> "pl.DataFrame":
        """The leaderboards that this call's tasks belong to, with the home's other models."""
        import polars as pl

        return pl.DataFrame(self._leaderboard)
