"""How badly a text is spelled by the alphabets of the languages that Windows' Latin code pages serve.

chardet cannot tell these code pages apart by a few names amid English, but a wrong one often gives impossible words.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from legal_assets.core.regexes import lazy_regex

_ALPHABETS = {
    "German": "äöüßé",
    "French": "àâæçèéêëîïôœùûüÿ",
    "Spanish": "áéíñóúü",
    "Portuguese": "áàâãçéêíóôõúü",
    "Italian and Catalan": "àçèéìíïòóùúü",
    "Dutch": "áèéëíïóöúü",
    "Danish and Norwegian": "åæéø",
    "Swedish and Finnish": "åäéöšž",
    "Icelandic": "áæðéíóöúýþ",
    "Polish": "ąćęłńóśźż",
    "Czech": "áčďéěíňóřšťúůýž",
    "Slovak": "áäčďéíĺľňóôŕšťúýž",
    "Croatian and Slovene": "čćđšž",
    "Hungarian": "áéíóöőúüű",
    "Romanian": "ăâîşţ",
    "Turkish": "âçğıîöşûü",
    "Lithuanian": "ąčęėįšųūž",
    "Latvian": "āčēģīķļņšūž",
    "Estonian": "äõöüšž",
}
_LETTER = r"[^\W\d_ªºµ¹²³¼½¾ˆˇ]"
_WORD = lazy_regex(f"{_LETTER}+")
_IMPOSSIBLE = lazy_regex(
    rf"[\x80-\x9f˘˙˛˝ˇ¯¸¨¦¤]|(?<={_LETTER})[^\w\x00-\x7f’‘´·–—…×«»\xa0\xad](?={_LETTER})"
    rf"|(?<={_LETTER})[¿¡¹¼¾]|(?<![m\W\d])³|[³¹¾]{_LETTER}|£[aeiouyó]|(?<={_LETTER})µ|µ[^\x00-\x7f]"
    # In Slovak, these stand between consonants.
    r"|(?<![b-df-hj-np-tvxzčšž])[ŕĺŔ]|[ŕĺ](?![b-df-hj-np-tvxzčšžť])"
)
_WORDS_OF_ONE_LETTER = "àáâåèéíîóôöøőúį"


class Faults(NamedTuple):
    # Words and signs that no language has.
    impossible: int
    # Words in lower case that are foreign to the language of most such words. A name may come from anywhere.
    foreign: int
    # The number of words with letters outside ASCII.
    words: int


def spelling_faults(text: str) -> Faults:
    # JSON's line breaks are no letters.
    text = re.sub(r"\\[nrt]", " ", text)
    words = [word for word in set(_WORD.findall(text)) if not word.isascii()]
    ordinary = [_accented(word) for word in words if word.islower()]
    foreign = min(sum(not letters <= set(alphabet) for letters in ordinary) for alphabet in _ALPHABETS.values())
    # Another script, read as Latin, gives words with no plain letter in them.
    strange = sum(len(word) > 1 and not any(map(str.isascii, word)) for word in words)
    impossible = sum(map(_is_impossible, words)) + len(_IMPOSSIBLE.findall(text))
    return Faults(impossible + (strange if 2 * strange >= len(words) else 0), foreign, len(words))


def _accented(word: str) -> set[str]:
    return {letter for letter in word.replace("İ", "i").lower() if not letter.isascii()}


def _is_impossible(word: str) -> bool:
    if len(word) == 1:
        return word.lower() not in _WORDS_OF_ONE_LETTER
    has_stray_capital = any(one.islower() and two.isupper() and not two.isascii() for one, two in pairwise(word))
    return has_stray_capital or not any(_accented(word) <= set(alphabet) for alphabet in _ALPHABETS.values())
