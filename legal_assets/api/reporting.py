"""`report`: one HTML file to send."""

from contextlib import suppress

from legal_assets.analysis.report.writing import WrittenReport, write_report
from legal_assets.api.arguments import HomeArgument, Location, path_or_none
from legal_assets.api.reading import checked_store
from legal_assets.api.session import Session


def report(
    output: Location | None = None, *, charts: Location | None = None, items: bool = True, home: HomeArgument = None
) -> WrittenReport:
    """Write one HTML file that works offline, with the leaderboard, charts, warnings and answers.

    Args:
        output: The file. Default: `report.html` in the home.
        charts: A folder that also gets each chart as PNG and SVG.
        items: False leaves out all questions, prompts and replies.

    Example:
        report("report.html").path
    """
    store = checked_store(home)
    written = write_report(store, path_or_none(output), path_or_none(charts), items=items)
    # A read-only home keeps no record of it.
    with suppress(OSError), Session(store.home) as session:
        session.launcher.record_report(written)
    return written
