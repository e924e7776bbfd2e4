"""Scoring labels by likelihood, side by side with lm-eval."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from bench.contestants import (
    MATRIX_PRODUCTS,
    against_the_machine,
    answering,
    letters_of,
    load_rival,
    opened,
    sample_of,
)
from bench.harness import Figure
from bench.turns import Side, in_turns
from legal_assets.core.records import Request, Response
from legal_assets.models.prefix_tree import tree_size

# A prompt's tokens, and those of each of its labels.
Question = tuple[list[int], list[list[int]]]


@contextmanager
def _rival_scoring(questions: Sequence[Question]) -> Iterator[Callable[[], list[float]]]:
    """lm-eval gets token ids: from text it would move the template's last newline into the answer and score two tokens.

    That also spares it the tokenizing, and lets it serve all labels from one pass. One prompt fills a core, and a
    batch would only add padding.
    """
    rival = load_rival(batch_size=1)
    pairs = [
        ((str(index), str(label)), prompt, label)
        for index, (prompt, labels) in enumerate(questions)
        for label in labels
    ]
    yield lambda: [logprob for logprob, _ in rival._loglikelihood_tokens(pairs, disable_tqdm=True)]


def race(requests: Sequence[Request], sample_size: int, target: Callable[[float], float]) -> Iterator[Figure]:
    """`target` gets the gain that sharing allows: the prompts' tokens over those of their prefix tree."""
    with opened() as backend:
        prompts = backend.tokenize(requests)
        sample = sample_of(prompts, sample_size)
        questions = [(prompts[at], backend.encoder.label_tokens(requests[at].labels, chat=True)) for at in sample]
    tokens, in_sample, in_tree = sum(map(len, prompts)), sum(len(prompts[at]) for at in sample), tree_size(prompts)
    ours, theirs, products = in_turns(
        [
            Side(partial(answering, requests), 1),
            Side(partial(_rival_scoring, questions), in_sample / in_tree),
            MATRIX_PRODUCTS,
        ]
    )
    responses, for_all = [ours.result[at] for at in sample], theirs.cpu_seconds * tokens / in_sample
    difference = max(abs(one - other) for one, other in zip(letters_of(responses), theirs.result, strict=True))
    computed = sum(response.computed_tokens for response in ours.result)
    yield Figure("prompts", len(prompts))
    yield Figure("prompt tokens", tokens)
    yield Figure("prompt tokens over those of the prefix tree", tokens / in_tree)
    yield Figure("computed tokens over those of the prefix tree", computed / in_tree, at_most=1.05)
    yield Figure("CPU seconds, ours", ours.cpu_seconds)
    yield Figure(f"CPU seconds, lm-eval on a seeded sample of {len(sample)} prompts", theirs.cpu_seconds)
    yield Figure("CPU seconds, lm-eval on all, scaled by tokens", for_all)
    yield Figure("times as fast", for_all / ours.cpu_seconds, at_least=target(tokens / in_tree))
    yield Figure("share of the sample with the same label", _same_labels(responses, theirs.result), at_least=1)
    yield Figure("largest difference in log-probability", difference, at_most=1e-3)
    yield from against_the_machine(prompts, ours, products)


def _same_labels(responses: Sequence[Response], logprobs: list[float]) -> float:
    theirs = iter(logprobs)
    by_label = [{label: next(theirs) for label in response.detail["logprobs"]} for response in responses]
    same = sum(ours.output == max(each, key=each.__getitem__) for ours, each in zip(responses, by_label, strict=True))
    return same / len(responses)
