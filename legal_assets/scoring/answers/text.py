"""A reply as plain text, and its sentences."""

import re
import unicodedata

from legal_assets.core.regexes import lazy_regex

BOX_OPENS, BOX_CLOSES = "⟦", "⟧"
# Stands where the reply goes on after it has copied the prompt.
AFTER_ECHO = "\f"

_ARTICLE_NUMBER = lazy_regex(r"(?<=第)[零〇一二三四五六七八九十百千]+(?=条)")
_DIGITS = dict(zip("〇一二三四五六七八九", range(10), strict=True)) | {"零": 0}
_PLACES = {"十": 10, "百": 100, "千": 1000}

_BOX = lazy_regex(r"\\(?:boxed|fbox|framebox)\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}?")
# Two boxes with "or" between them name their labels together.
_JOINED_BOXES = lazy_regex(
    rf"{BOX_CLOSES}[$ ,]*((?:or|oder|ou)(?: (?:perhaps|maybe|possibly))?|and|und|et|或者?|和)[$ ]*{BOX_OPENS}"
)
_STYLED = lazy_regex(
    r"\\(?:(?:text)?color\{\w+\}|(?:text|math|bold|bm|emph|underline|mbox|operatorname)[a-z]*)\s*\{([^{}]*)\}"
)
_LATEX_SPACE = lazy_regex(r"\\[ ,;:!]|\\q?quad\b")
_MARKUP = lazy_regex(
    r"~~[^~\n]{1,80}~~|[*`\r\f\u200b\ufeff]|\$\$|\\[()\[\]]|\\(?:left|right|displaystyle|bf|rm)\b|</?(?:b|i|u|em|strong|p)>"
)
# "Answer (A, B, C or D): D".
_OFFERED_LETTERS = lazy_regex(r" ?\(A(?:[,/ ]+(?:or |oder |ou )?[B-Z]){2,}\)(?= ?:)")
_UNDERSCORED = lazy_regex(r"(?<!\w)_{1,2}([^_\n]{1,80})_{1,2}(?!\w)")
# Their full stops end no sentence, and "z. B." names no option.
_ABBREVIATIONS = {r"\be\.g\.": "for example", r"\bi\.e\.": "that is", r"\b[zZ]\. ?B\.": "zum Beispiel"}
_SENTENCE_END = lazy_regex(r"[.!?][\"')]?(?= |$)|[!?](?=[^\x00-\x7f])|[。;\n]")
_LONGEST_SENTENCE = 300


def normalize(text: str) -> str:
    """Full-width forms as ASCII, no Markdown or LaTeX, each box as ⟦…⟧, and 第二百六十四条 as 第264条."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'").replace("−", "-")
    if "\\" in text:
        text = re.sub(r"\\boxed (\w)\b", r"\\boxed{\1}", text)
        text = _BOX.sub(lambda box: BOX_OPENS + re.sub(r"[{}$]", "", _unstyled(box[1])).strip() + BOX_CLOSES, text)
        text = _JOINED_BOXES.sub(r" \1 ", _MARKUP.sub("", _unstyled(text)))
    text = _UNDERSCORED.sub(r"\1", _MARKUP.sub("", re.sub(r"\$([A-Z])\$", r"\1", text)))
    text = _OFFERED_LETTERS.sub("", text)
    for abbreviation, words in _ABBREVIATIONS.items():
        text = re.sub(abbreviation, words, text)
    text = re.sub(r"[ \t]+", " ", text)
    return _ARTICLE_NUMBER.sub(lambda found: str(chinese_number(found[0])), text).strip()


def _unstyled(latex: str) -> str:
    return _LATEX_SPACE.sub(" ", _STYLED.sub(r"\1", _STYLED.sub(r"\1", latex)))


def chinese_number(numeral: str) -> int:
    total = pending = 0
    for character in numeral:
        if character in _PLACES:
            total, pending = total + (pending or 1) * _PLACES[character], 0
        else:
            pending = pending * 10 + _DIGITS[character]
    return total + pending


def sentence_before(text: str, position: int) -> str:
    """The part of the sentence that precedes a position. A colon at the end of a line ends no sentence."""
    window = re.sub(r":\s+", ": ", text[max(0, position - _LONGEST_SENTENCE) : position])
    return _SENTENCE_END.split(window)[-1].lstrip()


def sentence_after(text: str, position: int) -> str:
    """The rest of the sentence, with the mark that ends it."""
    window = text[position : position + _LONGEST_SENTENCE]
    end = _SENTENCE_END.search(window)
    return window[: end.end()] if end else window
