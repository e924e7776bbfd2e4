"""Seeded properties of the span scorer and the readers."""

import json
import tempfile
from pathlib import Path

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from legal_assets.tasks.citations.alignment import align
from legal_assets.tasks.citations.choosing import choose_in_folder
from legal_assets.tasks.citations.conll import read_conll
from legal_assets.tasks.citations.documents import validate
from legal_assets.tasks.citations.items import read_items
from legal_assets.tasks.citations.scoring.counts import count_document
from legal_assets.tasks.citations.scoring.matching import greedy_pairs, maximum_pairs, overlap
from legal_assets.tasks.citations.scoring.mistakes import find_mistakes
from legal_assets.tasks.citations.spans.records import Annotation, Citation, parse_annotation
from tests.tasks.citations.builders import TEXT, gold, write_dataset

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
few = settings(seeded, max_examples=50)


def span_lists(shortest=0):
    one = st.tuples(st.integers(0, 20), st.integers(shortest, 8), st.sampled_from(["law", "case"]))
    return st.lists(one, max_size=8).map(
        lambda drawn: [Citation(start, start + size, kind, str(n)) for n, (start, size, kind) in enumerate(drawn)]
    )


def counted(right, predicted):
    return count_document(Annotation(right, []), Annotation(predicted, []))


@seeded
@given(span_lists(-2), span_lists(-2))
def test_greedy_matching_is_the_quadratic_rule(right, predicted):
    free, expected = sorted(right, key=lambda each: each.start), []
    for prediction in sorted(predicted, key=lambda each: each.start):
        if partner := next((each for each in free if overlap(each, prediction)), None):
            free.remove(partner)
            expected.append((partner, prediction))
    assert greedy_pairs(right, predicted) == expected


@seeded
@given(span_lists(-2), span_lists(-2))
def test_maximum_matching_is_as_large_as_scipys(right, predicted):
    edges = np.array([[overlap(a, b) for b in predicted] for a in right], dtype=int).reshape(len(right), len(predicted))
    pairs = maximum_pairs(right, predicted)
    assert len(pairs) == edges[linear_sum_assignment(edges, maximize=True)].sum()
    assert all(a in right and b in predicted and overlap(a, b) for a, b in pairs)
    assert len({a.id for a, _ in pairs}) == len({b.id for _, b in pairs}) == len(pairs)


@seeded
@given(span_lists(1))
def test_the_gold_itself_has_no_corrected_error(right):
    counts = counted(right, right[::-1])["corrected"]
    assert not [name for name in counts if name.endswith(("_fp", "_fn"))]
    assert counts.get("overlap_tp", 0) == len(right)


@seeded
@given(span_lists(), span_lists())
def test_swapping_the_sides_swaps_misses_and_false_alarms(right, predicted):
    forth, back = counted(right, predicted)["corrected"], counted(predicted, right)["corrected"]
    for match in ("exact", "overlap"):
        assert [forth.get(f"{match}_{each}") for each in ("tp", "fp", "fn")] == [
            back.get(f"{match}_{each}") for each in ("tp", "fn", "fp")
        ]


@seeded
@given(span_lists(), span_lists())
def test_each_official_error_is_one_row(right, predicted):
    counts, errors = (
        counted(right, predicted)["official"],
        [e.error for e in find_mistakes(right, predicted) if e.official],
    )
    assert (errors.count("miss"), errors.count("false_alarm")) == (counts.get("exact_fn", 0), counts.get("exact_fp", 0))


@seeded
@given(st.text('§ 12aäB\n.:[]{}"', max_size=40), st.text("§ 12aäB\n.", max_size=40))
def test_an_aligned_span_quotes_the_text_or_is_invented(reply, text):
    placed = [each for each in align(reply, text) if not each.fields.get("invented")]
    assert all(each.start >= 0 and text[each.start : each.end] == each.quote for each in placed)
    assert not any(overlap(a, b) for a in placed for b in placed if a is not b)


@few
@given(
    st.lists(st.text(min_size=1, max_size=20), min_size=1, max_size=4),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
    st.booleans(),
)
def test_any_text_survives_any_way_of_saving(texts, encoding, line_end, escaped):
    documents = [{"doc_id": f"d{n}", "text": text} for n, text in enumerate(texts)]
    annotations = [
        {"doc_id": f"d{n}", "citations": [{"id": "c", "type": "law", "span": {"start": 0, "end": len(t), "text": t}}]}
        for n, t in enumerate(texts)
    ]
    with tempfile.TemporaryDirectory() as folder:
        for name, records in (("documents", documents), ("annotations", annotations[::-1])):
            lines = "".join(json.dumps(each, ensure_ascii=escaped) + line_end for each in records)
            Path(folder, f"{name}.jsonl").write_bytes(lines.encode(encoding))
        found = read_items(choose_in_folder(Path(folder), None, "train").datasets)
        items = list(found.streamed)
    assert [item.question for item in items] == texts
    assert [parse_annotation(json.loads(item.answer)).citations[0].quote for item in items] == texts
    assert found.problems == []


WRONG_VALUES = st.sampled_from([None, True, -1, 2.5, 10**30, "", "x", "[", [], [1], [{}], {}, {"start": "a"}])


@settings(seeded, max_examples=200)
@given(st.data(), WRONG_VALUES)
def test_any_wrong_value_is_a_finding_or_harmless_but_never_a_crash(draws, value):
    relation = {"source_id": "c1", "target_id": "c2", "relation": "vgl", "span": gold()[0]["span"]}
    document = {"doc_id": "d", "text": TEXT, "raw": TEXT, "format": "html"}
    annotation = {"doc_id": "d", "citations": gold(), "relations": [relation]}
    citation = annotation["citations"][0]
    citation |= {"structure": {}, "resolves_to": None}
    target = draws.draw(st.sampled_from([document, annotation, citation, citation["span"], relation, relation["span"]]))
    key = draws.draw(st.sampled_from(sorted(target)))
    target[key] = value
    with tempfile.TemporaryDirectory() as folder:
        write_dataset(Path(folder), [document], [annotation])
        _, findings = validate(choose_in_folder(Path(folder), None, "train").datasets)
    if key in ("doc_id", "text", "type", "start", "end", "source_id", "target_id", "relation"):
        assert findings


@few
@given(
    st.lists(
        st.tuples(st.text("aä§#1(.", min_size=1, max_size=3), st.sampled_from(["O", "B-GS", "I-GS", "B-RS"])),
        min_size=1,
    )
)
def test_conll_keeps_every_token_and_every_tagged_character(tokens):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "x.conll")
        path.write_text("".join(f"{token}\t{tag}\n" for token, tag in tokens), encoding="utf-8")
        ((_, sentence),) = read_conll(path)
    assert sentence["text"].replace(" ", "") == "".join(token for token, _ in tokens)
    cited = "".join(sentence["text"][each["span"]["start"] : each["span"]["end"]] for each in sentence["citations"])
    assert cited.replace(" ", "") == "".join(token for token, tag in tokens if tag != "O")
