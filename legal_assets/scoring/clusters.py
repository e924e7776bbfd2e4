"""Per-item counts summed by cluster, and how far each cluster moves a metric."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from legal_assets.scoring.counts import HEADLINE, Array, Totals

Counts = Mapping[str, float]
MetricFunction = Callable[[Totals], Mapping[str, Array]]

# A task whose items weigh unequally in its score, as documents do by their citations, gives each item this count.
SIZE = "size"


@dataclass(frozen=True, slots=True)
class Measurement:
    value: float
    # For each cluster, what the value loses when that cluster is left out (the jackknife), centred and scaled so that
    # the squares sum to the value's variance. Unlike a plain residual, this does not understate a large cluster.
    influences: Array


def sum_by_cluster(counts: Iterable[tuple[str, Counts]]) -> dict[str, Counts]:
    """Each cluster's summed counts, in the order of the cluster ids. `n` counts the items."""
    sums: dict[str, dict[str, float]] = {}
    for cluster, item_counts in counts:
        cluster_sums = sums.setdefault(cluster, {"n": 0.0})
        cluster_sums["n"] += 1
        for name, count in item_counts.items():
            cluster_sums[name] = cluster_sums.get(name, 0.0) + count
    return dict(sorted(sums.items()))


def size_of(cluster: Counts) -> float:
    return cluster.get(SIZE, cluster["n"])


def measure(clusters: Sequence[Counts], metrics: MetricFunction) -> dict[str, Measurement]:
    """Every metric of the clusters taken together."""
    return measure_table(*count_table(clusters), metrics)


def measure_table(names: Sequence[str], table: Array, metrics: MetricFunction) -> dict[str, Measurement]:
    """The same for a table with a row for each cluster and a column for each count."""
    total = table.sum(axis=0)
    left_out = total - table if len(table) > 1 else table
    found = metrics(Totals(zip(names, np.vstack([total, left_out]).T, strict=True)))
    shrink = np.sqrt(1 - 1 / len(table))
    return {
        name: Measurement(float(values[0]), (values[1:].mean() - values[1:]) * shrink) for name, values in found.items()
    }


def item_scores(items: Sequence[Counts], metrics: MetricFunction) -> list[float]:
    """The headline score that each item would have if it were the whole task."""
    if not items:
        return []
    names, table = count_table([{**counts, "n": 1.0} for counts in items])
    return [float(score) for score in metrics(Totals(zip(names, table.T, strict=True)))[HEADLINE]]


def count_table(rows: Sequence[Counts]) -> tuple[list[str], Array]:
    columns = {name: index for index, name in enumerate(sorted({name for row in rows for name in row}))}
    table = np.zeros((len(rows), len(columns)))
    for cells, row in zip(table, rows, strict=True):
        for name, count in row.items():
            cells[columns[name]] = count
    return list(columns), table
