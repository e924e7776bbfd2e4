"""Each review table as contracts by fields, with one letter for each system's outcome in each cell."""

from collections import defaultdict
from typing import Any

from legal_assets.analysis.contests import is_baseline
from legal_assets.analysis.report.source import Source

# As templates/grid.js reads them: the outcome's letter, in upper case where the passage is false. Of several samples,
# the worst counts.
_LETTERS = """
    SELECT task, split, model, item_id, min(document) AS document, min(field) AS field,
           arg_max(if(is_false, upper(letter), letter), (position(letter IN 'armwi'), is_false)) AS letter
    FROM (
        SELECT *, if(outcome = 'rightly absent', 'a', outcome[1]) AS letter,
               coalesce(passage_status <> 'found' AND letter IN ('r', 'w', 'i'), false) AS is_false
        FROM field_results
    )
    GROUP BY ALL ORDER BY task, split, model, item_id
"""
_ORDER = "SELECT item_id FROM items WHERE task = ? AND split = ?"
_NO_ANSWER = " "


def read_grids(source: Source) -> list[dict[str, Any]]:
    found: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
    for row in source.stream(_LETTERS):
        found[row["task"], row["split"]].append(row)
    return [_grid(source, *where, rows) for where, rows in found.items()]


def _grid(source: Source, task: str, split: str, rows: list[dict[str, Any]]) -> dict[str, Any]:
    """Contracts and fields keep the order of the review table."""
    order = {row["item_id"]: number for number, row in enumerate(source.stream(_ORDER, [task, split]))}
    cells = sorted(rows, key=lambda row: order.get(row["item_id"], len(order)))
    # An item's id is the same start for each contract, and then the field.
    contracts = {row["item_id"].removesuffix(row["field"]): row["document"] for row in cells}
    fields = list(dict.fromkeys(row["field"] for row in cells))
    letters = {(row["model"], row["item_id"]): row["letter"] for row in rows}
    models = list(dict.fromkeys(row["model"] for row in rows))
    return {
        "task": f"{task}/{split}",
        "contracts": list(contracts.items()),
        "fields": fields,
        "systems": [
            [model, "".join(letters.get((model, start + field), _NO_ANSWER) for start in contracts for field in fields)]
            for model in [model for model in models if not is_baseline(model)] or models
        ],
    }
