"""Task files: the YAML that describes a table."""

import difflib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from legal_assets.core.errors import InputError, NearMissError
from legal_assets.core.hub import HUB_PREFIX
from legal_assets.core.regexes import lazy_regex
from legal_assets.files import limits
from legal_assets.files.keys import respell
from legal_assets.files.tables import TABLE_SUFFIXES
from legal_assets.files.text import read_text
from legal_assets.files.yaml_files import YamlFile, read_yaml
from legal_assets.tasks.custom.definition import Columns, Definition, Settings
from legal_assets.tasks.custom.names import DEFAULT_SPLIT, split_name, task_name, task_split_of

YAML_SUFFIXES = (".yaml", ".yml")
# A file with one of these is a table only if it has a question table's header, or a task file.
PLAIN_SUFFIXES = (".txt", ".tab", ".dat", "")

_TOP_KEY = lazy_regex(r"""^["']?([\w -]+?)["']?\s*:""", re.MULTILINE)


def read_settings(path: Path) -> tuple[YamlFile, Settings]:
    """Raises NearMissError for YAML that is something else, and InputError for a task file with a fault."""
    file = _read_if_task_file(path)
    given = respell(file.value, Settings.model_fields)
    if misplaced := next((key for key in given if key in Columns.model_fields), None):
        raise file.error(f"{misplaced!r} belongs under `columns:`", misplaced)
    columns = given.pop("columns", None) or {}
    known = respell(columns, Columns.model_fields) if isinstance(columns, dict) else columns
    settings = file.validate(Settings, given | {"columns": file.validate(Columns, known, "columns")})
    if settings.name is not None and settings.name != task_name(settings.name):
        cause = f"a name holds only letters, digits, _ and -, such as {task_name(settings.name)!r}"
        raise file.error(cause, "name")
    return file, settings


def read_task_file(path: Path) -> Definition:
    file, settings = read_settings(path)
    data = _data(file, settings)
    examples = Path(_located(file, settings.examples, "examples")) if isinstance(settings.examples, str) else None
    if examples and not examples.is_file():
        raise file.error("examples must be a local file or a list", "examples")
    return Definition(settings.name or task_split_of(path).task, path, data, settings, examples, file)


def task_file_beside(table: Path) -> Definition | None:
    """The task file that has the table's name and describes it."""
    for path in _namesakes(table, YAML_SUFFIXES):
        try:
            definition = read_task_file(path)
        except NearMissError:
            continue
        except InputError as error:
            raise InputError(table, f"its task file {error}") from error
        if any(str(table) in locations for locations in definition.data.values()):
            return definition
    return None


def _namesakes(path: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    for suffix in suffixes:
        spellings = (path.with_suffix(suffix), path.with_suffix(suffix.upper()))
        if found := next(filter(os.path.isfile, spellings), None):
            yield found


def _read_if_task_file(path: Path) -> YamlFile:
    """Judged by its keys even if it cannot be parsed: a broken task file must fail, other broken YAML must not."""
    try:
        file = read_yaml(path)
    except InputError as error:
        if not _are_task_keys(_likely_keys(path)):
            raise NearMissError(path, error.problem.cause) from error
        raise
    if not isinstance(file.value, dict) or not _are_task_keys([str(key) for key in file.value]):
        raise NearMissError(path, f"is not a task file, whose keys are {', '.join(Settings.model_fields)}")
    return file


def _likely_keys(path: Path) -> list[str]:
    try:
        return _TOP_KEY.findall(read_text(path, limits.MAX_YAML_BYTES))
    except InputError:
        return []


def _are_task_keys(keys: list[str]) -> bool:
    known = [*Settings.model_fields, *Columns.model_fields]
    return 2 * sum(bool(difflib.get_close_matches(key.lower(), known, cutoff=0.8)) for key in keys) > len(keys)


def _data(file: YamlFile, settings: Settings) -> dict[str, tuple[str, ...]]:
    split = settings.split or (task_split_of(file.path).split if settings.data is None else DEFAULT_SPLIT)
    if settings.data is None:
        tables = [table.name for table in _namesakes(file.path, TABLE_SUFFIXES)]
        tables = tables or [table.name for table in _namesakes(file.path, PLAIN_SUFFIXES)]
        if len(tables) != 1:
            found = f"both {' and '.join(tables)} lie" if tables else "no table of the same name lies"
            raise file.error(f"needs `data:`, because {found} beside it")
        given: dict[str, str | list[str]] = {split: tables}
    elif isinstance(settings.data, dict):
        if settings.split:
            raise file.error("`data` already names its splits, so leave `split` out", "split")
        given = settings.data
    else:
        given = {split: settings.data}
    if not given or not all(given.values()):
        raise file.error("`data` names no file", "data")
    return {
        split_name(name): tuple(_located(file, each, "data") for each in ([where] if isinstance(where, str) else where))
        for name, where in given.items()
    }


def _located(file: YamlFile, location: str, key: str) -> str:
    if location.startswith(HUB_PREFIX):
        return location
    # A task file written on Windows must work everywhere. Links are kept, as they are for --data.
    path = os.path.abspath(file.path.parent / os.path.expanduser(location.replace("\\", "/")))  # noqa: PTH100, PTH111
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name that is too long)
        raise file.error(f"there is no file or folder {path}", key)
    return path
