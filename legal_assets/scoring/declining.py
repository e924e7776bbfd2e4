"""Whether a reply says that it has no answer, in English, German, French or Chinese."""

from legal_assets.core.regexes import lazy_regex

_SOURCE = r"(?:documents?|contracts?|agreements?|leases?|texts?|materials?|context|passage|excerpts?|files?|facts|it)"
_TOLD = r"(?:mention|specif|stat|address|discuss|cover|indicat|contain|includ|say|said|identif|answer)\w*"
_DECLINES = lazy_regex(
    "|".join(
        (
            r"^(?:n/?a|unknown|unclear|no match|not (?:found|applicable|available|stated|specified|mentioned"
            r"|determinable))\W*$|\bunanswerable\b",
            r"\b(?:i|we)(?: do not| don't) (?:know|have (?:enough|sufficient|any|the|that|access))\b",
            r"\b(?:(?:i|we) (?:cannot|can't|can not|could not|couldn't|did not|won't|will not)|(?:unable|not able"
            r"|not possible|impossible) to) (?:answer|determine|find|locate|say|tell|help|assist|identify)\b",
            r"\bi (?:must |have to )?decline\b|\b(?:cannot|can't|can not) be (?:answered|determined|found)\b",
            r"\b(?:not enough|insufficient|no(?: relevant)?) information\b|\bno (?:answer|mention|such)\b",
            rf"\b{_SOURCE}(?: provided| given)? (?:(?:does|do)(?: not|n't) (?:\w+ly )?{_TOLD}|(?:is|are) silent"
            r"|says? nothing|contains? no)\b",
            rf"\bnot (?:{_TOLD}|found|given|provided) (?:in|by) (?:the|this|these) (?:\w+ )?{_SOURCE}\b",
            r"\b(?:there (?:is|are)|has|found) no (?:[\w-]+ ){0,3}(?:clause|provision)s?\b",
            r"\bweiß (?:es |ich )?nicht\b|\bnicht (?:beantwort|erwähnt|angegeben|geregelt)"
            r"|\bkeine (?:antwort|angaben?|regelung|informationen)\b",
            r"\bje ne (?:sais|peux) pas\b|\bne (?:précise|mentionne) pas\b|\baucune (?:information|mention|clause)\b",
            r"无法(?:回答|确定|判断)|不知道|(?:未|没有)(?:提及|提到|约定)|没有相关",
        )
    )
)
_APOLOGY = lazy_regex(r"^(?:answer:|(?:i'm |i am )?sorry|i apologi[sz]e|unfortunately|no\b(?=[.,]))[\s,.]*(?:but )?")
_SENTENCE_END = lazy_regex(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")
# "It is not stated, but it is probably two years" gives an answer.
_GOES_ON_TO_ANSWER = lazy_regex(
    r"\b(?:probably|likely|presumably|typically|usually|assum\w+|my (?:best )?guess|vermutlich|wohl)\b|可能是|通常"
    r"|(?:\b(?:but|however|although|except|other than|aber|jedoch|mais)\b|但)[^.]*"
    r"(?:\d|\b(?:years?|months?|days?|must|may not|shall|clause)\b)"
)
_JOINS_CLAUSES = lazy_regex(
    r"[\d;:，；]|\b(?:and|but|so|however|though|although|except|beyond|other|und|aber|et|mais)\b"
)
_LONGEST = 2000


def declines(reply: str) -> bool:
    """True for an empty reply, and for one that opens by saying that there is no answer and then guesses none."""
    text = _plain(reply)
    return not text or bool(_DECLINES.search(_SENTENCE_END.split(text)[0]) and not _GOES_ON_TO_ANSWER.search(text))


def only_declines(reply: str) -> bool:
    """True where the reply is one such sentence with room for nothing else, so that no judge need read it."""
    text = _plain(reply)
    return declines(reply) and not any(_SENTENCE_END.split(text)[1:]) and not _JOINS_CLAUSES.search(text)


def _plain(reply: str) -> str:
    text = reply[:_LONGEST].lower().replace("’", "'").replace("*", "").replace("_", " ").strip()
    return _APOLOGY.sub("", text) or text
