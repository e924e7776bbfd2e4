"""LAiW's command line."""

import json
import random
import shutil

import pytest
from typer.testing import CliRunner

from legal_assets.cli import build_app
from legal_assets.core.bundled import SAMPLE
from legal_assets.core.errors import ConfigError
from legal_assets.core.home import Home
from legal_assets.models.registry import open_backend
from legal_assets.tasks.laiw.eval_models import eval_model
from legal_assets.tasks.laiw.write_outs import SUFFIX
from tests.mock_openai import MockOpenAI, error
from tests.support import SMALL_MODEL


@pytest.fixture
def evaluate(cli):
    """The command in this process, which saves its start."""

    def invoke(*arguments, env=None):
        given = ["eval", "--home", cli.home, *arguments]
        return CliRunner().invoke(build_app(), list(map(str, given)), env=env, catch_exceptions=False)

    return invoke


def written(folder, task):
    return json.loads((folder / f"{task}{SUFFIX}").read_text(encoding="utf-8"))


def test_a_real_model_with_the_published_command_line(evaluate, cli, tmp_path):
    files = [shutil.copy(SAMPLE / "laiw" / f"legal_{task}.jsonl", tmp_path) for task in ("ar", "er", "js")]
    weights = f"pretrained={SMALL_MODEL},tokenizer={SMALL_MODEL}"
    done = evaluate(
        *("--model", "hf-causal-experimental", "--tasks", "legal_ar,legal_er,legal_js"),
        *("--model_args", f"use_accelerate=True,{weights},use_fast=False,trust_remote_code=True,max_gen_toks=4"),
        *("--no_cache", "--num_fewshot", 0, "--write_out", "--output_base_path", tmp_path / "out"),
        *(argument for file in files for argument in ("--data", file)),
    )
    assert done.exit_code == 0, done.stderr
    rows = cli.rows("FROM outputs WHERE task = 'legal_js'")
    assert {(row["model"], row["output_tokens"] <= 4) for row in rows} == {(f"eval:{SMALL_MODEL}", True)}
    assert {row["logit_0"] for row in written(tmp_path / "out", "legal_js")} == {row["output"] for row in rows}
    assert any(row["output"] for row in rows)


def test_echoing_the_prompt_is_officially_perfect_and_a_limit_gives_the_first_rows(evaluate, data, tmp_path):
    source = data / "laiw/legal_cu.jsonl"
    common = ("--model", "dummy", "--data", source, "--data", data / "laiw/legal_cr.jsonl")
    whole = json.loads(evaluate(*common, "--tasks", "legal_cu", "--json").stdout)
    assert whole["results"]["legal_cu"]["score"] > 99
    assert whole["corrected"]["legal_cu"]["score"] < 15

    files = ("--write_out", "--output_base_path", tmp_path, "--output_path", tmp_path / "results.json")
    assert evaluate(*common, "--tasks", "legal_cu,*_cr", "--limit", 0.1, *files).exit_code == 0
    rows = [json.loads(line) for line in source.read_text(encoding="utf-8").splitlines()]
    random.Random(42).shuffle(rows)
    assert written(tmp_path, "legal_cu") == [
        {"doc_id": place, "prompt_0": row["query"] + "until", "logit_0": row["query"], "truth": row["answer"]}
        | {"acc": "0.0"}
        for place, row in enumerate(rows[:6])
    ]
    assert [set(row) >= {"missing", "f1", "macro_f1", "mcc"} for row in written(tmp_path, "legal_cr")] == [True] * 6
    limited = json.loads((tmp_path / "results.json").read_text(encoding="utf-8"))
    assert limited["corrected"]["legal_cu"]["score"] != whole["corrected"]["legal_cu"]["score"]
    assert limited["config"]["limit"] == 0.1
    with pytest.raises(ConfigError, match="published set has 1054"):
        evaluate(*common, "--check_integrity")


def test_an_api_model_is_written_out_only_once_every_row_is_answered(evaluate, tmp_path):
    source = shutil.copy(SAMPLE / "laiw/legal_cr.jsonl", tmp_path)
    command = ("--model", "gpt-4", "--model_args", "retries=0", "--data", source, "--json")
    command += ("--write_out", "--output_base_path", tmp_path)
    with MockOpenAI(lambda call: error(500) if "欠租" in call.prompt else "刑事") as server:
        assert evaluate(*command, env=server.env).exit_code == 1
        assert not list(tmp_path.glob(f"*{SUFFIX}"))
        server.reply = lambda call: "民事案件，不是刑事案件"
        scores = json.loads(evaluate(*command, env=server.env).stdout)
    assert (scores["results"]["legal_cr"]["accuracy"], scores["corrected"]["legal_cr"]["accuracy"]) == (0.5, 1)
    assert len(written(tmp_path, "legal_cr")) == 2
    body = server.calls[-1].body
    assert (len(server.calls), len(body["messages"]), body["max_tokens"], body["temperature"]) == (3, 1, 8192, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--model textsynth", "no back end"),
        ("--model hf-causal-experimentl", "Did you mean 'hf-causal-experimental'"),
        ("--model hf-causal", "pretrained=ID_OR_FOLDER"),
        ("--model hf-causal --model_args gpt2", "key=value"),
        ("--model hf-causal --model_args pretrained=x,max_gen_toks=many", "max_gen_toks"),
        ("--model hf-causal --model_args pretrained=x,quantized=True", "quantized"),
        ("--model dummy --tasks flare_fpb", "Unknown LAiW task"),
        ("--model dummy --limit 0", "above 0"),
        ("--model dummy --provide_description", "--description_dict_path"),
        ("--model dummy --description_dict_path absent.json", "absent.json"),
        ("--model dummy --decontamination_ngrams_path grams", "not supported"),
        ("--model dummy --output_path .", "is a folder"),
    ],
)
def test_an_unsupported_argument_is_an_error(evaluate, arguments, cause):
    with pytest.raises(ConfigError, match=cause):
        evaluate(*arguments.split(), "--data", SAMPLE / "laiw")


def test_remote_code_is_trusted_only_on_request():
    assert "trust_remote_code" not in eval_model("hf-chatglm", "pretrained=x").spec.settings
    assert eval_model("hf-chatglm", "pretrained=x,trust_remote_code=True").spec.settings["trust_remote_code"] == "True"


def test_the_published_arguments_suit_vllm_too(tmp_path):
    arguments = f"use_accelerate=True,pretrained={tmp_path},tokenizer={tmp_path},use_fast=False,trust_remote_code=True"
    spec = eval_model("hf-causal-vllm", arguments, batch_size="8", device="cuda").spec
    assert open_backend(spec, Home(tmp_path / "home")).settings.trust_remote_code is True
