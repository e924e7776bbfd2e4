"""What an extractor's errors have in common."""

from collections import Counter, defaultdict
from typing import Any

from legal_assets.core.regexes import lazy_regex
from legal_assets.tasks.citations.scoring.matching import overlap
from legal_assets.tasks.citations.scoring.mistakes import Mistake
from legal_assets.tasks.citations.task import Comparison

# How many examples each list keeps.
EXAMPLES = {
    "case_misses": 15,
    "case_false_alarms": 15,
    "law_misses": 15,
    "law_false_alarms": 10,
    "boundary_mismatches": 15,
    "wrong_types": 15,
    "invented": 15,
    "failures": 15,
    "file_numbers": 20,
}
_TOP_BOOKS = 20
_PLURAL = {"miss": "misses", "false_alarm": "false_alarms"}
_FILE_NUMBER_SHAPES = ("total", "with_slash", "with_dot_only", "with_dash_only", "starting_with_letters")
_LETTERS = lazy_regex("[A-Z]{2}")


class Diagnosis:
    """Takes one document at a time and keeps only counts and a few examples."""

    def __init__(self) -> None:
        self.documents = self.errored = 0
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._examples: dict[str, list[Any]] = {name: [] for name in EXAMPLES}

    def add(self, comparison: Comparison) -> None:
        self.documents += 1
        doc_id = comparison.item.item_id
        if comparison.failed:
            self.errored += 1
            self._keep("failures", {"doc_id": doc_id, "error": comparison.response.error})
        for mistake in comparison.mistakes:
            row = {"doc_id": doc_id, **comparison.row(mistake)}
            self._counts[f"{_PLURAL[mistake.error]}_by_cause"][mistake.cause] += 1
            if mistake.official:
                self._add_mistake(row)
            elif mistake.error == "miss":
                self._counts["other"]["wrong_types"] += 1
                self._keep("wrong_types", row | {"predicted_type": mistake.counterpart and mistake.counterpart.type})
        self._add_boundaries(comparison, [each for each in comparison.mistakes if each.official])

    def _add_mistake(self, row: dict[str, Any]) -> None:
        plural = _PLURAL[row["error"]]
        self._counts[f"{plural}_by_type"][row["type"]] += 1
        self._keep(f"{row['type']}_{plural}", row)
        if row["cause"] == "invented":
            self._keep("invented", row)
        # A citation that was found with other ends says nothing against its book, so those are counted apart.
        if row["type"] == "law" and row["book"]:
            self._counts[f"books_of_{'boundary_' * (row['cause'] == 'boundary')}{plural}"][row["book"]] += 1
        if row["error"] == "miss" and row["type"] == "case" and (number := row["file_number"]):
            signs = zip(_FILE_NUMBER_SHAPES[1:], "/.-", strict=False)
            shape = next((name for name, sign in signs if sign in number), "other")
            self._counts["shapes"].update(["total", shape, *(["starting_with_letters"] * bool(_LETTERS.match(number)))])
            self._keep("file_numbers", number)

    def _add_boundaries(self, comparison: Comparison, mistakes: list[Mistake]) -> None:
        near = [each for each in mistakes if each.cause == "boundary"]
        alarms = [each.citation for each in near if each.error == "false_alarm"]
        for gold in (each.citation for each in near if each.error == "miss"):
            for predicted in (each for each in alarms if each.type == gold.type and overlap(each, gold)):
                self._counts["other"]["boundary_mismatches"] += 1
                sides = {
                    side: {"text": comparison.words(each), "start": each.start, "end": each.end}
                    for side, each in (("gold", gold), ("predicted", predicted))
                }
                self._keep("boundary_mismatches", {"doc_id": comparison.item.item_id, "type": gold.type, **sides})

    def _keep(self, name: str, example: Any) -> None:
        if name in EXAMPLES and len(self._examples[name]) < EXAMPLES[name]:
            self._examples[name].append(example)

    def findings(self) -> dict[str, Any]:
        plurals = _PLURAL.values()
        totals = [f"{plural}_by_{aspect}" for aspect in ("type", "cause") for plural in plurals]
        books = [f"books_of_{which}{plural}" for which in ("", "boundary_") for plural in plurals]
        return {
            "docs_processed": self.documents - self.errored,
            "docs_errored": self.errored,
            **{name: dict(self._counts[name].most_common()) for name in totals},
            **{name: dict(self._counts[name].most_common(_TOP_BOOKS)) for name in books},
            "total_boundary_mismatches": self._counts["other"]["boundary_mismatches"],
            "total_wrong_types": self._counts["other"]["wrong_types"],
            "missed_file_numbers": {shape: self._counts["shapes"][shape] for shape in _FILE_NUMBER_SHAPES},
            "examples": self._examples,
        }
