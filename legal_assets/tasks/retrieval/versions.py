"""The declared versions of this benchmark's code."""

from legal_assets.core.versions import Version

READER = Version("retrieval_reader", 1)
PROMPT = Version("retrieval_prompt", 1)
SCORER = Version("retrieval_scorer", 2)
