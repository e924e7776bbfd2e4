"""One item with every model's answer, in the form that templates/items.js reads."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cache
from typing import Any

from legal_assets.analysis.pairing import changed_items, question_groups
from legal_assets.analysis.report.evidence import Library, Line, Row, evidence_of, expected_passages, plain
from legal_assets.analysis.report.marking import Stretch
from legal_assets.analysis.report.pool import TextPool
from legal_assets.analysis.report.source import Source
from legal_assets.core.records import Document, Form, Item, Response, Status
from legal_assets.scoring.intervals import NO_SPREAD
from legal_assets.scoring.ppi import CLOSE
from legal_assets.store.partitions import Key
from legal_assets.store.prompts import pieces_of
from legal_assets.tasks.custom.turns import as_text
from legal_assets.tasks.registry import benchmarks
from legal_assets.tasks.stored import stored_documents, task_of

# The model, task, split and item id.
AnswerKey = tuple[str, str, str, str]
# In points of 100, the largest gap at which judge and reviewer agree.
MOST_AGREEING_GAP = 100 * CLOSE + NO_SPREAD
DISAGREE = "judge and reviewer disagree"

# The others follow from the score.
_NAMED_OUTCOMES = ("missed", "invented", "rightly absent")
_SAME_AS_OFFICIAL = 1
_EDITED_DOCUMENT = "[A document that has since been changed or removed.]"


class ItemWriter:
    def __init__(
        self,
        source: Source,
        pool: TextPool,
        columns: Set[tuple[str, str]],
        notes: Mapping[str, Mapping[AnswerKey, str]],
        evidence_rows: Mapping[AnswerKey, Mapping[str, Sequence[Row]]],
    ) -> None:
        self._store, self._pool, self._columns = source.store, pool, columns
        self._notes, self._evidence_rows = notes, evidence_rows
        known = {each.key.task: each for each in source.results if each.dataset.benchmark in benchmarks()}
        # The tasks whose answers are marked in their text.
        self.span_tasks = {name: task for name, each in known.items() if (task := task_of(each)).form is Form.SPANS}
        self._changed = set(changed_items(source.store))
        self._groups = question_groups(source.store, source.results)
        self._documents = cache(self._read_documents)

    def items(self, row: Row) -> Iterator[list[object]]:
        """Several where imported outputs in the same place answer different questions."""
        groups = defaultdict(list)
        for reply in sorted(row["replies"], key=lambda each: (each["model"], each["mode"] or 0, each["sample"] or 0)):
            groups[self._groups.get((reply["model"], row["task"], row["split"], row["item_id"]))].append(reply)
        return (self._item(row, replies) for replies in groups.values())

    def _read_documents(self, task: str, split: str) -> tuple[dict[str, Document], dict[str, Document]]:
        """By id and by name."""
        items = self._store.get("items", Key(task, split))
        by_id = stored_documents(self._store, items) if items else {}
        return by_id, {each.name: each for each in by_id.values()}

    def _item(self, row: Row, replies: Sequence[Row]) -> list[object]:
        add, where = self._pool.add, f"{row['task']}/{row['split']}"
        by_id, named = self._documents(row["task"], row["split"])
        library = Library([by_id[each] for each in row["document_ids"] or () if each in by_id], named)
        askers = {(reply["model"], reply["mode"]) for reply in replies}
        prompts: dict[tuple[str, int | None], tuple[int | None, ...]] = {}
        for each in sorted(row["prompts"], key=lambda each: each["prompt"] or ""):
            if not askers.isdisjoint(each["askers"]):
                prompts |= dict.fromkeys(each["askers"], tuple(self._prompt(each["prompt"] or "", by_id)))
        metadata, right_answer, answers = json.loads(row["metadata"] or "{}"), row["answer"], []
        for reply in replies:
            output, more = reply["output"], self._more(row, reply, Library() if reply["stale"] else library)
            # A stale reply may point into another text than the item now has.
            if (task := self.span_tasks.get(row["task"])) and row["question"] is not None and not reply["stale"]:
                response = Response(output, Status(reply["status"]), detail=json.loads(reply["detail"] or "{}"))
                if spans := task.marked(Item(row["item_id"], "", row["question"], row["answer"]), response):
                    more["pieces"] = self._marked([Stretch(each.text, each.marks, each.title) for each in spans.pieces])
                    right_answer, output = spans.answer, spans.reply
            verdicts = {
                protocol: [add(read), _rounded(score), int(bool(unreadable))]
                for protocol, read, score, unreadable in reply["verdicts"] or ()
            }
            official, corrected = (verdicts.get(protocol, 0) for protocol in ("official", "corrected"))
            answers.append(
                [
                    add(reply["model"]),
                    reply["mode"],
                    prompts.get((reply["model"], reply["mode"]), []),
                    add(output),
                    add("refused" if reply["refused"] else reply["status"]),
                    official,
                    _SAME_AS_OFFICIAL if corrected == official else corrected,
                    {name: value for name, value in more.items() if value} or 0,
                ]
            )
        facts = [
            add(f"{name}: {value if isinstance(value, str) else json.dumps(value)}")
            for name, value in metadata.items()
            if (where, name) in self._columns and value is not None
        ]
        cell: object = 0
        if row["context"] is not None:
            passages = expected_passages(row["answer"], row["context"], library.own, search=not row["calm"])
            cell = [add(metadata["document"]), add(metadata["field"]), self._lines(list(passages))]
        texts = where, row["item_id"], row["question"], right_answer
        return [*map(add, texts), [*map(add, row["options"] or ())], row["flags"] or [], facts, cell, answers]

    def _prompt(self, prompt: str, documents: Mapping[str, Document]) -> Iterator[int | None]:
        for piece, is_id in pieces_of(prompt):
            if is_id and piece in documents:
                yield self._pool.add_document(documents[piece].text)
            else:
                yield self._pool.add(_EDITED_DOCUMENT if is_id else piece)

    def _more(self, row: Row, reply: Row, library: Library) -> dict[str, object]:
        add, key, sample = self._pool.add, (reply["model"], row["task"], row["split"], row["item_id"]), reply["sample"]
        read, score = next((each[1:3] for each in reply["verdicts"] or () if each[0] == "official"), (None, None))
        own = {
            table: [each for each in rows if (each.get("sample", sample) or 0) == (sample or 0)]
            for table, rows in self._evidence_rows.get(key, {}).items()
        }
        found = evidence_of(reply["output"] or "", read, own, library, is_sampled=sample is not None)
        found.tags |= {name.replace("_", " ") for name in ("cut_off", "truncated", "stale") if reply[name]}
        if (reviewed := reply["reviewed"]) is not None:
            found.tags |= {"reviewed", *[DISAGREE] * (reply["judged"] and abs(reviewed - score) > MOST_AGREEING_GAP)}
        # In a review table, an empty reply says that the contract has no such value.
        says_absent = row["calm"] is not None and reply["status"] == Status.UNANSWERED and not reply["cut_off"]
        texts = {"Error": None if says_absent else reply["error"], "The reviewer's comment": reply["review_comment"]}
        texts |= {heading: notes.get(key) for heading, notes in self._notes.items()} | {"Reasoning": reply["reasoning"]}
        blocks = found.blocks | {heading: [Line(text=plain(text))] for heading, text in texts.items() if text}
        turns = reply["messages"] and as_text((each["role"], each["content"]) for each in reply["messages"])
        # Each is left out where it is 0, and so a text's number is given in a list.
        return {
            "sample": None if sample is None else sample + 1,
            "tags": sorted(found.tags),
            "changed": int(key in self._changed),
            "outcome": reply["outcome"] in _NAMED_OUTCOMES and reply["outcome"],
            "judged": int(bool(reply["judged"])),
            "reviewed": reviewed is not None and [_rounded(reviewed)],
            "marked": self._marked(found.marked_reply(reply["output"])),
            "system": reply["system"] and [add(reply["system"])],
            "turns": turns and [add(turns)],
            "blocks": [[add(heading), self._lines(lines)] for heading, lines in blocks.items()],
        }

    def _lines(self, lines: Sequence[Line]) -> list[list[object]]:
        add = self._pool.add
        return [[line.tone, add(line.badge), add(line.caption), self._marked(line.text)] for line in lines]

    def _marked(self, stretches: Sequence[Stretch]) -> list[Any]:
        add = self._pool.add
        return [[add(text), marks, add(title)] if marks else [add(text)] for text, marks, title in stretches]


def _rounded(score: float | None) -> float | None:
    """To one decimal, but a partial score never becomes 0 or 100, which read as wrong and right."""
    if score is None or not 1e-6 < score < 100 - 1e-6:
        return None if score is None else round(score)
    return min(99.9, max(0.1, round(score, 1)))
