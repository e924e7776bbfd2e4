"""Finding, reading and validating datasets."""

import json
import shutil
from unicodedata import normalize

import jsonschema
import pytest

from legal_assets.core.bundled import RESOURCES
from legal_assets.core.errors import ConfigError, InputError
from legal_assets.tasks.citations.choosing import BUNDLED, choose_in_folder
from legal_assets.tasks.citations.documents import validate
from legal_assets.tasks.citations.findings import CHECK_NAMES, Severity
from legal_assets.tasks.citations.items import read_items
from legal_assets.tasks.citations.schemas import published_schemas
from legal_assets.tasks.registry import all_checks
from tests.tasks.citations.builders import TEXT, cite, gold, read_lines, write_dataset, write_lines

DOCUMENT = {"doc_id": "d", "text": TEXT}


def findings(folder):
    return validate(choose_in_folder(folder, None, "test").datasets)[1]


def read(folder):
    found = read_items(choose_in_folder(folder, None, "test").datasets)
    return list(found.streamed), found


@pytest.mark.parametrize("name", ["fixtures", "fixtures_arrow", "ler", "ler/excerpt.conll", BUNDLED])
def test_real_and_bundled_data_pass(data, name):
    assert findings(data / "citations" / name) == []


def test_the_published_schemas_are_current_and_real_files_pass_them(data):
    for name, schema in published_schemas().items():
        assert json.loads((RESOURCES / "schemas" / name).read_bytes()) == schema
        validator = jsonschema.Draft202012Validator(schema)
        paths = list((data / "citations").glob("*/*documents.jsonl" if "document" in name else "*/annotations.jsonl"))
        assert len(paths) >= 2
        for path in paths:
            for record in read_lines(path):
                validator.validate(record)
        assert not validator.is_valid({"doc_id": "d", "text": None, "citations": [{"id": "c"}]})


def test_each_check_is_an_asset_check():
    assert set(CHECK_NAMES) <= set(all_checks())


def relation(source="c1", target="c2", label="vgl", **more):
    return {"relations": [{"source_id": source, "target_id": target, "relation": label, **more}]}


def span(start, end, text=""):
    return {"span": {"start": start, "end": end, "text": text}}


@pytest.mark.parametrize(
    ("first_citation", "annotation", "check", "words"),
    [
        ({"id": "c2"}, {}, "ids", "c2 is repeated"),
        (span(-1, 3), {}, "spans", "out of bounds"),
        (span(5, 999), {}, "spans", "out of bounds"),
        (span(5, 14, "§ 824 BGB"), {}, "spans", "does not match"),
        (span(5, 5), {}, "spans", "empty"),
        (span(9, 5), {}, "spans", "reversed"),
        ({"span": gold()[1]["span"]}, {}, "spans", "repeats the span"),
        ({"span": cite(TEXT, "ZR")["span"]}, {}, "spans", "c1 is nested in c2"),
        ({}, relation(**span(0, 4, "vgl.")), "spans", "relation number 1"),
        ({"type": "Law"}, {}, "vocabulary", "citation c1: type is 'Law'"),
        ({"kind": "long"}, {}, "vocabulary", "kind is 'long'"),
        ({"structure": {"absatz": "1", "anlage": "2", "zeile": "3"}}, {}, "vocabulary", "structure key is 'zeile'"),
        ({}, relation(label="und"), "vocabulary", "relation is 'und'"),
        ({"resolves_to": "c9"}, {}, "links", "resolves_to names c9"),
        ({"resolves_to": "c1"}, {}, "links", "itself"),
        ({}, relation(source="c9"), "links", "source_id names c9"),
        ({}, relation(target="c9"), "links", "target_id names c9"),
        ({}, relation(target="c1"), "links", "itself"),
        ({"number": 823}, {}, "records", "number is 823"),
        ({"confidence": 1.5}, {}, "records", "confidence is 1.5"),
        ({"span": {"start": 5, "end": 14}}, {}, "records", "span.text is missing"),
        ({"span": None}, {}, "records", "needs a type and a span"),
    ],
)
def test_one_fault_gives_one_error(tmp_path, first_citation, annotation, check, words):
    citations = [gold()[0] | first_citation, gold()[1]]
    (found,) = findings(write_dataset(tmp_path, annotations=[{"doc_id": "d", "citations": citations, **annotation}]))
    assert (found.check, found.line, found.doc_id) == (f"citation_{check}", 1, "d")
    assert words in found.cause
    assert found.severity >= Severity.ERROR


def test_documents_and_annotations_must_pair_up(tmp_path):
    documents = [DOCUMENT, DOCUMENT, DOCUMENT | {"doc_id": "bare"}]
    write_dataset(tmp_path, documents, [{"doc_id": "d", "citations": None}, {"doc_id": "orphan"}])
    assert [(each.detail, each.severity) for each in findings(tmp_path)] == [
        ("line 2: d: repeats the doc_id of line 1", Severity.ERROR),
        ("line 3: bare: has no annotation, so it is not scored", Severity.WARNING),
        ("line 2: orphan: is an annotation without a document", Severity.ERROR),
    ]
    items, found = read(tmp_path)
    assert [(item.item_id, item.cluster_id, item.excluded) for item in items] == [
        ("d", "d", False),
        ("d#2", "d", False),
        ("bare", "bare", True),
    ]
    assert [check.name for check in found.checks if check.offenders] == ["citation_documents"]
    assert all(problem.warning for problem in found.problems)


@pytest.mark.parametrize(
    ("documents", "annotations", "words"),
    [
        ([DOCUMENT], [{"doc_id": "d"}, {"doc_id": "e"}, {"doc_id": "d"}], "line 1 and line 3"),
        ([DOCUMENT], [], "no annotations"),
        ([DOCUMENT], [{"doc_id": "other"}], "no annotations"),
        ([], [{"doc_id": "d"}], "no documents"),
        ([DOCUMENT | {"text": None}], [{"doc_id": "d"}], "text is missing, null"),
        ([DOCUMENT, {"text": "x"}], [{"doc_id": "d"}], "line 2: is not an object with a doc_id"),
    ],
)
def test_data_that_cannot_be_scored_neither_scores_nor_passes(tmp_path, documents, annotations, words):
    write_dataset(tmp_path, documents, annotations)
    with pytest.raises(InputError, match=words):
        read(tmp_path)
    assert any(words in each.detail for each in findings(tmp_path))


def test_a_missing_annotations_file_is_an_error(tmp_path):
    write_lines(tmp_path / "documents.jsonl", [DOCUMENT])
    with pytest.raises(InputError, match=r"no annotations\.jsonl"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("text", "counted_as", "cause"),
    [
        (f"⚖️𝔄 {TEXT}", f"⚖️AA {TEXT}", "UTF-16"),
        (normalize("NFD", f"Für {TEXT}"), f"Für {TEXT}", "NFD"),
        (f"Für {TEXT}", normalize("NFD", f"Für {TEXT}"), "NFD"),
        (f"Tenor\r\n{TEXT}", f"Tenor\n{TEXT}", "CRLF"),
        (TEXT, f" {TEXT}", "count from 1"),
    ],
)
def test_offsets_that_are_counted_another_way_are_named(tmp_path, text, counted_as, cause):
    write_dataset(tmp_path, [{"doc_id": "d", "text": text}], [{"doc_id": "d", "citations": gold(counted_as)}])
    (error,) = [problem for problem in read(tmp_path)[1].problems if not problem.warning]
    assert cause in error.cause
    assert cause in findings(tmp_path)[0].cause


@pytest.mark.parametrize("name", ["validation", "dev"])
def test_the_validation_split_is_found_under_either_name(tmp_path, name):
    for folder in (name, "test"):
        write_dataset(tmp_path / folder)
    choice = choose_in_folder(tmp_path, "validation", "test")
    assert choice.files == [tmp_path / name / "documents.jsonl", tmp_path / name / "annotations.jsonl"]
    assert choose_in_folder(tmp_path / name, None, "test").split == "validation"
    with pytest.raises(ConfigError, match="Available: test, validation"):
        choose_in_folder(tmp_path, "train", "test")


def test_the_test_split_is_not_read_under_another_name(tmp_path):
    write_dataset(tmp_path / "test")
    with pytest.raises(ConfigError, match="Available: test"):
        choose_in_folder(tmp_path / "test", "validation", "validation")


def test_json_arrays_and_conll_splits_are_read(tmp_path):
    (tmp_path / "documents.json").write_text(json.dumps([DOCUMENT], indent=1))
    (tmp_path / "annotations.json").write_text(json.dumps({"doc_id": "d", "citations": gold()}))
    (tmp_path / "ler_dev.conll").write_text("-DOCSTART- O\n\n§ S-GS\n1 B-RS\n2 E-RS\n\nx O\n", encoding="utf-8")
    assert [item.question for item in read(tmp_path)[0]] == [TEXT]
    first, second = read_items(choose_in_folder(tmp_path, "dev", "test").datasets).streamed
    assert [each["span"]["text"] for each in json.loads(first.answer)["citations"]] == ["§", "1 2"]
    assert first.cluster_id == second.cluster_id


def test_a_missing_arrow_shard_is_an_error(data, tmp_path):
    source = data / "citations" / "fixtures_arrow" / "test"
    for name in ("state.json", "data-00000-of-00002.arrow"):
        shutil.copyfile(source / name, tmp_path / name)
    with pytest.raises(InputError, match="data-00001-of-00002"):
        read(tmp_path)
