import csv
import json
import shutil
from dataclasses import replace

import pytest

import legal_assets as la
from legal_assets.core.errors import InputError
from legal_assets.core.records import Corpus, Document, Response
from legal_assets.files.candidate import Candidate
from legal_assets.scoring.sources import Span, coverage, locate
from legal_assets.tasks.base import Source
from legal_assets.tasks.retrieval.benchmark import BENCHMARK
from tests.support import Cli

ACORD = {
    "ndcg_at_5": "nDCG@5",
    "ndcg_at_10": "nDCG@10",
    "ndcg_at_5_judged": "nDCG(judged_only=True)@5",
    "ndcg_at_10_judged": "nDCG(judged_only=True)@10",
    "recall_at_10": "R@10",
    "mrr": "RR",
    "judged_at_10": "Judged@10",
    "precision_at_5_grade_2": "P(rel=2)@5",
    "precision_at_5_grade_2_judged": "P(rel=2,judged_only=True)@5",
}
LEASE = "Invented lease.\n\nThe tenant shall pay $900 each month.\n\nThe tenant shall not keep a dog.\n"
SALE = "Invented sale.\n\nThe seller shall deliver within ten days.\n\nThe tenant shall not keep a dog.\n"
RENT = LEASE.index("The tenant"), LEASE.index("month.") + 6
CORPUS = Corpus((Document("a/lease.txt", LEASE), Document("b/lease.txt", SALE), Document("sale.txt", SALE)))


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return folder


def lines(*records):
    return "".join(json.dumps(each) + "\n" for each in records)


def read(path):
    found = BENCHMARK.recognise(Candidate(path))
    return BENCHMARK.read(found.feeds[0], [Source(path, "", "retrieval", found.kind, found.feeds)])


def metrics(home, model):
    where = f"model LIKE '{model}%' AND protocol = 'official'"
    rows = la.sql(f"SELECT metric, value, ci_low, ci_high FROM metrics WHERE {where}", home=home).rows()
    return {name: figures for name, *figures in rows}


def test_acord_gives_the_figures_of_ir_measures_and_stores_its_corpus_once(data, tmp_path):
    folder = data / "retrieval"
    la.evaluate(folder / "acord", f"predictions:{folder / 'bm25_train.jsonl'}", split="train", home=tmp_path)
    found, expected = (
        metrics(tmp_path, "predictions"),
        json.loads((folder / "expected.json").read_text())["acord_train"],
    )
    assert {name: found[name][0] for name in ACORD} == pytest.approx(
        {name: expected[theirs] for name, theirs in ACORD.items()}, abs=1e-9
    )
    assert all(found[name][1] < found[name][0] < found[name][2] for name in ACORD)
    assert 0.35 < metrics(tmp_path, "baseline:bm25")["ndcg_at_10_judged"][0] < 0.55
    stored = "SELECT count(*), (SELECT max(len(document_ids)) FROM items) FROM documents WHERE split = 'train'"
    assert la.sql(stored, home=tmp_path).rows() == [(3931, 0)]


@pytest.fixture
def rag(tmp_path):
    snippet = {"file_path": "firm/lease.txt", "span": RENT, "answer": LEASE[slice(*RENT)]}
    tests = [{"query": f"What does the tenant pay, case {number}?", "snippets": [snippet]} for number in range(4)]
    files = {"corpus/firm/lease.txt": LEASE, "corpus/firm/sale.txt": SALE, "benchmarks/cuad.json": {"tests": tests}}
    return write(tmp_path / "rag", files)


def test_each_bad_source_gets_a_message_and_a_changed_corpus_is_searched_again(rag, tmp_path):
    cli, span = Cli(tmp_path / "home"), {"document": "firm/lease.txt", "start": RENT[0], "end": RENT[1]}
    replies = lines(
        {"id": "0", "sources": [span, span]},
        {"id": "1", "sources": [{**span, "document": "deed.txt"}]},
        {"id": "2", "sources": [{**span, "end": 900}]},
        {"id": "3", "answer": "$900"},
    )
    write(tmp_path, {"vendor.jsonl": replies})
    done = cli("run", "--data", rag, "--model", f"predictions:{tmp_path / 'vendor.jsonl'}", status=1)
    said = " ".join((done.stdout + done.stderr).split())
    assert "'deed.txt' is no document of the task" in said and "its reply has no `sources`" in said
    assert cli.rows("SELECT status, problem FROM retrieved WHERE model LIKE 'pred%' AND item_id = '2'") == [
        {
            "status": "outside the text",
            "problem": f"the span 17 to 900 lies outside 'firm/lease.txt', which has {len(LEASE)} characters",
        }
    ]
    assert cli.rows("SELECT task, complete FROM results WHERE model LIKE 'pred%'") == [
        {"task": "cuad_rag", "complete": False}
    ]
    assert metrics(cli.home, "pred")["passage_recall"][0] == pytest.approx(1 / 3)
    assert metrics(cli.home, "pred")["sources_not_found_count"] == [2, None, None]

    write(rag, {"corpus/firm/new.txt": "What the tenant does pay in each case."})
    cli("run", "--data", rag, "--model", "baseline:bm25")
    assert (
        cli.value("SELECT DISTINCT document FROM retrieved WHERE model = 'baseline:bm25' AND rank = 1")
        == "firm/new.txt"
    )


def test_spans_count_a_byte_order_mark_and_a_span_that_misses_its_answer_is_refused(rag):
    write(rag, {"corpus/firm/lease.txt": "\ufeff" + LEASE})
    found = read(rag / "benchmarks/cuad.json")
    assert not found.items and "test 0: the span 17 to 54 of 'firm/lease.txt' holds" in found.problems[0].cause
    shutil.rmtree(rag / "corpus")
    with pytest.raises(InputError, match="no folder `corpus`"):
        read(rag / "benchmarks/cuad.json")


@pytest.mark.parametrize(
    ("sources", "precision", "recall", "found"),
    [
        ([{"document": "sale.txt", "start": 10, "end": 30}], 1, 1, 1),
        (
            [{"document": "sale.txt", "start": 0, "end": 18}, {"document": "sale.txt", "start": 2, "end": 16}],
            8 / 18,
            0.4,
            0,
        ),
        ([{"document": "a/lease.txt", "start": 10, "end": 30}], 0, 0, 0),
        (["sale.txt"], 20 / len(SALE), 1, 1),
        (
            [{"document": "sale.txt", "text": SALE[10:30]}, {"document": "sale.txt", "text": "made up " * 5}],
            1 / 3,
            1,
            1,
        ),
        ([], 0, 0, 0),
    ],
)
def test_precision_and_recall_count_each_character_once(sources, precision, recall, found):
    covered = coverage([[Span("sale.txt", 10, 30)]], [locate(each, CORPUS) for each in sources])
    assert (covered.precision, covered.recall, covered.passages_found) == pytest.approx((precision, recall, found))


@pytest.mark.parametrize(
    ("source", "status", "document"),
    [
        ("SALE.TXT", "found", "sale.txt"),
        ("sale", "found", "sale.txt"),
        ("/index/corpus/a/lease.txt", "found", "a/lease.txt"),
        ("lease.txt", "unknown document", None),
        ("c/lease.txt", "unknown document", None),
        ("sale.pdf", "unknown document", None),
        ({"document": "sale.txt", "text": "ller shall  deliver within\nten da"}, "found", "sale.txt"),
        ({"document": "sale.txt", "text": "seller shall deliver within six days"}, "altered", "sale.txt"),
        ({"document": "sale.txt", "text": "The buyer pays all taxes"}, "not found", "sale.txt"),
        ({"document": "sale.txt", "start": 0, "end": 5, "text": "The buyer pays all taxes"}, "not found", "sale.txt"),
        ({"document": "sale.txt", "start": 0, "end": 500}, "outside the text", "sale.txt"),
    ],
)
def test_a_source_is_checked_against_the_corpus(source, status, document):
    found = locate(source, CORPUS)
    assert (found.status, found.document and found.document.name) == (status, document)


def test_a_sheet_places_its_passages_and_names_each_row_that_it_cannot(tmp_path):
    write(tmp_path, {"corpus/lease.txt": LEASE, "corpus/sale.txt": SALE})
    rows = [
        ("Question", "Gold passages", "Gold document", "Topic"),
        ("Rent?", "the tenant shall pay\n$900 each month", "", "money"),
        ("Both?", "shall pay $900 each month\nshall deliver within ten days", "", ""),
        ("Listed?", "['not keep a dog', 'shall pay <omitted> each month']", "lease.txt", ""),
        ("Dog?", "The tenant shall not keep a dog.", "", ""),
        ("Typo?", "The tenant shall pay $90 each month.", "", ""),
        ("Lost?", "The landlord mends the roof.", "", ""),
        ("Empty?", "", "lease.txt", ""),
    ]
    with (tmp_path / "search.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    found = read(tmp_path / "search.csv")
    assert [[passage[0].document for passage in item.context["gold_passages"]] for item in found.items] == [
        ["lease.txt"],
        ["lease.txt", "sale.txt"],
        ["lease.txt"] * 3,
    ]
    assert found.items[0].metadata == {"topic": "money"}
    causes = (
        "is in both 'lease.txt' and 'sale.txt'",
        "has '90' where 'lease.txt' has '900'",
        "is in no document",
        "nothing",
    )
    assert all(cause in problem.cause for cause, problem in zip(causes, found.problems, strict=True))


def test_where_only_relevant_documents_are_listed_no_metric_leaves_the_others_out(tmp_path):
    write(
        tmp_path,
        {"lease.txt": LEASE, "sale.txt": SALE, "s.csv": "query,relevant documents\nRent?,lease.txt\nGoods?,sale.txt\n"},
    )
    found = read(tmp_path / "s.csv")
    task, item = BENCHMARK.task("s", found.settings), replace(found.items[0], corpus=Corpus(tuple(found.corpus)))
    counts = task.score(item, Response("", sources=["made up", "sale.txt", "sale.txt", "Lease"]), "official").counts
    assert (counts["mrr"], counts["ndcg_at_10"], counts["judged_at_10"]) == pytest.approx((1 / 3, 0.5, 1 / 3))
    assert "ndcg_at_10_judged" not in counts


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"qrels/test.tsv": "q\td\t1\n"}, "needs a header"),
        (
            {"qrels/test.tsv": "query-id\tcorpus-id\tscore\nq\td\thigh\n"},
            "line 2: needs a query, a document and a whole",
        ),
        ({"qrels/test.tsv": "query-id\tcorpus-id\tscore\nq\td\t1\nq\td\t0\n"}, "a second, other score"),
        (
            {"corpus.jsonl": lines({"_id": "d", "text": "a"}, {"_id": "d", "text": "b"})},
            "line 2: gives the id 'd' a second",
        ),
        ({"queries.jsonl": lines({"_id": "q"})}, "line 1: needs an object with `_id` and `text`"),
    ],
)
def test_a_bad_beir_folder_is_refused_with_the_cause(tmp_path, files, cause):
    good = {"corpus.jsonl": lines({"_id": "d", "text": "a"}), "queries.jsonl": lines({"_id": "q", "text": "a"})}
    write(tmp_path, good | {"qrels/test.tsv": "query-id\tcorpus-id\tscore\nq\td\t1\n"} | files)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "qrels/test.tsv")


def test_a_document_that_cannot_be_read_is_not_left_out_of_the_corpus(rag):
    write(rag, {"corpus/questions.xlsx": ""})
    assert len(read(rag / "benchmarks/cuad.json").corpus) == 2
    write(rag, {"corpus/deed.wpd": "An invented deed."})
    with pytest.raises(InputError, match=r"deed\.wpd"):
        read(rag / "benchmarks/cuad.json")


def test_a_table_with_answers_is_no_retrieval_task(tmp_path):
    write(tmp_path, {"quiz.csv": "question,passage,answer\nRent?,The rent is $900.,$900\n"})
    assert BENCHMARK.recognise(Candidate(tmp_path / "quiz.csv")) is None
