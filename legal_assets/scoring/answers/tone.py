"""Whether the clause around a letter speaks for it or against it, whatever the order of its words."""

import re

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.answers import cues, stems
from legal_assets.scoring.answers.asked import Asked

# "A, however, is wrong" is one clause.
_INSERTION = lazy_regex(r"^(?:[)\]]|选?项)?, (?:\w+ ){0,3}\w+,(?= )")
_CLAUSE_ENDS = lazy_regex(
    r"[,;:.。!?\n(—–]| - |\b(?:and|but|so|which|whereas|than|und|aber|sondern|als|et|mais|alors|qui)\b|[但而]|所以",
    re.IGNORECASE,
)
# "B covers conflicts. This is the correct one."
_POINTS_BACK = lazy_regex(
    r"(?<!yes)[.,;:。—–-] ?(?:(?:so|and|but) )?(?:(?:this|that|which|it|das|dies|cela|ce qui)\b|c'|这|该[选项说])",
    re.IGNORECASE,
)
# "C) A killing upon provocation – matches."
_CLOSING_WORDS = lazy_regex(r"(?:[.:→—–]| -) ((?:[a-zA-Zß-ü']+ ){0,2}[a-zA-Zß-ü]+)[.! ]*$")
_NAMES_THE_ANSWER = lazy_regex("answer|antwort|lösung|réponse|答案|选$|题意")
# Further from the letter, a stem is likely to be about the law that the clause goes on to state.
_REACH = 60


def clause_around(before: str, after: str) -> tuple[str, str]:
    """The two sides of a letter's clause, without the reason that it gives."""
    after = _CLAUSE_ENDS.split(_INSERTION.sub("", after))[0]
    return _CLAUSE_ENDS.split(before.rstrip("([ "))[-1][-_REACH:], cues.GIVES_REASON.split(after)[0][:_REACH].rstrip()


def speaks_for(before: str, after: str, asked: Asked) -> bool | None:
    """True if the clause makes the letter the answer, False if it rules it out, None if it does neither."""
    clause = f"{before} {after}".strip()
    is_negated = bool(stems.NEGATES.search(clause))
    if stems.DISMISSES.search(clause):
        return None if is_negated or asked.wants_exception or asked.wants_false else False
    if stems.PREFERS.search(clause):
        verdict = not is_negated
    elif stems.FAULTS.search(clause):
        verdict = is_negated != (asked.wants_false or asked.wants_exception)
    elif stems.APPROVES.search(clause):
        verdict = is_negated == (asked.wants_false or asked.wants_exception)
    elif stems.NEGATES.search(after):
        verdict = (asked.wants_false or asked.wants_exception) and not _NAMES_THE_ANSWER.search(after)
    else:
        return None
    return None if verdict and stems.HEDGES.search(after) else verdict


def is_judging(clause: str) -> bool:
    return any(bag.search(clause) for bag in (stems.APPROVES, stems.FAULTS, stems.PREFERS, stems.DISMISSES))


def pointer_speaks_for(discussion: str, asked: Asked) -> bool | None:
    """The verdict of a clause on the letter's line that points back at it, or of the few words that close the line."""
    line = discussion.partition("\n")[0]
    clauses = (clause_around("", line[each.end() :])[1] for each in _POINTS_BACK.finditer(line))
    judging = [each for each in (*clauses, *_CLOSING_WORDS.findall(line[-_REACH:])) if is_judging(each)]
    return speaks_for("", judging[-1], asked) if judging else None
