"""Transcript files to the tables `turns` and `cases`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
from pydantic import TypeAdapter

from legal_assets.core.errors import InputError, Problem
from legal_assets.core.hashing import fingerprint
from legal_assets.core.progress import progress
from legal_assets.files.text import read_text
from legal_assets.store.partitions import Draft, Key
from legal_assets.store.problems import problem_table
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store
from legal_assets.tasks.base import Source
from legal_assets.tasks.scotus import versions
from legal_assets.tasks.scotus.transcripts.cases import Case, assemble_cases
from legal_assets.tasks.scotus.transcripts.oyez_json import CaseFile, read_case_file
from legal_assets.tasks.scotus.transcripts.reading import (
    CASE_FILE_KIND,
    TRANSCRIPT_KINDS,
    case_file_beside,
    note_beside,
    read_transcript,
)
from legal_assets.tasks.scotus.transcripts.transcript import Transcript, Turn
from legal_assets.tasks.stored import stored_sources

# Each file's own parse, so that a new file costs one parse and a spoiled one loses nothing. No catalog table has it.
_PARSED_FILES = "parsed_files"
_AS_JSON = TypeAdapter(Transcript)

Content = TypeVar("Content")


def transcript_sources(store: Store) -> list[Source]:
    return [source for source in stored_sources(store) if source.kind in TRANSCRIPT_KINDS]


def _backgrounds(sources: Sequence[Source], problems: list[Problem]) -> tuple[list[CaseFile], dict[Path, str]]:
    """The case files, and the background text beside each transcript that has one."""

    def read_each(paths: Iterable[Path | None], read: Callable[[Path], Content]) -> dict[Path | None, Content]:
        contents: dict[Path | None, Content] = {}
        for path in dict.fromkeys(filter(None, paths)):
            try:
                contents[path] = read(path)
            except InputError as error:
                problems.append(error.problem)
        return contents

    transcripts = [source.path for source in sources if source.kind in TRANSCRIPT_KINDS]
    given = [source.path for source in sources if source.kind == CASE_FILE_KIND]
    case_files = read_each([*given, *map(case_file_beside, transcripts)], read_case_file)
    note_paths = {path: note_beside(path) for path in transcripts}
    texts = read_each(note_paths.values(), lambda path: " ".join(read_text(path).split()))
    return list(case_files.values()), {path: texts[note] for path, note in note_paths.items() if texts.get(note)}


def dialogues_fingerprint(store: Store) -> str:
    problems: list[Problem] = []
    case_files, notes = _backgrounds(stored_sources(store), problems)
    return fingerprint(versions.PARSER.value, transcript_sources(store), case_files, list(notes.items()), problems)


def stored_transcripts(store: Store) -> dict[Path, Transcript]:
    """Each current case's transcript, by the file of its first hearing."""
    partition = store.get("dialogues")
    if partition is None:
        return {}
    turns: dict[str, list[Turn]] = {}
    for row in store.rows(partition, "turns"):
        turn = Turn(row["speaker"], row["role"], row["conversation_id"], row["text"])
        turns.setdefault(row["case_id"], []).append(turn)
    return {
        Path(case["source"]): Transcript(
            case["case_id"],
            case["docket"],
            case["argued"],
            tuple(turns[case["case_id"]]),
            background=case["background"],
            conversation_rule=case["conversation_rule"],
        )
        for case in store.rows(partition, "cases")
    }


def _parse_files(store: Store, problems: list[Problem]) -> list[dict[str, Any]]:
    stored, sources = store.get("dialogues"), transcript_sources(store)
    earlier = {row["path"]: row for row in store.rows(stored, _PARSED_FILES)} if stored else {}
    rows = []
    with progress("transcripts", len(sources), "files") as advance:
        for source in sources:
            stamp, row = fingerprint(versions.PARSER.value, source.sha256), earlier.get(str(source.path))
            if row is None or row["stamp"] != stamp:
                try:
                    row = {
                        "path": str(source.path),
                        "stamp": stamp,
                        "json": _AS_JSON.dump_json(read_transcript(source.path)),
                    }
                except InputError as error:
                    problems.append(error.problem)
            rows += [row] if row else []
            advance(1)
    return rows


def _case_row(case: Case) -> dict[str, Any]:
    transcript = case.transcript
    return {
        "case_id": transcript.case,
        "docket": transcript.docket,
        "argued": transcript.argued,
        "hearings": len(case.sources),
        "turns": len(transcript.turns),
        "conversations": transcript.turns[-1].conversation_id,
        "conversation_rule": transcript.conversation_rule,
        "background": transcript.background,
        "source": str(case.sources[0]),
    }


def build_dialogues(store: Store) -> Draft:
    wanted = dialogues_fingerprint(store)
    problems: list[Problem] = []
    files = _parse_files(store, problems)
    parsed = [(Path(row["path"]), _AS_JSON.validate_json(row["json"])) for row in files]
    problems += [Problem(str(path), cause, warning=True) for path, each in parsed for cause in each.warnings]
    cases = assemble_cases(parsed, *_backgrounds(stored_sources(store), problems))
    turn_rows = (
        {"case_id": case.transcript.case, "turn_index": index, **asdict(turn)}
        for case in cases
        for index, turn in enumerate(case.transcript.turns)
    )
    tables = {
        "turns": build_table("turns", turn_rows),
        "cases": build_table("cases", map(_case_row, cases)),
        "problems": problem_table(problems),
        _PARSED_FILES: pa.Table.from_pylist(files),
    }
    return Draft("dialogues", Key(), wanted, tables)
