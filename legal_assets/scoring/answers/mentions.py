"""Where a reply names a label, as opposed to using the same characters for something else."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from string import ascii_uppercase

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.answers.asked import Asked
from legal_assets.scoring.answers.spellings import places
from legal_assets.scoring.answers.text import normalize
from legal_assets.scoring.characters import MINUS, SPACED_LETTER

# What follows a label but never the article "A", the pronoun "I" or the determiner "no".
_AFTER_A_LABEL = (
    r"(?:is|isn't|was|seems|looks|appears|fits|fails|matches|describes|captures|says|states|has|does|doesn't"
    r"|or|and|nor|but|because|since|as|the|this|that|it|applies|ist|sind|wäre|trifft|stimmt|passt|scheidet|kommt|und"
    r"|oder"
    r"|weil|denn|est|serait|semble|convient|et|ou|car|parce|ne|n'est|(?:correctly|best|also) \w+s|[A-Z]"
    r"|[a-z]+[^\Wisu]s (?:the|an?))\b"
)
_OPENS_A_PHRASE = lazy_regex(rf" +(?!{_AFTER_A_LABEL})[A-Za-z0-9\"]")
_MODAL = lazy_regex(r" +(?:would|could|should|might|must|may|can|cannot|best\s+\w+(?:s|ed))\b")
_SENTENCE_START = lazy_regex(r"(?:^|[.!?:\n\"。>-])\s*$")
_NAMES_A_PARTY = lazy_regex(r"公司|银行|先生|女士|企业|[市省县区国某厂村股]|['’][a-z]|-[A-Za-z]{2}|\.[A-Z]\.|&[A-Z]")
_AFTER_A_NAME = lazy_regex(
    r"(?:\b[A-Z]\.|[A-Z]&|[a-z]['’]|\d\(|\)\(|\b(?:Exhibit|Company|Part|Party|Plan|Schedule|Annex|Appendix|Class"
    r"|Anlage|Annexe) )\Z"
)
# The two sides of the initial in "Samuel A. Alito", which "Option A. The Court" and "Clearly A. Standing" lack.
_FIRST_NAME = lazy_regex(
    r"\b(?!(?:Option|Answer|Antwort|Choice|Letter|Statement|Choose|Select|Pick|So|Thus|Therefore|Hence|Then|Not|Is"
    r"|Only|Maybe|Perhaps|Correct|Final|Aussage|Lösung|Also|Wait|\w+ly) )[A-Z][a-z]+ $"
)
_SURNAME = lazy_regex(r"\. (?!(?:The|This|That|These|There|It|He|She|They|We|To|In|If|As|Because|Whether)\b)[A-Z][a-z]")
_IS_A_QUANTITY = lazy_regex(r"[.,]\d|\s*[%元万岁年月日时个次名人克米天余]")
_INSIDE_A_NUMBER = lazy_regex(r"(?:\d[.,]|[$¥€£])$")
_SET_APART = lazy_regex(r"[)\]}⟧]|\s*(?:[.。!,]?\s*$|[.。]\s|\n|<)")
_ENDS_A_CUE = lazy_regex(
    r"(?:^|[:(\[\]{>⟦是为选]|\b(?:is|option|choose|ist|lautet|antwort|est|réponse))\s*$", re.IGNORECASE
)

_ARTICLE = lazy_regex(r"^(?:(?:the|an?|der|die|das|eine?|le|la|les|une?) |l')")
_LETTER_BEFORE_WORDS = lazy_regex(rf"(?<!{SPACED_LETTER})([A-Z])(?:选项|项)?(?:[.:)\]、,]? ?[(\"“–—-]? ?)$")
_LETTER_AFTER_WORDS = lazy_regex(r"[\"”]? ?\((?:[Oo]ption |选项)?([A-Z])\)")
_LETTER_RUN = lazy_regex(rf"(?<!{SPACED_LETTER})(?<!\d )[A-Z]{{2,}}(?!{SPACED_LETTER}|公司)")

_ORDINALS = (
    "first|erste|première|一",
    "second|zweite|deuxième|seconde|二",
    "third|dritte|troisième|三",
    "fourth|vierte|quatrième|四",
    "fifth|fünfte|cinquième|五",
)
_LAST = "last|letzte|dernière|最后一"
_OPTION = "option|choice|answer|one(?! to)|antwort|möglichkeit|réponse|proposition|选项|答案"
_STATEMENT = "statement|aussage|affirmation|说法|表述"

_JOINER = lazy_regex(
    r"(?:案件|[\s'\"‘’“”()\[\],、/&项条第]|选项|或者?|还是|以?及|和|与|\b(?:and|nor|options?|und|sowie|et"
    r"|(?:or|oder|ou)(?: (?:perhaps|maybe|possibly|vielleicht|peut-être))?)\b)*",
    re.I,
)
_SPOKEN_JOINER = lazy_regex(r"[^\W项条案件选第]|[、/&]")
_IS_SUBJECT = lazy_regex(r"(?:(?:[、和与]|,? (?:and|und|et) |, )[A-Z]){1,4}(?: (?:are|sind|sont) |[一-鿿]{0,6}[不错])")
_ENDS_A_PREDICATE = lazy_regex(r"(?:[是为选]|\b(?:is|ist|est) )\Z")
_ENDS_A_LINE = lazy_regex(r"['\"’”)\] .。,、]*(?:$|[\n<⟧])")
_ENDS_A_LIST = lazy_regex(r"['\"’”)\]]*[ .。]*(?:$|[\n,、/<]|(?:or|and|oder|und|ou|et|are|sind|sont)\b|[或和与⟧])")


@dataclass(frozen=True, slots=True)
class Mention:
    """One label, or several named together ("A or B")."""

    labels: frozenset[str]
    start: int
    end: int
    # Named only by an option's words or its place, which a reply also uses in passing.
    by_words: bool = False
    # A label that is followed by its option's words.
    with_words: bool = False

    @property
    def is_letter(self) -> bool:
        return not self.by_words and all(len(label) == 1 and label.isascii() for label in self.labels)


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
    if before and MINUS.match(before + found, len(before) - 1):
        return True
    if found.isdigit():
        return bool(_IS_A_QUANTITY.match(after) or _INSIDE_A_NUMBER.search(before))
    if found.lower() == "no":
        return bool(_OPENS_A_PHRASE.match(after) or re.match(r"\. ?\d", after))
    if len(found) > 1 or not (found.isascii() and found.isalpha()):
        return False
    if _NAMES_A_PARTY.match(after) or _AFTER_A_NAME.search(before):
        return True
    if found == "A" and re.search(r"(?<![A-Za-z/])N/\Z", before):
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


def _letter_runs(text: str, labels: tuple[str, ...]) -> Iterator[Mention]:
    """ "ACD", which is no word if its letters are in order or it is the whole reply."""
    for run in _LETTER_RUN.finditer(text):
        letters = sorted(set(run[0]))
        is_list = list(run[0]) == letters or (len(letters) == len(run[0]) and run[0] == text.strip(" .。"))
        if is_list and run[0] not in labels and set(letters) <= set(labels):
            yield Mention(frozenset(letters), *run.span())


def _is_inside_word(text: str, position: int) -> bool:
    return position > 0 and bool(re.fullmatch(f"{SPACED_LETTER}{{2}}", text[position - 1 : position + 1]))


def without_article(words: str) -> str:
    return _ARTICLE.sub("", words)


def _option_mentions(text: str, asked: Asked) -> Iterator[Mention]:
    """The longest options come first. A letter beside the words is part of the mention, and outranks them."""
    lowered = text.lower() if len(text.lower()) == len(text) else text
    whole = [(words.lower(), label) for label, words in asked.options if words.upper() not in asked.labels]
    spellings = {*whole, *((without_article(words), label) for words, label in whole)}
    for words in sorted({words for words, _ in spellings if words}, key=lambda words: (-len(words), words)):
        meant = frozenset(label for spelling, label in spellings if spelling == words)
        for start, end in places(words, lowered):
            window = max(0, start - 8)
            if _is_inside_word(text, end) or text.startswith("'s", end):
                continue
            before, after = _LETTER_BEFORE_WORDS.search(text, window, start), _LETTER_AFTER_WORDS.match(text, end)
            # In "A tenant may", the capital is an article.
            is_article = before and before[0] in ("A ", "I ") and text[start].islower()
            if before and before[1] in asked.labels and not is_article:
                yield Mention(frozenset(before[1]), before.start(), end, with_words=True)
            elif after and after[1] in asked.labels:
                yield Mention(frozenset(after[1]), start, after.end(), with_words=True)
            elif not _is_inside_word(text, start) and not _is_ordinary_use(
                words, text[window:start], text[end : end + 40]
            ):
                yield Mention(meant, start, end, by_words=True)


def _ordinal_mentions(text: str, asked: Asked) -> Iterator[Mention]:
    """ "The second option". "The second statement" may be one in the question, unless the false one is asked for."""
    if not asked.labels or "".join(asked.labels) != ascii_uppercase[: len(asked.labels)]:
        return
    noun = f"{_OPTION}|{_STATEMENT}" if asked.wants_false else _OPTION
    for label, ordinal in (*zip(asked.labels, _ORDINALS, strict=False), (asked.labels[-1], _LAST)):
        for found in re.finditer(rf"(?i)(?:\b(?:the|die|la) |第|(?=最))(?:{ordinal})[ 个种]?(?:{noun})(?![a-z])", text):
            yield Mention(frozenset({label}), *found.span(), by_words=True)


def _continues_list(text: str, previous: Mention, following: Mention) -> bool:
    between = text[previous.end : following.start]
    if previous.by_words != following.by_words:
        return False
    if previous.with_words and following.with_words and re.fullmatch(r"[;,。. ]*\n?[ -]*", between):
        return bool(_ENDS_A_LIST.match(text, following.end) or text.startswith(";", following.end))
    if not _JOINER.fullmatch(between):
        return False
    # In a list of one label for each line, nothing follows on the line.
    if "\n" in between and not _ENDS_A_LINE.match(text, following.end):
        return False
    # In "It is D, A and C are wrong", the letters after the comma are the subject of a new clause.
    if between.strip() == "," and len(previous.labels) == 1 and _IS_SUBJECT.match(text, following.end):
        return not _ENDS_A_PREDICATE.search(text, max(0, previous.start - 8), previous.start)
    # After a mere comma or line break a new clause may begin: "B, A is too broad".
    ends_list = _ENDS_A_LIST.match(text, following.end) and not re.search(r'\n\n|"\)\n', between)
    return bool(_SPOKEN_JOINER.search(re.sub("(?i)options?", "", between)) or ends_list)


def find_mentions(text: str, asked: Asked) -> list[Mention]:
    """The mentions in a normalized text, in order."""
    taken, apart = bytearray(len(text)), []
    for each in (
        *_option_mentions(text, asked),
        *_single_mentions(text, asked.labels),
        *_letter_runs(text, asked.labels),
        *_ordinal_mentions(text, asked),
    ):
        if not any(taken[each.start : each.end]):
            taken[each.start : each.end] = b"\1" * (each.end - each.start)
            apart.append(each)
    mentions: list[Mention] = []
    for each in sorted(apart, key=lambda mention: mention.start):
        if mentions and _continues_list(text, mentions[-1], each):
            mentions[-1] = replace(each, labels=mentions[-1].labels | each.labels, start=mentions[-1].start)
        else:
            mentions.append(each)
    return mentions
