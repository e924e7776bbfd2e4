"""The declared versions of this benchmark's code."""

from legal_assets.core.versions import Version

# It also names the index of a list of authorities.
READER = Version("open_reader", 5)
PROMPT = Version("open_prompt", 1)
SCORER = Version("open_scorer", 4)
SOURCES = Version("open_sources", 2)
CLAIMS = Version("open_claims", 2)
AUTHORITIES = Version("authorities", 2)
