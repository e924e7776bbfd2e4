"""The cover and contents pages of the Court's own transcripts."""

import re
from collections.abc import Sequence

from legal_assets.core.regexes import lazy_regex

_FRONT_ROWS = 200
_LONGEST_PARTY = 120
_COURT = lazy_regex(r"SUPREME\s*COURT\s*OF\s*THE\s*UNITED\s*STATES", re.IGNORECASE)
_AFTER_CAPTION = lazy_regex(r"\bWashington,? D\.? ?C\b|\bThe above[- ]+(?:en)?titled", re.IGNORECASE)
_RULE = lazy_regex(r"[xX]?(?:[-_–—=] ?){3,}[xX]?(?![A-Za-z])")
_MARGIN = lazy_regex(r"[:)]|\b(?:Case )?N[oO][sS]?\. ?\d[\w-]*(?:,? Orig(?:inal|\.)?)?")
# A capital V may be somebody's initial, so it is tried last.
_VERSUS = (lazy_regex(r"(?:^|[\s,])-? ?(?:vs?\.?|versus) ?-?\s"), lazy_regex(r"\sV[Ss]?\.?\s"))
_PARTY_END = lazy_regex(
    r",?\s*\b(?:(?:Cross-)?(?:Petitioner|Respondent|Appell(?:ant|ee)|Plaintiff|Defendant|Applicant)|(?i:et\.? al\b)"
    r"|(?:PETITIONER|RESPONDENT|APPELLANT|APPELLEE)S?\b).*"
)


def proceedings_start(rows: Sequence[str]) -> int | None:
    """The row of the heading "P R O C E E D I N G S"."""
    letters = (re.sub(r"[\W_]", "", row).upper() for row in rows[:_FRONT_ROWS])
    return next((index for index, row in enumerate(letters) if row in ("PROCEEDINGS", "PROCEEDING")), None)


def caption_end(rows: Sequence[str]) -> int:
    return next((index for index, row in enumerate(rows[:_FRONT_ROWS]) if _AFTER_CAPTION.match(row)), 0)


def caption(front_matter: Sequence[str]) -> str | None:
    """`First party v. second party` or `In re party`, from the caption of the first docket."""
    after_court = _COURT.split(" ".join(front_matter[: caption_end(front_matter) or None]), maxsplit=1)[-1]
    boxes = (" ".join(_MARGIN.sub(" ", box).split()) for box in _RULE.split(after_court))
    text = next(filter(None, boxes), "")
    sides = next((sides for versus in _VERSUS if len(sides := versus.split(text, maxsplit=1)) == 2), None)
    if not sides and not re.match(r"(?i)in re\b|ex parte\b", text):
        return None
    parties = [_party(side) for side in sides or [text]]
    return " v. ".join(map(capitalised, parties)) if all(0 < len(each) <= _LONGEST_PARTY for each in parties) else None


def _party(side: str) -> str:
    party = _PARTY_END.sub("", side).strip(" ,;")
    if len(party) > _LONGEST_PARTY:
        party = re.split(r"[,;]", party)[0]
    # The full stop of a sentence goes, and that of "INC." stays.
    is_abbreviated = re.search(r"(?:\b(?:INC|CO|CORP|LTD|JR|SR|ETC|ASSN|DIST|DEPT)|\b[A-Z])\.$", party)
    return party if is_abbreviated else party.removesuffix(".")


def capitalised(name: str) -> str:
    """`MR. McGINLEY` gives `Mr. McGinley`."""
    return re.sub(r"(?<=[A-ZÀ-Þ])[A-ZÀ-Þ]+", lambda capitals: capitals.group().lower(), name)
