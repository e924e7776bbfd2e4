"""The name that joins a case's transcript to its questions."""

import re
import unicodedata

_ENDING = re.compile(r"(?:\s*[_|]\s*Oyez)?(?:\.(?:pdf|md|json|txt))?$", re.IGNORECASE)


def case_name(file_name: str) -> str:
    """`Martin v. United States _ Oyez.pdf` gives `Martin v. United States`."""
    return " ".join(_ENDING.sub("", unicodedata.normalize("NFC", file_name).strip()).split())
