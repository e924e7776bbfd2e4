"""Greedy generation, side by side with lm-eval."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from bench.contestants import MATRIX_PRODUCTS, against_the_machine, answering, load_rival, opened, sample_of
from bench.harness import Figure
from bench.turns import Side, in_turns
from legal_assets.core.records import Request
from legal_assets.models.prefix_tree import tree_size


@contextmanager
def _rival_writing(texts: Sequence[str], budget: int, batch_size: int) -> Iterator[Callable[[], list[str]]]:
    from lm_eval.api.instance import Instance

    instances = [
        Instance("generate_until", {}, (text, {"until": [], "max_gen_toks": budget}), index)
        for index, text in enumerate(texts)
    ]
    yield partial(load_rival(batch_size).generate_until, instances, disable_tqdm=True)


def race(requests: Sequence[Request], sample_size: int, batch_size: int, target: float) -> Iterator[Figure]:
    with opened() as backend:
        prompts = backend.tokenize(requests)
        sample = sample_of(prompts, sample_size)
        texts = [backend.encoder.render(requests[at]) for at in sample]
    share = len(sample) / len(requests)
    ours, theirs, products = in_turns(
        [
            Side(partial(answering, requests), 1),
            Side(partial(_rival_writing, texts, requests[0].max_tokens, batch_size), target * share),
            MATRIX_PRODUCTS,
        ]
    )
    responses, for_all = [ours.result[at] for at in sample], theirs.cpu_seconds / share
    same = sum(response.output == reply for response, reply in zip(responses, theirs.result, strict=True))
    computed = sum(response.computed_tokens for response in ours.result)
    yield Figure("prompts", len(requests))
    yield Figure("prompt tokens", sum(map(len, prompts)))
    yield Figure("computed prompt tokens over those of the prefix tree", computed / tree_size(prompts), at_most=1.05)
    yield Figure("tokens in a reply, on average", sum(each.output_tokens for each in ours.result) / len(requests))
    yield Figure("CPU seconds, ours", ours.cpu_seconds)
    if share < 1:
        yield Figure(f"CPU seconds, lm-eval on a seeded sample of {len(sample)} prompts", theirs.cpu_seconds)
        yield Figure("tokens in a reply of the sample", sum(each.output_tokens for each in responses) / len(sample))
    yield Figure(f"CPU seconds, lm-eval on all, in batches of {batch_size}", for_all)
    yield Figure("times as fast", for_all / ours.cpu_seconds, at_least=target)
    yield Figure("share of lm-eval's replies that equal ours", same / len(sample), at_least=1)
    yield from against_the_machine(prompts, ours, products)
