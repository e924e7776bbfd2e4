from types import SimpleNamespace
from unittest.mock import Mock, create_autospec

import datasets
import huggingface_hub
import pytest

from legal_assets.analysis.exports import hf_format
from legal_assets.api.evaluation import Call
from legal_assets.api.session import Session
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.store.partitions import Selection
from tests.support import SAMPLE_ARGUMENT


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    with Session(Home(tmp_path_factory.mktemp("home"))) as opened:
        opened.prepare(Call(data=[SAMPLE_ARGUMENT]).scope)
        yield opened


def load(folder, *task, cache):
    return datasets.load_dataset(str(folder), *task, cache_dir=cache)


def test_load_dataset_opens_the_export(session, tmp_path):
    folder = hf_format.export(session.store, Selection(tasks=["scotus_*"]), tmp_path / "out")
    rows = load(folder, "scotus_justice", cache=tmp_path / "cache")["sample"]
    assert len(rows) == 3 and rows[0]["options"]["ABCD".index(rows[0]["answer"])] == "burden of proof"
    assert "source" not in rows.column_names
    assert "invented" in (folder / "README.md").read_text()


def test_the_asset_writes_a_dataset_too(session, tmp_path):
    session.launcher.launch("write_hf_datasets", {}, {"dagster/partition": "scotus_advocate/sample"})
    assert len(load(session.home.root / "datasets/scotus_advocate/sample", cache=tmp_path)["sample"]) == 4


def test_a_users_readme_is_never_overwritten(session, tmp_path):
    (tmp_path / "README.md").write_text("Mine.")
    with pytest.raises(ConfigError, match="of its own"):
        hf_format.export(session.store, Selection(), tmp_path)


def test_a_push_is_private_and_takes_only_the_dataset(session, tmp_path, monkeypatch):
    hub = create_autospec(huggingface_hub.HfApi)
    monkeypatch.setattr(huggingface_hub, "HfApi", hub)
    hf_format.push(hf_format.export(session.store, Selection(tasks=["scotus_j*"]), tmp_path), "a/b", public=False)
    assert hub.return_value.create_repo.call_args.kwargs["private"]
    uploaded = hub.return_value.upload_folder.call_args.kwargs["allow_patterns"]
    assert uploaded == ["README.md", "data/scotus_justice/sample.parquet"]


def test_a_public_dataset_is_pushed_to_only_when_asked_and_loses_the_splits_left_out(session, tmp_path, monkeypatch):
    """The Hub's client is real but for the calls that reach the network."""
    hub, commits = huggingface_hub.HfApi, []
    monkeypatch.setattr(hub, "create_repo", lambda *_, **__: SimpleNamespace(repo_id="a/b"))
    monkeypatch.setattr(hub, "repo_info", lambda *_, **__: SimpleNamespace(private=False))
    monkeypatch.setattr(hub, "list_repo_files", lambda *_, **__: ["LICENSE", "data/scotus_justice/sealed.parquet"])
    monkeypatch.setattr(hub, "_validate_yaml", lambda *_, **__: None)
    monkeypatch.setattr(
        hub, "create_commit", lambda *_, operations, **__: commits.append(operations) or Mock(pr_url=None)
    )
    monkeypatch.setattr("huggingface_hub.hf_api.is_xet_available", lambda: False)
    hf_format.export(session.store, Selection(tasks=["scotus_*"]), tmp_path)
    hf_format.export(session.store, Selection(tasks=["scotus_j*"]), tmp_path)
    assert [path.parent.name for path in tmp_path.rglob("*.parquet")] == ["scotus_justice"]
    with pytest.raises(ConfigError, match="exists and is public"):
        hf_format.push(tmp_path, "a/b", public=False)
    assert not commits
    hf_format.push(tmp_path, "a/b", public=True)
    deleted = [each.path_in_repo for each in commits[0] if isinstance(each, huggingface_hub.CommitOperationDelete)]
    assert deleted == ["data/scotus_justice/sealed.parquet"]
