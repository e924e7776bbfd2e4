"""Validating what a generator writes. Each check names its reason, so that rejections can be counted."""

from collections.abc import Iterator

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.reasoning import without_reasoning
from legal_assets.scoring.words import words
from legal_assets.tasks.audit.flags import has_junk
from legal_assets.tasks.scotus.generation.sentences import content_words, sentences

_DECORATION = lazy_regex(r"""^(?:[-*•]\s+|\(?(?:\d+|[A-H])[.)]\s+)?[*"“'`]*|[*"”'`]*$""")
# "The justice is trying to ..." says the same as "To ...", and only one of the two styles may reach the options.
_PREAMBLE = lazy_regex(r"^[^,:]{0,70}?\b(?:is|was|wants|wanted|aims|seeks|trying|asks|asked|asking|intends) to\b")
# A verb must follow "To", and a colon or a question shows that the model is telling the exchange again.
_PURPOSE = lazy_regex(r"To (?!(?:the|an?|this|that) )[a-z][^:?]*\.")
_PURPOSE_WORDS = range(7, 36)
_LONGEST_COPY = 7
_LARGEST_LENGTH_RATIO = 1.7


def reply_lines(reply: str) -> Iterator[str]:
    """The lines of a reply without reasoning, headings, bullets and quotation marks."""
    for line in without_reasoning(reply).splitlines():
        if (text := _DECORATION.sub("", " ".join(line.split())).strip()) and not text.endswith(":"):
            yield text


def purpose_in(reply: str) -> str:
    """The reply's first sentence, in the form "To ..." where it has one."""
    first = next((each.text for line in reply_lines(reply) for each in sentences(line)), "")
    first = _DECORATION.sub("", first)
    if first[:1].islower() and not first.startswith("the "):
        # The prompt ends with the sentence's first words, and some models go on from there.
        first = f"To {first.removeprefix('to ')}"
    elif not first.startswith("To "):
        first = _PREAMBLE.sub("To", first)
    return f"{first.rstrip('.')}." if first and first[-1] not in "?!" else first


def purpose_fault(purpose: str, prompt: str, cut_off: bool) -> str | None:
    spoken = words(purpose)
    if not purpose:
        return "empty"
    if not _PURPOSE.fullmatch(purpose) or has_junk(purpose):
        return "malformed"
    if cut_off or len(spoken) not in _PURPOSE_WORDS:
        return "wrong_length"
    given = f" {' '.join(words(prompt))} "
    runs = (" ".join(spoken[start : start + _LONGEST_COPY]) for start in range(len(spoken) - _LONGEST_COPY + 1))
    if any(f" {run} " in given for run in runs):
        return "copies_the_prompt"
    topic = content_words(purpose)
    return "repetitive" if len(topic) < 3 or len(set(topic)) < 0.7 * len(topic) else None


def lengths_match(one: str, other: str) -> bool:
    return max(len(one), len(other)) <= _LARGEST_LENGTH_RATIO * min(len(one), len(other))
