"""Whether a background belongs to its case."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from legal_assets.core.records import Item
from legal_assets.scoring.words import squeezed, words
from legal_assets.tasks.base import Check
from legal_assets.tasks.scotus.question_files import QuestionFile

FOREIGN_BACKGROUND = "foreign_background"

_STEM_LETTERS = 6
# Of the long words in a case's own facts, its argument repeats about two thirds; of another case's, about a third.
_OWN_SHARE = 0.36
_CLEAR_LEAD = 0.15
# With less text than this, a low share is no evidence.
_FEWEST_BACKGROUND_WORDS = 30
_FEWEST_SPOKEN_WORDS = 400
_NAMES_NOBODY = frozenset(words("united states state city county company board department agency school and the inc"))


def _long_words(text: str) -> set[str]:
    return {word[:_STEM_LETTERS] for word in words(text) if len(word) >= _STEM_LETTERS}


def _names_a_party(file: QuestionFile) -> bool:
    parties = {word for word in words(file.case) if len(word) > 2} - _NAMES_NOBODY
    return not parties.isdisjoint(words(file.background))


def cases_with_foreign_background(files: Sequence[QuestionFile]) -> set[str]:
    """Of files for one task, the cases whose background fits another case far better, or does not fit their own."""
    foreign: set[str] = set()
    fits: dict[str, dict[str, float]] = defaultdict(dict)
    for file in files:
        facts = _long_words(file.background)
        spoken = _long_words(" ".join(turn.text for turns in file.conversations.values() for turn in turns))
        if facts:
            fit = fits[squeezed(file.background)][file.case] = len(facts & spoken) / len(facts)
            enough = len(facts) >= _FEWEST_BACKGROUND_WORDS and len(spoken) >= _FEWEST_SPOKEN_WORDS
            if enough and fit < _OWN_SHARE and not _names_a_party(file):
                foreign.add(file.case)
    # Cases that are heard together may rightly share their facts, so sharing alone is no fault.
    return foreign.union(*map(_outdone, fits.values()))


def _outdone(fits: Mapping[str, float]) -> set[str]:
    return {case for case, fit in fits.items() if fit < max(fits.values()) - _CLEAR_LEAD}


def background_check(items: Sequence[Item]) -> Check:
    """A whole published task has speech for a background, so this is a finding on the set and flags no item."""
    cases = dict.fromkeys(item.cluster_id for item in items)
    spoken = tuple(dict.fromkeys(item.cluster_id for item in items if item.context.get("background_is_dialogue")))
    summary = f"{len(spoken)} of {len(cases)} cases have a dialogue as their background"
    return Check("background_is_facts", spoken, summary)
