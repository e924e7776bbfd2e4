"""LegalBench's task folders: a prompt with its worked examples, `train.tsv`, and usually `test.tsv`."""

from pathlib import Path

from legal_assets.core.errors import InputError
from legal_assets.files.text import read_text
from legal_assets.tasks.custom.definition import Definition, Settings
from legal_assets.tasks.custom.names import task_name
from legal_assets.tasks.custom.task_files import read_settings

_PROMPT, _TRAIN, _TEST = "base_prompt.txt", "train.tsv", "test.tsv"
# Optional, with the keys of a task file.
_SETTINGS = "base_prompt.yaml"


def legalbench_task(path: Path) -> Definition | None:
    """The task of the folder, if the path is one of its files."""
    if path.name.lower() not in (_PROMPT, _TRAIN, _TEST, _SETTINGS):
        return None
    try:
        files = {each.name.lower(): each for each in path.parent.iterdir()}
    except OSError as error:
        raise InputError(path, f"its folder cannot be read ({error.strerror})") from error
    # The training rows are the prompt's examples, so they are read as questions only where there are no others.
    split, table = ("test", files.get(_TEST)) if _TEST in files else ("train", files.get(_TRAIN))
    if _PROMPT not in files or table is None:
        return None
    file, settings = read_settings(files[_SETTINGS]) if _SETTINGS in files else (None, Settings())
    if file and (fixed := settings.model_fields_set & {"data", "split", "subset", "prompt", "examples"}):
        raise file.error(f"a LegalBench folder gives its own `{min(fixed)}`, so leave that key out", min(fixed))
    settings = settings.model_copy(update={"prompt": read_text(files[_PROMPT])})
    name = settings.name or task_name(path.parent.name)
    return Definition(name, files[_PROMPT], {split: (str(table),)}, settings, task_file=file, is_legalbench=True)
