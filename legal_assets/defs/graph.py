"""The assets as Dagster shows them: what each one is, what it is made from, and the version of its code."""

from typing import Any

import dagster as dg

from legal_assets.core.hashing import fingerprint
from legal_assets.defs.partitions import RESULTS, TASK_SPLITS
from legal_assets.tasks.registry import declared_versions


def _spec(name: str, group: str, deps: list[str], versions: str, description: str, **more: Any) -> dg.AssetSpec:
    """`versions` is how the names of the declared versions that make the asset end."""
    code = fingerprint([each.value for each in declared_versions() if versions and each.name.endswith(versions)])
    return dg.AssetSpec(name, group_name=group, deps=deps, code_version=code[:12], description=description, **more)


_BY_TASK = {"partitions_def": TASK_SPLITS, "skippable": True}
_BY_RESULT = {"partitions_def": RESULTS, "skippable": True, "kinds": {"duckdb"}}

SPECS = {
    spec.key.path[0]: spec
    for spec in (
        _spec("source_files", "sources", [], "reader", "Every input file, recognised and hashed by its content."),
        _spec("raw_pdfs", "sources", ["source_files"], "", "The transcript files among the sources.", kinds={"pdf"}),
        _spec("dialogues", "sources", ["raw_pdfs"], "parser", "Each transcript as turns, with speaker and role."),
        _spec("generated_questions", "questions", ["dialogues"], "generation", "New questions from the transcripts."),
        _spec(
            "items",
            "questions",
            ["source_files", "generated_questions"],
            "reader",
            "The questions of one task and split. Those that cannot be asked stay, flagged.",
            **_BY_TASK,
        ),
        _spec("hf_datasets", "questions", ["items"], "", "A task and split as a Hugging Face dataset.", **_BY_TASK),
        _spec("outputs", "results", ["items"], "prompt", "One model's reply to each item and mode.", **_BY_RESULT),
        _spec("grades", "results", ["outputs"], "grading", "A judge's verdict on each open answer.", **_BY_RESULT),
        _spec(
            "scores",
            "results",
            ["outputs", "grades"],
            "scorer",
            "Each reply's verdict under both protocols.",
            **_BY_RESULT,
        ),
        _spec("metrics", "results", ["scores"], "metrics", "Metrics with clustered 95% intervals.", **_BY_RESULT),
        _spec("leaderboard", "results", ["metrics"], "", "Every model's total and level scores.", kinds={"duckdb"}),
        _spec("report", "results", ["leaderboard"], "", "One HTML file to send to others.", kinds={"html"}),
    )
}
