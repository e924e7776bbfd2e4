"""The Court's own transcripts, whose lines are numbered 1 to 25."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median

from legal_assets.core.errors import InputError
from legal_assets.core.regexes import lazy_regex
from legal_assets.tasks.scotus.case_names import case_name
from legal_assets.tasks.scotus.transcripts.court_cover import capitalised, caption, caption_end, proceedings_start
from legal_assets.tasks.scotus.transcripts.misspellings import meant_speakers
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
_NUMBERED = lazy_regex(r"([1-9]|1\d|2[0-5])(?:\s+|$)")
_LABEL = lazy_regex(
    r"((?:(?:Mc|Mac|De|Di|La|Le|Du|Van|O')?[A-ZÀ-Þ][A-ZÀ-Þ'’.\-]*[ ,]*|[a-z]{2,3} ){1,6}?)\s*[:;]\s*(.*)"
)
# Labels with a slip: half in small letters, or with no colon.
_SLIPPED_LABEL = lazy_regex(
    r"((?:M[Rr]|M[Ss]|M[Rr][Ss])[.,:]? ?[A-Z][A-Z'’-]{2,}"
    r"|(?:M[RS]\.|JUSTICE) [A-Z][a-z]+) ?: *(.*)"
    r"|(QUESTION|(?:M[RS]\.|(?:CHIEF )?JUSTICE) [A-Z'’]{3,})[.,]? +((?:[A-Z][a-z']|I |--).*)"
)
_COUNSEL_TITLES = {"MR", "MS", "MRS", "MISS", "MX", "DR", "GENERAL", "GEN", "SOLICITOR", "ATTORNEY", "PROFESSOR"}
_ANONYMOUS_LABELS = {"QUESTION", "THE COURT", "JUSTICE", "UNIDENTIFIED JUSTICE", "UNKNOWN JUSTICE"}
_OTHER_LABELS = {"THE CLERK", "THE MARSHAL", "VOICE", "SPEAKER", "UNIDENTIFIED SPEAKER", "UNKNOWN SPEAKER"}
_HEADING = lazy_regex(r"(?:[A-Z]+ ){0,3}(?:RE)?ARGUMENT\b|REBUTTAL\b|ON BEHALF OF|AFTERNOON SESSION")
# A reporter sometimes starts a turn in the middle of a line.
_INNER_LABEL = lazy_regex(r"(?<=[.?!-]) (?=(?:QUESTION|(?:M[RS]\.|GENERAL|(?:CHIEF )?JUSTICE) [A-Z][\w']*[A-Z]):)")
_END = lazy_regex(r"[(\[]\s*Whereupon", re.IGNORECASE)
_DOCKET = lazy_regex(r"\bNos?\.?\s*(\d+(?:-\d+|A\d+|,?\s*Orig)?)", re.IGNORECASE)


def is_court_transcript(pdf: PdfText) -> bool:
    front = "".join("".join(line.text.split()) for line in pdf.lines if line.page <= _FRONT_PAGES).upper()
    pages = (list(lines) for page, lines in groupby(pdf.lines, key=lambda line: line.page) if page <= _FRONT_PAGES)
    return "SUPREMECOURT" in front and any(len(_line_numbers(lines)) > _ROWS / 2 for lines in pages)


def parse_court_pdf(path: Path, pdf: PdfText) -> Transcript:
    rows = [row for _, lines in groupby(pdf.lines, key=lambda line: line.page) for row in _rows(list(lines))]
    labelled: list[tuple[str, Role, list[str]]] = []
    start = _first_turn(rows)
    front_matter = rows[:start]
    speaking = False
    for row in rows[start:]:
        if label := _label(row):
            labelled.append((label[0], label[1], [label[2]]))
            speaking = True
        elif _HEADING.match(row) or _END.match(row):
            # A heading runs to the next label. So does a recess, and the index after the last "(Whereupon".
            speaking = False
        elif speaking:
            labelled[-1][2].append(row)
    if len({speaker for speaker, _, _ in labelled}) < 2:
        raise InputError(path, "is not an oral-argument transcript: no speakers take turns in it")
    front = " ".join(front_matter)
    argued = next(iter(dates_in(front)), None)
    meant = meant_speakers([(speaker, role) for speaker, role, _ in labelled], argued, front)
    speeches = [(meant[label], role, _END.split(join_lines(lines))[0].strip()) for label, role, lines in labelled]
    turns, rule = into_conversations(speeches)
    docket = _DOCKET.search(front)
    return Transcript(
        case=caption(front_matter) or case_name(path.name),
        docket=normal_docket(docket.group(1)) if docket else None,
        argued=argued,
        turns=turns,
        conversation_rule=rule,
        origin="court_pdf",
    )


def _first_turn(rows: Sequence[str]) -> int:
    """The cover has rows that look like labels: "GENERAL DYNAMICS :", "DEPARTMENT OF JUSTICE, :"."""
    heading = proceedings_start(rows)
    labels = (
        (index, label) for index in range(heading or caption_end(rows), len(rows)) if (label := _label(rows[index]))
    )
    return next((index for index, label in labels if heading or label[1] == "justice"), len(rows))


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
    if slipped := _SLIPPED_LABEL.match(row):
        label, text = (
            re.sub("^(MRS|M[RS])[,:]", r"\1.", (slipped[1] or slipped[3]).upper()),
            slipped[2] or slipped[4] or "",
        )
    elif found := _LABEL.match(row):
        label, text = found.group(1).strip(" ,"), found.group(2)
    else:
        return None
    words = label.replace(".", " ").split()
    if label in _OTHER_LABELS:
        return UNKNOWN_SPEAKER, "unknown", text
    if label in _ANONYMOUS_LABELS or get_close_matches(label, ["QUESTION"], cutoff=0.85):
        return ANONYMOUS_JUSTICE, "justice", text
    # Reporters mistype the title now and then.
    if len(words) > 1 and (words[0] == "JUDGE" or get_close_matches("JUSTICE", words[:3], cutoff=0.8)):
        return capitalised(label), "justice", text
    if words[0] in _COUNSEL_TITLES and (len(words) > 1 or words[0] == "GENERAL"):
        return capitalised(re.sub(r"^(M[A-Z]{1,2})\b[. ]*", r"\1. ", label)), "advocate", text
    return None
