"""`legal-assets --help`, with the commands grouped by job."""

from typing import Any

from typer.core import TyperGroup

_JOBS = {
    "Evaluate": ("run", "report", "compare", "gate", "review", "ui"),
    "Get and check data": ("list", "fetch", "generate", "audit", "import"),
    "Read the results": ("sql", "export", "status"),
    "Look after the home": ("forget", "gc", "worker"),
}
# Those of `tasks/NAME/commands.py`.
_OTHERS = "For one benchmark"
_LONGEST_SUMMARY = 200


class CommandsByJob(TyperGroup):
    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        # Typer would show Python's type, <list[str]>, although each use of such an option takes one value.
        for option in (each for command in self.commands.values() for each in command.params if each.multiple):
            option.metavar = option.metavar or "<value>"

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        placed = {name for names in _JOBS.values() for name in names}
        width = max(map(len, self.commands))
        for job, names in (_JOBS | {_OTHERS: tuple(sorted(self.commands.keys() - placed))}).items():
            with formatter.section(job):
                formatter.write_dl(
                    [(name.ljust(width), self.commands[name].get_short_help_str(_LONGEST_SUMMARY)) for name in names]
                )
