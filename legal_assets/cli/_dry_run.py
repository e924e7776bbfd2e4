"""What `run --dry-run` prints."""

from dataclasses import asdict, fields
from textwrap import indent
from typing import TYPE_CHECKING, Any

from legal_assets.cli._printing import print_json, print_table
from legal_assets.core.cells import printable

if TYPE_CHECKING:
    from legal_assets.engine.dry_run import DryRun
    from legal_assets.engine.forecast import Forecast

_COLUMNS = ("model", "requests", "cached", "to ask", "prompt tokens", "to compute", "output, at most", "cost, USD")


def print_dry_run(result: "DryRun", as_json: bool) -> None:
    if as_json:
        models = {name: asdict(forecast) for name, forecast in result.forecasts.items()}
        problems = [asdict(problem) for problem in result.problems]
        print_json(
            {
                "dry_run": True,
                **_totals(result),
                "models": models,
                "judges": {name: asdict(forecast) for name, forecast in result.judges.items()},
                "problems": problems,
                "sample": result.sample,
                "prompts": result.prompts,
                "columns": result.columns,
                "rubrics": {
                    name: {item: list(map(asdict, criteria)) for item, criteria in its.items()}
                    for name, its in result.rubrics.items()
                },
            }
        )
    else:
        _print_rubrics(result)
        for name, prompt in result.prompts.items():
            print(f"The first prompt of {name}:\n{indent(printable(prompt), '    ')}\n")
        for name, columns in result.columns.items():
            print_table((f"column of {name}", "read as"), map(list, columns.items()))
            print()
        print_table(_COLUMNS, (_row(name, forecast) for name, forecast in _rows(result).items()))
        _print_notes(result)


def _print_rubrics(result: "DryRun") -> None:
    for name, rubrics in result.rubrics.items():
        for item, criteria in rubrics.items():
            print(f"The rubric of {name}, item {printable(item)}:")
            for each in criteria:
                times = " (each time)" if each.scale == "times" else ""
                print(f"{each.weight:+8g}  {printable(' '.join(each.text.split()))}{times}")
            print()


def _totals(result: "DryRun") -> dict[str, Any]:
    from legal_assets.engine.forecast import Forecast

    columns = {each.name: [getattr(row, each.name) for row in result.forecasts.values()] for each in fields(Forecast)}
    for cost in ("prompt_cost_usd", "max_cost_usd", "max_cost_without_reasoning_usd", "provider_cache_saving_usd"):
        columns[cost] = [getattr(row, cost) for row in _rows(result).values()]
    # One unknown price makes the total unknown.
    totals = {name: None if None in values else sum(values) for name, values in columns.items()}
    return totals | {"failed": 0, "tokens_estimated": any(columns["tokens_estimated"])}


def _rows(result: "DryRun") -> dict[str, "Forecast"]:
    return result.forecasts | {f"judge {name}": forecast for name, forecast in result.judges.items()}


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
    if any(forecast.tokens_estimated for forecast in _rows(result).values()):
        print("~ is estimated from the text, since the model's tokenizer is not at hand.")
    for name, forecast in _rows(result).items():
        if tokens := forecast.provider_cached_tokens:
            usd = forecast.provider_cache_saving_usd
            saving = f"That saves ~{usd:,.4f} USD of its cost." if usd else "To price that, give `cached_input`."
            print(f"A server's prefix cache can serve ~{tokens:,} prompt tokens of {printable(name)}. {saving}")
    if wide := {name: forecast for name, forecast in _rows(result).items() if forecast.most_is_for_reasoning}:
        print("The higher cost is for a model that reasons at length before each answer. If it does not reason:")
        for name, forecast in wide.items():
            print(f"  {printable(name)} costs at most {forecast.max_cost_without_reasoning_usd:,.4f} USD.")
        print("To lower the bound, give the model the setting reasoning_tokens: 0 in models.yaml, or use --max-cost.")
    if any(forecast.max_cost_usd is None for forecast in _rows(result).values()):
        print("To see a cost, give the model a price in models.yaml.")
    if result.judges:
        print("Each verdict that cannot be read takes up to two more requests, which are not counted here.")
    if result.sample:
        print("These counts are for the invented sample.")
    print("A dry run: no model was asked and no result was changed.")
