"""The command line. Each public module here is one command and has a `register(app)`, as each
`tasks/NAME/commands.py` has.

A command parses its arguments, calls the Python API and prints. The API imports each function when it is first used, so
`--help` and `sql` start without Dagster or torch.
"""

import errno
import importlib
import io
import os
import pkgutil
import sys
from pathlib import Path

import typer

from legal_assets.cli._help import CommandsByJob
from legal_assets.core.collector import collect_less_often
from legal_assets.core.errors import LegalAssetsError


def build_app(command: str | None = None) -> typer.Typer:
    """Building all commands takes a tenth of a second, so one that has a module of its name is built alone."""
    app = typer.Typer(
        cls=CommandsByJob,
        help="Evaluate language models and legal AI products. To see it on an invented sample, type: legal-assets run",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    common = [f"cli.{module.name}" for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]
    if command and f"cli.{command}" in common and command.isalpha():
        app.callback()(lambda: None)  # Typer would otherwise take its only command for the program itself.
        importlib.import_module(f"legal_assets.cli.{command}").register(app)
        return app
    benchmarks = sorted(Path(__file__).parent.parent.glob("tasks/*/commands.py"))
    for name in (*common, *(f"tasks.{path.parent.name}.commands" for path in benchmarks)):
        importlib.import_module(f"legal_assets.{name}").register(app)
    return app


def _use_utf8() -> None:
    """Legal text must come in and go out whole under any locale."""
    if sys.getfilesystemencoding() == "ascii":
        # File names and arguments are decoded as Python starts, so Python must be started again.
        os.execve(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]], os.environ | {"PYTHONUTF8": "1"})
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def main() -> None:
    _use_utf8()
    collect_less_often()
    try:
        build_app(*sys.argv[1:2])(prog_name="legal-assets")
    except LegalAssetsError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS):
            raise
        print(f"error: {error}. What was stored is intact.", file=sys.stderr)
        sys.exit(1)
