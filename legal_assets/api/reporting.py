"""`report`: one HTML file to send."""

from contextlib import suppress

from legal_assets.analysis.report.writing import WrittenReport, write_report
from legal_assets.api.arguments import HomeArgument, Location, Names, path_or_none, texts
from legal_assets.api.reading import checked_store
from legal_assets.api.session import Session


def report(
    output: Location | None = None,
    *,
    models: Names = (),
    tasks: Names = (),
    charts: Location | None = None,
    items: bool = True,
    home: HomeArgument = None,
) -> WrittenReport:
    """Write one HTML file that works offline: a memo on which system to choose, then scores and answers.

    Args:
        output: The file. Default: `report.html` in the home.
        models: Only these models, each a name or a glob, and the baselines. The file then holds nothing of the others.
        tasks: Only these tasks, each a name or a glob. The file then holds nothing of the others.
        charts: A folder that also gets each chart as PNG and SVG.
        items: False leaves out all questions, prompts, replies, columns and names of input files.

    Example:
        report("report.html").path
    """
    store = checked_store(home, names_a_leader=True)
    written = write_report(
        store,
        path_or_none(output),
        path_or_none(charts),
        items=items,
        models=texts("models", models),
        tasks=texts("tasks", tasks),
    )
    # A read-only home keeps no record of it.
    with suppress(OSError), Session(store.home) as session:
        session.launcher.record_report(written)
    return written
