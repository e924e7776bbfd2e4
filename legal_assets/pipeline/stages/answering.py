"""Requests to responses, asking the model only for what the cache lacks."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from filelock import Timeout

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import Request, Response, Status
from legal_assets.models.base import Backend
from legal_assets.pipeline.cluster.settings import cluster_settings
from legal_assets.store.response_cache import ResponseCache

_CACHE_ONLY = ContextVar("cache_only", default=False)
_SECONDS_BEFORE_SAYING = 3


@dataclass(frozen=True, slots=True)
class Answer:
    response: Response
    # False if it came from the cache, or from an identical request beside it.
    computed: bool


def response_cache(backend: Backend) -> ResponseCache:
    return ResponseCache(backend.home, fingerprint(backend.identity()))


def cache_keys(backend: Backend, requests: Sequence[Request]) -> list[str]:
    return [fingerprint(backend.cache_key(request)) for request in requests]


def count_uncached(backend: Backend, requests: Sequence[Request]) -> int:
    keys = set(cache_keys(backend, requests))
    return len(keys) - len(response_cache(backend).lookup(keys))


@contextmanager
def cache_only() -> Iterator[None]:
    """Within this, a request that the cache lacks is an error and is not sent."""
    token = _CACHE_ONLY.set(True)
    try:
        yield
    finally:
        _CACHE_ONLY.reset(token)


def answer_requests(backend: Backend, requests: Sequence[Request], *, use_cache: bool = True) -> list[Answer]:
    cache, keys = response_cache(backend), cache_keys(backend, requests)
    responses = cache.lookup(keys) if use_cache else {}
    first_asker: dict[str, int] = {}
    if lacking := set(keys) - responses.keys():
        if _CACHE_ONLY.get():
            raise LegalAssetsError(f"{len(lacking)} requests are not cached, and {backend.spec.name} may not be asked.")
        with _sole_asker(backend):
            responses |= cache.lookup(lacking) if use_cache else {}
            for index, key in enumerate(keys):
                if key not in responses:
                    first_asker.setdefault(key, index)
            responses |= _ask(backend, {key: requests[index] for key, index in first_asker.items()})
    no_reply = Response.failure("the back end gave no response")
    return [Answer(responses.get(key, no_reply), first_asker.get(key) == index) for index, key in enumerate(keys)]


@contextmanager
def _sole_asker(backend: Backend) -> Iterator[None]:
    """A second run of the same model waits here and then finds the first one's responses, instead of paying again."""
    lock = backend.home.lock(f"model-{fingerprint(backend.identity())}")
    try:
        held = lock.acquire(timeout=_SECONDS_BEFORE_SAYING)
    except Timeout:
        print(f"Waiting for another run that is asking {backend.spec.name}.", file=sys.stderr)
        held = lock.acquire()
    with held:
        yield


def _ask(backend: Backend, requests: Mapping[str, Request]) -> dict[str, Response]:
    if not requests:
        return {}
    cluster = cluster_settings(backend.home)
    if cluster and backend.spec.backend not in cluster.local_backends:
        from legal_assets.pipeline.cluster.job import answer_on_workers

        # The workers share the requests out under this run's lock, and take none of their own.
        return answer_on_workers(cluster, backend, requests)
    keys, responses = list(requests), {}
    with response_cache(backend).writer() as remember:
        for position, response in backend.answer(list(requests.values())):
            responses[keys[position]] = response
            if response.status is not Status.FAILED:
                remember(keys[position], response)
    return responses
