"""The four tasks, and the names that the published benchmark gives them."""

from dataclasses import dataclass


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
GENERATED_SPLIT = "generated"
