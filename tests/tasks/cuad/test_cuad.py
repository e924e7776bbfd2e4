"""CUAD's two layouts, its official scores, and the corrected ones."""

import json
import zipfile
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from legal_assets.core.errors import InputError
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Document, Form, Method, Prompt, Request, Response, Status
from legal_assets.engine.orders import Order
from legal_assets.engine.selection import select_task_splits
from legal_assets.files.candidate import Candidate
from legal_assets.scoring.counts import Totals
from legal_assets.scoring.values import ValueType
from legal_assets.tasks.base import Source
from legal_assets.tasks.cuad.benchmark import BENCHMARK
from legal_assets.tasks.cuad.download import CUAD
from legal_assets.tasks.cuad.nbest import NBestPredictions
from legal_assets.tasks.cuad.spans import marked_spans
from legal_assets.tasks.fields.cells import Field, cell_item
from tests.mirror import Mirror

OFFICIAL = ("aupr", "prec_at_80_recall", "prec_at_90_recall")
# Invented.
CLAUSE = "The Supplier shall not assign this agreement to any person without consent."
TEXT = f"Acme Ltd and Birch Inc. agree. {CLAUSE} No fee is due."


def source_of(path):
    found = BENCHMARK.recognise(Candidate(path))
    return Source(path, "", "cuad", found.kind, found.feeds)


def read(path, task="cuad"):
    source = source_of(path)
    return BENCHMARK.read(source.feeds[0]._replace(task=task), [source])


def metrics(pairs, protocol="official", name="cuad"):
    task, totals = BENCHMARK.task(name, {}), Counter()
    for item, response in pairs:
        totals.update({"n": 1, **task.score(item, response, protocol).counts})
    found = task.metrics(Totals({name: np.array([float(count)]) for name, count in totals.items()}), protocol)
    return {name: float(value[0]) for name, value in found.items()}


def invented(*spans, field="Anti-Assignment", title="Invented"):
    return cell_item(title, [Document(title, TEXT)], Field(field, ValueType.CLAUSE), "\n\n".join(spans), spans)


def ranked(*pairs):
    return Response(json.dumps({"answer": [], "nbest": [{"text": text, "probability": p} for text, p in pairs]}))


def test_the_fetched_test_split_and_nbest_predictions_give_the_official_figures(data, cli, tmp_path):
    folder, archive = data / "contracts", tmp_path / "data.zip"
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.write(folder / "squad" / "test.json", "test.json")
    with Mirror() as mirror:
        served = mirror.publish(replace(CUAD, folder="."), {"data.zip": archive})
        mirror.files |= {path.replace("/./", "/"): content for path, content in served.items()}
        fetched = cli("fetch", "cuad", "--base-url", mirror.url, "-o", tmp_path / "cuad", "--pause", 0)
    assert "CC BY 4.0" in fetched.stderr
    model = f"predictions:{folder / 'predictions' / 'nbest_predictions_.json'}"
    done = cli("run", "--data", tmp_path / "cuad", "--model", model, "--no-baselines")
    rows = cli.rows("SELECT * FROM metrics WHERE task = 'cuad' AND split = 'test' AND protocol = 'official'")
    found = {row["metric"]: row for row in rows}
    expected = json.loads((folder / "predictions" / "expected.json").read_text())
    expected |= {f"span_{name}": expected[f"{name}_above_0.5"] for name in ("precision", "recall")}
    for name in (*OFFICIAL, "span_precision", "span_recall"):
        assert found[name]["value"] == pytest.approx(expected[name], abs=1e-9)
    assert found["aupr"]["ci_low"] < expected["aupr"] < found["aupr"]["ci_high"] < 0.8
    assert (found["aupr"]["n"], found["aupr"]["clusters"]) == (expected["questions"], 40)
    assert "0.680" in done.stdout


def test_both_layouts_have_the_same_spans_under_ids_that_predictions_find(data):
    folder = data / "contracts"
    table, squad = (read(folder / name).items for name in ("master_clauses.csv", "squad/test.json"))
    predictions = NBestPredictions.read(folder / "predictions" / "nbest_predictions_.json")
    assert not any(predictions.lacks(item.item_id) for item in table)
    ours, theirs = (Counter(span.strip() for item in items for span in marked_spans(item)) for items in (table, squad))
    assert (ours & theirs).total() > 0.98 * theirs.total()


@pytest.mark.parametrize(
    ("item", "text", "official", "corrected"),
    [
        (invented(CLAUSE), CLAUSE.replace("not ", ""), 1, 0),
        (invented(CLAUSE.replace("not ", "")), CLAUSE.replace("shall", "may"), 1, 0),
        (invented(CLAUSE), f"{CLAUSE} No fee is due.", 1, 1),
        (invented(CLAUSE), CLAUSE.replace(" ", "\n"), 0, 1),
        (invented("Acme Ltd", field="Parties"), TEXT, 1, 1),
        (invented("No fee", field="Price", title="Two Parties Agreement"), TEXT, 1, 0),
    ],
)
def test_the_corrected_protocol_mends_the_faults_of_the_official_match(item, text, official, corrected):
    found = [metrics([(item, ranked((text, 0.9)))], protocol)["aupr"] for protocol in ("official", "corrected")]
    assert found == [official, corrected]


def test_of_equal_texts_the_last_counts_officially_and_no_prediction_gives_zero():
    pairs = [(invented(CLAUSE), ranked((CLAUSE, 0.9), ("", 0.99), (CLAUSE, 0.0005)))]
    assert [metrics(pairs, protocol)["prec_at_80_recall"] for protocol in ("official", "corrected")] == [0, 1]
    assert [metrics([(invented(CLAUSE), ranked())])[name] for name in OFFICIAL] == [0, 0, 0]


def test_a_chat_model_gets_one_point_and_no_curve():
    answers = [(invented(CLAUSE, "No fee is due."), CLAUSE), (invented(CLAUSE), None), (invented(), CLAUSE)]
    answers += [(invented(CLAUSE, "No fee is due."), f"{CLAUSE}\n\nNo fee is due."), (invented(), None)]
    found = metrics((item, Response(json.dumps({"answer": answer}))) for item, answer in answers)
    expected = {"precision": 2 / 3, "recall": 2 / 3, "f1": 2 / 3, "false_no_clause_rate": 1 / 3}
    expected |= {"span_precision": 3 / 4, "span_recall": 3 / 5, "every_span_accuracy": 2 / 5}
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert not set(OFFICIAL) & set(found)


def test_the_training_file_asks_each_span_apart_and_they_are_joined(tmp_path):
    question = "Highlight the parts. Details: Who signed?"
    qas = [
        {"id": f"T__Parties_{n}", "question": question, "answers": [{"text": name}]}
        for n, name in enumerate(("Acme Ltd", "Birch Inc."))
    ]
    path = tmp_path / "train_separate_questions.json"
    path.write_text(json.dumps({"data": [{"paragraphs": [{"qas": qas, "context": TEXT}]}]}))
    (item,) = read(path).items
    assert BENCHMARK.recognise(Candidate(path)).feeds == (("cuad", "train"), ("cuad_yes_no", "train"))
    assert (item.item_id, item.question) == ("T__Parties", "Parties: Who signed?")
    assert marked_spans(item) == ["Acme Ltd", "Birch Inc."]
    path.write_text(json.dumps({"data": [{"paragraphs": [{"qas": qas}]}]}))
    with pytest.raises(InputError, match=r"data\.0\.paragraphs\.0\.context: Field required"):
        read(path)


@pytest.mark.parametrize(
    ("predictions", "cause"),
    [
        ({"T__Other": []}, "has no predictions for T__Parties"),
        ({"T__Parties": [{"text": "Acme", "probability": 87}]}, "the `probability` 87"),
        ({"T__Parties": [{"probability": 0.5}]}, "no `text`"),
    ],
)
def test_a_missing_or_faulty_prediction_fails_its_item(predictions, cause, tmp_path):
    (tmp_path / "nbest.json").write_text(json.dumps(predictions))
    request = Request("T__Parties", Prompt("", "", ""), Form.FIELDS, Method.GENERATE)
    response = NBestPredictions.read(tmp_path / "nbest.json").respond(request)
    assert response.status is Status.FAILED and cause in response.error


def test_yes_or_no_is_asked_by_likelihood_after_the_contract_and_scored_over_the_clauses_that_are_there(data):
    items = read(data / "contracts" / "squad" / "test.json", "cuad_yes_no").items
    assert len(items) == 40 * 33
    items, task = items[:66], BENCHMARK.task("cuad_yes_no", {})
    requests = task.requests(items, RunOptions(), items)
    assert {(each.method, each.labels) for each in requests} == {(Method.LETTER, ("Yes", "No"))}
    assert len({(each.prompt.head, each.prompt.context) for each in requests}) == 2
    assert all(each.prompt.tail.endswith(item.question) for each, item in zip(requests, items, strict=True))
    there = sum(bool(item.context.get("passages")) for item in items)
    replies = {"right": lambda item: item.answer or "No", "no": lambda _: "No", "yes": lambda _: "Yes"}
    scores = [
        metrics([(item, Response(reply(item))) for item in items], name="cuad_yes_no")["score"]
        for reply in replies.values()
    ]
    assert scores == pytest.approx([100, 0, 200 * there / (there + 66)])


@pytest.mark.parametrize(("globs", "task"), [([], "cuad"), (["cuad"], "cuad"), (["cuad_yes_no"], "cuad_yes_no")])
def test_yes_or_no_runs_only_where_it_is_named(data, globs, task):
    sources = [source_of(data / "contracts" / "squad" / "test.json")]
    assert select_task_splits(sources, (), globs, None) == [(task, "test")]
    assert Order(models=[], tasks=globs).covered(sources) == {(task, "test")}
