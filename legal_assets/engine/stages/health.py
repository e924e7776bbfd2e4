"""A result's health: signs that a low score comes from the set-up and not from the model."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from legal_assets.core.records import Form, Status
from legal_assets.models.openai.room import MAY_BE_REASONING
from legal_assets.scoring.reasoning import split_reasoning
from legal_assets.store.facts import Health
from legal_assets.store.partitions import Partition
from legal_assets.store.store import Store
from legal_assets.tasks.base import Task

OVERLAP_ONLY = "The score is word overlap, which cannot tell a right answer from a wrong one. Add --judge MODEL."

KINDS = ("cut_off", "refused", "unreadable", "truncated", "failed")

FEW = 0.05
_MANY_UNREADABLE = 0.2
_NEARLY_ALL = 0.9
# Among fewer answers, one letter can prevail by chance.
_ENOUGH_ANSWERS = 10


@dataclass(frozen=True)
class _Finding:
    message: str
    sound: bool = True
    fails: bool = False


def health_of(store: Store, scores: Partition, task: Task) -> Health:
    counts, letters = _count(store, scores)
    total = counts["replies"] or 1
    # A baseline has no settings to correct, and imported outputs cannot be asked again.
    is_model = scores.asking.identity["backend"] not in ("baseline", "imported")
    findings = [*_findings(counts, total, task, scores), *_one_letter(letters, task)] if is_model else []
    findings += [*_grading(scores, task), *_sources(store, scores, task)]
    return Health(
        counts={kind: int(counts[kind]) for kind in (*KINDS, "replies")},
        shares={kind: counts[kind] / total for kind in KINDS},
        message=" ".join(each.message for each in findings) or None,
        sound=all(each.sound for each in findings),
        fails=any(each.fails for each in findings),
        lacks_only_a_judge=[each.message for each in findings if not each.sound] == [OVERLAP_ONLY],
    )


def _count(store: Store, scores: Partition) -> tuple[Counter[str], Counter[str]]:
    name = ("item_id", "mode", "sample")
    # The corrected protocol's verdict counts where there is one, as it reads more ways of giving an answer.
    rows = sorted(store.rows(scores, "scores", [*name, "protocol", "predicted", "unreadable"]), key=_is_corrected)
    verdicts = {tuple(map(row.get, name)): row for row in rows}
    counts: Counter[str] = Counter()
    for row in store.rows(scores, "outputs", [*name, "status", "truncated", "cut_off", "refused", "output", "detail"]):
        unreadable = bool(verdicts.get(tuple(map(row.get, name)), {}).get("unreadable"))
        only_thought = bool(row["cut_off"]) and not split_reasoning(row["output"])[1].strip()
        counts.update(
            replies=1,
            failed=row["status"] == Status.FAILED,
            truncated=bool(row["truncated"]),
            refused=bool(row["refused"]),
            cut_off=bool(row["cut_off"]),
            unreadable=unreadable and not row["refused"],
            only_thought=only_thought,
            may_be_thought=bool(row["cut_off"]) and MAY_BE_REASONING in json.loads(row["detail"] or "{}"),
            ran_out=only_thought or (unreadable and bool(row["cut_off"])),
            ended_unread=unreadable and not (row["refused"] or row["cut_off"]),
        )
    return counts, Counter(row["predicted"] for row in verdicts.values() if row["predicted"])


def _is_corrected(row: dict[str, Any]) -> bool:
    return bool(row["protocol"] == "corrected")


def _findings(counts: Counter[str], total: int, task: Task, scores: Partition) -> Iterator[_Finding]:
    def many(kind: str, limit: float = FEW) -> str | None:
        return f"{counts[kind]} of {total}" if counts[kind] > limit * total else None

    if share := many("only_thought"):
        advice = "Raise --max-tokens, or `reasoning_tokens` in the model's settings in models.yaml."
        yield _Finding(
            f"{share} replies used up their tokens while thinking, and gave no answer. {advice}", False, True
        )
    elif share := many("may_be_thought"):
        advice = (
            "In models.yaml, set `reasoning_tokens` to 16384 if the model reasons. "
            "If it does not, set it to 0, or raise --max-tokens."
        )
        is_sound = task.has_official_limits
        yield _Finding(
            f"{share} replies were cut off, and may be unfinished reasoning with no marker. {advice}",
            is_sound,
            not is_sound and task.form in (Form.CHOICE, Form.LABEL),
        )
    elif share := many("ran_out"):
        yield _Finding(f"{share} replies were cut off before an answer. Raise --max-tokens.", task.has_official_limits)
    elif task.form is not Form.CHOICE and task.form is not Form.LABEL and (share := many("cut_off")):
        yield _Finding(f"{share} replies were cut off, and are scored as they stand. Raise --max-tokens.")
    if share := many("refused"):
        yield _Finding(
            f"{share} requests were refused, and count as wrong. A --system prompt that explains the task may help."
        )
    if share := many("ended_unread", _MANY_UNREADABLE):
        query = "legal-assets sql 'FROM unreadable_replies'"
        yield _Finding(
            f"No answer could be read in {share} replies. See them with {query}, and try --fewshot or --prompt."
        )
    if share := many("truncated"):
        # What a server leaves out is not known. A local model keeps the instruction, the question and the options.
        by_server = scores.asking.paid and not task.has_official_limits
        advice = (
            "Raise the server's context size (OLLAMA_CONTEXT_LENGTH for Ollama), and run again."
            if by_server
            else "Use a model with a longer context."
        )
        yield _Finding(f"{share} prompts were too long, and lost part of their text. {advice}", not by_server)


def _grading(scores: Partition, task: Task) -> Iterator[_Finding]:
    if task.needs_judge and scores.grading is None:
        yield _Finding(OVERLAP_ONLY, sound=False)
    elif (grading := scores.grading) and grading.ungraded:
        share = f"{grading.ungraded} of {grading.answers} answers are ungraded and left out of the score"
        advice = "The next run asks the judge again, or choose another with --judge."
        yield _Finding(f"{share}. The first cause: {grading.first_cause}. {advice}", sound=False, fails=True)


def _sources(store: Store, scores: Partition, task: Task) -> Iterator[_Finding]:
    rows = store.rows(scores, "retrieved", ["item_id", "rank", "problem"])
    if faults := [row for row in rows if row["problem"]]:
        first, is_scored = faults[0], task.form is Form.SOURCES
        effect = ", which count as not relevant" if is_scored else ""
        yield _Finding(
            f"{len({row['item_id'] for row in faults})} items have sources that cannot be checked{effect}. "
            f"The first is {first['item_id']!r}: {first['problem']}. The table `retrieved` has them all.",
            sound=not is_scored,
            fails=is_scored,
        )


def _one_letter(letters: Counter[str], task: Task) -> Iterator[_Finding]:
    if task.form is Form.CHOICE and letters.total() >= _ENOUGH_ANSWERS:
        ((letter, count),) = letters.most_common(1)
        if count >= _NEARLY_ALL * letters.total():
            advice = "Check with --rotations, or try --method generate."
            yield _Finding(
                f"{count} of {letters.total()} answers are {letter}, so the model may ignore the options. {advice}"
            )
