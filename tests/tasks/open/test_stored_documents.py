import random

import dagster as dg
import duckdb
import pyarrow.parquet as pq

import legal_assets as la
from legal_assets.core.home import Home
from legal_assets.defs.instance import open_instance
from tests.documents.word_files import paragraph, write_word
from tests.mock_openai import error
from tests.tasks.open.conftest import reply

HEADER = ("id", "question", "reference", "attachments")


def lease(seed, words=2000):
    chance = random.Random(seed)
    return " ".join(f"{chance.getrandbits(24):x}" for _ in range(words))


def test_a_document_is_stored_once_and_each_prompt_still_shows_it(firm, tmp_path):
    texts = {"a.docx": lease(0), "b.txt": lease(1)}
    write_word(firm.folder / "a.docx", paragraph(texts["a.docx"]))
    (firm.folder / "b.txt").write_text(texts["b.txt"])
    rows = [(n, f"Invented question {n}?", "Yes.", ("a.docx", "b.txt", "a.docx; b.txt", "")[n % 4]) for n in range(12)]
    firm.write(rows, HEADER)
    assert firm.run().exit_status == 0
    sent = sorted(call.prompt for call in firm.server.calls)
    assert f"Document: a.docx\n{texts['a.docx']}\nEnd of a.docx\n\nQuestion: Invented question 0?\nAnswer:" in sent
    assert firm.rows("SELECT prompt FROM outputs ORDER BY 1") == [(each,) for each in sent]
    assert dict(firm.rows("SELECT name, text FROM documents")) == texts
    used = "SELECT name FROM items JOIN documents ON document_id IN document_ids WHERE item_id = '1'"
    assert firm.rows(used) == [("b.txt",)]

    # Neither an edit to the questions nor worked examples store a document again.
    firm.write([*rows, (12, "Invented question 12?", "No.", "a.docx")], HEADER)
    firm.run(fewshot=1)
    stored = "".join(str(pq.read_table(path).to_pylist()) for path in (firm.home / "data").rglob("*.parquet"))
    assert [stored.count(text) for text in texts.values()] == [1, 1]
    assert len(list((firm.home / "documents").iterdir())) == 1

    # An earlier result keeps the text that it was computed from.
    (firm.folder / "b.txt").write_text(lease(2))
    firm.write(rows, HEADER)
    firm.run()
    assert firm.asked("a") == 6
    assert set(firm.rows("SELECT prompt FROM outputs_history")) >= {(each,) for each in sent}
    assert firm.rows("SELECT count(*) FROM documents_history") == [(3,)]
    la.export("duckdb", tmp_path / "out.duckdb", home=firm.home)
    with duckdb.connect(tmp_path / "out.duckdb", read_only=True) as exported:
        assert exported.sql("SELECT count(*) FROM documents_history").fetchall() == [(2,)]
        assert exported.execute("SELECT count(*) FROM outputs WHERE contains(prompt, ?)", [lease(2)]).fetchall() == [
            (6,)
        ]


def test_an_answer_about_a_document_that_did_not_fit_is_not_scored(firm):
    for name, words in (("short", 50), ("long", 4000)):
        (firm.folder / f"{name}.txt").write_text(lease(0, words))
    firm.write([(name, "Invented question 4?", "Yes.", f"{name}.txt") for name in ("short", "long")], HEADER)
    too_long = error(400, "maximum context length", code="context_length_exceeded")
    firm.server.reply = lambda call: too_long if len(call.prompt) > 9000 else reply(call)
    run = firm.run(judge="judge")
    assert (run.exit_status, firm.metric()[1:]) == (1, (1, False))
    ((status, cause),) = firm.rows("SELECT status, error FROM outputs WHERE item_id = 'long'")
    assert status == "failed" and "long.txt does not fit" in cause
    assert firm.rows("SELECT DISTINCT item_id FROM scores") == [("short",)]
    with open_instance(Home(firm.home)) as instance:
        shown = instance.get_latest_materialization_event(dg.AssetKey("documents")).asset_materialization.metadata
    assert shown["dagster/row_count"].value == 2
    assert [row.data["name"] for row in shown["preview"].records] == ["short.txt", "long.txt"]
