"""The report: one HTML file that loads nothing from anywhere."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from math import floor, log10
from pathlib import Path
from urllib.parse import urlencode

import jinja2

from legal_assets.analysis.contests import Matter, read_contests
from legal_assets.analysis.report import breakdowns, item_sample
from legal_assets.analysis.report.boards import Board, Figure, benchmark_titles, read_boards
from legal_assets.analysis.report.charts import MODE_NAMES, Chart, board_charts
from legal_assets.analysis.report.doubts import read_doubts
from legal_assets.analysis.report.evidence import FALSE_CITATION, FALSE_QUOTATION
from legal_assets.analysis.report.grid import read_grids
from legal_assets.analysis.report.item_data import DISAGREE
from legal_assets.analysis.report.item_sample import ItemSample, sample_items
from legal_assets.analysis.report.matrices import differences_of, mode_gains
from legal_assets.analysis.report.memo import MOST_CHANGES, MOST_DOUBTS, MOST_FINDINGS, memo_of
from legal_assets.analysis.report.pool import LONGEST_TEXT, encoded
from legal_assets.analysis.report.saved import LIMITED_MARK
from legal_assets.analysis.report.source import Source
from legal_assets.analysis.report.tables import metric_tables, read_tables
from legal_assets.analysis.report.variants import studies, wordings
from legal_assets.core.errors import ConfigError
from legal_assets.scoring.intervals import RESAMPLES
from legal_assets.scoring.wording import counted, interval_text, listed, p_value_text
from legal_assets.tasks.presentation import MARKS_STYLE
from legal_assets.tasks.registry import all_checks, benchmarks

# Mail servers commonly refuse more than 20 MB.
MOST_BYTES = 19_000_000

_TEMPLATES = Path(__file__).parent / "templates"
_SCRIPTS = ("answers.js", "dialog.js", "items.js", "grid.js", "start.js")
# What the page gains with its first item, and with each task of which some are left out.
_BYTES_AROUND_ITEMS, _BYTES_PER_LEFT_OUT_ROW = 8000, 1000
_MOST_WARNING_ROWS = 500
# What is wrong when one of the checks that all tasks share fails.
_FAULTS = {
    "no_answer_leaks": "Some prompts show their answer",
    "no_shortcuts": "A simple rule with no model scores far from chance",
    "no_flawed_items": "Some items are flawed, as by an answer in the question or a repeated option",
}


@dataclass(frozen=True)
class Report:
    html: str
    charts: Sequence[tuple[Board, Chart]]
    sample: ItemSample


def build_report(source: Source, *, items: bool = True, most_bytes: int = MOST_BYTES) -> Report:
    """The items get the room that everything else leaves."""
    if not (contests := read_contests(source.store, source.selection)):
        raise ConfigError("There are no scores to report yet, since no request got an answer.")
    boards, memo = read_boards(source), memo_of(contests)
    charts = [(board, chart) for board in boards for chart in board_charts(board)]
    datasets = [each.dataset for each in source.results if each.dataset.benchmark in benchmarks()]
    texts = {name: benchmarks()[name].report_text() for name in sorted({each.benchmark for each in datasets})}
    tables, tables_left_out = breakdowns.read_breakdowns(source) if items else ([], 0)
    grids = read_grids(source) if items else []
    script = "\n".join((_TEMPLATES / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    content = {
        "memo": memo,
        "doubts": read_doubts(source, memo.task_splits, with_examples=items),
        "about_score": {texts[each.benchmark].score for each in datasets if each.leaderboard in memo.leaderboards},
        "is_limited": bool(source.selection.tasks),
        "names_models": bool(source.selection.models),
        "boards": boards,
        "has_corrections": any(board.task_columns("corrected") for board in boards),
        "folders": [Matter(each, None) for each in contests if each.is_folder and each.totals],
        "charts": {(board.title, chart.subject): chart for board, chart in charts},
        "compared": [found for contest in contests if (found := differences_of(contest)).matrices],
        "studies": list(studies(contests, source.results)),
        "wordings": wordings(source.results) if items else [],
        "grids": grids and encoded(grids),
        "breakdowns": tables,
        "breakdowns_left_out": tables_left_out,
        "gains": dict(mode_gains(source.store, boards)),
        "texts": texts,
        "faults": _FAULTS | {name: fault for text in texts.values() for name, fault in text.faults.items()},
        "metric_tables": metric_tables(source, {each.leaderboard: texts[each.benchmark] for each in datasets}),
        "own_tables": {title: source.rows(sql) for text in texts.values() for title, sql in text.tables.items()},
        **read_tables(source),
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "with_items": items,
        "most_bytes": most_bytes,
        "made_at": datetime.now(UTC),
    }
    notes = {heading: sql for text in texts.values() for heading, sql in text.answer_notes.items()}
    columns = {(each.task, each.column) for each in tables}
    template = _environment().get_template("report.html")
    sample = sample_items(source, 0, notes, columns)
    html = template.render(content, sample=sample)
    if items:
        room = most_bytes - len(html.encode()) - _BYTES_AROUND_ITEMS - _BYTES_PER_LEFT_OUT_ROW * len(sample.asked)
        sample = sample_items(source, max(0, room), notes, columns)
        html = template.render(content, sample=sample)
    return Report(html, charts, sample)


def _items_link(**filters: str) -> str:
    """The address of the list of items with these filters, as templates/items.js reads it."""
    return f"#items?{urlencode({name: value for name, value in filters.items() if value})}"


def _dollars(amount: float) -> str:
    """With two digits that are not zero, however small it is."""
    return f"${amount:,.{max(2, 1 - floor(log10(amount)))}f}" if amount > 0 else "$0"


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([_TEMPLATES, MARKS_STYLE.parent]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["thousands"] = "{:,}".format
    environment.filters["dollars"] = _dollars
    environment.globals.update(
        interval_text=interval_text,
        p_value_text=p_value_text,
        mode_names=MODE_NAMES,
        benchmark_names=benchmark_titles(),
        check_descriptions=all_checks(),
        Figure=Figure,
        items_link=_items_link,
        most_values=breakdowns.MOST_VALUES,
        resamples=RESAMPLES,
        most_rows=_MOST_WARNING_ROWS,
        longest_text=LONGEST_TEXT,
        most_answers=item_sample.MOST_ANSWERS,
        most_changes=MOST_CHANGES,
        most_findings=MOST_FINDINGS,
        most_doubts=MOST_DOUBTS,
        limited_mark=LIMITED_MARK,
        counted=counted,
        listed=listed,
        tags={"quotation": FALSE_QUOTATION, "citation": FALSE_CITATION, "disagree": DISAGREE},
        version=version("legal-assets"),
    )
    return environment
