"""Fonts, style and labels that all charts share."""

import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
from matplotlib import font_manager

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


def characters_without_font(text: str) -> set[str]:
    fonts = [font_manager.get_font(font_manager.findfont(name)) for name in _fonts() if name != "sans-serif"]
    return {each for each in text if not any(font.get_char_index(ord(each)) for font in fonts)}


@cache
def _fonts() -> list[str]:
    installed = set(font_manager.get_font_names())
    return [_LATIN_FONT, *[name for name in _CHINESE_FONTS if name in installed][:1], "sans-serif"]


@contextmanager
def chart_style() -> Iterator[None]:
    settings: dict[Any, Any] = {
        "font.family": _fonts(),
        "font.size": 9,
        "text.color": INK,
        # A name with two dollar signs is no formula.
        "text.parse_math": False,
        "text.usetex": False,
        "svg.fonttype": "none",
        # Publishers refuse the default, Type 3.
        "pdf.fonttype": 42,
        "svg.hashsalt": "legal-assets",
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def shortened(label: str) -> str:
    label, half = printable(" ".join(label.split())), _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[: half - 9]}…{label[-half - 8 :]}"


def label_width(text: str) -> float:
    """A text's width in small Latin letters."""
    return sum(1.8 if unicodedata.east_asian_width(each) in "WF" else 1.2 if each.isupper() else 1 for each in text)
