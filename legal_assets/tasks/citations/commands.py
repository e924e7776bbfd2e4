"""`legal-assets citations run|diagnose|validate`."""

import json
import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

import legal_assets as la
from legal_assets.cli._options import HomeOption, JsonOption
from legal_assets.cli._printing import finish, print_problems, say
from legal_assets.core.errors import ConfigError, Problem
from legal_assets.tasks.citations.printing import diagnosis_lines, error_lines, run_lines, validation_lines

Data = Annotated[
    Path | None,
    typer.Option("-d", "--data-dir", "--data", help="Default: $BENCH_DATA_DIR, else the home's data, else the sample."),
]
Engine = Annotated[
    str | None,
    typer.Option(
        "-e",
        "--engine",
        "--model",
        help="refex (the default), python:MODULE:FUNCTION, ner:ID_OR_FOLDER, or a model that generates.",
    ),
]
Predictions = Annotated[Path | None, typer.Option(help="Score this JSON Lines file instead of running an engine.")]
Output = Annotated[Path | None, typer.Option("-o", "--output", help="Write to this file instead of stdout.")]
Cache = Annotated[bool, typer.Option(help="Use the answers that the same extractor gave before.")]
MaxTokens = Annotated[int | None, typer.Option(min=1, help="The reply budget of a model that generates.")]
TestSplit = Annotated[str | None, typer.Option("-s", "--split", help="train, validation or test. Default: test.")]


def run(
    data: Data = None,
    split: TestSplit = None,
    limit: Annotated[int | None, typer.Option("-n", "--limit", min=1, help="Only the first so many documents.")] = None,
    engine: Engine = None,
    predictions: Predictions = None,
    as_json: JsonOption = False,
    output: Output = None,
    verbose: Annotated[bool, typer.Option("-v", "--verbose", help="Show each document's errors.")] = False,
    fail_under: Annotated[
        float | None, typer.Option(min=0, max=100, help="Exit with 1 if exact F1 is lower: 0.65, or 65 as a score.")
    ] = None,
    cache: Cache = True,
    max_tokens: MaxTokens = None,
    home: HomeOption = None,
) -> None:
    """Score an extractor and store the result. Each use of the test split is recorded.

    Example: legal-assets citations run -d benchmark/ -s validation -e python:my_extractor:extract
    """
    _check_writable(output)
    # Whatever the user's extractor prints must not end up in the JSON.
    with redirect_stdout(sys.stderr):
        result = la.citations_run(
            data,
            split=split,
            engine=engine,
            predictions=predictions,
            limit=limit,
            fail_under=fail_under,
            cache=cache,
            max_tokens=max_tokens,
            errors=verbose,
            home=home,
        )
    _remark(result.remark)
    for line in error_lines(result.errors):
        print(line, file=sys.stderr if as_json else sys.stdout)
    figures = result.figures
    _write(output, [_json(figures)] if as_json else run_lines(figures))
    if (as_json or output) and (figures["sealed_uses"] or 0) > 1:
        say(f"The sealed split {figures['split']} has been used {figures['sealed_uses']} times.")
    finish(result.problems)


def diagnose(
    data: Data = None,
    split: Annotated[str | None, typer.Option("-s", "--split", help="train, or validation (the default).")] = None,
    limit: Annotated[int, typer.Option("-n", "--limit", min=0, help="Only the first so many documents; 0: all.")] = 0,
    engine: Engine = None,
    predictions: Predictions = None,
    as_json: JsonOption = False,
    html: Annotated[Path | None, typer.Option(help="Also write a page that marks the errors in the text.")] = None,
    output: Output = None,
    cache: Cache = True,
    max_tokens: MaxTokens = None,
    home: HomeOption = None,
) -> None:
    """Show what an extractor misses and what it wrongly finds. The test split is refused.

    Example: legal-assets citations diagnose -d benchmark/ --html errors.html
    """
    _check_writable(output, html)
    with redirect_stdout(sys.stderr):
        result = la.citations_diagnose(
            data,
            split=split,
            engine=engine,
            predictions=predictions,
            limit=limit,
            cache=cache,
            max_tokens=max_tokens,
            html=html is not None,
            home=home,
        )
    _remark(result.remark)
    _write(output, [_json(result.figures)] if as_json else diagnosis_lines(result.figures))
    if result.html:
        _write(html, [result.html])
    finish(result.problems)


def validate(data: Data = None, split: TestSplit = None, as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Check a dataset. The exit status is 0 only if every check passes. This is not a use of the test split.

    Example: legal-assets citations validate -d benchmark/ -s validation
    """
    found = la.citations_validate(data, split=split, home=home)
    _remark(found.remark)
    errors, warnings = found.errors, found.warnings
    verdict = {
        "data_dir": str(found.data_dir),
        "split": found.split,
        "documents": found.documents,
        "passed": not errors,
    }
    if as_json:
        verdict |= {"errors": [each.row for each in errors], "warnings": [each.row for each in warnings]}
    _write(None, [_json(verdict)] if as_json else validation_lines(verdict, list(map(str, errors))))
    print_problems(Problem(str(each.path), each.detail, warning=True) for each in warnings)
    raise typer.Exit(int(bool(errors)))


def _remark(text: str | None) -> None:
    if text:
        say(text)


def _check_writable(*paths: Path | None) -> None:
    """Before any work, and before a use of the test split is recorded."""
    for path in filter(None, paths):
        if path.is_dir():
            raise ConfigError(f"{path} is a folder. Name a file to write.")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ConfigError(f"{path} cannot be written: {error.strerror}.") from error


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def _write(path: Path | None, lines: Iterable[str]) -> None:
    text = "".join(f"{line}\n" for line in lines)
    if path is None:
        sys.stdout.write(text)
    else:
        path.write_text(text, encoding="utf-8", errors="backslashreplace")
        say(f"Wrote {path}")


def register(app: typer.Typer) -> None:
    group = typer.Typer(
        help="Benchmark extractors of German legal citations.\n\nExample: legal-assets citations run -d benchmark/",
        no_args_is_help=True,
        rich_markup_mode=None,
    )
    for command in (run, diagnose, validate):
        group.command()(command)
    app.add_typer(group, name="citations")
