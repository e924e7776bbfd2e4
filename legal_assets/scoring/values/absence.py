"""Ways to say that there is no value, or no limit."""

import re

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.numerals import with_figures
from legal_assets.scoring.values.words import BLANK, plain

# These are said of a text. The others can state a term, as in `Support is not included`.
_TOLD = r"(?:\w+ly )?(?:found|stated|specified|mentioned|addressed|defined|identified|indicated|set out)"
_LACKING = (
    rf"(?:{_TOLD}|(?:explicitly |expressly )?"
    r"(?:provided|present|applicable|available|included|given|listed|disclosed|known|located|detected))"
)
_THE_TEXT = (
    r"(?:the |this )?(?:provided |given )?(?:contract|agreement|document|text|excerpt|part|section|passage)"
    r"(?: provided| given)?(?: of (?:the|this) (?:contract|agreement|document))?"
)
_IN_IT = rf"(?: (?:anywhere )?in {_THE_TEXT})?"
_WORD = r"(?!(?:yes|no|and|but|though|although|as|if|where|when|unless)\b)[a-z][a-z'/-]*"
_SUBJECT = rf"(?:{_WORD} ){{0,5}}{_WORD}"
_REST = r"(?P<rest>[.;:,] .*| ?[-(](?<![a-z]-).*| (?:but|except|save|other than) .*)?"
_ABSENT = tuple(
    lazy_regex(opening + _IN_IT + _REST)
    for opening in (
        r"(?:n/?a|n\.a|none|null|nil|absent|silent|unknown|unspecified|missing|redacted|keine?|entfällt|k\.a|无"
        rf"|not in it|(?:not|none|nothing)(?: is| was)? {_LACKING}|not(?= in )"
        r"|no (?:answer|information|data|value|results?))",
        # A second label has a value of its own, as in `Supplier: not stated; Customer: Acme`.
        rf"{_SUBJECT}(?: (?:is|are|was|were) |: (?!.*:))(?:not {_TOLD}|unspecified)",
        rf"no (?:\w[\w/-]* ){{0,5}}(?:(?:is|was|are) )?{_TOLD}",
        rf"{_THE_TEXT} (?:is silent|(?:has|contains) no|does(?: not|n't) (?:\w+ly )?"
        r"(?:say|state|specify|mention|contain|include|have|address|provide))\b(?=.{0,80}$).*?",
    )
)
# With more after them, these words may be a clause or its heading.
_ABSENT_ALONE = lazy_regex(
    rf"(?:there (?:is|are) )?no (?:\w[\w/-]* ){{0,5}}(?:clauses?|provisions?|(?:(?:is|was|are) )?{_LACKING})"
    rf"(?: (?:(?:is|was) )?(?:{_LACKING}|exists))?{_IN_IT}"
)
_LINKS = lazy_regex(
    r"(?:\W*\b(?:but|however|it|is|can be|would be|to be|as|at|about|probably|(?:most )?likely|presumably|possibly"
    r"|perhaps|assum(?:ed|ing)|calculated|computed|estimated|inferred|implied|defaults to)\b)*[\s.,;:(-]*"
)
_EXCEPTION = lazy_regex(r"(?:except|save|other than|apart from)\b")

_WITHOUT_END = lazy_regex(
    r"(?<!not )(?<!non-)(?<!non )\b(?:perpetu(?:al|ally|ity)|indefinite(?:ly)?|unlimited|un-?capped|evergreen|forever"
    r"|unbefristet|open[ -]ended|(?:no|without(?: an?y?)?) (?:[a-z]+ )?(?:cap|limit|limitation|expiry|expiration|end)"
    r"|no (?:fixed|set) term|not (?:capped|limited|expire)|never expires"
    r"|(?P<until>(?:until|unless) (?:(?!or |earlier|sooner)[a-z]+ ){0,3}terminate[ds](?! (?:or|earl\w+|sooner)\b)))\b"
)
# What follows says how it may be ended all the same.
_HOW_IT_ENDS = lazy_regex(r"\b(?:until|unless|terminable|subject to)\b.*")
_GOES_ON = lazy_regex(
    r"(?:^|\b(?:continu\w+|remains?|force|effect(?:ive)?|ongoing|rolling|runs?|valid|lasts?|renews?|term))\W*$"
)
_OPENS_AN_ASIDE = lazy_regex(r"\b(?:but|except|save|(?:al)?though|fees|charges|price)\b|\([^)]*$")
_A_LIMIT = lazy_regex(r"\d|annual|year|month|otherwise|(?<!not )\b(?:capped at|limited to|including,? without)\b")


def after_absence(text: str) -> str | None:
    """What follows an opening such as `Not specified`, in plain spelling. None where the text has no such opening."""
    text = re.sub(r"(?<=\w)\**[ \t]*\n\s*(?=[^a-z\s])", ". ", text.replace("—", " - "))
    bare = re.sub(BLANK, "", plain(text)).replace("**", "").strip(" #.-*_\"'[](){}/?")
    if not bare or _ABSENT_ALONE.fullmatch(bare):
        return ""
    return next((found["rest"] or "" for each in _ABSENT if (found := each.fullmatch(bare))), None)


def without_links(rest: str) -> str:
    """Of `but presumably New York`, the value."""
    return _LINKS.sub("", rest, count=1).strip(" .()")


def is_exception(value: str) -> bool:
    return bool(_EXCEPTION.match(value))


def is_without_end(text: str) -> bool:
    """Beside another value, the word is about something else, as in `unlimited 1-year renewals`."""
    text = with_figures(plain(text))
    if not (found := _WITHOUT_END.search(text)):
        return False
    before, after = text[: found.start()], text[found.end() :]
    # As in `on completion, unless terminated` and `the fees paid, but unlimited for fraud`.
    is_carved_out = "," in before and re.match(r" (?:for|in respect|in (?:the )?case)\b", after)
    if (found["until"] or is_carved_out or _OPENS_AN_ASIDE.search(before)) and not _GOES_ON.search(before):
        return False
    return not _A_LIMIT.search(before + _HOW_IT_ENDS.sub("", text[found.start() :]))
