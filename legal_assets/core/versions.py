"""Declared versions of the code that makes items, prompts and scores.

A stored result is stale when a version that made it has been raised. Each version has a golden test in tests/versions,
which fails when the code gives other results and the number is still the same. Each benchmark has its own in
`tasks/NAME/versions.py`.
"""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import version


@cache
def release() -> str:
    """The version of the installed package."""
    return version("legal-assets")


@dataclass(frozen=True, slots=True)
class Version:
    name: str
    number: int
    # What homes hold for number 1, where that is not `NAME.1`.
    first: str | None = None

    @property
    def value(self) -> str:
        """The text that goes into fingerprints and the lineage."""
        return self._value_of(self.number)

    @property
    def earlier(self) -> tuple[str, ...]:
        return tuple(map(self._value_of, range(1, self.number)))

    def _value_of(self, number: int) -> str:
        return self.first if self.first and number == 1 else f"{self.name}.{number}"


CHOICE_SCORER = Version("choice_scorer", 3, first="148338fcb5dc83d1b37b3108e6d75c2c")
METRICS = Version("metrics", 1, first="9a7a79b308d1ef94b19b1a843d331d4e")
REVIEWING = Version("reviewing", 1)
GRADING = Version("grading", 2)
AUDIT = Version("audit", 1, first="b28baa1b0b7c994aaea162710cbddb04")
BASELINES = Version("baselines", 1, first="6e6965ff250f4cbd6e49263c17f7f2a9")
EXTRACTORS = Version("extractors", 1, first="645bf188d77ad235c8431c91281c89c0")
TAGGER = Version("tagger", 1, first="7b4639940501d200df1c6274d50dcd95")
