"""`generate` and `export --format questions`, end to end."""

import json
import shutil

import pytest

import legal_assets as la
from legal_assets.core.errors import ConfigError
from legal_assets.core.records import TaskSplit
from legal_assets.tasks.base import Source
from legal_assets.tasks.scotus.benchmark import BENCHMARK
from legal_assets.tasks.scotus.kinds import ADVOCATE, KINDS
from legal_assets.tasks.scotus.question_export import standalone_documents
from tests.support import SMALL_MODEL, Cli

ITEMS = "SELECT * EXCLUDE (source) FROM items WHERE split = 'generated' ORDER BY task, item_id"
FIRST, SECOND = "Parrish v. United States", "Riley v. Bondi"


def generate(cli, **plan):
    return la.generate(home=cli.home, **plan)


def test_questions_follow_their_transcripts_and_survive_an_export(data, cli, tmp_path):
    folder = tmp_path / "arguments"
    folder.mkdir()
    shutil.copy(data / f"scotus/raw_data/{FIRST} _ Oyez.pdf", folder)
    done = cli("generate", "--data", folder, "--seed", 3, "--limit", 8)
    assert "scotus_intention: was not generated" in done.stderr and f"{FIRST}: no background" in done.stderr
    first = cli.rows(ITEMS)
    assert {row["task"] for row in first} == {"scotus_advocate", "scotus_justice", "scotus_prediction"}

    shutil.copy(data / f"scotus/raw_data/{SECOND} _ Oyez.pdf", folder)
    written = {path: path.stat().st_mtime_ns for path in (cli.home / "generated").rglob("*.json")}
    assert {each.cases for each in generate(cli).tasks} == {0, 2}
    both = cli.rows(ITEMS)
    assert [row for row in both if row["cluster_id"] == FIRST] == first
    assert written == {path: path.stat().st_mtime_ns for path in written}

    cli("export", "--format", "questions", "-o", tmp_path / "exported")
    elsewhere = Cli(tmp_path / "elsewhere")
    elsewhere("run", "--data", tmp_path / "exported", "--model", "baseline:longest", "--no-baselines")
    assert elsewhere.rows(ITEMS) == both

    (folder / f"{SECOND} _ Oyez.pdf").unlink()
    generate(cli, seed=4, tasks=["*advocate"])
    after = cli.rows(ITEMS)
    assert {row["cluster_id"] for row in after} == {FIRST}
    assert {row["task"] for row in after if row not in first} == {"scotus_advocate"}

    # Spoil one file's questions while it still says that it is current.
    (path,) = (cli.home / "generated" / ADVOCATE.folder).iterdir()
    document = json.loads(path.read_text(encoding="utf-8"))
    for conversation in document["conversations"]:
        for question in conversation["questions"]:
            question["options"][question["answer"]] += " with a long and telling tail"
    path.write_text(json.dumps(document), encoding="utf-8")
    (failure,) = (problem for problem in generate(cli).problems if not problem.warning)
    assert str(failure).startswith("scotus_advocate/generated: fails the audit: longest scores 100.0")


def test_a_real_small_model_as_generator(cli):
    model = f"hf:{SMALL_MODEL}"
    (summary,) = generate(cli, tasks=["scotus_intention"], generator=model, limit=1).tasks
    assert summary.generators == [model]
    assert summary.kept + sum(summary.rejected.values()) == 1
    assert summary.kept_share == summary.questions == len(cli.rows(ITEMS))


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ({"tasks": ["legal_ar"]}, "Unknown task to generate"),
        ({"write_distractors": True}, "needs a model"),
        ({"generator": "baseline:longest"}, "cannot write text"),
    ],
)
def test_a_wrong_call_is_named(cli, plan, message):
    with pytest.raises(ConfigError, match=message):
        generate(cli, **plan)


def test_one_exported_published_task_keeps_the_context_that_other_files_gave_it(data, tmp_path):
    def items(paths):
        sources = [
            Source(path, str(path), "scotus", "questions", (TaskSplit(task, "published"),)) for task, path in paths
        ]
        found = BENCHMARK.read(TaskSplit(ADVOCATE.task, "published"), sources).items
        return [(item.item_id, item.question, item.options, item.answer, item.flags, item.context) for item in found]

    files = {task: next((data / "scotus" / kind.folder).glob("*Martin*")) for task, kind in KINDS.items()}
    ((_, document),) = standalone_documents(ADVOCATE, [files[ADVOCATE.task]], list(files.values()))
    (tmp_path / "alone.json").write_text(json.dumps(document))
    assert items([(ADVOCATE.task, tmp_path / "alone.json")]) == items(files.items())
    assert items([(ADVOCATE.task, files[ADVOCATE.task])]) != items(files.items())
