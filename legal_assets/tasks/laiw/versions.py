"""The declared versions of this benchmark's code."""

from legal_assets.core.versions import Version

READER = Version("laiw_reader", 1, first="39965879bcd8b6f4627e9a177d75edeb")
PROMPT = Version("laiw_prompt", 1, first="9d535bd660e44fd4e6cc1fe16456fa69")
SCORER = Version("laiw_scorer", 3, first="2ce9416dc7e89ac14e62d0801ed71fa3")
IMPORTS = Version("laiw_imports", 1, first="84c9517524a65e974fc2c9041c963641")
