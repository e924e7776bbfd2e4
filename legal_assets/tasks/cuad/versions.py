"""The declared versions of this benchmark's code. Its results also have those of review tables."""

from legal_assets.core.versions import Version

READER = Version("cuad_reader", 3)
PROMPT = Version("cuad_prompt", 2)
SCORER = Version("cuad_scorer", 5)
