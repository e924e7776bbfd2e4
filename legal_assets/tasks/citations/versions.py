"""The declared versions of this benchmark's code."""

from legal_assets.core.versions import Version

READER = Version("citations_reader", 1, first="9ca72f5fa3904505fd268a2fe0bdc14e")
PROMPT = Version("citations_prompt", 1, first="d1249ff207e066de916315514d7c71b6")
SCORER = Version("citations_scorer", 1, first="d4797bc4ad82028af02077cc48751246")
