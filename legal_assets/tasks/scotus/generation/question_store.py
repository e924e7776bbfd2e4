"""Transcripts to question files in the home, which are then read like any other question file."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from legal_assets.core.atomic import replacing
from legal_assets.core.errors import InputError, Problem
from legal_assets.core.hashing import fingerprint
from legal_assets.core.progress import progress
from legal_assets.files.json_files import read_json
from legal_assets.store.partitions import Draft, Key
from legal_assets.store.problems import problem_table
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store
from legal_assets.tasks.hooks import GENERATED_QUESTIONS, Ask, Recipe
from legal_assets.tasks.scotus.dialogues import stored_transcripts
from legal_assets.tasks.scotus.generation.generator import Generator, GeneratorFailure
from legal_assets.tasks.scotus.kinds import INTENTION, KINDS, PREDICTION, Kind
from legal_assets.tasks.scotus.transcripts.transcript import Transcript
from legal_assets.tasks.stored import shows_sample

_NAMES_SHOWN = 3


def _generator(recipe: Recipe, kind: Kind, ask: Ask) -> Generator | None:
    if (backend := recipe.backend) is None or not (kind is INTENTION or recipe.write_distractors):
        return None
    return Generator(backend.spec.name, partial(ask, backend), recipe.max_tokens)


@dataclass
class _Outcome:
    problems: list[Problem] = field(default_factory=list)
    # The rows of those that gave no question, and so no file.
    empty: list[dict[str, Any]] = field(default_factory=list)


def build_generated_questions(store: Store, recipe: Recipe, ask: Ask) -> Draft:
    given = (each for path, each in stored_transcripts(store).items() if recipe.is_given(path))
    transcripts = [each for each in given if not recipe.cases or each.case in recipe.cases]
    kinds = [kind for task, kind in KINDS.items() if not recipe.tasks or task in recipe.tasks]
    outcome = _Outcome(list(_gaps(transcripts, kinds, recipe)))
    with store.home.lock("generation"):
        _remove_orphans(store)
        # The model-free tasks go first, so that a generator that fails costs none of them.
        for kind in sorted(kinds, key=lambda kind: kind is INTENTION):
            if kind is not INTENTION or recipe.backend:
                _generate_task(_folder(store), kind, transcripts, recipe, ask, outcome)
        return _summary(store, outcome)


def drop_orphaned_questions(store: Store) -> bool:
    """Remove the questions of cases whose transcript is gone, and say whether there were any."""
    if not any(_orphans(store)):
        return False
    with store.home.lock("generation"):
        _remove_orphans(store)
    return True


def summary_of_questions(store: Store) -> Draft:
    return _summary(store, _Outcome())


def _folder(store: Store) -> Path:
    return store.home.generated(sample=shows_sample(store))


def _files(store: Store) -> list[Path]:
    return [path for kind in KINDS.values() for path in sorted((_folder(store) / kind.folder).glob("*.json"))]


def _orphans(store: Store) -> list[Path]:
    files, dialogues = _files(store), store.get("dialogues")
    if not files or dialogues is None:
        return []
    cases = [row["case_id"] for row in store.rows(dialogues, "cases", ["case_id"])]
    wanted = {kind.file_path(case).name for case in cases for kind in KINDS.values()}
    return [path for path in files if path.name not in wanted]


def _remove_orphans(store: Store) -> None:
    for path in _orphans(store):
        path.unlink(missing_ok=True)


def _gaps(transcripts: Sequence[Transcript], kinds: Sequence[Kind], recipe: Recipe) -> Iterator[Problem]:
    if INTENTION in kinds and not recipe.backend:
        yield Problem(
            INTENTION.task, "was not generated, because it needs a model: add --generator MODEL", warning=True
        )
    if bare := [each.case for each in transcripts if not each.background]:
        cause = "no background, so mode 1 shows only the question. Put the Oyez case file or a .txt beside a transcript"
        yield Problem(_named(bare), cause, warning=True)


def _named(cases: Sequence[str]) -> str:
    others = len(cases) - _NAMES_SHOWN
    return "; ".join(cases[:_NAMES_SHOWN]) + (f" and {others} more" if others > 0 else "")


def _generate_task(
    folder: Path, kind: Kind, transcripts: Sequence[Transcript], recipe: Recipe, ask: Ask, outcome: _Outcome
) -> None:
    from legal_assets.tasks.scotus.generation.questions import generation_version

    generator, without = _generator(recipe, kind, ask), []
    model = (generator.name, recipe.backend.identity(), recipe.max_tokens) if generator and recipe.backend else None
    settings = fingerprint(generation_version(), kind, recipe.seed, recipe.limit, model)
    with progress(kind.task, len(transcripts), "cases") as advance:
        for transcript in transcripts:
            path = folder / kind.file_path(transcript.case)
            stamp = fingerprint(settings, transcript.case, transcript.background, transcript.turns)
            if _stats(path).get("fingerprint") != stamp:
                try:
                    row = _write_case(path, kind, transcript, recipe, generator, stamp)
                except GeneratorFailure as failure:
                    cause = f"stopped at {transcript.case}, and the next call goes on from there: {failure}"
                    outcome.problems.append(Problem(kind.task, cause))
                    break
                if not row["questions"]:
                    outcome.empty.append(row)
                    without.append(transcript.case)
            advance(1)
    if without:
        need = "four real questions by one named justice" if kind is PREDICTION else "enough legal phrases"
        reason = "none of the generator's was kept" if kind is INTENTION else f"it takes {need}"
        outcome.problems.append(Problem(kind.task, f"no question for {_named(without)}: {reason}", warning=True))


def _write_case(
    path: Path, kind: Kind, transcript: Transcript, recipe: Recipe, generator: Generator | None, stamp: str
) -> dict[str, Any]:
    from legal_assets.tasks.scotus.generation.argument import Argument
    from legal_assets.tasks.scotus.generation.questions import generate_questions

    made = generate_questions(kind, Argument(transcript), recipe.seed, recipe.limit, generator)
    row = {
        "task": kind.task,
        "case_id": transcript.case,
        "seed": recipe.seed,
        "questions": made.count,
        "generator": generator.name if generator else None,
        "kept": made.written if generator else None,
        "rejected": dict(made.rejected) if generator else None,
    }
    if made.count:
        with replacing(path) as scratch:
            document = made.document | {"generation_stats": row | {"fingerprint": stamp}}
            scratch.write_text(json.dumps(document, indent=1, ensure_ascii=False), encoding="utf-8")
    else:
        path.unlink(missing_ok=True)
    return row


def _stats(path: Path) -> Mapping[str, Any]:
    """Each file says what it was made from, so a call that is killed loses only the current case."""
    try:
        document = read_json(path) if path.exists() else None
    except InputError:
        return {}
    stats = document.get("generation_stats") if isinstance(document, dict) else None
    return stats if isinstance(stats, dict) else {}


def _summary(store: Store, outcome: _Outcome) -> Draft:
    columns = ("task", "case_id", "seed", "questions", "generator", "kept")
    rows = [
        {name: stats.get(name) for name in columns}
        | {"rejected": json.dumps(stats.get("rejected")) if stats.get("generator") else None}
        for stats in [*filter(None, map(_stats, _files(store))), *outcome.empty]
    ]
    tables = {GENERATED_QUESTIONS: build_table(GENERATED_QUESTIONS, rows), "problems": problem_table(outcome.problems)}
    return Draft(GENERATED_QUESTIONS, Key(), fingerprint(rows, outcome.problems), tables)
