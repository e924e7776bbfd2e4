"""The names of parties. Their order, their roles and the spelling of a legal form do not count."""

import re
import unicodedata
from dataclasses import dataclass

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.values.texts import PLACES
from legal_assets.scoring.values.words import BLANK, UnreadableError, plain

# Each legal form, and its longer spellings.
_FORMS = {
    "llc": "limited liability company",
    "llp": "limited liability partnership",
    "lp": "limited partnership",
    "plc": "public limited company",
    "inc": "incorporated",
    "corp": "corporation",
    "co": "company",
    "ltd": "limited",
    "pty": "proprietary",
    "pvt": "private",
    "ag": "aktiengesellschaft",
    "na": "national association",
}
_SHORT_FORMS = "gmbh mbh kg kgaa se ug sa sas sarl srl spa sl bv nv ab as oy pte kk pc pllc ulc"
# These often stand before the legal form, as in `Acme Co., Ltd.`
_IN_A_NAME = frozenset({"co", "corp"})
_FORM = rf"(?:{'|'.join([*_FORMS.values(), *_FORMS, *_SHORT_FORMS.split()])})"
_ENDS_IN_FORMS = lazy_regex(rf"(?:[ ,]+(?:and )?{_FORM})+$")
_BRACKETS = lazy_regex(r"\((?:[^()]|\([^()]*\))*\)")
_NEXT_NAME = rf"(?:,|\band\b|/| -|\+)(?![ ,]*(?:and )?{_FORM}\b)"
_ADDRESS = (
    r"(?:with|having|whose|located|residing|registered|incorporated (?:in|under)|organi[sz]ed"
    r"|company n(?:o|umber))\b"
)
_AND = rf",? and (?!wales|existing|{_ADDRESS})"
# What describes a party, up to the next one.
_DESCRIPTION = lazy_regex(
    r"(?:\b(?:d/?b/?a|f/?k/?a|t/a|doing business as|trading as|formerly)\b"
    rf"|, (?:an?|as) (?=\w+)| as (?:the )?(?=[a-z]+(?:$|,| and))|(?=, {_ADDRESS}))"
    # An address has commas of its own, so it runs to the next `and`.
    rf"(?:(?:(?!,|{_AND}).)*,? {_ADDRESS}.*?(?={_AND}|$)|.*?(?={_AND}|,|$))"
)
_ROLE = (
    r"(?:the )?(?:[a-z]+ )?(?:buyer|seller|purchaser|vendor|supplier|customer|client|provider|contractor|consultant"
    r"|distributor|reseller|manufacturer|(?:licens|less|franchis|assign|guarant)(?:or|ee)|employe[re]|landlord|tenant"
    r"|agent|lender|borrower|company|party(?: \w)?)"
)
_ROLE_AFTER = lazy_regex(rf"(?: -|:) {_ROLE}(?=$|,| and )")
# After a legal form, a place only says where the company is, so it is no part of the name.
_TAG = lazy_regex(rf"\b(?!{_FORM}\b)(\w+) ?\(([a-z ]+)\)")
_ONLY_DEFINES = lazy_regex(r"\b(?:individually|collectively|hereinafter|together)\b.*\bpart(?:y|ies)\b")
_LEAD_IN = lazy_regex(
    r"^(?:[-*•] |\(?\d+[.)] |[a-z ]{1,25}: |(?:the parties (?:to th\w+ \w+ )?are"
    r"|(?:th(?:e|is) (?:agreement|contract) is (?:made |entered into )?)?(?:by and )?between|and):?(?: |$))+"
)


@dataclass(frozen=True, slots=True)
class Name:
    # Its letters and digits, without the legal form.
    core: str
    forms: frozenset[str]
    # Of a person's name that has a middle initial.
    without_initial: str = ""

    def matches(self, other: "Name") -> bool:
        """`Acme` may stand for `Acme Ltd`, but `Acme Inc` and `Acme Pty Ltd` are other companies."""
        fewer, more = sorted((self.forms, other.forms), key=len)
        is_same_form = fewer <= more and (fewer <= _IN_A_NAME or more - fewer <= _IN_A_NAME)
        return is_same_form and (self.core in (other.core, other.without_initial) or self.without_initial == other.core)


@dataclass(frozen=True, slots=True)
class Names:
    """A comma or an `and` may part two names or belong to one, so both readings are kept."""

    readings: tuple[tuple[Name, ...], ...]
    # The last word of a name, and the place in brackets after it.
    tags: frozenset[tuple[str, str]] = frozenset()

    def matches(self, other: "Names") -> bool:
        """`Acme (UK)` may be written as `Acme`, but `Acme (Ireland)` is another company."""
        tagged = dict(self.tags).keys() & dict(other.tags).keys()
        return not any(word in tagged for word, _ in self.tags ^ other.tags) and any(
            all(any(map(name.matches, theirs)) for name in ours)
            and all(any(map(name.matches, ours)) for name in theirs)
            for ours in self.readings
            for theirs in other.readings
        )


def has_legal_form(text: str) -> bool:
    return any(name.forms for entry in _entries(text) for name in _names(entry, _NEXT_NAME))


def read_names(text: str) -> Names | None:
    """None where every name is blank."""
    entries = [re.sub(rf"\b({_FORM}) ?{_NEXT_NAME}", r"\1;", entry) for entry in _entries(text)]
    readings = tuple(
        tuple(dict.fromkeys(name for entry in entries for name in _names(entry, separator)))
        for separator in (";", f";|{_NEXT_NAME}")
    )
    if not all(readings):
        if re.search(BLANK, plain(text)):
            return None
        raise UnreadableError
    tags = _TAG.findall(plain(text).replace(".", ""))
    return Names(readings, frozenset((word, PLACES[tag]) for word, tag in tags if tag in PLACES))


def _entries(text: str) -> list[str]:
    entries = []
    for line in re.split(r"[;|\n](?![^()]*\))|(?<!\S)\((?:\d|[ivx]+)\)(?= \w)", text):
        entry = _LEAD_IN.sub("", re.sub(BLANK, "", plain(line)).strip()).replace("&", " and ").replace(".", "")
        entry = _BRACKETS.sub(_bracket_in_name, re.sub(r"\bs[àa] ?rl\b", "sarl", " ".join(entry.split())))
        if not (_ONLY_DEFINES.search(plain(line)) and _lists_roles(entry, line)):
            entries.append(" ".join(_DESCRIPTION.sub(" ", _ROLE_AFTER.sub("", entry)).split()).replace(" ,", ","))
    return entries


def _lists_roles(entry: str, line: str) -> bool:
    """Whether it only says what the parties are called together, as in `A and B (each a "Party")`."""
    return bool(_ONLY_DEFINES.search(entry)) or not re.search(r'\(\W*(?:the |collectively )?["“](?!part)', line, re.I)


def _bracket_in_name(found: re.Match[str]) -> str:
    """`Acme (UK) Ltd` keeps its bracket. One after a name holds a role."""
    is_inside = re.match(rf" ?(?!and\b|as\b)\w|, {_FORM}\b", found.string[found.end() :]) and '"' not in found[0]
    return found[0] if is_inside else " "


def _names(entry: str, separator: str) -> list[Name]:
    names = []
    for piece in re.split(separator, entry):
        piece = re.sub(r"^(?:(?:and|the|mr|mrs|ms|dr|prof) )+|,? and$", "", piece.strip(' ,"'))
        ending = _ENDS_IN_FORMS.search(piece)
        short = {long: form for form, long in _FORMS.items()}
        forms = frozenset(short.get(form, form) for form in re.findall(rf"\b{_FORM}\b", ending[0] if ending else ""))
        core = unicodedata.normalize("NFKD", piece[: ending.start()] if ending else piece)
        person = None if forms else re.fullmatch(r"(\w\w+) [a-z] (\w\w+)", re.sub(r"[^\w ]", "", core))
        if core := re.sub(r"\band\b|[\W_]", "", core):
            names.append(Name(core, forms, "".join(person.groups()) if person else ""))
    return names
