"""What a Word document shows beside its text: text boxes, diagrams, pictures, charts and embedded files."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from lxml import etree

from legal_assets.documents.outline import UnreadableError
from legal_assets.documents.word_package import FALLBACK, Package, R
from legal_assets.documents.word_styles import W

_A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
# In square inches: most of the space within a page's margins, and more than a logo or a signature takes.
_SCAN_AREA, _FIGURE_AREA = 0.4 * 8.5 * 11, 8
_TO_AN_INCH = {"in": 1, "pt": 72, "cm": 2.54, "mm": 25.4, "px": 96, "emu": 914_400}
_PROGRAMS_WITH_TEXT = ("Excel.", "Word.Document", "Equation.", "Acro")


class Scan(NamedTuple):
    link: str


def drawn(element: Any, package: Package) -> Iterator[Any]:
    """Each is a line of text, a Scan, or the element that holds a text box's paragraphs."""
    name = etree.QName(element).localname
    if name == "txbxContent":
        yield element
    elif name == "textpath" and element.get("string"):
        yield element.get("string")
    elif name == "relIds" and _is_in_body(element) and (link := package.links.get(element.get(f"{R}dm"))):
        yield from filter(None, ("".join(each.itertext(f"{_A}t")) for each in package.xml(link[1]).iter(f"{_A}p")))
    elif name == "chart":
        yield "[Chart: not read]"
    elif name == "object" and _is_in_body(element):
        yield from _embedded(element)
    elif name in ("blip", "imagedata") and _is_in_body(element):
        its_id, area = element.get(f"{R}embed") or element.get(f"{R}id"), _area(element)
        if area >= _SCAN_AREA and its_id in package.links:
            yield Scan(its_id)
        elif area >= _FIGURE_AREA:
            yield "[Picture: not read]"
    elif element.tag != FALLBACK:
        for child in element:
            yield from drawn(child, package)


def _is_in_body(element: Any) -> bool:
    return next(element.iterancestors(f"{W}body"), None) is not None


def _embedded(element: Any) -> Iterator[str]:
    if (control := element.find(f"{W}control")) is not None:
        raise UnreadableError(f"holds the ActiveX control {control.get(f'{W}name')}, which is not read. Save it as PDF")
    for file in element.iter("{*}OLEObject"):
        if file.get("DrawAspect") != "Icon" and file.get("ProgID", "").startswith(_PROGRAMS_WITH_TEXT):
            raise UnreadableError(f"shows an embedded file ({file.get('ProgID')}), which is not read. Save it as PDF")
        yield "[Embedded file: not read]"


def _area(picture: Any) -> float:
    """Files that began in Word's old format give the size as a style."""
    if (frame := next(picture.iterancestors("{*}inline", "{*}anchor"), None)) is not None:
        size = frame.find("{*}extent")
        sides = [] if size is None else [(size.get(side, 0), "emu") for side in ("cx", "cy")]
    else:
        style = picture.getparent().get("style", "")
        sides = re.findall(r"(?:^|;)\s*(?:width|height):\s*([\d.]+)(in|pt|cm|mm|px)", style)
    inches = [float(length) / _TO_AN_INCH[unit] for length, unit in sides]
    return inches[0] * inches[1] if len(inches) == 2 else 0
