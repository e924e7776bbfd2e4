"""A chat completion to a response."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from legal_assets.core.records import Method, Request, Response, Status
from legal_assets.core.regexes import lazy_regex
from legal_assets.models.conversation import plain_text
from legal_assets.models.meter import Bill
from legal_assets.models.openai.completion import (
    CUT_ENDINGS,
    REFUSED_ENDINGS,
    Choice,
    Completion,
    Usage,
    ending_of,
    is_answer,
    storable,
)
from legal_assets.models.openai.settings import Price
from legal_assets.models.openai.silent_cuts import with_silent_cut
from legal_assets.models.token_estimate import estimate_tokens
from legal_assets.scoring.answers import extract_label
from legal_assets.scoring.reasoning import split_reasoning

# With less than this on all letters together, the model is about to write something else, such as `**` or `Answer`.
_LEAST_PROBABILITY_OF_LETTERS = 0.05
_OPENING = lazy_regex(r"(?i)[\s*#]*(?:(?:answer|antwort|réponse|(?:正确)?答案)[* ]*[:：][\s*]*)?([^\n.,:;)。，：；]*)")
# In a response's detail, how often its prompt was shortened. In a request's `extra`, how often it may be.
CUTS = "cuts"
_REFUSED = "refused"
_STILL_REASONING = (
    "the output budget ran out before any answer; raise reasoning_tokens in models.yaml or --max-tokens, "
    "and the server's context size if that is too small for them"
)


def bill_for(completion: Completion, request: Request, price: Price | None) -> Bill:
    usage, said = completion.usage or Usage(), completion.choice.said
    prompt, output = usage.prompt_tokens, usage.output_tokens
    prompt = estimate_tokens(plain_text(request)) if prompt is None else prompt
    output = estimate_tokens(said.thoughts + said.text) if output is None else output
    cached = min(usage.cached_tokens, prompt)
    written = min(usage.written_tokens, prompt - cached)
    return Bill(prompt, output, price.of(prompt, output, cached, written) if price else None)


def refusal(cause: str) -> Response:
    return Response("", Status.UNANSWERED, error=f"{_REFUSED}: {cause}", refused=True)


def written_reply(text: str, request: Request, *, cut_off: bool = False, thoughts: str = "") -> Response:
    """What a model wrote, with its reasoning set apart and its answer ended at the first stop string."""
    marked, answer = split_reasoning(text)
    reasoning = "\n\n".join(filter(None, (thoughts, marked)))
    answer = answer.lstrip() if reasoning else answer
    # Stop strings are not sent, because a server would obey one inside a reasoning block.
    if stops := [at for stop in request.stop if stop and (at := answer.find(stop)) >= 0]:
        answer, cut_off = answer[: min(stops)], False
    if answer.strip():
        return Response(answer, reasoning=reasoning, cut_off=cut_off and answer.strip() not in request.labels)
    error = _STILL_REASONING if cut_off else "the reply was empty"
    return Response("", Status.UNANSWERED, error=error, reasoning=reasoning, cut_off=cut_off)


def opens_with_answer(response: Response, request: Request) -> bool:
    """A reply that opens with "C." or "Answer: C" is no reasoning, even from a model that reasons at other times."""
    opening = _OPENING.match(response.output)
    return bool(opening and opening[1].strip("*( ") in request.labels)


def as_reasoning(response: Response) -> Response:
    """For a reply with no marker, from a model whose chat template opens the reasoning block itself."""
    return replace(response, output="", status=Status.UNANSWERED, error=_STILL_REASONING, reasoning=response.output)


def read_completion(completion: Completion, request: Request, bill: Bill, *, sampled: bool) -> Response:
    choice, usage = completion.choice, completion.usage or Usage()
    said = choice.said
    if said.refusal:
        response = refusal(storable(said.refusal))
    elif choice.ending in REFUSED_ENDINGS:
        response = refusal("the server's content filter blocked it")
    else:
        response = written_reply(said.text, request, cut_off=choice.ending in CUT_ENDINGS, thoughts=said.thoughts)
    ended_itself = choice.ending in CUT_ENDINGS and not response.cut_off
    detail: dict[str, Any] = {
        "served_by": completion.model and storable(completion.model),
        "finish_reason": "stop" if ended_itself else choice.finish_reason and storable(choice.finish_reason),
        "reasoning_tokens": usage.reasoning_tokens,
        "tokens_estimated": usage.prompt_tokens is None or usage.output_tokens is None,
    }
    response = replace(
        response,
        prompt_tokens=bill.prompt_tokens,
        output_tokens=bill.output_tokens,
        computed_tokens=max(0, bill.prompt_tokens - usage.cached_tokens),
        detail={name: value for name, value in detail.items() if value},
    )
    if request.method is Method.LETTER and response.status is Status.OK and not response.reasoning:
        response = _by_first_token(response, _letter_logprobs(choice, request.labels), request, sampled=sampled)
    return with_silent_cut(response, request, is_ollama=completion.system_fingerprint == "fp_ollama")


def read_again(cached: Response, request: Request, normal_endings: Collection[str]) -> Response | None:
    """A cached response by today's rules, which an earlier release did not all have. None if it is no answer."""
    ending = ending_of(cached.detail.get("finish_reason"))
    if not is_answer(ending, normal_endings):
        return None
    if cached.cut_off or cached.refused:
        return cached
    if cached.reasoning and ending not in REFUSED_ENDINGS:
        return replace(cached, cut_off=ending in CUT_ENDINGS)
    if (cached.error or "").startswith(_REFUSED):
        return replace(cached, refused=True)
    if ending in REFUSED_ENDINGS:
        read = refusal("the server's content filter blocked it")
    else:
        # The text is stored up to its stop string, so one that has none left may still have ended at one.
        cut_off = ending in CUT_ENDINGS and not (request.stop and cached.output)
        read = written_reply(cached.detail.get("reply", cached.output), request, cut_off=cut_off)
    detail = {name: value for name, value in cached.detail.items() if name not in ("logprobs", "reply")}
    judged = {name: getattr(read, name) for name in ("output", "status", "reasoning", "cut_off", "refused")}
    response = replace(cached, **judged, detail=detail, error=read.error or cached.error)
    if response.status is Status.OK and not response.reasoning:
        logprobs = cached.detail.get("logprobs", {})
        response = _by_first_token(response, logprobs, request, sampled=bool(request.temperature))
    return response if cached.truncated else with_silent_cut(response, request, is_ollama=False)


def _letter_logprobs(choice: Choice, labels: Sequence[str]) -> dict[str, float]:
    """The log-probability of each letter as the first token."""
    if not choice.logprobs or not choice.logprobs.content:
        return {}
    first = choice.logprobs.content[0]
    best: dict[str, float] = {}
    for each in [first, *(first.top_logprobs or ())]:
        letter = (each.token or "").strip()
        if letter in labels and each.logprob is not None and math.isfinite(each.logprob):
            best[letter] = max(min(each.logprob, 0.0), best.get(letter, -math.inf))
    return {label: best[label] for label in labels if label in best}


def _by_first_token(response: Response, logprobs: Mapping[str, float], request: Request, *, sampled: bool) -> Response:
    """The likeliest letter as the answer, unless the written reply says more."""
    if sum(map(math.exp, logprobs.values())) < _LEAST_PROBABILITY_OF_LETTERS:
        return response
    text, likeliest = response.output, max(logprobs, key=logprobs.__getitem__)
    written = extract_label(
        text, request.labels, question=request.question, options=request.options, cut_off=response.cut_off
    )
    # In "A tenant may not" and "I cannot say", the first token is a word.
    opens_sentence = re.match(rf"\s*{re.escape(likeliest)}\b", text)
    if written != likeliest and (written or opens_sentence or sampled or response.cut_off):
        return response
    detail = {**response.detail, "logprobs": dict(logprobs), "reply": text}
    return replace(response, output=likeliest, cut_off=False, detail=detail)
