"""32 concurrent requests on real prompts, through the response cache, against a mock that replies after 0.5 s."""

import multiprocessing
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from multiprocessing.connection import Connection

from bench.harness import Figure, timed
from bench.oral_requests import case_requests
from legal_assets.core.home import Home
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Status
from legal_assets.engine.asking.answering import answer_requests
from legal_assets.models.base import ModelSpec
from legal_assets.models.registry import open_backend
from tests.mock_openai import MockOpenAI, completion

LATENCY, CONCURRENCY, ROUNDS = 0.5, 32, 20


def _serve(pipe: Connection) -> None:
    """In a process of its own, so that the mock does not take the client's interpreter time."""
    reply = completion("A", logprobs={chr(ord("A") + rank): -0.1 - rank for rank in range(20)})
    with MockOpenAI(lambda _: reply, LATENCY) as server:
        pipe.send(server.url)
        pipe.recv()
        pipe.send(server.most_in_flight)


def measure() -> Iterator[Figure]:
    real = case_requests("Martin v. United States", ("scotus_advocate", "scotus_justice"), RunOptions())
    # Numbered, so that the cache answers none of them, and none waits for another with the same start.
    requests = [
        replace(request, prompt=replace(request.prompt, head=f"({number}) {request.prompt.head}"))
        for number in range(CONCURRENCY * ROUNDS)
        for request in [real[number % len(real)]]
    ]
    processes = multiprocessing.get_context("spawn")
    ours, theirs = processes.Pipe()
    processes.Process(target=_serve, args=(theirs,), daemon=True).start()
    with tempfile.TemporaryDirectory() as home:
        settings = {"base_url": ours.recv(), "api_key_env": "NO_KEY_IS_SET_HERE"}
        backend = open_backend(ModelSpec("mock", "openai", "mock", settings), Home.locate(home))
        answer_requests(backend, real[:1])  # Imports the client.
        cpu_before = time.process_time()
        answers, seconds = timed(lambda: answer_requests(backend, requests))
        cpu_seconds = time.process_time() - cpu_before
    ours.send("done")
    answered = sum(answer.computed and answer.response.status is Status.OK for answer in answers)
    yield Figure("requests answered", answered, at_least=len(requests))
    yield Figure("most in flight", ours.recv(), at_most=CONCURRENCY)
    yield Figure("CPU milliseconds a request", 1000 * cpu_seconds / len(requests))
    yield Figure("share of the ideal rate", ROUNDS * LATENCY / seconds, at_least=0.9)
