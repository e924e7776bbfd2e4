"""Models by name: models.yaml, and what the home remembers."""

import pytest

from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.engine.asking.model_pool import ModelPool
from legal_assets.models.registry import known_models, open_backend, recall_model, remember_model, resolve_model


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return Home.locate(tmp_path / "home")


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


def write(folder, *entries):
    (folder / "models.yaml").write_text("models:\n" + "".join(f"  {entry}\n" for entry in entries), encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "backend", "target"),
    [
        ("qwen2.5-72b", "hf", "Qwen/Qwen2.5-72B-Instruct"),
        ("qwen2.5-72b-vllm", "vllm", "Qwen/Qwen2.5-72B-Instruct"),
        ("vllm-server", "openai", "Qwen/Qwen2.5-72B-Instruct"),
        ("gpt-4o-mini", "openai", "gpt-4o-mini"),
        ("openai:llama3:8b", "openai", "llama3:8b"),
    ],
)
def test_the_bundled_entries_are_sound(home, name, backend, target):
    spec = open_backend(resolve_model(name, home), home).spec
    assert (spec.name, spec.backend, spec.target) == (name, backend, target)


@pytest.mark.parametrize("name", ["qwen2.5-72b", "hf:qwen_models/Qwen_Qwen2.5-72B-Instruct"])
def test_a_folder_comes_before_the_hub_and_is_found_again_from_elsewhere(home, work, monkeypatch, name):
    folder = work / "qwen_models" / "Qwen_Qwen2.5-72B-Instruct"
    folder.mkdir(parents=True)
    remember_model(resolve_model(name, home), home)
    monkeypatch.chdir(home.root)
    assert resolve_model(name, home).target == recall_model(name, home).target == str(folder)


def test_the_working_directory_comes_before_the_home_and_that_before_the_bundled_file(home, work):
    write(home.root, "gpt-4o-mini: openai:from-home")
    assert resolve_model("gpt-4o-mini", home).target == "from-home"
    write(work, "gpt-4o-mini: openai:from-work", "other: baseline:random")
    assert resolve_model("gpt-4o-mini", home).target == "from-work"
    assert known_models(home) == ["gpt-4o-mini", "other"]


def test_paths_start_at_the_file(home):
    (home.root / "weights").mkdir()
    write(home.root, "local: hf:weights", "mine: python:rules:find")
    assert resolve_model("local", home).target == str(home.root / "weights")
    assert resolve_model("mine", home).settings == {"folder": str(home.root)}


def test_an_edit_counts_wherever_the_next_run_starts(home, work, monkeypatch):
    write(work, "mine: openai:one")
    remember_model(resolve_model("mine", home), home)
    monkeypatch.chdir(home.root)
    write(work, "mine: openai:two")
    assert recall_model("mine", home).target == resolve_model("mine", home).target == "two"


def test_the_file_of_a_moved_home_is_read(home, tmp_path):
    write(home.root, "mine: openai:one")
    remember_model(resolve_model("mine", home), home)
    moved = Home.locate(home.root.rename(tmp_path / "moved"))
    write(moved.root, "mine: openai:two")
    assert recall_model("mine", moved).target == "two"


def test_automation_may_spend_only_while_an_entry_allows_it(home):
    def allowed(name):
        return ModelPool(home).backend(name, RunOptions()).may_run_unattended

    write(home.root, "yes: {model: 'openai:m', auto_spend: true}", "no: openai:m")
    remember_model(resolve_model("yes", home), home)
    names = ("yes", "hf:any/model", "vllm-server", "no", "openai:m", "gpt-4o-mini")
    assert [allowed(name) for name in names] == [True, True, False, False, False, False]
    write(home.root)
    assert not allowed("yes")


def test_dtype_is_for_local_models_alone(home):
    options, pool = RunOptions(model_settings={"dtype": "bfloat16"}), ModelPool(home)
    assert pool.backend("hf:any/model", options).spec.settings == {"dtype": "bfloat16"}
    assert pool.backend("openai:m", options).spec.settings == {}


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("m: {modle: 'hf:x'}", "line 2: unknown key 'modle'; did you mean 'model'"),
        ("m: opnai:x", "line 2: Unknown back end 'opnai'. Did you mean 'openai'"),
        ("m: {model: 'openai:x', auto_spend: 'no'}", "auto_spend: Input should be a valid boolean"),
        ("m: {model: 'openai:x', folder: x}", "reads no folder"),
        ("m: {model: 'hf:base/model', folder: fine-tuend}", "folder fine-tuend of m .* does not exist"),
        ("m:", "line 2: models.m.model"),
        ("m: hf:x\n  m: hf:y", "line 3: the key 'm' was already given"),
        ("'hf:m': hf:x", "cannot name an entry"),
        ("m: [", "not valid YAML"),
        ("m: {model: 'openai:x', settings: {concurency: 2}}", "models.yaml: Unknown setting 'concurency'. Did you"),
        ("m: {model: 'openai:x', settings: {concurrency: 0}}", "concurrency: Input should be greater"),
        ("m: {model: 'openai:x', settings: {price: {input: 1}}}", "price.output: Field required"),
        ("m: {model: 'openai:x', settings: {extra_body: {stream: true}}}", "stream cannot be set"),
        ("m: {model: 'openai:x', settings: {api_key: sk-secret}}", "line 2: 'api_key' .* from the environment"),
        ("m: {model: 'openai:x', settings: {api_key_env: sk-secret}}", "api_key_env: "),
        ("m: {model: 'openai:x', settings: {base_url: 'http://a:sk-secret@127.0.0.1'}}", "OPENAI_BASE_URL"),
    ],
)
def test_a_fault_is_named_and_no_key_is_quoted(home, work, entry, cause):
    write(work, entry)
    with pytest.raises(ConfigError, match=cause) as raised:
        open_backend(resolve_model("m", home), home)
    assert "sk-secret" not in str(raised.value)


def test_a_file_of_another_tool_stops_no_model_that_names_its_back_end(home, work):
    (work / "models.yaml").write_text("- version: 2\n")
    assert resolve_model("openai:m", home).target == "m"
    assert known_models(home) == []
    with pytest.raises(ConfigError, match="top-level key 'models'"):
        resolve_model("m", home)


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("qwen2.5-72", "Did you mean 'qwen2.5-72b'"),
        ("Qwen/Qwen2.5-7B", "Did you mean 'hf:Qwen/Qwen2.5-7B'"),
        ("opneai:m", "Did you mean 'openai'"),
        ("zzz", "as in 'openai:zzz'"),
    ],
)
def test_an_unknown_name_gets_a_hint(home, name, hint):
    with pytest.raises(ConfigError, match=hint):
        resolve_model(name, home)
