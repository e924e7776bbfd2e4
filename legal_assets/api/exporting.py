"""`export`: stored items or results as files."""

from dataclasses import dataclass
from pathlib import Path

from legal_assets.analysis.exports import exporter, hf_format
from legal_assets.analysis.results import on_older_items
from legal_assets.api.arguments import HomeArgument, Location, Names, path_or_none, texts
from legal_assets.api.reading import checked_store
from legal_assets.core.errors import ConfigError
from legal_assets.store.partitions import Selection


@dataclass(frozen=True)
class Exported:
    path: Path
    # The dataset's address on the Hub, if it was pushed there.
    pushed_to: str | None
    warnings: tuple[str, ...] = ()


def export(
    format: str,
    output: Location | None = None,
    *,
    models: Names = (),
    tasks: Names = (),
    split: str | None = None,
    history: bool = False,
    push: str | None = None,
    public: bool = False,
    home: HomeArgument = None,
) -> Exported:
    """Write stored items or results as `duckdb`, `csv`, `parquet`, `hf` or a benchmark's own format.

    Args:
        history: Also write replaced and outdated results, which may hold data that was since forgotten.
        push: With `hf`, also upload to this `OWNER/NAME` on the Hub. A public dataset there takes `public`.

    Example:
        export("duckdb", "results-to-share.duckdb")
    """
    write = exporter(format, history=history)
    if push and format != "hf":
        raise ConfigError("--push goes with --format hf only.")
    selection = Selection(texts("models", models), texts("tasks", tasks), split)
    path = path_or_none(output)
    if file := next((each for each in (path.parents if path else ()) if each.is_file()), None):
        raise ConfigError(f"{file} is a file, and a folder is needed there.")
    store = checked_store(home)
    older = [] if history or format == "hf" else on_older_items(store)
    warnings = tuple(
        f"{key.model} on {key.task_split} is left out, as its items have changed. Run it again, or give --history."
        for key in (result.key for result in older)
        if selection.includes(key)
    )
    written = write(store, selection, path)
    return Exported(written, hf_format.push(written, push, public=public) if push else None, warnings)
