"""The leaderboard and the report."""

import base64
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dagster as dg
from pydantic import Field

from legal_assets.core.hashing import file_sha256
from legal_assets.defs import checks, events
from legal_assets.defs.graph import SPECS
from legal_assets.defs.internals import offer_download
from legal_assets.defs.metadata import leaderboard_result
from legal_assets.defs.reconciling import standing_states
from legal_assets.defs.resources import ResultsDatabase
from legal_assets.engine.verdicts import assess
from legal_assets.store.reading import existing_store
from legal_assets.store.store import Store

if TYPE_CHECKING:
    from legal_assets.analysis.report.writing import WrittenReport

_CHARTS_IN_THE_UI = 8


@dg.multi_asset(specs=[SPECS["leaderboard"]], check_specs=checks.STANDING_SPECS, can_subset=True)
def leaderboard(
    context: dg.AssetExecutionContext, store: dg.ResourceParam[Store], duckdb: ResultsDatabase
) -> Iterator[dg.MaterializeResult[None] | events.Event]:
    found = assess(store)
    if context.selected_asset_keys:
        version, metadata = leaderboard_result(duckdb)
        yield dg.MaterializeResult(asset_key="leaderboard", metadata=metadata, data_version=dg.DataVersion(version))
    yield from checks.standing_evaluations(standing_states(context.instance, found))


class ReportConfig(dg.Config):
    output: str | None = Field(None, description="The HTML file. Unset, report.html in the home.")
    charts: str | None = Field(None, description="A folder that also gets each chart as PNG and SVG.")
    items: bool = Field(True, description="False leaves out all prompts and replies.")


@dg.multi_asset(specs=[SPECS["report"]])
def report(
    context: dg.AssetExecutionContext, config: ReportConfig, store: dg.ResourceParam[Store]
) -> dg.MaterializeResult[None]:
    # Imported here, so that other runs do not wait for matplotlib.
    from legal_assets.analysis.report.writing import write_report

    assess(existing_store(store.home))
    output, charts = (Path(path).expanduser() if path else None for path in (config.output, config.charts))
    written = write_report(store, output, charts, items=config.items)
    for warning in written.warnings:
        context.log.warning(warning)
    return dg.MaterializeResult(metadata=_metadata(context.instance, written))


def report_events(instance: dg.DagsterInstance, store: Store, written: "WrittenReport") -> Iterator[events.Event]:
    """For a report that was written outside its asset. It is in step with the leaderboard as that is now."""
    board = events.Entry.whole(*leaderboard_result(ResultsDatabase(database=str(store.home.database))))
    yield from events.materializations(instance, "leaderboard", [board], only_new=True)
    entry = events.Entry.whole(file_sha256(written.path), _metadata(instance, written))
    yield from events.materializations(instance, "report", [entry])


def _metadata(instance: dg.DagsterInstance, written: "WrittenReport") -> dict[str, Any]:
    report = written.report
    main = [chart for _, chart in report.charts if chart.subject in ("total", "modes")]
    # As SVG, so that the browser's fonts draw the names.
    pictures = {
        chart.title: dg.MetadataValue.md(
            f"![chart](data:image/svg+xml;base64,{base64.b64encode(chart.canvas.svg().encode()).decode()})"
        )
        for chart in (main or [chart for _, chart in report.charts])[:_CHARTS_IN_THE_UI]
    }
    link = offer_download(instance, written.path)
    return {
        **({"open the report": dg.MetadataValue.url(link)} if link else {}),
        "path": dg.MetadataValue.path(written.path.resolve()),
        "megabytes": round(written.path.stat().st_size / 1e6, 2),
        "dagster/row_count": report.sample.shown.total(),
        "items_left_out": report.sample.left_out,
        **pictures,
    }
