"""The report."""

from pathlib import Path

import dagster as dg
from pydantic import Field

from legal_assets.pipeline.assets.evaluation import leaderboard
from legal_assets.store.store import Store


class ReportConfig(dg.Config):
    output: str | None = Field(None, description="The HTML file. Unset, report.html in the home.")
    charts: str | None = Field(None, description="A folder that also gets each chart as PNG and SVG.")
    items: bool = Field(True, description="False leaves out all prompts and replies.")


@dg.asset(group_name="results", deps=[leaderboard], kinds={"html"})
def report(
    context: dg.AssetExecutionContext, config: ReportConfig, store: dg.ResourceParam[Store]
) -> dg.MaterializeResult[None]:
    """One HTML file to send: the leaderboard, charts, warnings and a searchable list of answers."""
    # Imported here, so that other runs do not wait for matplotlib.
    from legal_assets.pipeline.reporting import ui_metadata, write_report

    store.publish()
    output, charts = (Path(path).expanduser() if path else None for path in (config.output, config.charts))
    written = write_report(store, output, charts, items=config.items)
    for warning in written.warnings:
        context.log.warning(warning)
    return dg.MaterializeResult(metadata=ui_metadata(written))


report_job = dg.define_asset_job("write_report", [report], description="Write the HTML report.")
