"""Errors that the user can correct. The command line shows them without a traceback."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


class LegalAssetsError(Exception):
    """Work could not be finished; what was stored is intact."""

    exit_status = 1


class ConfigError(LegalAssetsError):
    """A wrong call or configuration."""

    exit_status = 2


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong with one input. A warning is shown but does not fail the run."""

    path: str
    cause: str
    warning: bool = False

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


def any_failure(problems: Iterable[Problem]) -> bool:
    return any(not problem.warning for problem in problems)


class InputError(LegalAssetsError):
    """One file cannot be used. The others go on."""

    def __init__(self, path: Path | str, cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.problem = Problem(str(path), f"line {line}: {cause}" if line else cause)

    def __str__(self) -> str:
        return str(self.problem)


class NearMissError(InputError):
    """Why a benchmark does not take a file that may well be meant for it. In a folder, such a file is skipped."""


def benchmark_name_error(path: Path, task: str, advice: str = "rename it, or set `name:`") -> InputError:
    return InputError(path, f"would be the task {task!r}, which is a benchmark's name; {advice}")


def namesake_error(task: str, first: Path, last: Path) -> InputError:
    advice = f"rename one, give one a `name:` in its task file, or run 'legal-assets forget {first}'"
    return InputError(last, f"would be the task {task}, which {first} already is; {advice}")


def unknown_name(kind: str, name: str, known: Iterable[str]) -> ConfigError:
    choices = sorted(known)
    close = difflib.get_close_matches(name, choices, n=1)
    hint = f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(choices) or '(none)'}."
    return ConfigError(f"Unknown {kind} {name!r}. {hint}")
