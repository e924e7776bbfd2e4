"""Replies of up to 256 tokens to all 60 prompts of LAiW's sample of legal_lc, against lm-eval, in float32."""

import json
from collections.abc import Iterator

from bench.contestants import share_of
from bench.generation import race
from bench.harness import DATA, Figure
from legal_assets.core.records import Form, Method, Prompt, Request


def measure() -> Iterator[Figure]:
    lines = (DATA / "laiw" / "legal_lc.jsonl").read_bytes().splitlines()
    prompts = [Prompt(context=json.loads(line)["query"]) for line in lines[: share_of(len(lines))]]
    return race([Request("", prompt, Form.TEXT, Method.GENERATE, chat=False) for prompt in prompts], (64, 16))
