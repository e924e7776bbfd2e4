"""Writes the report and its charts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from legal_assets.analysis.report.document import Report, build_report
from legal_assets.analysis.report.saved import FILE_NAME
from legal_assets.analysis.report.source import open_source
from legal_assets.core.atomic import replacing
from legal_assets.core.errors import ConfigError
from legal_assets.core.file_names import safe_file_name
from legal_assets.store.store import Store


@dataclass(frozen=True)
class WrittenReport:
    path: Path
    report: Report
    warnings: list[str]


def write_report(
    store: Store,
    output: Path | None,
    charts: Path | None,
    *,
    items: bool,
    models: Sequence[str] = (),
    tasks: Sequence[str] = (),
) -> WrittenReport:
    path = output or store.home.root / FILE_NAME
    if path.is_dir():
        path /= FILE_NAME
    for folder in filter(None, (path.parent, charts)):
        if in_the_way := [each for each in (folder, *folder.parents) if each.exists() and not each.is_dir()]:
            raise ConfigError(f"{in_the_way[0]} is a file, and a folder is needed there.")
    if path.resolve() == store.home.database.resolve():
        raise ConfigError(f"{path} is the home's database. Write the report to another path.")
    with open_source(store, models, tasks) as source:
        report = build_report(source, items=items)
    _save(path, report.html.encode())
    return WrittenReport(path, report, _save_charts(report, charts) if charts else [])


def _save_charts(report: Report, folder: Path) -> list[str]:
    undrawn: set[str] = set()
    for board, chart in report.charts:
        name = safe_file_name(f"{board.benchmark}_{board.split}_{chart.subject}")
        _save(folder / f"{name}.svg", chart.canvas.svg().encode())
        _save(folder / f"{name}.png", chart.canvas.png())
        undrawn |= chart.canvas.characters_without_font()
    cause = f"No installed font has {''.join(sorted(undrawn)[:20])}, so the PNG files show boxes there"
    advice = "Use the SVG files, or install Noto Sans CJK and delete matplotlib's font cache."
    return [f"{cause}. {advice}"] if undrawn else []


def _save(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)
