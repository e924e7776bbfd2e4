"""The planner's latest verdict on each result, kept for the catalog, which cannot ask the planner."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.versions import release
from legal_assets.store.partitions import Key, Partition

_VERDICTS, _WATCHED = "verdicts", "watched_files"
_RELEASE = "release"


@dataclass(frozen=True)
class Verdict:
    # The versions of the result that it is about, and of the stored items at that time.
    result: str
    items: str | None
    # Why the result is stale. None if it is current.
    reason: str | None = None
    # True where only opening the result's models shows that.
    is_about_models: bool = False


def recorded_verdicts(home: Home, results: Iterable[Partition]) -> dict[Key, Verdict]:
    note = home.recall(_VERDICTS)
    noted = ((result, note.get(fingerprint(result.key))) for result in results)
    return {result.key: Verdict(**fields) for result, fields in noted if fields and fields["result"] == result.version}


def record_verdicts(home: Home, verdicts: Mapping[Key, Verdict]) -> None:
    with home.editing(_VERDICTS) as note:
        note.clear()
        note |= {fingerprint(key): asdict(verdict) for key, verdict in sorted(verdicts.items())}
        note[_RELEASE] = release()


def verdicts_predate_this_release(home: Home) -> bool:
    return home.recall(_VERDICTS).get(_RELEASE) != release()


def stale_reasons(home: Home, current: Sequence[Partition]) -> dict[Key, str]:
    """Where a kill has left no verdict on the stored items, a result that was made from other ones is not current."""
    items = {each.key.task_split: each.version for each in current if each.asset == "items"}
    results = [each for each in current if each.asset == "metrics"]
    verdicts, reasons = recorded_verdicts(home, results), {}
    for result in results:
        verdict, stored = verdicts.get(result.key), items.get(result.key.task_split)
        if verdict and verdict.reason:
            reasons[result.key] = verdict.reason
        elif not (verdict and verdict.items == stored) and not result.is_imported:
            reasons |= {} if result.asking.dataset_version == stored else {result.key: "the dataset changed"}
    return reasons


def watch_files(home: Home, paths: Iterable[Path], *, add: bool) -> None:
    """Note the files and folders that the verdicts rest on. With `add`, those noted already keep their state."""
    with home.editing(_WATCHED) as note:
        earlier = dict(note) if add else {}
        note.clear()
        note |= {str(path): _state(path) for path in sorted(set(paths))} | earlier


def watched_file_changed(home: Home) -> bool:
    """A file that is out of reach does not count, so that a home can be read on another machine."""
    return any(_state(Path(path)) not in (state, None) for path, state in home.recall(_WATCHED).items())


def _state(path: Path) -> str | None:
    with suppress(OSError):
        status = path.stat()
        return f"{status.st_size} {status.st_mtime_ns}"
    return None
