"""One home in which one thing after another changes."""

import shutil
from datetime import UTC, datetime, timedelta, timezone

import duckdb
import pytest

import legal_assets as la
from legal_assets.core.home import Home
from legal_assets.scoring.counts import Score
from legal_assets.store import history
from legal_assets.store.causes import explain
from legal_assets.tasks.custom.task import OwnLabelTask
from tests.analysis.invented import reply, run, serve, write_task
from tests.mock_openai import MockOpenAI
from tests.support import Cli

MODEL = "right50"
COUNTS = ("items_added", "items_removed", "items_changed", "prompts_changed", "replies_changed", "verdicts_changed")


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    """The home, and by step the row that the step added to the history."""
    folder = tmp_path_factory.mktemp("causes")
    home, data, rows = folder / "home", folder / "data", {}
    data.mkdir()

    def step(name, **options):
        run(home, data, MODEL, **options)
        (rows[name],) = Cli(home).rows("FROM result_history WHERE is_current")

    with MockOpenAI(reply) as server, pytest.MonkeyPatch.context() as patch:
        serve(home, server, MODEL)
        write_task(data / "leases.csv", 20)
        (data / "leases.yaml").write_text("instruction: Answer yes or no.")
        step("first")
        write_task(data / "leases.csv", 22, edited=[3])
        step("items")
        (data / "leases.yaml").write_text("instruction: You are a judge. Answer yes or no.")
        step("instruction")
        definitions = home / "models.yaml"
        definitions.write_text(definitions.read_text().replace("openai:right50", "openai:right100"))
        step("model")
        step("options", fewshot=1)
        step("system", fewshot=1, system="Be brief.")
        patch.setattr(OwnLabelTask, "scorer_version", "stricter")
        patch.setattr(
            OwnLabelTask, "score", lambda self, item, response, protocol: Score(None, {f"true:{item.answer}": 1})
        )
        step("scorer", fewshot=1, system="Be brief.")
    return Cli(home), rows


@pytest.mark.parametrize(
    ("step", "cause", "detail", "counts"),
    [
        ("first", None, None, (None,) * 6),
        ("items", "items", "items: 2 added, 1 changed", (2, 0, 1, 1, 0, 0)),
        ("instruction", "prompt", "the task's instruction", (0, 0, 0, 22, 0, 0)),
        ("model", "model", 'revision from "right50" to "right100"', (0, 0, 0, 0, 10, 10)),
        ("options", "options", "options: fewshot from 0 to 1", (0, 0, 0, 22, 0, 0)),
        ("system", "prompt", 'prompt: system from null to "Be brief."', (0, 0, 0, 0, 0, 0)),
        ("scorer", "scorer", 'to "stricter"', (0, 0, 0, 0, 0, 22)),
    ],
)
def test_one_change_has_one_cause(changed, step, cause, detail, counts):
    row = changed[1][step]
    assert (row["cause"], tuple(row[name] for name in COUNTS)) == (cause, counts)
    assert detail is None or detail in row["cause_detail"]


def test_the_prompt_version_changes_with_the_wording_only(changed):
    cli, rows = changed
    versions = [row["prompt_version"] for row in rows.values()]
    assert [versions.index(version) for version in versions] == [0, 0, 2, 2, 2, 5, 5]
    lineage = cli.rows("SELECT result_id, prompt_version, cause FROM lineage_history ORDER BY created_at")
    assert lineage == [{name: row[name] for name in lineage[0]} for row in rows.values()]
    assert cli.rows("SELECT result_id, prompt_version, 'scorer' AS cause FROM lineage") == lineage[-1:]


def test_changes_since_a_time(changed):
    cli, rows = changed
    since = rows["model"]["created_at"].replace(tzinfo=UTC).astimezone(timezone(timedelta(hours=9)))
    found = la.changes_since(since, home=cli.home)
    assert found.select("cause", "difference").rows() == [
        ("model", pytest.approx(100 * 10 / 22)),
        ("options", 0),
        ("prompt", 0),
        ("scorer", -100),
    ]
    assert len(la.sql("FROM changes_since('2000-01-01')", home=cli.home)) == 6
    assert la.changes_since(datetime.now(UTC).date() + timedelta(days=1), home=cli.home).is_empty()
    with pytest.raises(la.LegalAssetsError, match="not a date"):
        la.changes_since("01/02/2026", home=cli.home)


def test_with_a_damaged_file_the_cause_is_given_without_counts(changed, tmp_path):
    home = Home(shutil.copytree(changed[0].home, tmp_path / "home", ignore=shutil.ignore_patterns("counts", "dagster")))
    first, second, *_ = sorted(
        (history.load(record)[0] for record in history.records(home)), key=lambda each: each.created_at
    )
    (home.root / first.files["outputs"]).write_bytes(b"PAR1")
    assert explain(home, first, second) == {"cause": "items", "cause_detail": "items: the dataset's version"}


def test_an_export_keeps_the_macro(changed, tmp_path):
    la.export("duckdb", output=tmp_path / "copy.duckdb", history=True, home=changed[0].home)
    with duckdb.connect(tmp_path / "copy.duckdb", read_only=True) as copy:
        assert len(copy.sql("FROM changes_since(DATE '2000-01-01')")) == 6


def test_verdicts_on_an_older_dataset_are_stale_and_items_know_their_row(tmp_path):
    cli, path = Cli(tmp_path / "home"), write_task(tmp_path / "leases.csv", 4)
    run(cli.home, path, "baseline:majority")
    run(cli.home, write_task(path, 4, edited=[1]), "baseline:random")
    for table in ("scores", "answers"):
        flags = cli.rows(f"SELECT DISTINCT model, stale FROM {table} ORDER BY 1")
        assert [tuple(row.values()) for row in flags] == [("baseline:majority", True), ("baseline:random", False)]
    assert cli.rows("SELECT source, source_row FROM items WHERE item_id = 'q1'") == [
        {"source": str(path), "source_row": 3}
    ]
