"""Both ROUGE protocols on real LAiW outputs, against the packages that define them."""

import sys
from collections.abc import Iterator
from functools import partial
from types import SimpleNamespace

from rouge import Rouge
from rouge_score.rouge_scorer import RougeScorer

from bench.harness import DATA, Figure, cpu_timed
from legal_assets.scoring.rouge import ROUGE_NAMES, rouge, tokenize
from legal_assets.tasks.laiw.catalog import DEFINITIONS
from legal_assets.tasks.laiw.official_rouge import official_rouge
from legal_assets.tasks.laiw.write_outs import Row, find_write_outs, read_write_out

# The rouge package walks back by recursion, and crashes on long outputs at Python's usual limit.
_RECURSION_LIMIT = 20_000


def _real_rows() -> Iterator[Row]:
    for folder in sorted((DATA / "laiw_outputs").iterdir()):
        if folder.is_dir() and not folder.name.startswith("synthetic"):
            for task, path in find_write_outs(folder, folder.name)[0].items():
                if DEFINITIONS[task].kind != "label":
                    yield from read_write_out(path)


def _rouge_package(output: str, reference: str) -> list[float]:
    (scores,) = Rouge().get_scores(" ".join(output or " "), " ".join(reference or " "))
    return [scores[f"rouge-{order}"]["r"] for order in "12l"]


def _official(output: str, reference: str) -> list[float]:
    scores = official_rouge(output, reference)
    return [scores[name] for name in ROUGE_NAMES]


def _rouge_score(scorer: RougeScorer, output: str, reference: str) -> list[float]:
    return [score.fmeasure for score in scorer.score(reference, output).values()]


def _corrected(output: str, reference: str) -> list[float]:
    return [score.fmeasure for score in rouge(output, reference).values()]


def measure() -> Iterator[Figure]:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    rows, scorer = list(_real_rows()), RougeScorer(ROUGE_NAMES, tokenizer=SimpleNamespace(tokenize=tokenize))
    yield Figure("rows", len(rows))
    for protocol, ours, package, theirs, target in (
        ("official", _official, "rouge", _rouge_package, 10),
        ("corrected", _corrected, "rouge-score", partial(_rouge_score, scorer), None),
    ):
        our_seconds = their_seconds = difference = 0.0
        for row in rows:
            found, seconds = cpu_timed(partial(ours, row.output, row.truth))
            our_seconds += seconds
            expected, seconds = cpu_timed(partial(theirs, row.output, row.truth))
            their_seconds += seconds
            difference = max(difference, *(abs(a - b) for a, b in zip(found, expected, strict=True)))
        yield Figure(f"{protocol}: CPU seconds, ours", our_seconds)
        yield Figure(f"{protocol}: CPU seconds, {package}", their_seconds)
        yield Figure(f"{protocol}: times as fast", their_seconds / our_seconds, at_least=target)
        yield Figure(f"{protocol}: largest difference", difference, at_most=1e-12)
