"""The Oyez API's JSON: a case file, and a file for each hearing."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from html import unescape
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from legal_assets.core.errors import InputError
from legal_assets.core.regexes import lazy_regex
from legal_assets.files.json_files import read_json
from legal_assets.tasks.scotus.case_names import case_name
from legal_assets.tasks.scotus.transcripts.transcript import (
    ANONYMOUS_JUSTICE,
    UNKNOWN_SPEAKER,
    Role,
    Transcript,
    dates_in,
    into_conversations,
    normal_docket,
    spoken_dockets,
)

HEARING_FILE_NAME = lazy_regex(r"(?P<case>\d{4}\.(?P<docket>.+?))-t\d+\.json", re.IGNORECASE)

_BLOCK_TAG = lazy_regex(r"</?(?:p|br|div|li|ul|ol|blockquote)\b[^>]*>", re.IGNORECASE)
_TAG = lazy_regex(r"</?[A-Za-z][^>]*>")


class _Office(BaseModel):
    type: str | None = None
    date_start: int | None = None

    def seats_a_justice_on(self, day: date | None) -> bool:
        # Oyez lists a later seat on the Court also for an argument that its holder made as counsel.
        began = (self.date_start or 0) / 86400 + datetime.fromtimestamp(0, UTC).toordinal()
        return self.type == "scotus_justice" and (day is None or not self.date_start or began <= day.toordinal() + 1)


class _Speaker(BaseModel):
    name: str | None = None
    roles: list[_Office | None] | dict[str, _Office | None] | None = None


class _Block(BaseModel):
    text: str | None = None


class _Turn(BaseModel):
    speaker: _Speaker | None = None
    text_blocks: list[_Block] | None = None


class _Section(BaseModel):
    turns: list[_Turn] | None = None


class _Text(BaseModel):
    title: str | None = None
    sections: list[_Section] | None = None


class _Hearing(BaseModel):
    id: int | None = None
    title: str | None = None
    transcript: _Text | None = None


class _Audio(BaseModel):
    id: int | None = None


class _Case(BaseModel, coerce_numbers_to_str=True):
    """`conclusion` is left out on purpose: it gives the outcome away, so it is never even read."""

    name: str
    docket_number: str | None = None
    additional_docket_numbers: list[str] | None = None
    term: str | None = None
    facts_of_the_case: str | None = None
    oral_argument_audio: list[_Audio | None] | None = None


@dataclass(frozen=True, slots=True)
class CaseFile:
    name: str
    dockets: tuple[str, ...]
    term: int | None
    hearing_ids: tuple[int, ...]
    facts: str | None


def is_hearing(document: Mapping[str, Any]) -> bool:
    text = document.get("transcript", "")
    return ("media_file" in document and text is None) or (isinstance(text, dict) and "sections" in text)


def is_case(document: Mapping[str, Any]) -> bool:
    return "docket_number" in document and ("facts_of_the_case" in document or "oral_argument_audio" in document)


Layout = TypeVar("Layout", bound=BaseModel)


def _validated(layout: type[Layout], path: Path, document: object) -> Layout:
    try:
        return layout.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(path, f"is not Oyez JSON: {'.'.join(map(str, first['loc']))}: {first['msg']}") from error


def read_case_file(path: Path) -> CaseFile:
    case = _validated(_Case, path, read_json(path))
    facts = unescape(_TAG.sub("", _BLOCK_TAG.sub(" ", case.facts_of_the_case or "")))
    return CaseFile(
        name=" ".join(case.name.split()),
        dockets=tuple(
            normal_docket(each) for each in (case.docket_number, *(case.additional_docket_numbers or ())) if each
        ),
        term=int(case.term[:4]) if case.term and case.term[:4].isdigit() else None,
        hearing_ids=tuple(audio.id for audio in case.oral_argument_audio or () if audio and audio.id),
        facts=" ".join(facts.split()) or None,
    )


def read_hearing(path: Path) -> Transcript:
    document = read_json(path)
    if isinstance(document, dict) and is_case(document):
        raise InputError(
            path, f"is an Oyez case file, which holds no speech. Its hearings are {path.stem}-t01.json and on"
        )
    if not isinstance(document, dict) or not is_hearing(document):
        raise InputError(path, "is not a transcript: it is neither a PDF nor an Oyez hearing")
    hearing = _validated(_Hearing, path, document)
    text, title = hearing.transcript or _Text(), hearing.title or ""
    argued = next(iter(dates_in(title)), None)
    speeches = [
        (
            *_speaker(turn.speaker, argued),
            " ".join(" ".join(block.text or "" for block in turn.text_blocks or ()).split()),
        )
        for section in text.sections or ()
        for turn in section.turns or ()
    ]
    if not any(words for _, _, words in speeches):
        raise InputError(path, f"has no transcript: Oyez offers only the audio of this hearing ({title})")
    turns, rule = into_conversations(speeches)
    named = HEARING_FILE_NAME.fullmatch(path.name)
    return Transcript(
        case=" ".join((text.title or "").split()) or case_name(path.name),
        docket=normal_docket(named["docket"]) if named else next(iter(spoken_dockets(turns)), None),
        argued=argued,
        turns=turns,
        conversation_rule=rule,
        origin="oyez_json",
        hearing_id=hearing.id,
        hearing=title,
    )


def _speaker(speaker: _Speaker | None, argued: date | None) -> tuple[str, Role]:
    name = " ".join((speaker.name or "").split()) if speaker else ""
    if speaker is None or not name or name.lower().startswith(("unknown", "unidentified")):
        return (ANONYMOUS_JUSTICE, "justice") if "justice" in name.lower() else (UNKNOWN_SPEAKER, "unknown")
    offices = speaker.roles.values() if isinstance(speaker.roles, dict) else speaker.roles or ()
    return name, "justice" if any(office and office.seats_a_justice_on(argued) for office in offices) else "advocate"
