"""A chart's frame, fonts and files. Each row is a model, and each panel runs from 0 to 100."""

import io
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from legal_assets.core.cells import printable

INK = "#1f2933"

# DejaVu Sans comes with matplotlib and has German, but no Chinese.
_LATIN_FONT = "DejaVu Sans"
_CHINESE_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Source Han Sans SC",
    "PingFang SC",
    "Hiragino Sans GB",
    "Microsoft YaHei",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
    "Arial Unicode MS",
)
_LONGEST_LABEL = 48
# In inches.
_CHARACTER_WIDTH, _TITLE_CHARACTER_WIDTH = 0.072, 0.1
_PNG_DPI = 150


class Canvas:
    def __init__(
        self, title: str, labels: Sequence[str], width: float, row_height: float, panel_titles: Sequence[str] = ("",)
    ) -> None:
        title, labels = printable(title), [_shortened(label) for label in labels]
        self._text = "".join([title, *labels, *panel_titles])
        # Margins are worked out here, as matplotlib's own layout would draw each chart twice.
        left = 0.3 + _CHARACTER_WIDTH * max(map(_columns, labels))
        top, bottom = 0.65 if any(panel_titles) else 0.42, 0.62
        size = (
            max(left + width + 0.55, 0.3 + _TITLE_CHARACTER_WIDTH * _columns(title)),
            top + row_height * len(labels) + bottom,
        )
        with _style():
            self._figure = Figure(figsize=size)
            self._figure.subplots_adjust(left / size[0], bottom / size[1], 1 - 0.55 / size[0], 1 - top / size[1], 0.15)
            self._figure.text(0.12 / size[0], 1 - 0.26 / size[1], title, fontsize=11.5)
            self.panels = list(self._figure.subplots(1, len(panel_titles), squeeze=False)[0])
            for axes, panel_title in zip(self.panels, panel_titles, strict=True):
                axes.set(xlim=(0, 100), ylim=(len(labels) - 0.5, -0.5), xticks=range(0, 101, 25), yticks=[])
                axes.set_title(panel_title, fontsize=9)
                axes.grid(axis="x", color="#dde2e8", linewidth=0.7)
                axes.set_axisbelow(True)
                axes.spines[:].set_visible(False)
                axes.tick_params(length=0)
            self.panels[0].set_yticks(range(len(labels)), labels)

    def add_key(self, handles: Sequence[Artist]) -> None:
        with _style():
            self._figure.legend(
                handles=handles,
                loc="lower center",
                ncols=len(handles),
                frameon=False,
                fontsize=8,
                handlelength=1.3,
                handletextpad=0.5,
                columnspacing=1.1,
            )

    def svg(self) -> str:
        """Text stays text, so the viewer's fonts draw it, whatever this machine has."""
        file = io.StringIO()
        with _style():
            self._figure.savefig(file, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
        document = file.getvalue()
        return document[document.index("<svg") :]

    def png(self) -> bytes:
        file = io.BytesIO()
        with _style():
            self._figure.savefig(file, format="png", dpi=_PNG_DPI)
        return file.getvalue()

    def characters_without_font(self) -> set[str]:
        """Those that a PNG would show as boxes."""
        fonts = [font_manager.get_font(font_manager.findfont(name)) for name in _fonts() if name != "sans-serif"]
        return {each for each in self._text if not any(font.get_char_index(ord(each)) for font in fonts)}


@cache
def _fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    return [_LATIN_FONT, *[name for name in _CHINESE_FONTS if name in installed][:1], "sans-serif"]


@contextmanager
def _style() -> Iterator[None]:
    settings: dict[Any, Any] = {
        "font.family": _fonts(),
        "font.size": 9,
        "text.color": INK,
        # A name with two dollar signs is no formula.
        "text.parse_math": False,
        "text.usetex": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "legal-assets",
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def _shortened(label: str) -> str:
    label, half = printable(" ".join(label.split())), _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[: half - 9]}…{label[-half - 8 :]}"


def _columns(text: str) -> float:
    """A text's width in small Latin letters."""
    return sum(1.8 if unicodedata.east_asian_width(each) in "WF" else 1.2 if each.isupper() else 1 for each in text)
