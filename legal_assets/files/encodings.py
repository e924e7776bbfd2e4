"""Which encoding a file is in. A file that two encodings can read as different text is refused."""

import codecs
import re
from functools import lru_cache

from legal_assets.core.regexes import lazy_regex
from legal_assets.files.spelling import spelling_faults

# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
    ("\ufeff".encode("gb18030"), "gb18030"),
)
_CONTROL = lazy_regex(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
ASCII = bytes(range(128))
LATIN = ("cp1252", "cp1250", "cp1254", "cp1257")
_OTHER_SCRIPTS = ("gb18030", "big5", "shift_jis", "cp932", "cp949", "cp1251")
# The last is the factor by which chardet must prefer one of the other scripts to the next.
_SAMPLE_BYTES, _LEAST_CONFIDENCE, _LEAD = 3000, 0.3, 1.5
# A long text may have one misprint in so many accented words.
_WORDS_FOR_A_MISPRINT = 50
# What chardet misses amid English: everyday Chinese characters and their punctuation. The two conditions rule out
# everyday Korean and Big5, and then Cyrillic.
_CHINESE = lazy_regex(rb"(?=(?:..)*[\xc9-\xd7])(?=.*[\xa1-\xbf])(?:[\xa1\xa3\xb0-\xd7][\xa1-\xfe])+", re.DOTALL)
# Only GB18030 has characters of this form.
_FOUR_BYTES = lazy_regex(rb"\x81\d[\x81-\xfe]\d")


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
    texts = {name: text for name in (*LATIN, *_OTHER_SCRIPTS) if (text := _decoded(sample, name))}
    faults = {name: spelling_faults(texts[name]) for name in LATIN if name in texts}
    possible = {
        name: 2 * its.impossible + its.foreign
        for name, its in faults.items()
        if its.impossible * _WORDS_FOR_A_MISPRINT <= its.words
    }
    best = [name for name in possible if possible[name] == min(possible.values())]
    is_unique = len({texts[name] for name in best}) == 1
    if is_unique and best[0] == "cp1252":
        return "cp1252"
    rated = _rated(sample)
    top, *rest = *rated, ""
    if is_unique and texts.get(top) == texts[best[0]]:
        return top
    if top in _OTHER_SCRIPTS and top in texts and not best:
        rivals = (rated[name] for name in rest if name and name not in LATIN and texts.get(name) != texts[top])
        if rated[top] >= max(_LEAST_CONFIDENCE, _LEAD * max(rivals, default=0)):
            return top
    is_chinese = _CHINESE.fullmatch(sample.translate(None, ASCII)[:_SAMPLE_BYTES]) or _FOUR_BYTES.search(sample)
    if is_chinese and "gb18030" in texts and not best:
        return "gb18030"
    ranked = [name for name in (*rated, *LATIN) if name in best] if best else [*rated, "gb18030", *LATIN]
    raise _undecided({name: texts[name] for name in ranked if name in texts})


def _undecided(texts: dict[str, str]) -> UnknownEncodingError:
    """Names the likeliest encodings, each with a word as it reads there."""
    likely = [name for name in texts if name == next(first for first in texts if texts[first] == texts[name])][:4]
    words = {name: re.findall(r"\w*[^\x00-\x7f]\w*", texts[name]) for name in likely}
    common = set.intersection(*map(set, words.values())) if len(likely) > 1 else set()
    shown = (f"{name} gives {next((word for word in words[name] if word not in common), '')[:20]!r}" for name in likely)
    readings = f" ({', '.join(shown)})" if likely else ""
    return UnknownEncodingError(f"is not UTF-8, and its encoding cannot be told{readings}; save it as UTF-8", *likely)


def _rated(sample: bytes) -> dict[str, float]:
    """chardet's confidence in each encoding, the highest first."""
    import chardet

    # chardet is slow, so it reads only the words around those that are not ASCII.
    words = re.findall(rb"[^\x00-\x2f]+", sample)
    near = {at + step for at, word in enumerate(words) if not word.isascii() for step in range(-3, 4)}
    excerpt = b" ".join(word for at, word in enumerate(words) if at in near)[:_SAMPLE_BYTES]
    rated: dict[str, float] = {}
    for guess in chardet.detect_all(excerpt, ignore_threshold=True):
        rated.setdefault(codecs.lookup(guess["encoding"] or "ascii").name, guess["confidence"])
    return rated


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
