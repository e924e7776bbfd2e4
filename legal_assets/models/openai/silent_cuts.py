"""Noticing from the reported prompt tokens that a server cut a prompt and did not say so, as Ollama does."""

from dataclasses import replace

from legal_assets.core.records import Request, Response, Status
from legal_assets.models.conversation import plain_text
from legal_assets.models.token_estimate import fewest_tokens

_WINDOWS = tuple(2**power for power in range(8, 21))
# Ollama keeps a full window or half of one, give or take its start tokens.
_SLACK = 5
# Servers that count nothing report small constants.
_FEWEST_REPORTED = 1024
# By how many times the text must exceed the reported tokens for a cut to be certain, where they fill no window.
_CERTAIN = 1.5
# On the high side for English.
_CHARACTERS_PER_TOKEN = 4.5


def with_silent_cut(response: Response, request: Request, *, is_ollama: bool) -> Response:
    reported = response.prompt_tokens
    fills_window = any(abs(reported - window) <= _SLACK for window in _WINDOWS)
    comparable = fills_window or is_ollama or reported >= _FEWEST_REPORTED
    if not reported or not comparable or response.detail.get("tokens_estimated"):
        return response
    text = plain_text(request)
    if fewest_tokens(text) <= reported * (1.1 if fills_window else _CERTAIN):
        # The text may just have fitted, so this is marked but is no error.
        looks_longer = is_ollama or len(text) > reported * _CHARACTERS_PER_TOKEN
        likely = fills_window and looks_longer and reported > _FEWEST_REPORTED + _SLACK
        return replace(response, truncated=True) if likely else response
    cause = (
        f"the server read only {reported:,} tokens of a longer prompt; raise its context size "
        "(OLLAMA_CONTEXT_LENGTH for Ollama), and run again"
    )
    return replace(response, truncated=True, error=cause if response.status is Status.OK else response.error)
