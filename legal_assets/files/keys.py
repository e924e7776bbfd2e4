"""Keys and column names as people type them."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from legal_assets.core.regexes import lazy_regex

_INVISIBLE = lazy_regex("[\ufeff\u200b-\u200f\u2060\xad]")
_SEPARATORS = lazy_regex(r"[\s_-]+")


@lru_cache(maxsize=4096)
def fold_key(key: str) -> str:
    """The same for `doc_id`, `Doc ID` and ` DOC-ID `."""
    plain = _INVISIBLE.sub("", unicodedata.normalize("NFKC", key)).casefold()
    return _SEPARATORS.sub("_", plain.strip())


@lru_cache(maxsize=4096)
def _loose(key: object) -> str:
    return fold_key(str(key)).replace("_", "")


def find_key(keys: Iterable[str], *names: str) -> str | None:
    """The key, as it is spelled there, of the first of the names that is present. An exact spelling wins."""
    present = list(keys)
    for name in names:
        if name in present:
            return name
        for key in present:
            if _loose(key) == _loose(name):
                return key
    return None


def has_keys(keys: Iterable[str], *names: str) -> bool:
    return set(map(_loose, names)) <= set(map(_loose, keys))


def lookup(record: Mapping[str, Any], *names: str, default: Any = None) -> Any:
    key = find_key(record, *names)
    return default if key is None else record[key]


def respell(record: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """The record with the given names spelled exactly so. Other keys stay as they are."""
    missing = {_loose(name): name for name in names if name not in record}
    if not missing:
        return dict(record)
    return {missing.pop(_loose(key), key): value for key, value in record.items()}
