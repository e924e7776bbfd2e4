"""Who is a justice, for transcripts that give only names."""

import re
from collections.abc import Sequence
from datetime import date
from functools import cache

import yaml

from legal_assets.core.bundled import RESOURCES
from legal_assets.core.regexes import lazy_regex
from legal_assets.tasks.scotus.transcripts.transcript import ANONYMOUS_JUSTICE, Role

_ANONYMOUS = lazy_regex(r"^(?:speaker)?$|\b(?:unknown|unidentified)\b", re.IGNORECASE)
_SUFFIXES = {"jr", "sr", "ii", "iii", "iv"}


def _first_and_last(name: str) -> tuple[str, str]:
    parts = [part for part in re.findall(r"[\w'-]+", name.replace("’", "'").casefold()) if part not in _SUFFIXES]
    return (parts[0], parts[-1]) if parts else ("", "")


@cache
def _bench() -> dict[tuple[str, str], tuple[date, date]]:
    listed = yaml.safe_load((RESOURCES / "justices.yaml").read_text(encoding="utf-8"))
    return {_first_and_last(name): (term[0], term[1] or date.max) for name, term in listed.items()}


def sitting_surnames(argued: date | None) -> list[str]:
    """In small letters. Without a date, those of all justices."""
    return [
        last for (_, last), (first_day, last_day) in _bench().items() if not argued or first_day <= argued <= last_day
    ]


def assign_roles(speeches: Sequence[tuple[str, str]], argued: date | None) -> dict[str, Role]:
    """The role of each speaker, given every speaker and text in order."""
    spoken = " ".join(text for _, text in speeches).casefold()
    presiding = speeches[0][0] if re.search(r"\bhear arguments?\b", speeches[0][1][:200]) else None
    return {speaker: _role(speaker, spoken, argued, speaker == presiding) for speaker in dict(speeches)}


def _role(speaker: str, spoken: str, argued: date | None, presides: bool) -> Role:
    if _ANONYMOUS.search(speaker) and speaker != ANONYMOUS_JUSTICE:
        return "unknown"
    if presides or speaker == ANONYMOUS_JUSTICE or speaker.startswith(("Justice ", "Chief Justice ")):
        return "justice"
    first, last = _first_and_last(speaker)
    if term := _bench().get((first, last)):
        # Several justices argued before the Court before they joined it.
        return "justice" if argued is None or term[0] <= argued <= term[1] else "advocate"
    # A justice newer than the list is known by being addressed as one.
    namesake_on_bench = any(last == surname for _, surname in _bench())
    as_counsel = sum(spoken.count(f"{title} {last}") for title in ("mr.", "ms.", "mrs.", "general"))
    as_justice = len(re.findall(rf"justice {re.escape(last)}\b", spoken))
    return "justice" if not namesake_on_bench and as_justice > as_counsel else "advocate"
