"""`legal-assets import`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from legal_assets.cli._leaderboard import print_leaderboards
from legal_assets.cli._options import HomeOption, JsonOption
from legal_assets.cli._printing import print_json, print_problems
from legal_assets.core.home import Home

_SCORES = """
    SELECT task, protocol, value AS score, ci_low, ci_high, n, complete FROM metrics
    WHERE metric = 'score' AND model = ? AND list_contains(?, task || '/' || split) ORDER BY task, protocol DESC
"""


def import_outputs(
    path: Annotated[Path, typer.Argument(help="A folder of one model's LAiW write-out files, or one such file.")],
    model: Annotated[str, typer.Option(help="The name under which the results are stored.")],
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Score outputs made elsewhere, as the split `imported`. No dataset or model is needed.

    Example: legal-assets import eval_results/my-model --model my-model
    """
    from legal_assets.pipeline import importing
    from legal_assets.store.reading import query

    where = Home.locate(home)
    outcome = importing.import_outputs(where, path.expanduser(), model)
    if as_json:
        scores = query(where, _SCORES, [model, [str(each) for each in outcome.task_splits]])
        problems = [asdict(problem) for problem in outcome.problems]
        print_json({"model": model, "scores": scores, "problems": problems, "database": where.database})
    else:
        print_leaderboards(where, outcome.task_splits)
    print_problems(outcome.problems)
    raise typer.Exit(outcome.exit_status)


def register(app: typer.Typer) -> None:
    app.command("import")(import_outputs)
