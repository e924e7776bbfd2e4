"""Which encoding a file is in. chardet rates the candidates, and a file with no clear winner is refused."""

import codecs
import re
from functools import lru_cache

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
_LATIN = ("cp1252", "cp1250", "cp1254")
_ACCEPTED = (*_LATIN, "cp1251", "gb18030", "big5", "shift_jis", "cp932", "cp949")
# The last is the factor by which another Latin code page must beat Windows-1252, which is by far the commonest.
_SAMPLE_BYTES, _LEAST_CONFIDENCE, _LEAD = 3000, 0.3, 1.03
# What chardet misses amid English: a word of everyday Chinese characters, their punctuation, or a four-byte character.
_CHINESE = re.compile(rb"(?<![A-Za-z\x80-\xff])(?:[\xb0-\xd7][\xa1-\xfe])+(?![A-Za-z])|\xa1[\xa2-\xb7\xec]|\x81\d.\d")
# How UTF-8 looks in a Latin code page, and how Polish and Turkish, but not Icelandic, look in Windows-1252.
_MIXED = re.compile("[ÃĂ][\xa1-\xbfŸ„–œĽź]|Â[\xa0-\xbf]|â€")
_NOT_WESTERN = re.compile(r"z³|[A-Za-z][³¹¿][a-zà-ÿ]|\A(?![^áíóú]*[áíóú])[^ðýþ]*[ðýþ]")


class UnknownEncodingError(ValueError):
    """Its arguments are a cause, which completes a sentence that starts with the file's name, and likely encodings."""


def likely_encodings(refusal: Exception) -> tuple[str, ...]:
    return refusal.__cause__.args[1:] if isinstance(refusal.__cause__, UnknownEncodingError) else ()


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


@lru_cache(maxsize=8)
def encoding_of_sample(sample: bytes, declared: str | None = None) -> str:
    """For bytes that are not all ASCII and may end within a character. A file saved again as UTF-8 is read as that."""
    if settled := "utf-8" if _mostly_utf8(sample) else declared:
        return settled
    import chardet

    # chardet is slow, so it reads only the words around those that are not ASCII.
    words = re.findall(rb"[^\x00-\x2f]+", sample)
    near = {at + step for at, word in enumerate(words) if not word.isascii() for step in range(-3, 4)}
    excerpt = b" ".join(word for at, word in enumerate(words) if at in near)[:_SAMPLE_BYTES]
    texts = {name: text for name in _ACCEPTED if (text := _decoded(sample, name))}
    rated = dict.fromkeys(texts, 0.0)
    for guess in chardet.detect_all(excerpt, ignore_threshold=True):
        if (name := codecs.lookup(guess["encoding"] or "ascii").name) in rated:
            rated[name] = max(rated[name], guess["confidence"])
    ranked = sorted(rated, key=lambda name: -rated[name])
    best = next((name for name in ranked if rated[name] >= _LEAST_CONFIDENCE), None)
    if "gb18030" in texts and best in (None, *_LATIN) and _CHINESE.search(excerpt):
        return "gb18030"
    likely = [name for name in ranked if not (name in _LATIN and _MIXED.search(texts[name]))]
    likely = [name for name in likely if not (name == "cp1252" and _NOT_WESTERN.search(texts[name]))]
    # Figures with signs such as § or €, and single words, show no language.
    if not best and "cp1252" in likely and not re.search("[À-ÿ]{3}|[\u0152-\u02dc]", texts["cp1252"]):
        return "cp1252"
    has_rival = best in _LATIN and "cp1252" in likely and texts[best] != texts["cp1252"]
    if not best or best not in likely or (has_rival and rated[best] < _LEAD * rated["cp1252"]):
        raise UnknownEncodingError("is not UTF-8, and its encoding cannot be told; save it as UTF-8", *likely[:3])
    return best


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
