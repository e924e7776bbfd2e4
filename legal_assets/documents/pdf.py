"""A PDF's pages as they are seen: their text, the values of their forms, and by OCR what is only a picture."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from legal_assets.core.records import Document
from legal_assets.core.regexes import lazy_regex
from legal_assets.documents import page_layout as layout
from legal_assets.documents.ocr import DOTS_PER_INCH, MOST_PIXELS, Ocr
from legal_assets.documents.outline import Outline, UnreadableError, raised
from legal_assets.documents.page_drawing import OUTLINED_LETTERS, THICKEST_RULE, Drawing
from legal_assets.documents.page_layout import Box
from legal_assets.documents.page_tables import may_have_table, with_bars
from legal_assets.documents.symbols import BLACKED_OUT, TICKED, UNTICKED, shown_in
from legal_assets.files import limits

# Pictures on this share of a page make it a scan. So do those on the smaller share, if they far outweigh its text.
_SCAN_SHARE, _SMALL_SCAN_SHARE, _PICTURE_TO_TEXT = 0.5, 0.3, 5
_STAMP_CHARACTERS, _SPECK_PIXELS = 300, 180
_END_BYTES = 2**16
# What a font gives that does not say which letters it draws.
_NO_LETTER = lazy_regex("[\x00\x01\x03-\x08\x0e-\x1f\ufffd\ue000-\uf8ff]")
# What the boxes and ticks of Wingdings come out as.
_MAY_BE_TICK = lazy_regex(r"(?<!\w)[oqx¨ûüýþ](?!\w)|[\uf04f-\uf054\uf06f-\uf072\uf078\uf0a3\uf0a8\uf0fb-\uf0fe]")
_TICK_LETTERS = "xX✓✔✗✘×"
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


def read_pdf(content: bytes, ocr: Ocr) -> Document:
    # Such a file may still open, with its last pages blank.
    if b"%%EOF" not in content.rstrip(b"\0")[-_END_BYTES:]:
        raise UnreadableError("is a damaged PDF: its end is missing")
    try:
        with closing(pdfium.PdfDocument(content)) as file:
            if file.count_attachments() and b"/Collection" in content:
                raise UnreadableError("is a portfolio of other files. Save them one by one")
            return _read(file, ocr)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError("is encrypted. Save a copy without the password") from error
        raise UnreadableError(f"is a damaged PDF ({error})") from error


def _read(file: Any, ocr: Ocr) -> Document:
    if len(file) > limits.MAX_PAGES:
        raise UnreadableError(f"has {len(file):,} pages; the limit is {limits.MAX_PAGES:,}")
    if (form := file.get_formtype()) == raw.FORMTYPE_XFA_FULL:
        raise UnreadableError("is an XFA form, which only Adobe's programs show. Print it to a new PDF from there")
    if form:
        file.init_forms()
    outline, texts, scans = Outline(), {}, []
    for number in range(1, len(file) + 1):
        with closing(file[number - 1]) as handle:
            page = _Page(handle, file.formenv)
            if page.is_scan():
                scans.append(number)
                handle.set_rotation(page.rotation)
            else:
                texts[number] = page.text()
                outline.ocr |= page.has_ocr_layer
    if scans:
        texts |= ocr.read(scans, lambda number: _picture(file[number - 1]))
        outline.ocr = True
    for number, text in sorted(texts.items()):
        outline.add(text and f"{text}\n\n", f"page {number}")
    return outline.document()


def _picture(page: Any) -> Any:
    with closing(page):
        width, height = page.get_size()
        scale = min(DOTS_PER_INCH / 72, (MOST_PIXELS / max(width * height, 1)) ** 0.5)
        return page.render(scale=scale, grayscale=True).to_pil().copy()


class _Page:
    def __init__(self, page: Any, form: Any) -> None:
        self._page, self._form, self.rotation = page, form, page.get_rotation()
        self._letters = page.get_textpage()
        # A reader turns a page whose text lies on its side.
        if (upright := _upright_rotation(self._letters)) not in (None, self.rotation):
            page.set_rotation(upright)
            self._letters = page.get_textpage()
        self._drawn: str = self._letters.get_text_bounded().replace("\r\n", "\n").replace("\x02", "-").strip()
        self._drawing = Drawing(page)
        self._box, self._width, self._height = self._drawing.box, self._drawing.width, self._drawing.height

    @cached_property
    def _runs(self) -> list[Box]:
        return [self._box(*self._letters.get_rect(index)) for index in range(self._letters.count_rects())]

    @cached_property
    def has_ocr_layer(self) -> bool:
        """Scanners lay the text that they read over the picture, unseen."""
        return bool(self._drawing.pictures) and self._drawing.has_invisible_text() and len(self._drawn.split()) > 2

    def is_scan(self) -> bool:
        if not self._drawn:
            return bool(self._drawing.pictures) or len(self._drawing.shapes) >= OUTLINED_LETTERS
        if 3 * len(_NO_LETTER.findall(self._drawn)) > len(self._drawn):
            return True
        page, covered = self._width * self._height, _area(self._drawing.pictures)
        least = min(_SCAN_SHARE * page, max(_SMALL_SCAN_SHARE * page, _PICTURE_TO_TEXT * _area(self._runs)))
        return covered >= least and not (self.has_ocr_layer or self._is_on_letterhead())

    def _is_on_letterhead(self) -> bool:
        """Whether the text takes up much of the page, and the picture shows nothing dark between its lines."""
        top, bottom = min(each.top for each in self._runs), max(each.bottom for each in self._runs)
        if bottom - top < self._height / 3 or len(self._drawn) <= _STAMP_CHARACTERS:
            return False
        left, right = min(each.left for each in self._runs), max(each.right for each in self._runs)
        typed = [*self._runs, *self._drawing.rules]
        return self._drawing.dark_pixels(Box(left, top, right, bottom), apart_from=typed) < _SPECK_PIXELS

    def text(self) -> str:
        """As the PDF draws it, unless that is not what a reader sees."""
        drawing, (values, strokes, covers) = self._drawing, self._annotations()
        runs = layout.Bands(self._runs if drawing.rules else ())
        crossing = (rule for rule in drawing.rules if any(_runs_through(rule, run) for run in runs.near(rule)))
        # Shading is often drawn in thin strips.
        strokes += [rule for rule in crossing if not (drawing.is_pale(rule) and drawing.is_beneath_text(rule))]
        unseen = drawing.unseen(self._letters, covers)
        boxes = [each for each in drawing.tick_boxes() if not any(map(each.overlaps, values))]
        if not (values or strokes or unseen or boxes or self._ticks or self._may_be_misread()):
            return self._drawn
        letters = list(self._boxed_letters(unseen))
        gone = {id(each) for stroke in strokes for each in _struck_by(stroke, letters, drawing)}
        for box in boxes:
            inside = [each for each in letters if each.text.strip() and _is_within(each, box)]
            if all(each.text in _TICK_LETTERS for each in inside) and any(map(box.shares_row, self._runs)):
                values.append(box)
                gone |= set(map(id, inside))
        has_powers = _raise_digits(letters)
        drawn = layout.phrases(_words([each for each in letters if id(each) not in gone]))
        ordered, late = layout.without_late_values(layout.in_columns(drawn, drawing.rules, self._width))
        filled = layout.with_values(ordered, values + late)
        is_changed = values or late or gone or unseen or has_powers or self._ticks or ordered != drawn
        return with_bars(filled, drawing.shapes) or (layout.as_text(filled) if is_changed else self._drawn)

    def _may_be_misread(self) -> bool:
        """Quick tests, which most pages fail, for a printed form, columns, a table or a raised digit."""
        spans, shapes = list(map(layout.span, layout.phrases(self._runs))), self._drawing.shapes
        return bool(
            (layout.BLANK.search(self._drawn) and layout.returns_to_a_row(spans))
            or layout.may_mix_columns(spans, self._width)
            or (may_have_table(spans, shapes) and may_have_table(self._spans_with_text(), shapes))
            or any(
                _is_raised(run, before)
                and re.search(r"\d[.,]?\n\d", f"{self._text_of_run(at - 1)}\n{self._text_of_run(at)}")
                for at, (before, run) in enumerate(pairwise(self._runs), 1)
            )
        )

    def _text_of_run(self, index: int) -> str:
        return " ".join(self._letters.get_text_bounded(*self._letters.get_rect(index)).split())

    def _spans_with_text(self) -> list[Box]:
        runs = [replace(run, text=self._text_of_run(index)) for index, run in enumerate(self._runs)]
        return list(map(layout.span, layout.phrases(runs)))

    @cached_property
    def _ticks(self) -> dict[int, str]:
        """By their index among the letters, those that their font shows as a box or a tick."""
        if not _MAY_BE_TICK.search(self._drawn):
            return {}
        codes = (raw.FPDFText_GetUnicode(self._letters, index) for index in range(self._letters.count_chars()))
        ticks, name = {}, ctypes.create_string_buffer(256)
        for found in _MAY_BE_TICK.finditer("".join(map(chr, codes))):
            raw.FPDFText_GetFontInfo(self._letters, found.start(), name, len(name), None)
            if font := re.search(rb"Wingdings[ -]?(2?)", name.value):
                ticks[found.start()] = shown_in("Wingdings 2" if font[1] else "Wingdings", found[0], found[0])
        return ticks

    def _boxed_letters(self, unseen: set[int]) -> Iterator[Box]:
        for index in range(self._letters.count_chars()):
            box = self._box(*self._letters.get_charbox(index, loose=True))
            box.text = chr(raw.FPDFText_GetUnicode(self._letters, index)).replace("\x02", "-").replace("\ufffe", "-")
            box.text = self._ticks.get(index, box.text)
            if index in unseen:
                box.text = BLACKED_OUT if self._drawing.is_dark(self._box(*self._letters.get_charbox(index))) else " "
            if box.text.isspace() or (0 <= box.middle <= self._height and box.right >= 0 and box.left <= self._width):
                yield box

    def _annotations(self) -> tuple[list[Box], list[Box], list[Box]]:
        """What is filled in or typed onto the page, the strokes that strike out text, and what may cover text."""
        values, strokes, covers = list[Box](), list[Box](), list[Box]()
        for index in range(raw.FPDFPage_GetAnnotCount(self._page)):
            note = raw.FPDFPage_GetAnnot(self._page, index)
            kind = None if raw.FPDFAnnot_GetFlags(note) & _UNSEEN else raw.FPDFAnnot_GetSubtype(note)
            raw.FPDFAnnot_GetRect(note, rect := raw.FS_RECTF())
            box = self._box(rect.left, rect.bottom, rect.right, rect.top)
            # A caret holds the words that replace struck ones.
            if kind in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_CARET):
                typed = _string(raw.FPDFAnnot_GetStringValue, note, b"Contents")
                box.text = " ".join((self._value(note) if kind == raw.FPDF_ANNOT_WIDGET else typed).split())
                values += [box] if box.text else []
            elif kind == raw.FPDF_ANNOT_SQUARE:
                covers.append(box)
            elif kind == raw.FPDF_ANNOT_HIGHLIGHT:
                # PDFium paints some programs' highlights opaque, but only a black one is meant to hide its text.
                covers += filter(self._drawing.is_mostly_black, list(self._marked_lines(note)) or [box])
            elif kind == raw.FPDF_ANNOT_STRIKEOUT:
                strokes += self._marked_lines(note)
            raw.FPDFPage_CloseAnnot(note)
        return values, strokes, covers

    def _marked_lines(self, note: Any) -> Iterator[Box]:
        for line in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
            raw.FPDFAnnot_GetAttachmentPoints(note, line, quad := raw.FS_QUADPOINTSF())
            across, up = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
            yield self._box(min(across), min(up), max(across), max(up))

    def _value(self, widget: Any) -> str:
        if self._form is None:
            # Pages that were copied out of a form keep their fields, but are no form any more.
            if state := _string(raw.FPDFAnnot_GetStringValue, widget, b"AS"):
                return UNTICKED if state == "Off" else TICKED
            return _string(raw.FPDFAnnot_GetStringValue, widget, b"V")
        kind = raw.FPDFAnnot_GetFormFieldType(self._form, widget)
        if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
            return TICKED if raw.FPDFAnnot_IsChecked(self._form, widget) else UNTICKED
        if kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
            options = range(raw.FPDFAnnot_GetOptionCount(self._form, widget))
            if chosen := [at for at in options if raw.FPDFAnnot_IsOptionSelected(self._form, widget, at)]:
                return ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, self._form, widget, at) for at in chosen)
        if kind in (raw.FPDF_FORMFIELD_PUSHBUTTON, raw.FPDF_FORMFIELD_SIGNATURE):
            return ""
        return _string(raw.FPDFAnnot_GetFormFieldValue, self._form, widget)


def _area(boxes: list[Box]) -> float:
    return sum(each.height * each.width for each in boxes)


def _upright_rotation(letters: Any) -> int | None:
    """The turn of the page at which most of its text runs from left to right."""
    count = letters.count_chars()
    sample = (at for at in range(0, count, count // 16 + 1) if chr(raw.FPDFText_GetUnicode(letters, at)).isalnum())
    turns = Counter(round(-math.degrees(raw.FPDFText_GetCharAngle(letters, at)) / 90) % 4 * 90 for at in sample)
    return next((turn for turn, times in turns.items() if times > turns.total() / 2), None)


def _is_within(letter: Box, box: Box) -> bool:
    return box.left < (letter.left + letter.right) / 2 < box.right and box.top < letter.middle < box.bottom


def _is_raised(text: Box, before: Box) -> bool:
    is_next = abs(text.left - before.right) < text.height / 2 and text.bottom > before.top - text.height
    return is_next and text.bottom < before.bottom - 0.2 * before.height


def _raise_digits(letters: list[Box]) -> bool:
    """Those that would join the number before them, so that $500² does not become $5002. True if there are any."""
    # The last digit on the line, as far as what has followed it reaches.
    number: Box | None = None
    found = False
    for letter in letters:
        if number and letter.text.isdecimal() and letter.height < 0.9 * number.height and _is_raised(letter, number):
            letter.text, number.right, found = raised(letter.text), letter.right, True
        elif number and letter.text in ".,":
            number.right = letter.right
        else:
            number = replace(letter) if letter.text.isdecimal() else None
    return found


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    buffer = ctypes.create_string_buffer(size := getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")


def _runs_through(stroke: Box, text: Box) -> bool:
    is_halfway = text.top + 0.3 * text.height < stroke.middle < text.top + 0.72 * text.height
    return is_halfway and text.height > THICKEST_RULE and stroke.left < text.right and text.left < stroke.right


def _struck_by(stroke: Box, letters: list[Box], drawing: Drawing) -> list[Box]:
    """None where the stroke goes on past the text, as the rule of a table does, or a blank that was typed onto."""
    crossed = (each for each in letters if _runs_through(stroke, each))
    struck = [each for each in crossed if stroke.left < (each.left + each.right) / 2 < stroke.right]
    if not any(each.text.isalnum() for each in struck):
        return []
    spare = (stroke.right - stroke.left) - (max(each.right for each in struck) - min(each.left for each in struck))
    fits = spare < struck[0].height / 2 or (spare < 2 * struck[0].height and not drawing.is_beneath_text(stroke))
    return struck if fits else []


def _words(letters: list[Box]) -> list[Box]:
    words: list[Box] = []
    is_open = False
    for letter in letters:
        if letter.text.isspace():
            is_open = False
        elif is_open and letter.shares_row(words[-1]) and letter.left >= words[-1].left:
            words[-1].text += letter.text
            words[-1].right = max(words[-1].right, letter.right)
        else:
            words.append(Box(letter.left, letter.top, letter.right, letter.bottom, letter.text))
            is_open = True
    return words
