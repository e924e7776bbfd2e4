"""Short texts, lists, and yes or no. A place is the same under its usual names, as a governing law needs."""

import re
import unicodedata
from dataclasses import dataclass

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.numerals import with_figures
from legal_assets.scoring.values.words import UnreadableError, plain

# Each place, then its other names and its adjective.
_COUNTRIES = (
    "england/england and wales/english/english and welsh, scotland/scots/scottish, ireland/irish, northern ireland, "
    "united kingdom/uk, united states/united states of america/usa/us, china/peoples republic of china/prc/chinese/"
    "mainland china, hong kong/hong kong sar/hksar/hong kong special administrative region, germany/german/deutschland/"
    "deutsches, france/french, switzerland/swiss, netherlands/dutch, spain/spanish, italy/italian, sweden/swedish, "
    "belgium/belgian, austria/austrian, denmark/danish, norway/norwegian, finland/finnish, poland/polish, luxembourg, "
    "japan/japanese, india/indian, israel/israeli, singapore/singaporean, south korea/korea/korean, "
    "taiwan/republic of china/taiwanese, "
    "canada/canadian, australia/australian, new zealand, brazil/brazilian, mexico/mexican, south africa/south african, "
    "portugal/portuguese, greece/greek, czech republic/czechia/czech, hungary/hungarian, romania/romanian, "
    "russia/russian federation/russian, turkey/turkiye/turkish, cyprus/cypriot, malta/maltese, ukraine/ukrainian, "
    "united arab emirates/uae, saudi arabia/saudi arabian, egypt/egyptian, nigeria/nigerian, kenya/kenyan, "
    "malaysia/malaysian, indonesia/indonesian, thailand/thai, vietnam/vietnamese, philippines, argentina/argentinian, "
    "chile/chilean, colombia/colombian, cayman islands/cayman, british virgin islands/bvi, bermuda"
)
_REGIONS = {
    "united states": "alabama/al, alaska/ak, arizona/az, arkansas/ar, california/ca/californian, colorado/co, "
    "connecticut/ct, delaware/de, district of columbia/dc/washington dc, florida/fl, georgia/ga, hawaii/hi, idaho/id, "
    "illinois/il, indiana/in, iowa/ia, kansas/ks, kentucky/ky, louisiana/la, maine/me, maryland/md, massachusetts/ma, "
    "michigan/mi, minnesota/mn, mississippi/ms, missouri/mo, montana/mt, nebraska/ne, nevada/nv, new hampshire/nh, "
    "new jersey/nj, new mexico/nm, new york/ny, north carolina/nc, north dakota/nd, ohio/oh, oklahoma/ok, oregon/or, "
    "pennsylvania/pa, rhode island/ri, south carolina/sc, south dakota/sd, tennessee/tn, texas/tx, utah/ut, "
    "vermont/vt, virginia/va, washington/wa, west virginia/wv, wisconsin/wi, wyoming/wy",
    "canada": "alberta, british columbia/bc, manitoba, nova scotia, ontario, quebec, saskatchewan",
    "australia": "new south wales/nsw, queensland, south australia, tasmania, victoria, western australia",
    "united kingdom": "england, scotland, northern ireland",
}
# Each name of a place, with the name that stands for it.
PLACES = {
    name: names.split("/")[0]
    for listed in (*_REGIONS.values(), _COUNTRIES)
    for names in listed.split(", ")
    for name in names.split("/")
}
PLACES |= {
    f"{name} {country_name}": PLACES[name]
    for country, listed in _REGIONS.items()
    for name, place in PLACES.items()
    if place in re.split(", |/", listed)
    for country_name, named in PLACES.items()
    if named == country
}
_COUNTRY_OF = {PLACES[name]: country for country, listed in _REGIONS.items() for name in re.split(", |/", listed)}
_A_PLACE = lazy_regex(rf"\b(?:{'|'.join(sorted(PLACES, key=len, reverse=True))})\b")
_AROUND_A_PLACE = lazy_regex(
    r"\b(?:this|agreement|contract|is|shall|will|be|govern(?:ed|ing|s)?|by|under|construed|interpreted|and|in|"
    r"accordance|with|internal|substantive|domestic|federal|applicable|appl(?:y|ies)|therein|force|laws?|recht|of|"
    r"state|commonwealth|province|kingdom|republic|grand duchy)\b"
)
_CONFLICT_OF_LAWS = lazy_regex(
    r" (?:without|excluding|exclusive of|regardless|notwithstanding|irrespective|other than|except)\b"
    r".*\b(?:conflicts?|choice|cisg|convention)\b.*"
)
# British and American spellings.
_SPELLINGS = {
    r"ence(?=s?\b)": "ense",
    r"(?<=\w{3})is(?=e|ing|ation)": "iz",
    r"(?<=\w{3})our": "or",
    r"tre(?=s?\b)": "ter",
}
_YES = r"yes|y|true|ja|oui|sí|si|是|✓|✔|☑|x|1"
_NO = r"no|n|false|nein|non|否|✗|✘|0"
_YES_OR_NO = lazy_regex(rf"\W*?(?:(?P<yes>{_YES})|{_NO})(?:\W*$| ?[,.:;!(*]| -|(?<=yes) (?!and\b|or\b))")


@dataclass(frozen=True, slots=True)
class Text:
    """A text, or the members of a list in any order."""

    members: frozenset[str]

    def matches(self, other: "Text") -> bool:
        return self == other


def read_yes_no(text: str) -> Text:
    """An explanation may follow, as in `Yes, with consent`, or on the next line."""
    found = _YES_OR_NO.match(plain(re.sub(r"\n(?=\W*[A-Z])", ". ", text.strip(), count=1)))
    if not found or re.match(r"\W*\d[.,] ?\w", text):
        raise UnreadableError
    return Text(frozenset({"yes" if found["yes"] else "no"}))


def read_text(text: str, *, is_list: bool) -> Text:
    if is_list:
        # The `and` of a place's name parts nothing.
        lines = (re.sub(r"^(?:[-*•]|\(?\w[.)]) ", "", plain(line)) for line in text.split("\n"))
        pieces = re.split(r"[;|/]|,(?!\d{3})|(?:\band\b|&)(?! wales)|\bor\b", ";".join(lines))
        entries = filter(None, map(_words, pieces))
        members = {
            each for entry in entries for each in _places(entry) or [_spelled(re.sub(r"(?<=\w{3})s\b", "", entry))]
        }
    else:
        entries = filter(None, map(_words, text.split(";")))
        members = {each for entry in entries for each in _places(entry) or [_spelled(entry)]}
        # A country beside one of its states only says where that is.
        members -= {_COUNTRY_OF.get(each) for each in members}
    if not members:
        raise UnreadableError
    return Text(frozenset(members))


def is_place(text: str) -> bool:
    """Whether the text only names known places, or their law."""
    return any(each in PLACES for each in _places(_words(text)))


def _words(text: str) -> str:
    text = unicodedata.normalize("NFKD", with_figures(plain(text)).replace("&", " and "))
    text = re.sub(r"[\u0300-\u036f']|(?<=\b[a-z])\.|(?<=\d),(?=\d{3})|\b(?:no|nr|number)\.? ?(?=\d)", "", text)
    words = (word for word in re.findall(r"\d+(?:\.\d+)*|[^\W\d_]+|[$€£¥%<>+]", text) if word != "the")
    return _CONFLICT_OF_LAWS.sub("", " ".join(words))


def _places(words: str) -> set[str]:
    """The places that a text names, if it says no more than that their law governs."""
    if words in PLACES:
        return {PLACES[words]}
    # Within a text, `in` is not Indiana.
    named = {PLACES[name] for name in _A_PLACE.findall(words) if name != "in"}
    if not _AROUND_A_PLACE.sub("", _A_PLACE.sub("", words)).strip():
        return named
    # A place that is not in the list.
    is_law = re.search(r"\blaws? of\b|\blaw$|^(?:state|province|kingdom|republic) of\b", words)
    return {_spelled(_AROUND_A_PLACE.sub("", words))} if is_law and not named else set()


def _spelled(words: str) -> str:
    for british, american in _SPELLINGS.items():
        words = re.sub(british, american, words)
    # `non-exclusive` is also written `nonexclusive`.
    return re.sub(r"(?<!\d) | (?!\d)", "", words)
