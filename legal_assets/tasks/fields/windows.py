"""Reading a contract that is longer than a model's window in parts, which together hold all of it."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from legal_assets.core.records import Item, Request, Response, Solver
from legal_assets.models.base import Backend
from legal_assets.models.conversation import ONLY_WHOLE
from legal_assets.models.token_estimate import estimate_tokens
from legal_assets.scoring.quotes import QuoteStatus
from legal_assets.scoring.values import ValueType
from legal_assets.scoring.values.words import plain
from legal_assets.tasks.fields.outcomes import Finding, read_finding

# In characters. The overlap keeps a clause at the cut whole in one of the two parts.
_SHORTEST_PART, _MOST_OVERLAP = 200, 1500
_NO_ROOM = "the model's window has no room for the contract beside the question; lower --max-tokens"


class _Window(NamedTuple):
    # Which half it is at each split. This sorts the windows in the contract's order.
    halves: tuple[int, ...]
    request: Request


def read_in_windows(item: Item, request: Request, model: Backend) -> Solver[Response]:
    """A prompt that a server rejects or cuts is asked again in smaller parts."""
    request = replace(request, extra={**request.extra, ONLY_WHOLE: True})
    waiting = list(_fitting(_Window((), request), model.fits))
    answered: dict[tuple[int, ...], Response] = {}
    while waiting:
        replies = yield [window.request for window in waiting]
        asked, waiting = waiting, []
        for window, reply in zip(asked, replies, strict=True):
            if not reply.truncated:
                answered[window.halves] = reply
            elif len(window.request.prompt.context) <= _SHORTEST_PART:
                return Response.failure(_NO_ROOM)
            else:
                waiting += (each for half in _split(window) for each in _fitting(half, partial(_was_read, reply)))
    return _chosen(item, [answered[halves] for halves in sorted(answered)])


def _was_read(cut: Response, request: Request) -> bool:
    """Whether the prompt is no longer than what the model did read of a longer one."""
    return not cut.prompt_tokens or estimate_tokens(request.prompt.text) <= cut.prompt_tokens


def _fitting(window: _Window, fits: Callable[[Request], bool]) -> Iterator[_Window]:
    """Halving gives all fields of a contract the same windows, whatever the lengths of their questions."""
    if len(window.request.prompt.context) <= _SHORTEST_PART or fits(window.request):
        yield window
    else:
        for half in _split(window):
            yield from _fitting(half, fits)


def _split(window: _Window) -> Iterator[_Window]:
    request = window.request
    for side, text in enumerate(_halves(request.prompt.context)):
        yield _Window((*window.halves, side), replace(request, prompt=replace(request.prompt, context=text)))


# Cached so that the fields of a contract share each part's text in memory.
@lru_cache(maxsize=4096)
def _halves(text: str) -> tuple[str, str]:
    middle, reach = len(text) // 2, min(_MOST_OVERLAP // 2, len(text) // 12)

    def cut_after(start: int) -> int:
        ends = (
            at + len(mark) for mark in ("\n\n", ". ", "\n", " ") if (at := text.find(mark, start, start + reach)) >= 0
        )
        return next(ends, start)

    return text[: cut_after(middle + reach // 2)], text[cut_after(middle - 3 * reach // 2) :]


def _chosen(item: Item, replies: Sequence[Response]) -> Response:
    """A value beats none. Then one whose passage is in the contract, one with any passage, and the commonest."""
    if len(replies) == 1:
        return replies[0]
    findings = [read_finding(item, reply) for reply in replies]
    votes = Counter(plain(finding.text) for finding in findings)

    def merit(index: int) -> tuple[int, ...]:
        finding = findings[index]
        # Where one part got no usable reply, the others cannot show that the contract lacks the value.
        is_usable = finding.is_readable if finding.has_value else not finding.is_readable
        return finding.has_value, is_usable, _is_backed(finding), bool(finding.passages), votes[plain(finding.text)]

    best = replies[max(range(len(replies)), key=merit)]
    if item.metadata["type"] == ValueType.CLAUSE and len(clauses := _all_clauses(findings)) > 1:
        best = replace(best, output=json.dumps({"answer": clauses}, ensure_ascii=False))
    # Names are not merged, as a later part often names a company that is no party.
    elif item.metadata["type"] == ValueType.LIST and len(lists := _all_lists(findings)) > 1:
        passages = dict.fromkeys(passage for each in lists for passage in each.passages)
        merged = {"answer": [each.text for each in lists], "passage": list(passages)}
        best = replace(best, output=json.dumps(merged, ensure_ascii=False))
    return replace(best, detail={**best.detail, "windows": len(replies)})


def _is_backed(finding: Finding) -> bool:
    return finding.lookup is not None and finding.lookup.status is QuoteStatus.FOUND


def _backed(findings: Sequence[Finding]) -> Iterator[Finding]:
    return (each for each in findings if each.has_value and each.is_readable and _is_backed(each))


def _all_lists(findings: Sequence[Finding]) -> list[Finding]:
    return list({plain(each.text): each for each in _backed(findings)}.values())


def _all_clauses(findings: Sequence[Finding]) -> list[str]:
    """Each part may have a clause of its own. One in the overlap of two parts counts once."""
    clauses = list(dict.fromkeys(passage for finding in _backed(findings) for passage in finding.passages))
    return [each for each in clauses if not any(each in other and each != other for other in clauses)]
