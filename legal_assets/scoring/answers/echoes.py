"""The parts of a reply that are the model's own words about this question."""

import re
from collections.abc import Iterator

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.answers.asked import Asked
from legal_assets.scoring.answers.text import AFTER_ECHO

_SHORTEST_ECHO = 8
_ECHO = f"\n{AFTER_ECHO}"
_MENU = lazy_regex(r"(?:从|在|\b(?:from|among|between) )(?:选项)?[A-Z](?:(?:[,、/和或 ]|and|or)+[A-Z]){2,}")
_NEW_QUESTION = r"(?:question|q|problem|exercise|frage|aufgabe|问题|题目|文本)"
_NEXT_QUESTION = (
    r"(?:(?:next|another|new|follow-up|similar|related|practice|bonus) (?:question|problem(?= ?:)|exercise)"
    r"|(?:next|variation|variant|abwandlung|variante|变式)(?= ?:)"
    r"|(?:now )?try (?:this|another) one|nächste frage|question suivante"
    r"|下一?[道个]?问?题|第\w{1,3}题)"
)
_LISTING = r"[\s-]*\(?(?:A[.:)、]|a[.)])[^\n]*\n{0,2}[ -]{0,3}\(?(?:B[.:)、]|(?<!\w)b[.)])"
# Base models answer, and then go on to invent the next question or the user's next turn.
_NEW_PART = lazy_regex(
    rf"</answer>|<\|im_end\|>|<\|endoftext\|>|(?=\n[ #【\[]*(?:(?:{_NEW_QUESTION}|human|user|example) ?\d* ?[:】\]]"
    rf"|{_NEW_QUESTION} ?\d+\b))"
    rf"|(?=(?:\n[ #]*|(?<=[.。] )|(?<=。)){_NEXT_QUESTION})|(?=\n[^\n\f]{{8,400}}\?(?-i:{_LISTING}))"
    rf"|(?=\n[ #]*\d+[.)、][^\n\f]{{4,400}}\n(?-i:{_LISTING}))",
    re.IGNORECASE,
)
_OPENS_NEXT_QUESTION = lazy_regex(rf"[\s#]*{_NEXT_QUESTION}", re.IGNORECASE)
_OPENS_QUESTION = lazy_regex(rf"[\s#【\[]*(?:{_NEW_QUESTION} ?[\d:】\]]|\d+[.)、])", re.IGNORECASE)
# Reasoning that has no model's markers, only a heading or a tag of the reply's own choosing.
_THINKING = lazy_regex(
    r"<(scratchpad|analysis|reflection|thoughts)>.*?</\1>"
    r"|[# ]*(?:thinking|thoughts?|reasoning|思考)(?: process|过程)?(?::|\.{3}|\n).*?"
    r"\n[# ]*(?:\.{3}done thinking\.|(?:final|response|output|回答) ?[:\n])",
    re.IGNORECASE | re.DOTALL,
)
# In "A: D", the A stands for "Answer".
_SHORT_FOR_ANSWER = lazy_regex(r"^A: (?=\(?[B-Z](?:[.)](?: |$)|$)|\[?正确答案)", re.MULTILINE)


def own_parts(text: str, asked: Asked) -> Iterator[tuple[str, bool]]:
    """Each part up to a question of the model's own making, and whether it is the end of the reply."""
    text = _SHORT_FOR_ANSWER.sub("Answer: ", text)
    if any(text.lower().rstrip(".。") == f"a: {words.lower()}" for _, words in asked.options):
        text = text[len("A: ") :]
    if thinking := _THINKING.match(text):
        # Where what follows it gives no answer, the whole reply is read.
        yield from _parts(text[thinking.end() :].strip(), asked)
    yield from _parts(text, asked)


def _parts(text: str, asked: Asked) -> Iterator[tuple[str, bool]]:
    question = asked.question.rstrip(" ?:。.()")
    if len(question) >= _SHORTEST_ECHO:
        text = re.sub(f"{_ECHO}[ ?:。.]*", _ECHO, text.replace(question, _ECHO))
    parts = _NEW_PART.split(_MENU.sub(" ", _without_option_list(text, asked)))
    for number, part in enumerate(parts, 1):
        if _is_invented(part, asked):
            return
        yield part.strip(), number == len(parts)


def _is_invented(part: str, asked: Asked) -> bool:
    if _OPENS_NEXT_QUESTION.match(part):
        return True
    # The real question's own list of options is gone by now.
    has_other_options = asked.options and re.search(rf"\?{_LISTING}", part)
    return bool(has_other_options and _OPENS_QUESTION.match(part) and AFTER_ECHO not in part)


def _without_option_list(text: str, asked: Asked) -> str:
    """Where several options may be right, a full list is an echo only if the question came with it."""
    if len(asked.options) < 2 or not all(words in text for _, words in asked.options):
        return text
    if asked.several and AFTER_ECHO not in text:
        return text
    entries = (rf"\(?{re.escape(label)}[.:)、]? ?{re.escape(words)}" for label, words in asked.options)
    return re.sub(r"[\s;,.。-]*".join(entries) + "[.。;]?", _ECHO, text)
