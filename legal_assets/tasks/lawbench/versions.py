"""The declared versions of this benchmark's code."""

from legal_assets.core.versions import Version

# It also covers the items that are made from imported predictions.
READER = Version("lawbench_reader", 1)
PROMPT = Version("lawbench_prompt", 1)
SCORER = Version("lawbench_scorer", 3)
