import re

import pyarrow
import pyarrow.parquet
import pytest

from legal_assets.core.records import Method
from legal_assets.store import locations

CLAUSES = "clause,contract,verdict,party\nNo refunds.,c1,Void,Ann\nPay in 30 days.,c1,valid,Bo\n{{party}},c2,void,Cy\n"
TASK = """
name: fairness
data: tables/clauses.csv
kind: label
labels: [Valid, Void]
columns: {question: clause, answer: verdict, cluster: contract}
instruction: Answer Valid or Void.
prompt: |
  {{ Party }} wrote: {{clause}}
  Verdict:
examples:
  - {question: We may do anything., party: Di, answer: void}
"""
EXAM = "question,A,B,answer\nOne?,x,y,A\nTwo?,p,q,B\nThree?,r,s,B\n"


@pytest.fixture
def fairness(desk):
    desk.write("tables/clauses.csv", CLAUSES)
    return desk.write("task.yaml", TASK)


def test_a_task_file_gives_columns_prompt_clusters_and_examples(desk, fairness):
    loaded = desk.load(fairness)
    assert (loaded.errors, loaded.warnings, list(loaded.items)) == ([], [], ["fairness/test"])
    assert [(item.answer, item.cluster_id) for item in loaded.only] == [("Void", "c1"), ("Valid", "c1"), ("Void", "c2")]
    shared = "Answer Valid or Void.\n\nDi wrote: We may do anything.\nVerdict: Void\n\n"
    assert [prompt.text for prompt in loaded.prompts()][::2] == [
        f"{shared}Ann wrote: No refunds.\nVerdict:",
        f"{shared}Cy wrote: {{{{party}}}}\nVerdict:",
    ]


def test_a_change_to_either_file_is_noticed(desk, fairness):
    assert len(desk.load(fairness).only) == 3
    desk.write("tables/clauses.csv", CLAUSES + "New.,c3,valid,Ed\n")
    assert len(desk.load(fairness).only) == 4
    desk.write("task.yaml", TASK.replace("wrote", "drafted"))
    assert "Ann drafted" in desk.load(fairness).prompts()[0].text


def test_a_table_is_a_task_of_its_own_only_after_its_task_file_is_deleted(desk):
    desk.write("exam.csv", EXAM)
    desk.write("one.yaml", "data: exam.csv")
    desk.write("two.yaml", "data: exam.csv\ninstruction: Think.")
    assert list(desk.load().items) == ["one/test", "two/test"]
    for name in ("one.yaml", "two.yaml"):
        (desk.folder / name).unlink()
    loaded = desk.load()
    assert (loaded.errors, list(loaded.items)) == ([], ["exam/test"])


@pytest.mark.parametrize("given", ["", "exam.csv", "exam.yaml"])
def test_a_task_file_that_breaks_loses_nothing(desk, given):
    desk.write("exam.csv", EXAM)
    desk.write("exam.yaml", "name: mine")
    before = desk.load(desk.folder / given).items
    desk.write("exam.yaml", "name: mine\nname: [")
    loaded = desk.load(desk.folder / given)
    assert "exam.yaml: line 2" in loaded.errors[0]
    assert loaded.items == before == {"mine/test": before["mine/test"]}
    desk.write("exam.yaml", "name: mine")
    assert not desk.load(desk.folder / given).errors


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("kind: choice\ncolums: {}", "line 2: unknown key 'colums'; did you mean 'columns'"),
        ("columns:\n  anser: x", "line 2: unknown key 'anser'; did you mean 'answer'"),
        ("kind: choice\nanswer: gold", "line 2: 'answer' belongs under `columns:`"),
        ("columns: {options: [A, a]}", "names one column twice"),
        ("kind: quiz", "line 1: kind: Input should be 'choice', 'multi', 'label'"),
        ("columns:\n  answer: answr", "line 2: exam.csv has no column 'answr'; did you mean 'answer'"),
        ("encoding: polish", "line 1: encoding: is not the name of an encoding"),
        ("data: gone.csv", "line 1: there is no file or folder"),
        ("name: ../../elsewhere", "line 1: a name holds only letters"),
        ("metric: rouge", "line 1: a choice task is scored by accuracy"),
        ("fewshot: 2", "line 1: `fewshot` is 2, but `examples` gives 0"),
        ("prompt: '{question} {options}'", "never shows the question"),
        ("prompt: '{{question}} {{A}}'", "does not show all the options"),
        ("prompt: '{{question}} {{options}} {{answer}}'", "would show the answer"),
        ("prompt: '{{question.__class__}}'", r"question.__class__}} is none of question, labels, options"),
        ("prompt: '{{ 7 * 7 }}'", "is none of"),
        ("prompt: '{% for x in y %}'", "no {% statements %}"),
    ],
)
def test_a_fault_in_a_task_file_names_its_line(desk, settings, message):
    assert re.search(f"exam.yaml: .*{message}", "\n".join(desk.table(EXAM, settings).errors))


def test_a_long_prompts_passage_is_cut_first(desk):
    (prompt,) = desk.table("context,question,A,B,answer\nFacts.,A rather longer question?,x,y,A").prompts()
    assert (prompt.context, prompt.tail) == ("Facts.", "\n\nQuestion: A rather longer question?\nA. x\nB. y\nAnswer:")


def test_drawn_examples_never_include_the_item(desk):
    loaded = desk.table(EXAM + "One?,y,x,B\n")
    for item, prompt in zip(loaded.only, loaded.prompts(fewshot=2), strict=True):
        assert (prompt.text.count(item.question), prompt.text.count("Answer: ")) == (1, 2)
    assert "A. x" not in loaded.prompts(method=Method.OPTION_TEXT)[0].text


def test_a_row_that_is_also_an_example_is_flagged_and_the_rest_are_asked(desk):
    desk.write("shots.csv", "question,A,B,answer\ntwo ?,q,p,A\nOne?,other,options,A\n")
    loaded = desk.table(EXAM, "examples: shots.csv")
    assert [(item.flags, item.excluded) for item in loaded.only] == [
        ((), False),
        (("answer_in_prompt",), True),
        ((), False),
    ]
    assert not loaded.task.checks(loaded.only)[0].offenders


def test_splits_and_a_separator_can_be_named(desk):
    for name in ("a", "b"):
        desk.write(f"{name}.csv", f"question,choices,answer\n{name}?,x / y; z,B")
    loaded = desk.load(desk.write("t.yml", "data: {dev: a.csv, test: [a.csv, b.csv]}\noption_separator: /"))
    assert {name: len(items) for name, items in loaded.items.items()} == {"t/test": 2, "t/validation": 1}
    assert loaded.items["t/test"][0].options == ("x", "y; z")


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A snapshot as the Hub's client lays it out, in place of the download."""
    snapshot = tmp_path / "datasets--team--exams" / "snapshots" / "abc123"
    for name in ("tort/test-00000-of-00002", "tort/test-00001-of-00002", "tort/dev-00000-of-00001", "tax/test"):
        (snapshot / name).parent.mkdir(parents=True, exist_ok=True)
        row = {"question": name, "choices": ["x", "y"], "gold": 0}
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), snapshot / f"{name}.parquet")
    monkeypatch.setattr(locations, "download", lambda location: (snapshot, snapshot.name))
    return "hf://datasets/team/exams"


def test_a_hub_dataset_gives_a_task_for_each_subset(desk, hub):
    sizes = {name: len(items) for name, items in desk.load(hub).items.items()}
    assert sizes == {"exams_tax/test": 1, "exams_tort/test": 2, "exams_tort/validation": 1}


def test_a_task_file_picks_from_a_hub_dataset(desk, hub, monkeypatch):
    assert "set `subset:` to one of tax, tort" in desk.load(desk.write("t.yaml", f"data: {hub}")).errors[0]
    path = desk.write("t.yaml", f"data: {hub}\nsubset: tort")
    assert len(desk.load(path).only) == 2
    monkeypatch.delattr(locations, "download")
    loaded = desk.load(path, refresh=False)
    assert (loaded.errors, len(loaded.only)) == ([], 2)


def test_a_label_may_be_an_index_once_that_is_said(desk):
    content, settings = "question,label\nOne?,1\nTwo?,0", "labels: [No, Yes]"
    assert "if it is an index, write `answer_format: index0`" in desk.table(content, settings).errors[0]
    loaded = desk.table(content, f"{settings}\nanswer_format: index0")
    assert ([item.answer for item in loaded.only], loaded.task.asking.labels) == (["Yes", "No"], ("No", "Yes"))
