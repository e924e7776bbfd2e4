"""The official protocol against the figures of the benchmark's own scorer."""

import json

import pytest

from tests.tasks.citations.builders import compare, figures, flat, read_lines, write_dataset, write_lines


def assert_expected(found, expected):
    assert flat(found) == pytest.approx(flat(expected), abs=1e-12, rel=0)


@pytest.mark.parametrize("variant", ["", "_adapter", "_perturbed"])
@pytest.mark.parametrize(("dataset", "reference"), [("fixtures",) * 2, ("ler",) * 2, ("fixtures_arrow", "fixtures")])
def test_every_predictions_file_gives_its_expected_figures(data, tmp_path, dataset, reference, variant):
    folder = data / "citations" / reference
    engine = f"predictions:{folder / f'predictions{variant}.jsonl'}"
    comparisons, problems = compare(data / "citations" / dataset, engine, tmp_path, "test")
    assert_expected(figures(comparisons), json.loads((folder / f"expected{variant}.json").read_bytes()))
    assert all(problem.warning for problem in problems)


@pytest.mark.parametrize("dataset", ["fixtures", "ler"])
def test_refex_gives_the_figures_of_its_stored_predictions(data, tmp_path, dataset):
    folder = data / "citations" / dataset
    comparisons, problems = compare(folder, "refex", tmp_path)
    assert_expected(figures(comparisons), json.loads((folder / "expected.json").read_bytes()))
    assert problems == []


@pytest.fixture(scope="module")
def edge_cases(data, tmp_path_factory):
    cases = json.loads((data / "citations" / "scoring_edge_cases.json").read_bytes())
    for name, case in cases.items():
        folder = write_dataset(tmp_path_factory.mktemp(name), [{"doc_id": "d", "text": case["text"]}], [case["gold"]])
        predictions = write_lines(folder / "predictions.jsonl", [case["pred"]])
        case["comparisons"], _ = compare(folder, f"predictions:{predictions}", folder)
    return cases


def test_every_edge_case_gives_its_expected_figures(edge_cases):
    assert len(edge_cases) == 14
    for case in edge_cases.values():
        assert_expected(figures(case["comparisons"]), case["expected"])


@pytest.mark.parametrize(
    ("case", "figure", "official", "corrected"),
    [
        ("wrong_type", "/span_exact/f1", 1, 0),
        ("wrong_type", "/span_overlap/f1", 1, 0),
        ("greedy_not_optimal", "/span_overlap/f1", 0.5, 1),
        ("tie_keeps_file_order", "/span_overlap/f1", 0.5, 1),
        ("missing_field_not_penalised", "/field_accuracy/book/accuracy", 1, 0.5),
    ],
)
def test_the_corrected_protocol_avoids_the_official_ones_faults(edge_cases, case, figure, official, corrected):
    found = [flat(figures(edge_cases[case]["comparisons"], each))[figure] for each in ("official", "corrected")]
    assert found == [official, corrected]


@pytest.mark.parametrize("spans", ["span", "raw_span"])
@pytest.mark.parametrize("form", ["html", "markdown"])
def test_spans_may_point_into_the_stripped_text_or_the_markup(data, tmp_path, form, spans):
    source = data / "citations" / "fixtures"
    predictions = source / f"{form}_predictions.jsonl"
    annotations = [
        line | {"citations": [each | {"span": each[spans]} for each in line["citations"]], "relations": []}
        for line in read_lines(predictions)
    ]
    folder = write_dataset(tmp_path / "data", read_lines(source / f"{form}_documents.jsonl"), annotations)
    for engine in ("refex", f"predictions:{predictions}"):
        comparisons, problems = compare(folder, engine, tmp_path)
        assert figures(comparisons)["span_exact"]["f1"] == 1
        assert all(problem.warning for problem in problems)


def test_conll_gives_the_citations_of_the_same_sentences_in_jsonl(data, tmp_path):
    folder = data / "citations" / "ler"
    sentences, documents = (compare(each, "refex", tmp_path)[0][:25] for each in (folder / "excerpt.conll", folder))

    def cited(comparison):
        return [(each.type, "".join(comparison.words(each).split())) for each in comparison.gold.citations]

    assert list(map(cited, sentences)) == list(map(cited, documents))
    assert sum(len(each.gold.citations) for each in sentences) == 26
