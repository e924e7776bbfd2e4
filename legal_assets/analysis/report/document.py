"""The report: one HTML file that loads nothing from anywhere."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import jinja2

from legal_assets.analysis.report import item_sample
from legal_assets.analysis.report.boards import Board, Figure, benchmark_titles, read_boards
from legal_assets.analysis.report.charts import MODE_NAMES, Chart, board_charts
from legal_assets.analysis.report.findings import citation_tables, read_findings
from legal_assets.analysis.report.item_sample import ItemSample, sample_items
from legal_assets.analysis.report.source import Source
from legal_assets.scoring.intervals import RESAMPLES
from legal_assets.scoring.wording import interval_text, p_value_text
from legal_assets.tasks.registry import all_checks

# Mail servers commonly refuse more than 20 MB.
MOST_BYTES = 19_000_000

_TEMPLATES = Path(__file__).parent / "templates"
_BYTES_PER_LEFT_OUT_ROW = 1000
_MOST_WARNING_ROWS = 500


@dataclass(frozen=True)
class ModeGain:
    """Mode 3 minus mode 1 on one task."""

    figure: Figure
    p_adjusted: float | None
    significant: bool


@dataclass(frozen=True)
class Report:
    html: str
    charts: Sequence[tuple[Board, Chart]]
    sample: ItemSample


def build_report(
    source: Source, gains: Mapping[tuple[str, str, str], ModeGain], *, items: bool = True, most_bytes: int = MOST_BYTES
) -> Report:
    """`gains` is by model, task and split. The items get the room that everything else leaves."""
    boards = read_boards(source)
    charts = [(board, chart) for board in boards for chart in board_charts(board)]
    script = (_TEMPLATES / "items.js").read_text(encoding="utf-8")
    content = {
        "boards": boards,
        "charts": {(board.title, chart.subject): (chart.title, chart.canvas.svg()) for board, chart in charts},
        "gains": gains,
        "citations": citation_tables(source),
        **read_findings(source),
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "with_items": items,
        "most_bytes": most_bytes,
        "made_at": datetime.now(UTC),
    }
    template = _environment().get_template("report.html")
    sample = sample_items(source, 0)
    room = most_bytes - len(template.render(content, sample=sample).encode())
    if items:
        sample = sample_items(source, max(0, room - _BYTES_PER_LEFT_OUT_ROW * (len(sample.asked) + 1)))
    return Report(template.render(content, sample=sample), charts, sample)


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["thousands"] = "{:,}".format
    environment.globals.update(
        interval_text=interval_text,
        p_value_text=p_value_text,
        mode_names=MODE_NAMES,
        benchmark_names=benchmark_titles(),
        check_descriptions=all_checks(),
        resamples=RESAMPLES,
        most_rows=_MOST_WARNING_ROWS,
        longest_prompt=item_sample.LONGEST_PROMPT,
        most_answers=item_sample.MOST_ANSWERS,
        longest_reply=item_sample.LONGEST_REPLY,
        version=version("legal-assets"),
    )
    return environment
