"""Transcript files to the tables `turns` and `cases`."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from legal_assets.core.errors import InputError, Problem
from legal_assets.core.hashing import code_version, fingerprint
from legal_assets.core.progress import progress
from legal_assets.pipeline.stages.problems import problem_table
from legal_assets.pipeline.stages.sources import stored_sources
from legal_assets.store.partitions import Draft, Key
from legal_assets.store.schema import build_table
from legal_assets.store.store import Store
from legal_assets.tasks.base import Source
from legal_assets.tasks.scotus.transcripts.reading import TRANSCRIPT_KINDS, one_per_case, read_transcript
from legal_assets.tasks.scotus.transcripts.transcript import Transcript, Turn


def transcript_sources(store: Store) -> list[Source]:
    return [source for source in stored_sources(store) if source.kind in TRANSCRIPT_KINDS]


def _parser_version() -> str:
    return code_version("tasks/scotus/transcripts/*.py", "tasks/scotus/case_names.py")


def dialogues_fingerprint(store: Store) -> str:
    return fingerprint(_parser_version(), transcript_sources(store))


def stored_transcripts(store: Store) -> dict[Path, Transcript]:
    """The current transcripts by their source file."""
    partition = store.get("dialogues")
    if partition is None:
        return {}
    turns: dict[str, list[Turn]] = {}
    for row in store.rows(partition, "turns"):
        turns.setdefault(row["case_id"], []).append(
            Turn(row["speaker"], row["role"], row["conversation_id"], row["text"])
        )
    return {
        Path(case["source"]): Transcript(case["case_id"], case["docket"], case["argued"], tuple(turns[case["case_id"]]))
        for case in store.rows(partition, "cases")
    }


def build_dialogues(store: Store) -> Iterator[Draft]:
    stored, wanted = store.get("dialogues"), dialogues_fingerprint(store)
    if stored and stored.fingerprint == wanted:
        return
    earlier, parsed_before = stored_transcripts(store), stored.meta["parsed"] if stored else {}
    sources = transcript_sources(store)
    transcripts, problems, parsed = [], [], {}
    with progress("transcripts", len(sources), "files") as advance:
        for source in sources:
            stamp, transcript = fingerprint(_parser_version(), source.sha256), earlier.get(source.path)
            try:
                if transcript is None or parsed_before.get(str(source.path)) != stamp:
                    transcript = read_transcript(source.path)
                    problems += [Problem(str(source.path), cause, warning=True) for cause in transcript.warnings]
                if not transcript.warnings:
                    parsed[str(source.path)] = stamp
            except InputError as error:
                problems.append(error.problem)  # A transcript read from it earlier stays.
            transcripts += [(source.path, transcript)] if transcript else []
            advance(1)
    cases, replaced = one_per_case(transcripts)
    turn_rows = (
        {"case_id": transcript.case, "turn_index": index, **asdict(turn)}
        for _, transcript in cases
        for index, turn in enumerate(transcript.turns)
    )
    case_rows = (
        {
            "case_id": transcript.case,
            "docket": transcript.docket,
            "argued": transcript.argued,
            "turns": len(transcript.turns),
            "conversations": transcript.turns[-1].conversation_id,
            "source": str(path),
        }
        for path, transcript in cases
    )
    tables = {
        "turns": build_table("turns", turn_rows),
        "cases": build_table("cases", case_rows),
        "problems": problem_table([*problems, *replaced]),
    }
    yield Draft("dialogues", Key(), wanted, tables, {"parsed": parsed})
