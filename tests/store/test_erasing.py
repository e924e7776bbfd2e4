"""`forget --erase`, and exports after `forget`. The clients and their files are invented."""

import json
import re
import shutil
import subprocess
from contextlib import closing

import duckdb
import pyarrow.parquet as pq
import pytest
import yaml

import legal_assets as la
from legal_assets.core.home import Home
from legal_assets.store.garbage import RUNS
from legal_assets.store.presence import Presence
from tests.documents.word_files import paragraph, write_word
from tests.mock_openai import MockOpenAI, error
from tests.tasks.open.test_review import rows_of, save

MARKER = "ZEBRAQ"


def reply(call):
    """Every reply quotes each word of its prompt that starts with the marker or with KEPT."""
    quoted = " ".join(re.findall(rf"(?:{MARKER}|KEPT)\w*", call.prompt))
    if "refuse" in call.prompt:
        return error(400, f"cannot take {quoted}")
    return json.dumps({"reason": quoted, "grade": 1}) if call.body["model"] == "judge" else f"It says {quoted}."


def holding_the_marker(folder):
    """The files that hold it, as plain bytes or in the rows of a Parquet or DuckDB file."""

    def text_of(path):
        if path.suffix == ".parquet":
            return str(pq.read_table(path, partitioning=None).to_pylist())
        if path.suffix == ".duckdb":
            with closing(duckdb.connect(path, read_only=True)) as database:
                tables = database.sql("SELECT schema_name || '.' || table_name FROM duckdb_tables()").fetchall()
                return str([database.sql(f"FROM {name}").fetchall() for (name,) in tables])
        return ""

    files = (path for path in folder.rglob("*") if path.is_file())
    found = (path for path in files if MARKER.encode() in path.read_bytes().upper() or MARKER in text_of(path).upper())
    return {path.relative_to(folder).parts[0] for path in found}


def write_client(folder, version):
    rows = [f"{n},What does {MARKER}{version} clause {n} say?,{MARKER}ref,contract.txt" for n in range(3)]
    rows += [f"3,Please refuse {MARKER}{version},No,contract.txt", f"4,,{MARKER}bad,"]
    (folder / "client.csv").write_text("\n".join(["id,question,reference,attachments", *rows]))
    (folder / "contract.txt").write_text(f"The lease of {MARKER}contract{version}.")


def review(home, folder, task, comment):
    sheet = la.review_export(folder / f"{task}-review.csv", task=task, model="a", n=2, home=home).path
    la.review_import(save(sheet, [row | {"grade": 1, "comment": comment} for row in rows_of(sheet)]), home=home)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A remembered folder with a client's file in its second version, and a task that has nothing to do with it."""
    folder = tmp_path_factory.mktemp("erasing")
    home, data = folder / "home", folder / "data"
    for each in (home, data):
        each.mkdir()
    (data / "other.csv").write_text("id,question,reference\n" + "".join(f"{n},Is KEPT{n} void?,No\n" for n in range(3)))
    with MockOpenAI(reply) as server:
        settings = {"base_url": server.url, "retries": 0, "price": {"input": 1, "output": 1}}
        models = {name: {"model": f"openai:{name}", "settings": dict(settings)} for name in ("a", "b", "judge")}
        (home / "models.yaml").write_text(yaml.safe_dump({"models": models}))
        write_client(data, "one")
        la.evaluate(data, "a", judge="judge", baselines=False, home=home)
        write_client(data, "two")
        la.evaluate(data, "a", judge="judge", baselines=False, home=home)
        la.gate_early("b", against="a", home=home)
        la.gate_early("b", against="a", tasks="other", home=home)
        review(home, folder, "client", f"{MARKER}comment")
        review(home, folder, "other", "Fine.")
        (home / "report.html").write_text(MARKER)
        shutil.copytree(home, folder / "saved", symlinks=True)
        yield folder, server


@pytest.fixture
def firm(built):
    folder, server = built
    shutil.rmtree(folder / "home")
    shutil.copytree(folder / "saved", folder / "home", symlinks=True)
    server.calls.clear()
    return folder / "home", folder / "data", server


def assert_erased(home, data, server, before):
    assert holding_the_marker(home) == set()
    assert la.sql(KEPT, home=home).rows() == before
    assert la.sql("SELECT task, count(*) FROM reviews GROUP BY ALL", home=home).rows() == [("other", 2)]
    la.evaluate(data, "a", baselines=False, home=home)
    with pytest.raises(la.LegalAssetsError, match="has reviews"):
        la.gate_early("b", against="a", data=data, home=home)
    assert server.calls == []
    assert holding_the_marker(home) == set()


KEPT = (
    "SELECT model, item_id, answer, score, reason, reviewed_score FROM graded_answers WHERE task = 'other' ORDER BY ALL"
)


def test_a_file_in_a_remembered_folder_is_erased_and_the_rest_costs_nothing_again(firm, cli):
    home, data, server = firm
    before = la.sql(KEPT, home=home).rows()
    assert holding_the_marker(home) >= {"data", "responses", "notes", "spend", "ledger", "dagster", "report.html"}
    said = cli("forget", data / "client.csv", "--erase", "--dry-run", "--home", home).stderr
    assert "2 reviews by people" in said and "on client/test" in said
    assert la.sql("SELECT count(*) FROM reviews", home=home).item() == 4
    la.forget(data / "client.csv", erase=True, home=home)
    assert_erased(home, data, server, before)
    # Another set of items makes every request again, so only the cache can keep it from the server.
    kept = (data / "other.csv").read_text()
    (data / "other.csv").write_text(kept.removesuffix("2,Is KEPT2 void?,No\n"))
    done = la.evaluate(data, "a", baselines=False, home=home)
    (data / "other.csv").write_text(kept)
    assert server.calls == [] and "2 of its files were forgotten" in str(done.problems)


def test_a_forgotten_file_is_in_no_export_and_a_killed_erasure_of_it_is_finished(firm, tmp_path, monkeypatch):
    """The cached replies name no file, as in a home of release 0.1."""
    home, data, server = firm
    for log in home.glob("responses/*/*.log"):
        log.with_name(f"0{log.name}").write_text(re.sub(r', "origin": "[^"]*"', "", log.read_text()))
        log.unlink()
    before = la.sql(KEPT, home=home).rows()
    la.forget(data / "client.csv", home=home)
    for name in ("duckdb", "parquet", "hf"):
        la.export(name, tmp_path / f"current.{name}", home=home)
    la.export("duckdb", tmp_path / "history.duckdb", history=True, home=home)
    assert holding_the_marker(tmp_path) == {"history.duckdb"}
    assert b"client" not in subprocess.check_output(["cat", *tmp_path.glob("current.parquet/*")])

    def killed(*_, **__):
        raise KeyboardInterrupt

    for step in ("store.response_cache.prune", "store.history.remove", "defs.erasing.erase_dagster_records"):
        with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
            la.forget(
                data / "client.csv",
                erase=True,
                confirm=lambda _, step=step: patched.setattr(f"legal_assets.{step}", killed) or True,
                home=home,
            )
    la.forget(data / "client.csv", erase=True, home=home)
    assert_erased(home, data, server, before)


def test_nothing_is_erased_that_would_be_read_again_or_beside_a_run(firm):
    home, data, _ = firm
    with pytest.raises(la.LegalAssetsError, match=r"would be read again for .*client\.csv"):
        la.forget(data / "contract.txt", erase=True, home=home)
    with pytest.raises(la.LegalAssetsError, match="Did you mean"):
        la.forget(data / "cleint.csv", erase=True, home=home)
    with Presence(Home(home), RUNS).holding("run"), pytest.raises(la.LegalAssetsError, match="A run is at work"):
        la.forget(data / "client.csv", erase=True, home=home)
    assert la.sql("SELECT count(*) FROM reviews", home=home).item() == 4


def test_a_task_with_other_files_keeps_their_replies_and_reviews(firm, tmp_path):
    server, home, parts = firm[2], tmp_path / "home", tmp_path / "parts"
    for folder in (home, parts):
        folder.mkdir()
    shutil.copy(firm[0] / "models.yaml", home)
    (task := tmp_path / "leases.yaml").write_text("kind: open\ndata: parts\n")
    for name, word in (("acme", MARKER), ("own", "KEPT")):
        (parts / f"{name}.csv").write_text(f"id,question,reference\n{len(name)},Is {word} void?,No\n")
    la.evaluate(task, "a", judge="judge", baselines=False, home=home)
    review(home, tmp_path, "leases", "Fine.")
    (parts / "acme.csv").unlink()
    erasure = la.forget(parts / "acme.csv", erase=True, home=home)
    assert (erasure.shared_tasks, erasure.replies, erasure.reviews) == (["leases/test"], 2, 1)
    assert holding_the_marker(home) == set()
    server.calls.clear()
    la.evaluate(task, "a", judge="judge", baselines=False, home=home)
    assert server.calls == []
    assert la.sql("SELECT item_id, reviewed_score FROM graded_answers", home=home).rows() == [("3", 100)]


QUOTING = """
def answer(prompt, item):
    if not item["documents"]:
        return {"sources": [{"document": "lease.txt", "text": open("acme/search/corpus/lease.txt").read()}]}
    text = item["documents"][0]["text"]
    return text.split()[-1] if "field" in item["columns"] else f'It says "{text}". See 1 U.S. 1.'
"""


def test_documents_indexes_quotes_fields_sources_and_handovers_are_erased(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, home = f"This lease is governed by the law of {MARKER}", tmp_path / "home"
    files = {
        "app.py": QUOTING,
        "models.yaml": "models: {app: {model: 'python:app.py:answer', settings: {revision: 1}}}",
        "acme/advice.csv": "question,reference,attachments\nWhich law?,Its own.,lease.docx",
        "acme/authorities.txt": f"{MARKER} v. Roe, 1 U.S. 1 (1800)",
        "acme/review.csv": f"Contract,Law\nlease.docx,{MARKER}",
        "acme/review.yaml": "kind: fields\ncolumns: {document: Contract}\nfields: {Law: text}",
        "acme/search/search.csv": "question,gold passages\nWho pays?,The buyer pays the price.",
        "acme/search/corpus/sale.txt": "The buyer pays the price.",
        "acme/search/corpus/lease.txt": text,
        "own/kept.csv": "question,reference,attachments\nWhich law?,Its own.,kept.docx",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    write_word(tmp_path / "acme/lease.docx", paragraph(text))
    write_word(tmp_path / "own/kept.docx", paragraph("This lease is governed by the law of KEPT"))
    la.evaluate(["acme", "own"], "app", baselines=False, home=home)
    (home / "handovers/dead/batch-0").mkdir(parents=True)
    (home / "handovers/dead/batch-0/requests.json").write_text(text)
    for table in ("quotes", "field_results", "documents", "outputs"):
        assert MARKER in str(la.sql(f"FROM {table}", home=home).rows()), table
    assert holding_the_marker(home) >= {"documents", "indexes", "data", "responses", "handovers", "dagster"}
    (tmp_path / "acme/search/corpus/lease.txt").unlink()
    la.forget("acme/search/corpus/lease.txt", erase=True, home=home)
    assert not [log for log in home.glob("responses/*/*.log") if '"document": "lease.txt"' in log.read_text()]
    la.forget("acme", erase=True, home=home)
    assert holding_the_marker(home) == set()
    assert la.sql("SELECT task, status FROM quotes", home=home).rows() == [("kept", "found")]
    assert la.status(home=home).stale == [] and len(list(home.glob("documents/*"))) == 1
