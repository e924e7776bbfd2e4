"""Replies of up to 256 tokens to all 60 prompts of LAiW's sample of legal_lc, against lm-eval."""

import json
from collections.abc import Iterator

from bench.generation import race
from bench.harness import DATA, Figure
from legal_assets.core.records import Form, Method, Prompt, Request


def measure() -> Iterator[Figure]:
    lines = (DATA / "laiw" / "legal_lc.jsonl").read_bytes().splitlines()
    prompts = [Prompt(context=json.loads(line)["query"]) for line in lines]
    requests = [Request("", prompt, Form.TEXT, Method.GENERATE, chat=False) for prompt in prompts]
    # The prompts are short, so lm-eval gains from one large batch, and no sample can stand for that.
    return race(requests, sample_size=len(requests), batch_size=len(requests), target=3)
