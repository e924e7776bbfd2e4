"""Another wording of a task's prompt, from `--prompt`."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from legal_assets.core.errors import ConfigError, unknown_name
from legal_assets.core.options import RunOptions
from legal_assets.core.records import Item, Method, Prompt, Request
from legal_assets.core.regexes import lazy_regex
from legal_assets.documents import with_documents
from legal_assets.tasks.choice import listed_options
from legal_assets.tasks.examples import ExamplePool

# Double braces, as in a task file, or single ones. Single braces around any other word are text, as in \\boxed{A}.
_PLACEHOLDER = lazy_regex(r"\{\{\s*([^{}]+?)\s*\}\}|\{([^{}]+)\}")


def reworded(
    requests: Sequence[Request], items: Mapping[str, Item], options: RunOptions, everything: Sequence[Item]
) -> list[Request]:
    """`items` are by id. Worked examples come from `everything`, unless the template holds the task's whole prompt."""
    pool = ExamplePool(everything, options)
    return [replace(each, prompt=_prompt(options.prompt or "", each, items[each.item_id], pool)) for each in requests]


def _prompt(template: str, request: Request, item: Item, pool: ExamplePool) -> Prompt:
    values, old = _values(request, item), request.prompt
    pieces = _pieces(template, values)
    used = {name for name, _ in pieces}
    if used == {None}:  # An instruction alone.
        return replace(old, head=f"{template.strip()}\n\n{old.head}")
    if "prompt" in used:
        place = next(index for index, (name, _) in enumerate(pieces) if name == "prompt")
        return Prompt(_joined(pieces[:place]) + old.head, old.context, old.tail + _joined(pieces[place + 1 :]))
    shown = _joined(pieces)
    needed = {"question": [values["question"]], "context": [values["context"]]}
    needed["options"] = list(item.options) if request.method is not Method.OPTION_TEXT else []
    if missing := [name for name, texts in needed.items() if not all(text in shown for text in texts)]:
        raise ConfigError(
            f"The --prompt template leaves out what the question needs. Add {{{{{missing[0]}}}}}, "
            "or {{prompt}} for the task's whole prompt."
        )
    # A task with context modes has no worked examples.
    examples = pool.examples_for(item) if request.mode is None else []
    worked = "".join(
        f"{_joined(_pieces(template, _values(request, each))).rstrip()} {each.answer}\n\n" for each in examples
    )
    # The longest value loses its start when the prompt is too long.
    place = max(
        range(len(pieces)), key=lambda index: (pieces[index][0] not in (None, "options"), len(pieces[index][1]))
    )
    return Prompt(worked + _joined(pieces[:place]), pieces[place][1], _joined(pieces[place + 1 :]))


def _values(request: Request, item: Item) -> dict[str, str]:
    # With modes, the item holds the context of them all, and only the prompt has that of this one.
    columns = {**item.metadata, **(item.context if request.mode is None else {"context": request.prompt.context})}
    if item.documents and request.mode is None:
        columns["context"] = with_documents(item.documents, columns.get("context", ""))
    return {
        "context": "",
        **{name: str(value) for name, value in columns.items() if isinstance(value, str | int | float)},
        "prompt": request.prompt.text,
        "question": item.question,
        "options": listed_options(item),
        "labels": ", ".join(request.labels),
    }


def _pieces(template: str, values: Mapping[str, str]) -> list[tuple[str | None, str]]:
    """Each with its placeholder's name, or None for fixed text. Values are not scanned again."""
    pieces: list[tuple[str | None, str]] = []
    end = 0
    for found in _PLACEHOLDER.finditer(template):
        name = found[1] or found[2]
        if name in values:
            pieces += [(None, template[end : found.start()]), (name, values[name])]
            end = found.end()
        elif (found[1] and name.isidentifier() and len(name) > 1) or difflib.get_close_matches(name, values, 1, 0.8):
            raise unknown_name("placeholder in --prompt", name, values)
    return [*pieces, (None, template[end:])]


def _joined(pieces: Sequence[tuple[str | None, str]]) -> str:
    return "".join(text for _, text in pieces)
