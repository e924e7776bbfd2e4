"""A request as a conversation: its system prompt, its earlier turns, and its prompt as the user's last turn."""

from collections.abc import Callable
from dataclasses import replace

from legal_assets.core.records import Message, Request

# A task sets this in `Request.extra` where it has no use for the reply to a shortened prompt.
ONLY_WHOLE = "only_whole"


def chat_turns(request: Request, *, system_role: bool) -> list[Message]:
    """Without `system_role`, the system prompt opens the user's first turn."""
    turns = [*request.messages, Message("user", request.prompt.text)]
    if not request.system:
        return turns
    if system_role:
        return [Message("system", request.system), *turns]
    if turns[0].role != "user":
        return [Message("user", request.system), *turns]
    return [Message("user", f"{request.system}\n\n{turns[0].content}"), *turns[1:]]


def plain_text(request: Request) -> str:
    """All that a model reads, in order: for one that takes no turns, and for counting or sorting prompts."""
    earlier = [f"{turn.role.capitalize()}: {turn.content}" for turn in request.messages]
    last = f"User: {request.prompt.text}" if earlier else request.prompt.text
    return "\n\n".join([*filter(None, [request.system]), *earlier, last])


def without_oldest_context(request: Request, characters_in: Callable[[str], int]) -> Request | None:
    """The start of the first turn goes, and after the last earlier turn that of `context`. None if neither is left.

    `characters_in` says how much of the start of a text to drop.
    """
    if request.messages:
        first, *later = request.messages
        if rest := first.content[max(1, characters_in(first.content)) :]:
            return replace(request, messages=(replace(first, content=rest), *later))
        # Many chat templates refuse a conversation that the assistant opens.
        while later and later[0].role != "user":
            del later[0]
        return replace(request, messages=tuple(later))
    if context := request.prompt.context:
        return replace(request, prompt=replace(request.prompt, context=context[max(1, characters_in(context)) :]))
    return None
