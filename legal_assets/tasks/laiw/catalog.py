"""LAiW's tasks, and the facts that its authors published about them."""

import csv
from dataclasses import dataclass
from typing import Any, Literal

from legal_assets.core.bundled import RESOURCES

NAME = "laiw"
TEST_SPLIT = "test"
PUBLISHED_LEADERBOARD = RESOURCES / "laiw_leaderboard.csv"


@dataclass(frozen=True, slots=True)
class Definition:
    kind: Literal["label", "entities", "generation"]
    # Both None for a variant that is no part of the published benchmark.
    level: str | None
    rows: int | None
    # In the order in which the official scorer looks for them.
    labels: tuple[str, ...] = ()


_ELEMENTS = tuple(f"LB{number}" for number in (*range(10, 21), *range(1, 10)))

DEFINITIONS = {
    "legal_ar": Definition("label", "BIR", 1000, ("264", "133", "234")),
    "legal_er": Definition("label", "BIR", 1000, _ELEMENTS),
    "legal_ner": Definition("entities", "BIR", 1040),
    "legal_js": Definition("generation", "BIR", 364),
    "legal_cr": Definition("label", "BIR", 2000, ("刑事", "民事")),
    "legal_cfm": Definition("label", "LFI", 306, tuple("ABCDEFGHIJ")),
    "legal_scm": Definition("label", "LFI", 260, tuple("BC")),
    "legal_cp": Definition("label", "LFI", 827, ("69", "50", "124")),
    "legal_ptp": Definition("label", "LFI", 349, tuple("ABC")),
    "legal_ctp": Definition("label", "LFI", 800, tuple("ABC")),
    "legal_lqa": Definition("label", "LFI", 855, tuple("ABCD")),
    "legal_jrg": Definition("generation", "CLA", 834),
    "legal_cu": Definition("generation", "CLA", 1054),
    "legal_lc": Definition("generation", "CLA", 916),
    "legal_ctp_glm": Definition("label", None, None, tuple("ABC")),
    "legal_jrg_tag": Definition("generation", None, None),
    "legal_lc_tag": Definition("generation", None, None),
}
LEVELS = {
    level: tuple(task for task, definition in DEFINITIONS.items() if definition.level == level)
    for level in ("BIR", "LFI", "CLA")
}
PUBLISHED_TASKS = tuple(task for tasks in LEVELS.values() for task in tasks)


def published_scores() -> list[dict[str, Any]]:
    lines = PUBLISHED_LEADERBOARD.read_text(encoding="utf-8").splitlines()
    where = {"benchmark": NAME, "split": TEST_SPLIT, "protocol": "official"}
    return [
        where | {"model": row["model"], "level": level, "score": float(row[level])}
        for row in csv.DictReader(line for line in lines if not line.startswith("#"))
        for level in (*LEVELS, "total")
    ]
