import warnings

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score, matthews_corrcoef

from legal_assets.scoring.intervals import estimate
from legal_assets.scoring.labels import label_counts, label_metrics


def metrics_of(pairs):
    counts = [(str(row), label_counts(predicted, truth)) for row, (predicted, truth) in enumerate(pairs)]
    return {name: found.value for name, found in estimate(counts, label_metrics).items()}


def test_a_worked_example():
    found = metrics_of(zip(["A", "A", "B", None, "D"], "ABBCC", strict=True))
    assert found == pytest.approx({"accuracy": 0.4, "missing": 0.2, "f1": 0.4, "macro_f1": 4 / 9, "mcc": 0.375})


@seed(3)
@settings(deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from([*"ABCDE", None]), st.sampled_from("ABCD")), min_size=1, max_size=40))
def test_metrics_equal_scikit_learn(pairs):
    truths = [truth for _, truth in pairs]
    predictions = [predicted if predicted in truths else "other" for predicted, _ in pairs]
    with warnings.catch_warnings(action="ignore"):
        expected = {
            "accuracy": accuracy_score(truths, predictions),
            "missing": sum(predicted is None for predicted, _ in pairs) / len(pairs),
            "f1": f1_score(truths, predictions, labels=sorted(set(truths)), average="weighted"),
            "macro_f1": f1_score(truths, predictions, labels=sorted(set(truths)), average="macro"),
            "mcc": matthews_corrcoef(truths, predictions),
        }
    assert metrics_of(pairs) == pytest.approx(expected, abs=1e-12)
