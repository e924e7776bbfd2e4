"""Legal phrases in a sentence, and the grammar that a phrase must have to stand in another's place."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from typing import Literal

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.words import words
from legal_assets.tasks.scotus.generation.vocabulary import Noun, load_vocabulary

Article = Literal["indefinite", "definite", "none"]
WordClass = Literal["singular", "plural", "name", "adjective", "infinitive", "participle"]

_TOKEN = lazy_regex(r"[^\W_]+(?:[-'’][^\W_]+)*|\S")
_ADJECTIVE = lazy_regex(r"[a-z]{3,}(?:al|ary|ory)|[a-z]+(?:-[a-z]+)+")
_VERB_OR_ADVERB = lazy_regex(r"[a-z]{3,}(?:ed|ing|ly)")
_CONTRACTED = lazy_regex(r"(?:n['’]t|['’](?:m|re|ve|ll|d))$|^(?:it|that|there|what|here|he|she|who|let)['’]s$")
_VOWEL_SOUND = lazy_regex(r"(?!un[ia][fvlnoqt][aeiouy]|u[st][aeiu]|eu|one)[aeiou]|hon[eo]|hour|heir")
_BEFORE_ADJECTIVE = lazy_regex(r"(?:is|are|was|were)(?:n't)?|be|been|being|become|becomes|not|(?:it|that)'s|\w+'re")
_BEFORE_INFINITIVE = lazy_regex(r"to|can|cannot|may|might|must|shall|will|should|would|could|(?:ca|wo|d\w+|\w+ld)n't")
_BEFORE_PASSIVE = lazy_regex(r"(?:is|are|was|were)(?:n't)?|be|been|being|not")
_BEFORE_PAST = lazy_regex(r"(?:has|have|had)(?:n't)?|not|never|we|you|they|he|she|it|congress|court|that")
_ALSO_A_VERB = lazy_regex(
    "act|appeal|approach|award|bar|benefit|breach|challenge|claim|concern|conduct|contract|control|dissent|force|"
    "function|harm|issue|mandate|matter|order|petition|process|question|record|redress|remand|remedy|review|rule|"
    r"sanction|sentence|stay|test|warrant|\w+ing"
)
_LONGEST_TERM = 3
_MOST_MODIFIERS = 3


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str
    start: int
    word_class: WordClass
    category: str
    article: Article = "none"
    uncountable: bool = False
    # Whether "a" or "an" stands directly before it, and so tells its first sound.
    after_a: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def starts_with_vowel_sound(text: str) -> bool:
    return _VOWEL_SOUND.match(text.lower()) is not None


def meaning(text: str) -> frozenset[str]:
    """The words of a phrase, with inflections and synonyms made alike."""
    known = load_vocabulary()
    plain = text.lower().replace("case law", "caselaw")
    bases = (known.nouns[w].singular if w in known.nouns else known.participles.get(w, w) for w in words(plain))
    return frozenset(known.synonyms.get(base, base) for base in bases if not _is_grammar(base))


def find_phrases(sentence: str, topical: Set[str]) -> Iterator[Phrase]:
    """`topical` holds the words that the argument uses often enough to be its own terms."""
    tokens = list(_TOKEN.finditer(sentence))
    written = [token.group().replace("’", "'") for token in tokens]
    end = len(tokens)
    # From the right, so that "statutory waiver provision" is one phrase and not two.
    while end > 1:
        if single := _verb_or_adjective(written, end - 1):
            yield Phrase(written[end - 1], tokens[end - 1].start(), *single)
        first, noun = _noun_ending_at(written, end)
        if single or noun is None or not _ends_a_phrase(written, end):
            end -= 1
            continue
        is_name = written[first][0].isupper()
        start = _name_start(written, first) if is_name else _modifier_start(written, first, topical)
        before = [word.lower() for word in written[:start]]
        text, article = sentence[tokens[start].start() : tokens[end - 1].end()], _article(before)
        if article and is_name and start < first and before[-1] == "the" and noun.category == "source_of_law":
            yield Phrase(text, tokens[start].start(), "name", "named_law", article)
        elif article and text.islower() and _is_meaningful(written[start:first], noun, article):
            number: WordClass = "plural" if noun.plural else "singular"
            after_a = before[-1] in ("a", "an")
            yield Phrase(text, tokens[start].start(), number, noun.category, article, noun.uncountable, after_a)
        end = start


def _verb_or_adjective(written: Sequence[str], index: int) -> tuple[WordClass, str] | None:
    known, word, before = load_vocabulary(), written[index], written[index - 1].lower()
    if not (word in known.adjectives or word in known.infinitives or word in known.participles):
        return None
    following = written[index + 1] if index + 1 < len(written) else "."
    if word in known.adjectives and _BEFORE_ADJECTIVE.fullmatch(before):
        # "liable for" and "immune from" would be told by their prepositions.
        ends = following in (".", ",", "?", "and", "or", "because", "if", "when", "unless", "under", "here")
        return ("adjective", "legal_status") if ends else None
    has_object = following in known.determiners or following in ("that", "it", "them") or following in known.nouns
    if word in known.infinitives and _BEFORE_INFINITIVE.fullmatch(before) and has_object:
        return "infinitive", "legal_act"
    is_passive = _BEFORE_PASSIVE.fullmatch(before) and following not in ("--", "from", "to", "of")
    if word in known.participles and (is_passive or (has_object and _BEFORE_PAST.fullmatch(before))):
        return "participle", "legal_act"
    return None


def _noun_ending_at(written: Sequence[str], end: int) -> tuple[int, Noun | None]:
    nouns = load_vocabulary().nouns
    for first in range(max(0, end - _LONGEST_TERM), end):
        if noun := nouns.get(" ".join(written[first:end]).lower()):
            return first, noun
    return end, None


def _is_grammar(word: str) -> bool:
    known = load_vocabulary()
    return word in known.function_words or word in known.determiners or _CONTRACTED.search(word) is not None


def _borders_a_phrase(word: str) -> bool:
    return _is_grammar(word) or word in load_vocabulary().verbs or _VERB_OR_ADVERB.fullmatch(word) is not None


def _ends_a_phrase(written: Sequence[str], end: int) -> bool:
    """False where a noun follows, of which this one is only a modifier."""
    following = written[end].lower() if end < len(written) else "."
    if following in load_vocabulary().nouns or (written[end - 1] == "right" and following not in ("to", "of", "is")):
        return False
    return following in ".,?;:" or _borders_a_phrase(following)


def _name_start(written: Sequence[str], first: int) -> int:
    while first > 1 and written[first - 1].isalpha() and written[first - 1].istitle():
        first -= 1
    return first


def _is_adjective(word: str) -> bool:
    return word in load_vocabulary().modifiers or _ADJECTIVE.fullmatch(word) is not None


def _modifier_start(written: Sequence[str], first: int, topical: Set[str]) -> int:
    """A topical word could be a verb, so it counts as a modifier only behind a determiner."""
    known, start, sure = load_vocabulary(), first, first
    while start > 0 and first - start < _MOST_MODIFIERS:
        word = written[start - 1]
        if not re.fullmatch(r"[a-z]{2,}(?:-[a-z]+)*", word) or _is_grammar(word) or word in known.fillers:
            break
        is_noun = word in known.nouns and not known.nouns[word].plural
        certain = _is_adjective(word) or (is_noun and not _ALSO_A_VERB.fullmatch(word))
        is_topic = word in topical and word not in known.verbs and not re.search(r"(?:[^s]s|ly|ing)$", word)
        if not (certain or is_noun or is_topic):
            break
        sure -= certain and sure == start
        start -= 1
    before = written[start - 1].lower() if start else ""
    return start if before in known.determiners - {"which", "what"} or before in known.fillers else sure


def _article(before: Sequence[str]) -> Article | None:
    """The kind of determiner. None where the words before leave it open, or may be part of the phrase."""
    known = load_vocabulary()
    if before and before[-1] in ("more", "most", "very", "less"):
        return None
    for word in reversed(before):
        if word in ("a", "an", "each", "every", "another", "one"):
            return "indefinite"
        if word in known.fillers:
            continue
        if word in known.determiners or word == "that" or (word.endswith("'s") and not _CONTRACTED.search(word)):
            return "definite"
        return "none" if word not in ("and", "or") and _borders_a_phrase(word) else None
    return None


def _is_meaningful(modifiers: Sequence[str], noun: Noun, article: Article) -> bool:
    if article == ("indefinite" if noun.plural else "none") and not noun.uncountable:
        return False  # "a court rules", or a noun whose article belongs to a false start.
    may_be_verb = _ALSO_A_VERB.fullmatch(noun.singular) is not None
    if not modifiers:
        return noun.stands_alone and not (may_be_verb and article == "none")
    if noun.plain:
        known, last = load_vocabulary(), modifiers[-1]
        return last in known.modifiers or (last in known.nouns and known.nouns[last].stands_alone and not may_be_verb)
    return _is_adjective(modifiers[-1]) or not (noun.plural and may_be_verb)
