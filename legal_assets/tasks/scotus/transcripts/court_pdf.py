"""The Court's own transcripts, whose lines are numbered 1 to 25."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median

from legal_assets.core.errors import InputError
from legal_assets.tasks.scotus.case_names import case_name
from legal_assets.tasks.scotus.transcripts.pdf_lines import Line, PdfText, join_lines
from legal_assets.tasks.scotus.transcripts.transcript import (
    ANONYMOUS_JUSTICE,
    UNKNOWN_SPEAKER,
    Role,
    Transcript,
    dates_in,
    into_conversations,
    normal_docket,
)

_ROWS = 25
_FRONT_PAGES = 8
_NUMBERED = re.compile(r"([1-9]|1\d|2[0-5])(?:\s+|$)")
_LABEL = re.compile(
    r"((?:(?:Mc|Mac|De|Di|La|Le|Du|Van|O')?[A-ZÀ-Þ][A-ZÀ-Þ'’.\-]*[ ,]*|[a-z]{2,3} ){1,6}?)\s*[:;]\s*(.*)"
)
_COUNSEL_TITLES = {"MR", "MS", "MRS", "MISS", "MX", "DR", "GENERAL", "GEN", "SOLICITOR", "ATTORNEY", "PROFESSOR"}
_ANONYMOUS_LABELS = {"QUESTION", "THE COURT", "JUSTICE", "UNIDENTIFIED JUSTICE", "UNKNOWN JUSTICE"}
_OTHER_LABELS = {"THE CLERK", "THE MARSHAL", "VOICE", "SPEAKER", "UNIDENTIFIED SPEAKER", "UNKNOWN SPEAKER"}
_HEADING = re.compile(r"(?:[A-Z]+ ){0,3}(?:RE)?ARGUMENT\b|REBUTTAL\b|ON BEHALF OF|AFTERNOON SESSION")
# A reporter sometimes starts a turn in the middle of a line.
_INNER_LABEL = re.compile(r"(?<=[.?!-]) (?=(?:QUESTION|(?:M[RS]\.|GENERAL|(?:CHIEF )?JUSTICE) [A-Z][\w']*[A-Z]):)")
_END = re.compile(r"[(\[]\s*Whereupon", re.IGNORECASE)
_DOCKET = re.compile(r"\bNos?\.?\s*(\d+(?:-\d+|A\d+|,?\s*Orig)?)", re.IGNORECASE)
_PARTY_END = re.compile(r",?\s*\b(?:Petitioner|Respondent|Appell(?:ant|ee)|Plaintiff|Defendant|Applicant|ET AL).*")


def is_court_transcript(pdf: PdfText) -> bool:
    front = "".join("".join(line.text.split()) for line in pdf.lines if line.page <= _FRONT_PAGES).upper()
    pages = (list(lines) for page, lines in groupby(pdf.lines, key=lambda line: line.page) if page <= _FRONT_PAGES)
    return "SUPREMECOURT" in front and any(len(_line_numbers(lines)) > _ROWS / 2 for lines in pages)


def parse_court_pdf(path: Path, pdf: PdfText) -> Transcript:
    rows = [row for _, lines in groupby(pdf.lines, key=lambda line: line.page) for row in _rows(list(lines))]
    labelled: list[tuple[str, Role, list[str]]] = []
    front_matter: list[str] = []
    speaking = False
    for row in rows:
        if label := _label(row):
            labelled.append((label[0], label[1], [label[2]]))
            speaking = True
        elif not labelled:
            front_matter.append(row)
        elif _HEADING.match(row) or _END.match(row):
            # A heading runs to the next label. So does a recess, and the index after the last "(Whereupon".
            speaking = False
        elif speaking:
            labelled[-1][2].append(row)
    if len({speaker for speaker, _, _ in labelled}) < 2:
        raise InputError(path, "is not an oral-argument transcript: no speakers take turns in it")
    speeches = [(speaker, role, _END.split(join_lines(lines))[0].strip()) for speaker, role, lines in labelled]
    turns, rule = into_conversations(speeches)
    front = " ".join(front_matter)
    docket = _DOCKET.search(front)
    return Transcript(
        case=_caption(front_matter) or case_name(path.name),
        docket=normal_docket(docket.group(1)) if docket else None,
        argued=next(iter(dates_in(front)), None),
        turns=turns,
        conversation_rule=rule,
        origin="court_pdf",
    )


def _line_numbers(lines: Sequence[Line]) -> dict[Line, int]:
    """The lines that begin with a number in the left gutter. Speech that begins with a number starts further right."""
    numbered = {line: int(found.group(1)) for line in lines if (found := _NUMBERED.match(line.text))}
    gutter = min((line.left for line in numbered), default=0)
    return {line: number for line, number in numbered.items() if line.left < gutter + 1.2 * line.size}


def _rows(lines: Sequence[Line]) -> Iterator[str]:
    """The text beside each line number. Headers, footers and page numbers lie above and below those."""
    numbers = _line_numbers(lines)
    heights = sorted((number, line.height) for line, number in numbers.items())
    steps = [
        (upper - lower) / (second - first) for (first, upper), (second, lower) in pairwise(heights) if second > first
    ]
    if not steps or (pitch := median(steps)) <= 0:
        return
    top = median(height + (number - 1) * pitch for number, height in heights)
    rows: dict[int, list[tuple[float, str]]] = defaultdict(list)
    for line in lines:
        row = round((top - line.height) / pitch) + 1
        if 1 <= row <= _ROWS:
            rows[row].append((line.left, _NUMBERED.sub("", line.text, count=1) if line in numbers else line.text))
    for _, pieces in sorted(rows.items()):
        # These files set every hyphen and dash as soft hyphens.
        if text := " ".join(" ".join(piece for _, piece in sorted(pieces)).replace("\xad", "-").split()):
            yield from _INNER_LABEL.split(text)


def _label(row: str) -> tuple[str, Role, str] | None:
    """The speaker, role and first words, if the row opens a turn."""
    found = _LABEL.match(row)
    if not found:
        return None
    label, text = found.group(1).strip(" ,"), found.group(2)
    words = label.replace(".", " ").split()
    if label in _OTHER_LABELS:
        return UNKNOWN_SPEAKER, "unknown", text
    if label in _ANONYMOUS_LABELS or get_close_matches(label, ["QUESTION"], cutoff=0.85):
        return ANONYMOUS_JUSTICE, "justice", text
    # Reporters mistype the title now and then.
    if len(words) > 1 and (words[0] == "JUDGE" or get_close_matches("JUSTICE", words[:3], cutoff=0.8)):
        return _capitalised(label), "justice", text
    if words[0] in _COUNSEL_TITLES and (len(words) > 1 or words[0] == "GENERAL"):
        return _capitalised(re.sub(r"^(M[A-Z]{1,2})\b[. ]*", r"\1. ", label)), "advocate", text
    return None


def _capitalised(name: str) -> str:
    """`MR. McGINLEY` gives `Mr. McGinley`."""
    return re.sub(r"(?<=[A-ZÀ-Þ])[A-ZÀ-Þ]+", lambda capitals: capitals.group().lower(), name)


def _caption(front_matter: Sequence[str]) -> str | None:
    """`First party v. second party`, from the caption of the first docket."""
    after_court = " ".join(front_matter).partition("THE UNITED STATES")[2]
    caption = " ".join(re.sub(r"[:)]|(?:- ?){3,}[xX]?|\bNos?\. ?[\w-]+(?:, Orig\.?)?", " ", after_court).split())
    parties = [_PARTY_END.sub("", side).strip(" ,;") for side in re.split(r"\s[vV]s?\.\s", caption, maxsplit=1)]
    if len(parties) != 2 or not all(0 < len(party) <= 120 for party in parties):
        return None
    return " v. ".join(map(_capitalised, parties))
