"""The leaderboard and the report."""

from collections.abc import Iterator
from pathlib import Path

import dagster as dg
from pydantic import Field

from legal_assets.defs import checks, events
from legal_assets.defs.graph import SPECS
from legal_assets.defs.metadata import leaderboard_result
from legal_assets.defs.reconciling import standing_states
from legal_assets.defs.reporting import report_metadata
from legal_assets.defs.resources import ResultsDatabase
from legal_assets.engine.verdicts import assess
from legal_assets.store.reading import existing_store
from legal_assets.store.store import Store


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
    tasks: list[str] = Field([], description="Only these tasks. The file then holds nothing of the others.")
    models: list[str] = Field([], description="Only these models. The file then holds nothing of the others.")
    charts: str | None = Field(None, description="A folder that also gets each chart as PNG and SVG.")
    items: bool = Field(True, description="False leaves out all prompts and replies.")


@dg.multi_asset(specs=[SPECS["report"]])
def report(
    context: dg.AssetExecutionContext, config: ReportConfig, store: dg.ResourceParam[Store], duckdb: ResultsDatabase
) -> dg.MaterializeResult[None]:
    # Imported here, so that other runs do not wait for matplotlib.
    from legal_assets.analysis.report.writing import write_report

    assess(existing_store(store.home))
    version, _ = leaderboard_result(duckdb)
    output, charts = (Path(path).expanduser() if path else None for path in (config.output, config.charts))
    written = write_report(store, output, charts, items=config.items, models=config.models, tasks=config.tasks)
    for warning in written.warnings:
        context.log.warning(warning)
    metadata = report_metadata(context.instance, written)
    return dg.MaterializeResult(metadata=metadata, data_version=dg.DataVersion(version))
