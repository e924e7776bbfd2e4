"""Which tables are open questions, and what their items and prompts hold. Inline rows are invented."""

import csv
import json

import docx
import pytest
from docx.oxml import parse_xml
from reportlab.pdfgen.canvas import Canvas

from legal_assets.core.options import RunOptions
from legal_assets.documents import read_document
from legal_assets.files.candidate import Candidate
from legal_assets.tasks.base import Source
from legal_assets.tasks.open.authorities.list_files import index_name
from legal_assets.tasks.open.benchmark import BENCHMARK


def table(path, *rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def read(path):
    recognised = BENCHMARK.recognise(Candidate(path))
    found = BENCHMARK.read(recognised.feeds[0], [Source(path, "", "open", recognised.kind, recognised.feeds)])
    task = BENCHMARK.task("t", found.settings)
    prompts = [each.prompt.text for each in task.requests(found.items, RunOptions(), found.items)]
    return found, list(map(task.marking, found.items)), prompts


@pytest.mark.parametrize(
    ("header", "is_open"),
    [
        ("question,reference", True),
        ("Question;Rubric", True),
        ("label,context,question,rubrics", True),
        ("question,answer", False),
        ("question,reference_answer,rubric", False),
        ("question,reference,label", False),
        ("question,A,B,answer,reference", False),
    ],
)
def test_a_table_with_an_answer_column_is_not_an_open_task(tmp_path, header, is_open):
    (tmp_path / "t.csv").write_text(f"{header}\n" + "".join(sign if sign in ",;" else "x" for sign in header)[-60:])
    assert bool(BENCHMARK.recognise(Candidate(tmp_path / "t.csv"))) is is_open


def test_a_label_task_with_attachments_is_not_taken_for_open_questions(tmp_path):
    path = table(
        tmp_path / "t.csv", ("question", "answer", "attachment"), ("Void?", "Yes", "a.pdf"), ("Due?", "No", "")
    )
    assert BENCHMARK.recognise(Candidate(path)) is None


def test_prbench_takes_only_the_weight_that_the_class_names(data):
    wanted = json.loads((data / "judging" / "expected.json").read_text())["prbench_legal.jsonl"]
    found, markings, prompts = read(data / "judging" / "prbench_legal.jsonl")
    sums = [(len(each.criteria), each.most_points, round(each.lowest_grade * each.most_points)) for each in markings]
    assert {item.item_id: its for item, its in zip(found.items, sums, strict=True)} == {
        name: tuple(its.values()) for name, its in wanted.items()
    }
    assert markings[7].material.count("\n\nAssistant: ") == 3 and not found.problems
    assert not any(each.criteria[0].text in prompt for each, prompt in zip(markings, prompts, strict=True))


def test_each_oab_exam_is_worth_ten_points(data):
    found, markings, _ = read(data / "judging" / "oab_question.jsonl")
    assert len(found.items) == 18 and len({item.cluster_id for item in found.items}) == 10
    assert sum(each.weight for each in markings[:9]) == pytest.approx(10)
    assert "(0,55)" in markings[1].reference and "matriz de alocação" in markings[1].question


def test_healthbench_and_plawbench_layouts(tmp_path):
    turns = [
        {"role": "user", "content": "Hi"},
        {"role": "assistant", "content": "Yes?"},
        {"role": "user", "content": "Void?"},
    ]
    (tmp_path / "h.jsonl").write_text(json.dumps({"prompt": turns, "rubrics": [{"criterion": "Yes", "points": 5}]}))
    _, (marking,), (prompt,) = read(tmp_path / "h.jsonl")
    assert (prompt, marking.material, marking.criteria[0].scale) == ("Void?", "User: Hi\n\nAssistant: Yes?", "met")
    parts = [
        {"criterion": "结论", "points": "5", "tags": "结论"},
        {"criterion": "法条", "points": "15", "tags": "法条"},
    ]
    (tmp_path / "p.jsonl").write_text(
        json.dumps({"label": "婚姻", "context": "案情", "question": "问", "rubrics": parts})
    )
    _, (marking,), _ = read(tmp_path / "p.jsonl")
    assert {each.scale for each in marking.criteria} == {"share"} and marking.total([1, 0.5]) == 0.625


@pytest.fixture
def documents(tmp_path):
    (tmp_path / "firm" / "docs").mkdir(parents=True)
    canvas = Canvas(str(tmp_path / "firm" / "docs" / "MSA, signed.pdf"))
    canvas.drawString(72, 700, "Liability is capped at 12 months of fees.")
    canvas.save()
    document = docx.Document()
    document.add_paragraph("The term is five years.")
    document.save(tmp_path / "firm" / "nda.docx")
    (tmp_path / "firm" / "note.txt").write_text("Kündigung zum Monatsende.", encoding="utf-16")
    return tmp_path / "firm"


@pytest.mark.parametrize(
    "header",
    [("question", "reference", "Attachments"), ("Prompt", "Rubric", "Document(s)"), ("question", "answer", "context")],
)
def test_the_text_of_attachments_is_in_the_prompt(documents, header):
    rows = (
        ("Cap?", "The fees of twelve months.", "msa, signed.pdf, nda.docx; note.txt"),
        ("Sky?", "It is blue on a clear day.", "N/A"),
    )
    path = table(documents / "t.csv", header, *rows)
    _, _, prompts = read(path)
    assert all(words in prompts[0] for words in ("capped at 12 months", "five years", "Kündigung"))
    assert prompts[1] == "Question: Sky?\nAnswer:"
    assert len(BENCHMARK.recognise(Candidate(path)).refers_to) == 3


def test_an_attachment_that_cannot_be_read_is_an_error_for_its_row(documents):
    (documents / "bad.pdf").write_text("%PDF-1.4 cut off")
    (documents / "bad.docx").write_text("not a zip")
    (documents.parent / "private.txt").write_text("private")
    (documents / "link.txt").symlink_to(documents.parent / "private.txt")
    causes = {
        "gone.pdf": "is not in",
        "bad.pdf": "damaged",
        "bad.docx": "damaged",
        "../private.txt": "outside",
        "link.txt": "outside",
    }
    rows = [("Term?", "Five years", name) for name in ("nda.docx", *causes)]
    found, _, _ = read(table(documents / "t.csv", ("question", "reference", "attachment"), *rows))
    assert len(found.items) == 1
    for line, (problem, (name, cause)) in enumerate(zip(found.problems, causes.items(), strict=True), 3):
        assert not problem.warning and all(part in problem.cause for part in (f"line {line}", name, cause))


def test_a_word_document_reads_with_its_tracked_changes_accepted_and_its_tables(tmp_path):
    document, word = docx.Document(), 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    paragraph = document.add_paragraph("The term is ")._p
    paragraph.append(parse_xml(f"<w:del {word}><w:r><w:delText>five</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {word}><w:r><w:t>ten</w:t></w:r></w:ins>"))
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("Fee", "100"), strict=True):
        cell.text = text
    document.save(tmp_path / "a.docx")
    assert read_document(tmp_path / "a.docx").text == "The term is ten\nFee | 100"


def test_a_task_file_names_columns_documents_and_authorities(documents):
    (documents / "sheets").mkdir()
    table(documents / "sheets" / "t.csv", ("Issue", "Partner's view", "Exhibit"), ("Term?", "Five years", "nda.docx"))
    table(documents / "sheets" / "cases.csv", ("name", "citation"), ("Brown v. Board", "347 U.S. 483"))
    (documents / "sheets" / "t.yaml").write_text(
        "kind: open\ncolumns: {question: Issue, reference: Partner's view, attachments: Exhibit}\n"
        "documents: ..\nauthorities: cases.csv\ninstruction: Be brief.\n"
    )
    found, _, (prompt,) = read(documents / "sheets" / "t.csv")
    assert prompt.startswith("Be brief.\n\nDocument: nda.docx\nThe term is five years.")
    assert (list(found.indexes), found.problems) == ([index_name(documents / "sheets" / "cases.csv")], [])
