"""Tagged tokens to spans, for CoNLL files and token classifiers alike."""

from collections.abc import Iterable

from legal_assets.core.regexes import lazy_regex

# Besides the plain names: the classes of the German Legal Entity Recognition corpus, and those of refex's own models.
TYPE_OF_ENTITY = {
    **dict.fromkeys(("LAW", "LAW_REF", "GS", "VO", "EUN", "NRM"), "law"),
    **dict.fromkeys(("CASE", "CASE_REF", "RS"), "case"),
}
_PREFIXED = lazy_regex(r"([BIESLU])[-_](.+)")


def split_tag(tag: str) -> tuple[str, str]:
    """The position and the entity: `B-GS` gives B and GS, a bare `GS` gives I and GS, and `O` no entity."""
    if prefixed := _PREFIXED.fullmatch(tag):
        return prefixed[1], prefixed[2]
    return ("O", "") if tag == "O" else ("I", tag)


def tagged_spans(tokens: Iterable[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """Start, end and entity of each run of tokens, which are given as start, end and an IO, IOB or BIOES tag."""
    spans: list[tuple[int, int, str]] = []
    open_entity = ""
    for start, end, tag in tokens:
        position, entity = split_tag(tag)
        if entity and entity == open_entity and position in "IEL":
            spans[-1] = (spans[-1][0], end, entity)
        elif entity:
            spans.append((start, end, entity))
        open_entity = entity if position in "BI" else ""
    return spans
