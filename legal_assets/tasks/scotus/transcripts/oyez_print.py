"""Browser prints of the Oyez player, read by relative type size so that any print scale works."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from legal_assets.core.errors import InputError
from legal_assets.core.regexes import lazy_regex
from legal_assets.tasks.scotus.case_names import case_name
from legal_assets.tasks.scotus.transcripts.pdf_lines import Line, PdfText, join_lines
from legal_assets.tasks.scotus.transcripts.roles import assign_roles
from legal_assets.tasks.scotus.transcripts.transcript import (
    UNKNOWN_SPEAKER,
    Transcript,
    dates_in,
    into_conversations,
    spoken_dockets,
)

# Against speech, a label is 14/12, the date line 2 and the caption 3.
_LABEL_SIZES = (1.08, 1.5)
_MARGIN_SHARE = 0.06
_HEARING = lazy_regex(r"Oral (?:Re)?argument|Opinion Announcement", re.IGNORECASE)


def mentions_a_hearing(pdf: PdfText) -> bool:
    return any(_HEARING.search(line.text) for line in pdf.lines if line.page <= 3)


def parse_oyez_print(path: Path, pdf: PdfText) -> Transcript:
    size, indent = _speech_style(pdf.lines)
    headings: list[str] = []
    labelled: list[tuple[str, list[str]]] = []
    for line in pdf.lines:
        relative_size = line.size / size
        at_indent = abs(line.left - indent) < size
        is_label = at_indent and _LABEL_SIZES[0] < relative_size < _LABEL_SIZES[1]
        is_speech = at_indent and abs(relative_size - 1) < 0.03
        in_margin = not _MARGIN_SHARE < line.height < 1 - _MARGIN_SHARE
        if is_label:
            labelled.append((line.text, []))
        elif relative_size >= _LABEL_SIZES[1] and not labelled:
            headings.append(line.text)
        elif in_margin and not is_speech:
            continue  # The browser's own header or footer.
        elif labelled:
            labelled[-1][1].append(line.text)
        elif is_speech and headings:
            labelled.append((UNKNOWN_SPEAKER, [line.text]))
    speeches = [(speaker, join_lines(lines)) for speaker, lines in labelled]
    _check(path, speeches, " ".join(headings))
    argued = next(reversed(dates_in(" ".join(headings))), None)
    roles = assign_roles(speeches, argued)
    turns, rule = into_conversations([(speaker, roles[speaker], text) for speaker, text in speeches])
    lost = sum(turn.text.count("\ufffd") for turn in turns)
    return Transcript(
        case=case_name(pdf.title if pdf.title.endswith("| Oyez") else path.name),
        docket=next(iter(spoken_dockets(turns)), None),
        argued=argued,
        turns=turns,
        conversation_rule=rule,
        warnings=(f"{lost} characters could not be read and stand as U+FFFD",) if lost else (),
    )


def _speech_style(lines: Sequence[Line]) -> tuple[float, float]:
    """The size and indent at which most of the text is set. Captions are centred, so they never win."""
    characters: Counter[tuple[float, float]] = Counter()
    for line in lines:
        if line.size > 0.1:
            characters[round(line.size, 1), round(line.left)] += len(line.text)
    size, indent = max(characters, key=characters.__getitem__, default=(1.0, 0.0))
    # In a very short exchange the names hold more text than the speech, which is then the smaller type below them.
    smaller = (
        style for style in characters if style[1] == indent and _LABEL_SIZES[0] < size / style[0] < _LABEL_SIZES[1]
    )
    return next((style for style in smaller if characters[style] > characters[size, indent] / 10), (size, indent))


def _check(path: Path, speeches: Sequence[tuple[str, str]], heading: str) -> None:
    speakers = Counter(speaker for speaker, _ in speeches)
    # A report's section headings are larger than its text too, but they do not take turns.
    takes_turns = len(speakers) >= 2 and len(speeches) >= 3 * len(speakers)
    titled = bool(_HEARING.search(heading)) and len(speakers) >= 2
    if not (takes_turns or titled) or any(len(speaker.split()) > 8 for speaker in speakers):
        raise InputError(path, "is not an oral-argument transcript: no speakers take turns in it")
