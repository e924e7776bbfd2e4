"""Replies of up to 256 tokens to the first prompts of four LAiW tasks, against lm-eval, in float32."""

import json
from collections.abc import Iterator

from bench.contestants import share_of
from bench.generation import race
from bench.harness import DATA, Figure
from legal_assets.core.records import Form, Method, Prompt, Request

_TASKS = ("legal_lc", "legal_ner", "legal_lqa", "legal_jrg")
_ROWS_OF_EACH = 8


def measure() -> Iterator[Figure]:
    requests = []
    for task in _TASKS:
        lines = (DATA / "laiw" / f"{task}.jsonl").read_bytes().splitlines()
        for row in map(json.loads, lines[: share_of(_ROWS_OF_EACH)]):
            requests.append(Request(task, Prompt(context=row["query"]), Form.TEXT, Method.GENERATE, chat=False))
    return race(requests, (8, 4, 16, 1))
