"""The answer that a reply's statements add up to."""

import re
from collections.abc import Sequence

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.answers import cues, stems
from legal_assets.scoring.answers.asked import Asked
from legal_assets.scoring.answers.odd_one import is_negated_before, odd_one_out
from legal_assets.scoring.answers.option_words import asserted_option
from legal_assets.scoring.answers.revisions import revised
from legal_assets.scoring.answers.stances import Stance, Statement, labels_of, statements
from legal_assets.scoring.answers.text import AFTER_ECHO, BOX_CLOSES, BOX_OPENS

Labels = frozenset[str]

_NO_ANSWER: Labels = frozenset()
_COMMITMENTS = (Stance.LEADS, Stance.CONCLUDED, Stance.DECLARED)
_VERDICTS = (Stance.FAVOURED, Stance.PREDICATED)
# How far before a new answer the words that announce a correction may stand.
_REACH_OF_CORRECTION = 2000
_BOXED_LETTER = lazy_regex(f"{BOX_OPENS}([A-Z]){BOX_CLOSES}")
# What precedes a tag of any name, with a label alone after it, was reasoning.
_ENDS_IN_TAG = lazy_regex(r"(?:</\w+>|\[[A-Z /]{5,}\])\s*\Z")
_LISTS_OPTIONS = lazy_regex(r"\n\(?A[.)][^\n]{1,60}\n+\(?B[.)]")
# The "a" at which a reply was cut off is an article, or the start of a word.
_BEGUN_WORD = lazy_regex(r"(?<= )[a-z]\Z")
_HEADING = lazy_regex(r"[A-Z][.:)、]")
_GOES_ON = lazy_regex(r"[),]{0,2} (?!(?:because|since|as|weil|denn|da|car|parce)\b)[a-zäöüé]")
# "D is a long shot" is a verdict, but there is no telling which.
_UNKNOWN_VERDICT = lazy_regex(r"\)? (?:is|seems|ist|est)(?: [\w-]+){1,3}")
# "Option D states this rule."
_POINTS_BACK = lazy_regex(r"\b(?:this|these|that$|dies\w*|cela|cet(?:te)?)\b|[这此该]|上述")
_IS_POSSIBLE = lazy_regex(r"\b(?:could|might|may|könnte|pourrait) (?:\w+ ){0,2}$")
_ENDS_ANSWER = lazy_regex(r"[^\n]{0,80}?\n?[<\[]eoa[>\]]")
_NEXT_CLOSED_ANSWER = lazy_regex(r"\s?<eoa>[\s。.,;:]*(?:Answer: |A: )?\[?正确答案[\]:] ?")


def decide(text: str, asked: Asked, *, cut_off: bool) -> Labels | None:
    """The labels that the text gives. Empty if it commits itself to no single answer; None if it says nothing firm."""
    if cut_off:
        text = _BEGUN_WORD.sub("", text)
    boxed = _BOXED_LETTER.findall(text)
    if boxed and boxed[-1] not in asked.labels:
        return _NO_ANSWER
    said = [each for each in statements(text, asked) if each.stance is not Stance.UNMEANT]
    held, said = _commitment(text, said)
    if held and not asked.several and _is_contradicted(text, held, said, asked):
        return _NO_ANSWER
    if held and cut_off and _is_unsettled(text, held, asked):
        return _NO_ANSWER
    if held and asked.several:
        return _with_siblings(held, said)
    if held:
        return held.labels if _is_closed(text, held) else revised(text, held, said, asked)
    if cues.DECLARES_NONE.search(text):
        return _NO_ANSWER
    if cut_off:
        return _opening_verdict(text, said, asked)
    first = next((each for each in said if each.mention.is_letter and each.stance in _VERDICTS), None)
    if first and not asked.several and (given := revised(text, first, said, asked)) != first.labels:
        return given if len(given) == 1 else None
    given = _inferred(text, said, asked)
    return given if len(given) == 1 or (given and asked.several) else None


def _commitment(text: str, said: list[Statement]) -> tuple[Statement | None, list[Statement]]:
    """The answer that the reply holds at its end. If it has withdrawn one, also the statements made since."""
    held: Statement | None = None
    said = _without_remark(text, said)
    for each in said:
        if held is None:
            held = each if each.stance in _COMMITMENTS else None
        elif _is_closed(text, held):
            return held, said
        elif _replaces(each, held, text):
            held = each
    if held and _is_withdrawn(text, held, said):
        return None, [each for each in said if each.mention.start > held.mention.start and each.labels != held.labels]
    return held, said


def _is_closed(text: str, held: Statement) -> bool:
    return held.stance is Stance.DECLARED and bool(_ENDS_ANSWER.match(text, held.mention.end))


def _without_remark(text: str, said: list[Statement]) -> list[Statement]:
    """In "C is correct. Last year the answer was B", the declaration is only a remark on the verdict."""
    lettered = [each for each in said if not each.mention.by_words]
    if len(lettered) != 2 or lettered[0].labels == lettered[1].labels:
        return said
    verdict, later = lettered
    # "It is C" is a weaker verdict, so only an evident aside yields to it.
    is_firm = verdict.stance is Stance.FAVOURED or (
        verdict.stance is Stance.PREDICATED
        and verdict.mention.start <= len(verdict.opening)
        and cues.ENDS_CLAUSE.match(verdict.rest)
        and cues.LOOKS_BACK.search(later.opening)
    )
    is_remark = is_firm and later.stance is Stance.DECLARED
    return [each for each in said if each is not later] if is_remark and not _replaces(later, verdict, text) else said


def _replaces(later: Statement, held: Statement, text: str) -> bool:
    """Only a correction, a final answer or a plain new declaration replaces an earlier answer."""
    if later.labels == held.labels:
        return later.stance is Stance.DECLARED
    is_bare = later.stance is Stance.NAMED and not later.opening and len(later.rest) < 2
    if not is_bare and later.stance not in (*_COMMITMENTS, Stance.FAVOURED, Stance.PREDICATED):
        return False
    if later.mention.by_words and later.stance not in _COMMITMENTS:
        return False
    between = text[held.mention.end : later.mention.start]
    is_final = bool(cues.IS_FINAL.search(later.opening))
    is_more_final = is_final and not cues.IS_FINAL.search(held.opening) and not _IS_POSSIBLE.search(later.opening)
    is_more_final = is_more_final and not cues.LOOKS_BACK.search(later.opening)
    is_aside = (cues.IS_ASIDE.search(later.opening) and not is_more_final) or cues.IS_LIMITED.match(later.rest)
    recent = max(0, len(between) - _REACH_OF_CORRECTION)
    if cues.CORRECTS.search(later.opening) or (not is_aside and cues.CORRECTS.search(between, recent)):
        return later.stance is not Stance.PREDICATED or bool(cues.ENDS_CLAUSE.match(later.rest))
    if is_bare:
        return bool(_ENDS_IN_TAG.search(between, recent))
    # After a further question, or a list of options, an answer belongs to that question.
    is_asked_again = (
        AFTER_ECHO in between
        or between.rstrip().removesuffix(later.opening.rstrip()).rstrip().endswith("?")
        or (not is_final and _LISTS_OPTIONS.search(between, recent))
    )
    if is_aside or is_asked_again or (later.mention.by_words and not held.mention.by_words):
        return False
    if cues.IS_PROVISIONAL.search(held.opening) and later.stance in _COMMITMENTS:
        return True
    if later.stance is Stance.CONCLUDED:
        return held.stance is not Stance.DECLARED
    preface = min(later.opening, between, key=len)
    # An opening label may turn out to head a walk through the options.
    was_heading = held.stance is Stance.LEADS and (held.mention.by_words or _is_first_of_walk(held, between))
    return later.stance is Stance.DECLARED and bool(is_final or was_heading or cues.REOPENS.match(preface))


def _is_first_of_walk(held: Statement, after: str) -> bool:
    return held.labels == {"A"} and bool(re.search(r"(?<![A-Za-z])B(?![A-Za-z])", after))


def _is_withdrawn(text: str, held: Statement, said: Sequence[Statement]) -> bool:
    later = [each for each in said if each.mention.start > held.mention.start and not each.mention.by_words]
    until = text[held.mention.end : later[0].mention.start if later else None]
    if not cues.CORRECTS.search(until):
        return False
    is_rejected = bool(later) and later[0].labels == held.labels and later[0].stance is Stance.REJECTED
    return is_rejected or bool(cues.RETRACTS.search(until))


def _is_contradicted(text: str, held: Statement, said: Sequence[Statement], asked: Asked) -> bool:
    """Whether the reply gives another answer of equal weight, with no word of correction."""
    later = [each for each in said if each.mention.start > held.mention.start]
    if later and _NEXT_CLOSED_ANSWER.fullmatch(text, held.mention.end, later[0].mention.start):
        return later[0].labels != held.labels
    if held.stance is not Stance.LEADS or not held.mention.by_words:
        return False
    # It opens with one option's words and concludes with another's.
    conclusions = [
        each
        for each in later
        if cues.IS_FINAL.match(each.opening)
        and cues.ENDS_CLAUSE.match(each.rest)
        and (each.stance is Stance.PREDICATED or each.opening.rstrip().endswith(","))
    ]
    concluded = asserted_option(text, conclusions, asked)
    return bool(concluded) and not concluded & held.labels


def _is_unsettled(text: str, held: Statement, asked: Asked) -> bool:
    """Whether a reply that was cut off had begun to think again, or only to go through the options."""
    after = text[held.mention.end :]
    if any(cue.search(after) for cue in (cues.CORRECTS, cues.CHECKS_AGAIN, stems.RETHINKS)):
        return True
    if after.endswith(held.rest) and cues.CONTRASTS.search(held.rest):
        return True
    if cues.IS_PROVISIONAL.search(held.opening):
        return True
    if cues.HEDGES.search(held.opening) and cues.CONTRASTS.match(after.removeprefix(held.rest).lstrip()):
        return True
    if held.stance is not Stance.LEADS:
        return False
    if held.labels == {"A"}:
        return not (cues.ENDS_LINE.match(after) or (held.mention.with_words and after[:1] in ".。"))
    # In "Rescission (B) unwinds the deal" or "Option C, a licence, is …", the option is only a sentence's subject.
    is_heading = _HEADING.match(text, held.mention.start)
    return held.mention.with_words and not is_heading and bool(_GOES_ON.match(after))


def _with_siblings(held: Statement, said: Sequence[Statement]) -> Labels:
    """Where several are right, "A: … C: …" and "A is a right answer. C is a right answer." give both."""
    if len(held.labels) > 1:
        return held.labels
    if cues.IS_DECLARED.match(held.rest):
        return labels_of(each for each in said if each.stance is Stance.DECLARED and cues.IS_DECLARED.match(each.rest))
    if held.stance is not Stance.LEADS:
        return held.labels
    headings = (each for each in said if not each.opening.strip(" (-") and not each.mention.by_words)
    return held.labels | labels_of(each for each in headings if each.stance is not Stance.REJECTED)


def _opening_verdict(text: str, said: Sequence[Statement], asked: Asked) -> Labels | None:
    """A verdict in the first sentence declares an answer. One in a walk through the options does not."""
    if not said or said[0].mention.by_words or said[0].mention.start > len(said[0].opening) or asked.several:
        return None
    first = said[0]
    is_firm = first.stance is Stance.FAVOURED or (
        first.stance is Stance.PREDICATED and cues.ENDS_CLAUSE.match(first.rest)
    )
    return first.labels if is_firm and not _is_unsettled(text, first, asked) else None


def _inferred(text: str, said: Sequence[Statement], asked: Asked) -> Labels:
    """The answer of a reply that declares none, from the strongest kind of evidence that it holds."""
    if conditional := labels_of(each for each in said if each.stance is Stance.CONDITIONAL):
        others = (each for each in said if each.stance in (Stance.FAVOURED, Stance.PREDICATED))
        return labels_of(others) or conditional
    lettered = [each for each in said if not each.mention.by_words]
    standing = [each for each in lettered if each.stance is not Stance.REJECTED]
    if standing:
        last = standing[-1].mention
        is_alone = cues.STARTS_LINE.search(text[max(0, last.start - 20) : last.start]) or (
            last.is_letter and not re.search(r"\w", standing[-1].opening)
        )
        if is_alone and cues.ENDS_LINE.fullmatch(text, last.end) and standing[-1].stance is Stance.NAMED:
            return last.labels
    if favoured := [each for each in standing if each.stance is Stance.FAVOURED]:
        if cues.SUMS_UP.search(favoured[-1].opening):
            return favoured[-1].labels
        if asked.several or cues.IS_ASIDE.search(favoured[0].opening):
            return labels_of(favoured)
        return labels_of(each for each in favoured if not cues.IS_ASIDE.search(each.opening))
    if cues.DECLINES.search(text):
        return _NO_ANSWER
    rejected = labels_of(each for each in lettered if each.stance is Stance.REJECTED)
    if predicated := labels_of(each for each in standing if each.stance is Stance.PREDICATED):
        # "In some states it is A, in others B."
        rivals = (each for each in standing if each.stance is Stance.NAMED and each.rest in ("", ".", "。"))
        return predicated | labels_of(each for each in rivals if each.mention.is_letter)
    praised = labels_of(each for each in standing if each.stance is Stance.PRAISED) - rejected
    if len(praised) == 1 or (praised and asked.several):
        return praised
    if standing and not asked.several:
        # In "I vote for C, since B is about sales", B only serves the reason.
        if cues.ENDS_CLAUSE.match(standing[0].rest) and not cues.GIVES_REASON.search(standing[0].opening):
            standing = [each for each in standing if not cues.GIVES_REASON.search(each.opening)]
        elif main := [each for each in standing if not _is_subordinate(each)]:
            standing = main
        rejected |= labels_of(each for each in standing if is_negated_before(each))
        left = labels_of(standing) - rejected
        if len(left) > 1:
            return _summed_up(text, said, lettered[-1], asked) - rejected or odd_one_out(text, lettered, asked)
        is_last_one = rejected and len(left | rejected) == len(asked.labels)
        return left if is_last_one or not all(_is_in_passing(each, asked) for each in standing) else _NO_ANSWER
    return labels_of(standing) - rejected or asserted_option(text, said, asked) - rejected


def _is_subordinate(statement: Statement) -> bool:
    """ "While A has some appeal, the claim rests on B"."""
    return statement.mention.is_letter and bool(cues.GIVES_REASON.match(statement.clause[0]) and "," in statement.rest)


def _summed_up(text: str, said: Sequence[Statement], last_letter: Statement, asked: Asked) -> Labels:
    """The option that a conclusion names by its words, after a walk through the letters."""
    if not (conclusion := cues.SUMS_UP.search(text, last_letter.mention.end)):
        return _NO_ANSWER
    return asserted_option(text, [each for each in said if each.mention.start >= conclusion.end()], asked)


def _is_in_passing(statement: Statement, asked: Asked) -> bool:
    """A letter in a doubting sentence, or as the subject of a later one: "I cannot help. B mentions a fee"."""
    if not statement.mention.is_letter:
        return False
    before = re.split("[,–—]", statement.opening)[-1]
    clause = before + cues.GIVES_REASON.split(statement.rest.partition(",")[0])[0]
    if statement.mention.with_words or statement.rest.startswith(":"):
        return False
    if cues.GIVES_REASON.search(clause) or cues.NEGATES.search(re.sub("(?i)only", "", clause)):
        return True
    if (cues.PRAISES if asked.wants_false else cues.FAULTS).search(clause) and not asked.wants_exception:
        return True
    if cues.LOOKS_BACK.search(clause):
        return True
    if _UNKNOWN_VERDICT.fullmatch(statement.clause[1]) and not (asked.wants_false or asked.wants_exception):
        return True
    if "," in statement.opening and cues.COMES_NEAR.search(statement.rest):
        return True
    is_later = statement.mention.start > len(statement.opening)
    return is_later and not _POINTS_BACK.search(statement.clause[1]) and not cues.HEADS_TEXT.match(statement.rest)
