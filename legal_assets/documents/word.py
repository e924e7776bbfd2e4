"""A Word document as Word shows it with all tracked changes accepted."""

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
from legal_assets.core.regexes import lazy_regex
from legal_assets.documents.outline import MERGED_UP, Cell, Outline, ReadPart, UnreadableError, raised, table_lines
from legal_assets.documents.symbols import BLACKED_OUT, TICKED, UNTICKED, numeral, shown_in
from legal_assets.documents.word_drawings import Scan, drawn
from legal_assets.documents.word_formulas import M, formula
from legal_assets.documents.word_package import FALLBACK, Package, R
from legal_assets.documents.word_styles import Number, Numbering, Styles, W, find, font_of, is_on, value

_NOT_SHOWN = {FALLBACK, *(W + name for name in ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt"))}
_SIGNS = {f"{W}br": "\n", f"{W}cr": "\n", f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}noBreakHyphen": "-"}
_NOTE_FORMATS = {"footnote": "decimal", "endnote": "lowerRoman"}
_PAGE_NUMBER = lazy_regex(r"(?i)\W*(?:(?:page|seite|第)?\W*(?:\d*|[ivx]+)\W*(?:(?:of|von|页|共)\W*\d*\W*)*)")
_BLACK, _WHITE = "000000", "FFFFFF"


def read_word(content: bytes, read_part: ReadPart) -> Document:
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise UnreadableError("is encrypted. Save a copy without the password")
        raise UnreadableError("is in Word's old format. Save it as DOCX")
    try:
        return _Reader(Package(content), read_part).document()
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, etree.XMLSyntaxError) as error:
        raise UnreadableError(f"is a damaged Word document ({error})") from error


@dataclass(frozen=True, slots=True)
class _Line:
    text: str
    clause: str | None = None
    is_heading: bool = False
    # In a row of a table, the further clauses: how each one's text starts, and its number.
    further: tuple[tuple[str, str], ...] = ()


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
    properties: Any
    pieces: list[str] = field(default_factory=list)
    # Text boxes and scans, which follow the paragraph that they are tied to.
    after: list[_Line] = field(default_factory=list)
    lost_text: bool = False


class _Reader:
    def __init__(self, package: Package, read_part: ReadPart) -> None:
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
            text = self._referred(line.text)
            self._outline.add_paragraph(text, line.clause, is_heading=line.is_heading, further=line.further)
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
                link = self._package.links.get(each.get(f"{R}id"))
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
                yield from self._table(block, in_table) if block.tag == f"{W}tbl" else self._part(block.get(f"{R}id"))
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
        is_only_break = find(properties, "sectPr") is not None and next(element.iter(f"{W}r"), None) is None
        # Word counts a hidden or struck paragraph, but not a deleted one.
        number = None if is_deleted or is_only_break else self._numbering.of_paragraph(properties, style)
        paragraph = _Paragraph(style, number, properties)
        self._inline(element, paragraph)
        if find(properties, "sectPr") is not None:
            self._end_section()
        runs_on = is_deleted or self._has(end, style, "vanish")
        text = "".join(paragraph.pieces)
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
            numbered: list[tuple[str, str]] = []
            column = int(value(row, "trPr", "gridBefore") or 0)
            for cell in (each for each in _children(row, "tc") if find(each, "tcPr", "cellDel") is None):
                span = int(value(cell, "tcPr", "gridSpan") or 1)
                # Word neither shows nor counts what is left in a cell that was merged into the one above.
                if column in filled and _continues(find(cell, "tcPr", "vMerge")):
                    cells.append(Cell(MERGED_UP if filled[column] else "", column, span))
                    column += span
                    continue
                lines = list(self._lines(cell, in_table=True))
                numbered += [(" ".join(line.text.split()[:3]), line.clause) for line in lines if line.clause]
                text = " ".join(line.text for line in lines).strip()
                if cells and not text and _continues(find(cell, "tcPr", "hMerge")):
                    cells[-1] = replace(cells[-1], span=cells[-1].span + span)
                else:
                    cells.append(Cell(text, column, span))
                    filled[column] = bool(text)
                column += span
            rows.append(cells)
            clauses.append(numbered)
        for text, numbered in zip(table_lines(rows, nested=nested), clauses, strict=True):
            yield _Line(text, numbered[0][1] if numbered else None, further=tuple(numbered[1:]))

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
            elif child.tag == f"{M}oMath":
                paragraph.pieces.append(formula(child))
            elif child.tag == f"{W}bookmarkStart" and paragraph.number:
                self._bookmarks[child.get(f"{W}name")] = paragraph.number
            elif child.tag == f"{W}fldSimple" and next(child.iter(f"{W}t", f"{W}sym", f"{W}delText"), None) is None:
                paragraph.pieces.append(self._result(_Field(code=child.get(f"{W}instr", "")), paragraph))
            elif child.tag not in _NOT_SHOWN:
                self._inline(child, paragraph)

    def _run(self, run: Any, paragraph: _Paragraph) -> None:
        properties = find(run, "rPr")
        is_shown = not any(self._has(properties, paragraph.style, name) for name in ("vanish", "strike", "dstrike"))
        colour = self._colour_that_hides(run, paragraph)
        is_shown &= colour in (None, _BLACK)
        for child in run:
            tag, text = child.tag, ""
            if tag == f"{W}fldChar":
                text = self._field_mark(child, paragraph)
            elif tag == f"{W}instrText" and self._fields:
                self._fields[-1].code += child.text or ""
            elif tag == f"{W}t":
                text = self._text(child.text or "", properties)
                text = re.sub(r"\S", BLACKED_OUT, text) if colour else text
            elif (emoji := child.find("*/{*}symEx")) is not None:
                text = chr(int(emoji.xpath("string(@*[local-name() = 'char'])"), 16))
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
                # White text still takes up room, and so parts the words around it.
                is_gap = colour == _WHITE and paragraph.pieces and paragraph.pieces[-1][-1:].strip()
                paragraph.pieces += [text] if is_shown else [" "] if is_gap else []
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

    def _colour_that_hides(self, run: Any, paragraph: _Paragraph) -> str | None:
        """Black or white, if the run has that colour both itself and behind it."""
        properties = find(run, "rPr")

        def setting(name: str) -> Any:
            styled = (
                self._styles.setting(each, "rPr", name) for each in (value(properties, "rStyle"), paragraph.style)
            )
            return next((each for each in (find(properties, name), *styled) if each is not None), None)

        colour = (value(setting("color")) or "auto").upper()
        if (highlight := value(properties, "highlight") or "none") != "none":
            behind = {"black": _BLACK, "white": _WHITE}.get(highlight)
            return behind if behind == colour.replace("AUTO", _BLACK) else None
        if colour not in (_BLACK, _WHITE):
            return None
        for shading in (
            setting("shd"),
            find(paragraph.properties, "shd"),
            self._styles.setting(paragraph.style, "pPr", "shd"),
        ):
            if shading is not None and value(shading) not in ("clear", "nil"):
                return None
            if shading is not None and (fill := shading.get(f"{W}fill", "auto").upper()) != "AUTO":
                return colour if fill == colour else None
        is_on_paper = next(run.iterancestors(f"{W}tc", f"{W}txbxContent"), None) is None
        return colour if colour == _WHITE and is_on_paper and not self._package.has_backdrop else None

    def _drawn(self, element: Any) -> Iterator[_Line]:
        for each in drawn(element, self._package):
            if isinstance(each, str):
                yield _Line(each)
            elif isinstance(each, Scan):
                yield from self._part(each.link)
            else:
                outer, self._fields = self._fields, []
                yield from self._lines(each)
                self._fields = outer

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
        if button := re.match(r"MACROBUTTON\s+\S+\s+(.*)", code):
            return button[1]
        # With the name of a list or a number to start at, it does not go on from its paragraph's number.
        if (own := paragraph.number) and (plain := re.fullmatch(r"LISTNUM\s*(?:\\l\s*(\d))?\s*(?:\\\*.*)?", code)):
            number = self._numbering.next(own.list_id, int(plain[1]) - 1 if plain[1] else own.depth + 1)
            return number.label if number else ""
        if code.startswith("EQ "):
            return f"[Equation: {code[3:]}]"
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
