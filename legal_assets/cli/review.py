"""`legal-assets review export|import`."""

import shlex
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import legal_assets as la
from legal_assets.cli._grading import print_reviews
from legal_assets.cli._options import HomeOption, JsonOption, SplitOption
from legal_assets.cli._printing import finish, print_json


def export(
    output: Annotated[Path, typer.Option("-o", "--output", help="The sheet to write: .xlsx or .csv.")],
    task: Annotated[str | None, typer.Option(help="The task, if the home has several.")] = None,
    model: Annotated[str | None, typer.Option(help="The model whose answers are drawn.")] = None,
    n: Annotated[int, typer.Option("-n", "--answers", min=1, help="How many answers to draw.")] = 50,
    split: SplitOption = None,
    seed: Annotated[int, typer.Option(help="Another seed draws other answers.")] = 0,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Draw answers at random into a sheet that shows neither the model's name nor the judge's grade.

    Example: legal-assets review export --task leases --model openai:m -n 50 -o review.xlsx
    """
    sheet = la.review_export(output, task=task, model=model, n=n, split=split, seed=seed, home=home)
    if as_json:
        print_json(asdict(sheet))
    else:
        print(f"Wrote {sheet.answers} answers to {sheet.path}. Give each a grade from 0 to 1, then run:")
        print(
            shlex.join(["legal-assets", "review", "import", str(sheet.path), *(["--home", str(home)] if home else [])])
        )
    finish(sheet.problems)


def import_sheet(
    file: Annotated[Path, typer.Argument(help="The filled sheet.")],
    reviewer: Annotated[str | None, typer.Option(help="Who graded. Several reviewers' grades are averaged.")] = None,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Read a filled sheet, and correct the judge's score by it.

    Example: legal-assets review import review.xlsx
    """
    with redirect_stdout(sys.stderr):
        done = la.review_import(file, reviewer=reviewer, home=home)
    if as_json:
        print_json(asdict(done))
    else:
        print(f"{done.new} new grades, {done.changed} changed, {done.blank} rows without one.\n")
        print_reviews(done.summaries)
    finish(done.problems)


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Correct a judge's score by a person's review of a random sample.", no_args_is_help=True)
    group.command()(export)
    group.command("import")(import_sheet)
    app.add_typer(group, name="review")
