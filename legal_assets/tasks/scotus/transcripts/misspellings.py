"""The speaker that a mistyped label stands for."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from difflib import get_close_matches

from legal_assets.tasks.scotus.transcripts.roles import sitting_surnames
from legal_assets.tasks.scotus.transcripts.transcript import ANONYMOUS_JUSTICE, Role

_LIKENESS = 0.75
# A misspelling is at least this many times rarer than the name.
_RARER = 4


def meant_speakers(labels: Sequence[tuple[str, Role]], argued: date | None, front_matter: str) -> dict[str, str]:
    """By each label as typed. Justices are checked against the bench of the day, and counsel against the cover."""
    counts = Counter(labels)
    bench, meant = sitting_surnames(argued), dict[str, str]()
    for (label, role), count in counts.most_common():
        surname = _surname(label)
        known = {_surname(name): name for (typed, kind) in counts if kind == role and (name := meant.get(typed))}
        meant[label] = label
        if role == "justice" and label != ANONYMOUS_JUSTICE:
            if close := get_close_matches(surname, bench, n=1, cutoff=_LIKENESS):
                title = "Chief Justice" if get_close_matches("Chief", label.split()[:-1]) else "Justice"
                spelling = label.split()[-1] if close[0] == surname else close[0].title()
                meant[label] = known.get(close[0], f"{title} {spelling}")
            elif surname == "justice" and label.startswith(("Chief", "The Chief")):
                meant[label] = next((name for name, _ in counts if name.startswith("Chief Justice ")), label)
        elif role == "advocate" and surname not in front_matter.casefold().replace(",", " ").split():
            close = get_close_matches(surname, known, n=1, cutoff=_LIKENESS)
            if close and counts[known[close[0]], role] >= _RARER * count:
                meant[label] = known[close[0]]
    return meant


def _surname(label: str) -> str:
    return label.split()[-1].casefold().replace("’", "'").strip(".,")
