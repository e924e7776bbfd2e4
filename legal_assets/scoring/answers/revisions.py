"""What becomes of an answer when the reply goes on about the labels in words that no cue lists."""

import re
from collections.abc import Sequence

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.answers import cues, stems, tone
from legal_assets.scoring.answers.asked import Asked
from legal_assets.scoring.answers.stances import Stance, Statement
from legal_assets.scoring.answers.text import AFTER_ECHO

_BACKED = (Stance.PRAISED, Stance.PREDICATED, Stance.FAVOURED, Stance.CONCLUDED, Stance.DECLARED)
_AT_MOST_A_WORD = lazy_regex(r"\W*(?:[a-zß-ü]+|选?项?\w{0,2})\W*")
_NO_SUPPOSITION = lazy_regex(r"^(?:(?:so|that|this) |I )(?:it )?would", re.IGNORECASE)
_IS_TOPIC = lazy_regex(r"\b(?:of|about|from|like|über|von)(?: option)?$", re.IGNORECASE)
# "Runner-up: D".
_LONGEST_HEADING = 30
# Of a reply that loops, only the end is weighed.
_MOST_MENTIONS = 100
# How far before a label the words that take back an answer may stand.
_REACH = 400


def revised(text: str, held: Statement, said: Sequence[Statement], asked: Asked) -> frozenset[str]:
    """The labels that stand at the end: those held, those that replace them, or none."""
    later = [each for each in said if each.mention.start > held.mention.start and not each.mention.by_words]
    later = later[-_MOST_MENTIONS:]
    # After "Generally, C", the exception in "But for letters, B" may be this very case.
    if cues.IS_PROVISIONAL.search(held.opening) and any(_is_exception(each, held) for each in later):
        return frozenset()
    later = [each for each in later if not _is_aside(text, held, each)]
    own = [each for each in later if each.labels & held.labels]
    if own and own[-1] is later[-1] and _is_chosen(own[-1]):
        return held.labels
    is_denied = bool(own) and _denies(text, held, own[-1], asked)
    rivals = [
        each
        for each in later
        if not each.labels & held.labels
        and each.stance not in (Stance.REJECTED, Stance.LISTED)
        and (is_denied or _is_second_thought(text, held, each) or _is_preferred(each) or _follows(text, held, each))
    ]
    if rivals and cues.DECLINES.search(text, rivals[-1].mention.end):
        return frozenset()
    if chosen := [each for each in rivals if _is_chosen(each)]:
        is_clear = len({each.labels for each in chosen}) == 1 or chosen[-1].stance is Stance.DECLARED
        return chosen[-1].labels if is_clear else frozenset()
    if rivals and not own and stems.ADMITS.search(_lead_up(text, held, rivals[0])):
        return frozenset()
    if is_denied or (not own and any(_is_equal(each, asked) for each in later)):
        return frozenset()
    return held.labels


def _lead_up(text: str, held: Statement, later: Statement) -> str:
    start = max(held.mention.end, later.mention.start - _REACH)
    return text[start : later.mention.end] + later.rest


def _is_second_thought(text: str, held: Statement, later: Statement) -> bool:
    words = _lead_up(text, held, later)
    return bool(stems.RETHINKS.search(words) or cues.CORRECTS.search(words))


def _is_aside(text: str, held: Statement, later: Statement) -> bool:
    """A reply that has admitted an error, or is thinking again, speaks of this case however its sentence opens."""
    if later.stance is Stance.CONDITIONAL or cues.IS_LIMITED.match(later.rest):
        return True
    if cues.IS_CONDITIONAL.search(later.opening + later.rest):
        return True
    if stems.ADMITS.search(_lead_up(text, held, later)) or stems.RETHINKS.search(later.opening):
        return False
    return bool(cues.IS_ASIDE.search(_NO_SUPPOSITION.sub("", later.opening)))


def _is_exception(later: Statement, held: Statement) -> bool:
    return later.labels != held.labels and later.stance in _BACKED and bool(cues.CONTRASTS.match(later.opening))


def _is_chosen(later: Statement) -> bool:
    """A letter that is only described is the subject of its clause. One that is chosen tends to end it."""
    if _IS_TOPIC.search(later.clause[0]):
        return later.stance is Stance.DECLARED
    after = later.clause[1]
    ends_clause = (_AT_MOST_A_WORD.fullmatch(after) and not later.rest.startswith(":")) or stems.ADMITS.search(after)
    is_concluded = cues.CONCLUDES.search(later.opening) and not cues.IS_QUALIFIED.match(later.rest.lstrip())
    return later.stance in _BACKED or (later.stance is Stance.NAMED and bool(ends_clause or is_concluded))


def _follows(text: str, held: Statement, later: Statement) -> bool:
    """A conclusion or a plain last word needs no word of correction, unless a supposition or a question led to it."""
    is_final = later.stance in _BACKED and cues.IS_FINAL.search(later.opening)
    if len(later.labels) > 1 or not (is_final or later.stance is Stance.CONCLUDED or _is_plain(text, held, later)):
        return False
    words = _lead_up(text, held, later)
    return not (stems.SUPPOSES.search(words) or cues.IS_ASIDE.search(later.opening) or AFTER_ECHO in words)


def _is_plain(text: str, held: Statement, later: Statement) -> bool:
    """A remark names the case that it speaks of. A last "Nonsense, B." names none, so it speaks of this one."""
    before, after = later.clause
    if not stems.SAYS_NOTHING.fullmatch(before) or (after and not stems.PREFERS.search(after)):
        return False
    preface = later.opening[: later.opening.rfind(before)]
    is_entry = ":" in preface[:_LONGEST_HEADING]
    has_lead_up = re.search(r"\w\w", text[max(held.mention.end, later.mention.start - _REACH) : later.mention.start])
    goes_on = re.search(r"\w", cues.GIVES_REASON.split(later.rest.replace(after, "", 1))[0])
    ends_reply = text.endswith(later.rest) and not goes_on
    # In "…, under which the answer is B", the words before the clause are part of it.
    is_dependent = preface.rstrip().endswith(("which", "qui"))
    is_remark = is_entry or is_dependent or stems.SCOPES.match(preface) or tone.is_judging(preface)
    return bool(has_lead_up and ends_reply and not is_remark)


def _is_preferred(later: Statement) -> bool:
    """ "D fits better" needs no word of correction, unless it goes on to say for what."""
    before, after = later.clause
    preference = stems.PREFERS.search(after)
    is_plain = preference and len(after[preference.end() :].split()) < 2 and not stems.HEDGES.search(before + after)
    return bool(is_plain and not stems.NEGATES.search(after)) and later.stance in _BACKED


def _is_equal(later: Statement, asked: Asked) -> bool:
    """ "D is also correct", with no "but" to follow."""
    if later.stance is not Stance.FAVOURED or asked.wants_false or asked.wants_exception:
        return False
    is_unqualified = len(later.clause[1].split()) < 5 and not cues.CONTRASTS.search(later.rest)
    return is_unqualified and bool(stems.ADDS.search(later.clause[1]))


def _denies(text: str, held: Statement, later: Statement, asked: Asked) -> bool:
    if later.stance is not Stance.REJECTED:
        return False
    if _is_second_thought(text, held, later):
        return True
    # "C is wrong" may explain why C is the answer, and "C needs no contact" only describes it.
    if asked.wants_false or asked.wants_exception or not asked.question:
        return False
    is_judged = tone.is_judging(" ".join(later.clause).strip())
    return is_judged or bool(cues.DENIES.search(later.opening) or cues.CONTRASTS.search(later.opening))
