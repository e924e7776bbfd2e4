"""A Word document as Word shows it with all tracked changes accepted."""

import io
import posixpath
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from lxml import etree

from legal_assets.core.records import Document
from legal_assets.documents.ocr import PICTURE_SUFFIXES
from legal_assets.documents.outline import MERGED_UP, Cell, Outline, ReadPart, UnreadableError, raised, table_lines
from legal_assets.documents.symbols import TICKED, UNTICKED, numeral, shown_in
from legal_assets.documents.word_styles import Number, Numbering, Styles, W, find, font_of, is_on, value
from legal_assets.files import limits

_R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
# The second copy of a text box, which is for older programs.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_NOT_SHOWN = {_FALLBACK, *(W + name for name in ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt"))}
_SIGNS = {f"{W}br": "\n", f"{W}cr": "\n", f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}noBreakHyphen": "-"}
_MATH = {"num": "({})/", "den": "({})", "sup": "^({})", "sub": "_({})", "rad": "√({})", "d": "({})", "nary": "∑{}"}
_NOTE_FORMATS = {"footnote": "decimal", "endnote": "lowerRoman"}
_STRICT_NAMESPACE = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/(\w+)")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:(?:page|seite|第)?\W*(?:\d*|[ivx]+)\W*(?:(?:of|von|页|共)\W*\d*\W*)*)")
# Most of the space within the margins of a page, in square EMUs.
_SCAN_AREA = 0.4 * 8.5 * 11 * 914_400**2


def read_word(content: bytes, read_part: ReadPart) -> Document:
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise UnreadableError("is encrypted. Save a copy without the password")
        raise UnreadableError("is in Word's old format. Save it as DOCX")
    try:
        return _Reader(_Package(content), read_part).document()
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, etree.XMLSyntaxError) as error:
        raise UnreadableError(f"is a damaged Word document ({error})") from error


class _Package:
    """Only the parts that are asked for are unpacked."""

    def __init__(self, content: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self._xml_bytes = 0
        if sum(each.file_size for each in self._zip.infolist()) > limits.MAX_WHOLE_BYTES:
            raise UnreadableError(f"unpacks to more than the limit of {limits.in_megabytes(limits.MAX_WHOLE_BYTES)}")
        self.main = dict(self._links("").values())["officeDocument"]
        self.links = self._links(self.main)

    def read(self, name: str) -> bytes:
        return self._zip.read(name)

    def xml(self, name: str) -> Any:
        self._xml_bytes += self._zip.getinfo(name).file_size
        if self._xml_bytes > limits.MAX_TEXT_BYTES:
            limit = limits.in_megabytes(limits.MAX_TEXT_BYTES)
            raise UnreadableError(f"unpacks to more than the limit of {limit} of text and formatting")
        text = _STRICT_NAMESPACE.sub(rb"http://schemas.openxmlformats.org/\1/2006/\2", self.read(name))
        return etree.fromstring(text, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))

    def part(self, kind: str) -> Any:
        name = dict(self.links.values()).get(kind)
        return self.xml(name) if name in self._zip.NameToInfo and name else None

    def _links(self, source: str) -> dict[str, tuple[str, str]]:
        """By their ids, the kind and the name of the parts that one part refers to."""
        folder, name = posixpath.split(source)
        if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in self._zip.NameToInfo:
            return {}
        return {
            each.get("Id"): (
                posixpath.basename(each.get("Type", "")),
                posixpath.normpath(posixpath.join(folder, each.get("Target", ""))).lstrip("/"),
            )
            for each in self.xml(listing)
            if each.get("TargetMode") != "External"
        }


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    clause: str | None = None
    is_heading: bool = False


@dataclass
class _Field:
    """A value that Word works out, such as a cross-reference. Its last result is stored after its code."""

    form: Any = None
    code: str = ""
    in_result: bool = False
    has_result: bool = False


@dataclass
class _Paragraph:
    style: str | None
    number: Number | None
    pieces: list[str] = field(default_factory=list)
    # Text boxes and scans, which follow the paragraph that they are tied to.
    after: list[_Line] = field(default_factory=list)
    lost_text: bool = False


class _Reader:
    def __init__(self, package: _Package, read_part: ReadPart) -> None:
        self._package, self._read_part, self._outline = package, read_part, Outline()
        self._body = find(package.xml(package.main), "body")
        if self._body is None:
            raise UnreadableError("is not a Word document")
        self._styles = Styles(package.part("styles"))
        self._numbering = Numbering(package.part("numbering"), self._styles)
        self._settings = package.part("settings")
        self._fields: list[_Field] = []
        self._bookmarks: dict[str, Number] = {}
        # The sections that have not ended yet, the last first.
        self._sections = [each for each in self._body.iter(f"{W}sectPr") if "Change" not in each.getparent().tag][::-1]
        self._counts: Counter[str] = Counter()
        self._marks: list[tuple[str, str, str]] = []

    def document(self) -> Document:
        sections = self._sections[::-1]
        lines = list(self._lines(self._body))
        notes = list(self._notes())
        if not all(each.in_result for each in self._fields):
            raise UnreadableError("is a damaged Word document: a field has no end. Open it in Word and save it again")
        for text in self._margins(sections, "header"):
            self._outline.add(f"[Header: {text}]\n", "header")
        for line in lines:
            self._outline.add_paragraph(self._referred(line.text), line.clause, is_heading=line.is_heading)
        for place, text in notes:
            self._outline.add(f"{self._referred(text)}\n", place)
        for text in self._margins(sections, "footer"):
            self._outline.add(f"[Footer: {text}]\n", "footer")
        return self._outline.document()

    def _referred(self, text: str) -> str:
        """With the numbers of cross-references that hold no result. XML cannot hold the character that marks them."""

        def number(found: re.Match[str]) -> str:
            target = self._bookmarks.get(found[2])
            return "" if target is None else target.label.rstrip(".") if found[1] == "n" else target.full

        return re.sub("\0(.)(.*?)\0", number, text)

    def _margins(self, sections: list[Any], kind: str) -> list[str]:
        """Each header or footer once, unless it is only a page number."""
        texts = []
        for section in sections:
            shown = {"first": find(section, "titlePg"), "even": find(self._settings, "evenAndOddHeaders")}
            for each in section.iterchildren(f"{W}{kind}Reference"):
                link = self._package.links.get(each.get(f"{_R}id"))
                if link and (each.get(f"{W}type") not in shown or is_on(shown[each.get(f"{W}type")])):
                    lines = self._lines(self._package.xml(link[1]))
                    texts.append(" ".join(" ".join(self._referred(line.text) for line in lines).split()))
        return [text for text in dict.fromkeys(texts) if len(text) > 40 or not _PAGE_NUMBER.fullmatch(text)]

    def _notes(self) -> Iterator[tuple[str, str]]:
        for kind in _NOTE_FORMATS:
            root = self._package.part(f"{kind}s")
            by_id = {} if root is None else {each.get(f"{W}id"): each for each in root}
            for _, its_id, mark in [each for each in self._marks if each[0] == kind and each[1] in by_id]:
                text = "\n".join(line.text for line in self._lines(by_id[its_id])).strip()
                # A mark of the author's own is typed into the note as well.
                text = text if mark[0].isalnum() else text.removeprefix(mark).strip()
                yield f"{kind} {mark}", f"[^{mark}]: {text}"

    def _lines(self, container: Any, *, in_table: bool = False) -> Iterator[_Line]:
        open_line: _Line | None = None
        for block in _children(container, "p", "tbl", "altChunk"):
            if block.tag != f"{W}p":
                yield from [open_line] if open_line else []
                open_line = None
                yield from self._table(block, in_table) if block.tag == f"{W}tbl" else self._part(block.get(f"{_R}id"))
                continue
            line, after, runs_on = self._paragraph(block, open_line)
            open_line = line if runs_on else None
            yield from [line] if line and not runs_on else []
            yield from after
        yield from [open_line] if open_line else []

    def _paragraph(self, element: Any, before: _Line | None) -> tuple[_Line | None, list[_Line], bool]:
        """Its line, the lines that follow it, and whether it runs on because its end is deleted or hidden."""
        properties = find(element, "pPr")
        style = value(properties, "pStyle") or self._styles.default
        end = find(properties, "rPr")
        is_deleted = find(end, "del") is not None or find(end, "moveFrom") is not None
        # Word counts a hidden or struck paragraph, but not a deleted one.
        paragraph = _Paragraph(style, None if is_deleted else self._numbering.of_paragraph(properties, style))
        self._inline(element, paragraph)
        if find(properties, "sectPr") is not None:
            self._end_section()
        runs_on = is_deleted or self._has(end, style, "vanish")
        text, number = "".join(paragraph.pieces), paragraph.number
        if not text.strip() and (runs_on or paragraph.lost_text):
            return before, paragraph.after, runs_on
        if before and before.clause:
            return replace(before, text=before.text + text), paragraph.after, runs_on
        label = f"{number.label} " if number and number.label else ""
        level = value(properties, "outlineLvl") or value(self._styles.setting(style, "pPr", "outlineLvl"))
        line = _Line(label + (before.text if before else "") + text, number.place if number else None, level == "0")
        return line, paragraph.after, runs_on

    def _table(self, table: Any, nested: bool) -> Iterator[_Line]:
        rows, clauses = [], []
        filled: dict[int, bool] = {}
        for row in _children(table, "tr"):
            if find(row, "trPr", "del") is not None or is_on(find(row, "trPr", "hidden")):
                continue
            cells: list[Cell] = []
            column, clause = int(value(row, "trPr", "gridBefore") or 0), None
            for cell in (each for each in _children(row, "tc") if find(each, "tcPr", "cellDel") is None):
                span = int(value(cell, "tcPr", "gridSpan") or 1)
                lines = list(self._lines(cell, in_table=True))
                clause = clause or next((line.clause for line in lines if line.clause), None)
                text = " ".join(line.text for line in lines).strip()
                if cells and not text and _continues(find(cell, "tcPr", "hMerge")):
                    cells[-1] = replace(cells[-1], span=cells[-1].span + span)
                elif not text and _continues(find(cell, "tcPr", "vMerge")):
                    cells.append(Cell(MERGED_UP if filled.get(column) else "", column, span))
                else:
                    cells.append(Cell(text, column, span))
                    filled[column] = bool(text)
                column += span
            rows.append(cells)
            clauses.append(clause)
        yield from map(_Line, table_lines(rows, nested=nested), clauses)

    def _part(self, link: str) -> Iterator[_Line]:
        """A scan, or a file that Word shows as part of the text."""
        name = self._package.links[link][1]
        inner = self._read_part(posixpath.basename(name), self._package.read(name))
        self._outline.ocr |= inner.ocr
        return map(_Line, inner.text.splitlines())

    def _inline(self, element: Any, paragraph: _Paragraph) -> None:
        for child in element:
            if child.tag == f"{W}r":
                self._run(child, paragraph)
            elif child.tag == f"{_M}oMath":
                paragraph.pieces.append(_formula(child))
            elif child.tag == f"{W}bookmarkStart" and paragraph.number:
                self._bookmarks[child.get(f"{W}name")] = paragraph.number
            elif child.tag == f"{W}fldSimple" and find(child, "r") is None:
                paragraph.pieces.append(self._result(_Field(code=child.get(f"{W}instr", "")), paragraph))
            elif child.tag not in _NOT_SHOWN:
                self._inline(child, paragraph)

    def _run(self, run: Any, paragraph: _Paragraph) -> None:
        properties = find(run, "rPr")
        is_shown = not any(self._has(properties, paragraph.style, name) for name in ("vanish", "strike", "dstrike"))
        for child in run:
            tag, text = child.tag, ""
            if tag == f"{W}fldChar":
                text = self._field_mark(child, paragraph)
            elif tag == f"{W}instrText" and self._fields:
                self._fields[-1].code += child.text or ""
            elif tag == f"{W}t":
                text = self._text(child.text or "", properties)
            elif tag == f"{W}sym":
                text = shown_in(child.get(f"{W}font"), chr(int(child.get(f"{W}char", "20"), 16)))
            elif tag in (f"{W}footnoteReference", f"{W}endnoteReference"):
                if self._note_mark(child, paragraph, is_shown):
                    return
            elif tag in _SIGNS:
                text = _SIGNS[tag]
            elif tag == f"{W}ruby":
                self._inline(child, paragraph)
            elif is_shown and tag not in _NOT_SHOWN:
                paragraph.after += self._drawn(child)
            if text and all(each.in_result for each in self._fields):
                for each in self._fields:
                    each.has_result = True
                paragraph.pieces.append(text if is_shown else "")
                paragraph.lost_text |= not is_shown

    def _text(self, text: str, properties: Any) -> str:
        if properties is None:
            return text
        style = value(properties, "rStyle")
        text = shown_in(font_of(properties) or font_of(self._styles.setting(style, "rPr")), text)
        height = value(properties, "vertAlign") or value(self._styles.setting(style, "rPr", "vertAlign"))
        return raised(text) if height == "superscript" else text

    def _has(self, properties: Any, paragraph_style: str | None, name: str) -> bool:
        """A run's own setting holds. Otherwise its style and the paragraph's each switch the setting over."""
        if (own := find(properties, name)) is not None:
            return is_on(own)
        by_run, by_paragraph = (
            is_on(self._styles.setting(style, "rPr", name)) for style in (value(properties, "rStyle"), paragraph_style)
        )
        return by_run or by_paragraph if name == "dstrike" else by_run != by_paragraph

    def _drawn(self, element: Any) -> Iterator[_Line]:
        """The text in shapes, diagrams and scans."""
        name, links = etree.QName(element).localname, self._package.links
        if name == "txbxContent":
            outer, self._fields = self._fields, []
            yield from self._lines(element)
            self._fields = outer
        elif name == "textpath" and element.get("string"):
            yield _Line(element.get("string"))
        elif name == "relIds" and (link := links.get(element.get(f"{_R}dm"))):
            texts = ("".join(each.itertext(f"{_A}t")) for each in self._package.xml(link[1]).iter(f"{_A}p"))
            yield from map(_Line, filter(None, texts))
        elif name == "blip" and (link := links.get(element.get(f"{_R}embed"))):
            if link[1].lower().endswith(PICTURE_SUFFIXES) and self._is_scan(element):
                yield from self._part(element.get(f"{_R}embed"))
        elif element.tag != _FALLBACK:
            for child in element:
                yield from self._drawn(child)

    def _is_scan(self, picture: Any) -> bool:
        frame = next(picture.iterancestors("{*}inline", "{*}anchor"), None)
        if frame is None or self._body not in picture.iterancestors() or (size := frame.find("{*}extent")) is None:
            return False
        return int(size.get("cx", 0)) * int(size.get("cy", 0)) >= _SCAN_AREA

    def _field_mark(self, mark: Any, paragraph: _Paragraph) -> str:
        kind = mark.get(f"{W}fldCharType")
        if kind == "begin":
            self._fields.append(_Field(find(mark, "ffData")))
        elif self._fields and kind == "separate":
            self._fields[-1].in_result = True
        elif self._fields and not (ended := self._fields.pop()).has_result:
            return self._result(ended, paragraph)
        return ""

    def _result(self, found: _Field, paragraph: _Paragraph) -> str:
        """What Word shows for a field that holds no result."""
        if (box := find(found.form, "checkBox")) is not None:
            state = find(box, "checked")
            return TICKED if is_on(find(box, "default") if state is None else state) else UNTICKED
        if (choice := find(found.form, "ddList")) is not None:
            entries = [value(each) or "" for each in choice.iterchildren(f"{W}listEntry")]
            return "".join(entries[int(value(choice, "result") or value(choice, "default") or 0) :][:1])
        code = found.code.strip()
        if reference := re.match(r"REF\s+(\S+).*\\([rnw])\b", code):
            return f"\0{reference[2]}{reference[1]}\0"
        if symbol := re.match(r'SYMBOL\s+(\d{1,5})\b(?:.*\\f\s*"([^"]+)")?', code):
            return shown_in(symbol[2], chr(int(symbol[1])))
        if code.startswith("LISTNUM") and (own := paragraph.number):
            depth = int(level[1]) - 1 if (level := re.search(r"\\l\s*(\d)", code)) else own.depth + 1
            return number.label if (number := self._numbering.next(own.list_id, depth)) else ""
        if code.startswith(("AUTONUM", "LISTNUM")):
            raise UnreadableError(f"numbers its text with {code.split()[0]} fields, which are not read. Save it as PDF")
        return ""

    def _note_mark(self, reference: Any, paragraph: _Paragraph, is_shown: bool) -> bool:
        """Adds the mark to the sentence. True if the rest of the run is a mark of the author's own."""
        kind = etree.QName(reference).localname.removesuffix("Reference")
        is_own = reference.get(f"{W}customMarkFollows") in ("1", "true")
        if is_own:
            mark = "".join(reference.getparent().itertext(f"{W}t")).strip() or "*"
        else:
            start, form = (self._note_setting(kind, name) for name in ("numStart", "numFmt"))
            mark = numeral(int(start or 1) + self._counts[kind], form or _NOTE_FORMATS[kind]) or "*"
            self._counts[kind] += 1
        if is_shown:
            # Where numbers restart, the mark must still lead to one note.
            self._counts[f"^{mark}"] += 1
            mark += f"-{self._counts[f'^{mark}']}" if self._counts[f"^{mark}"] > 1 else ""
            self._marks.append((kind, reference.get(f"{W}id"), mark))
            paragraph.pieces.append(f"[^{mark}]")
        return is_own

    def _note_setting(self, kind: str, name: str) -> str | None:
        section = self._sections[-1] if self._sections else None
        return value(section, f"{kind}Pr", name) or value(self._settings, f"{kind}Pr", name)

    def _end_section(self) -> None:
        del self._sections[-1:]
        for kind in _NOTE_FORMATS:
            if self._note_setting(kind, "numRestart") == "eachSect":
                self._counts[kind] = 0


def _children(element: Any, *names: str) -> Iterator[Any]:
    """Also those within content controls and other wrappers."""
    for child in element:
        if child.tag.removeprefix(W) in names:
            yield child
        elif child.tag not in _NOT_SHOWN:
            yield from _children(child, *names)


def _continues(merge: Any) -> bool:
    return merge is not None and value(merge) != "restart"


def _formula(element: Any) -> str:
    if element.tag == f"{_M}t":
        return str(element.text or "")
    inner = "".join(_formula(child) for child in element if child.tag not in _NOT_SHOWN)
    return inner and _MATH.get(element.tag.removeprefix(_M), "{}").format(inner)
