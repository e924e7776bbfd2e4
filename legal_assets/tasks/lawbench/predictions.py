"""Prediction files: an object that holds `origin_prompt`, `prediction` and `refr` under each row's number."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

from legal_assets.core.errors import InputError
from legal_assets.core.records import Item
from legal_assets.core.regexes import lazy_regex
from legal_assets.files.json_files import read_json
from legal_assets.files.keys import find_key, has_keys, lookup
from legal_assets.tasks.lawbench.catalog import Definition, Kind
from legal_assets.tasks.lawbench.datasets import check_reference
from legal_assets.tasks.lawbench.identify import EXAMPLE_INTRODUCTION, named_task, split_of_rows, task_of_rows
from legal_assets.tasks.lawbench.items import Row, build_items
from legal_assets.tasks.lawbench.scoring.proofreading import source_line

_REFERENCE_KEYS = ("refr", "gold")
_END_OF_EXAMPLE = "请你回答"
# The rest of an instruction's line, and a further line that only names what follows.
_REST_OF_INSTRUCTION = lazy_regex(r"[^\n]*(?:\n(?:[\u4e00-\u9fff]{2}[:：])?(?=\n))?(?=\n)")
# What all of a file's prompts end with is a chat template, but for the words or line break that end each question.
_END_OF_QUESTION = lazy_regex(r"(?:[\u4e00-\u9fff]++(?![:：]))?[。？]?(?:\r\n|\n\Z|\n(?=\n\n))?")


@dataclass(frozen=True, slots=True)
class Prediction:
    position: int
    prompt: str
    reply: str
    reference: str


@dataclass(frozen=True, slots=True)
class Predictions:
    definition: Definition
    split: str
    rows: Sequence[Prediction]

    def items(self, source: Path) -> list[Item]:
        template_end = _template_end([each.prompt for each in self.rows])
        return build_items(self.definition, (self._row(each, template_end) for each in self.rows), str(source))

    def _row(self, given: Prediction, template_end: str) -> Row:
        instruction, question = _parts(self.definition, given.prompt.removesuffix(template_end))
        line = source_line(given.prompt) if self.definition.kind is Kind.PROOFREADING else None
        return Row(given.position, instruction, question, given.reference, None if line == question else line)


def _template_end(prompts: Sequence[str]) -> str:
    if len(set(prompts)) < 2:
        return ""
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*map(reversed, prompts), strict=False))
    shared = "".join(column[0] for column in columns)[::-1]
    return _END_OF_QUESTION.sub("", shared, count=1)


def _parts(definition: Definition, prompt: str) -> tuple[str, str]:
    """The instruction and the question of a prompt that may start with a chat template."""
    start = last_line = max(prompt.find(definition.opening), 0)
    if example := EXAMPLE_INTRODUCTION.search(prompt, start):
        last_line = max(prompt.find(_END_OF_EXAMPLE, example.end()), start)
    rest = _REST_OF_INSTRUCTION.match(prompt, last_line)
    return (prompt[start : rest.end()], prompt[rest.end() + 1 :]) if rest else ("", prompt)


def holds_predictions(document: Mapping[str, Any]) -> bool:
    first = next(iter(document.values()), None)
    return isinstance(first, Mapping) and has_keys(first, "prediction") and bool(find_key(first, *_REFERENCE_KEYS))


def read_predictions(path: Path) -> Predictions:
    """One bad row refuses the file, because a score without that row would not be the official one."""
    document = read_json(path)
    if not isinstance(document, dict) or not document:
        raise InputError(path, 'is not a prediction file, which is an object with the keys "0", "1" and so on')
    rows = sorted((_prediction(path, *entry) for entry in document.items()), key=lambda row: row.position)
    prompts = [row.prompt for row in rows]
    definition = task_of_rows(path, prompts, [row.reference for row in rows]) or named_task(path)
    if definition is None:
        raise InputError(path, "neither its prompts nor its name tell the task; name it like 3-4.json")
    for row in rows:
        try:
            check_reference(definition, row.reference)
        except ValueError as error:
            raise InputError(path, f"row {row.position}: {error}") from error
        if definition.kind is Kind.PROOFREADING and source_line(row.prompt) is None:
            raise InputError(
                path, f"row {row.position}: `origin_prompt` has no line after 句子：, so no sentence to score"
            )
    return Predictions(definition, split_of_rows(path, prompts), rows)


def _prediction(path: Path, key: str, record: object) -> Prediction:
    if not key.strip().isdecimal() or not isinstance(record, Mapping):
        raise InputError(path, f"the key {key[:40]!r} is not the number of a row with `prediction` and `refr`")
    if not has_keys(record, "prediction"):
        raise InputError(path, f"row {key} has no `prediction`")
    reply, prompt = lookup(record, "prediction"), lookup(record, "origin_prompt") or ""
    if isinstance(prompt, list) and all(isinstance(turn, Mapping) for turn in prompt):
        prompt = "\n".join(str(turn.get("prompt", "")) for turn in prompt)
    fields = {
        "origin_prompt": prompt,
        "prediction": "" if reply is None else reply,
        "refr": lookup(record, *_REFERENCE_KEYS),
    }
    if wrong := [name for name, value in fields.items() if not isinstance(value, str)]:
        raise InputError(path, f"row {key}: `{wrong[0]}` must be text")
    return Prediction(int(key), *fields.values())
