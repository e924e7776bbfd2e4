"""The answer that a reply evidently gives."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from legal_assets.scoring.answers_mentions import Mention, find_mentions, normalize
from legal_assets.scoring.reasoning import without_reasoning

__all__ = ["extract_label", "extract_labels", "without_reasoning"]

_BOX = re.compile(r"\\(?:boxed|fbox)\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)")
_LATEX = re.compile(r"\\[a-zA-Z]+|[\\{}$]")
# Base models answer and then go on to invent the next question.
_TURN_END = re.compile(r"</answer>|<\|im_end\|>|\n *(?:Question|Q|Human|User|问题|题目|文本) ?\d*:", re.I)

_OPENERS = r"(?:[\s:'\"‘“(\[\]【】「<>{$_#-]|\b(?:option|choice|letter|label|an?|the)\b|选项|第|法条)*"
_CLOSERS = r"(?:[ '\"’”)\]】」}$_]|选项|项|条|案件)*"


def _before(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern}){_OPENERS}$", re.IGNORECASE)


def _after(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"{_CLOSERS}(?:{pattern})", re.IGNORECASE)


_HEDGE = r"(?: (?:therefore|thus|then|clearly|probably|likely|most likely|actually|definitely))?"
_DECLARES = _before(
    rf"\b(?:answer|antwort)(?:[^.\n]{{0,50}}? (?:is|ist|be|was))?{_HEDGE}"
    rf"|\b(?:correct|right|best|final|my) (?:option|choice|letter|label|statement|one)(?: is| would be)?{_HEDGE}"
    r"|\b(?:I|we)(?:'d|'ll| would| will)? (?:choose|chose|pick|select|go with|say)"
    r"|(?:答案|回答|结论|正确的?选项|(?<![问解])答)(?:应该?|应当|就)?[是为选]?|(?<![不可供])选择?|正确的是"
)
_CONCLUDES = _before(
    r"(?:\b(?:so|thus|therefore|hence|actually|leaves)|因此|所以|综上(?:所述)?|故),?(?: it(?:'s| is))?[是为]?"
)
_PREDICATES = _before(r"属于|[是为]|构成|适用|\b(?:is|it's)")
_DENIES = _before(
    r"(?:\b(?:not|never|neither|cannot|rather than|instead of|rule out|eliminate|unlike)|n['’]t)"
    r"(?: (?:be|choose|pick|select))?|\b(?:wrong|incorrect) (?:answer|option|choice)(?: is)?"
    r"|不(?:可能|应该?|能|会)?(?:是|选择?|属于|构成|适用|为)|[并而绝]非|排除|错误的?答案[是为]?"
)
_SUPPOSES = _before(
    r"(?:\bif|(?:\bnot|n['’]t) (?:think|believe)(?: that)?) (?:the (?:\w+ )?answer (?:is|was|were)|(?:I|we) cho+se)"
    r"|(?:如果|假如|若)(?:答案)?(?:选择?|是|为)"
)
_IS_DENIED = _after(
    r"(?:is|are|was|seems) (?:also |clearly )?(?:wrong|incorrect|false|not|too)\b|(?:isn|doesn|can)['’]t|does not"
    r"|cannot|fails|(?:的?(?:说法|表述))?[均都也是]*(?:错|不正确|不对|不符合|不成立|不选|不当选|有误)"
)
_IS_DECLARED = _after(
    r"(?:is|would be) (?:the|my) (?:\w+ ){0,2}(?:answer|choice|option)\b|[是为]正确(?:答案|选项)|当选"
)
_IS_AFFIRMED = _after(r"(?:is|seems) (?:correct|right|best|true)\b|(?:的?(?:说法|表述))?是?(?:正确|对的)")
_ENDS_CLAUSE = _after(r"$|[\n.。,;!<]")
_ENDS_LINE = _after(r"[.。!]? *(?:$|\n)")
_HEADS_TEXT = _after(r"$|[\n.。,;:!<、(–—-]|(?<=[)\]]) |because\b|since\b")
_HEADS_OPTION = re.compile(r"[:.)、] *\S")
_STARTS_PREDICATE = re.compile(r" (?!because|since|as\b)[a-z]")
_STARTS_REPLY = _before("^")
_STARTS_LINE = _before(r"\n")
_STARTS_CLAUSE = _before(r"[\n;。.?]")
_CONTEXT = 90


@dataclass(frozen=True, slots=True)
class _Occurrence:
    labels: frozenset[str]
    before: str
    after: str

    @classmethod
    def of(cls, mention: Mention, text: str) -> "_Occurrence":
        before = text[max(0, mention.start - _CONTEXT) : mention.start]
        return cls(mention.labels, before, text[mention.end : mention.end + _CONTEXT])

    @property
    def denied(self) -> bool:
        return bool(_DENIES.search(self.before) or _SUPPOSES.search(self.before) or _IS_DENIED.match(self.after))

    @property
    def is_announced(self) -> bool:
        """In "Answer A ignores the statute", "answer" only stands for "option"."""
        is_subject = self.before.lower().endswith("answer ") and _STARTS_PREDICATE.match(self.after)
        return bool(_DECLARES.search(self.before)) and not is_subject

    @property
    def heads_option(self) -> bool:
        return bool(_HEADS_OPTION.match(self.after) and _STARTS_CLAUSE.search(self.before))


def extract_labels(
    reply: str, labels: Sequence[str], *, question: str = "", options: Sequence[str] = (), cut_off: bool = False
) -> frozenset[str]:
    """The labels that a reply gives where several may be right. Empty if it gives none."""
    text, known = normalize(without_reasoning(reply)).strip(), tuple(labels)
    text = re.sub(rf"(?<![A-Za-z])[{re.escape(''.join(known))}]{{2,}}(?![A-Za-z])", lambda run: "、".join(run[0]), text)
    return next(filter(None, (_given(turn.strip(), known) for turn in _TURN_END.split(text))), frozenset())


def extract_label(
    reply: str, labels: Sequence[str], *, question: str = "", options: Sequence[str] = (), cut_off: bool = False
) -> str | None:
    """The one label that the reply settles on. None if it gives none, or leaves several open."""
    if (bare := reply.strip()) in labels:
        return bare
    text, known = normalize(without_reasoning(reply)).strip(), tuple(labels)
    turns = (_given(turn.strip(), known) for turn in _TURN_END.split(text))
    return next((min(given) for given in turns if len(given) == 1), None)


def _given(text: str, labels: tuple[str, ...]) -> frozenset[str]:
    for box in reversed(_BOX.findall(text)):
        content = _LATEX.sub("", box).strip()
        if boxed := _in_prose(content, labels):
            return boxed
        # A letter that is no option is still the reply's answer; a placeholder such as "letter" is not.
        if len(content) == 1:
            return frozenset()
    return _in_prose(text, labels)


def _in_prose(text: str, labels: tuple[str, ...]) -> frozenset[str]:
    """The labels of the strongest kind of evidence that the text holds."""
    named = [_Occurrence.of(mention, text) for mention in find_mentions(text, labels)]
    standing = [each for each in named if not each.denied]
    if not standing:
        return frozenset()
    declared = [
        each
        for each in standing
        if (each.is_announced and not _opens_listing(each, named)) or _IS_DECLARED.match(each.after)
    ]
    if declared:
        # A model may correct itself, so the last counts, unless it has marked an earlier one as the end of its answer.
        return next((each for each in declared if "<eoa>" in each.after), declared[-1]).labels
    for each in reversed(standing):
        if _CONCLUDES.search(each.before) and _ENDS_CLAUSE.match(each.after):
            return each.labels
    first, last = standing[0], standing[-1]
    leads = _STARTS_REPLY.match(first.before) and _HEADS_TEXT.match(first.after)
    if leads and len(first.labels) == 1 and not _opens_listing(first, named):
        return first.labels
    if _STARTS_LINE.search(last.before) and _ENDS_LINE.match(last.after):
        return last.labels
    return (
        _union(each for each in standing if _IS_AFFIRMED.match(each.after))
        or _union(each for each in standing if _PREDICATES.search(each.before) and not _opens_listing(each, named))
        or _union(standing)
    )


def _opens_listing(occurrence: _Occurrence, named: Sequence[_Occurrence]) -> bool:
    """True for the "A" of "A. ... B. ...", where the reply goes through the options instead of choosing one."""
    if not _HEADS_OPTION.match(occurrence.after):
        return False
    position = next(index for index, each in enumerate(named) if each is occurrence)
    following = named[position + 1 : position + 2]
    return any(each.heads_option and min(each.labels) == _successor(occurrence) for each in following)


def _successor(occurrence: _Occurrence) -> str:
    label = max(occurrence.labels)
    return label[:-1] + chr(ord(label[-1]) + 1)


def _union(occurrences: Iterable[_Occurrence]) -> frozenset[str]:
    return frozenset().union(*(each.labels for each in occurrences))
