"""The declared versions of this benchmark's code."""

from legal_assets.core.versions import Version

READER = Version("fields_reader", 3)
PROMPT = Version("fields_prompt", 3)
SCORER = Version("fields_scorer", 4)
ALTERED_COPIES = Version("altered_copies", 3)
ALTERED_SCORER = Version("altered_scorer", 3)
