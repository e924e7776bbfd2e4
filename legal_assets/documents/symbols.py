"""The characters that symbol fonts show, and the ways to write a list's numbers."""

import re
from string import ascii_lowercase

TICKED, UNTICKED, BULLET = "☒", "☐", "•"
# Stands for each letter that is blacked out.
BLACKED_OUT = "█"

# By font, what each code shows. Of the picture fonts, these are the boxes, ticks, crosses and common marks.
_FONTS = {
    "symbol": {
        **dict(enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_", 0x20)),
        **dict(enumerate("‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼", 0x60)),
        **dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", 0xA0)),
        **dict(enumerate("®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", 0xD2)),
    },
    "wingdings": {
        **dict.fromkeys((0x6F, 0x70, 0x71, 0x72, 0xA8), UNTICKED),
        **dict.fromkeys((0x78, 0xFD), TICKED),
        **dict.fromkeys((0x6D, 0xA1, 0xA2), "○"),
        **dict.fromkeys((0xA4, 0xA5), "◉"),
        **dict(enumerate("⓪①②③④⑤⑥⑦⑧⑨⑩", 0x80)),
        **dict(zip(b" \xfb\xfc\xfeln\x9f\xa7\xd8\xdf\xe0\xe8(*JL", " ✗✓☑●■•▪➢←→→☎✉☺☹", strict=True)),
    },
    "wingdings 2": {
        **dict(enumerate("✗✓☒☑☒☒", 0x4F)),
        **dict.fromkeys((0x2A, 0x30, 0x35, 0xA3), UNTICKED),
        **dict(zip(b" \x97\x98\x99\xa2", " •●○■", strict=True)),
    },
    "wingdings 3": {0x20: " "},
    "webdings": dict(zip(b" acr", " ✓☐✗", strict=True)),
}
_ROMAN = ((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl"))
_ROMAN_UNITS = ((10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))
_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_WORDS = [*_ONES.split(), "seventeen", "eighteen", "nineteen"]
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth"}
# After the last sign of these, each is written twice: z, aa, bb.
_ALPHABETS = {
    "lowerLetter": ascii_lowercase,
    "upperLetter": ascii_lowercase.upper(),
    "russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
    "chicago": "*†‡§",
}
# After the last sign of these come digits.
_SERIES = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    **dict.fromkeys(("decimalEnclosedCircle", "decimalEnclosedCircleChinese"), "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
}
_LARGEST_SPELLED = 3999


def shown_in(font: str | None, text: str, unknown: str = "\ufffd") -> str:
    """Word stores a symbol under its code in the font, often with 0xF000 added."""
    if (codes := _FONTS.get((font or "").lower())) is None:
        return text
    return re.sub("[!-\x9f\xa1-\xff\uf020-\uf0ff]", lambda found: codes.get(ord(found[0]) & 0xFF, unknown), text)


def numeral(number: int, form: str) -> str:
    """`form` is one of Word's number formats. One that is not known here gives digits."""
    if form == "none":
        return ""
    if form == "decimalZero":
        return f"{number:02}"
    if not 0 < number <= _LARGEST_SPELLED:
        return str(number)
    if signs := _ALPHABETS.get(form):
        return signs[(number - 1) % len(signs)] * ((number - 1) // len(signs) + 1)
    if number <= len(signs := _SERIES.get(form, "")):
        return signs[number - 1]
    if form in ("lowerRoman", "upperRoman"):
        return _roman(number).upper() if form == "upperRoman" else _roman(number)
    if form == "ordinal":
        return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
    if form in ("cardinalText", "ordinalText") and number < 100:
        return _in_words(number, is_ordinal=form == "ordinalText").capitalize()
    if form.startswith(("chinese", "japaneseCounting", "taiwaneseCounting")):
        import cn2an

        return str(cn2an.an2cn(number, "up" if "Legal" in form else "low"))
    return str(number)


def _roman(number: int) -> str:
    letters = ""
    for value, its_letters in (*_ROMAN, *_ROMAN_UNITS):
        times, number = divmod(number, value)
        letters += its_letters * times
    return letters


def _in_words(number: int, *, is_ordinal: bool) -> str:
    words = [_WORDS[number]] if number < 20 else [_TENS[number // 10 - 2], *[_WORDS[number % 10]] * (number % 10 > 0)]
    if is_ordinal:
        words[-1] = _ORDINALS.get(words[-1]) or words[-1].replace("ty", "tie").replace("lve", "lf") + "th"
    return "-".join(words)
