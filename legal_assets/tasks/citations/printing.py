"""The `citations` commands' results as lines of text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from legal_assets.tasks.citations.causes import totals_by_cause

_ID_WIDTH, _TEXT_WIDTH, _PAIR_WIDTH, _VERBOSE_WIDTH = 30, 60, 50, 120
_COUNT_LISTS = {
    "misses_by_type": "Misses by type",
    "false_alarms_by_type": "False alarms by type",
    "books_of_misses": "Books of law misses, without boundary errors",
    "books_of_false_alarms": "Books of law false alarms, without boundary errors",
    "books_of_boundary_misses": "Books of laws found with other ends",
}
_EXAMPLE_LISTS = {
    "case_misses": ("Case misses", ("court", "file_number")),
    "case_false_alarms": ("Case false alarms", ("court", "file_number")),
    "law_misses": ("Law misses", ("book",)),
    "law_false_alarms": ("Law false alarms", ("book",)),
    "wrong_types": ("Right span, wrong type", ("type", "predicted_type")),
    "invented": ("Invented citations", ("type",)),
}


def run_lines(figures: Mapping[str, Any]) -> Iterator[str]:
    yield from _heading(figures)
    yield f"Engine:    {figures['engine']}"
    part = " (limited run)" if figures["limited"] else ""
    yield f"Documents: {figures['total_docs']}{part}"
    yield f"Citations: {figures['total_gold']} gold, {figures['total_pred']} predicted"
    if figures["invented"]:
        yield f"Invented:  {figures['invented']} citations stand nowhere in their text, and count as false alarms"
    for protocol, scores in (("Official", figures), ("Corrected", figures["corrected"])):
        yield from _table([protocol, "P", "R", "F1", "tp", "fp", "fn", "95% interval of F1"], _span_rows(scores))
    corrected = figures["corrected"]["field_accuracy"]
    rows = [
        [field, f"{each['accuracy']:.3f}", each["correct"], each["total"], _ratio(corrected.get(field, {}))]
        for field, each in figures["field_accuracy"].items()
        if each["total"]
    ]
    yield from _table(["Field", "accuracy", "correct", "total", "corrected"], rows)
    yield ""
    yield from _timing_lines(figures)
    if change := figures["change"]:
        interval = f" (95%: {change['interval'][0]:+.3f} to {change['interval'][1]:+.3f})" if change["interval"] else ""
        yield (
            f"Change:    exact F1 {change['difference']:+.3f}{interval} from {change['exact_f1_before']:.3f} "
            f"in the last run; {change['documents_changed']} documents score differently"
        )
    if (figures["sealed_uses"] or 0) > 1:
        yield f"The sealed split {figures['split']} has been used {figures['sealed_uses']} times."


def _heading(result: Mapping[str, Any]) -> Iterator[str]:
    yield f"Dataset:   {result['data_dir']}"
    yield f"Split:     {result['split']}"


def _ratio(field: Mapping[str, Any]) -> str:
    return f"{field['accuracy']:.3f}" if field else ""


def _span_rows(scores: Mapping[str, Any]) -> Iterator[list[object]]:
    def row(name: str, ratios: Mapping[str, float], counts: Mapping[str, int], interval: Any = None) -> list[object]:
        shown = [f"{ratios[each]:.3f}" for each in ("p", "r", "f1")] + [counts[each] for each in ("tp", "fp", "fn")]
        return [name, *shown, f"{interval[0]:.3f} to {interval[1]:.3f}" if interval else ""]

    for name in ("span_exact", "span_overlap"):
        yield row(name.removeprefix("span_"), scores[name], scores["_counts"][name], scores["f1_intervals"][name])
    for name, ratios in sorted(scores["span_by_type"].items()):
        yield row(name.replace("_", " "), ratios, scores["_counts"]["span_by_type"][name])
    if (relations := scores["relation_exact"])["gold"] or relations["pred"]:
        yield row("relations", relations, relations)


def _timing_lines(figures: Mapping[str, Any]) -> Iterator[str]:
    timing = figures["timing"]
    stages = ", ".join(f"{stage} {timing[f'{stage}_seconds']:.2f}" for stage in ("load", "init", "extract"))
    yield f"Time:      {timing['total_seconds']:.2f} s ({stages})"
    yield f"Answers:   {figures['computed']} computed, {figures['cached']} cached, {timing['docs_errored']} errored"
    if "per_doc_ms" in timing:
        yield "Per doc:   " + ", ".join(f"{name} {value} ms" for name, value in timing["per_doc_ms"].items())
        yield "Speed:     {docs_per_second} documents/s, {chars_per_second} characters/s".format_map(
            timing["throughput"]
        )


def error_lines(rows: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    for item_id, its_rows in groupby(rows, key=lambda row: row["item_id"]):
        yield _cut(item_id, _VERBOSE_WIDTH)
        for row in sorted(its_rows, key=lambda row: row["span_start"] or 0):
            place = "" if row["span_start"] is None else f"{row['span_start']}-{row['span_end']}"
            error, cause, kind = row["error"].replace("_", " "), row["cause"].replace("_", " "), _cut(row["type"], 12)
            yield f"  {error:<11}  {kind:<4}  {cause:<10}  {place:>11}  {_cut(row['text'], _VERBOSE_WIDTH)}"
        yield ""


def diagnosis_lines(findings: Mapping[str, Any]) -> Iterator[str]:
    yield from _heading(findings)
    yield f"Engine:    {findings['engine']}"
    yield f"Documents: {findings['docs_processed']} processed, {findings['docs_errored']} extraction errors"
    yield from _table(
        ["Kind of error", "misses", "false alarms"], (row[1:] for row in totals_by_cause(findings) if any(row[2:]))
    )
    if count := findings["total_wrong_types"]:
        yield f"Right ends and the wrong type: {count}. The official score and the counts below take those as right."
    for name, title in _COUNT_LISTS.items():
        yield from _table([title, ""], ([_cut(value), count] for value, count in findings[name].items()))
    examples = findings["examples"]
    for name, (title, columns) in _EXAMPLE_LISTS.items():
        rows = (
            [_cut(each["doc_id"], _ID_WIDTH), *(_cut(each[column]) for column in ("text", *columns, "cause"))]
            for each in examples[name]
        )
        yield from _table([title, "text", *(column.replace("_", " ") for column in columns), "cause"], rows)
    pairs = (
        [_cut(each["doc_id"], _ID_WIDTH), each["type"], *_side(each["gold"]), *_side(each["predicted"])]
        for each in examples["boundary_mismatches"]
    )
    title = f"Boundary mismatches: {findings['total_boundary_mismatches']}"
    yield from _table([title, "type", "gold", "", "predicted", ""], pairs)
    failures = ([_cut(each["doc_id"], _ID_WIDTH), _cut(each["error"], _VERBOSE_WIDTH)] for each in examples["failures"])
    yield from _table(["Extraction errors", ""], failures)
    if findings["missed_file_numbers"]["total"]:
        shapes = ([shape.replace("_", " "), count] for shape, count in findings["missed_file_numbers"].items())
        yield from _table(["File numbers of case misses", ""], shapes)
        yield "First: " + "; ".join(map(_cut, examples["file_numbers"]))


def _side(span: Mapping[str, Any]) -> list[str]:
    return [_cut(span["text"], _PAIR_WIDTH), f"{span['start']}-{span['end']}"]


def validation_lines(verdict: Mapping[str, Any], errors: Sequence[str]) -> Iterator[str]:
    yield from _heading(verdict)
    if not errors:
        yield f"All checks passed on {verdict['documents']} documents."
        return
    yield f"{len(errors)} {'error' if len(errors) == 1 else 'errors'}:"
    yield from (f"{number:>4}. {_cut(error, len(error))}" for number, error in enumerate(errors, 1))


def _cut(value: object, width: int = _TEXT_WIDTH) -> str:
    """On one line, and with nothing that a terminal would act on."""
    return "".join(each if each.isprintable() else " " for each in str(value or "")[:width])


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """After a blank line, and not at all if it has no rows."""
    lines = [list(header), *([str(cell) for cell in row] for row in rows)]
    if len(lines) > 1:
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        yield ""
        yield from ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
