"""Requests to responses, asking the model only for what the cache lacks."""

from collections.abc import Sequence
from dataclasses import dataclass

from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import Request, Response, Status
from legal_assets.models.base import Backend
from legal_assets.store.response_cache import ResponseCache


@dataclass(frozen=True, slots=True)
class Answer:
    response: Response
    # False if it came from the cache, or from an identical request beside it.
    computed: bool


def response_cache(backend: Backend) -> ResponseCache:
    return ResponseCache(backend.home, fingerprint(backend.identity()))


def cache_keys(backend: Backend, requests: Sequence[Request]) -> list[str]:
    return [fingerprint(backend.cache_key(request)) for request in requests]


def answer_requests(backend: Backend, requests: Sequence[Request], *, use_cache: bool = True) -> list[Answer]:
    cache, keys = response_cache(backend), cache_keys(backend, requests)
    # A second run of the same model waits here and then finds the first one's responses, instead of paying again.
    with backend.home.lock(f"model-{fingerprint(backend.identity())}"), cache.writer() as remember:
        responses = cache.lookup(keys) if use_cache else {}
        first_asker: dict[str, int] = {}
        for index, key in enumerate(keys):
            if key not in responses:
                first_asker.setdefault(key, index)
        missing = list(first_asker)
        for position, response in backend.answer([requests[first_asker[key]] for key in missing]) if missing else ():
            responses[missing[position]] = response
            if response.status is not Status.FAILED:
                remember(missing[position], response)
    no_reply = Response.failure("the back end gave no response")
    return [Answer(responses.get(key, no_reply), first_asker.get(key) == index) for index, key in enumerate(keys)]
