"""A stored prompt holds the id of each of its documents in place of the text. Readers get the text back."""

from collections.abc import Mapping
from pathlib import Path

import pyarrow.parquet as pq

from legal_assets.store.partitions import PINNED_DOCUMENTS, Partition

# It stands on both sides of an id. Unicode keeps these two characters out of all text.
_MARK = "\ufdd0\ufdd1"
# A shorter text saves nothing, and could be found within an id.
_SHORTEST_TEXT = 200


def with_ids(prompt: str, texts: Mapping[str, str]) -> str:
    for document_id, text in sorted(texts.items(), key=lambda each: -len(each[1])):
        if len(text) >= _SHORTEST_TEXT:
            prompt = prompt.replace(text, _MARK + document_id + _MARK)
    return prompt


def with_texts(prompt: str | None, texts: Mapping[str, str]) -> str | None:
    return prompt and "".join(texts.get(piece, piece) for piece in prompt.split(_MARK))


def pieces_of(prompt: str) -> list[tuple[str, bool]]:
    """Of a stored prompt, each with whether it is a document's id."""
    return [(piece, bool(index % 2)) for index, piece in enumerate(prompt.split(_MARK)) if piece]


def pinned_texts(root: Path, result: Partition) -> dict[str, str]:
    """By id, the documents that a result was computed from."""
    if PINNED_DOCUMENTS not in result.files:
        return {}
    with pq.ParquetFile(root / result.files[PINNED_DOCUMENTS]) as file:
        return dict(zip(*file.read(["document_id", "text"]).to_pydict().values(), strict=True))


def query_with_texts(outputs: str, documents: str) -> str:
    """From the queries for the stored rows. Only the prompts that a query asks for are put together."""
    pieces = f"[coalesce(texts[list_position(ids, piece)], piece) FOR piece IN string_split(prompt, '{_MARK}')]"
    return f"""
        SELECT o.* REPLACE (array_to_string({pieces}, '') AS prompt) FROM ({outputs}) o, (
            SELECT list(document_id) AS ids, list(text) AS texts
            FROM (SELECT document_id, any_value(text) AS text FROM ({documents}) GROUP BY document_id)
        )
    """
