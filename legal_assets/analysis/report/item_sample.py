"""As many items as fit into the report, each with every model's prompt, reply and verdict."""

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from legal_assets.analysis.report.source import Source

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
    replies AS (
        SELECT task, split, item_id, any_value(question) AS question, any_value(options) AS options,
               any_value(answer) AS answer, any_value(flags) AS flags,
               list((model, mode, output, status, predicted, score, corrected_predicted, corrected_score)) AS replies
        FROM answers SEMI JOIN chosen USING (task, split, item_id) GROUP BY task, split, item_id
    )
    FROM chosen JOIN prompts USING (task, split, item_id) JOIN replies USING (task, split, item_id)
    ORDER BY turn, task, split
"""
_ASKED = "SELECT task, split, count(DISTINCT item_id) AS items FROM outputs GROUP BY ALL ORDER BY ALL"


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


def sample_items(source: Source, most_bytes: int) -> ItemSample:
    sample = ItemSample(asked={(row["task"], row["split"]): row["items"] for row in source.rows(_ASKED)})
    pool, items = _TextPool(), []
    item_bytes = lines = texts = 0
    for row in source.stream(_ITEMS, [MOST_ANSWERS]) if most_bytes else ():
        item = _encoded(_item(row, pool))
        item_bytes += len(item.encode()) + 1
        if item_bytes + pool.bytes > most_bytes:
            break
        items.append(item)
        sample.shown[row["task"], row["split"]] += 1
        lines, texts, sample.shortened_texts = len(pool.lines), len(pool.texts), pool.shortened
    parts = {"lines": pool.lines[:lines], "texts": pool.texts[:texts], "items": items}
    sample.data = "{" + ",".join(f'"{name}":[{",".join(values)}]' for name, values in parts.items()) + "}"
    return sample


def _item(row: dict[str, Any], pool: _TextPool) -> list[object]:
    prompts: dict[tuple[str, int | None], int | None] = {}
    for each in sorted(row["prompts"], key=lambda each: each["prompt"] or ""):
        prompts |= dict.fromkeys(each["askers"], pool.add(each["prompt"], LONGEST_PROMPT))
    replies = [
        [
            pool.add(model),
            mode,
            prompts[model, mode],
            *map(pool.add, (output, status, predicted, corrected_predicted)),
            *map(_rounded, (score, corrected_score)),
        ]
        for model, mode, output, status, predicted, score, corrected_predicted, corrected_score in sorted(
            row["replies"], key=lambda reply: (reply[0], reply[1] or 0)
        )
    ]
    texts = f"{row['task']}/{row['split']}", row["item_id"], row["question"], row["answer"]
    return [*map(pool.add, texts), [*map(pool.add, row["options"] or ())], row["flags"] or [], replies]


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
