"""The view `scores_by_column`, arranged for tables."""

from collections import defaultdict
from dataclasses import dataclass, field

from legal_assets.analysis.report.boards import Figure
from legal_assets.analysis.report.source import Source

MOST_VALUES = 30
MOST_CELLS = 20_000
_LONGEST_VALUE = 120

# A column groups the items if it has several short values, and two items or more for each on average.
_COLUMNS = f"""
    WITH cells AS (
        SELECT task, split, entry.key AS column_name, entry.value ->> '$' AS value, count(*) AS items
        FROM (SELECT task, split, unnest(map_entries(metadata::MAP(VARCHAR, JSON))) AS entry FROM items)
        WHERE json_type(entry.value) NOT IN ('OBJECT', 'ARRAY', 'NULL') GROUP BY ALL
    )
    SELECT task, split, column_name, count(*) AS value_count,
           list(value ORDER BY items DESC, value)[:{MOST_VALUES}] AS shown
    FROM cells GROUP BY ALL
    HAVING count(*) > 1 AND sum(items) >= 2 * count(*) AND max(length(value)) <= {_LONGEST_VALUE}
"""
_SCORES = f"""
    FROM scores_by_column JOIN ({_COLUMNS}) USING (task, split, column_name)
    WHERE protocol = 'official' AND list_contains(shown, value)
    -- Of several context modes, the last.
    QUALIFY mode IS NOT DISTINCT FROM max(mode) OVER (PARTITION BY task, split)
    ORDER BY value_count, task, split, column_name, metric, starts_with(model, 'baseline:'), model
"""


@dataclass
class Breakdown:
    task: str
    column: str
    metric: str
    mode: int | None
    values: list[str]
    value_count: int
    # By model and value, with the number of items.
    cells: dict[str, dict[str, tuple[Figure, int]]] = field(default_factory=lambda: defaultdict(dict))


def read_breakdowns(source: Source) -> tuple[list[Breakdown], int]:
    """Those that fit, which are the ones with the fewest values, and how many do not."""
    found: dict[tuple[str, str, str], Breakdown] = {}
    for row in source.stream(_SCORES):
        key = f"{row['task']}/{row['split']}", row["column_name"], row["metric"]
        if key not in found:
            values = sorted(row["shown"], key=lambda value: value.zfill(20) if value.isdigit() else value)
            found[key] = Breakdown(*key, row["mode"], values, row["value_count"])
        figure = Figure(row["score"], row["ci_low"], row["ci_high"], row["complete"])
        found[key].cells[row["model"]][row["value"]] = figure, row["n"]
    kept, cells = [], 0
    for each in found.values():
        if (cells := cells + len(each.cells) * len(each.values)) <= MOST_CELLS:
            kept.append(each)
    return sorted(kept, key=lambda each: each.task), len(found) - len(kept)
