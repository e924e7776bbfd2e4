"""Each dtype's speed and agreement with float32, and our fastest setting against lm-eval's default, on letters."""

from collections.abc import Iterator
from functools import partial

from bench.contestants import letters_of, load_rival, loaded, responses_of, rival_letters, share_of, timed
from bench.harness import Figure
from bench.oral_requests import keyword_requests
from legal_assets.core.options import RunOptions

# lm-eval's default is the checkpoint's bfloat16, which takes a minute a prompt on a CPU that lacks units for it.
_PROMPTS_AGAINST_DEFAULT = 2
_QUESTIONS = 13


def measure() -> Iterator[Figure]:
    # The shortest mode gives the most questions for the time.
    requests = [request for request in keyword_requests(RunOptions()) if request.mode == 1]
    requests = requests[: share_of(_QUESTIONS)]
    yield Figure("questions", len(requests))
    responses, seconds = {}, {}
    for dtype in ("float32", "int8", "bfloat16"):
        with loaded(dtype=dtype) as backend:
            responses[dtype], seconds[dtype] = timed(partial(responses_of, backend, requests))
        if dtype == "float32":
            continue
        exact, rounded = responses["float32"], responses[dtype]
        errors = [abs(one - other) for one, other in zip(letters_of(exact), letters_of(rounded), strict=True)]
        same = sum(one.output == other.output for one, other in zip(exact, rounded, strict=True))
        yield Figure(f"{dtype}: times as fast as float32", seconds["float32"] / seconds[dtype])
        yield Figure(f"{dtype}: share of questions with the same letter", same / len(requests))
        yield Figure(f"{dtype}: mean difference in log-probability", sum(errors) / len(errors))
        yield Figure(f"{dtype}: largest difference in log-probability", max(errors))

    fastest, few = min(seconds, key=seconds.__getitem__), requests[: share_of(_PROMPTS_AGAINST_DEFAULT)]
    rival = load_rival("auto")
    with loaded(dtype=fastest) as backend:
        _, ours = timed(lambda: responses_of(backend, few))
        _, theirs = timed(lambda: rival_letters(rival, backend, few, batch_size=1))
    yield Figure(f"{fastest}: times as fast as lm-eval's default, on {len(few)} questions", theirs / ours)
