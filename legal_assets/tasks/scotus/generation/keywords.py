"""Keyword questions: a legal phrase is blanked, and other phrases from the same argument are offered in its place."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.words import squeezed, words
from legal_assets.tasks.scotus.generation.argument import Argument, Passage, Quotable
from legal_assets.tasks.scotus.generation.drafts import Option, QuestionDraft, draw
from legal_assets.tasks.scotus.generation.phrases import Phrase, find_phrases, meaning, starts_with_vowel_sound
from legal_assets.tasks.scotus.generation.sentences import content_words
from legal_assets.tasks.scotus.generation.vocabulary import ACTOR
from legal_assets.tasks.scotus.generation.wording import GenerationWording
from legal_assets.tasks.scotus.transcripts.transcript import Role

BLANK = "________"

_TOPICAL_COUNT = 4
# Content words around the blank: with fewer, a second sentence is shown; with too few, any option fits.
_ENOUGH_CLUES = 7
_FEWEST_CLUES = 4
_LONGEST_STATEMENT = 80
# How often one phrase is asked about, and how many questions one statement gives.
_MOST_USES = 2
_COMPLEMENT = lazy_regex(r" (?:to|whether|between|against|over)\b")
_COURTESY = lazy_regex(r"may it please|hear argument|case is submitted|welcome the Court's", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Use:
    passage: Passage
    phrase: Phrase


@dataclass(frozen=True, slots=True)
class _Term:
    """All that the argument shows of one phrase."""

    option: Option
    phrase: Phrase
    articles: frozenset[str]
    roles: frozenset[Role]

    def fits(self, blanked: Phrase) -> bool:
        """Whether it would read naturally in the blank."""
        if self.phrase.word_class != blanked.word_class or (self.phrase.category == ACTOR) != (
            blanked.category == ACTOR
        ):
            return False
        if blanked.after_a and starts_with_vowel_sound(self.phrase.text) != starts_with_vowel_sound(blanked.text):
            return False
        if blanked.word_class != "singular" or blanked.article in self.articles:
            return True
        return blanked.article == "definite" or self.phrase.uncountable == (blanked.article == "none")


def keyword_drafts(argument: Argument, role: Role, seed: int, wording: GenerationWording) -> Iterator[QuestionDraft]:
    """In seeded order, phrases of several words and first uses first, so that a limit keeps the best."""
    uses = _uses(argument)
    terms = _terms(argument, uses)
    waiting = sorted(
        (use for use in uses if use.passage.role == role),
        key=lambda use: (" " not in use.phrase.text, draw(seed, argument.case, use.passage.place, use.phrase.start)),
    )
    asked: Counter[object] = Counter()
    for allowed in range(1, _MOST_USES + 1):
        later = []
        for use in waiting:
            right = terms[use.phrase.text].option
            if max(asked[right.meaning], asked[use.passage.place]) >= allowed:
                later.append(use)
            elif draft := _draft(argument, use, right, list(terms.values()), seed, wording):
                asked.update([right.meaning, use.passage.place])
                yield draft
        waiting = later


def _uses(argument: Argument) -> list[_Use]:
    topical = {word for word, count in argument.word_counts.items() if count >= _TOPICAL_COUNT}
    return [
        _with_clues(each, phrase)
        for each in (*argument.quotable("advocate"), *argument.quotable("justice"))
        if not _COURTESY.search(each.sentence.text)
        for phrase in find_phrases(each.sentence.text, topical)
    ]


def _with_clues(quotable: Quotable, phrase: Phrase) -> _Use:
    """The sentence, with a neighbour if it says too little by itself."""
    sentence = quotable.sentence
    if len(content_words(sentence.text)) - len(content_words(phrase.text)) >= _ENOUGH_CLUES:
        return _Use(sentence, phrase)
    longer = (each for each in quotable[1:] if each and squeezed(each.text).count(squeezed(phrase.text)) == 1)
    passage = max(longer, key=lambda each: min(len(content_words(each.text)), 2 * _ENOUGH_CLUES), default=sentence)
    return _Use(passage, replace(phrase, start=phrase.start + sentence.start - passage.start))


def _terms(argument: Argument, uses: Sequence[_Use]) -> dict[str, _Term]:
    by_text: dict[str, list[_Use]] = {}
    for use in uses:
        by_text.setdefault(use.phrase.text, []).append(use)
    return {
        text: _Term(
            Option(text, meaning(text), argument.spoken.count(squeezed(text)), same[0].phrase.category),
            same[0].phrase,
            frozenset(use.phrase.article for use in same),
            frozenset(use.passage.role for use in same),
        )
        for text, same in by_text.items()
    }


def _draft(
    argument: Argument, use: _Use, right: Option, terms: Sequence[_Term], seed: int, wording: GenerationWording
) -> QuestionDraft | None:
    passage, phrase = use.passage, use.phrase
    blanked = f"{passage.text[: phrase.start]}{BLANK}{passage.text[phrase.end :]}"
    if len(set(content_words(blanked))) < _FEWEST_CLUES or len(words(blanked)) > _LONGEST_STATEMENT:
        return None
    stem = wording.keyword_stem.format(statement=blanked)
    shown = argument.shown(passage, stem)
    if shown.holds(right.text):
        return None
    # The right option is never in the prompt, so a wrong one that was could be ruled out unread.
    candidates = [
        replace(term.option, mismatch=_mismatch(right, term, passage.role) + 0.3 * draw(seed, stem, term.option.text))
        for term in terms
        if term.fits(phrase)
        and abs(len(term.option.text.split()) - len(right.text.split())) <= 1
        and not term.option.clashes_with(right)
        and not shown.holds(term.option.text)
        and _takes_complement(argument, term.option.text, passage.text[phrase.end :])
    ]
    best = tuple(sorted(candidates, key=lambda option: option.mismatch))
    return QuestionDraft(passage, stem, shown, right, best, metadata={"word_class": phrase.word_class})


def _takes_complement(argument: Argument, term: str, rest: str) -> bool:
    """One has an intent "to use force", but no theory. The argument must show the term's last word so followed."""
    complement = _COMPLEMENT.match(rest)
    return not complement or squeezed(term.split()[-1] + complement[0]) in argument.spoken


def _mismatch(right: Option, term: _Term, role: Role) -> float:
    other = term.option
    return (
        abs(len(other.text.split()) - len(right.text.split()))
        + abs(math.log(len(other.text) / len(right.text)))
        + 0.25 * abs(math.log((other.frequency + 1) / (right.frequency + 1)))
        + 0.3 * (role not in term.roles)
        + 0.2 * (other.category != right.category)
    )
