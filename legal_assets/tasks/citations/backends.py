"""The extractors that come with this benchmark, and how it reads a user's own."""

from legal_assets.core.records import Form
from legal_assets.models.additions import Additions

_EXTRACTORS = "legal_assets.tasks.citations.extractors"

ADDITIONS = Additions(
    backends={"refex": f"{_EXTRACTORS}.refex:Refex", "ner": f"{_EXTRACTORS}.token_classifier:TokenClassifier"},
    layouts=[f"{_EXTRACTORS}.own:AnnotationLines"],
    readers={Form.SPANS: f"{_EXTRACTORS}.own:CitationReader"},
)
