"""Optional settings files in the home."""

from typing import TypeVar

from pydantic import BaseModel

from legal_assets.core.errors import ConfigError, InputError
from legal_assets.core.home import Home
from legal_assets.files.yaml_files import read_yaml

Schema = TypeVar("Schema", bound=BaseModel)


def read_settings(home: Home, file_name: str, schema: type[Schema]) -> Schema | None:
    """None if there is no such file, or it holds only comments."""
    if not (home.root / file_name).exists():
        return None
    try:
        file = read_yaml(home.root / file_name)
        return None if file.value is None else file.validate(schema, file.value)
    except InputError as error:
        raise ConfigError(str(error)) from None
