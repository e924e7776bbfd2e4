"""What `run --dry-run` prints."""

import sys
from contextlib import redirect_stdout
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Any

from legal_assets.cli._printing import print_json, print_problems, print_table
from legal_assets.core.home import Home

if TYPE_CHECKING:
    from legal_assets.pipeline.dry_run import DryRun, Forecast
    from legal_assets.pipeline.main_job import Plan

_COLUMNS = ("model", "requests", "cached", "to ask", "prompt tokens", "to compute", "output, at most", "cost, USD")


def print_dry_run(home: Home, plan: "Plan", as_json: bool) -> int:
    """Returns the exit status."""
    from legal_assets.pipeline.dry_run import dry_run

    with redirect_stdout(sys.stderr):
        result = dry_run(home, plan)
    if as_json:
        models = {name: asdict(forecast) for name, forecast in result.forecasts.items()}
        problems = [asdict(problem) for problem in result.problems]
        print_json(
            {"dry_run": True, **_totals(result), "models": models, "problems": problems, "sample": result.sample}
        )
    else:
        print_table(_COLUMNS, (_row(name, forecast) for name, forecast in result.forecasts.items()))
        _print_notes(result)
    print_problems(result.problems)
    return result.exit_status


def _totals(result: "DryRun") -> dict[str, Any]:
    from legal_assets.pipeline.dry_run import Forecast

    columns = {each.name: [getattr(row, each.name) for row in result.forecasts.values()] for each in fields(Forecast)}
    # One unknown price makes the total unknown.
    totals = {name: None if None in values else sum(values) for name, values in columns.items()}
    return totals | {"failed": 0, "tokens_estimated": any(columns["tokens_estimated"])}


def _row(name: str, forecast: "Forecast") -> list[str]:
    about = "~" if forecast.tokens_estimated else ""
    if forecast.max_cost_usd is None:
        cost = "unknown"
    else:
        cost = (
            f"{about}{forecast.prompt_cost_usd:,.4f} to {forecast.max_cost_usd:,.4f}" if forecast.max_cost_usd else "0"
        )
    return [
        name,
        *(f"{count:,}" for count in (forecast.requests, forecast.cached, forecast.computed)),
        *(f"{about}{count:,}" for count in (forecast.prompt_tokens, forecast.computed_tokens)),
        f"{forecast.max_output_tokens:,}",
        cost,
    ]


def _print_notes(result: "DryRun") -> None:
    if any(forecast.tokens_estimated for forecast in result.forecasts.values()):
        print("~ is estimated from the text, since the model's tokenizer is not at hand.")
    if any(forecast.max_cost_usd is None for forecast in result.forecasts.values()):
        print("To see a cost, give the model a price in models.yaml.")
    if result.sample:
        print("These counts are for the invented sample.")
    print("A dry run: no model was asked and no result was changed.")
