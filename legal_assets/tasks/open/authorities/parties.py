"""Whether two spellings name the same case."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import OSA

from legal_assets.core.regexes import lazy_regex
from legal_assets.tasks.open.authorities.case_names import VERSUS, word_set

_IGNORED = word_set(
    "the of and for in re ex parte rel et al ux vir etc on behalf application matter dba others another ors anor inc "
    "incorporated co cos company companies corp corporation llc llp lp ltd limited plc pty na jr no petitioner "
    "petitioners respondent respondents appellant appellants appellee appellees"
)
# Words that many unrelated parties have in their names. They are compared only where a name has no others.
_COMMON = word_set(
    "city county town township village state commonwealth people board bd department dept commission commn "
    "commissioner commr secretary secy director warden superintendent governor attorney general sheriff national natl "
    "international intl american federal association assn union local district dist school sch bank insurance ins "
    "railroad railway rr ry group services estate court"
)
_SYNONYMS = {"regina": "r", "rex": "r", "reg": "r", "usa": "us", "railway": "railroad"}
# The length from which a word may differ by one letter, as "Aluminium" does from "Aluminum".
_LONG_WORD = 8
# Where a party may end, or prose before it: "Reno, Attorney General", "in California, Smith", "Wade and Casey".
_JOINT = lazy_regex(r",\s|\s(?:and|for)\s|\s\(", re.IGNORECASE)


class _Word(NamedTuple):
    text: str
    is_abbreviated: bool


def sides(name: str) -> list[str]:
    return VERSUS.split(re.sub(r"\s[V][Ss]?\.\s", " v. ", name) if not VERSUS.search(name) else name, maxsplit=1)


def same_case(cited: str, listed: str) -> bool:
    """A name that either side leaves out is not compared."""
    first, second = sides(cited), sides(listed)
    if len(first) == len(second):
        return all(map(_same_party, first, second))
    return any(_same_party(one, other) for one in first for other in second)


def search_words(party: str) -> list[str]:
    """Words of which another spelling of the party has at least one: its own, and its initials."""
    words = _words(party)
    own = [word.text for word in _distinctive(words) or words]
    return [*own, _initials(words)] if len(words) > 1 else own


def _same_party(cited: str, listed: str) -> bool:
    if not (_words(cited) and _words(listed)):
        return True
    parts = [words for part in _JOINT.split(cited) if _distinctive(words := _words(part))]
    first_listed = _words(_JOINT.split(listed)[0])
    return (
        any(_is_within(words, _words(listed)) for words in (_words(cited), *parts[:1], *parts[-1:]))
        or _is_within(_words(listed), _words(cited))
        or (bool(_distinctive(first_listed)) and _is_within(first_listed, _words(cited)))
    )


@lru_cache(maxsize=4096)
def _words(party: str) -> tuple[_Word, ...]:
    plain = party.casefold().replace("’", "'")
    if not plain.isascii():
        plain = "".join(each for each in unicodedata.normalize("NFKD", plain) if not unicodedata.combining(each))
    plain = re.sub(r"\bthe (?:queen|king)\b", "r", re.sub(r"'s\b", "s", plain))
    # "N. L. R. B." is one word.
    plain = re.sub(r"\b(?:[a-z]\. ?)+[a-z]\b\.?", lambda found: re.sub(r"\W", "", found[0]) + " ", plain)
    found = ((re.sub(r"['.]", "", each), not each.isalnum()) for each in re.findall(r"[^\W_][\w']*\.?", plain))
    return tuple(_Word(_SYNONYMS.get(text, text), marked) for text, marked in found if text not in _IGNORED)


def _distinctive(words: tuple[_Word, ...]) -> list[_Word]:
    return [word for word in words if word.text not in _COMMON and len(word.text) > 1 and not word.text.isdecimal()]


def _initials(words: tuple[_Word, ...]) -> str:
    return "".join(word.text[0] for word in words)


def _is_within(words: tuple[_Word, ...], others: tuple[_Word, ...]) -> bool:
    """Whether most of the words that tell the party apart are among the others."""
    initials, run_together = _initials(others), "".join(word.text for word in others)
    if "".join(word.text for word in words) == run_together:
        return True
    joined = {a.text + b.text for a, b in pairwise(others)}

    def is_found(word: _Word) -> bool:
        # The C of FCC or NAACP may stand for an ignored word, such as Corporation.
        is_initials = (len(word.text) > 1 and initials.startswith(word.text)) or (
            len(word.text) > 2 and (word.text in initials + "c")
        )
        return is_initials or word.text in joined or any(_same_word(word, other) for other in others)

    wanted = _distinctive(words) or words
    return 2 * sum(map(is_found, wanted)) > len(wanted)


def _same_word(one: _Word, other: _Word) -> bool:
    short, long = sorted((one, other), key=lambda word: len(word.text))
    if short.text == long.text or (len(short.text) > 4 and short.text + "s" == long.text):
        return True
    if short.is_abbreviated and len(short.text) > 1 and re.match(".*?".join(short.text), long.text):
        return True
    return len(short.text) >= _LONG_WORD and OSA.distance(short.text, long.text, score_cutoff=1) <= 1
