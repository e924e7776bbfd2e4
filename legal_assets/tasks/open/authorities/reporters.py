"""What is known of US reporters and courts without a list. The tables are the Free Law Project's."""

import re
from functools import cache, lru_cache

from courts_db import courts
from reporters_db import EDITIONS, STATE_ABBREVIATIONS, VARIATIONS_ONLY

from legal_assets.core.regexes import lazy_regex

# The volumes of U.S. Reports that come before the first volume of each early reporter.
_EARLY_REPORTERS = {"Dall.": 0, "Cranch": 4, "Wheat.": 13, "Pet.": 25, "How.": 41, "Black": 65, "Wall.": 67}
# The first four volumes of U.S. Reports hold cases of other courts too.
_SUPREME_COURT_ONLY = lazy_regex(r"(?![1-4] U\.S\. )\d+ (?:U\.S\.|S\. Ct\.|L\. Ed\.(?: 2d)?|U\.S\. LEXIS) \d+")
_CIRCUITS_ONLY = lazy_regex(r"\d+ (?:F\.3d|F\.4th|F\. App'x) \d+")
_NO_PAGES = lazy_regex(r"^\d{4} |^\[\d{4}\] (?:UK|EW|NI|CS|HCA|FCA|NSW[A-Z]{2}|[VQ](?:SC|CA)|WAS|SAS)|^Case |^ECLI")
_LOWER_COURTS_ONLY = lazy_regex(r"\d+ F\.(?:\d\w\w?| Supp\.(?: \dd)?| App'x|R\.D\.) \d+")
# A court gives a decision only one of these.
_NEUTRAL = lazy_regex(
    r"\d{4} (?!WL|CanLII)[A-Z]{2,7} \d|\[\d{4}\] (?:UK|EW|NI[A-Z]{2}|CS[IO]H|HCA|FCA|IE|NZ(?:SC|CA|HC))"
)
_LOWER_COURT = lazy_regex(r"\b(?:Cir\b|Circuit\b(?! J)|App\.|Appeals\b|Dist\b|District\b)")
# As in "(reversing the Ninth Circuit, 1966)".
_REMARK = lazy_regex(r"(?<!\S)(?!(?:of|for|the|en|banc)\b)[a-z]")
_ORDINALS = "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh"
_CIRCUITS = dict(zip(_ORDINALS.split(), ["1st", "2d", "3d", *(f"{n}th" for n in range(4, 12))], strict=True))
_SUPREME_COURT_NAMES = {"us", "sct", "supct", "ussupct", "ussc", "supremecourt", "ussupremecourt"}
_SUPREME_COURT = "scotus"


def _folded(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


@cache
def _editions() -> dict[str, str]:
    """A variation that may mean two reporters is left out."""
    variations = {_folded(name): meant[0] for name, meant in VARIATIONS_ONLY.items() if len(meant) == 1}
    return variations | {_folded(name): name for name in sorted(EDITIONS, key=lambda name: "." in name)}


@lru_cache(maxsize=4096)
def standard_reporter(name: str) -> str | None:
    return name if name in EDITIONS else _editions().get(_folded(name))


def case_key(volume: str, reporter: str, page: str) -> str:
    reporter = standard_reporter(reporter) or reporter.strip()
    if reporter in _EARLY_REPORTERS and volume.isdecimal():
        volume, reporter = str(int(volume) + _EARLY_REPORTERS[reporter]), "U.S."
    return f"{volume} {reporter} {page}".strip()


def has_pages(key: str) -> bool:
    """False where the last number counts decisions, as in `2020 WL 123` or `[2019] UKSC 41`."""
    return not _NO_PAGES.match(key)


def may_be_parallel(keys: tuple[str, ...]) -> bool:
    """Whether one decision can have all these citations."""
    is_mixed = any(map(_SUPREME_COURT_ONLY.fullmatch, keys)) and any(map(_LOWER_COURTS_ONLY.fullmatch, keys))
    return not is_mixed and sum(bool(_NEUTRAL.match(key)) for key in keys) < 2


@cache
def _court_ids() -> dict[str, frozenset[str]]:
    ids: dict[str, set[str]] = {name: {_SUPREME_COURT} for name in _SUPREME_COURT_NAMES}
    for court in courts:
        for name in map(_folded, (court["citation_string"], court["name"], court["id"])):
            if name and name not in _SUPREME_COURT_NAMES:
                ids.setdefault(name, set()).add(court["id"])
    return {name: frozenset(each) for name, each in ids.items()}


@cache
def _courts_outside_circuits() -> frozenset[str]:
    trial_or_state = (each for each in courts if each["system"] == "state" or each["name"].startswith("District Court"))
    return frozenset({_SUPREME_COURT, *(each["id"] for each in trial_or_state)})


def _courts_named(name: str) -> frozenset[str]:
    """Empty for a name that is not known, which is then not compared."""
    name = re.sub(r"^\w+(?= Cir)", lambda found: _CIRCUITS.get(found[0], found[0]), name)
    name = re.sub(r"(?<=\b[23])[nr]d\b", "d", re.sub(r"(?<=[dth] )Circuit\b", "Cir.", name))
    return _court_ids().get(_folded(name), frozenset())


def is_wrong_court(court: str, keys: tuple[str, ...], listed_court: str = "") -> bool:
    """Whether the reporter, or the list, rules that court out."""
    named = _courts_named(court) if court else frozenset()
    if any(map(_SUPREME_COURT_ONLY.fullmatch, keys)):
        is_lower = _LOWER_COURT.search(court) or court.partition(" ")[0] in STATE_ABBREVIATIONS
        return _SUPREME_COURT not in named if named else bool(is_lower) and not _REMARK.search(court)
    if not named:
        return False
    if any(map(_CIRCUITS_ONLY.fullmatch, keys)) and named <= _courts_outside_circuits():
        return True
    # "Sup. Ct." is the name of states' courts too.
    named, listed = named - {_SUPREME_COURT}, _courts_named(listed_court) - {_SUPREME_COURT}
    return bool(named and listed) and not named & listed
