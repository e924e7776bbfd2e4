"""Adding a model to the home's models.yaml, as the UI's job does."""

import pytest
import yaml

from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.models.adding import add_entry

FILE = """
models:
  mine:
    model: openai:m
    auto_spend: true
    settings: &shared
      base_url: http://127.0.0.1:1/v1
      price: {input: 1, output: 2, cached_input: 0.5}  # From the invoice.
    options: {system: Be brief.}
  twin: {model: 'openai:t', settings: *shared}
  short: openai:s
"""


@pytest.fixture
def add(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models.yaml").write_text(FILE)

    def add(name, model, auto_spend=None, **settings):
        path = add_entry(Home(tmp_path), name, model, settings, auto_spend=auto_spend)
        return yaml.safe_load(path.read_text())["models"]

    return add


def test_an_entry_keeps_what_is_not_given(add, tmp_path):
    expected = yaml.safe_load(FILE)["models"]
    price = {"input": 3, "output": 2, "cached_input": 0.5}
    expected["mine"]["settings"] = expected["mine"]["settings"] | {"price": price, "retries": 0}
    assert add("mine", "openai:m", price={"input": 3}, retries=0) == expected
    assert "# From the invoice." in (tmp_path / "models.yaml").read_text()
    assert "auto_spend" not in add("mine", "openai:m", auto_spend=False)["mine"]
    assert add("short", "openai:s", retries=1)["short"] == {"model": "openai:s", "settings": {"retries": 1}}
    assert "settings" not in add("mine", "baseline:random")["mine"]


@pytest.mark.parametrize("address", ["localhost:8000/v1", "ftp://host/v1", "http://host/v1?key=SECRET"])
def test_a_bad_address_changes_nothing(add, tmp_path, address):
    with pytest.raises(ConfigError, match="base_url"):
        add("new", "openai:m", base_url=address)
    assert [path.read_text() for path in tmp_path.rglob("*.*") if path.stat().st_size] == [FILE]
