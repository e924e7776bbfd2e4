"""What a PDF page draws: its pictures and shapes, the text that cannot be seen, and tick boxes made of lines."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from legal_assets.documents.page_layout import Bands, Box
from legal_assets.documents.symbols import TICKED, UNTICKED

THICKEST_RULE = 2.5
# So many shapes on a page without visible text are letters that were turned into outlines.
OUTLINED_LETTERS = 40
# Shades run from 0, black, to 255. Two that are nearer than this look the same.
_WHITE, _DARK, _BLACK, _SAME_SHADE = 255, 160, 24, 16
_PALE, _FLAT = 200, 0.05
_TICK_BOX_SIDES, _SQUARE_SEGMENTS = (6, 18), (4, 5, 6)


@dataclass(frozen=True, slots=True)
class _Object:
    handle: Any
    # Of the forms that it lies in.
    matrix: Any
    # A later one is drawn over an earlier one.
    order: int


class Drawing:
    """Its boxes are those of the page as it is shown."""

    def __init__(self, page: Any) -> None:
        self._page, self._edges, self._rotation = page, page.get_bbox(), page.get_rotation()
        self.width, self.height = page.get_size()
        self._scale = min(2, 2000 / max(self.width, self.height, 1))
        self._texts: list[_Object] = []
        self._paths: list[_Object] = []
        self.pictures: list[Box] = []
        self._survey(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, None)
        self.shapes = list(map(self._bounds, self._paths))
        self.rules = [each for each in self.shapes if each.height <= THICKEST_RULE < each.width]

    def _survey(self, parent: Any, count: Callable[..., int], child: Callable[..., Any], matrix: Any) -> None:
        for index in range(count(parent)):
            kind = raw.FPDFPageObj_GetType(each := child(parent, index))
            found = _Object(each, matrix, len(self._texts) + len(self._paths))
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self._texts.append(found)
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self._paths.append(found)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self.pictures.append(self._bounds(found))
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                raw.FPDFPageObj_GetMatrix(each, own := raw.FS_MATRIX())
                inner = pdfium.PdfMatrix.from_raw(own).multiply(matrix or pdfium.PdfMatrix())
                self._survey(each, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, inner)

    def _bounds(self, drawn: _Object) -> Box:
        raw.FPDFPageObj_GetBounds(drawn.handle, *(bounds := [ctypes.c_float() for _ in range(4)]))
        sides = [side.value for side in bounds]
        return self.box(*(drawn.matrix.on_rect(*sides) if drawn.matrix else sides))

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        """From the PDF's own coordinates."""
        left, right, bottom, top = min(left, right), max(left, right), min(bottom, top), max(bottom, top)
        west, south, east, north = self._edges
        if self._rotation == 0:
            return Box(left - west, north - top, right - west, north - bottom)
        if self._rotation == 90:
            return Box(bottom - south, left - west, top - south, right - west)
        if self._rotation == 180:
            return Box(east - right, bottom - south, east - left, top - south)
        return Box(north - top, east - right, north - bottom, east - left)

    def has_invisible_text(self) -> bool:
        return any(map(_is_invisible, self._texts))

    def dark_pixels(self, within: Box, apart_from: Sequence[Box]) -> int:
        dark = self._shades < _DARK
        for each in apart_from:
            dark[self._pixels(each, margin=1.5)] = False
        return int(dark[self._pixels(within)].sum())

    def is_dark(self, box: Box) -> bool:
        return self._dark_share(box) > 0.9

    def is_mostly_black(self, box: Box) -> bool:
        return self._dark_share(box, _BLACK) > 0.5

    def _dark_share(self, box: Box, darker_than: int = _DARK) -> float:
        shades = self._shades[self._pixels(box)]
        return float((shades < darker_than).sum() / max(shades.size, 1))

    def is_pale(self, shape: Box) -> bool:
        path = self._paths_by_box[id(shape)]
        return _shade(path, is_outline=_draw_mode(path)[1]) >= _PALE

    def is_beneath_text(self, stroke: Box) -> bool:
        """Whether it is a shape that was drawn before the text that lies on it."""
        if (path := self._paths_by_box.get(id(stroke))) is None:
            return False
        return not any(
            box.top < stroke.middle < box.bottom and box.overlaps(stroke)
            for text, box in zip(self._texts, self._text_boxes, strict=True)
            if text.order < path.order
        )

    @cached_property
    def _paths_by_box(self) -> dict[int, _Object]:
        return {id(box): path for path, box in zip(self._paths, self.shapes, strict=True)}

    @cached_property
    def _text_boxes(self) -> list[Box]:
        return list(map(self._bounds, self._texts))

    @cached_property
    def _shades(self) -> Any:
        return self._render()

    def _render(self) -> Any:
        return self._page.render(scale=self._scale, grayscale=True).to_numpy().astype("int16")

    def _pixels(self, box: Box, margin: float = 0) -> tuple[slice, ...]:
        ends = ((box.top - margin, box.bottom + margin), (box.left - margin, box.right + margin))
        return tuple(slice(*(max(round(self._scale * at), 0) for at in (start, end + 0.5))) for start, end in ends)

    def unseen(self, letters: Any, covers: Sequence[Box]) -> set[int]:
        """By their index, the letters that are covered or have the colour behind them. `covers` lie over the page."""
        if not (doubtful := list(self._maybe_unseen(covers))):
            return set()
        # A shape may be a frame or translucent, so the page is drawn with and without the text.
        shown = self._shades
        for each in doubtful:
            raw.FPDFPageObj_SetIsActive(each.handle, False)
        differs = abs(shown - self._render()) > _SAME_SHADE
        for each in doubtful:
            raw.FPDFPageObj_SetIsActive(each.handle, True)
        addresses = {_address(each.handle) for each in doubtful}
        return {
            index
            for index in range(letters.count_chars())
            if _address(raw.FPDFText_GetTextObject(letters, index)) in addresses
            and not chr(raw.FPDFText_GetUnicode(letters, index)).isspace()
            and not differs[self._pixels(box := self.box(*letters.get_charbox(index)))].any()
            # A letter for which this computer has no font is flat, and is drawn in neither picture.
            and (box.height > _FLAT or self.is_dark(box))
        }

    def _maybe_unseen(self, covers: Sequence[Box]) -> Iterator[_Object]:
        first = self._texts[0].order if self._texts else 0
        areas = [
            (box, path.order, shade)
            for path, box in zip(self._paths, self.shapes, strict=True)
            if min(box.height, box.width) > THICKEST_RULE and _draw_mode(path)[0]
            if (shade := _shade(path)) != _WHITE or path.order > first
        ] + [(box, len(self._texts) + len(self._paths), _WHITE) for box in covers]
        bands = Bands([area for area, _, _ in areas])
        for text in self._texts:
            shade, is_invisible = _shade(text), _is_invisible(text) and len(self.shapes) < OUTLINED_LETTERS
            if not (areas or is_invisible or _WHITE - shade < _SAME_SHADE):
                continue
            box = self._bounds(text)
            # Text that lies on a picture may be a scanner's reading of it.
            if any(map(box.overlaps, self.pictures)):
                continue
            near = [areas[at][1:] for at in bands.indexes_near(box) if box.overlaps(areas[at][0])]
            behind = [its_shade for _, its_shade in near] or [_WHITE]
            is_covered = any(order > text.order for order, _ in near)
            if is_invisible or is_covered or any(abs(shade - each) < _SAME_SHADE for each in behind):
                yield text

    def tick_boxes(self) -> list[Box]:
        """Small empty squares, and those with a mark in them, as a form has once it is printed to PDF."""
        found: list[Box] = []
        for path, box in zip(self._paths, self.shapes, strict=True):
            is_square = _TICK_BOX_SIDES[0] <= box.width <= _TICK_BOX_SIDES[1] and abs(box.width - box.height) < 1.5
            if not is_square or raw.FPDFPath_CountSegments(path.handle) not in _SQUARE_SEGMENTS:
                continue
            inset = max(box.width / 4, 2.5)
            inside = Box(box.left + inset, box.top + inset, box.right - inset, box.bottom - inset)
            if _draw_mode(path)[1] and not any(map(inside.overlaps, found)) and not self.is_dark(inside):
                mark = TICKED if self._dark_share(inside) > 0.04 else UNTICKED
                found.append(Box(box.left, box.top, box.right, box.bottom, mark))
        return found


def _address(handle: Any) -> int | None:
    return ctypes.cast(handle, ctypes.c_void_p).value


def _is_invisible(text: _Object) -> bool:
    return bool(raw.FPDFTextObj_GetTextRenderMode(text.handle) == raw.FPDF_TEXTRENDERMODE_INVISIBLE)


def _shade(drawn: _Object, *, is_outline: bool = False) -> int:
    """Of its fill or its outline, on white paper."""
    red, green, blue, opacity = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(_WHITE)
    colour_of = raw.FPDFPageObj_GetStrokeColor if is_outline else raw.FPDFPageObj_GetFillColor
    colour_of(drawn.handle, red, green, blue, opacity)
    return _WHITE - (_WHITE - (red.value + green.value + blue.value) // 3) * opacity.value // _WHITE


def _draw_mode(path: _Object) -> tuple[bool, bool]:
    """Whether it is filled, and whether its outline is drawn."""
    raw.FPDFPath_GetDrawMode(path.handle, filled := ctypes.c_int(), stroked := ctypes.c_int())
    return bool(filled.value), bool(stroked.value)
