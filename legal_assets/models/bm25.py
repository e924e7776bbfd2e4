"""BM25 over a task's corpus: the ranking that word overlap alone gives."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Corpus, Request
from legal_assets.core.regexes import lazy_regex

# A task sets this in `Request.extra` where it scores passages, and not whole documents.
WANTS_PASSAGES = "wants_passages"

_DOCUMENTS, _PASSAGES, _PASSAGE_LENGTH = 100, 5, 1000
# Chinese and Japanese have no spaces, so each character is a term.
_TERM = r"[\u3040-\u30ff\u3400-\u9fff]|[^\W\u3040-\u30ff\u3400-\u9fff]{2,}"
_BREAKS = (lazy_regex(r"\n\s*\n"), lazy_regex(r"[.;。]\s*\n"), lazy_regex(r"[.;]\s|。"), lazy_regex(r"\s"))


def inputs(request: Request) -> object:
    return request.question, request.corpus.version, request.extra.get(WANTS_PASSAGES)


def ranking(request: Request) -> list[Any]:
    """Nothing that shares no term with the question is in it."""
    if not request.corpus.documents:
        raise ConfigError("baseline:bm25 cannot run on workers. Add baseline to local_backends in cluster.yaml.")
    in_passages = bool(request.extra.get(WANTS_PASSAGES))
    index, sources = _index(request.corpus, in_passages)
    if index is None or not (terms := _terms([request.question])[0]):
        return []
    scores = index.get_scores(terms)
    best = np.argsort(-scores, kind="stable")[: _PASSAGES if in_passages else _DOCUMENTS]
    return [sources[place] for place in best if scores[place] > 0]


@lru_cache(maxsize=1)
def _index(corpus: Corpus, in_passages: bool) -> tuple[Any, list[Any]]:
    import bm25s

    sources: list[Any] = []
    texts = []
    for document in corpus.documents:
        for start, end in _passages(document.text) if in_passages else [(0, len(document.text))]:
            sources.append({"document": document.name, "start": start, "end": end} if in_passages else document.name)
            # A question often names its contract, and a passage seldom does.
            texts.append(
                f"{document.name.replace('_', ' ')} {document.text[start:end]}" if in_passages else document.text
            )
    if not any(terms := _terms(texts)):
        return None, []
    index = bm25s.BM25()
    index.index(terms, show_progress=False)
    return index, sources


def _terms(texts: Sequence[str]) -> list[list[str]]:
    import bm25s

    terms: list[list[str]] = bm25s.tokenize(list(texts), token_pattern=_TERM, return_ids=False, show_progress=False)
    return terms


def _passages(text: str) -> Iterator[tuple[int, int]]:
    """Each ends at the last paragraph in its second half, else at the last sentence or word."""
    start = 0
    while start < len(text):
        end = min(start + _PASSAGE_LENGTH, len(text))
        if end < len(text):
            ends = ([each.end() for each in kind.finditer(text, start + _PASSAGE_LENGTH // 2, end)] for kind in _BREAKS)
            end = next(filter(None, ends), [end])[-1]
        yield start, end
        start = end
