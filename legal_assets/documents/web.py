"""HTML as a browser shows it."""

import codecs
import re
from collections.abc import Iterator
from typing import Any

from lxml import etree, html

from legal_assets.core.records import Document
from legal_assets.core.regexes import lazy_regex
from legal_assets.documents.outline import MERGED_UP, Cell, Outline, UnreadableError, raised, table_lines
from legal_assets.documents.symbols import BULLET, TICKED, UNTICKED, numeral, shown_in

_NOT_SHOWN = {"head", "title", "script", "style", "template", "noscript", "del", "s", "strike", "xml"}
_BLOCK = lazy_regex(
    r"p|div|h[1-6]|[oud]l|li|d[td]|blockquote|pre|section|article|header|footer|main|nav|aside|address|form|fieldset"
    r"|legend|figure|figcaption|caption|center|hr|details|summary|t[rdh]"
)
_HIDING = {"display": "none", "visibility": "hidden", "text-decoration": "line-through", "mso-hide": "all"}
_NUMBER_FORMATS = {
    **dict.fromkeys(("a", "lower-alpha", "lower-latin"), "lowerLetter"),
    **dict.fromkeys(("A", "upper-alpha", "upper-latin"), "upperLetter"),
    **dict.fromkeys(("i", "lower-roman"), "lowerRoman"),
    **dict.fromkeys(("I", "upper-roman"), "upperRoman"),
    "none": "none",
}
# The edge of a block. Several in a row end one line, unlike <br>.
_EDGE = "\0"
_MOST_SPAN = 1000


def declared_encoding(start: bytes) -> str | None:
    """As a page names it. Browsers read Latin-1 as Windows' wider form of it."""
    found = re.search(rb"""(?i)<meta[^>]+charset=["']?([\w-]+)""", start)
    try:
        name = codecs.lookup(found[1].decode()).name if found else None
    except LookupError:
        return None
    return {"iso8859-1": "cp1252", "gb2312": "gb18030", "ascii": None, "utf-8": None, "utf-16": None}.get(
        name or "", name
    )


def read_html(markup: str) -> Document:
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    # Browsers show what follows the end of the page, where mail servers add their notices.
    root = etree.fromstring(re.sub(rf"(?i){_EDGE}|</(?:body|html)\s*>", "", markup).encode(), parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise UnreadableError(f"is HTML that cannot be read to its end ({parser.error_log.last_error.message})")
    outline = Outline()
    if root is not None:
        _drop_plain_fonts(root)
    for line in _Page(root).text(root).split("\n") if root is not None else ():
        outline.add_paragraph(line)
    return outline.document()


def _drop_plain_fonts(root: Any) -> None:
    """Old filings never close these tags, which then nest too deep to follow."""
    for font in _all(root, "font"):
        if set(font.attrib) <= {"size", "color", "face"} and shown_in(font.get("face"), "a") == "a":
            font.tag = "plain-font"
    etree.strip_tags(root, "plain-font")


class _Page:
    def __init__(self, root: Any) -> None:
        """Of the style sheets, only rules for a tag, a class or an id are followed, and none within @media."""
        sheets = re.sub(r"(?s)/\*.*?\*/|<!--|-->", "", " ".join(each.text or "" for each in _all(root, "style")))
        self._rules: dict[str, str] = {}
        depth, selectors = 0, ""
        for text, brace in re.findall(r"([^{}]*)([{}]|$)", sheets):
            if brace == "{":
                depth, selectors = depth + 1, "" if depth else text
            elif brace:
                depth = max(depth - 1, 0)
                for selector in map(str.strip, selectors.split(",")):
                    self._rules[selector] = f"{self._rules.get(selector, '')};{text}"
                selectors = ""

    def text(self, element: Any) -> str:
        return _lines(self._content(element, False))

    def _style(self, element: Any) -> str:
        names = [f".{name}" for name in element.get("class", "").split()] + [f"#{element.get('id')}"]
        selectors = (element.tag, *names, *(element.tag + name for name in names))
        return ";".join([*(self._rules.get(each, "") for each in selectors), element.get("style", "")])

    def _is_shown(self, element: Any) -> bool:
        if not isinstance(element.tag, str) or element.tag in _NOT_SHOWN or "hidden" in element.attrib:
            return False
        # Of several values for one property, the last holds.
        found = dict(re.findall(r"(?<![a-z-])([a-z-]+?)(?:-line)?\s*:\s*([^;]*)", self._style(element).lower()))
        return not any(hiding in found.get(name, "") for name, hiding in _HIDING.items())

    def _content(self, element: Any, keeps_lines: bool) -> str:
        def own(text: str | None) -> str:
            return (text or "").replace(" ", "\xa0") if keeps_lines else re.sub(r"[ \t\r\n\f]+", " ", text or "")

        parts, number = [own(element.text)], _integer(element.get("start"), 1)
        for child in element:
            if self._is_shown(child):
                text = self._element(child, keeps_lines)
                if child.tag == "li":
                    number = _integer(child.get("value"), number)
                    text = f"{_EDGE}{self._marker(element, number)} {text.lstrip(_EDGE + ' ')}"
                parts.append(text)
            number += child.tag == "li"
            parts.append(own(child.tail))
        return "".join(parts)

    def _marker(self, listing: Any, number: int) -> str:
        styled = re.findall(r"list-style(?:-type)?\s*:\s*([\w-]+)", self._style(listing))
        form = _NUMBER_FORMATS.get(styled[-1] if styled else listing.get("type", ""), "decimal")
        return "" if form == "none" else f"{numeral(number, form)}." if listing.tag == "ol" else BULLET

    def _element(self, element: Any, keeps_lines: bool) -> str:
        tag = element.tag
        if tag == "br":
            return "\n"
        if tag == "table":
            return _EDGE + _EDGE.join(self._table(element)) + _EDGE
        if tag == "input":
            if (kind := element.get("type", "text").lower()) in ("checkbox", "radio"):
                return f" {TICKED if 'checked' in element.attrib else UNTICKED} "
            return "" if kind in ("hidden", "password") else f" {element.get('value', '')} "
        if tag == "select":
            options = list(element.iter("option"))
            chosen = [each for each in options if "selected" in each.attrib] or options[:1]
            return f" {', '.join(map(self.text, chosen))} "
        text = self._content(element, keeps_lines or tag in ("pre", "textarea"))
        # Filings with the SEC set their tick boxes in Wingdings.
        font = re.search(r"font-family\s*:\s*['\"]?([\w ]+)", element.get("style", ""), re.I)
        # The bar beside an earlier message tells its words from those of the reply.
        if tag == "blockquote" and (element.get("type") == "cite" or "gmail_quote" in element.get("class", "")):
            return _EDGE + _EDGE.join(f"> {line}" for line in _lines(text).split("\n")) + _EDGE
        if _BLOCK.fullmatch(tag):
            return _EDGE + text + _EDGE
        return raised(text) if tag == "sup" else shown_in(font[1].strip() if font else element.get("face"), text)

    def _table(self, table: Any) -> Iterator[str]:
        yield from map(self.text, table.iterchildren("caption"))
        rows: list[list[Cell]] = []
        # By column, a cell that reaches down from above, and the last row that it covers.
        above: dict[int, tuple[Cell, int]] = {}
        for row in self._within(table, "tr"):
            cells = [cell for cell, last in above.values() if last >= len(rows)]
            taken, column = {cell.column: cell.span for cell in cells}, 0
            for element in self._within(row, "td", "th", shown=False):
                while column in taken:
                    column += taken[column]
                span, height = (min(max(_integer(element.get(n), 1), 1), _MOST_SPAN) for n in ("colspan", "rowspan"))
                text = self.text(element) if self._is_shown(element) else ""
                cells.append(Cell(text, column, span))
                above[column] = Cell(MERGED_UP if text else "", column, span), len(rows) + height - 1
                column += span
            rows.append(cells)
        # A table with one column, or with tables in its only row of several cells, lays out a page and holds no data.
        if sum(len(row) > 1 for row in rows) < 1 + (len(_all(table, "table")) > 1):
            yield from (cell.text for row in rows for cell in row if cell.text != MERGED_UP)
        else:
            yield from (line.replace(" ", "\xa0") for line in table_lines(rows))

    def _within(self, element: Any, *tags: str, shown: bool = True) -> Iterator[Any]:
        for child in element:
            if child.tag in tags and (not shown or self._is_shown(child)):
                yield child
            elif self._is_shown(child) and child.tag != "table":
                yield from self._within(child, *tags, shown=shown)


def _lines(content: str) -> str:
    text = re.sub(rf"[ {_EDGE}]*{_EDGE}[ {_EDGE}]*", _EDGE, re.sub(" +", " ", content))
    return re.sub(rf" ?(?:\n{_EDGE}|[\n{_EDGE}]) ?", "\n", text).replace("\xa0", " ").strip()


def _all(root: Any, tag: str) -> list[Any]:
    return [] if root is None else list(root.iter(tag))


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"\s*-?[0-9]{1,9}\s*", text) else default
