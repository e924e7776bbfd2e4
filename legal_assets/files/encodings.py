"""Tell a text's encoding from its bytes, and refuse where a wrong guess would garble it silently."""

import codecs
import re

# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
    ("\ufeff".encode("gb18030"), "gb18030"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NON_ASCII_RUN = re.compile(r"[^\x00-\x7f]+")
# What UTF-8's accented letters, section signs and quotation marks look like in Windows-1252.
_UTF8_AS_WESTERN = re.compile("Ã[\xa1-\xbfŸ„–œ]|Â[\xa0-\xbf]|â€")
_WESTERN_LETTERS = frozenset(map(chr, range(0xC0, 0x100))) - set("×÷") | set("Œœ")
_WESTERN_SIGNS = frozenset("\xa0\xad§¶€£¥¢©®™°±²³µ·×÷½¼¾ºª¡¿´«»‹›‚„‘’“”–—…•†‰")
# The punctuation and the 3,755 everyday characters of GB 2312, which make up nearly all real Chinese text.
_COMMON_CHINESE = frozenset(
    bytes((row, cell)).decode("gb18030") for row in (0xA1, 0xA2, 0xA3, *range(0xB0, 0xD8)) for cell in range(0xA1, 0xFF)
)
_NAMES = {"cp1252": "Windows-1252", "utf-16-le": "UTF-16", "utf-16-be": "UTF-16"}


class UnknownEncodingError(ValueError):
    """The message completes a sentence that starts with the file's name."""


def display_name(encoding: str) -> str:
    return _NAMES.get(encoding, encoding.upper())


def encoding_of_start(head: bytes) -> str | None:
    """The encoding that a file's first bytes settle: by a byte order mark, or by UTF-16's zero bytes."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    if b"\0" not in head:
        return None
    encoding = "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    text = _decoded(head, encoding)
    # One-byte text with a stray zero also decodes, but to a jumble with next to no ASCII in it.
    if text and not _CONTROL.search(text) and len(text.encode("ascii", "ignore")) >= max(2, len(text) / 500):
        return encoding
    if _CONTROL.search(head.replace(b"\0", b"").decode("latin-1")) or head.count(0) > len(head) / 10:
        raise UnknownEncodingError("is not text: it holds zero bytes, but is not UTF-16")
    return None


def encoding_of_sample(sample: bytes) -> str:
    """UTF-8, GB18030 or Windows-1252, for bytes that are not all ASCII and may end within a character."""
    if _mostly_utf8(sample):
        return "utf-8"
    chinese, western = _decoded(sample, "gb18030"), _decoded(sample, "cp1252")
    if western and _UTF8_AS_WESTERN.search(western) and _looks_western(western):
        raise UnknownEncodingError("mixes UTF-8 with Windows-1252; save it as UTF-8")
    is_chinese = chinese is not None and _looks_chinese(chinese)
    is_western = western is not None and _looks_western(western)
    if is_chinese and is_western:
        raise UnknownEncodingError("is not UTF-8, and could be either GB18030 or Windows-1252; save it as UTF-8")
    if not is_chinese and not is_western:
        raise UnknownEncodingError("is not UTF-8, UTF-16, GB18030 or Windows-1252 text; save it as UTF-8")
    return "gb18030" if is_chinese else "cp1252"


def _decoded(sample: bytes, encoding: str, errors: str = "strict") -> str | None:
    try:
        return codecs.getincrementaldecoder(encoding)(errors).decode(sample)
    except UnicodeDecodeError:
        return None


def _mostly_utf8(sample: bytes) -> bool:
    """True for damaged UTF-8 too, so that the reader can point at the damaged line."""
    if (text := _decoded(sample, "utf-8")) is not None:
        return not text.isascii()
    text = _decoded(sample, "utf-8", "replace") or ""
    broken = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - broken > 2 * broken


def _looks_chinese(text: str) -> bool:
    characters = "".join(_NON_ASCII_RUN.findall(text))
    usual = _COMMON_CHINESE | _WESTERN_LETTERS | _WESTERN_SIGNS
    # Korean in EUC-KR decodes to everyday characters as well, but only to those of the earlier rows.
    korean = len(characters) >= 40 and max(characters.encode("gb18030")[::2]) <= 0xC8 and len(set(characters)) >= 20
    return not korean and sum(character in usual for character in characters) > 0.6 * len(characters)


def _looks_western(text: str) -> bool:
    """In Western text, accented letters stand alone or within words that also have plain letters."""
    usual = total = 0
    for run in _NON_ASCII_RUN.finditer(text):
        characters = run.group()
        letters = sum(character in _WESTERN_LETTERS for character in characters)
        neighbours = text[max(run.start() - 1, 0) : run.start()] + text[run.end() : run.end() + 1]
        fits = len(characters) == 1 or not letters or (letters <= 3 and any(map(str.isalpha, neighbours)))
        total += len(characters)
        usual += letters + sum(character in _WESTERN_SIGNS for character in characters) if fits else 0
    return usual > 0.9 * total
