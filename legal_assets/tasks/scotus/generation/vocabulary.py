"""The word lists of `resources/legal_vocabulary.yaml`."""

from dataclasses import dataclass, replace
from functools import cache

from pydantic import BaseModel

from legal_assets.core.bundled import RESOURCES
from legal_assets.core.errors import ConfigError, InputError
from legal_assets.files.yaml_files import read_yaml

VOCABULARY_FILE = RESOURCES / "legal_vocabulary.yaml"
ACTOR = "legal_actor"


class _Lists(BaseModel, extra="forbid"):
    categories: dict[str, str]
    plain_nouns: str
    actors: str
    adjectives: str
    legal_verbs: str
    synonyms: list[str]
    modifiers: str
    fillers: str
    verbs: str
    determiners: str
    function_words: str


@dataclass(frozen=True, slots=True)
class Noun:
    singular: str
    category: str
    plural: bool
    stands_alone: bool = False
    uncountable: bool = False
    # An everyday noun, which only a legal adjective makes legal.
    plain: bool = False


@dataclass(frozen=True, slots=True)
class Vocabulary:
    # By each written form, in lower case.
    nouns: dict[str, Noun]
    adjectives: frozenset[str]
    infinitives: frozenset[str]
    # The forms with -ed, each with its infinitive.
    participles: dict[str, str]
    # The first word of each word's group.
    synonyms: dict[str, str]
    modifiers: frozenset[str]
    fillers: frozenset[str]
    verbs: frozenset[str]
    determiners: frozenset[str]
    function_words: frozenset[str]


def _with_s(word: str) -> str:
    if word.endswith("y") and word[-2] not in "aeiou":
        return f"{word[:-1]}ies"
    return f"{word}es" if word.endswith(("s", "ch", "sh", "x")) else f"{word}s"


def _with_ed(verb: str) -> str:
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return f"{verb[:-1]}ied"
    return f"{verb}led" if verb.endswith("el") else f"{verb.removesuffix('e')}ed"


def _plural(term: str) -> str:
    parts = term.split()
    head = 0 if {"of", "to", "in"} & set(parts) else -1
    parts[head] = _with_s(parts[head])
    return " ".join(parts)


@cache
def load_vocabulary() -> Vocabulary:
    try:
        file = read_yaml(VOCABULARY_FILE)
        lists = file.validate(_Lists, file.value)
    except InputError as error:
        raise ConfigError(str(error)) from error
    nouns: dict[str, Noun] = {}
    for term in lists.plain_nouns.split():
        nouns |= {form: Noun(term, "legal_concept", form != term, plain=True) for form in (term, _with_s(term))}
    for category, entries in lists.categories.items():
        for entry in entries.split():
            term, marks = entry.rstrip("!~").replace("_", " "), ("!" in entry, "~" in entry)
            nouns[_plural(term)] = Noun(term, category, True, *marks)
            nouns[term] = Noun(term, category, term in ("damages", "merits", "dicta", "magic words"), *marks)
    actors = {term.replace("_", " ") for term in lists.actors.split()}
    nouns |= {form: replace(noun, category=ACTOR) for form, noun in nouns.items() if noun.singular in actors}
    verbs = lists.verbs.split()
    return Vocabulary(
        nouns,
        adjectives=frozenset(lists.adjectives.split()),
        infinitives=frozenset(lists.legal_verbs.split()),
        participles={_with_ed(verb): verb for verb in lists.legal_verbs.split()},
        synonyms={word: group.split()[0] for group in lists.synonyms for word in group.split()},
        modifiers=frozenset(lists.modifiers.split()),
        fillers=frozenset(lists.fillers.split()),
        verbs=frozenset([*verbs, *map(_with_s, verbs)]),
        determiners=frozenset(lists.determiners.split()),
        function_words=frozenset(lists.function_words.split()),
    )
