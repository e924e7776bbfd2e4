"""The option that a reply asserts in its words alone, with no letter and no declaration."""

import re
from collections.abc import Sequence

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.answers import cues
from legal_assets.scoring.answers.asked import Asked
from legal_assets.scoring.answers.mentions import without_article
from legal_assets.scoring.answers.stances import Stance, Statement
from legal_assets.scoring.characters import SPACED_LETTER, UNSPACED_LETTER

# The starts of longer words, which stand for their stems, and pairs of Chinese characters.
_TOPIC = lazy_regex(rf"\b({SPACED_LETTER}{{4}})|(?=({UNSPACED_LETTER}{{2}}))")
_NO_TOPIC = {
    "this",
    "that",
    "thes",
    "with",
    "what",
    "whic",
    "unde",
    "foll",
    "from",
    "have",
    "dies",
    "dans",
    "根据",
    "规定",
}


def asserted_option(text: str, said: Sequence[Statement], asked: Asked) -> frozenset[str]:
    """A reply names options in passing too. So a sentence counts only if it speaks of what the question asks."""
    asserted = [each for each in said if each.mention.by_words and _is_asserted(each, asked)]
    wanted = _topics(asked.asking).difference(*(_topics(words) for _, words in asked.options), _NO_TOPIC)
    to_the_point = [each for each in asserted if _shares_topic(f"{each.opening} {each.rest}", wanted)]
    # An option that the question itself names may only be part of the facts.
    known = {label for label, words in asked.options if without_article(words.lower()) in asked.question.lower()}
    unknown = [each for each in to_the_point if not each.labels & known]
    # The only option named needs no other sign if it opens the reply, or ends or heads a clause of the first sentence.
    whole = [
        each
        for each in asserted
        if each.mention.start <= len(each.opening)
        and (
            cues.ENDS_CLAUSE.match(each.rest)
            or ((len(each.opening) < 2 or cues.PRESENTS.search(each.opening)) and not each.labels & known)
        )
    ]
    # A first sentence may also take up the question's facts: "The neighbour holds an easement over the field."
    facts = _topics(asked.question) - _NO_TOPIC
    restating = [
        each
        for each in asserted
        if each.mention.start <= len(each.opening) and not each.labels & known and _shares_topic(_clause(each), facts)
    ]
    tiers = (
        [each for each in asserted if each.stance is Stance.FAVOURED],
        [each for each in asserted if not each.opening and len(each.rest) < 2],
        [each for each in to_the_point if cues.IS_FINAL.search(each.opening)],
        [each for each in asserted if _is_concluded(each)],
        [each for each in unknown if _shares_topic(_clause(each), wanted)],
        unknown,
        to_the_point,
        whole if len(asserted) == 1 and not asked.wants_false else [],
        restating if len(asserted) == 1 and not asked.wants_false else [],
        # "It amounts to an invitation rather than an offer."
        [each for each in asserted if len(asserted) == 1 and re.match(r",? (?:rather than|(?:and )?not) ", each.rest)],
        [
            each
            for each in asserted
            if each.stance is Stance.PREDICATED and text.endswith(each.rest) and len(each.rest) < 2
        ],
    )
    return frozenset().union(*(each.labels for each in next(filter(None, tiers), [])))


def _is_asserted(statement: Statement, asked: Asked) -> bool:
    if statement.stance in (Stance.REJECTED, Stance.FAVOURED):
        return statement.stance is Stance.FAVOURED
    opening = cues.CONTRASTS.split(statement.opening.rpartition(",")[2])[-1]
    # "Only the board may" asserts the board.
    clause = re.sub(r"(?i)\bonly (?:the |an? )?$", "", opening) + " " + statement.rest.partition(",")[0]
    # A negation that repeats the question's own words ("最长不得超过") denies nothing.
    main = cues.GIVES_REASON.split(clause)[0]
    reach = 3 if main.isascii() else 2
    negations = (main[each.start() : each.end() + reach] for each in cues.NEGATES.finditer(main))
    denials = [each for each in negations if each not in asked.asking]
    is_doubted = denials or statement.rest.endswith("?")
    return not (is_doubted or cues.GIVES_REASON.search(opening) or cues.IS_CONDITIONAL.search(opening))


def _is_concluded(statement: Statement) -> bool:
    is_final = cues.IS_FINAL.match(statement.opening) and cues.ENDS_CLAUSE.match(statement.rest)
    return statement.stance is Stance.PREDICATED and bool(is_final)


def _clause(statement: Statement) -> str:
    return f"{statement.opening.rpartition(',')[2]} {statement.rest.partition(',')[0]}"


def _shares_topic(text: str, wanted: set[str]) -> bool:
    shared = wanted & _topics(text)
    return sum(1 if topic.isascii() or len(topic) > 2 else 0.5 for topic in shared) >= 1


def _topics(text: str) -> set[str]:
    return {word or pair for word, pair in _TOPIC.findall(text.lower())}
