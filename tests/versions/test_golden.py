"""Each declared version is pinned to what its code gives: golden/NAME.NUMBER holds a hash of that."""

import dataclasses
import importlib
from datetime import date
from pathlib import Path

import pytest

from legal_assets.core.bundled import PACKAGE
from legal_assets.core.hashing import HASHED_IF_SET, fingerprint
from legal_assets.core.versions import Version
from tests.versions.probes import probe

GOLDEN = Path(__file__).parent / "golden"


def declared():
    for path in sorted(PACKAGE.rglob("versions.py")):
        module = importlib.import_module(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts))
        yield from (value for value in vars(module).values() if isinstance(value, Version))


def rounded(value):
    """The last digits of a sum differ between processors."""
    if dataclasses.is_dataclass(value):
        compared = ((field, getattr(value, field.name)) for field in dataclasses.fields(value) if field.compare)
        return rounded({field.name: its for field, its in compared if its or field.metadata != HASHED_IF_SET})
    if isinstance(value, dict):
        return {str(key): rounded(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [rounded(inner) for inner in value]
    if isinstance(value, date):
        return value.isoformat()
    return round(float(value), 7) if isinstance(value, float) else value


@pytest.mark.parametrize("version", list(declared()), ids=lambda version: version.name)
def test_code_that_gives_other_results_has_a_higher_version(version):
    found, pinned = fingerprint(rounded(probe(version.name))), GOLDEN / f"{version.name}.{version.number}"
    assert pinned.exists(), f"Pin the new version: echo {found} > {pinned}"
    assert pinned.read_text().strip() == found, f"The results of {version.name} have changed. Raise its number."


def test_a_raised_version_has_a_new_value_and_the_first_keeps_the_released_one():
    assert [Version("scorer", number, first="abc").value for number in (1, 2)] == ["abc", "scorer.2"]
