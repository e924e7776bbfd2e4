"""Character classes of writing systems, for regular expressions."""

from legal_assets.core.regexes import lazy_regex

# Chinese characters and Japanese kana, which are written without spaces between words.
_UNSPACED = "\u3007\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"

UNSPACED_LETTER = f"[{_UNSPACED}]"
# A letter or digit of any other script.
SPACED_LETTER = rf"[^\W_{_UNSPACED}]"
# The sign of a number, but not the dash in a range or in a name such as "10b-5".
MINUS = lazy_regex(r"(?<![A-Za-z\d)\]\-–])[-−–](?=\d)")
