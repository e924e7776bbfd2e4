"""What the words before a quotation say of it. Only English ones are known."""

import re

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.quotes.text import NEGATIONS, words_in

_LONGEST = 240
_SENTENCE_END = lazy_regex(r"""[.!?]["”’]?\s+(?=[A-Z])|\n""")
_WORDING = r"(?:wording|language|clause|sentence|text|revision|redline)"
_AS_FOLLOWS = r"(?: (?:the following|this|an?|something)(?: \w+){0,3}?)?(?: (?:such as|like|as follows))?"
_PROPOSES = lazy_regex(
    rf"\b(?:suggested|proposed|recommended|alternative|replacement|sample|fallback) "
    rf"(?:\w+ )?{_WORDING}(?: is| would be)?$"
    rf"|\b(?:i|we)(?:['’]d| would)? (?:suggest|recommend|propose){_AS_FOLLOWS}$"
    r"|\b(?:could|should|might) (?:instead )?(?:read|say)$"
)
# A contract may itself add or replace words, or let "you" do so. These verbs count only as advice on wording.
_ADVICE = (
    r"(?:^(?!\w+ing |change (?:of|in|order|control))|\b(?:consider|(?:i|we)(?:['’]d| would)?(?: \w+ly)?"
    r"(?: (?:suggest|recommend|propose|advise)(?: that)?(?: you)?)?"
    r"|you (?:could|should|might|may (?:want|wish) to)(?: \w+ly| also)?) )"
)
_EDITS = lazy_regex(
    rf"{_ADVICE}(?:(?:add|adding|insert|inserting|write){_AS_FOLLOWS}"
    rf"|(?:replac|chang|amend|revis|reword|rewrit)(?:e|ing)?\b.* (?:with|to|to read|as follows))$"
)
# Wording that a party proposed stands in its documents.
_OF_A_PARTY = lazy_regex(rf"(?:(?<!here)['’]s|s['’]|\btheir|\bits|\bhis|\bher) (?:\w+ ){{1,2}}{_WORDING}(?: is)?$")
_LACKS = lazy_regex(
    r"(?:\bnot|n['’]t|\bnever|\bnowhere) (?:\w+ly )?(?:says?|states?|mentions?|\w+ the (?:phrase|term|words?|wording))$"
    r"|\bno (?:mention of|reference to)$"
)
_NAMES_A_TERM = lazy_regex(r"\b(?:(?:the|defined) term|so-called|known as|referred to as|concept of|there is no)$")
_FORBIDS = lazy_regex(r"\b(?:prohibit|forbid|bar|prevent|exclud|preclud|den[iy])(?:e?s|t?ed|red|ing|e)?\b")


class Introduction:
    """The sentence, or the line, that leads up to a position of the answer."""

    def __init__(self, answer: str, start: int) -> None:
        before = answer[max(start - _LONGEST, 0) : start].rstrip(" \t\r\n:,>*_\"“„«'‘")
        self._text = re.sub(r"^[\W\d]+|\*", "", _SENTENCE_END.split(before)[-1]).casefold()

    @property
    def disowns(self) -> bool:
        """Whether the words are put forward as the answer's own draft, or as words that a document lacks."""
        is_proposal = _PROPOSES.search(self._text) and not _OF_A_PARTY.search(self._text)
        return bool(is_proposal or _EDITS.search(self._text) or _LACKS.search(self._text))

    @property
    def names_a_term(self) -> bool:
        return bool(_NAMES_A_TERM.search(self._text))

    @property
    def denies(self) -> bool:
        return bool(_FORBIDS.search(self._text)) or any(word.key in NEGATIONS for word in words_in(self._text))
