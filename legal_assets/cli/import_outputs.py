"""`legal-assets import`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import legal_assets as la
from legal_assets.cli._options import HomeOption, JsonOption
from legal_assets.cli._printing import command_for, finish, print_json


def import_outputs(
    path: Annotated[
        Path, typer.Argument(help="A folder of one model's outputs in a benchmark's own format, or one such file.")
    ],
    model: Annotated[str, typer.Option(help="The name under which the results are stored.")],
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Score outputs made elsewhere. No dataset or model is needed.

    Example: legal-assets import eval_results/my-model --model my-model
    """
    run = la.import_outputs(path, model, home=home)
    if as_json:
        headlines = run.metrics.filter(metric="score").rename({"value": "score"})
        columns = ("task", "split", "protocol", "score", "ci_low", "ci_high", "n", "complete", "note")
        scores = headlines.select(columns).to_dicts()
        problems = [asdict(problem) for problem in run.problems]
        print_json({"model": model, "scores": scores, "problems": problems, "database": run.database})
    else:
        from legal_assets.cli._findings import print_findings

        if print_findings(run):
            print(f"Next, write the report: {command_for(run.home, 'report', '-o', 'report.html')}")
    finish(run.problems)


def register(app: typer.Typer) -> None:
    app.command("import")(import_outputs)
