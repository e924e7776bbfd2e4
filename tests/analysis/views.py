"""A report as a reader meets it: on a desktop and a phone, in both themes, and on paper."""

from contextlib import contextmanager
from typing import NamedTuple

import pypdfium2
from playwright.sync_api import expect


class View(NamedTuple):
    width: int
    theme: str
    is_printed: bool = False


VIEWS = {
    "desktop": View(1400, "light"),
    "dark desktop": View(1400, "dark"),
    "phone": View(390, "light"),
    "dark phone": View(390, "dark"),
    # As wide as A4 between its margins. The dark theme must not reach the paper.
    "print": View(703, "dark", is_printed=True),
}

# What keeps any text inside these elements from being read. The contrast is WCAG's.
_FAULTS = """(elements) => {
  const faults = new Set();
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const luminance = (colour) => channels(colour).slice(0, 3)
    .map((value) => (value /= 255) <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
    .reduce((sum, value, at) => sum + value * [0.2126, 0.7152, 0.0722][at], 0);
  const ancestors = (node) => (node ? [node, ...ancestors(node.parentElement)] : []);
  const screen = document.documentElement;
  if (screen.scrollWidth > screen.clientWidth) faults.add("the page is wider than the screen");
  for (const element of elements) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const holder = walker.currentNode.parentElement, text = walker.currentNode.data.trim().slice(0, 40);
      const range = document.createRange();
      range.selectNode(walker.currentNode);
      const box = range.getBoundingClientRect();
      if (!text || !box.height || !holder.checkVisibility()) continue;
      const styles = ancestors(holder).map((each) => getComputedStyle(each));
      const isOnScreen = matchMedia("screen").matches;
      if (box.height < (isOnScreen ? 11 : 8)) faults.add(`too small: ${text}`);
      // A wide table or chart may scroll sideways on a screen, and a line may end in an ellipsis.
      const frames = ancestors(holder).filter((each, at) => styles[at].overflowX !== "visible");
      const mayHide = (each) => getComputedStyle(each).textOverflow === "ellipsis" || each.matches(".scroll");
      const edges = [screen, ...frames].map((each) => each.getBoundingClientRect());
      const isCut = edges.some((edge) => box.left < edge.left - 1 || box.right > edge.right + 1);
      if (isCut && !(isOnScreen && frames.some(mayHide))) faults.add(`past the edge: ${text}`);
      if (holder.closest("svg, :disabled")) continue;
      const isSolid = (style) => style.opacity === "1" && (channels(style.color)[3] ?? 1) === 1;
      if (!styles.every(isSolid)) faults.add(`see-through: ${text}`);
      const ground = styles.map((style) => style.backgroundColor).find((colour) => channels(colour)[3] !== 0);
      const [dark, light] = [styles[0].color, ground ?? "rgb(255, 255, 255)"].map(luminance).sort((a, b) => a - b);
      if ((light + 0.05) / (dark + 0.05) < 4.5) faults.add(`too faint: ${text}`);
      if (!isOnScreen && luminance(styles[0].color) > 0.18) faults.add(`too faint on white paper: ${text}`);
    }
  }
  return [...faults];
}"""


def sheets(page, paper="A4"):
    document = pypdfium2.PdfDocument(page.pdf(format=paper))
    return [" ".join(sheet.get_textpage().get_text_range().split()) for sheet in document]


def squeezed(text):
    # pdfium marks a hyphen at the end of a line in this way.
    return "".join(text.replace("\ufffe", "-").split())


class Reader:
    """Clicks on a screen, and in the view `print` then prints what is open."""

    def __init__(self, page, view):
        self.page, self.view = page, view
        page.set_viewport_size({"width": view.width, "height": 800})
        page.emulate_media(color_scheme=view.theme)

    def sees(self, target, *texts):
        """The elements show these texts, and all that they show can be read."""
        found = self.page.locator(target) if isinstance(target, str) else target
        for text in texts:
            expect(found.filter(has_text=text).first).to_be_attached()
        with self._in_its_medium():
            expect(found.first).to_be_visible()
            shown, faults = [" ".join(found.all_inner_texts())], found.evaluate_all(_FAULTS)
        shown += [" ".join(sheets(self.page))] if self.view.is_printed else []
        faults += [f"not shown: {text}" for text in texts if any(squeezed(text) not in squeezed(s) for s in shown)]
        assert not faults, faults

    def sees_names_beside_scores(self, rows):
        """Each row's name and first score are in view together, with no scrolling sideways."""
        with self._in_its_medium():
            found = self.page.locator(rows).all()
            pairs = [[row.locator(part).first.bounding_box() for part in ("th", ".score")] for row in found]
        assert pairs and all(abs(name["y"] - score["y"]) < 50 for name, score in pairs)
        assert all(box["x"] >= 0 and box["x"] + box["width"] <= self.view.width for pair in pairs for box in pair)

    @contextmanager
    def _in_its_medium(self):
        if self.view.is_printed:
            self.page.evaluate("dispatchEvent(new Event('beforeprint'))")
            self.page.emulate_media(media="print")
        yield
        if self.view.is_printed:
            self.page.emulate_media(media="null")
            self.page.evaluate("dispatchEvent(new Event('afterprint'))")
