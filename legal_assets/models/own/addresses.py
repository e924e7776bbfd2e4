"""The query of an endpoint's address, whose values may be keys and so are never stored or shown."""

from legal_assets.core.regexes import lazy_regex

HIDDEN = "[hidden]"
VARIABLE = lazy_regex(r"\$\{(\w+)\}")


def without_query_values(url: str) -> str:
    """The name of a variable is no secret, so it stays."""

    def hidden(part: str) -> str:
        value = part.split("=", 1)[-1]
        return part if not value or VARIABLE.fullmatch(value) else part.removesuffix(value) + HIDDEN

    address, mark, query = url.partition("?")
    return address + mark + "&".join(map(hidden, query.split("&")))
