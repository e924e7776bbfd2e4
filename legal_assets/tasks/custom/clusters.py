"""Rows that share a document or a passage tend to be right or wrong together, so they are one cluster."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from legal_assets.core.errors import Problem
from legal_assets.core.records import Item
from legal_assets.files.keys import find_key, fold_key
from legal_assets.files.tables import Row
from legal_assets.scoring.paired import too_few_to_test
from legal_assets.tasks.custom.definition import Definition
from legal_assets.tasks.custom.prose import is_prose

NAMES_A_DOCUMENT = ("document", "document_id", "doc_id", "contract", "contract_id", "passage_id", "file", "file_name")
_NO_DOCUMENT = ("", "n/a", "na", "none", "-", "–")


def shared_texts(
    definition: Definition, row: Row, cluster: str | None, passages: Iterable[str], documents: Iterable[str] = ()
) -> frozenset[str]:
    """What ties the row to others. Nothing does where the user has chosen its cluster in that column."""
    is_chosen = cluster and (definition.settings.columns.cluster or fold_key(cluster).startswith("cluster"))
    if cluster and is_chosen and row.cells[cluster]:
        return frozenset()
    names = (
        f"{fold_key(column)}: {cell}"
        for column, cell in row.cells.items()
        if isinstance(cell, str) and find_key([column], *NAMES_A_DOCUMENT) and cell.lower() not in _NO_DOCUMENT
    )
    return frozenset([*documents, *names, *(" ".join(text.split()) for text in passages if is_prose(text))])


def clustered(items: Sequence[Item], texts: Sequence[Iterable[str]], problems: list[Problem]) -> list[Item]:
    """Joins the clusters of items that have one of their `texts` in common, directly or through other items."""
    ties: list[list[Hashable]] = [[(item.cluster_id,), *its] for item, its in zip(items, texts, strict=True)]
    joined = list(items)
    for group in _connected(ties):
        cluster = min(items[index].cluster_id for index in group)
        for index in group:
            joined[index] = replace(items[index], cluster_id=cluster)
    before, after = (len({item.cluster_id for item in each}) for each in (items, joined))
    if too_few_to_test(after, 1) and not too_few_to_test(before, 1):
        cause = (
            f"its {len(items)} rows share documents or passages, and so count as {after} "
            f"{'cluster' if after == 1 else 'clusters'}. That is too few to show that one model is better, and any "
            "interval holds for these documents only. Add questions on more documents"
        )
        problems.append(Problem(items[0].source, cause, warning=True))
    return joined


def _connected(ties: Sequence[Sequence[Hashable]]) -> Iterator[list[int]]:
    holders = defaultdict(list)
    for index, its in enumerate(ties):
        for tie in its:
            holders[tie].append(index)
    for index, its in enumerate(ties):
        group, waiting = [], [index] if its[0] in holders else []
        while waiting:
            group.append(waiting.pop())
            waiting += [other for tie in ties[group[-1]] for other in holders.pop(tie, ())]
        if group:
            yield group
