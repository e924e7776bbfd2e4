"""What a user's system returns, as a response."""

from collections.abc import Sequence
from numbers import Number

from legal_assets.core.records import Request, Response
from legal_assets.models.openai.completion import storable
from legal_assets.models.openai.replies import written_reply


def own_reply(value: object, request: Request) -> Response:
    """A number or a truth value stands for its text, since either can be a label."""
    if isinstance(value, str | Number):
        return written_reply(storable(str(value)), request)
    kind = "nothing" if value is None else f"a {type(value).__name__}"
    return Response.failure(storable(f"it gave {kind} where the reply's text is needed: {value!r:.200}"))


def some_of(names: Sequence[str], shown: int = 10) -> str:
    return ", ".join(names[:shown]) + (f" and {len(names) - shown} more" if len(names) > shown else "")
