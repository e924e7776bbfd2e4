"""The markers that models put around their reasoning, and the answer that remains without it."""

import re

from legal_assets.core.regexes import lazy_regex

# gpt-oss writes messages on channels. Its answer is the message on the final one.
ANALYSIS_CHANNEL = "<|channel|>analysis<|message|>"
FINAL_CHANNEL = "<|channel|>final<|message|>"

# The marker that closes a block of reasoning, by the marker that opens it.
REASONING_MARKERS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "<reasoning>": "</reasoning>",
    "[THINK]": "[/THINK]",  # Mistral
    "<seed:think>": "</seed:think>",
    "◁think▷": "◁/think▷",  # Kimi
    "<|channel>thought": "<channel|>",  # Gemma
    "<unused94>thought": "<unused95>",  # MedGemma
    "<|START_THINKING|>": "<|END_THINKING|>",  # Cohere
    "<|begin_of_thought|>": "<|end_of_thought|>",
    ANALYSIS_CHANNEL: FINAL_CHANNEL,
}

# The special tokens in those markers. A back end must keep them when it decodes a reply.
MARKER_TOKENS = frozenset(
    token
    for pair in REASONING_MARKERS.items()
    for marker in pair
    for token in re.findall(r"<[^<>]+>|\[[^\]]+\]|◁[^▷]+▷", marker)
)

_NEW_MESSAGE = r"(?:<\|end\|>\s*)?(?:<\|start\|>assistant\s*)?"
# A server that drops special tokens leaves gpt-oss's channel names glued to the text: "analysis…assistantfinal…".
_OPENS = "|".join(
    [
        rf"{_NEW_MESSAGE}<\|channel\|>(?:analysis|commentary)(?:[^<]*<\|message\|>)?",
        *map(re.escape, REASONING_MARKERS),
        r"(?-i:\A\s*(?:assistant)?analysis(?=[A-Z\u4e00-\u9fff]))",
    ]
)
_CLOSES = "|".join([*map(re.escape, REASONING_MARKERS.values()), "(?-i:assistantfinal)"])
_FINAL = rf"{_NEW_MESSAGE}<\|channel\|>final[^<]*(?:<\|constrain\|>[^<]*)?<\|message\|>"
_MARKER = lazy_regex(rf"(?P<closes>{_FINAL}|{_CLOSES})|{_OPENS}", re.IGNORECASE)
_END_OF_MESSAGE = lazy_regex(r"<\|(?:return|end)\|>\s*\Z")


def split_reasoning(text: str, *, opened: bool = False) -> tuple[str, str]:
    """The reasoning and the answer in a reply, without the markers. Either may be empty.

    A reply with no marker is all answer, unchanged. All that precedes a closing marker with no opening one is
    reasoning, and so is all that follows an opening marker that is never closed.

    Args:
        text: What the model wrote.
        opened: Whether the prompt ended inside a block of reasoning, as some chat templates make it.
    """
    thoughts: list[str] = []
    answer: list[str] = []
    inside, position = opened, 0
    for marker in _MARKER.finditer(text):
        (thoughts if inside else answer).append(text[position : marker.start()])
        if marker["closes"] and not inside:
            thoughts, answer = thoughts + answer, []
        inside, position = not marker["closes"], marker.end()
    if not position and not opened:
        return "", text
    (thoughts if inside else answer).append(_END_OF_MESSAGE.sub("", text[position:]))
    return "\n\n".join(filter(None, map(str.strip, thoughts))), "\n".join(filter(None, map(str.lstrip, answer)))


def without_reasoning(text: str) -> str:
    """The answer of `split_reasoning`."""
    return split_reasoning(text)[1]


def ends_in_reasoning(text: str, *, opened: bool = False) -> bool:
    """Whether a block of reasoning is still open at the end of the text."""
    markers = list(_MARKER.finditer(text))
    return not markers[-1]["closes"] if markers else opened
