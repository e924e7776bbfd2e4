"""Another party, or another governing law."""

import re
from functools import cache
from random import Random

from legal_assets.core.records import Item
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.values import ValueType, read_value
from legal_assets.scoring.values.names import read_names
from legal_assets.scoring.values.texts import PLACES
from legal_assets.tasks.fields.altered.edits import (
    NOT_ONE_VALUE,
    NOT_STATED,
    STILL_READABLE,
    Alteration,
    Edit,
    LeftOutError,
    edited,
    in_case_of,
    matches_near,
)

# Invented names are made from one of each.
_STARTS = ("Quil", "Varn", "Tesk", "Orv", "Brel", "Zand", "Kelv", "Dorm", "Yarl", "Pev", "Hask", "Nuv")
_ENDS = ("worra", "enby", "ovar", "idane", "umbra", "essik", "aroth", "ilux", "ondry", "avell")
# Words of names that a contract also uses for other things, with a capital.
_ORDINARY = re.findall(
    r"\w+",
    "advisors american bank capital city company corporation federal financial fund global group holdings industries "
    "information international internet labs limited management national partners seller service services systems "
    "technologies technology trust united",
)
_STATES = ("Oregon", "Vermont", "Nebraska", "Kentucky", "Wisconsin", "Arizona", "Montana", "Tennessee", "Maine")
_PROVINCES = {"canada": ("Manitoba", "Saskatchewan", "Alberta"), "australia": ("Queensland", "Tasmania")}
# Each with its adjective.
_COUNTRIES = {"Sweden": "Swedish", "Portugal": "Portuguese", "Norway": "Norwegian", "Denmark": "Danish"}
_ADJECTIVE = lazy_regex(
    r"(?i)(?:ish|ese|ian|ican|rean|german|french|swiss|dutch|scots|israeli|welsh|greek|czech|thai|cypriot|chilean)$"
)
_TITLE = r"(?:the\s+)?(?:(?:federal\s+)?republic\s+of\s+|kingdom\s+of\s+)?(?:the\s+)?"


def _squeezed(text: str) -> str:
    return re.sub(r"\band\b|[\W_]", "", text.casefold())


def another_party(item: Item, chance: Random) -> Alteration:
    text = "\n".join(document.text for document in item.documents)
    squeezed, parties = _squeezed(text), read_names(item.answer)
    if not parties or not any(all(name.core in squeezed for name in each) for each in parties.readings):
        raise LeftOutError(NOT_STATED)
    cores = [name.core for name in parties.readings[0]]
    common = {*re.findall(r"(?<![\w@./-])[a-z]{3,}(?![\w@/]|\.\w)", text), *PLACES, *_ORDINARY}
    named = dict.fromkeys(re.findall(r"[^\W\d_]{3,}", item.answer))
    for core in chance.sample(cores, len(cores)):
        # The words of this name that are no ordinary words. Another party may share them, as a subsidiary does.
        own = [word for word in named if word.casefold() in core and word.casefold() not in common]
        own = list(dict.fromkeys(word.casefold() for word in own if core.startswith(word.casefold()) or len(word) > 3))
        if own and (core.startswith(own[0]) or len(own[0]) > 5):
            invented = [start + chance.choice(_ENDS) for start in chance.sample(_STARTS, len(_STARTS))]
            return _renaming(item, core, dict(zip(own, invented, strict=False)))
    raise LeftOutError(STILL_READABLE)


def _renaming(item: Item, core: str, new_words: dict[str, str]) -> Alteration:
    # A long word is also replaced within an address such as www.acmetools.com.
    spelled = (
        word if len(word) > 5 else rf"(?<![^\W\d_]){word}(?=s?(?![^\W\d_]))"
        for word in sorted(new_words, key=len)[::-1]
    )
    pattern = re.compile("|".join(spelled), re.IGNORECASE)

    def edits(text: str) -> list[Edit]:
        found = (each for each in pattern.finditer(text) if each[0].casefold() in new_words)
        return [Edit(*each.span(), in_case_of(each[0], new_words[each[0].casefold()])) for each in found]

    def shows_old(text: str) -> bool:
        return core in _squeezed(text) if len(core) > 4 else bool(re.search(rf"(?i)\b{r'[. ]*'.join(core)}\b", text))

    return Alteration("party", edited(item.answer, edits(item.answer)), edits, shows_old)


@cache
def _place_names() -> re.Pattern[str]:
    """The longest first, so that West Virginia is not Virginia. Two letters count only in an address."""
    names = sorted((name for name in PLACES if len(name) > 2 and _country_of(name) is None), key=len, reverse=True)
    spelled = "|".join(name.replace("peoples", "people['’]?s").replace(" and ", " (?:and|&) ") for name in names)
    words = spelled.replace(" ", r"\s+")
    return re.compile(rf"(?i:\b(?P<title>{_TITLE})(?P<name>{words})\b)|(?<=,\s)[A-Z]\.?[A-Z]\b\.?(?=,?\s+\d{{5}})")


def _country_of(name: str) -> str | None:
    """Of a name such as "ontario canada", which is a region's followed by its country's."""
    region = PLACES[name]
    return (
        PLACES.get(name.removeprefix(f"{region} ")) if name.startswith(f"{region} ") and "wales" not in name else None
    )


def another_place(item: Item, chance: Random) -> Alteration:
    (value,) = read_value(ValueType.TEXT, item.answer) or [None]
    if not (value and len(value.members) == 1 and (old := min(value.members)) in PLACES):
        raise LeftOutError(NOT_ONE_VALUE)
    country = next((each for each in ("united states", *_PROVINCES) if f"{old} {each}" in PLACES), None)
    choices = _STATES if country == "united states" else _PROVINCES.get(country or "", tuple(_COUNTRIES))
    text = " ".join(document.text for document in item.documents).casefold()
    if not (unused := [each for each in choices if each.casefold() not in text and each.casefold() in PLACES]):
        raise LeftOutError(STILL_READABLE)
    new, spellings = chance.choice(unused), [name for name, place in PLACES.items() if place == old and len(name) > 2]
    in_old_name = re.compile(rf"(?i){'|'.join({max(name.split(), key=len) for name in spellings})}|\d{{5}}")

    def edits(text: str) -> list[Edit]:
        made = []
        for found in matches_near(in_old_name, _place_names(), text):
            name = found["name"] or found[0]
            if PLACES.get(" ".join(re.sub(r"['’.]", "", name).replace("&", "and").casefold().split())) == old:
                spelled = _COUNTRIES.get(new, new) if _ADJECTIVE.search(name) else new
                # "the laws of the PRC" loses its second article, and "the PRC courts" keeps its own.
                is_object = not country and re.search(
                    r"(?i)\b(?:of|in)\s+$", text[max(0, found.start() - 9) : found.start()]
                )
                start = found.start() if is_object or not found["name"] else found.start("name")
                made.append(Edit(start, found.end(), spelled.upper() if name.isupper() and len(name) > 3 else spelled))
        return made

    # A passage with only another place is a second governing law, as an exhibit may have.
    if any(_place_names().search(each) and not edits(each) for each in item.context.get("passages", ())):
        raise LeftOutError(STILL_READABLE)
    spaced_out = "|".join(r"[.\s]*".join(name.replace(" ", "")) for name in spellings if _country_of(name) is None)
    return Alteration("place", new, edits, re.compile(rf"(?i)\b(?<!west )(?<!new )(?:{spaced_out})\b").search)
