"""A Word document's styles, and the numbers that its lists give to paragraphs."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from legal_assets.documents.symbols import BULLET, numeral, shown_in

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_LEVELS = 9


def find(element: Any, *names: str) -> Any:
    """The element at this path of children, or None."""
    for name in names:
        if element is None:
            break
        element = next(element.iterchildren(W + name), None)
    return element


def value(element: Any, *names: str) -> str | None:
    found = find(element, *names)
    return None if found is None else found.get(f"{W}val")


def is_on(switch: Any) -> bool:
    return switch is not None and switch.get(f"{W}val") not in ("0", "false", "off")


def font_of(properties: Any) -> str | None:
    fonts = find(properties, "rFonts")
    return None if fonts is None else fonts.get(f"{W}ascii") or fonts.get(f"{W}hAnsi")


class Styles:
    def __init__(self, root: Any) -> None:
        self._by_id = {} if root is None else {each.get(f"{W}styleId"): each for each in root.iter(f"{W}style")}
        self._found: dict[tuple[str | None, ...], Any] = {}
        defaults = (name for name, each in self._by_id.items() if each.get(f"{W}default") in ("1", "true"))
        self.default = next((name for name in defaults if self._by_id[name].get(f"{W}type") == "paragraph"), None)

    def lineage(self, name: str | None) -> Iterator[str]:
        """The style, and then those that it is based on."""
        seen = set()
        while name is not None and name in self._by_id and name not in seen:
            seen.add(name)
            yield name
            name = value(self._by_id[name], "basedOn")

    def setting(self, name: str | None, *path: str) -> Any:
        if (name, *path) not in self._found:
            found = (find(self._by_id[each], *path) for each in self.lineage(name))
            self._found[name, *path] = next((each for each in found if each is not None), None)
        return self._found[name, *path]


@dataclass(frozen=True, slots=True)
class Number:
    # As it stands before the paragraph, such as `(b)`.
    label: str
    # With the numbers of the clauses above it, such as `2.2(b)`. Empty for a bullet.
    full: str
    list_id: str
    depth: int

    @property
    def place(self) -> str | None:
        return (self.full if re.match(r"[^\W\d]+\s|[§第]", self.full) else f"clause {self.full}") if self.full else None


class Numbering:
    """Counts the numbered paragraphs, in the order in which they are given."""

    def __init__(self, root: Any, styles: Styles) -> None:
        def by_id(tag: str) -> dict[str | None, Any]:
            return {} if root is None else {each.get(f"{W}{tag}Id"): each for each in root.iterchildren(W + tag)}

        self._styles, self._lists, self._definitions = styles, by_id("num"), by_id("abstractNum")
        self._known: dict[str, tuple[Any, dict[int, Any], dict[int, int]]] = {}
        # Lists that share a definition share its counters. Each holds the last number of a level, and its full form.
        self._counters: defaultdict[Any, dict[int, tuple[int, str]]] = defaultdict(dict)

    def of_paragraph(self, properties: Any, style: str | None) -> Number | None:
        list_id = value(properties, "numPr", "numId") or value(self._styles.setting(style, "pPr", "numPr", "numId"))
        if list_id is None or list_id not in self._lists:
            return None
        if (depth := value(properties, "numPr", "ilvl")) is not None:
            return self.next(list_id, int(depth))
        linked = {value(level, "pStyle"): depth for depth, level in self._list(list_id)[1].items()}
        by_style = int(value(self._styles.setting(style, "pPr", "numPr", "ilvl")) or 0)
        return self.next(list_id, by_style or next((linked[s] for s in self._styles.lineage(style) if s in linked), 0))

    def next(self, list_id: str, depth: int) -> Number | None:
        definition, levels, restarts = self._list(list_id)
        if (level := levels.get(depth)) is None:
            return None
        counters = self._counters[definition]
        for above in range(depth):
            if above not in counters:
                counters[above] = restarts.pop(above, self._start(list_id, above)), ""
        following = counters[depth][0] + 1 if depth in counters else self._start(list_id, depth)
        counters[depth] = restarts.pop(depth, following), ""
        for below in range(depth + 1, _LEVELS):
            if depth < int(value(levels.get(below), "lvlRestart") or below):
                counters.pop(below, None)

        pattern = value(level, "lvlText") or ""
        if value(level, "numFmt") == "bullet":
            sign = shown_in(font_of(find(level, "rPr")), pattern, BULLET)
            return Number(re.sub("^o$|[\ue000-\uf8ff]", BULLET, sign), "", list_id, depth)

        def shown(found: re.Match[str]) -> str:
            its_depth = int(found[1]) - 1
            # Newer formats stand in an element for newer programs, beside one that all can read.
            form = value(next(levels[its_depth].iter(f"{W}numFmt"), None)) if its_depth in levels else None
            if is_on(find(level, "isLgl")) and form != "decimalZero":
                form = None
            return numeral(counters[its_depth][0], form or "decimal") if its_depth in counters else ""

        label = re.sub(r"%([1-9])", shown, pattern)
        full = label.strip().rstrip(".:、") if "%" in pattern else ""
        first = min(map(int, re.findall(r"%([1-9])", pattern)), default=1) - 1
        parents = [its_full for its_depth, (_, its_full) in sorted(counters.items()) if its_depth < first and its_full]
        if full and parents:
            full = parents[-1] + (full if full.startswith(("(", "（")) else f"({full.rstrip(')')})")
        counters[depth] = counters[depth][0], full
        return Number("" if is_on(find(level, "rPr", "vanish")) else label, full, list_id, depth)

    def _start(self, list_id: str, depth: int) -> int:
        return int(value(self._list(list_id)[1].get(depth), "start") or 0)

    def _list(self, list_id: str) -> tuple[Any, dict[int, Any], dict[int, int]]:
        """Its definition, its levels, and the numbers at which it has yet to restart them."""
        if list_id not in self._known:
            definition = self._definitions.get(value(self._lists[list_id], "abstractNumId"))
            if link := value(definition, "numStyleLink"):
                linked = self._lists.get(value(self._styles.setting(link, "pPr", "numPr", "numId")))
                definition = self._definitions.get(value(linked, "abstractNumId"), definition)
            given = [*([] if definition is None else definition.iter(f"{W}lvl")), *self._lists[list_id].iter(f"{W}lvl")]
            restarts = {
                int(each.getparent().get(f"{W}ilvl", 0)): int(value(each) or 0)
                for each in self._lists[list_id].iter(f"{W}startOverride")
            }
            levels = {depth: each for each in given if 0 <= (depth := int(each.get(f"{W}ilvl", 0))) < _LEVELS}
            self._known[list_id] = definition, levels, restarts
        return self._known[list_id]
