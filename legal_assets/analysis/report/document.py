"""The report: one HTML file that loads nothing from anywhere."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlencode

import jinja2

from legal_assets.analysis.pairing import changed_items
from legal_assets.analysis.report import breakdowns, item_sample
from legal_assets.analysis.report.boards import Board, Figure, benchmark_titles, read_boards
from legal_assets.analysis.report.charts import MODE_NAMES, Chart, board_charts
from legal_assets.analysis.report.contests import contest_of, mode_gains
from legal_assets.analysis.report.doubts import read_doubts
from legal_assets.analysis.report.findings import board_finding, folder_finding
from legal_assets.analysis.report.item_sample import ItemSample, sample_items
from legal_assets.analysis.report.source import Source
from legal_assets.analysis.report.tables import folder_totals, metric_tables, read_tables
from legal_assets.core.records import Form
from legal_assets.scoring.intervals import RESAMPLES
from legal_assets.scoring.wording import interval_text, p_value_text
from legal_assets.store.store import Store
from legal_assets.tasks.presentation import MARKS_STYLE
from legal_assets.tasks.registry import all_checks, benchmarks
from legal_assets.tasks.stored import task_of

# Mail servers commonly refuse more than 20 MB.
MOST_BYTES = 19_000_000

_TEMPLATES = Path(__file__).parent / "templates"
_BYTES_PER_LEFT_OUT_ROW = 1000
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


def build_report(store: Store, source: Source, *, items: bool = True, most_bytes: int = MOST_BYTES) -> Report:
    """The items get the room that everything else leaves."""
    boards = read_boards(source)
    charts = [(board, chart) for board in boards for chart in board_charts(board)]
    results = {each.key.task: each for each in store.all("metrics") if each.dataset.benchmark in benchmarks()}
    texts = {name: benchmarks()[name].report_text() for name in sorted({r.dataset.benchmark for r in results.values()})}
    contests = [contest_of(store, board) for board in boards]
    folders = folder_totals(source)
    tables, tables_left_out = breakdowns.read_breakdowns(source)
    extras = item_sample.Extras(
        {name: task for name, result in results.items() if (task := task_of(result)).form is Form.SPANS},
        {heading: sql for text in texts.values() for heading, sql in text.answer_notes.items()},
        {(each.task, each.column) for each in tables},
        set(changed_items(store) if items else ()),
    )
    script = (_TEMPLATES / "items.js").read_text(encoding="utf-8")
    content = {
        "boards": boards,
        "charts": {(board.title, chart.subject): (chart.title, chart.canvas.svg()) for board, chart in charts},
        "findings": [
            *(finding for rows in folders for finding in folder_finding(store, rows[0]["title"], rows)),
            *map(board_finding, sorted(contests, key=lambda contest: not contest.models)),
        ],
        "doubts": list(read_doubts(store, source, boards)),
        "contests": contests,
        "folders": folders,
        "breakdowns": tables,
        "breakdowns_left_out": tables_left_out,
        "gains": dict(mode_gains(store, boards)),
        "texts": texts,
        "faults": _FAULTS | {name: fault for text in texts.values() for name, fault in text.faults.items()},
        "metric_tables": metric_tables(
            source, {r.dataset.leaderboard: texts[r.dataset.benchmark] for r in results.values()}
        ),
        **read_tables(source),
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "with_items": items,
        "most_bytes": most_bytes,
        "made_at": datetime.now(UTC),
    }
    template = _environment().get_template("report.html")
    sample = sample_items(source, 0, extras)
    room = most_bytes - len(template.render(content, sample=sample).encode())
    if items:
        sample = sample_items(source, max(0, room - _BYTES_PER_LEFT_OUT_ROW * (len(sample.asked) + 1)), extras)
    return Report(template.render(content, sample=sample), charts, sample)


def _items_link(**filters: str) -> str:
    """The address of the list of items with these filters, as templates/items.js reads it."""
    return f"#items?{urlencode({name: value for name, value in filters.items() if value})}"


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([_TEMPLATES, MARKS_STYLE.parent]),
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
        Figure=Figure,
        items_link=_items_link,
        most_values=breakdowns.MOST_VALUES,
        resamples=RESAMPLES,
        most_rows=_MOST_WARNING_ROWS,
        longest_prompt=item_sample.LONGEST_PROMPT,
        most_answers=item_sample.MOST_ANSWERS,
        longest_reply=item_sample.LONGEST_REPLY,
        version=version("legal-assets"),
    )
    return environment
