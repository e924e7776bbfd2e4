"""The declared versions of this benchmark's code."""

from legal_assets.core.versions import Version

READER = Version("fields_reader", 2)
PROMPT = Version("fields_prompt", 3)
SCORER = Version("fields_scorer", 3)
ALTERED_COPIES = Version("altered_copies", 2)
ALTERED_SCORER = Version("altered_scorer", 2)
