"""Where a reply names a label, as opposed to using the same characters for something else."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from legal_assets.scoring.characters import SPACED_LETTER

_ARTICLE_NUMBER = re.compile(r"(?<=第)[零〇一二三四五六七八九十百千]+(?=条)")
_DIGITS = dict(zip("〇一二三四五六七八九", range(10), strict=True)) | {"零": 0}
_PLACES = {"十": 10, "百": 100, "千": 1000}

# What follows a label but never the article "A", the pronoun "I" or the determiner "no".
_AFTER_A_LABEL = (
    r"(?:is|isn't|was|seems|looks|appears|fits|fails|matches|describes|captures|says|states|has|does|doesn't"
    r"|or|and|nor|but|because|since|as|the|this|that|it|[A-Z])\b"
)
_OPENS_A_PHRASE = re.compile(rf" +(?!{_AFTER_A_LABEL})[A-Za-z0-9\"]")
_MODAL = re.compile(r" +(?:would|could|should|might|must|may|can|cannot|best\s+\w+(?:s|ed))\b")
_SENTENCE_START = re.compile(r"(?:^|[.!?:\n\"。>-])\s*$")
_NAMES_A_PARTY = re.compile(r"公司|银行|[市省县区国某厂村股]|['’][a-z]|-[A-Za-z]{2}|\.[A-Z]\.|&[A-Z]")
_AFTER_A_NAME = re.compile(r"(?:\b[A-Z]\.|[A-Z]&|[a-z]['’]|\d\(|\)\(|\b(?:Exhibit|Company|Part|Plan|Schedule) )$")
# The two sides of the initial in "Samuel A. Alito", which "Option A. The Court" and "Clearly A. Standing" lack.
_FIRST_NAME = re.compile(
    r"\b(?!(?:Option|Answer|Antwort|Choice|Letter|Statement|Choose|Select|Pick|So|Thus|Therefore|Hence|Then|Not|Is"
    r"|Only|Maybe|Perhaps|Correct|Final|\w+ly) )[A-Z][a-z]+ $"
)
_SURNAME = re.compile(r"\. (?!(?:The|This|That|These|There|It|He|She|They|We|To|In|If|As|Because|Whether)\b)[A-Z][a-z]")
_IS_A_QUANTITY = re.compile(r"[.,]\d|\s*[%元万岁年月日时个次名人克米天余]")
_INSIDE_A_NUMBER = re.compile(r"(?:\d[.,]|[$¥€£])$")
_SET_APART = re.compile(r"[)\]}]|\s*(?:[.。!,]?\s*$|[.。]\s|\n|<)")
_ENDS_A_CUE = re.compile(r"(?:^|[:(\[\]{>是为选]|\b(?:is|option|choose))\s*$", re.IGNORECASE)

_JOINER = re.compile(
    r"(?:案件|[\s'\"‘’“”()\[\],、/&项条第]|选项|或者?|还是|以?及|和|与|\b(?:or|and|nor|option)\b)*", re.I
)
_SPOKEN_JOINER = re.compile(r"[^\W项条案件选第]|[、/&]")
_ENDS_A_LIST = re.compile(r"['\"’”)\]]*[ .。]*(?:$|[\n,、/<]|(?:or|and)\b|[或和与])")


@dataclass(frozen=True, slots=True)
class Mention:
    """One label, or several named in one breath ("A or B")."""

    labels: frozenset[str]
    start: int
    end: int


def normalize(text: str) -> str:
    """Full-width forms as ASCII, no Markdown emphasis, and 第二百六十四条 as 第264条."""
    text = unicodedata.normalize("NFKC", text).replace("*", "").replace("`", "").replace("\r", "")
    return _ARTICLE_NUMBER.sub(lambda found: str(_chinese_number(found[0])), text)


def _chinese_number(numeral: str) -> int:
    total = pending = 0
    for character in numeral:
        if character in _PLACES:
            total, pending = total + (pending or 1) * _PLACES[character], 0
        else:
            pending = pending * 10 + _DIGITS[character]
    return total + pending


@lru_cache(maxsize=256)
def _label_pattern(labels: tuple[str, ...]) -> tuple[re.Pattern[str], list[str]]:
    # Longest first, so that "not hearsay" is found rather than the "hearsay" inside it.
    ordered = sorted((label for label in labels if normalize(label).strip()), key=len, reverse=True)
    alternatives = []
    for label in ordered:
        text = normalize(label).strip()
        before = f"(?<!{SPACED_LETTER})" if re.match(SPACED_LETTER, text[0]) else ""
        after = f"(?!{SPACED_LETTER})" if re.match(SPACED_LETTER, text[-1]) else ""
        body = r"[\s_-]+".join(map(re.escape, re.split(r"(?<=\w)[\s_-]+(?=\w)", text)))
        alternatives.append(f"{before}({body}){after}")
    return re.compile("|".join(alternatives) or "(?!)", re.IGNORECASE), ordered


def _is_ordinary_use(found: str, before: str, after: str) -> bool:
    if found.isdigit():
        return bool(_IS_A_QUANTITY.match(after) or _INSIDE_A_NUMBER.search(before))
    if found.lower() == "no":
        return bool(_OPENS_A_PHRASE.match(after) or re.match(r"\. ?\d", after))
    if len(found) > 1 or not (found.isascii() and found.isalpha()):
        return False
    if _NAMES_A_PARTY.match(after) or _AFTER_A_NAME.search(before):
        return True
    if _FIRST_NAME.search(before) and _SURNAME.match(after):
        return True
    if found.islower():
        return not (_ENDS_A_CUE.search(before) and _SET_APART.match(after))
    if found == "A":
        return bool(_SENTENCE_START.search(before) and _OPENS_A_PHRASE.match(after) and not _MODAL.match(after))
    return found == "I" and bool(_OPENS_A_PHRASE.match(after))


def _single_mentions(text: str, labels: tuple[str, ...]) -> Iterator[Mention]:
    pattern, ordered = _label_pattern(labels)
    for found in pattern.finditer(text):
        start, end = found.span()
        if not _is_ordinary_use(found[0], text[max(0, start - 24) : start], text[end : end + 40]):
            label = found[0] if found[0] in labels else ordered[(found.lastindex or 1) - 1]
            yield Mention(frozenset({label}), start, end)


def _continues_list(text: str, previous: Mention, following: Mention) -> bool:
    between = text[previous.end : following.start]
    if not _JOINER.fullmatch(between):
        return False
    # After a mere comma or line break a new clause may begin: "B, A is too broad".
    return bool(_SPOKEN_JOINER.search(between) or _ENDS_A_LIST.match(text, following.end))


def find_mentions(text: str, labels: tuple[str, ...]) -> list[Mention]:
    """The mentions in a normalized text, in order."""
    mentions: list[Mention] = []
    for mention in _single_mentions(text, labels):
        if mentions and _continues_list(text, mentions[-1], mention):
            mentions[-1] = Mention(mentions[-1].labels | mention.labels, mentions[-1].start, mention.end)
        else:
            mentions.append(mention)
    return mentions
