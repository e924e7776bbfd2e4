"""Prompt tokens that a server computes with 32 requests in flight, over the document's and questions' own tokens."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import httpx

from bench.contract_requests import contract_requests
from bench.harness import Figure
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Form, Method, Request, Status
from legal_assets.engine.asking.answering import answer_requests
from legal_assets.models.base import ModelSpec
from legal_assets.models.registry import open_backend
from legal_assets.scoring.judging.marking import Criterion, Marking
from legal_assets.scoring.judging.prompts import judge_prompt
from tests.llama_server import llama_server, llama_server_program
from tests.mock_openai import MockOpenAI, PrefixCache

_CONCURRENCY = 32
# Only the prompts count here, so a reply has one token.
_REPLY_TOKENS = 1
_START_CHARACTERS = 2400


def _workloads() -> dict[str, list[Request]]:
    cuad = contract_requests("cuad", RunOptions(max_tokens=_REPLY_TOKENS))
    contract = cuad[0].prompt.context
    criteria = tuple(Criterion(f"Covers {request.question}") for request in cuad[:10])
    marking = Marking("Summarise the contract.", criteria=criteria, material=contract)
    prompts = (judge_prompt(marking, contract[:1000], each) for each in criteria)
    judged = [Request("", prompt, Form.TEXT, Method.GENERATE, max_tokens=_REPLY_TOKENS) for prompt in prompts]
    return {f"CUAD's {len(cuad)} categories": cuad, f"{len(judged)} criteria": judged}


def _own_tokens(requests: Sequence[Request], count: Callable[[str], int]) -> int:
    """What all prompts start with, once, and the rest of each."""
    texts = [request.prompt.text for request in requests]
    shared = os.path.commonprefix(texts)  # noqa: RUF071 - texts, not paths
    return count(shared) + sum(count(text[len(shared) :]) for text in texts)


def _in_a_run(url: str, requests: Sequence[Request]) -> tuple[int, float]:
    """The prompt tokens computed, and those that a dry run expects the cache to serve over those that it did."""
    settings = {"base_url": url, "concurrency": _CONCURRENCY, "reasoning_tokens": 0}
    with tempfile.TemporaryDirectory() as home:
        backend = open_backend(ModelSpec("served", "openai", "served", settings), Home.locate(home))
        expected, _ = backend.served_from_cache(requests)
        responses = [answer.response for answer in answer_requests(backend, requests)]
    if spoiled := [each for each in responses if each.status is Status.FAILED or each.truncated]:
        raise RuntimeError(f"{len(spoiled)} prompts were not read whole: {spoiled[0].error}")
    computed = sum(each.computed_tokens for each in responses)
    return computed, expected / max(1, sum(each.prompt_tokens for each in responses) - computed)


def _computed_all_at_once(url: str, requests: Sequence[Request]) -> int:
    def ask(request: Request) -> int:
        body = {"messages": [{"role": "user", "content": request.prompt.text}], "max_tokens": _REPLY_TOKENS}
        usage = client.post(f"{url}/chat/completions", json=body).raise_for_status().json()["usage"]
        return int(usage["prompt_tokens"] - usage["prompt_tokens_details"]["cached_tokens"])

    with httpx.Client(timeout=600) as client, ThreadPoolExecutor(_CONCURRENCY) as threads:
        return sum(threads.map(ask, requests))


def _llama_tokens(url: str, text: str) -> int:
    return len(httpx.post(f"{url.removesuffix('/v1')}/tokenize", json={"content": text}).json()["tokens"])


def _llama_all_at_once(requests: Sequence[Request]) -> float:
    """On the contract's start, since four slots with the whole of it would overflow the server's context."""
    cut = [
        replace(each, prompt=replace(each.prompt, context=each.prompt.context[:_START_CHARACTERS])) for each in requests
    ]
    with llama_server() as url:
        return _computed_all_at_once(url, cut) / _own_tokens(cut, partial(_llama_tokens, url))


def measure() -> Iterator[Figure]:
    """Each figure has a new server, so that its cache starts empty. The mock counts characters as tokens."""
    if not llama_server_program():
        raise RuntimeError("This measurement needs llama-server on PATH.")
    workloads = _workloads()
    for name, requests in workloads.items():
        own = _own_tokens(requests, len)
        with MockOpenAI(PrefixCache(seconds=0.5)) as server:
            yield Figure(f"{name}, mock, all sent at once", _computed_all_at_once(server.url, requests) / own)
        with MockOpenAI(PrefixCache(seconds=0.5)) as server:
            yield Figure(f"{name}, mock", _in_a_run(server.url, requests)[0] / own, at_most=1.5)
        with llama_server() as url:
            computed, forecast = _in_a_run(url, requests)
            own = _own_tokens(requests, partial(_llama_tokens, url))
        yield Figure(f"{name}, llama-server", computed / own, at_most=1.5)
        yield Figure("  cached tokens, a dry run's estimate over the server's count", forecast)
    yield Figure("10 criteria on a page, llama-server, all sent at once", _llama_all_at_once(workloads["10 criteria"]))
