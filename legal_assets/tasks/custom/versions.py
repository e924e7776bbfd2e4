"""The declared versions of this benchmark's code."""

from legal_assets.core.versions import Version

READER = Version("custom_reader", 3, first="9ad0bf653844eea4093f22b50f72ecfb")
PROMPT = Version("custom_prompt", 1, first="b05146941646559217cca45e7a23e4fc")
SCORER = Version("custom_scorer", 3, first="c44957b1e48ad2fbe3e7c341e7542fb4")
