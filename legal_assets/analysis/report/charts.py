"""Ranked bars for a level, the context modes side by side, and score against cost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import StrMethodFormatter

from legal_assets.analysis.drawing import INK, chart_style
from legal_assets.analysis.report.boards import TOTAL, Board, Entry, Figure
from legal_assets.analysis.report.canvas import Canvas

MODE_NAMES = {1: "1: background", 2: "2: and this conversation", 3: "3: and earlier conversations"}

_KIND_COLOURS = {"model": "#5b9bdc", "baseline": "#b8c0c9", "published": "#ecc985"}
_MODE_STYLES = {1: ("#c9801c", "o"), 2: ("#3b9c8b", "s"), 3: ("#24467d", "^")}
_HATCH = "////"


@dataclass(frozen=True)
class Chart:
    # The level, `modes` or `cost`.
    subject: str
    title: str
    canvas: Canvas


def board_charts(board: Board) -> Iterator[Chart]:
    for level in (TOTAL, *board.levels):
        if board.ranked(level):
            title = f"{board.title}: {level}"
            yield Chart(level, title, _ranked_bars(title, board, level))
    if tasks := board.tasks(with_modes=True):
        title = f"{board.title}: context modes"
        entries = [entry for _, entry in board.standings() if entry.tasks]
        yield Chart("modes", title, _modes(title, entries, tasks))
    points = [
        (entry.model, cost, figure)
        for entry in board.priced
        if (cost := entry.cost_per_thousand) is not None and (figure := entry.official())
    ]
    if len(points) > 1:
        title = f"{board.title}: score against cost"
        yield Chart("cost", title, _score_against_cost(title, points))


def _score_against_cost(title: str, points: Sequence[tuple[str, float, Figure]]) -> Canvas:
    """Points are numbered, as their names would overlap. The names stand at the left, in the canvas's rows."""
    labels = [f"{number}. {model}" for number, (model, _, _) in enumerate(points, 1)]
    canvas = Canvas(title, labels, width=4.6, row_height=max(0.2, 2.6 / len(points)))
    costs = [cost for _, cost, _ in points]
    with chart_style():
        (names,) = canvas.panels
        names.set_xticks([])
        axes = names.inset_axes((0.13, 0.02, 0.92, 0.98), ylim=(0, 100))
        if max(costs) > 30 * (least := min(filter(None, costs), default=1.0)):
            axes.set_xscale("symlog", linthresh=least)
        axes.set(xlim=(0, 1.15 * max(costs) or 1), xlabel="US dollars for 1,000 items", ylabel="official score")
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axes.spines[["top", "right"]].set_visible(False)
        for number, (_, cost, figure) in enumerate(points, 1):
            colour = _MODE_STYLES[3][0]
            if figure.low is not None and figure.high is not None:
                axes.vlines(cost, figure.low, figure.high, color=_KIND_COLOURS["model"], linewidth=1)
            fill = colour if figure.complete else "white"
            axes.plot(cost, figure.value, "o", color=colour, markerfacecolor=fill, markersize=5, clip_on=False)
            axes.annotate(str(number), (cost, figure.value), (5, 2), textcoords="offset points")
    return canvas


def _ranked_bars(title: str, board: Board, level: str) -> Canvas:
    ranked = board.ranked(level)
    unscored = [entry.model for entry in board.entries if entry.kind == "model" and not entry.official(level)]
    canvas = Canvas(title, [entry.model for entry, _ in ranked] + unscored, width=4.6, row_height=0.24)
    (axes,) = canvas.panels
    for row in range(len(ranked), len(ranked) + len(unscored)):
        axes.text(1, row, "no score: tasks missing", fontsize=8, color="#5f6b7a", va="center")
    bars = axes.barh(range(len(ranked)), [figure.value for _, figure in ranked], height=0.72, edgecolor="white")
    for row, (bar, (entry, figure)) in enumerate(zip(bars, ranked, strict=True)):
        bar.set(facecolor=_KIND_COLOURS[entry.kind], hatch=None if figure.complete else _HATCH, linewidth=0)
        axes.text(109, row, f"{figure.value:.1f}", fontsize=9, color=INK, ha="right", va="center")
    _whiskers(axes, [(row, figure) for row, (_, figure) in enumerate(ranked)], INK)
    corrected = [
        (other.value, row)
        for row, (entry, figure) in enumerate(ranked)
        if (other := entry.corrected(level)) and abs(other.value - figure.value) >= 0.05
    ]
    kinds = {entry.kind for entry, _ in ranked}
    key: list[Artist] = [Patch(color=colour, label=kind) for kind, colour in _KIND_COLOURS.items() if kind in kinds]
    if not all(figure.complete for _, figure in ranked):
        key.append(Patch(facecolor="#718096", edgecolor="white", hatch=_HATCH, label="incomplete"))
    if any(figure.low is not None for _, figure in ranked):
        key.append(Line2D([], [], color=INK, linewidth=1.2, label="95% interval"))
    if corrected:
        key += axes.plot(
            *zip(*corrected, strict=True), "D", color=INK, markersize=4, markerfacecolor="white", label="corrected"
        )
    canvas.add_key(key)
    return canvas


def _modes(title: str, entries: Sequence[Entry], tasks: Sequence[str]) -> Canvas:
    labels = [
        entry.model + ("" if all(figure.complete for figure in entry.tasks.values()) else " (incomplete)")
        for entry in entries
    ]
    canvas = Canvas(title, labels, width=max(5.5, 2.3 * len(tasks)), row_height=0.38, panel_titles=tasks)
    for axes, task in zip(canvas.panels, tasks, strict=True):
        for mode, (colour, marker) in _MODE_STYLES.items():
            figures = [
                (row + (mode - 2) * 0.24, figure)
                for row, entry in enumerate(entries)
                if (figure := entry.tasks.get(("official", task, mode)))
            ]
            _whiskers(axes, figures, colour)
            values, rows = [figure.value for _, figure in figures], [row for row, _ in figures]
            axes.plot(values, rows, marker, color=colour, markersize=4, clip_on=False)
        for row in range(0, len(entries), 2):
            axes.axhspan(row - 0.5, row + 0.5, color="#f3f5f8", linewidth=0, zorder=0)
    canvas.add_key(
        [
            Line2D([], [], color=colour, marker=marker, markersize=4, linewidth=1.2, label=MODE_NAMES[mode])
            for mode, (colour, marker) in _MODE_STYLES.items()
        ]
    )
    return canvas


def _whiskers(axes: Axes, figures: Sequence[tuple[float, Figure]], colour: str) -> None:
    spans = [(row, each.low, each.high) for row, each in figures if each.low is not None and each.high is not None]
    if spans:
        rows, lows, highs = zip(*spans, strict=True)
        axes.hlines(rows, lows, highs, color=colour, linewidth=1.2)
