"""Which task and split a file's rows belong to, wherever the file lies."""

import re
from collections.abc import Sequence
from pathlib import Path

from legal_assets.core.regexes import lazy_regex
from legal_assets.tasks.lawbench.catalog import DEFINITIONS, NAME, ONE_SHOT, ZERO_SHOT, Definition

EXAMPLE_INTRODUCTION = lazy_regex(r"(?:下面|以下)是一个(?:例子|示例)")
_NUMBER = lazy_regex(rf"(?:^|{NAME}[-_])([123])[-_](\d\d?)(?!\d)", re.IGNORECASE)
_SPLIT_FOLDERS = {"zeroshot": ZERO_SHOT, "oneshot": ONE_SHOT}
_WITH_ARTICLE_TEXT = DEFINITIONS[f"{NAME}_3_5"]


def named_task(path: Path) -> Definition | None:
    found = _NUMBER.search(path.stem)
    return DEFINITIONS.get(f"{NAME}_{found[1]}_{found[2]}") if found else None


def split_of_folder(name: str) -> str | None:
    return _SPLIT_FOLDERS.get(re.sub(r"[\s_-]", "", name.lower()))


def _folder_split(path: Path) -> str | None:
    """Data lies in the split's folder, and predictions one folder further down."""
    return next(filter(None, (split_of_folder(folder.name) for folder in path.absolute().parents[:2])), None)


def _most(found: Sequence[object]) -> bool:
    return 2 * sum(map(bool, found)) > len(found)


def task_of_rows(path: Path, prompts: Sequence[str], references: Sequence[str]) -> Definition | None:
    """None if the rows are not LawBench's. A file's name alone is no evidence of that: anyone may have a 1-1.json."""
    instructed = [each for each in DEFINITIONS.values() if _most([each.opening in prompt for prompt in prompts])]
    named = named_task(path)
    if not instructed:
        is_in_place = _folder_split(path) or _most([EXAMPLE_INTRODUCTION.search(prompt) for prompt in prompts])
        return named if named and is_in_place and _most(list(map(named.fits, references))) else None
    if named in instructed:
        return named
    # The two tasks on prison terms share their instruction.
    if _WITH_ARTICLE_TEXT in instructed and _most(["法条内容" in prompt for prompt in prompts]):
        return _WITH_ARTICLE_TEXT
    return instructed[0]


def split_of_rows(path: Path, prompts: Sequence[str]) -> str:
    if _most([EXAMPLE_INTRODUCTION.search(prompt) for prompt in prompts]):
        return ONE_SHOT
    return _folder_split(path) or ZERO_SHOT
