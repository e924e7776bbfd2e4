"""Guessing a reply's next tokens from text that it is repeating."""

_KEY_LENGTH = 3


class Drafter:
    """Legal replies quote their prompt, and small models repeat themselves.

    The model checks a whole draft in one pass and only the tokens that it would have written are kept, so a draft
    changes the speed and never the reply.
    """

    def __init__(self, prompt: list[int]) -> None:
        self._tokens = list(prompt)
        self._followers = {tuple(prompt[at - _KEY_LENGTH : at]): at for at in range(_KEY_LENGTH, len(prompt))}
        # Where the passage that is being repeated goes on, and how many tokens it has foretold.
        self._source: int | None = None
        self._streak = 0

    def append(self, token: int) -> None:
        self._followers[tuple(self._tokens[-_KEY_LENGTH:])] = len(self._tokens)
        self._tokens.append(token)
        if self._source is not None and self._tokens[self._source] == token:
            self._source, self._streak = self._source + 1, self._streak + 1
        else:
            self._source, self._streak = self._followers.get(tuple(self._tokens[-_KEY_LENGTH:])), 0

    def draft(self, at_most: int) -> list[int]:
        """A wrong token is wasted work, so a draft is only half as long as the streak that backs it."""
        if self._source is None:
            return []
        length = min(at_most, self._streak // 2)
        passage = self._tokens[self._source : self._source + length]
        # A passage that reaches the end of the text is a loop.
        return [passage[at % len(passage)] for at in range(length)]
