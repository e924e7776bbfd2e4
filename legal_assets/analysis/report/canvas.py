"""A chart's frame, fonts and files. Each row is a model, and each panel runs from 0 to 100."""

import io
from collections.abc import Sequence
from functools import cached_property

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from legal_assets.analysis.drawing import characters_without_font, chart_style, label_width, shortened
from legal_assets.core.cells import printable

# In inches.
_CHARACTER_WIDTH, _TITLE_CHARACTER_WIDTH = 0.072, 0.1
_PNG_DPI = 150


class Canvas:
    def __init__(
        self, title: str, labels: Sequence[str], width: float, row_height: float, panel_titles: Sequence[str] = ("",)
    ) -> None:
        title, labels = printable(title), [shortened(label) for label in labels]
        self._text = "".join([title, *labels, *panel_titles])
        # Margins are worked out here, as matplotlib's own layout would draw each chart twice.
        left = 0.3 + _CHARACTER_WIDTH * max(map(label_width, labels))
        top, bottom = 0.65 if any(panel_titles) else 0.42, 0.62
        size = (
            max(left + width + 0.55, 0.3 + _TITLE_CHARACTER_WIDTH * label_width(title)),
            top + row_height * len(labels) + bottom,
        )
        with chart_style():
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
        with chart_style():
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
        return self._svg

    @cached_property
    def _svg(self) -> str:
        file = io.StringIO()
        with chart_style():
            self._figure.savefig(file, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
        document = file.getvalue()
        return document[document.index("<svg") :]

    def png(self) -> bytes:
        file = io.BytesIO()
        with chart_style():
            self._figure.savefig(file, format="png", dpi=_PNG_DPI)
        return file.getvalue()

    def characters_without_font(self) -> set[str]:
        """Those that a PNG would show as boxes."""
        return characters_without_font(self._text)
