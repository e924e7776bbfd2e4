"""The last resort for a reply that backs no letter: the one letter that it treats unlike all the others."""

from collections.abc import Sequence

from legal_assets.scoring.answers import cues, stems
from legal_assets.scoring.answers.asked import Asked
from legal_assets.scoring.answers.stances import Stance, Statement, labels_of

# A reply that names more letters than this is looping.
_MOST_MENTIONS = 30


def odd_one_out(text: str, lettered: Sequence[Statement], asked: Asked) -> frozenset[str]:
    if len(lettered) > _MOST_MENTIONS or not all(each.mention.is_letter for each in lettered):
        return frozenset()
    rejected = labels_of(each for each in lettered if each.stance is Stance.REJECTED)
    if not asked.wants_false and (arrived_at := _arrived_at(lettered) - rejected):
        return arrived_at
    # Under a heading, a negation may be part of the option's own words.
    is_quoted = any(each.stance is Stance.LISTED and not each.mention.with_words for each in lettered)
    if is_quoted or labels_of(lettered) != set(asked.labels):
        return frozenset()
    ends = [each.mention.start - len(each.clause[0]) - 1 for each in lettered[1:]] + [len(text)]
    negated = labels_of(
        each
        for each, end in zip(lettered, ends, strict=True)
        if (is_negated_before(each) or stems.NEGATES.search(text, each.mention.end, end))
        and not stems.FAULTS.search(each.clause[1])
    )
    odd = negated if asked.wants_false or asked.wants_exception else labels_of(lettered) - negated - rejected
    if len(odd) == 1:
        return odd
    # "A, B and C are equitable. D is a legal remedy."
    alone = [each for each in lettered if len(each.labels) == 1 and each.clause[1]]
    return alone[0].labels - rejected if len(lettered) == 2 and len(alone) == 1 else frozenset()


def is_negated_before(statement: Statement) -> bool:
    """As in "neither does C"."""
    return statement.mention.is_letter and bool(stems.NEGATES.search(" ".join(statement.clause[0].split()[-3:])))


def _arrived_at(lettered: Sequence[Statement]) -> frozenset[str]:
    """In "The period is that of C. D concerns land", one sentence leads up to a letter, and the rest only describe."""
    objects = [each for each in lettered if each.clause[0] and not each.clause[1]]
    if len(objects) != 1 or objects[0].stance is not Stance.NAMED:
        return frozenset()
    found, clause = objects[0], objects[0].clause[0]
    sentence = range(found.mention.start - len(found.opening), found.mention.end + len(found.rest))
    is_alone = all(each is found or (each.clause[1] and each.mention.start not in sentence) for each in lettered)
    is_doubted = stems.NEGATES.search(clause) or stems.SUPPOSES.search(clause) or cues.GIVES_REASON.search(clause)
    return found.labels if is_alone and not is_doubted else frozenset()
