"""The files, folders and Hub datasets that a home remembers as its input."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from legal_assets.core.errors import ConfigError, InputError, unknown_name
from legal_assets.core.hashing import fingerprint
from legal_assets.core.home import Home
from legal_assets.core.hub import HUB_PREFIX
from legal_assets.core.records import TaskSplit
from legal_assets.store.odd_names import is_storable, storable_path

# The forgotten files in folders that are still read, each with the paths that were named to forget it. All are hashed,
# as a file's name may be a client's.
_LEFT_OUT = "left_out"


def is_remote(location: str) -> bool:
    return location.startswith(HUB_PREFIX)


def hub_repository(location: str) -> str:
    return location.removeprefix(HUB_PREFIX).partition("@")[0]


def normalized(location: str | Path) -> str:
    # Links are kept, because a file's own name can tell its task.
    return str(location) if is_remote(str(location)) else os.path.abspath(Path(location).expanduser())  # noqa: PTH100


def remembered(home: Home) -> list[str]:
    """Oldest first: of two files that give the same items, the later one is used."""
    return list(home.recall("locations"))


def remember(home: Home, locations: Sequence[str]) -> None:
    for location in locations:
        if not is_remote(location) and not os.path.exists(location):  # noqa: PTH110 (a name may be too long)
            raise ConfigError(f"There is no file or folder {location}.")
        if not is_storable(location):
            raise ConfigError(f"The name {location} is not UTF-8. Rename it, or give the folder that holds it.")
    with home.editing("locations") as note:
        for location in locations:
            note[location] = note.pop(location, {})
    with home.editing(_LEFT_OUT) as left_out:
        named = set(map(fingerprint, locations))
        for file in [file for file, forgotten_as in left_out.items() if named & {file, *forgotten_as}]:
            del left_out[file]
    with home.editing("dedications") as dedications:
        for dedication in dedications.values():
            dedication["displaced"] = [each for each in dedication["displaced"] if each not in locations]


def dedicate(home: Home, task_split: TaskSplit, files: Sequence[Path]) -> None:
    """Let exactly these files feed the task and split. A remembered location joins in again once it is named again."""
    with home.editing("dedications") as note:
        note[str(task_split)] = {"files": [normalized(each) for each in files], "displaced": remembered(home)}


def forget(home: Home, locations: Sequence[str]) -> None:
    """Each is a remembered location, a folder that holds some, or a file or folder inside one."""
    known = [*remembered(home), *(each["files"][0] for each in home.recall("dedications").values())]
    for location in locations:
        is_inside = covers(known, location) and os.path.exists(location)  # noqa: PTH110
        if not is_inside and not any(covers([location], each) for each in known):
            raise unknown_name("location", location, known)
    drop(home, locations)


def drop(home: Home, locations: Sequence[str], files: Sequence[str] = ()) -> None:
    """As `forget`, whether or not they are read. `files` go with them."""
    dropped = [*locations, *files]
    with home.editing("locations") as note, home.editing("dedications") as dedications:
        for location in [each for each in note if covers(dropped, each)]:
            del note[location]
        for name in [name for name, each in dedications.items() if covers(dropped, each["files"][0])]:
            del dedications[name]
        for dedication in dedications.values():
            dedication.update(
                {name: [each for each in its if not covers(dropped, each)] for name, its in dedication.items()}
            )
        with home.editing(_LEFT_OUT) as left_out:
            inside = (each for each in dropped if covers(list(note), each))
            left_out |= {fingerprint(each): list(map(fingerprint, locations)) for each in inside}


def without_forgotten(home: Home, root: Path, files: Sequence[Path]) -> list[Path]:
    """Of the files under a remembered location, those that `forget` has not left out."""
    if not (left_out := home.recall(_LEFT_OUT)):
        return list(files)
    below_root = ((file, (each for each in (file, *file.parents) if root in each.parents)) for file in files)
    return [file for file, paths in below_root if not any(fingerprint(str(each)) in left_out for each in paths)]


def covers(locations: Sequence[str], path: str | Path, found_under: str = "") -> bool:
    return any(location == found_under or Path(path).is_relative_to(location) for location in locations)


def download(location: str) -> tuple[Path, str]:
    """A local copy of `hf://datasets/OWNER/NAME[@REVISION]`, and its commit."""
    from huggingface_hub import snapshot_download

    repository, revision = hub_repository(location), location.partition("@")[2]
    try:
        folder = Path(snapshot_download(repository, repo_type="dataset", revision=revision or None))
    except Exception as error:  # The client raises HTTP, validation and OS errors with no common base.
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise InputError(location, f"cannot be fetched from the Hub: {cause}") from error
    return folder, folder.name


def files_under(root: Path, home: Home) -> Iterator[Path]:
    """Every file in name order, leaving out hidden ones, editors' lock files and the home itself."""
    if not root.is_dir():
        yield root
        return
    visited = {root.resolve(), home.root}
    for folder, subfolders, names in os.walk(root, followlinks=True):
        wanted = []
        for name in sorted(subfolders):
            if not name.startswith((".", "__")) and (real := Path(folder, name).resolve()) not in visited:
                visited.add(real)
                wanted.append(name)
        subfolders[:] = wanted
        paths = (Path(folder, name) for name in sorted(names) if not name.startswith((".", "~$")))
        yield from (storable_path(path, home.root / "links") for path in paths if path.is_file())
