"""As many items as fit into the report, each with every model's prompt, reply and verdict."""

import json
from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import Any

from legal_assets.analysis.report.source import Source
from legal_assets.core.records import Item, Response, Status
from legal_assets.tasks.base import Task

LONGEST_PROMPT = 20_000
LONGEST_REPLY = 2_000
# This bounds the memory of the query and the time of a search in the browser.
MOST_ANSWERS = 150_000

# Tasks take turns, and within one the items come in the order of a hash: a fair sample that is the same each time.
_ITEMS = """
    WITH asked AS (
        SELECT task, split, item_id, count(*) AS answers,
               row_number() OVER (PARTITION BY task, split ORDER BY md5(item_id)) AS turn
        FROM outputs GROUP BY task, split, item_id
    ),
    chosen AS (
        FROM asked QUALIFY sum(answers) OVER (ORDER BY turn, task, split) <= $1
    ),
    prompts AS (
        SELECT task, split, item_id, list({'prompt': prompt, 'askers': askers}) AS prompts
        FROM (
            SELECT task, split, item_id, prompt, list((model, mode)) AS askers
            FROM outputs SEMI JOIN chosen USING (task, split, item_id) GROUP BY ALL
        )
        GROUP BY ALL
    ),
    -- Alone, a right answer can score under 100 on a metric such as balanced accuracy.
    verdicts AS (
        SELECT model, task, split, item_id, coalesce(mode, 0) AS m, coalesce(sample, 0) AS s, bool_or(stale) AS stale,
               list((protocol, predicted, if(correct = 1, 100, score), unreadable > 0)) AS verdicts
        FROM scores SEMI JOIN chosen USING (task, split, item_id) GROUP BY ALL
    ),
    graded AS (
        SELECT model, task, split, item_id, coalesce(sample, 0) AS s, reason, reviewed_score, review_comment
        FROM graded_answers
    ),
    replies AS (
        SELECT task, split, item_id,
               list({model: model, mode: mode, sample: sample, output: output, status: status, stale: stale,
                     refused: refused, cut_off: cut_off, truncated: truncated, reasoning: reasoning,
                     error: regexp_replace(error, '(^|\\s)/\\S*/', '\\1', 'g'),
                     detail: if(list_contains($2::VARCHAR[], task), detail, NULL), verdicts: verdicts,
                     reason: reason, reviewed_score: reviewed_score, review_comment: review_comment}) AS replies
        FROM (
            SELECT *, coalesce(mode, 0) AS m, coalesce(sample, 0) AS s
            FROM outputs SEMI JOIN chosen USING (task, split, item_id)
        )
        LEFT JOIN verdicts USING (model, task, split, item_id, m, s)
        LEFT JOIN graded USING (model, task, split, item_id, s)
        GROUP BY ALL
    )
    SELECT task, split, item_id, question, options, answer, flags, metadata, prompts, replies
    FROM chosen JOIN prompts USING (task, split, item_id) JOIN replies USING (task, split, item_id)
    LEFT JOIN items USING (task, split, item_id)
    ORDER BY turn, task, split
"""
_Notes = Mapping[str, Mapping[tuple[str, ...], str]]
_ASKED = "SELECT task, split, count(DISTINCT item_id) AS items FROM outputs GROUP BY ALL ORDER BY ALL"


@dataclass(frozen=True)
class Extras:
    # By name, the tasks whose answers are marked in their text.
    span_tasks: Mapping[str, Task]
    # `ReportText.answer_notes` of all benchmarks.
    note_queries: Mapping[str, str]
    # Each task/split and column by which items can be filtered.
    columns: Set[tuple[str, str]]
    # The model, task, split and id of each item that was edited after it was answered.
    changed: Set[tuple[str, str, str, str]]


@dataclass
class ItemSample:
    # JSON for templates/items.js, safe inside a script element.
    data: str = ""
    asked: dict[tuple[str, str], int] = field(default_factory=dict)
    shown: Counter[tuple[str, str]] = field(default_factory=Counter)
    shortened_texts: int = 0

    @property
    def left_out(self) -> int:
        return sum(self.asked.values()) - self.shown.total()


class _TextPool:
    """Stores each line once and each text once. Prompts repeat across models, and their lines across items."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.texts: list[str] = []
        self.bytes = 0
        self.shortened = 0
        self._line_numbers: dict[str, int] = {}
        self._text_numbers: dict[str, int] = {}

    def add(self, text: str | None, longest: int = LONGEST_REPLY) -> int | None:
        if text is None:
            return None
        if text not in self._text_numbers:
            self._text_numbers[text] = len(self.texts)
            self.shortened += len(text) > longest
            self._append(self.texts, [self._line(line) for line in _without_middle(text, longest).split("\n")])
        return self._text_numbers[text]

    def _line(self, line: str) -> int:
        if line not in self._line_numbers:
            self._line_numbers[line] = len(self.lines)
            self._append(self.lines, line)
        return self._line_numbers[line]

    def _append(self, target: list[str], value: object) -> None:
        target.append(_encoded(value))
        self.bytes += len(target[-1].encode()) + 1


def sample_items(source: Source, most_bytes: int, extras: Extras) -> ItemSample:
    sample = ItemSample(asked={(row["task"], row["split"]): row["items"] for row in source.rows(_ASKED)})
    pool, items = _TextPool(), []
    item_bytes = lines = texts = 0
    notes: _Notes = {
        heading: {(row["model"], row["task"], row["split"], row["item_id"]): row["note"] for row in source.rows(sql)}
        for heading, sql in extras.note_queries.items()
        if most_bytes
    }
    for row in source.stream(_ITEMS, [MOST_ANSWERS, list(extras.span_tasks)]) if most_bytes else ():
        item = _encoded(_item(row, pool, extras, notes))
        item_bytes += len(item.encode()) + 1
        if item_bytes + pool.bytes > most_bytes:
            break
        items.append(item)
        sample.shown[row["task"], row["split"]] += 1
        lines, texts, sample.shortened_texts = len(pool.lines), len(pool.texts), pool.shortened
    parts = {"lines": pool.lines[:lines], "texts": pool.texts[:texts], "items": items}
    sample.data = "{" + ",".join(f'"{name}":[{",".join(values)}]' for name, values in parts.items()) + "}"
    return sample


def _item(row: dict[str, Any], pool: _TextPool, extras: Extras, notes: _Notes) -> list[object]:
    prompts: dict[tuple[str, int | None], int | None] = {}
    for each in sorted(row["prompts"], key=lambda each: each["prompt"] or ""):
        prompts |= dict.fromkeys(each["askers"], pool.add(each["prompt"], LONGEST_PROMPT))
    where, answer, replies = f"{row['task']}/{row['split']}", row["answer"], []
    for reply in sorted(row["replies"], key=lambda reply: (reply["model"], reply["mode"] or 0, reply["sample"] or 0)):
        output, key = reply["output"], (reply["model"], row["task"], row["split"], row["item_id"])
        blocks = _blocks(reply) | {heading: found.get(key) for heading, found in notes.items()}
        more: dict[str, object] = {
            "sample": None if reply["sample"] is None else reply["sample"] + 1,
            "tags": [name.replace("_", " ") for name in ("cut_off", "truncated", "stale") if reply[name]],
            "changed": int(key in extras.changed),
            "blocks": [[pool.add(heading), pool.add(text)] for heading, text in blocks.items() if text],
        }
        # A stale reply may point into another text than the item now has.
        if (task := extras.span_tasks.get(row["task"])) and row["question"] is not None and not reply["stale"]:
            response = Response(output, Status(reply["status"]), detail=json.loads(reply["detail"] or "{}"))
            if marked := task.marked(Item(row["item_id"], "", row["question"], row["answer"]), response):
                more["pieces"] = [[pool.add(piece.text), piece.marks, pool.add(piece.title)] for piece in marked.pieces]
                answer, output = marked.answer, marked.reply
        verdicts = {
            protocol: [pool.add(read), _rounded(score), int(bool(unreadable))]
            for protocol, read, score, unreadable in reply["verdicts"] or ()
        }
        replies.append(
            [
                pool.add(reply["model"]),
                reply["mode"],
                prompts[reply["model"], reply["mode"]],
                pool.add(output),
                pool.add("refused" if reply["refused"] else reply["status"]),
                *(verdicts.get(protocol, 0) for protocol in ("official", "corrected")),
                {name: value for name, value in more.items() if value} or 0,
            ]
        )
    facts = [
        pool.add(f"{name}: {value if isinstance(value, str) else json.dumps(value)}")
        for name, value in json.loads(row["metadata"] or "{}").items()
        if (where, name) in extras.columns and value is not None
    ]
    texts = where, row["item_id"], row["question"], answer
    return [*map(pool.add, texts), [*map(pool.add, row["options"] or ())], row["flags"] or [], facts, replies]


def _blocks(reply: dict[str, Any]) -> dict[str, str | None]:
    reviewed = reply["reviewed_score"]
    return {
        "Error": reply["error"],
        "The judge's reason": reply["reason"],
        "Review": None if reviewed is None else f"{reviewed:.0f} of 100\n{reply['review_comment'] or ''}".strip(),
        "Reasoning": reply["reasoning"],
    }


def _rounded(score: float | None) -> float | None:
    """To one decimal, but a partial score never becomes 0 or 100, which read as wrong and right."""
    if score is None or not 1e-6 < score < 100 - 1e-6:
        return None if score is None else round(score)
    return min(99.9, max(0.1, round(score, 1)))


def _without_middle(text: str, longest: int) -> str:
    if len(text) <= longest:
        return text
    half = longest // 2
    return f"{text[:half]}\n[… {len(text) - 2 * half:,} characters left out of this report …]\n{text[-half:]}"


def _encoded(value: object) -> str:
    # Without a `<`, no reply can end the script element that holds it.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
