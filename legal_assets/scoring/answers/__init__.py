"""The answer that a reply evidently gives.

A reply is read in steps: its reasoning and markup go (`text`), then what it copies from the prompt or invents
(`echoes`). Each place that names a label (`mentions`) gets a stance from the words around it (`stances`, `cues`), or
else from the stems in its clause (`tone`, `stems`). The stances are weighed (`decision`, `revisions`, `odd_one`).
"""

from collections.abc import Sequence

from legal_assets.scoring.reasoning import without_reasoning

__all__ = ["extract_label", "extract_labels", "without_reasoning"]


def extract_label(
    reply: str, labels: Sequence[str], *, question: str = "", options: Sequence[str] = (), cut_off: bool = False
) -> str | None:
    """The one label that the reply settles on. None if it gives none, or leaves several open.

    Args:
        reply: What the model wrote.
        labels: The letters or labels that it may give.
        question: Lets an echo of the question be skipped, and "C is false" answer "Which is false?".
        options: The words of each label's option, so that an answer in those words is read.
        cut_off: The reply ran out of tokens, so only an answer that it had already declared counts.
    """
    if (bare := reply.strip()) in labels:
        return bare
    given = _read(reply, labels, question, options, cut_off=cut_off, several=False)
    return min(given) if len(given) == 1 else None


def extract_labels(
    reply: str, labels: Sequence[str], *, question: str = "", options: Sequence[str] = (), cut_off: bool = False
) -> frozenset[str]:
    """The labels that a reply gives where several may be right; empty if it gives none. See `extract_label`."""
    return _read(reply, labels, question, options, cut_off=cut_off, several=True)


def _read(
    reply: str, labels: Sequence[str], question: str, options: Sequence[str], *, cut_off: bool, several: bool
) -> frozenset[str]:
    # Compiling the cues is slow, and most commands read no reply.
    from legal_assets.scoring.answers.asked import Asked
    from legal_assets.scoring.answers.decision import decide
    from legal_assets.scoring.answers.echoes import own_parts
    from legal_assets.scoring.answers.text import normalize

    asked = Asked.of(labels, question, options, several=several)
    for part, is_last in own_parts(normalize(without_reasoning(reply)), asked):
        if (given := decide(part, asked, cut_off=cut_off and is_last)) is not None:
            return given
    return frozenset()
