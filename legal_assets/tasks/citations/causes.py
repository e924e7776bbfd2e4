"""The kinds of error, named and counted alike in the terminal, on the diagnosis page and in the report."""

from collections.abc import Mapping
from typing import Any

CAUSES = {
    "not_found": "Not found",
    "spurious": "Found where there is none",
    "boundary": "Found with other ends",
    "wrong_type": "Wrong type",
    "invented": "Invented",
    "extractor_failed": "Extractor failed",
}
_NAMED = ", ".join(f"({order}, '{cause}', '{name}')" for order, (cause, name) in enumerate(CAUSES.items()))
TOTALS_QUERY = f"""
    SELECT task || '/' || split AS "Task", model AS "Model", name AS "Kind",
           count(*) FILTER (error = 'miss') AS "Misses", count(*) FILTER (error = 'false_alarm') AS "False alarms"
    FROM citation_errors JOIN (VALUES {_NAMED}) causes(place, cause, name) USING (cause)
    GROUP BY task, split, model, place, name ORDER BY task, split, model, place
"""


def totals_by_cause(findings: Mapping[str, Any]) -> list[tuple[str, str, int, int]]:
    """Each cause with its name, its misses and its false alarms, and last their total."""
    misses, alarms = findings["misses_by_cause"], findings["false_alarms_by_cause"]
    rows = [(cause, name, misses.get(cause, 0), alarms.get(cause, 0)) for cause, name in CAUSES.items()]
    return [*rows, ("total", "Total", sum(misses.values()), sum(alarms.values()))]
