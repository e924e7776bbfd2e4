"""The declared versions of this benchmark's code."""

from legal_assets.core.versions import Version

READER = Version("fields_reader", 1)
PROMPT = Version("fields_prompt", 1)
SCORER = Version("fields_scorer", 1)
ALTERED_COPIES = Version("altered_copies", 1)
ALTERED_SCORER = Version("altered_scorer", 1)
