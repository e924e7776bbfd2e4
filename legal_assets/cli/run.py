"""`legal-assets run`."""

import shlex
import sys
from collections import Counter
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from legal_assets.cli._dry_run import print_dry_run
from legal_assets.cli._leaderboard import print_leaderboards, print_option_order
from legal_assets.cli._options import DataOption, HomeOption, JsonOption, SplitOption, TaskOption
from legal_assets.cli._printing import print_json, print_problems, say
from legal_assets.core.home import Home
from legal_assets.core.records import Method

if TYPE_CHECKING:
    from legal_assets.pipeline.main_job import Outcome

_COUNTS = ("requests", "computed", "cached", "failed", "prompt_tokens", "computed_tokens", "output_tokens", "truncated")


def run(
    data: DataOption = None,
    model: Annotated[
        list[str] | None, typer.Option(help="hf:ID, vllm:ID, openai:NAME, baseline:NAME or a name in models.yaml.")
    ] = None,
    task: TaskOption = None,
    split: SplitOption = None,
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many items of each task.")] = None,
    method: Annotated[Method | None, typer.Option(help="How choice questions are answered. Default: letter.")] = None,
    fewshot: Annotated[int, typer.Option(min=0, help="Worked examples before each question.")] = 0,
    max_tokens: Annotated[int | None, typer.Option(min=1, help="The output budget of generation.")] = None,
    dtype: Annotated[str | None, typer.Option(help="The number format of local models.")] = None,
    rotations: Annotated[bool, typer.Option("--rotations", help="Also ask every rotation of the options.")] = False,
    baselines: Annotated[bool, typer.Option(help="Run the model-free baselines beside the models.")] = True,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print requests, tokens and cost; ask no model.")] = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Evaluate models on your data, or on the bundled sample if the home has none.

    Example: legal-assets run --data arguments/ --model hf:HuggingFaceTB/SmolLM2-135M-Instruct
    """
    from legal_assets.core.options import RunOptions
    from legal_assets.models.registry import resolve_model
    from legal_assets.pipeline.main_job import Plan, run_main_job

    where = Home.locate(home)
    options = RunOptions(
        limit=limit,
        method=method,
        fewshot=fewshot,
        rotations=rotations,
        max_tokens=max_tokens,
        model_settings={"dtype": dtype} if dtype else {},
    )
    models = [resolve_model(name, where) for name in model or []]
    plan = Plan(data or [], models, task or [], split, options, baselines)
    if dry_run:
        raise typer.Exit(print_dry_run(where, plan, as_json))
    # Whatever a library or a user's extractor prints must not end up in the JSON.
    with redirect_stdout(sys.stderr):
        outcome = run_main_job(where, plan)
    totals = _totals(outcome, model or list(outcome.tallies))
    if as_json:
        details = {"models": outcome.tallies, "problems": [asdict(problem) for problem in outcome.problems]}
        print_json(totals | details | {"sample": outcome.sample, "database": where.database})
    else:
        print_leaderboards(where, outcome.task_splits)
        if rotations:
            print_option_order(where, outcome.task_splits)
        _print_footer(where, outcome, totals)
    print_problems(outcome.problems)
    raise typer.Exit(outcome.exit_status)


def _totals(outcome: "Outcome", models: list[str]) -> dict[str, object]:
    """The counts of the models that were asked for; baselines that only ran beside them are left out."""
    total: Counter[str] = Counter()
    for name in dict.fromkeys(models):
        total.update(outcome.tallies[name])
    return {name: total[name] for name in (*_COUNTS, "spent_usd")}


def _print_footer(home: Home, outcome: "Outcome", totals: dict[str, object]) -> None:
    if outcome.sample:
        print("These results are on the invented sample. They give way to yours: legal-assets run --data PATH")
    if not outcome.task_splits and not outcome.exit_status:
        say("No questions were found to ask. Make some from transcripts with: legal-assets generate")
    print("{requests} requests: {computed} computed, {cached} cached, {failed} failed.".format_map(totals))
    option = "" if home == Home.locate() else f" --home {shlex.quote(str(home.root))}"
    print(f"Database: {home.database}\nOpen the Dagster UI with: legal-assets ui{option}")


def register(app: typer.Typer) -> None:
    app.command()(run)
