"""The declared versions of this benchmark's code."""

from legal_assets.core.versions import Version

READER = Version("open_reader", 4)
PROMPT = Version("open_prompt", 1)
SCORER = Version("open_scorer", 2)
SOURCES = Version("open_sources", 1)
CLAIMS = Version("open_claims", 1)
