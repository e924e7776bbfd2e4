"""An item's prompt: the instruction, the worked examples, then the item in the same layout as they have."""

from collections.abc import Sequence

from legal_assets.core.records import Item, Method, Prompt
from legal_assets.tasks.choice import letters, listed_options
from legal_assets.tasks.custom.answers import right_texts
from legal_assets.tasks.custom.definition import Asking
from legal_assets.tasks.custom.templates import filled

_ASK_CHOICE = {
    Method.LETTER: "Choose the best option. Reply with its letter only.",
    Method.GENERATE: "Give a short reason, then the letter of the best option in \\boxed{}.",
    Method.OPTION_TEXT: "Reply with the answer only.",
}
_ASK_MULTI = "One or more options are right. Reply with the letters of all the right options only."


def item_values(item: Item) -> dict[str, str]:
    """The placeholders that differ from item to item. Options come from the item, so that they can be rotated."""
    single = {f"option {letter}": item.options[index] for index, letter in enumerate(letters(item))}
    return {"context": "", **item.context, **single, "question": item.question, "options": listed_options(item)}


def build_prompt(asking: Asking, item: Item, method: Method, examples: Sequence[Item]) -> Prompt:
    instruction = "\n".join(filter(None, (asking.instruction, None if asking.template else _ask(asking, method))))
    pieces = [
        ("instruction", f"{instruction}\n\n" if instruction else ""),
        ("examples", "".join(f"{_worked(asking, example, method)}\n\n" for example in examples)),
        *_body(asking, item, method),
    ]
    # The part that loses its start when the prompt is too long: the passage, else the longest that can be spared.
    spare = (index for index, (name, _) in enumerate(pieces) if not (name or "").startswith(("instruction", "option")))
    cut = max(
        spare, key=lambda index: (pieces[index][0] == "context" and bool(pieces[index][1]), len(pieces[index][1]))
    )
    texts = [text for _, text in pieces]
    return Prompt("".join(texts[:cut]), texts[cut], "".join(texts[cut + 1 :]))


def _ask(asking: Asking, method: Method) -> str:
    if asking.kind == "choice":
        return _ASK_CHOICE[method]
    if asking.kind == "multi":
        return _ASK_MULTI
    return f"Reply with one of these labels only: {', '.join(asking.labels)}." if asking.labels else ""


def _body(asking: Asking, item: Item, method: Method) -> list[tuple[str | None, str]]:
    values = item_values(item) | {"labels": ", ".join(asking.labels)}
    template = asking.template
    if template is None:
        instruction = "{{instruction}}\n\n" if values.get("instruction") else ""
        context = "{{context}}\n\n" if values["context"] else ""
        options = "{{options}}\n" if item.options and method is not Method.OPTION_TEXT else ""
        template = instruction + context + "Question: {{question}}\n" + options + "Answer:"
    return filled(template, values)


def _worked(asking: Asking, example: Item, method: Method) -> str:
    answer = right_texts(example)[0] if example.options and method is Method.OPTION_TEXT else example.answer
    asked = "".join(text for _, text in _body(asking, example, method))
    return asked + (" " if asked.endswith((":", "：")) else "\n") + answer
