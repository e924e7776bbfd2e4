"""What a reply does with each label that it names."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.answers import cues, stems, tone
from legal_assets.scoring.answers.asked import Asked
from legal_assets.scoring.answers.mentions import Mention, find_mentions
from legal_assets.scoring.answers.text import BOX_CLOSES, BOX_OPENS, sentence_after, sentence_before

_CONTEXT = 90
_HEADS_OPTION = lazy_regex(r"(?:(?:选项|项)?[:.)、]|选?项,| [–—-] | ?[✗✘❌✓✔✅→⇒=]) *\S")
# In "Answer A ignores the statute", "answer" only stands for "option".
_NAMES_AN_OPTION = lazy_regex(r"(?<!\bmy )(?<!final )(?:answers?|antwort(?:en)?|réponses?) $|答案$", re.IGNORECASE)
_STARTS_PREDICATE = lazy_regex(r" (?!because|since|as\b|weil|car\b)[a-zäöüé]|[是不错的]")


class Stance(Enum):
    # A format example, a supposition, a question or somebody else's view.
    UNMEANT = auto()
    REJECTED = auto()
    NAMED = auto()
    # The heading of one option in a walk through all of them.
    LISTED = auto()
    # Its clause speaks for it, in words that no cue lists.
    PRAISED = auto()
    # "It is C."
    PREDICATED = auto()
    # "C is correct", or "C is false" where the false one is asked for.
    FAVOURED = auto()
    # The reply opens with the label.
    LEADS = auto()
    # "So C."
    CONCLUDED = auto()
    # "If the lease is silent, the answer is C."
    CONDITIONAL = auto()
    DECLARED = auto()


_VERDICTS = (Stance.REJECTED, Stance.PRAISED, Stance.FAVOURED)


@dataclass(frozen=True, slots=True)
class Statement:
    mention: Mention
    stance: Stance
    # The mention's sentence up to it, and from it on.
    opening: str
    rest: str
    # The two sides of its clause.
    clause: tuple[str, str]

    @property
    def labels(self) -> frozenset[str]:
        return self.mention.labels


def labels_of(said: Iterable[Statement]) -> frozenset[str]:
    return frozenset().union(*(each.labels for each in said))


def statements(text: str, asked: Asked) -> list[Statement]:
    mentions = find_mentions(text, asked)
    lettered = [mention for mention in mentions if not mention.by_words]
    following = dict(pairwise(lettered))
    listed = {each for pair in following.items() if _are_headings(text, *pair, asked.labels) for each in pair}
    checked = _checklist(text, lettered, asked) or _marked(text, lettered, asked)
    found: list[Statement] = []
    # A reply that loops has the same surroundings many times.
    stances: dict[object, Stance] = {}
    for mention in mentions:
        place, is_listed = _Place(text, mention, following.get(mention), asked), mention in listed
        if (surroundings := (place.surroundings, is_listed)) not in stances:
            stances[surroundings] = place.stance(is_listed)
        stance = stances[surroundings]
        if stance not in (Stance.UNMEANT, Stance.DECLARED):
            stance = checked.get(mention, stance)
        if found and found[-1].stance in _VERDICTS and cues.REPEATS_VERDICT.search(place.opening):
            stance = found[-1].stance
        found.append(Statement(mention, stance, place.opening, place.rest, place.clause))
    return found


def _checklist(text: str, lettered: list[Mention], asked: Asked) -> dict[Mention, Stance]:
    """The verdicts of a reply that says yes or no to each option, unless those are the options' own words."""
    if any(cues.YES_OR_NO.match(f":{words}") for _, words in asked.options):
        return {}
    rows = {each: row for each in lettered if (row := cues.YES_OR_NO.match(text, each.end))}
    if len({each.labels for each in rows}) < 3:
        return {}
    wants_no = asked.wants_false or asked.wants_exception
    return {each: Stance.FAVOURED if bool(row["yes"]) != wants_no else Stance.REJECTED for each, row in rows.items()}


def _marked(text: str, lettered: list[Mention], asked: Asked) -> dict[Mention, Stance]:
    """The verdicts of a reply that puts a tick or a cross before the options, at the start of each line."""
    marks = {
        each: mark for each in lettered if (mark := cues.MARKS.search(text, max(0, each.start - _CONTEXT), each.start))
    }
    crosses = sum(bool(mark["cross"]) for mark in marks.values())
    # Where the false statement is asked for, the one tick may mark the answer, or the one cross may.
    wants_cross = (asked.wants_false or asked.wants_exception) and crosses == 1 and len(marks) != 2
    return {
        each: Stance.FAVOURED if bool(mark["cross"]) == wants_cross else Stance.REJECTED for each, mark in marks.items()
    }


def _are_headings(text: str, first: Mention, second: Mention, labels: tuple[str, ...]) -> bool:
    """True for "A. ... B. ...", where the reply goes through the options instead of choosing one."""
    if len(first.labels) > 1 or labels.index(min(second.labels)) != labels.index(min(first.labels)) + 1:
        return False
    if not all(each.with_words or _HEADS_OPTION.match(text, each.end) for each in (first, second)):
        return False
    # In "A. The board. The auditor (B) only reviews", B is the subject of a sentence.
    if text[first.start + 1 : first.start + 2] in (".", ")", ":") and text.endswith(
        f" ({min(second.labels)})", 0, second.end
    ):
        return False
    # In "The answer is A. B: too broad", A heads nothing.
    if not first.with_words and text[first.end : second.start] in (". ", ". ("):
        return False
    opens_clause = cues.STARTS_CLAUSE.search(text[max(0, second.start - _CONTEXT) : second.start])
    return len(min(first.labels)) == 1 and bool(opens_clause)


class _Place:
    def __init__(self, text: str, mention: Mention, following: Mention | None, asked: Asked) -> None:
        self.mention, self.asked = mention, asked
        self.before = text[max(0, mention.start - _CONTEXT) : mention.start]
        self.after = text[mention.end : mention.end + _CONTEXT]
        self.opening, self.rest = sentence_before(text, mention.start), sentence_after(text, mention.end)
        self.discussion = text[mention.end : min(following.start if following else len(text), mention.end + 600)]
        # In "符合B项,不符合A项", the last words before the next label are about that one.
        if following and self.discussion.endswith("符合"):
            self.discussion = self.discussion.rpartition(",")[0]
        self.clause = tone.clause_around(self.opening, self.discussion)
        named = mention.labels, mention.by_words, mention.with_words
        self.surroundings = named, self.before, self.after, self.opening, self.rest, self.discussion

    def stance(self, listed: bool) -> Stance:
        if self._is_unmeant():
            return Stance.UNMEANT
        if cues.DENIES.search(self.opening):
            return Stance.REJECTED
        if cues.NAMES_THE_FALSE.search(self.opening) or self._is_framed(cues.FRAMES_EXCEPTION):
            # Without the question, "The false statement is C" can only be an answer to it.
            is_asked = self.asked.wants_false or (not self.asked.question and "statement" in self.opening)
            return Stance.DECLARED if is_asked and not listed else Stance.REJECTED
        if self.asked.wants_false and cues.NAMES_THE_TRUE.search(self.opening):
            return Stance.REJECTED
        if self._is_declared(listed):
            return Stance.CONDITIONAL if self._is_conditional() else Stance.DECLARED
        if verdict := self._verdict():
            return verdict
        if cues.ENDS_CLAUSE.match(self.after) and (
            cues.CONCLUDES.search(self.opening) or cues.CORRECTS_TO.search(self.before)
        ):
            return Stance.CONCLUDED
        if not listed and self._leads():
            return Stance.LEADS
        if verdict := self._verdict_under_heading():
            return verdict
        is_for = self._tone()
        if is_for is False:
            return Stance.REJECTED
        if not listed and cues.PREDICATES.search(self.opening):
            return Stance.PREDICATED
        # The words before the first heading introduce all the options.
        if is_for and not (listed and stems.APPROVES.search(self.clause[0])):
            return Stance.PRAISED
        return Stance.LISTED if listed else Stance.NAMED

    def _tone(self) -> bool | None:
        if not self.mention.is_letter:
            return None
        own = tone.speaks_for(*self.clause, self.asked)
        return tone.pointer_speaks_for(self.discussion, self.asked) if own is None else own

    def _is_unmeant(self) -> bool:
        # In "One might think A, but the answer is C", the reply speaks for itself after the "but".
        own = cues.CONTRASTS.split(self.opening)[-1]
        return bool(
            cues.SHOWS_FORMAT.search(self.before)
            or cues.ATTRIBUTES.search(re.split(r", (?:so|and)\b", own)[-1])
            or cues.IS_COUNTERFACTUAL.search(own)
            or cues.IS_ASKED.match(self.after)
            or cues.IS_FORMAT.match(self.after)
            or cues.IS_FIRST_IMPRESSION.match(self.after)
            or (cues.COMES_NEAR.search(self.opening + self.rest) and cues.DECLINES.search(self.before))
        )

    def _is_conditional(self) -> bool:
        next_words = " ".join(self.rest.split()[:2])
        is_supposed = cues.IS_CONDITIONAL.search(self.opening) or cues.IS_CONDITIONAL.search(next_words)
        return bool(is_supposed or cues.IS_RESTRICTED.match(self.after))

    def _is_declared(self, listed: bool) -> bool:
        if BOX_OPENS in self.opening.rpartition(BOX_CLOSES)[2] or cues.IS_DECLARED.match(self.after):
            return True
        if self._is_framed(cues.FRAMES_DECLARATION):
            return True
        if listed and self.asked.labels[0] in self.mention.labels:
            return False
        if self.mention.by_words and not cues.ENDS_CLAUSE.match(self.after):
            return False
        is_subject = _NAMES_AN_OPTION.search(self.before) and (
            _STARTS_PREDICATE.match(self.after) or stems.DISMISSES.search(self.clause[0])
        )
        return bool(cues.DECLARES.search(self.before)) and not is_subject

    def _is_framed(self, frames: Iterable[tuple[re.Pattern[str], re.Pattern[str]]]) -> bool:
        return any(after.match(self.rest) and before.search(self.opening) for before, after in frames)

    def _verdict(self) -> Stance | None:
        after = self.after.removeprefix(",") if self.mention.with_words else self.after
        if cues.IS_EXCLUDED.match(after) or self._is_framed(cues.FRAMES_EXCLUSION):
            return Stance.REJECTED
        if cues.IS_WRONG.match(after) or self._is_framed(cues.FRAMES_WRONG):
            return self._judged(right=False)
        if cues.IS_NEGATED.match(after):
            # "A and B are true, while C is not."
            is_elliptic = self.asked.wants_false and self.rest.rstrip(".").endswith((" not", "n't"))
            if self.asked.wants_exception or is_elliptic:
                return Stance.FAVOURED
            return Stance.PRAISED if self.asked.wants_false and self._tone() else Stance.REJECTED
        if not (cues.IS_RIGHT.match(after) or self._is_framed(cues.FRAMES_RIGHT)):
            return None
        return Stance.NAMED if cues.IS_QUALIFIED.match(after) else self._judged(right=True)

    def _verdict_under_heading(self) -> Stance | None:
        is_heading = not self.mention.by_words and len(self.opening.rpartition(",")[2]) <= len("### Statement (")
        if not is_heading or not (found := cues.JUDGES.search(self.discussion)):
            return None
        return self._judged(right=not (found["wrong"] or found["cross"]))

    def _judged(self, *, right: bool) -> Stance:
        return Stance.FAVOURED if right != self.asked.wants_false else Stance.REJECTED

    def _leads(self) -> bool:
        if not cues.STARTS_REPLY.search(self.before):
            return False
        if self.mention.by_words:
            return bool(cues.ENDS_CLAUSE.match(self.after))
        if not cues.ENDS_LINE.match(self.after) and self._verdict_under_heading() is Stance.REJECTED:
            return self.asked.wants_false
        return self.mention.with_words or bool(cues.HEADS_TEXT.match(self.after))
