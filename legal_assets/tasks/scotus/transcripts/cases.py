"""Parsed files to cases: one text for each hearing, a case's hearings in order, and the case's own background."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import TypeVar

from legal_assets.scoring.words import words
from legal_assets.tasks.scotus.transcripts.oyez_json import CaseFile
from legal_assets.tasks.scotus.transcripts.transcript import Transcript, Turn, spoken_dockets

_BEST_TEXT_FIRST = ("oyez_json", "oyez_print", "court_pdf")
_OPENING_WORDS = 600
_PHRASE_WORDS = 5
# Two transcriptions of one hearing share most phrases, and two hearings of one case very few.
_SHARED_PHRASES = 0.4

Parsed = tuple[Path, Transcript]
Member = TypeVar("Member")


@dataclass(frozen=True, slots=True)
class Case:
    transcript: Transcript
    # The file whose text is used, for each hearing.
    sources: tuple[Path, ...]


def assemble_cases(parsed: Sequence[Parsed], case_files: Sequence[CaseFile], notes: Mapping[Path, str]) -> list[Case]:
    """`notes` holds the background texts that lie beside transcript files."""
    hearings = _groups(parsed, _same_hearing)
    files = [next(filter(None, (_case_file(each, case_files) for _, each in copies)), None) for copies in hearings]

    def same_case(one: int, other: int) -> bool:
        if files[one] and files[other]:
            return files[one] == files[other]
        return any(_same_docket(a, b) for _, a in hearings[one] for _, b in hearings[other])

    cases: dict[str, Case] = {}
    for members in _groups(range(len(hearings)), same_case):
        case_file = next(filter(None, (files[index] for index in members)), None)
        case = _case([hearings[index] for index in members], case_file, notes)
        name, copy = case.transcript.case, 1
        while name in cases:
            copy += 1
            name = f"{case.transcript.case} ({copy})"
        cases[name] = replace(case, transcript=replace(case.transcript, case=name))
    return list(cases.values())


def _groups(members: Sequence[Member], belong_together: Callable[[Member, Member], bool]) -> list[list[Member]]:
    groups: list[list[Member]] = []
    for member in members:
        if group := next((each for each in groups if any(belong_together(member, other) for other in each)), None):
            group.append(member)
        else:
            groups.append([member])
    return groups


def _opening_phrases(transcript: Transcript) -> set[tuple[str, ...]]:
    opening = words(" ".join(turn.text for turn in transcript.turns[:40]))[:_OPENING_WORDS]
    return {tuple(opening[start : start + _PHRASE_WORDS]) for start in range(max(1, len(opening) - _PHRASE_WORDS))}


def _same_hearing(first: Parsed, second: Parsed) -> bool:
    """Decided by the words, because sources file a consolidated case under different dockets."""
    one, other = first[1], second[1]
    if one.argued and other.argued and one.argued != other.argued:
        return False
    if one.origin == other.origin and one.docket and other.docket and one.docket != other.docket:
        return one.turns == other.turns
    phrases, others = _opening_phrases(one), _opening_phrases(other)
    return len(phrases & others) >= _SHARED_PHRASES * min(len(phrases), len(others))


def _same_docket(one: Transcript, other: Transcript) -> bool:
    # Before 1971, docket numbers began again each term.
    return (
        one.docket is not None and one.docket == other.docket and (not one.docket.isdigit() or one.case == other.case)
    )


def _case_file(transcript: Transcript, case_files: Sequence[CaseFile]) -> CaseFile | None:
    dockets = {transcript.docket, *spoken_dockets(transcript.turns)[:1]}
    by_hearing = (file for file in case_files if transcript.hearing_id in file.hearing_ids)
    by_docket = (
        file
        for file in case_files
        if any(
            docket in dockets and (not docket.isdigit() or _in_term(transcript.argued, file)) for docket in file.dockets
        )
    )
    return next(by_hearing, None) or next(by_docket, None)


def _in_term(argued: date | None, file: CaseFile) -> bool:
    return argued is not None and file.term == argued.year - (argued.month < 9)


def _best(copies: Sequence[Parsed]) -> Parsed:
    """The copy that names the most speakers; of equals, the cleanest kind, and then the one given last."""

    def badness(copy: Parsed) -> tuple[float, int]:
        turns = copy[1].turns
        return round(sum(turn.is_anonymous for turn in turns) / len(turns), 1), _BEST_TEXT_FIRST.index(copy[1].origin)

    return min(reversed(copies), key=badness)


def _case(hearings: Sequence[Sequence[Parsed]], case_file: CaseFile | None, notes: Mapping[Path, str]) -> Case:
    chosen = sorted(map(_best, hearings), key=lambda each: (each[1].argued or date.max, each[1].hearing))
    turns: list[Turn] = []
    for _, hearing in chosen:
        before = turns[-1].conversation_id if turns else 0
        turns += [replace(turn, conversation_id=before + turn.conversation_id) for turn in hearing.turns]
    copies = [copy for hearing in hearings for copy in hearing]
    first = chosen[0][1]
    # The published question files are named after the prints, so a print's name comes first.
    printed = next((each.case for _, each in copies if each.origin == "oyez_print"), None)
    note = next((notes[path] for path, _ in copies if path in notes), None)
    transcript = replace(
        first,
        case=printed or (case_file.name if case_file else first.case),
        turns=tuple(turns),
        background=(case_file.facts if case_file else None) or note,
    )
    return Case(transcript, tuple(path for path, _ in chosen))
