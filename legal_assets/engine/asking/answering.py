"""Requests to responses, asking the model only for what the cache lacks."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import Prompt, Request, Response, Status
from legal_assets.engine.asking.paying import metered_answers
from legal_assets.models.base import Backend
from legal_assets.models.conversation import plain_text
from legal_assets.store.response_cache import ResponseCache

# Gets a model's responses to requests that the cache lacks, and caches them. Both go by cache key.
Send = Callable[[Backend, Mapping[str, Request]], dict[str, Response]]


@dataclass(frozen=True, slots=True)
class Answer:
    response: Response
    # False if it came from the cache, or from an identical request beside it.
    computed: bool


def response_cache(backend: Backend) -> ResponseCache:
    return ResponseCache(backend.home, backend.cache_scope or fingerprint(backend.identity()))


def cache_keys(backend: Backend, requests: Sequence[Request]) -> list[str]:
    taken = (as_taken(backend, request) for request in requests)
    return [fingerprint(backend.cache_key(request), *_beyond_the_prompt(request)) for request in taken]


def as_taken(backend: Backend, request: Request) -> Request:
    """Earlier turns and a system prompt that the back end does not take become part of the prompt."""
    if request.messages and "messages" not in backend.takes:
        turns = plain_text(replace(request, system="", prompt=Prompt()))
        request = replace(request, messages=(), prompt=replace(request.prompt, head=turns + request.prompt.head))
    return with_system_as_taken(backend, request)


def with_system_as_taken(backend: Backend, request: Request) -> Request:
    if not request.system or "system" in backend.takes:
        return request
    head = f"{request.system}\n\n{request.prompt.head}"
    return replace(request, system="", prompt=replace(request.prompt, head=head))


def _beyond_the_prompt(request: Request) -> list[object]:
    """Empty for a plain request, so that the keys of responses that homes already hold stay the same."""
    parts: list[object] = [request.system or None, request.temperature, request.seed]
    later: list[object] = [request.messages, request.schema] if request.messages or request.schema else []
    return parts + later if later or any(part is not None for part in parts) else []


def cached_responses(backend: Backend, requests: Mapping[str, Request]) -> dict[str, Response]:
    """Both go by cache key."""
    found = response_cache(backend).lookup(requests)
    # A schema only helps a model to follow its prompt, so a reply that was given without one still serves.
    unbound = {key: replace(each, schema=None) for key, each in requests.items() if each.schema and key not in found}
    if unbound:
        keys = dict(zip(cache_keys(backend, list(unbound.values())), unbound, strict=True))
        found |= {keys[key]: response for key, response in response_cache(backend).lookup(keys).items()}
    return {key: usable for key, response in found.items() if (usable := backend.reread(requests[key], response))}


def ask_here(backend: Backend, requests: Mapping[str, Request]) -> dict[str, Response]:
    keys, responses = list(requests), {}
    with response_cache(backend).writer() as remember:
        for position, response in metered_answers(backend, list(requests.values())):
            responses[keys[position]] = response
            if response.status is not Status.FAILED:
                remember(keys[position], response, requests[keys[position]].origin)
    return responses


def _asked_with_more_room(
    backend: Backend, requests: Mapping[str, Request], truncated: Mapping[str, Response], send: Send
) -> dict[str, Response]:
    """One request finds out whether the server now reads more. Only then are the others asked again."""

    def ask(keys: Collection[str]) -> dict[str, Response]:
        replies = send(backend, {key: backend.with_more_room(requests[key], truncated[key]) for key in keys})
        return {key: reply for key, reply in replies.items() if reply.status is not Status.FAILED}

    # The one that lost the largest share is the surest to gain from any growth.
    probe = min(truncated, key=lambda key: truncated[key].prompt_tokens / (len(plain_text(requests[key])) or 1))
    fresh, others = ask([probe]), truncated.keys() - {probe}
    has_grown = any(
        not each.truncated or each.prompt_tokens > truncated[probe].prompt_tokens for each in fresh.values()
    )
    return fresh | ask(others) if has_grown and others else fresh


def answer_requests(
    backend: Backend,
    requests: Sequence[Request],
    *,
    use_cache: bool = True,
    not_from_cache: Collection[str] = (),
    send: Send = ask_here,
    may_improve: bool = True,
) -> list[Answer]:
    """`not_from_cache` holds the keys of single requests that are asked again.

    Without `may_improve`, a stored reply to a truncated prompt is used although the server might now read more.
    """
    requests = [as_taken(backend, request) for request in requests]
    keys = cache_keys(backend, requests)
    cacheable = {key: each for key, each in zip(keys, requests, strict=True) if use_cache and key not in not_from_cache}
    responses = cached_responses(backend, cacheable)
    first_asker: dict[str, int] = {}
    truncated = {key: each for key, each in responses.items() if each.truncated}
    truncated = truncated if may_improve and backend.window_may_grow else {}
    if (lacking := set(keys) - responses.keys()) or truncated:
        # A second run of the same model waits here and then finds the first one's responses, instead of paying again.
        waiting = f"Waiting for another run that is asking {backend.spec.name}."
        with backend.home.lock(f"model-{fingerprint(backend.identity())}", waiting):
            responses |= cached_responses(backend, {key: cacheable[key] for key in lacking & cacheable.keys()})
            missing = {key: each for key, each in zip(keys, requests, strict=True) if key not in responses}
            fresh = _asked_with_more_room(backend, cacheable, truncated, send) if truncated else {}
            fresh |= send(backend, missing) if missing else {}
        responses |= fresh
        for index, key in enumerate(keys):
            if key in missing or key in fresh:
                first_asker.setdefault(key, index)
    no_reply = Response.failure("the back end gave no response")
    answers, paid_for = [], set()
    for index, key in enumerate(keys):
        response = responses.get(key, no_reply)
        # Identical requests are sent once, so only the first of them has a cost.
        is_repeat = key in paid_for and response.cost_usd
        answers.append(
            Answer(replace(response, cost_usd=0.0) if is_repeat else response, first_asker.get(key) == index)
        )
        paid_for.add(key)
    return answers
