"""A definition and its tables to the task's items."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from legal_assets.core.errors import InputError, Problem
from legal_assets.core.hashing import fingerprint
from legal_assets.core.records import Item
from legal_assets.files.tables import Table
from legal_assets.scoring.letters import option_letters
from legal_assets.tasks.audit.flags import with_audit_flags
from legal_assets.tasks.base import ItemSet
from legal_assets.tasks.custom.clusters import clustered
from legal_assets.tasks.custom.columns import adopt_shared_fields, find_roles, is_header
from legal_assets.tasks.custom.conflicts import find_conflicts, with_conflict_flags
from legal_assets.tasks.custom.definition import LONG_ANSWER_TOKENS, METRICS, Asking, Definition, Kind
from legal_assets.tasks.custom.doubts import report_conflicts, report_unshown
from legal_assets.tasks.custom.labels import kind_without_options, settle_labels
from legal_assets.tasks.custom.leaks import ANSWER_IN_PROMPT, LeakFinder
from legal_assets.tasks.custom.placeholders import resolved_template, shows_context
from legal_assets.tasks.custom.rows import Entries, Entry
from legal_assets.tasks.custom.stems import options_of_prompt

_MOST_PROBLEMS_SHOWN = 20
# In bytes: about half of what the usual output budget holds.
_SHORT_ANSWER = 500
_CHOICES = ("choice", "multi")
_ONLY_FOR = {"labels": ("label",), "answer_format": (*_CHOICES, "label"), "option_separator": _CHOICES}


def read_items(definition: Definition, paths: Sequence[Path]) -> ItemSet:
    entries, template = _read_entries(definition, paths)
    if not entries.kept:
        return ItemSet(problems=_abridged(entries.problems))
    kind, labels = _settle_answers(definition, entries)
    asking = _asking(definition, kind, template, labels, [each.item for each in entries.kept if each.is_example])
    asked = [each for each in entries.kept if not each.is_example]
    conflicts = find_conflicts(asked, template)
    report_conflicts(definition, entries, conflicts)
    items = _identified(definition, with_conflict_flags(asked, conflicts), entries.problems)
    items = clustered(items, [each.texts for each in asked], entries.problems)
    if kind == "text" and not asking.max_tokens and any(len(item.answer.encode()) > _SHORT_ANSWER for item in items):
        asking = asking.model_copy(update={"max_tokens": LONG_ANSWER_TOKENS})
    if kind in _CHOICES:
        items = list(map(with_audit_flags, items))
    items = _without_leaks(asking, items, entries.problems)
    settings = asking.model_dump(mode="json", exclude_defaults=True)
    return ItemSet(items, _abridged(entries.problems), settings, in_doubt=entries.in_doubt)


def _read_entries(definition: Definition, paths: Sequence[Path]) -> tuple[Entries, str | None]:
    entries, template = Entries(), None
    shown: dict[str, str] = {}
    for path in paths:
        table = _table(definition, path)
        roles = find_roles(definition, table)
        template, shown = resolved_template(definition, table, roles)
        if not table.rows and not table.problems:
            raise InputError(path, "has no rows below its header")
        entries.add_table(definition, table, roles, shown)
        # LegalBench's prompts are published ones, and leave columns out on purpose.
        if not definition.is_legalbench:
            context = roles.context if shows_context(template) else ()
            in_prompt = [roles.question, roles.messages, *roles.options, roles.instruction, *context, *shown.values()]
            report_unshown(definition, entries, table, in_prompt, [roles.answer, roles.id, roles.cluster], context)
    if examples := _example_table(definition):
        entries.add_table(definition, examples, find_roles(definition, examples, examples=True), shown, examples=True)
    return entries, template


def _table(definition: Definition, path: Path, *, any_sheet: bool = False) -> Table:
    table = definition.table(path, partial(is_header, definition), any_sheet=any_sheet)
    adopt_shared_fields(definition, table)
    return table


def _settle_answers(definition: Definition, entries: Entries) -> tuple[Kind, tuple[str, ...]]:
    """Gives every answer its stored form, and returns the task's kind and labels."""
    settings = definition.settings
    may_choose = settings.kind in (None, *_CHOICES) and settings.metric in (None, *METRICS["multi"])
    if may_choose and not (settings.prompt or settings.labels or any(each.item.options for each in entries.kept)):
        entries.take_options_from_questions(definition)
    if definition.is_legalbench and not settings.labels and settings.kind in (None, "label"):
        options = options_of_prompt(settings.prompt or "")
        marks = option_letters(len(options))
        if options and 2 * sum(each.item.answer.upper() in marks for each in entries.kept) > len(entries.kept):
            entries.kept = [replace(each, item=replace(each.item, options=options)) for each in entries.kept]
            with_labels = replace(definition, settings=settings.model_copy(update={"labels": marks}))
            return "label", settle_labels(with_labels, entries)
    kind = _kind(definition, entries)
    if kind not in _CHOICES:
        return kind, settle_labels(definition, entries) if kind == "label" else ()
    entries.letter_answers(definition)
    several = [each for each in entries.kept if len(each.right) > 1]
    if several and not settings.kind and 10 * len(several) < len(entries.kept):
        advice = definition.advice("`kind: multi`")
        cause = f"has several right options, unlike most rows; leave one, or {advice}"
        entries.problems += [each.problem(cause) for each in several]
        entries.kept = [each for each in entries.kept if len(each.right) == 1]
        return kind, ()
    return "multi" if several else kind, ()


def _example_table(definition: Definition) -> Table | None:
    if definition.examples:
        return _table(definition, definition.examples, any_sheet=True)
    if not isinstance(records := definition.settings.examples, list) or not records:
        return None
    table = Table(definition.path)
    for number, record in enumerate(records, 1):
        table.add(number, record, f"example {number}")
    table.fill_gaps()
    return table


def _kind(definition: Definition, entries: Entries) -> Kind:
    given, lacking = definition.settings.kind, [each for each in entries.kept if not each.item.options]
    if len(lacking) < len(entries.kept) and given not in (None, *_CHOICES):
        raise definition.error(f"a {given} task has no options", "columns", "options")
    if given in _CHOICES or len(lacking) < len(entries.kept):
        if lacking:
            advice = definition.column_advice(options=["NAME", "NAME"])
            raise InputError(lacking[0].item.source, f"has no column of options; {advice}")
        return given or "choice"
    if given:
        return given
    kind = kind_without_options(definition, entries)
    if not definition.is_legalbench and not definition.settings.labels:
        reading = "labels" if kind == "label" else "free text"
        advice = definition.advice("`kind: label` or `kind: text`")
        cause = f"has no options, so its answers are read as {reading}; to settle that, {advice}"
        entries.problems.append(Problem(entries.kept[0].item.source, cause, warning=True))
    return kind


def _asking(
    definition: Definition, kind: Kind, template: str | None, labels: tuple[str, ...], examples: Sequence[Item]
) -> Asking:
    settings = definition.settings
    metric = settings.metric or ("balanced_accuracy" if definition.is_legalbench and labels else METRICS[kind][0])
    if metric not in METRICS[kind]:
        raise definition.error(f"a {kind} task is scored by {' or '.join(METRICS[kind])}", "metric")
    for key, kinds in _ONLY_FOR.items():
        if getattr(settings, key) and kind not in kinds:
            raise definition.error(f"`{key}` is for {' and '.join(kinds)} tasks, but this is a {kind} task", key)
    if (settings.fewshot or 0) > len(examples):
        raise definition.error(f"`fewshot` is {settings.fewshot}, but `examples` gives {len(examples)}", "fewshot")
    return Asking(
        kind=kind,
        metric=metric,
        instruction=(settings.instruction or "").strip() or None,
        template=template,
        labels=labels,
        examples=tuple(
            {"item_id": "", "cluster_id": ""}
            | {name: getattr(example, name) for name in ("question", "answer", "options", "context")}
            for example in examples[: settings.fewshot]
        ),
        max_tokens=settings.max_tokens,
        exact=definition.is_legalbench,
    )


def _identified(definition: Definition, entries: Sequence[Entry], problems: list[Problem]) -> list[Item]:
    """A row with no id of its own gets one from its content, so that inserting or sorting rows renames nothing."""
    first_with: dict[str, Entry] = {}
    repeats = [
        (entry, first) for entry in entries if entry.item.item_id
        if (first := first_with.setdefault(entry.item.item_id, entry)) is not entry
    ]  # fmt: skip
    if repeats:
        entry, first = repeats[0]
        problem = entry.problem(f"the id {entry.item.item_id!r} is also that of {first.place}")
        if definition.settings.columns.id:
            raise InputError(problem.path, problem.cause)
        problems.append(Problem(problem.path, f"{problem.cause}, so ids are made from the rows' content", warning=True))
    items, seen = [], Counter[str]()
    for entry in entries:
        item = entry.item
        content = fingerprint(item.question, item.options, item.context)[:12]
        seen[content] += 1
        made = content if seen[content] == 1 else f"{content}-{seen[content]}"
        item_id = made if repeats else item.item_id or made
        items.append(replace(item, item_id=item_id, cluster_id=item.cluster_id or item_id))
    return items


def _without_leaks(asking: Asking, items: list[Item], problems: list[Problem]) -> list[Item]:
    finder = LeakFinder(asking)
    checked = [
        replace(item, flags=(*item.flags, ANSWER_IN_PROMPT), excluded=True) if finder.leaks(item) else item
        for item in items
    ]
    if leaking := [item for item in checked if item.excluded]:
        cause = f"{len(leaking)} of {len(items)} rows are also worked examples in the prompt, so they are not asked"
        problems.append(Problem(leaking[0].source, f"{cause} (flag {ANSWER_IN_PROMPT})", warning=True))
    return checked


def _abridged(problems: list[Problem]) -> list[Problem]:
    errors = [problem for problem in problems if not problem.warning]
    shown = errors[:_MOST_PROBLEMS_SHOWN]
    hidden = Counter(problem.path for problem in errors[_MOST_PROBLEMS_SHOWN:])
    shown += [Problem(path, f"{count} more rows cannot be used") for path, count in hidden.items()]
    warnings = [problem for problem in problems if problem.warning]
    more = Counter(problem.path for problem in warnings[_MOST_PROBLEMS_SHOWN:])
    return [
        *shown,
        *warnings[:_MOST_PROBLEMS_SHOWN],
        *(Problem(path, f"{count} more warnings", warning=True) for path, count in more.items()),
    ]
