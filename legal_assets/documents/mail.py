"""An e-mail, from an .eml or an Outlook .msg file, with its attachments."""

import base64
import codecs
import email
import email.policy
import io
import mimetypes
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from typing import Any

from legal_assets.core.records import Document
from legal_assets.documents.outline import Outline, ReadPart, UnreadableError
from legal_assets.documents.outlook_rtf import html_in

_HEADERS = ("From", "To", "Cc", "Bcc", "Date", "Subject")
_ENCRYPTED = "is an encrypted e-mail. Save a decrypted copy"
# Python knows these only where the system lists them.
_SUFFIXES = {
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": ".xlsx",
    "application/ms-tnef": ".dat",
    "application/rtf": ".rtf",
    "text/calendar": ".ics",
}
_REPORTS = ("message/delivery-status", "message/disposition-notification")
_SIGNATURES = ("application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature")


@dataclass
class _Mail:
    headers: dict[str, str]
    # Each as a file's name and content.
    bodies: list[tuple[str, bytes]] = field(default_factory=list)
    attachments: "list[tuple[str, bytes | _Mail]]" = field(default_factory=list)


def _document(mail: _Mail, read_part: ReadPart) -> Document:
    outline = Outline()
    headers = (f"{name}: {' '.join(text.split())}\n" for name in _HEADERS if (text := mail.headers.get(name)))
    outline.add("".join(headers), "header")
    for name, content in mail.bodies:
        if content.lstrip().startswith(b"-----BEGIN PGP MESSAGE-----"):
            raise UnreadableError(_ENCRYPTED)
        outline.add("\n")
        outline.add_document(read_part(name, content), "message")
        outline.add("\n")
    for name, attached in mail.attachments:
        outline.add(f"\nAttachment: {name}\n", f"attachment {name}")
        inner = _document(attached, read_part) if isinstance(attached, _Mail) else read_part(name, attached)
        outline.add_document(inner, f"attachment {name}")
        outline.add(f"\nEnd of {name}\n")
    return outline.document()


def read_eml(content: bytes, read_part: ReadPart) -> Document:
    # Some programs save a message with a byte order mark, as UTF-16, or after blank lines.
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16").encode()
    return _document(_from_mime(_parsed(content)), read_part)


def _parsed(content: bytes) -> Any:
    return email.message_from_bytes(content.removeprefix(codecs.BOM_UTF8).lstrip(), policy=email.policy.default)


def _enclosed(part: Any) -> list[Any]:
    """The library does not decode a message that is attached in base64, which some programs do."""
    inner = part.get_payload()
    if "base64" not in part.get("Content-Transfer-Encoding", "").lower():
        return list(inner)
    return [each if each.keys() else _parsed(base64.b64decode(each.get_payload())) for each in inner]


def _from_mime(message: Any) -> _Mail:
    headers = {name: ", ".join(map(str, message.get_all(name, ()))) for name in _HEADERS}
    mail = _Mail(headers)
    for part in _shown_parts(message):
        kind, name = part.get_content_type(), " ".join((part.get_filename() or "").split())
        if kind in _REPORTS:
            mail.attachments.append(("report.txt", b"".join(each.as_bytes() for each in part.get_payload())))
            continue
        if part.is_multipart():
            mail.attachments += [(name or "message", _from_mime(inner)) for inner in _enclosed(part)]
            continue
        # The library takes a stray space for part of the encoding's name, or for damage to the content.
        if encoding := part.get("Content-Transfer-Encoding"):
            part.replace_header("Content-Transfer-Encoding", encoding.cte)
            if encoding.cte == "base64":
                part.set_payload("".join(part.get_payload().split()))
        content = part.get_payload(decode=True) or b""
        if any("Base64" in type(defect).__name__ and "Padding" not in type(defect).__name__ for defect in part.defects):
            raise UnreadableError(f"is a damaged e-mail: {name or 'its message'} cannot be decoded")
        if kind.startswith("text/"):
            content = _as_utf8(content, part.get_content_charset())
        if kind in ("text/plain", "text/html") and not name and not part.is_attachment():
            mail.bodies.append((f"message{_suffix(kind)}", content))
        else:
            mail.attachments.append((_with_suffix(name, kind), content))
    return mail


def _suffix(kind: str) -> str:
    return _SUFFIXES.get(kind) or mimetypes.guess_extension(kind) or ""


def _with_suffix(name: str, kind: str) -> str:
    """A name such as `Lease v2.1` has none, although it has a dot."""
    return name if re.search(r"\.(?:[A-Za-z]\w{1,4}|7z)$", name) else (name or "unnamed") + _suffix(kind)


def _shown_parts(part: Any) -> Iterator[Any]:
    kind = part.get_content_type()
    if kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
        raise UnreadableError(_ENCRYPTED)
    if kind.startswith("multipart/"):
        if any("Boundary" in type(defect).__name__ for defect in part.defects):
            raise UnreadableError("is a damaged e-mail: it is cut off")
        parts = list(part.iter_parts())
        if kind == "multipart/alternative":
            # Mail programs show the last version that they can, and only HTML tells what is struck out.
            files = [each for each in parts if each.get_filename()]
            versions = [each for each in parts if not each.get_filename()]
            parts = [*(list(filter(_has_message, versions)) or versions)[-1:], *files]
        for each in parts:
            yield from _shown_parts(each)
    elif kind not in _SIGNATURES:
        yield part


def _has_message(part: Any) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return bool(part.is_multipart() or (is_text and part.get_payload(decode=True).strip()))


def _as_utf8(content: bytes, charset: str | None) -> bytes:
    """Text that is not in its stated encoding is left for the reader of text files, which finds the right one."""
    wider = {"gb2312": "gb18030", "gbk": "gb18030", "iso-8859-1": "cp1252"}
    try:
        return content.decode(wider.get(charset or "", charset or "utf-8")).encode()
    except (LookupError, UnicodeError):
        return content


def read_msg(content: bytes, read_part: ReadPart) -> Document:
    import olefile

    try:
        with olefile.OleFileIO(io.BytesIO(content), raise_defects=olefile.DEFECT_INCORRECT) as file:
            mail = _Storage(file, file.root, [], 32).mail()
    except (OSError, struct.error) as error:
        raise UnreadableError(f"is a damaged Outlook message ({error})") from error
    return _document(mail, read_part)


class _Storage:
    """A message, a recipient or an attachment in a .msg file. Its properties go by their numbers in MS-OXPROPS."""

    def __init__(self, file: Any, entry: Any, path: list[str], header_bytes: int, encoding: str = "cp1252") -> None:
        self._file, self._path = file, path
        self._entries = {each.name.upper(): each for each in entry.kids}
        table = file.openstream([*path, "__properties_version1.0"]).read()[header_bytes:]
        # Each is a type, a number, flags and eight bytes, of which a 32-bit integer (type 3) uses four.
        rows = struct.iter_unpack("<HHIQ", table[: len(table) // 16 * 16])
        self._numbers = {number: held & 0xFFFFFFFF if kind == 3 else held for kind, number, _, held in rows}
        self._encoding = _code_page(self._numbers.get(0x3FFD), encoding)

    def mail(self) -> _Mail:
        if self._text(0x001A).upper() == "IPM.NOTE.SMIME":
            raise UnreadableError(_ENCRYPTED)
        recipients = list(self._inner("__RECIP"))
        headers = {"From": self._person(0x0C1A, 0x5D01, 0x0C1F), "Subject": self._text(0x0037)}
        for kind, (header, listed) in enumerate((("To", 0x0E04), ("Cc", 0x0E03), ("Bcc", 0x0E02)), 1):
            people = (each._person(0x3001, 0x39FE, 0x3003) for each in recipients if each._numbers.get(0x0C15) == kind)
            headers[header] = ", ".join(people) or self._text(listed)
        if sent := self._numbers.get(0x0039):
            headers["Date"] = format_datetime(datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=sent // 10))
        attachments = [each._attachment() for each in self._inner("__ATTACH")]
        return _Mail(headers, self._body(), attachments)

    def _body(self) -> list[tuple[str, bytes]]:
        if markup := self._bytes(0x1013):
            return [("message.html", _as_utf8(markup, _code_page(self._numbers.get(0x3FDE), "utf-8")))]
        rich_text = self._bytes(0x1009)
        if markup_text := self._text(0x1013) or (html_in(rich_text) if rich_text else None):
            return [("message.html", markup_text.encode())]
        if text := self._text(0x1000):
            return [("message.txt", text.encode())]
        if rich_text:
            raise UnreadableError("holds its message only as rich text. Save it as .eml or PDF")
        return []

    def _attachment(self) -> tuple[str, bytes | _Mail]:
        name = self._text(0x3707) or self._text(0x3704) or self._text(0x3001) or "unnamed"
        if (inner := self._entries.get("__SUBSTG1.0_3701000D")) and self._numbers.get(0x3705) == 5:
            return name, _Storage(self._file, inner, [*self._path, inner.name], 24, self._encoding).mail()
        # A signed message holds its text and attachments in one MIME part.
        kind = self._text(0x370E)
        return f"{name}.eml" if kind == "multipart/signed" else _with_suffix(name, kind), self._bytes(0x3701)

    def _person(self, name_at: int, *address_at: int) -> str:
        name = self._text(name_at)
        address = next((each for each in map(self._text, address_at) if "@" in each), "")
        return f"{name} <{address}>" if name and address and name != address else name or address

    def _inner(self, prefix: str) -> Iterator["_Storage"]:
        for name, entry in sorted(self._entries.items()):
            if name.startswith(prefix):
                yield _Storage(self._file, entry, [*self._path, entry.name], 8, self._encoding)

    def _text(self, number: int) -> str:
        wide, narrow = self._bytes(number, "001F"), self._bytes(number, "001E")
        return (wide.decode("utf-16-le") if wide else narrow.decode(self._encoding)).rstrip("\0")

    def _bytes(self, number: int, kind: str = "0102") -> bytes:
        entry = self._entries.get(f"__SUBSTG1.0_{number:04X}{kind}")
        return bytes(self._file.openstream([*self._path, entry.name]).read()) if entry else b""


def _code_page(number: int | None, default: str) -> str:
    try:
        return codecs.lookup({28591: "cp1252", 936: "gb18030"}.get(number or 0, f"cp{number}")).name
    except LookupError:
        return default
