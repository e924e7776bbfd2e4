"""A ranking as a plot: each score with its interval and its groups, one panel for each table."""

import io

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from legal_assets.analysis.drawing import INK, characters_without_font, chart_style, label_width, shortened
from legal_assets.analysis.ranking import Ranking, Table

_COLOUR = "#24467d"
_KEY = "Lines are 95% intervals. Models that share a letter cannot be told apart."
# In inches.
_ROW, _TITLE, _AXIS, _FOOT, _PANEL_WIDTH, _CHARACTER = 0.24, 0.4, 0.3, 0.3, 4.2, 0.072


def plot(ranking: Ranking, file_format: str) -> tuple[bytes, list[str]]:
    """The file's content, and warnings."""
    tables = ranking.tables
    labels = [label for table in tables for label in _labels(table)]
    left = 0.3 + _CHARACTER * max(map(label_width, labels))
    right = 0.7 + _CHARACTER * max(len(" ".join(each.groups)) for table in tables for each in table.standings)
    width = left + _PANEL_WIDTH + right
    height = top = sum(_TITLE + _ROW * len(table.standings) + _AXIS for table in tables) + _FOOT
    file = io.BytesIO()
    with chart_style():
        figure = Figure(figsize=(width, height))
        for table in tables:
            rows = _ROW * len(table.standings)
            top -= _TITLE + rows
            _panel(figure.add_axes((left / width, top / height, _PANEL_WIDTH / width, rows / height)), table)
            top -= _AXIS
        figure.text(0.5, 0.1 / height, _KEY, fontsize=8, ha="center")
        figure.savefig(file, format=file_format, metadata={"CreationDate" if file_format == "pdf" else "Date": None})
    # In SVG the viewer's fonts draw the text.
    undrawn = characters_without_font("".join([*labels, *(table.title for table in tables)]))
    cause = f"no installed font has {''.join(sorted(undrawn)[:20])}. Write SVG, or install Noto Sans CJK."
    return file.getvalue(), [cause] if undrawn and file_format == "pdf" else []


def _labels(table: Table) -> list[str]:
    return [shortened(each.model) + ("" if each.complete else " (incomplete)") for each in table.standings]


def _panel(axes: Axes, table: Table) -> None:
    for row, each in enumerate(table.standings):
        if each.ci_low is not None and each.ci_high is not None:
            axes.hlines(row, each.ci_low, each.ci_high, color=_COLOUR, linewidth=1.2)
        axes.plot(each.score, row, "o", color=_COLOUR, mfc=_COLOUR if each.complete else "white", ms=5, clip_on=False)
        axes.text(111, row, f"{each.score:.1f}", ha="right", va="center")
        axes.text(113, row, " ".join(each.groups), va="center", color=INK)
    axes.set(xlim=(0, 100), ylim=(len(table.standings) - 0.5, -0.5), xticks=range(0, 101, 25))
    axes.set_yticks(range(len(table.standings)), _labels(table))
    axes.set_title(shortened(table.title), fontsize=10, loc="left")
    axes.grid(axis="x", color="#dde2e8", linewidth=0.7)
    axes.set_axisbelow(True)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
