"""A cited or listed authority, and the verdict on it."""

import re
from dataclasses import dataclass
from enum import StrEnum


class Finding(StrEnum):
    MATCHED = "matched"
    DIFFERS = "name or year differs"
    WRONG_COURT = "wrong court"
    WRONG_PARALLEL = "parallel citation differs"
    IMPOSSIBLE_PAGE = "impossible page"
    NOT_LISTED = "not in your list"
    UNCHECKED = "cannot be checked"


@dataclass(slots=True)
class Authority:
    text: str
    kind: str
    # Its citations in a standard spelling, parallel ones included. Empty where the text has none.
    keys: tuple[str, ...] = ()
    name: str = ""
    year: int | None = None
    court: str = ""
    # The pages that are pointed to, each after the key that it belongs to.
    pin_cites: tuple[tuple[str, int], ...] = ()
    # How often the text cites it, short forms included.
    mentions: int = 1


def volume_and_page(key: str) -> tuple[str, int | str]:
    """Such as ("347 U.S.", 483), or ("15 U.S.C. §", "78j")."""
    volume, _, page = key.rpartition(" ")
    return volume, int(page) if page.isdecimal() and len(page) < 18 else page


def reporter_of(key: str) -> str:
    """Such as "U.S.", "WLR" or "ECLI"."""
    return "ECLI" if key.startswith("ECLI") else re.sub(r"^(?:\W?\d+\W? )+| \S+$", "", key)
