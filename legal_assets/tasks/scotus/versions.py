"""The declared versions of this benchmark's code."""

from legal_assets.core.versions import Version

READER = Version("scotus_reader", 1, first="a7d2ef90dd71d9f9391dbd85bee6a100")
PROMPT = Version("scotus_prompt", 1, first="f3f7940547730c999332700d70070b67")
PARSER = Version("scotus_parser", 2, first="a545c7291e36974e44b834b6af98bfa8")
GENERATION = Version("scotus_generation", 2, first="1cdfc7c24d207b1f88d7aa349603df4d")
