"""The name that joins a case's transcript to its questions."""

import re
import unicodedata

from legal_assets.core.regexes import lazy_regex

_ENDING = lazy_regex(r"(?:\s*[_|]\s*Oyez)?(?:\.(?:pdf|md|json|txt))?$", re.IGNORECASE)


def case_name(file_name: str) -> str:
    """`Martin v. United States _ Oyez.pdf` gives `Martin v. United States`."""
    return " ".join(_ENDING.sub("", unicodedata.normalize("NFC", file_name).strip()).split())
