"""Prompt templates. `{{name}}` stands for a value, and there is no other syntax, so a template cannot run code."""

from collections.abc import Callable, Mapping

from legal_assets.core.regexes import lazy_regex

_PLACEHOLDER = lazy_regex(r"\{\{\s*([^{}\s](?:[^{}]*[^{}\s])?)\s*\}\}")


def placeholders(template: str) -> list[str]:
    return _PLACEHOLDER.findall(template)


def fixed_text(template: str) -> str:
    return _PLACEHOLDER.sub("\n", template)


def renamed(template: str, rename: Callable[[str], str]) -> str:
    return _PLACEHOLDER.sub(lambda found: "{{" + rename(found[1]) + "}}", template)


def filled(template: str, values: Mapping[str, str]) -> list[tuple[str | None, str]]:
    """The pieces in order, each with its placeholder's name, or None for fixed text. Values are not scanned again."""
    pieces = _PLACEHOLDER.split(template)
    return [(piece, values.get(piece, "")) if index % 2 else (None, piece) for index, piece in enumerate(pieces)]
