"""Guessing a reply's next tokens from text that it is repeating."""

_KEY_LENGTH = 3
# Longer matches count as this long.
_LONGEST_MATCH = 16


class Odds:
    """How often, in this run, a passage that matched the last so many tokens also gave the next one."""

    def __init__(self) -> None:
        self._right = [1] * (_LONGEST_MATCH + 1)
        self._seen = [3] * (_LONGEST_MATCH + 1)

    def count(self, matched: int, right: bool) -> None:
        self._right[min(matched, _LONGEST_MATCH)] += right
        self._seen[min(matched, _LONGEST_MATCH)] += 1

    def after(self, matched: int) -> float:
        return self._right[min(matched, _LONGEST_MATCH)] / self._seen[min(matched, _LONGEST_MATCH)]


class Drafter:
    """Legal replies quote their prompt, and small models repeat themselves.

    The model checks a whole draft in one pass and only the tokens that it would have written are kept, so a draft
    changes the speed and never the reply.
    """

    def __init__(self, prompt: list[int], odds: Odds) -> None:
        self._tokens, self._odds = list(prompt), odds
        self._followers = {
            tuple(prompt[at - length : at]): at
            for length in range(1, _KEY_LENGTH + 1)
            for at in range(length, len(prompt))
        }
        # Where the passage that is being repeated goes on, and how many tokens before that place match the latest.
        self._source = self._matched = 0

    def append(self, token: int) -> None:
        right = bool(self._matched) and self._tokens[self._source] == token
        self._odds.count(self._matched, right)
        self._followers |= dict.fromkeys(self._keys(), len(self._tokens))
        self._tokens.append(token)
        self._source, self._matched = self._source + 1, self._matched + 1 if right else 0
        for key in self._keys():
            if len(key) > self._matched and key in self._followers:
                self._source, self._matched = self._followers[key], len(key)

    def _keys(self) -> list[tuple[int, ...]]:
        return [tuple(self._tokens[-length:]) for length in range(1, _KEY_LENGTH + 1)]

    def draft(self, at_most: int, least_chance: float) -> list[int]:
        """A wrong token is wasted work, so a draft ends where its chance of being right falls below `least_chance`."""
        length, chance = 0, float(bool(self._matched))
        while length < at_most and (chance := chance * self._odds.after(self._matched + length)) >= least_chance:
            length += 1
        passage = self._tokens[self._source : self._source + length]
        # A passage that reaches the end of the text is a loop.
        return [passage[at % len(passage)] for at in range(length)]
