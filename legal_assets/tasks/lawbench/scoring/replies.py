"""The part of a reply that the corrected protocol reads."""

import re

from legal_assets.core.records import Item, Response
from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.reasoning import split_reasoning
from legal_assets.tasks.lawbench.identify import EXAMPLE_INTRODUCTION

# A shorter piece of the prompt may well be an answer.
_SHORTEST_INSTRUCTION_ECHO = 8
_SHORTEST_QUESTION_ECHO = 30
_MARKED = lazy_regex(r"[\[【](?:正确答案|争议焦点|类别|法条|罪名|刑期|金额)[\]】][:：\s]*([^\[【<\n]*)(\s*<eoa>)?")
_ANSWER_HEADING = lazy_regex(r"\A[\s*]*(?:答案|回答|答|摘要)[\s*]*[:：]")


def without_instruction(response: Response, item: Item) -> str:
    """The reply without its reasoning, and without the instruction, whose example answer is not the model's."""
    instruction = str(item.context["instruction"])
    reply = split_reasoning(response.output)[1].replace(instruction, "")
    for sentence in re.split("[。\n]", EXAMPLE_INTRODUCTION.split(instruction)[0]):
        if len(sentence) >= _SHORTEST_INSTRUCTION_ECHO:
            reply = re.sub(re.escape(sentence) + "。?", "", reply)
    return reply


def own_words(response: Response, item: Item) -> str:
    """Without a copy of the question too, for tasks whose answer is never a long passage of it."""
    reply = without_instruction(response, item)
    question = item.question.replace("\r", "").strip()
    reply = reply.replace("\r", "")
    for passage in (question, *map(str.strip, question.splitlines())):
        if len(passage) >= _SHORTEST_QUESTION_ECHO:
            reply = reply.replace(passage, "")
    return reply


def marked_answers(reply: str) -> list[str]:
    """What follows each marker such as [刑期]. Those that `<eoa>` closes come first."""
    found = sorted(_MARKED.finditer(reply), key=lambda each: not each[2])
    return [each[1].strip() for each in found if each[1].strip()]


def without_heading(text: str) -> str:
    return _ANSWER_HEADING.sub("", text).replace("<eoa>", "").strip()
