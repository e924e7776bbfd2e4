"""Bytes to text, whole or piece by piece."""

import codecs
import hashlib
import io
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from legal_assets.core.errors import InputError
from legal_assets.files import limits
from legal_assets.files.encodings import ASCII, LATIN, UnknownEncodingError, encoding_of_sample, encoding_of_start

_CHUNK_BYTES = 2**18


@contextmanager
def opened(path: Path, most_bytes: int | None = None) -> Iterator[io.BufferedReader]:
    """Opens a regular file of at most that size. Any failure to read it becomes an InputError."""
    try:
        status = path.stat()
        # Opening a pipe would wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise InputError(path, "is a folder, not a file" if path.is_dir() else "is not a regular file")
        if most_bytes is not None and status.st_size > most_bytes:
            raise InputError(path, f"is larger than the limit of {limits.in_megabytes(most_bytes)}")
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(path, f"cannot be read ({error.strerror or error})") from error


def source_sha256(path: Path) -> str:
    with opened(path, limits.MAX_FILE_BYTES) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_bytes(path: Path, size: int = -1) -> bytes:
    with opened(path, limits.MAX_WHOLE_BYTES if size < 0 else None) as file:
        return file.read(size)


def read_text(path: Path, most_bytes: int | None = None) -> str:
    """The file's text, without a byte order mark and with `\\n` for every line end."""
    return "".join(read_chunks(path, most_bytes or limits.MAX_WHOLE_BYTES))


def read_lines(path: Path, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Each line with its number, from 1, and without its end. Memory is bounded by the longest line."""
    pieces: list[str] = []
    number, length = 1, 0
    for chunk in read_chunks(path, encoding=encoding):
        *ended, rest = chunk.split("\n")
        if length + len(ended[0] if ended else rest) > limits.MAX_LINE_CHARACTERS:
            raise InputError(path, f"is longer than the limit of {limits.MAX_LINE_CHARACTERS:,} characters", number)
        for line in ended:
            yield number, "".join([*pieces, line])
            number, pieces, length = number + 1, [], 0
        pieces.append(rest)
        length += len(rest)
    if length:
        yield number, "".join(pieces)


def read_chunks(path: Path, most_bytes: int | None = None, encoding: str | None = None) -> Iterator[str]:
    """The text of `read_text` in pieces, none of them empty. The file is read only as far as it is asked for."""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    line, started = 1, False
    with opened(path, most_bytes or limits.MAX_FILE_BYTES) as file:
        try:
            for decoded in _decode(file, encoding):
                chunk = line_ends.decode(decoded if started else decoded.lstrip("\ufeff"))
                started = True
                line += chunk.count("\n")
                if chunk:
                    yield chunk
        except UnknownEncodingError as error:
            raise InputError(path, error.args[0], line) from error
    if last := line_ends.decode("", final=True):
        yield last


def _decode(file: BinaryIO, declared: str | None) -> Iterator[str]:
    """Yields all the text before a fault, so that the caller knows its line."""
    raw = file.read(_CHUNK_BYTES)
    encoding = encoding_of_start(raw[:4096])
    if encoding is None:
        # The remaining encodings agree on ASCII, so the choice waits for the first other byte.
        while raw and raw.isascii():
            yield raw.decode("ascii")
            raw = file.read(_CHUNK_BYTES)
        if not raw:
            return
        plain = raw.decode("ascii", "replace").index("\ufffd")
        yield raw[:plain].decode("ascii")
        # The words before it go into the sample too, because they show the language.
        before, raw = raw[max(plain - 80, 0) : plain], raw[plain:] + file.read(_CHUNK_BYTES)
        encoding = encoding_of_sample(before + raw, declared)
        if encoding in LATIN and not declared:
            encoding = encoding_of_sample(before + raw + _words_with_new_letters(file, raw))
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        while raw:
            yield decoder.decode(raw)
            raw = file.read(_CHUNK_BYTES)
        yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        yield error.object[: error.start].decode(encoding, "replace") if isinstance(error, UnicodeDecodeError) else ""
        cause = f"is {encoding.upper().removesuffix('-LE')} up to here, but then is cut off, damaged or mixed"
        raise UnknownEncodingError(f"{cause}; save it as UTF-8") from error


def _words_with_new_letters(file: BinaryIO, seen: bytes) -> bytes:
    """From the rest of the file, since the code pages may agree on its start and differ on a name far below."""
    start, known, found = file.tell(), bytes(set(ASCII + seen)), []
    while chunk := file.read(_CHUNK_BYTES) + file.readline(_CHUNK_BYTES):
        for new in set(chunk.translate(None, known)):
            place = chunk.index(new)
            found.append(chunk[max(0, place - 40) : place + 40])
            known += bytes([new])
    file.seek(start)
    return b"".join(b"\n" + each for each in found)
