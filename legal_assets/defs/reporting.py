"""The events of the leaderboard and the report, for the steps that are not these assets."""

import base64
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dagster as dg

from legal_assets.analysis.report.saved import holds_limited_report
from legal_assets.defs import checks, events
from legal_assets.defs.metadata import Metadata, leaderboard_result
from legal_assets.defs.resources import ResultsDatabase
from legal_assets.defs.states import State, result_states
from legal_assets.store.partitions import Key
from legal_assets.store.store import Store

if TYPE_CHECKING:
    from legal_assets.analysis.report.writing import WrittenReport

_CHARTS_IN_THE_UI = 8
_ITEMS_SHOWN = "dagster/row_count"


def leaderboard_of(store: Store) -> tuple[str, Metadata]:
    """Its data version and metadata."""
    return leaderboard_result(ResultsDatabase(database=str(store.home.database)))


def leaderboard_events(
    instance: dg.DagsterInstance, store: Store, states: Mapping[Key, State] | None = None
) -> Iterator[events.Event]:
    """If it has changed. The UI shows a check as not evaluated while it is older than its asset's materialization."""
    board = [events.Entry.whole(*leaderboard_of(store))]
    for event in events.materializations(instance, "leaderboard", board, only_new=True):
        yield event
        stored = [outputs.key for outputs in store.all("outputs")]
        yield from checks.standing_evaluations(result_states(store, stored, [], []) if states is None else states)


def report_events(instance: dg.DagsterInstance, store: Store, written: "WrittenReport") -> Iterator[events.Event]:
    """A report's data version is that of the leaderboard which it shows."""
    yield from leaderboard_events(instance, store)
    entry = events.Entry.whole(leaderboard_of(store)[0], report_metadata(instance, written))
    yield from events.materializations(instance, "report", [entry])


def outdated_report(instance: dg.DagsterInstance, store: Store) -> str | None:
    """The version that the report should have, if one was written and shows other results."""
    if (last := _last_report(instance)) is None or not may_write_report(store):
        return None
    version = leaderboard_of(store)[0]
    return None if (last.tags or {}).get(events.DATA_VERSION) == version else version


def may_write_report(store: Store) -> bool:
    """Never over a report on one matter, which its owner may then send with all the others in it."""
    has_scores = any(result.rows.get("metrics") for result in store.all("metrics"))
    return has_scores and not holds_limited_report(store.home.root)


def new_report(instance: dg.DagsterInstance, store: Store) -> Iterator[events.Event]:
    """Write the home's report. If the last one left out the prompts and replies, so does this one."""
    # Imported here, so that other runs do not wait for matplotlib.
    from legal_assets.analysis.report.writing import write_report

    last = _last_report(instance)
    items = last is None or bool(last.metadata[_ITEMS_SHOWN].value)
    yield from report_events(instance, store, write_report(store, None, None, items=items))


def _last_report(instance: dg.DagsterInstance) -> dg.AssetMaterialization | None:
    event = instance.get_latest_materialization_event(dg.AssetKey("report"))
    return event.asset_materialization if event else None


def report_metadata(instance: dg.DagsterInstance, written: "WrittenReport") -> dict[str, Any]:
    report = written.report
    main = [chart for _, chart in report.charts if chart.subject in ("total", "modes")]
    # As SVG, so that the browser's fonts draw the names.
    pictures = {
        chart.title: dg.MetadataValue.md(
            f"![chart](data:image/svg+xml;base64,{base64.b64encode(chart.canvas.svg().encode()).decode()})"
        )
        for chart in (main or [chart for _, chart in report.charts])[:_CHARTS_IN_THE_UI]
    }
    return {
        "open the report": dg.MetadataValue.url(_offer_download(instance, written.path)),
        "path": dg.MetadataValue.path(written.path.resolve()),
        "megabytes": round(written.path.stat().st_size / 1e6, 2),
        _ITEMS_SHOWN: report.sample.shown.total(),
        "items_left_out": report.sample.left_out,
        **pictures,
    }


def _offer_download(instance: dg.DagsterInstance, file: Path) -> str:
    """The address at which the UI serves a copy. A page may not link to a local file, and only logs are served."""
    logs = Path(instance.storage_directory())
    logs.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, logs / "report.html")
    return "/logs/report/html"
