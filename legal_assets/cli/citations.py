"""`legal-assets citations run|diagnose|validate`."""

import json
import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from legal_assets.cli._citations_text import diagnosis_lines, error_lines, run_lines, validation_lines
from legal_assets.cli._options import HomeOption, JsonOption
from legal_assets.cli._printing import print_problems, say
from legal_assets.core.errors import ConfigError, Problem, any_failure
from legal_assets.core.home import Home

if TYPE_CHECKING:
    from legal_assets.tasks.citations.choosing import Choice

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
    from legal_assets.core.options import RunOptions
    from legal_assets.pipeline.citations.inputs import choose_engine

    _check_writable(output)
    where, stdout = Home.locate(home), sys.stdout
    choice = _data(where, data, split, "test")
    options = RunOptions(limit=limit, use_cache=cache, max_tokens=max_tokens)
    # Whatever the user's extractor prints must not end up in the JSON.
    with redirect_stdout(sys.stderr):
        spec = choose_engine(where, engine, predictions)
        from legal_assets.pipeline.citations.running import run_citations

        with run_citations(where, choice, spec, options) as result:
            for line in error_lines(result.errors) if verbose else ():
                print(line, file=sys.stderr if as_json else stdout)
    figures, problems = result.figures, result.problems
    _write(output, [_json(figures)] if as_json else run_lines(figures))
    if (as_json or output) and (figures["sealed_uses"] or 0) > 1:
        say(f"The sealed split {choice.split} has been used {figures['sealed_uses']} times.")
    if fail_under is not None:
        needed, reached = fail_under / 100 if fail_under > 1 else fail_under, figures["span_exact"]["f1"]
        if reached < needed - 1e-12:
            problems.append(Problem(spec.name, f"exact F1 is {reached:.5f}, below --fail-under {needed:g}"))
    _finish(problems)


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
    from legal_assets.core.options import RunOptions
    from legal_assets.pipeline.citations.diagnosing import compare_documents, refuse_sealed
    from legal_assets.pipeline.citations.inputs import choose_engine
    from legal_assets.tasks.citations.diagnosis import Diagnosis
    from legal_assets.tasks.citations.page import Page

    refuse_sealed(split)
    _check_writable(output, html)
    where = Home.locate(home)
    choice = _data(where, data, split, "validation")
    options = RunOptions(limit=limit or None, use_cache=cache, max_tokens=max_tokens)
    diagnosis, page = Diagnosis(), Page()
    with redirect_stdout(sys.stderr):
        spec = choose_engine(where, engine, predictions)
        problems = compare_documents(where, choice, spec, options, [diagnosis.add, *([page.add] if html else [])])
    findings = {"data_dir": str(choice.folder), "split": choice.split, "engine": spec.name} | diagnosis.findings()
    _write(output, [_json(findings)] if as_json else diagnosis_lines(findings))
    if html:
        _write(html, [page.render(findings)])
    _finish(problems)


def validate(data: Data = None, split: TestSplit = None, as_json: JsonOption = False, home: HomeOption = None) -> None:
    """Check a dataset. The exit status is 0 only if every check passes. This is no use of the test split.

    Example: legal-assets citations validate -d benchmark/ -s validation
    """
    from legal_assets.tasks.citations import documents
    from legal_assets.tasks.citations.findings import Severity

    choice = _data(Home.locate(home), data, split, "test")
    count, findings = documents.validate(choice.datasets)
    warnings = [each for each in findings if each.severity is Severity.WARNING]
    errors = [each for each in findings if each.severity is not Severity.WARNING]
    verdict = {"data_dir": str(choice.folder), "split": choice.split, "documents": count, "passed": not errors}
    if as_json:
        verdict |= {"errors": [each.row for each in errors], "warnings": [each.row for each in warnings]}
    _write(None, [_json(verdict)] if as_json else validation_lines(verdict, list(map(str, errors))))
    print_problems(Problem(str(each.path), each.detail, warning=True) for each in warnings)
    raise typer.Exit(int(bool(errors)))


def _data(home: Home, option: Path | None, split: str | None, default_split: str) -> "Choice":
    from legal_assets.pipeline.citations.inputs import choose_data

    choice = choose_data(home, option, split, default_split)
    if choice.remark:
        say(choice.remark)
    return choice


def _check_writable(*paths: Path | None) -> None:
    """Before any work, and before a use of the test split is spent."""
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


def _finish(problems: Sequence[Problem]) -> None:
    print_problems(problems)
    raise typer.Exit(int(any_failure(problems)))


def register(app: typer.Typer) -> None:
    group = typer.Typer(
        help="Benchmark extractors of German legal citations.\n\nExample: legal-assets citations run -d benchmark/",
        no_args_is_help=True,
        rich_markup_mode=None,
    )
    for command in (run, diagnose, validate):
        group.command()(command)
    app.add_typer(group, name="citations")
