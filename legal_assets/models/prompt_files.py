"""The file of `--prompt`."""

import os
from pathlib import Path

from legal_assets.core.errors import ConfigError, InputError
from legal_assets.files.text import read_text


def prompt_template(given: str | Path, folder: Path) -> str:
    """A text with a placeholder is the template itself. Any other names a file, which is looked for from `folder`."""
    if isinstance(given, str) and "{" in given:
        return given
    path = folder / Path(given).expanduser()
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        raise ConfigError(f"There is no prompt file {path}.")
    try:
        # An editor's last line break is no part of the prompt.
        text = read_text(path).replace("\r\n", "\n").rstrip("\n")
    except InputError as error:
        raise ConfigError(str(error)) from None
    if not text.strip():
        raise ConfigError(f"The prompt file {path} is empty.")
    return text
