"""An equation of Word's, in one line."""

from typing import Any

from legal_assets.documents.word_styles import W

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_AROUND = {"num": "({})/", "den": "({})", "sup": "^({})", "sub": "_({})", "lim": "_({})", "deg": "({})", "mr": "[{}]"}


def formula(element: Any) -> str:
    def sign(name: str, default: str) -> str:
        found = element.find(f"{M}{kind}Pr/{M}{name}")
        return default if found is None else str(found.get(f"{M}val", default))

    kind = element.tag.removeprefix(M)
    if kind == "t":
        return str(element.text or "")
    if kind in (f"{W}del", f"{W}moveFrom") or not (parts := list(filter(None, map(formula, element)))):
        return ""
    if kind == "d":
        return sign("begChr", "(") + sign("sepChr", "|").join(parts) + sign("endChr", ")")
    if kind == "rad":
        return f"{''.join(parts[:-1])}√({parts[-1]})"
    if kind == "nary":
        return sign("chr", "∫") + "".join(parts)
    return _AROUND.get(kind, "{}").format(("; " if kind in ("eqArr", "mr") else "").join(parts))
