"""Both keyword tasks of Martin v. United States in three modes, against lm-eval's Hugging Face back end, in float32."""

import tempfile
from collections.abc import Iterator

from lm_eval.models.huggingface import HFLM

from bench.harness import SMALL_MODEL, Figure, timed
from bench.oral_requests import case_requests
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.models.base import ModelSpec
from legal_assets.models.hf.backend import HuggingFace
from legal_assets.models.prefix_tree import tree_size


def measure() -> Iterator[Figure]:
    requests = case_requests("Martin v. United States", ("scotus_advocate", "scotus_justice"), RunOptions())
    with tempfile.TemporaryDirectory() as home:
        backend = HuggingFace(ModelSpec("ours", "hf", SMALL_MODEL, {"dtype": "float32"}), Home.locate(home))
        encoder = backend.engine.encoder
        responses, ours = timed(lambda: dict(backend.answer(requests)))

    prompts = [encoder.encode(request).tokens for request in requests]
    # lm-eval gets token ids: from text it would move the template's last newline into the answer and score two tokens.
    # That also spares it the tokenizing, and lets it serve all four letters from one pass.
    pairs = [
        ((str(index), label), prompts[index], [token])
        for index, request in enumerate(requests)
        for label, token in zip(request.labels, encoder.letter_tokens(request.labels, chat=True), strict=True)
    ]
    rival = HFLM(pretrained=SMALL_MODEL, dtype="float32", device="cpu", batch_size=1)
    scored, theirs = timed(lambda: rival._loglikelihood_tokens(pairs))

    differences = [
        abs(responses[int(index)].detail["logprobs"][label] - logprob)
        for ((index, label), _, _), (logprob, _) in zip(pairs, scored, strict=True)
    ]
    computed = sum(response.computed_tokens for response in responses.values())
    yield Figure("prompts", len(prompts))
    yield Figure("prompt tokens", sum(map(len, prompts)))
    yield Figure("tokens in the prefix tree", tree_size(prompts))
    yield Figure("seconds, ours", ours)
    yield Figure("seconds, lm-eval", theirs)
    yield Figure("times as fast", theirs / ours, at_least=3)
    yield Figure("largest difference in log-probability", max(differences), at_most=1e-3)
    yield Figure("computed tokens over the prefix tree's", computed / tree_size(prompts), at_most=1.05)
