"""What the placeholders of a user's template stand for."""

from legal_assets.files.keys import find_key, fold_key
from legal_assets.files.tables import Table
from legal_assets.scoring.letters import option_letters
from legal_assets.tasks.custom.columns import Roles
from legal_assets.tasks.custom.definition import Definition
from legal_assets.tasks.custom.templates import placeholders, renamed

# Marks the placeholder of a column that plays no other part.
_COLUMN = "column "


def shows_context(template: str | None) -> bool:
    return template is None or "context" in placeholders(template)


def resolved_template(definition: Definition, table: Table, roles: Roles) -> tuple[str | None, dict[str, str]]:
    """The template in the names of `prompts.item_values`, and the further columns that it shows, by placeholder."""
    template = definition.settings.prompt
    if template is None:
        return None, {}
    if "{%" in template:
        raise definition.error("a prompt holds text and {{column}} placeholders only, no {% statements %}", "prompt")
    parts = {roles.question: "question"} | ({roles.context[0]: "context"} if len(roles.context) == 1 else {})
    if len(roles.options) > 1:
        marks = option_letters(len(roles.options))
        parts |= {column: f"option {mark}" for column, mark in zip(roles.options, marks, strict=True)}
    else:
        parts |= dict.fromkeys(roles.options, "options")
    own = ["question", "labels", *(["context"] * bool(roles.context)), *(["options"] * bool(roles.options))]
    columns = {}

    def resolve(name: str) -> str:
        column = find_key(table.columns, name)
        if column and column == roles.answer:
            raise definition.error(f"the prompt would show the answer: {{{{{name}}}}}", "prompt")
        if found := parts.get(column or "") or find_key(own, name):
            return found
        if column is None:
            known = ", ".join(dict.fromkeys([*own, *(each for each in table.columns if each != roles.answer)]))
            raise definition.error(f"the prompt's {{{{{name}}}}} is none of {known}", "prompt")
        columns[_COLUMN + fold_key(column)] = column
        return _COLUMN + fold_key(column)

    resolved = renamed(template if definition.is_legalbench else template.strip(), resolve)
    used = set(placeholders(resolved))
    if "question" not in used and not columns:
        raise definition.error("the prompt never shows the question; write {{question}}, with two braces", "prompt")
    if roles.options and "options" not in used and not {parts[column] for column in roles.options} <= used:
        raise definition.error("the prompt does not show all the options; write {{options}}", "prompt")
    return resolved, columns
