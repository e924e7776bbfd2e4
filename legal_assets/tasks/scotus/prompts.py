"""Prompts, ordered from the most to the least shared so that a model computes each prefix once."""

from dataclasses import dataclass, fields
from functools import cache

import yaml

from legal_assets.core.bundled import PROMPTS
from legal_assets.core.errors import ConfigError
from legal_assets.core.records import Item, Method, Prompt
from legal_assets.tasks.choice import listed_options

WORDING_FILE = PROMPTS / "scotus.yaml"


@dataclass(frozen=True, slots=True)
class Wording:
    instruction: str
    background: str
    transcript: str
    question: str
    ask_letter: str
    ask_reason: str
    ask_text: str


def load_wording() -> Wording:
    return _parse_wording(WORDING_FILE.read_text(encoding="utf-8"))


@cache
def _parse_wording(text: str) -> Wording:
    try:
        return Wording(**yaml.safe_load(text))
    except (yaml.YAMLError, TypeError) as error:
        keys = ", ".join(field.name for field in fields(Wording))
        raise ConfigError(f"{WORDING_FILE} must be YAML with exactly the keys {keys}: {error}") from error


def shown_transcript(item: Item, mode: int) -> str:
    shown = [*(item.context["earlier"] if mode == 3 else []), item.context["current"] if mode > 1 else ""]
    return "\n".join(filter(None, shown))


def build_prompt(wording: Wording, item: Item, mode: int, method: Method) -> Prompt:
    sections = (
        (wording.background, item.context["background"]),
        (wording.transcript, shown_transcript(item, mode)),
    )
    if method is Method.OPTION_TEXT:
        ending = wording.ask_text
    else:
        ending = f"{listed_options(item)}\n{wording.ask_reason if method is Method.GENERATE else wording.ask_letter}"
    return Prompt(
        head=f"{wording.instruction}\n\n",
        context="".join(f"{heading}\n{text}\n\n" for heading, text in sections if text),
        tail=f"{wording.question} {item.question}\n{ending}",
    )
