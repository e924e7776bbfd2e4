"""Requests to responses, asking the model only for what the cache lacks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import Request, Response, Status
from legal_assets.models.base import Backend
from legal_assets.store.response_cache import ResponseCache

# Gets a model's responses to requests that the cache lacks, and caches them. Both go by cache key.
Send = Callable[[Backend, Mapping[str, Request]], dict[str, Response]]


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


def ask_here(backend: Backend, requests: Mapping[str, Request]) -> dict[str, Response]:
    keys, responses = list(requests), {}
    with response_cache(backend).writer() as remember:
        for position, response in backend.answer(list(requests.values())):
            responses[keys[position]] = response
            if response.status is not Status.FAILED:
                remember(keys[position], response)
    return responses


def answer_requests(
    backend: Backend, requests: Sequence[Request], *, use_cache: bool = True, send: Send = ask_here
) -> list[Answer]:
    cache, keys = response_cache(backend), cache_keys(backend, requests)
    responses = cache.lookup(keys) if use_cache else {}
    first_asker: dict[str, int] = {}
    if lacking := set(keys) - responses.keys():
        # A second run of the same model waits here and then finds the first one's responses, instead of paying again.
        waiting = f"Waiting for another run that is asking {backend.spec.name}."
        with backend.home.lock(f"model-{fingerprint(backend.identity())}", waiting):
            responses |= cache.lookup(lacking) if use_cache else {}
            for index, key in enumerate(keys):
                if key not in responses:
                    first_asker.setdefault(key, index)
            if first_asker:
                responses |= send(backend, {key: requests[index] for key, index in first_asker.items()})
    no_reply = Response.failure("the back end gave no response")
    return [Answer(responses.get(key, no_reply), first_asker.get(key) == index) for index, key in enumerate(keys)]
