"""Documents in HTML or Markdown."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from legal_assets.core.regexes import lazy_regex
from legal_assets.tasks.citations.spans.offsets import misplaced
from legal_assets.tasks.citations.spans.records import Citation

_SIGNS = {
    "html": lazy_regex(r"</?[a-zA-Z][^<>]*>|&#?\w+;"),
    "markdown": lazy_regex(r"^#{1,6}\s|\*\S|__|`|\]\(", re.MULTILINE),
}


def text_to_score(document: Mapping[str, Any], citations: Sequence[Citation]) -> tuple[str | None, str]:
    """The text into which the document's spans point, and the format of that text.

    That is normally `text`, a plain rendering. Where there is only markup, it is stripped, unless the spans fit the
    markup itself better.
    """
    text, raw, form = document.get("text"), document.get("raw"), str(document.get("format")).lower()
    source = raw if text is None else text
    if not isinstance(source, str):
        return None, "plain"
    if form not in _SIGNS or (raw and raw != source) or not _SIGNS[form].search(source):
        return source, "plain"
    from refex.document import make_document

    stripped = make_document(source, fmt=form).text
    if len(misplaced(source, citations)) < len(misplaced(stripped, citations)):
        return source, form
    return stripped, "plain"
