"""Clusters, conversations, worked examples, splits and budgets, as a table's items get them. All rows are invented."""

import csv
import io
import json

import openpyxl
import pytest

from legal_assets.core.errors import ConfigError
from legal_assets.core.options import RunOptions, typed_options
from legal_assets.core.records import Message, Response

TURNS = [
    {"role": "system", "content": "Advise the tenant."},
    {"role": "user", "content": "I rent a flat."},
    {"role": "assistant", "content": [{"type": "text", "text": "Go on."}]},
]
ASKED = {"role": "user", "content": "May I sublet?"}


def as_csv(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def choices(count, **columns):
    rows = [
        (f"Who pays bill {n}?", "Ann", "Bo", "AB"[n % 2], *(each(n) for each in columns.values())) for n in range(count)
    ]
    return as_csv(("question", "A", "B", "answer", *columns), *rows)


def passage(number):
    return f"The lease number {number} runs for a year."


def clusters(loaded):
    names = [item.cluster_id for item in loaded.only]
    return [names.index(name) for name in names]


def requests(loaded, **options):
    return loaded.task.requests(loaded.only, typed_options(options), loaded.only)


@pytest.mark.parametrize(
    ("columns", "wanted"),
    [
        ({"passage": lambda n: passage(n // 2)}, [0, 0, 2, 2]),
        ({"passage": lambda n: passage(n // 2), "facts": lambda n: passage(10 + (n + 1) // 2)}, [0, 0, 0, 0]),
        ({"Document": lambda n: f"lease-{n % 2}.pdf"}, [0, 1, 0, 1]),
        ({"passage": lambda n: passage(n // 2), "case_id": lambda n: min(n, 1) and n % 3}, [0, 0, 0, 0]),
        ({"passage": lambda n: passage(0), "cluster": lambda n: n // 2}, [0, 0, 2, 2]),
        ({"context": lambda n: "Lease law", "instruction": lambda n: passage(0), "file": lambda n: "-"}, [0, 1, 2, 3]),
    ],
)
def test_rows_that_share_a_passage_or_a_document_are_one_cluster(desk, columns, wanted):
    assert clusters(desk.table(choices(4, **columns))) == wanted


def test_open_questions_are_joined_through_their_attachments(desk):
    for name, text in zip("abcde", "abcdd", strict=True):
        desk.write(f"{name}.md", f"The text of contract {text}.")
    attached = ("a.md", "b.md", "c.md", "a.md; c.md", "d.md", "e.md", "")
    rows = [(f"Is term {n} void?", "It is.", names) for n, names in enumerate(attached)]
    loaded = desk.table(as_csv(("question", "reference", "attachments"), *rows))
    assert clusters(loaded) == [0, 1, 0, 0, 4, 4, 6]
    assert "count as 4 clusters" in loaded.warnings[0] and "holds for these documents only" in loaded.warnings[0]


@pytest.mark.parametrize(
    "rows",
    [
        [("messages", "reference"), (json.dumps([*TURNS, ASKED]), "No.")],
        [("question", "Messages", "reference"), (ASKED["content"], repr(TURNS), "No.")],
        [("question", "messages", "reference"), (ASKED["content"], json.dumps([*TURNS, ASKED]), "No.")],
        [("messages", "answer"), (json.dumps([*TURNS, ASKED]), "Not without consent.")],
    ],
)
def test_a_column_of_messages_is_sent_as_turns_and_shown_to_the_judge(desk, rows):
    loaded = desk.table(as_csv(*rows))
    (request,) = requests(loaded)
    assert request.messages == (Message("user", "I rent a flat."), Message("assistant", "Go on."))
    assert request.system == "Advise the tenant." and loaded.complete
    assert "May I sublet?" in request.prompt.text and "flat" not in request.prompt.text
    assert loaded.task.marking(loaded.only[0]).material.endswith("User: I rent a flat.\n\nAssistant: Go on.")


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (json.dumps(TURNS), "does not end with a turn of the user"),
        (json.dumps([{"role": "clerk", "content": "x"}, ASKED]), "the role 'clerk'"),
        (json.dumps([{"role": "user", "content": [{"image": "x.png"}]}]), "is not text"),
        (json.dumps([ASKED])[:-1], "is not a JSON list"),
    ],
)
def test_a_conversation_that_cannot_be_sent_is_an_error_for_its_row(desk, cell, cause):
    loaded = desk.table(as_csv(("messages", "reference"), (json.dumps([ASKED]), "No."), (cell, "No.")))
    assert len(loaded.only) == 1 and "line 3" in loaded.errors[0] and cause in loaded.errors[0]


def test_prbench_sends_its_earlier_turns_as_turns(desk, data):
    asked = requests(desk.load(data / "judging/prbench_legal.jsonl"))[7]
    assert [turn.role for turn in asked.messages] == ["user", "assistant"] * 3


@pytest.mark.parametrize("is_open", [False, True])
def test_drawn_examples_follow_the_seed_and_are_as_many_as_asked_for(desk, is_open):
    rows = [(f"Is term {n} void?", f"Term {n} is.") for n in range(20)]
    loaded = desk.table(as_csv(("question", "reference"), *rows) if is_open else choices(20))
    prompts = [requests(loaded, fewshot=5, seed=seed)[0].prompt.text for seed in (0, 1, 2, 1)]
    assert len(set(prompts)) == 3 and all(prompt.count("Question:") == 6 for prompt in prompts)
    with pytest.raises(ConfigError, match=r"asks for 20 worked examples, but .* has 19"):
        requests(loaded, fewshot=20)


def test_fewshot_counts_the_examples_of_a_task_file(desk):
    examples = [{"question": f"Who signs {n}?", "A": "Cy", "B": "Di", "answer": "A"} for n in range(3)]
    loaded = desk.table(choices(2), json.dumps({"examples": examples}))
    counts = [
        requests(loaded, **given)[0].prompt.text.count("Who signs") for given in ({}, {"fewshot": 2}, {"fewshot": 0})
    ]
    assert counts == [3, 2, 0]
    with pytest.raises(ConfigError, match="has 3 examples"):
        requests(loaded, fewshot=4)
    assert typed_options({"fewshot": 0}).over({"fewshot": 5}).fewshot == 0


@pytest.mark.parametrize("count", [0, 2])
def test_fewshot_is_refused_where_the_examples_are_written_into_the_prompt(desk, data, count):
    loaded = desk.load(data / "faults/layouts/maud_notice_period_(termination)")
    with pytest.raises(ConfigError, match=r"written into its base_prompt\.txt"):
        requests(loaded, fewshot=count)


@pytest.mark.parametrize(
    ("train", "test"),
    [("train_data", "test_data"), ("leases.training", "leases-eval2"), ("train/a", "test/b"), ("train", "my test")],
)
def test_the_files_of_a_folder_are_parted_into_splits_by_their_names(desk, train, test):
    desk.write(f"rows/{train}.csv", choices(30))
    desk.write(f"rows/{test}.csv", choices(10))
    assert len(desk.load(desk.write("exam.yaml", "data: rows")).only) == 10


@pytest.mark.parametrize(("names", "cause"), [(["train_test"], "several splits"), (["leases", "eval_1"], "are not")])
def test_a_folder_whose_splits_are_unclear_is_refused(desk, names, cause):
    for name in names:
        desk.write(f"rows/{name}.csv", choices(3))
    assert cause in desk.load(desk.write("exam.yaml", "data: rows")).errors[0]


def test_long_references_get_the_room_of_an_open_task(desk, data):
    desk.write("short.csv", "question,answer\nWho pays?,The tenant pays it.")
    loaded = desk.load(data / "judging/lexam_open_questions.jsonl", desk.folder / "short.csv")
    budgets = {
        name: task.requests(loaded.items[name], RunOptions(), [])[0].max_tokens for name, task in loaded.tasks.items()
    }
    assert budgets == {"lexam_open_questions/test": 4096, "short/test": 256}


@pytest.mark.parametrize("settings", ["kind: label", "kind: text"])
def test_a_minus_sign_makes_another_answer(desk, settings):
    loaded = desk.table("question,answer\nOne?,4\nTwo?,2\nThree?,-3", settings)
    replies = {"-4": 0, "−4": 0, "The answer is -2.": 1, "答案是-2": 1, "3": 2}
    scores = [loaded.task.score(loaded.only[row], Response(reply), "official") for reply, row in replies.items()]
    assert [score.counts.get("correct", score.counts.get("rouge1")) for score in scores] == [0] * len(replies)
    for reply, row in {"- 4": 0, "Answer: 2": 1, "It is −3.": 2}.items():
        counts = loaded.task.score(loaded.only[row], Response(reply), "official").counts
        assert counts.get("correct", counts.get("rouge1_recall")) == 1


@pytest.mark.parametrize("settings", [None, "kind: choice", "columns: {question: Issue}"])
def test_a_table_with_no_header_row_is_named_as_such(desk, settings):
    path = desk.write("exam.csv", '"Who pays, if the roof leaks?",Ann,Bo,Cy,Di,B\nWho signs?,Ann,Bo,Cy,Di,A')
    (error,) = desk.load(desk.write("exam.yaml", settings) if settings else path).errors
    assert "has no header row" in error and error.endswith("such as question,A,B,C,D,answer")


def test_a_column_of_files_that_no_prompt_shows_leaves_the_result_incomplete(desk):
    desk.write("lease.md", "The tenant pays.")
    loaded = desk.table("question,answer,document\nWho pays?,The tenant does.,lease.md")
    assert not loaded.complete and "`columns: {attachments: document}`" in loaded.warnings[0]
    desk.write("exam.yaml", "columns: {attachments: document}")
    assert "The tenant pays." in desk.load().prompts()[0].text


def test_a_sheet_with_a_misspelt_column_is_an_error_and_one_of_notes_is_not(desk):
    book = openpyxl.Workbook()
    for name, header in {
        "Leases": ["question", "reference"],
        "Torts": ["question", "referense"],
        "Notes": ["to do"],
    }.items():
        sheet = book.create_sheet(name)
        sheet.append(header)
        sheet.append(["Void?", "It is."][: len(header)])
    book.save(desk.folder / "exam.xlsx")
    loaded = desk.load()
    (error,) = loaded.errors
    assert "'Torts' is like 'Leases', but lacks reference" in error and not loaded.complete
