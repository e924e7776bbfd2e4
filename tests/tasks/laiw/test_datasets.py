"""Recognising and reading dataset files, and the prompts made from them."""

import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from legal_assets.core.bundled import SAMPLE
from legal_assets.core.errors import ConfigError, InputError
from legal_assets.core.hashing import file_sha256
from legal_assets.core.options import RunOptions
from legal_assets.core.records import TaskSplit
from legal_assets.files.candidate import Candidate
from legal_assets.tasks.base import Source
from legal_assets.tasks.laiw.benchmark import BENCHMARK
from legal_assets.tasks.laiw.catalog import DEFINITIONS, LEVELS

LQA = TaskSplit("legal_lqa", "test")


def invented_rows(count, word="题"):
    return [{"id": number, "query": f"{word}{number}：", "answer": "ABCD"[number % 4]} for number in range(count)]


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read(*paths, wanted=LQA):
    found = [(path, BENCHMARK.recognise(Candidate(path))) for path in paths]
    return BENCHMARK.read(wanted, [Source(path, file_sha256(path), "laiw", it.kind, it.feeds) for path, it in found])


def prompts(found, **options):
    task, options = BENCHMARK.task(LQA.task, found.settings), RunOptions(**options)
    return [each.prompt.text for each in task.requests(task.select(found.items, options), options, found.items)]


@pytest.mark.parametrize(
    ("name", "task"),
    [
        ("legal_cp.jsonl", "legal_cp"),
        ("Legal-CP (1).json", "legal_cp"),
        ("legal_ar/legal_lc_tag.jsonl", "legal_lc_tag"),
        ("legal-ner/test.jsonl", "legal_ner"),
        ("js/test.jsonl", "legal_js"),
        ("datasets--daishen--legal-cu/snapshots/0a1b/test.jsonl", "legal_cu"),
        ("legal_articles.jsonl", None),
        ("legal-assets/test.jsonl", None),
    ],
)
def test_the_path_gives_the_task(tmp_path, name, task):
    found = BENCHMARK.recognise(Candidate(write(tmp_path / name, invented_rows(1))))
    assert (found and found.feeds) == (task and (TaskSplit(task, "test"),))


def test_other_files_beside_a_dataset_are_not_taken_for_it(tmp_path):
    assert BENCHMARK.recognise(Candidate(write(tmp_path / "legal-ar/dataset_infos.json", [{"default": {}}]))) is None
    assert BENCHMARK.recognise(Candidate(write(tmp_path / "legal-ar/valid.jsonl", invented_rows(1)))).feeds == ()


def test_a_missing_column_is_named(tmp_path):
    with pytest.raises(InputError, match="lacks the column answer of the LAiW task legal_ar; it has query, label"):
        BENCHMARK.recognise(Candidate(write(tmp_path / "legal_ar.jsonl", [{"query": "题", "label": "264"}])))


def test_rows_come_in_the_official_order_and_their_number_is_checked(tmp_path):
    rows = invented_rows(855)
    whole, part = read(write(tmp_path / "legal_lqa.jsonl", rows)), read(write(tmp_path / "lqa.jsonl", rows[:9]))
    random.Random(42).shuffle(rows)
    assert prompts(whole, limit=5) == [row["query"] for row in rows[:5]]
    assert whole.problems == []
    assert "has 9 rows where the published set has 855" in part.problems[0].cause


def test_a_bad_row_is_named_and_odd_rows_are_flagged(tmp_path):
    rows = [
        {"id": 0, "query": "题", "answer": "A", "choices": ["A", "B"], "gold": 1},
        {"id": 1, "query": "题"},
        {"id": 0, "query": "题", "answer": "E"},
    ]
    found = read(write(tmp_path / "legal_lqa.jsonl", rows))
    assert [each.cause for each in found.problems if not each.warning] == ["line 2: the row has no `answer`"]
    flags = {item.item_id: item.flags for item in found.items}
    assert flags == {"legal_lqa:0": ("gold_mismatch",), "legal_lqa:0#2": ("unknown_label", "repeated_id")}


def test_parquet_shards_equal_one_file(tmp_path):
    rows, folder = invented_rows(6), tmp_path / "legal-lqa"
    plain = read(write(folder / "test.jsonl", rows))
    shards = [folder / f"test-0000{number}-of-00002.parquet" for number in (0, 1)]
    for path, part in zip(shards, (rows[:2], rows[2:]), strict=True):
        pq.write_table(pa.Table.from_pylist(part), path)
    assert prompts(read(*shards)) == prompts(plain)


def test_examples_come_from_the_train_split_by_the_generator_of_the_shuffle(tmp_path):
    rows, train = invented_rows(5), invented_rows(9, "例")
    found = read(write(tmp_path / "legal-lqa/test.jsonl", rows), write(tmp_path / "legal-lqa/train.jsonl", train))
    generator = random.Random(42)
    generator.shuffle(rows)
    expected = [
        "Human: \n说明\n\n{0[query]}{0[answer]}\n\n{1[query]}{1[answer]}\n\n{2[query]}\n\nAssistant: \n".format(
            *generator.sample(train, 2), row
        )
        for row in rows
    ]
    settings = {"descriptions": {"legal_lqa": "说明"}, "model_prompt": "finma_prompt"}
    assert prompts(found, fewshot=2, task_settings=settings) == expected


def test_without_a_train_split_no_row_is_its_own_example(tmp_path):
    found = read(write(tmp_path / "legal_lqa.jsonl", invented_rows(4)))
    for item, prompt in zip(found.items, prompts(found, fewshot=3), strict=True):
        assert (prompt.count(item.question), prompt.count("题")) == (1, 4)
    with pytest.raises(ConfigError, match="3 rows that can serve as examples"):
        prompts(found, fewshot=4)
    with pytest.raises(ConfigError, match="train split"):
        prompts(found, fewshot=1, task_settings={"examples_from_test": False})


def test_real_and_sample_rows_are_read_whole(data):
    samples = sorted((SAMPLE / "laiw").iterdir())
    assert {path.stem for path in samples} == set(BENCHMARK.task_names)
    for path in [*samples, *(data / "laiw").iterdir()]:
        found = read(path, wanted=TaskSplit(path.stem, "test"))
        assert len(found.items) == path.read_bytes().count(b"\n")
        assert not any(item.flags for item in found.items)


def test_the_published_figures_add_up():
    assert sum(DEFINITIONS[task].rows for task in BENCHMARK.task_names) == 11_605
    scores = {(row["model"], row["level"]): row["score"] for row in BENCHMARK.published_scores()}
    models = {model for model, _ in scores}
    assert len(models) == 18
    for model in models:
        assert sum(scores[model, level] for level in LEVELS) / 3 == pytest.approx(scores[model, "total"], abs=0.01)
