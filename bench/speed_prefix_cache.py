"""Prompt tokens that a server computes with 32 requests in flight, over the document's and questions' own tokens."""

import csv
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import partial

import httpx

from bench.harness import DATA, Figure
from legal_assets.core.home import Home
from legal_assets.core.records import Form, Method, Prompt, Request, Status
from legal_assets.engine.asking.answering import answer_requests
from legal_assets.models.base import ModelSpec
from legal_assets.models.registry import open_backend
from legal_assets.scoring.judging.marking import Criterion, Marking
from legal_assets.scoring.judging.prompts import judge_prompt
from tests.llama_server import llama_server, llama_server_program
from tests.mock_openai import MockOpenAI, PrefixCache

CONTRACTS = DATA / "contracts"
# About 3,000 tokens.
CONTRACT_BYTES = 14_000
# The real server gets only the start, because on one core it takes minutes to read the whole.
CHARACTERS_FOR_LLAMA = 2_400
CONCURRENCY = 32

Count = Callable[[str], int]


def _workloads(characters: int | None = None) -> dict[str, list[Prompt]]:
    files = sorted((CONTRACTS / "full_contract_txt").iterdir())
    contract = min(files, key=lambda path: abs(path.stat().st_size - CONTRACT_BYTES)).read_text(encoding="utf-8")
    contract = contract[:characters]
    with (CONTRACTS / "category_descriptions.csv").open(encoding="utf-8-sig", newline="") as file:
        questions = [row[1].removeprefix("Description: ") for row in list(csv.reader(file))[1:]]
    criteria = tuple(Criterion(f"Answers this: {question}") for question in questions[:10])
    marking = Marking("Summarise the contract.", criteria=criteria, material=contract)
    return {
        f"{len(questions)} questions": [
            Prompt("Read this contract.\n\n", contract, f"\n\n{each}") for each in questions
        ],
        "10 criteria": [judge_prompt(marking, contract[:400], each) for each in criteria],
    }


def _own_tokens(prompts: Sequence[Prompt], count: Count) -> int:
    """What all prompts start with, once, and the rest of each."""
    texts = [prompt.text for prompt in prompts]
    shared = os.path.commonprefix(texts)  # noqa: RUF071 - texts, not paths
    return count(shared) + sum(count(text[len(shared) :]) for text in texts)


def _computed_in_a_run(url: str, prompts: Sequence[Prompt]) -> int:
    requests = [Request("item", prompt, Form.TEXT, Method.GENERATE, max_tokens=1) for prompt in prompts]
    settings = {"base_url": url, "concurrency": CONCURRENCY, "reasoning_tokens": 0}
    with tempfile.TemporaryDirectory() as home:
        backend = open_backend(ModelSpec("served", "openai", "served", settings), Home.locate(home))
        responses = [answer.response for answer in answer_requests(backend, requests)]
    if spoiled := [each for each in responses if each.status is Status.FAILED or each.truncated]:
        raise RuntimeError(f"{len(spoiled)} prompts were not read whole: {spoiled[0].error}")
    return sum(each.computed_tokens for each in responses)


def _computed_all_at_once(url: str, prompts: Sequence[Prompt]) -> int:
    def ask(prompt: Prompt) -> int:
        body = {"messages": [{"role": "user", "content": prompt.text}], "max_tokens": 1}
        usage = client.post(f"{url}/chat/completions", json=body).raise_for_status().json()["usage"]
        return int(usage["prompt_tokens"] - usage["prompt_tokens_details"]["cached_tokens"])

    with httpx.Client(timeout=600) as client, ThreadPoolExecutor(CONCURRENCY) as threads:
        return sum(threads.map(ask, prompts))


@contextmanager
def _mock() -> Iterator[tuple[str, Count]]:
    with MockOpenAI(PrefixCache(seconds=0.5)) as server:
        yield server.url, len


@contextmanager
def _llama() -> Iterator[tuple[str, Count]]:
    def count(url: str, text: str) -> int:
        return len(httpx.post(f"{url.removesuffix('/v1')}/tokenize", json={"content": text}).json()["tokens"])

    # A new server for each figure, so that its cache starts empty.
    with llama_server() as url:
        yield url, partial(count, url)


def _ratio(
    serving: Callable[[], AbstractContextManager[tuple[str, Count]]],
    send: Callable[[str, Sequence[Prompt]], int],
    prompts: Sequence[Prompt],
) -> float:
    with serving() as (url, count):
        return send(url, prompts) / _own_tokens(prompts, count)


def measure() -> Iterator[Figure]:
    if not llama_server_program():
        raise RuntimeError("This measurement needs llama-server on PATH.")
    for name, prompts in _workloads().items():
        yield Figure(f"{name}, mock, all sent at once", _ratio(_mock, _computed_all_at_once, prompts))
        yield Figure(f"{name}, mock", _ratio(_mock, _computed_in_a_run, prompts), at_most=1.5)
    for name, prompts in _workloads(CHARACTERS_FOR_LLAMA).items():
        yield Figure(f"{name}, llama-server", _ratio(_llama, _computed_in_a_run, prompts), at_most=1.5)
