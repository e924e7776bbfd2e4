"""The four tasks, and the names that the published benchmark gives them."""

from dataclasses import dataclass
from pathlib import Path

from legal_assets.core.file_names import safe_file_name
from legal_assets.core.hashing import fingerprint


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    folder: str
    file_prefix: str
    task_type: str
    result_folder: str

    @property
    def task(self) -> str:
        return f"scotus_{self.name}"

    @property
    def dialogue_key(self) -> str:
        return "target_dialogue" if self is PREDICTION else "dialogue"

    def file_path(self, case: str) -> Path:
        """Where the published layout keeps a case's questions."""
        name = f"{self.file_prefix}{case}"
        safe = safe_file_name(f"{name}.json")
        # Two cases must not meet in one file because their names lose the same characters.
        return Path(
            self.folder, safe if safe == f"{name}.json" else f"{safe_file_name(name)}-{fingerprint(case)[:8]}.json"
        )

    @property
    def has_blank(self) -> bool:
        return self in (ADVOCATE, JUSTICE)


INTENTION = Kind("intention", "intention_questions", "motivation_hard_", "intention_analysis", "intention_result")
PREDICTION = Kind("prediction", "prediction_questions", "predict_next_", "predict_next_question", "prediction_result")
ADVOCATE = Kind(
    "advocate",
    "generate_advocate_questions",
    "advocate_keywords_",
    "advocate_keyword_identification",
    "generate_result",
)
JUSTICE = Kind(
    "justice",
    "generate_justice_questions",
    "justice_keywords_",
    "justice_keyword_identification",
    "generate_result_justice",
)

KINDS = {kind.task: kind for kind in (INTENTION, PREDICTION, ADVOCATE, JUSTICE)}
MODES = (1, 2, 3)
PUBLISHED_SPLIT = "published"
