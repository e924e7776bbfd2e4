"""Each kind of extractor, and what is made of its answers."""

import json
import sys
from dataclasses import replace

import pytest

from legal_assets.core.errors import ConfigError, InputError
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Item, Response
from legal_assets.models.base import ModelSpec
from legal_assets.models.registry import open_backend
from legal_assets.tasks.citations.alignment import align
from legal_assets.tasks.citations.choosing import BUNDLED
from legal_assets.tasks.citations.diagnosis import Diagnosis
from legal_assets.tasks.citations.extractors import refex
from legal_assets.tasks.citations.inputs import choose_engine
from legal_assets.tasks.citations.page import Page
from legal_assets.tasks.citations.task import CitationTask, Comparison
from tests.support import SMALL_MODEL
from tests.tasks.citations.builders import TEXT, cite, compare, figures, gold, write_dataset, write_lines

TAGGER = "dslim/bert-base-NER"


def item(text=TEXT, citations=()):
    return Item("d", "d", text, json.dumps({"citations": citations}), context={"doc_id": "d", "format": "plain"})


def requests(*texts):
    return CitationTask().requests([item(text) for text in texts], RunOptions(), [])


@pytest.fixture
def run_function(tmp_path, monkeypatch):
    """Writes the given modules into the working directory, and runs `mine.find` on one document."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))
    monkeypatch.setattr("sys.meta_path", list(sys.meta_path))
    write_dataset(tmp_path / "data")

    def run(**modules):
        for name, code in modules.items():
            (tmp_path / f"{name}.py").write_text(code, encoding="utf-8")
        (comparison,), problems = compare(tmp_path / "data", "python:mine:find", tmp_path)
        return comparison, problems

    return run


@pytest.mark.parametrize(
    "result",
    [
        "[(5, 14, 'law')]",
        "[{'start': numpy.int64(5), 'end': 14, 'label': 'LAW'}]",
        "{'citations': [{'type': 'law', 'span': {'start': 5, 'end': 14}}], 'relations': []}",
        "(types.SimpleNamespace(type='law', span=(5, 14)) for _ in 'x')",
        "CitationExtractor().extract(text[:20], fmt='plain')",
        "to_jsonl(CitationExtractor().extract(text[:20], fmt='plain'))",
    ],
)
def test_a_function_may_return_citations_in_any_usual_shape(run_function, result):
    imports = "import numpy, types\nfrom refex.orchestrator import *\nfrom refex.serializers import to_jsonl\n"
    comparison, problems = run_function(mine=f"{imports}def find(text): return {result}")
    assert ([each[:3] for each in comparison.predicted.citations], problems) == ([(5, 14, "law")], [])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("pass", "expected a list"),
        ("return [5]", "not 5"),
    ],
)
def test_the_gold_of_a_document_on_which_an_extractor_fails_is_missed(run_function, body, cause):
    comparison, (problem,) = run_function(mine=f"def find(text): {body}")
    assert [counts["exact_fn"] for counts in comparison.counts.values()] == [2, 2]
    assert {each.cause for each in comparison.mistakes} == {"extractor_failed"}
    assert not problem.warning and cause in problem.cause and "count as missed" in problem.cause


def test_an_extractor_with_no_revision_is_asked_afresh(run_function, tmp_path):
    for start in (5, 6):
        (tmp_path / "start.txt").write_text(str(start))
        comparison, _ = run_function(mine="def find(text): return [(int(open('start.txt').read()), 14, 'law')]")
        assert comparison.predicted.citations[0].start == start


@pytest.mark.parametrize(
    ("code", "cause"), [("def find(:", "SyntaxError"), ("", "find"), ("find = 3", "cannot be called")]
)
def test_a_function_that_cannot_be_loaded_is_a_wrong_call(run_function, code, cause):
    with pytest.raises(ConfigError, match=cause):
        run_function(mine=code)


def test_predictions_in_utf16_units_are_named(tmp_path):
    text = f"𝔄 {TEXT}"
    write_dataset(tmp_path, [{"doc_id": "d", "text": text}], [{"doc_id": "d", "citations": gold(text)}])
    path = write_lines(tmp_path / "p.jsonl", [{"doc_id": "d", "citations": gold(f"AA {TEXT}")}])
    _, (problem,) = compare(tmp_path, f"predictions:{path}", tmp_path)
    assert "UTF-16" in problem.cause and not problem.warning


def test_predictions_for_other_documents_or_twice_for_one_are_errors(tmp_path):
    path = write_lines(write_dataset(tmp_path) / "p.jsonl", [{"doc_id": "e", "citations": []}])
    _, (problem,) = compare(tmp_path, f"predictions:{path}", tmp_path)
    assert "no line for 1 of 1" in problem.cause and not problem.warning
    write_lines(path, [{"doc_id": "d", "citations": []}] * 2)
    with pytest.raises(InputError, match="line 1 and line 2"):
        compare(tmp_path, f"predictions:{path}", tmp_path)


def test_refex_answers_alike_on_one_core_and_on_two(tmp_path, monkeypatch):
    monkeypatch.setattr(refex, "_CHARACTERS_FOR_WORKERS", 0)
    outputs = []
    for workers in (1, 2):
        backend = open_backend(ModelSpec("refex", "refex", "", {"workers": workers}), Home(tmp_path))
        outputs.append({n: each.output for n, each in backend.answer(requests(*(f"§ {n} BGB" for n in range(1, 12))))})
        backend.close()
    assert outputs[0] == outputs[1] and len(set(outputs[0].values())) == 11


def test_diagnose_shows_three_citations_that_refex_misses_or_cuts(tmp_path):
    text = "Der Senat folgt GSZ 1/16 und 10 ZB 19.275; vgl. BGB § 199."
    quotes = {"GSZ 1/16": "case", "10 ZB 19.275": "case", "BGB § 199": "law"}
    citations = [cite(text, quote, kind, quote, file_number=quote) for quote, kind in quotes.items()]
    write_dataset(tmp_path, [{"doc_id": "d", "text": text}], [{"doc_id": "d", "citations": citations}])
    diagnosis = Diagnosis()
    diagnosis.add(*compare(tmp_path, "refex", tmp_path)[0])
    found = diagnosis.findings()
    assert [each["text"] for name in ("case_misses", "law_misses") for each in found["examples"][name]] == list(quotes)
    assert [each["gold"]["text"] for each in found["examples"]["boundary_mismatches"]] == ["10 ZB 19.275"]
    assert list(found["missed_file_numbers"].values()) == [2, 1, 1, 0, 1]


def test_the_page_marks_crossing_spans_and_keeps_markup_inert():
    text = f"<script>x</script> {TEXT}"
    comparison = Comparison(item(text, gold(text)), Response("law: 823 BGB haftet\ncase: VI ZR 1/20\nlaw: <img 1>"))
    pieces = comparison.pieces()
    assert "".join(piece.text for piece in pieces) == text
    assert [(piece.text, piece.marks) for piece in pieces if piece.marks] == [
        ("§ ", "miss"),
        ("823 BGB", "false_alarm miss"),
        (" haftet", "false_alarm"),
        ("VI ZR 1/20", "right"),
    ]
    page, diagnosis = Page(), Diagnosis()
    page.add(comparison)
    diagnosis.add(comparison)
    html = page.render({"engine": "e", "data_dir": "d", "split": "s"} | diagnosis.findings())
    assert "&lt;img 1&gt;" in html and "<script" not in html and "<img" not in html


@pytest.mark.parametrize(
    "reply",
    [
        "law: § 823 BGB\ncase: VI ZR 1/20",
        "Here are 2 citations.\n1. **Law:** §823 BGB\n2. **Case:** „VI ZR 1/20“\nlaw: §823 BGB",
        "**Laws:**\n- § 823 BGB\n\nCases:\n- VI ZR 1/20",
        "<think>§ 1 ZPO?</think>- § 823 BGB\n- VI ZR 1/20.",
        '```json\n[{"type": "law", "text": "§ 823 BGB"}, {"type": "case", "text": "VI ZR 1/20"}, {"type": "l',
        '{"citations": [{"type": "law", "span": {"start": 0, "end": 1, "text": "§ 823 BGB"}}, "VI ZR 1/20"]}',
    ],
)
def test_a_reply_is_aligned_whatever_its_layout(reply):
    assert [(each.quote, each.type) for each in align(reply, TEXT)] == [("§ 823 BGB", "law"), ("VI ZR 1/20", "case")]


def test_repeats_take_successive_places_and_short_quotes_leave_longer_ones_alone():
    found = align("§ 1\n§ 1 BGB\n§ 1 BGB", "§ 12, § 1 BGB, § 1 BGB, § 1")
    assert [each[:2] for each in found] == [(6, 13), (15, 22), (24, 27)]


def test_an_invented_citation_is_counted_and_is_a_false_alarm():
    comparison = Comparison(item(citations=gold()), Response("law: § 823 BGB\nlaw: § 9 StGB\nlaw: § 9 StGB\nnone"))
    for counts in comparison.counts.values():
        assert [counts[name] for name in ("invented", "exact_tp", "exact_fp", "overlap_fp")] == [1, 1, 1, 1]
    row = comparison.row(comparison.mistakes[-1])
    assert (row["cause"], row["text"], row["span_start"]) == ("invented", "§ 9 StGB", None)


def test_a_real_generating_model_is_asked_and_its_reply_aligned(tmp_path):
    comparisons, problems = compare(write_dataset(tmp_path), f"hf:{SMALL_MODEL}", tmp_path)
    assert all(each.response.output_tokens for each in comparisons) and all(each.warning for each in problems)
    assert figures(comparisons)["total_pred"] > 0


def test_a_real_token_classifier_finds_names_across_its_windows(tmp_path):
    home = Home(tmp_path)
    spec = choose_engine(home, f"hf:{TAGGER}", None)
    assert spec.name == f"ner:{TAGGER}"
    backend = open_backend(replace(spec, settings={"labels": {"PER": "case"}, "max_length": 32, "overlap": 16}), home)
    text = "Later that day the court in Berlin heard Wolfgang Hinterhuber on the matter. " * 6
    found, nothing = (json.loads(each.output)["citations"] for _, each in backend.answer(requests(text, "")))
    assert [text[each["span"]["start"] : each["span"]["end"]] for each in found] == ["Wolfgang Hinterhuber"] * 6
    assert ({each["type"] for each in found}, nothing) == ({"case"}, [])


def test_a_model_that_tags_no_tokens_is_refused(tmp_path):
    with pytest.raises(ConfigError, match="not a token classifier"):
        compare(BUNDLED, f"ner:{SMALL_MODEL}", tmp_path)
