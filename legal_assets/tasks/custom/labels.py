"""Answers that are not options: a few labels, or free text."""

from collections import Counter
from dataclasses import replace

from legal_assets.core.errors import InputError
from legal_assets.core.regexes import lazy_regex
from legal_assets.files.cells import cell_text
from legal_assets.scoring.words import as_read, holds
from legal_assets.tasks.custom.definition import METRICS, Definition, Kind
from legal_assets.tasks.custom.rows import Entries

_MOST_LABELS = 100
_LONGEST_LABEL = 80
_VERDICTS = frozenset({"yes", "no", "true", "false", "ja", "nein", "是", "否"})
_SECOND_OPTION = lazy_regex(r"(?<![A-Za-z])B\s?[.):：、．）]")


def kind_without_options(definition: Definition, entries: Entries) -> Kind:
    """Labels where the answers are short and either recur or are named in the prompt; else free text."""
    settings = definition.settings
    if settings.labels or settings.metric:
        return "label" if settings.labels or settings.metric in METRICS["label"] else "text"
    answers = {as_read(entry.item.answer) for entry in entries.kept}
    first = entries.kept[0].item
    if not settings.prompt and answers <= set("abcdefgh") and not _SECOND_OPTION.search(first.question):
        advice = f"{definition.column_advice(options=['NAME', 'NAME'])}, or `kind: label`"
        raise InputError(first.source, f"the answers are letters, but no column of options was found; {advice}")
    if len(answers) > _MOST_LABELS or max(map(len, answers)) > _LONGEST_LABEL:
        return "text"
    wording = f"{settings.instruction or ''}\n{settings.prompt or ''}"
    named = answers <= _VERDICTS or all(len(answer) == 1 or holds(wording, answer) for answer in answers)
    return "label" if named or len(entries.kept) >= 2 * len(answers) else "text"


def settle_labels(definition: Definition, entries: Entries) -> tuple[str, ...]:
    """Gives every answer its label's one spelling, and returns the labels."""
    given = [cell_text(label) for label in definition.settings.labels or ()]
    counts = Counter(entry.item.answer for entry in entries.kept)
    spellings: dict[str, str] = {}
    for label in given or sorted(counts, key=lambda answer: (-counts[answer], answer)):
        spellings.setdefault(as_read(label), label)
    if len(spellings) < 2:
        cause = f"every answer is {next(iter(spellings.values()))!r}; {definition.advice('`labels: [ONE, OTHER]`')}"
        raise definition.error(cause, "labels")
    answer_format = definition.settings.answer_format
    if answer_format in ("index0", "index1"):
        if not given:
            raise definition.error("an index needs `labels`, in the order that it counts them", "answer_format")
        spellings = {str(number): label for number, label in enumerate(given, int(answer_format == "index1"))}
    elif answer_format == "letter":
        raise definition.error("a label is given by its text or its index, not by a letter", "answer_format")
    read, entries.kept = entries.kept, []
    for entry in read:
        if spelled := spellings.get(as_read(entry.item.answer)):
            entries.kept.append(replace(entry, item=replace(entry.item, answer=spelled)))
        else:
            cause = f"the answer {entry.item.answer[:80]!r} is none of the labels {', '.join(given)}"
            advice = definition.advice("`answer_format: index0` or `answer_format: index1`")
            hint = f"; if it is an index, {advice}" if entry.item.answer.isdigit() and not answer_format else ""
            entries.problems.append(entry.problem(cause + hint))
    return tuple(spellings.values() if given else sorted(spellings.values()))
