"""Prediction questions: a justice's next question, among others that the same justice asks in the same argument."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.words import words
from legal_assets.tasks.scotus.generation.argument import Argument, Passage
from legal_assets.tasks.scotus.generation.drafts import Option, QuestionDraft, draw
from legal_assets.tasks.scotus.generation.sentences import content_words
from legal_assets.tasks.scotus.generation.wording import GenerationWording

_SELF_CONTAINED_WORDS = 4
_FEWEST_CONTENT_WORDS = 3
_LENGTH_IN_WORDS = range(7, 76)
_LARGEST_LENGTH_RATIO = 3.0
_AUXILIARY = r"(?:am|is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|may|might|must)(?:n't)?"
_SUBJECT = r"(?:I|you|we|he|she|it|they|there|that|this|these|those|the|an?|any\w*|your|our|his|her|their)"
# The words that make a sentence a full question. With only a question mark, it is a fragment.
_INTERROGATIVE = lazy_regex(
    rf"""\b(?:what|why|how|whether)\b | \b(?:when|where|who|which)\s{_AUXILIARY}\s{_SUBJECT}\b
    | (?:^|^\w+,?\s|--\s?)(?:when|where|who|which)\b | \b(?:{_AUXILIARY}|can't|won't)\s{_SUBJECT}\b
    | (?:^|,\s){_AUXILIARY}\s | \b(?:right|correct|no|agree)\?$""",
    re.IGNORECASE | re.VERBOSE,
)
_COURTESY = lazy_regex(
    r"""\b(?:anything\s(?:further|else)|rebuttal|thank\syou|are\syou\sdone|(?:finish|repeat)\s(?:your|that|the)
    | (?:what|where)\sI'm\s(?:saying|going) | make\ssense\?
    | say\sthat\sagain|your\stime|all\sright\?|okay\?|(?:can|could|may)\sI\s(?:just\s)?(?:ask|follow|go\sback|take))""",
    re.IGNORECASE | re.VERBOSE,
)
# Counsel's name shows when a question was asked, which would give the answer away.
_NAME = r"(?:Mr\.|Ms\.|Mrs\.|General)(?: [A-Z][\w'-]+)?"
_ADDRESS = lazy_regex(rf"(?:^|, |\. ){_NAME}[,?]")
_OPENING_ADDRESS = lazy_regex(rf"(?:\w+,? ){{0,3}}{_NAME}, (?=[A-Za-z])")


def justices_questions(argument: Argument) -> list[Passage]:
    """The real questions, each with the sentence before it where it would not make sense alone."""
    found: list[Passage] = []
    for sentence, joined, _ in argument.quotable("justice"):
        if not sentence.text.endswith("?") or not _INTERROGATIVE.search(sentence.text):
            continue
        question = sentence
        own = len(set(content_words(sentence.text)))
        if joined and own < min(_SELF_CONTAINED_WORDS, len(set(content_words(joined.text)))):
            last = found[-1] if found else None
            overlaps = last and last.place[:2] == joined.place[:2] and last.start + len(last.text) > joined.start
            question = sentence if overlaps else joined
        topic = len(set(content_words(question.text)))
        is_courtesy = _COURTESY.search(sentence.text) and topic < 2 * _SELF_CONTAINED_WORDS
        if topic >= _FEWEST_CONTENT_WORDS and len(words(question.text)) in _LENGTH_IN_WORDS and not is_courtesy:
            found.append(question)
    return found


def _without_opening_address(question: Passage) -> Passage:
    if not (address := _OPENING_ADDRESS.match(question.text)):
        return question
    rest = question.text[address.end() :]
    return replace(question, start=question.start + address.end(), text=rest[0].upper() + rest[1:])


def prediction_drafts(argument: Argument, seed: int, wording: GenerationWording) -> Iterator[QuestionDraft]:
    questions = {
        question: Option(question.text, frozenset(content_words(question.text)))
        for question in map(_without_opening_address, justices_questions(argument))
        if question.is_named and not _ADDRESS.search(question.text)
    }
    for question in sorted(questions, key=lambda each: draw(seed, argument.case, each.place)):
        stem, right = wording.prediction_stem.format(justice=question.speaker), questions[question]
        shown = argument.shown(question, stem)
        # Another question of the same turn comes so soon after that it would be hardly less right.
        candidates = [
            replace(option, mismatch=mismatch)
            for other, option in questions.items()
            if other.speaker == question.speaker
            and other.place[:2] != question.place[:2]
            and (mismatch := abs(math.log(len(option.text) / len(right.text)))) <= math.log(_LARGEST_LENGTH_RATIO)
            and not option.clashes_with(right)
            and not shown.holds(option.text)
        ]
        if not shown.holds(right.text):
            best = tuple(sorted(candidates, key=lambda option: option.mismatch))
            yield QuestionDraft(question, stem, shown, right, best)
