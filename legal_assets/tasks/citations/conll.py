"""CoNLL files: a token and its tag on each line, and a blank line after each sentence."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError
from legal_assets.core.regexes import lazy_regex
from legal_assets.files.text import read_lines
from legal_assets.tasks.citations.spans.tags import TYPE_OF_ENTITY, tagged_spans

_TAG = lazy_regex(r"O|[BIESLU][-_]\S+|" + "|".join(TYPE_OF_ENTITY))
_COLUMNS = lazy_regex(r"[ \t]+")
_CLOSING = frozenset(",.;:!?)]“‘")
_OPENING = frozenset("([„‚")


def looks_like_conll(head: bytes) -> bool:
    lines = head.decode("utf-8-sig", "replace").splitlines()[:-1]
    rows = [line.split() for line in lines if line.strip() and not line.startswith("#")]
    return len(rows) >= 5 and all(len(row) > 1 and _TAG.fullmatch(row[-1]) for row in rows)


def read_conll(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each sentence as a document with its citations, and the line on which it starts."""
    sentences = decisions = 0
    for blank, lines in groupby(read_lines(path), key=lambda numbered: not numbered[1].strip()):
        tokens = []
        for number, line in () if blank else lines:
            columns = _COLUMNS.split(line.strip(" \t"))
            if columns[0] == "-DOCSTART-":
                decisions += 1
            elif len(columns) > 1 and _TAG.fullmatch(columns[-1]):
                tokens.append((number, columns[0], columns[-1]))
            elif not line.startswith("#"):
                raise InputError(path, f"is not a token followed by a tag such as O or B-GS: {line!r:.60}", number)
        if tokens:
            sentences += 1
            names = {"doc_id": f"{path.stem}-{sentences:05d}", "cluster_id": decisions and f"{path.stem}-d{decisions}"}
            yield tokens[0][0], names | _sentence(tokens)


def _sentence(tokens: Sequence[tuple[int, str, str]]) -> dict[str, Any]:
    """The file keeps no spacing, so the text gets the usual one."""
    text, placed, previous = "", [], ""
    for _, token, tag in tokens:
        if text and token not in _CLOSING and previous not in _OPENING:
            text += " "
        placed.append((len(text), len(text) + len(token), tag))
        text, previous = text + token, token
    spans = [each for each in tagged_spans(placed) if each[2].upper() in TYPE_OF_ENTITY]
    citations = [
        {
            "id": f"c_{number:03d}",
            "type": TYPE_OF_ENTITY[entity.upper()],
            "span": {"start": start, "end": end, "text": text[start:end]},
        }
        for number, (start, end, entity) in enumerate(spans, 1)
    ]
    return {"text": text, "citations": citations}
