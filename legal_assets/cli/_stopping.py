"""What `compare` and `gate` share for --stop-early."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from legal_assets.cli._printing import print_json, print_problems, print_table
from legal_assets.core.errors import ConfigError

if TYPE_CHECKING:
    from legal_assets.api.stopping import EarlyVerdict
    from legal_assets.engine.stopping import Outcome, Question

StopEarlyOption = Annotated[
    bool, typer.Option("--stop-early", help="Ask items in random order, and stop at a significant verdict.")
]
SeedOption = Annotated[int, typer.Option("--seed", help="With --stop-early: the seed of the items' order.")]
MaxCostOption = Annotated[
    float | None, typer.Option("--max-cost", help="With --stop-early: spend at most this many US dollars.")
]


def refuse_without_stop_early(data: object, seed: int, max_cost: float | None) -> None:
    if data or seed or max_cost is not None:
        raise ConfigError("--data, --judge, --seed and --max-cost go with --stop-early. Without it, no model is asked.")


def finish_early(found: "EarlyVerdict", as_json: bool) -> NoReturn:
    if as_json:
        passed = {"passed": found.passed} if found.question.is_gate else {}
        print_json({**passed, **asdict(found)})
    else:
        rows = (
            [
                f"{each.task}/{each.split}",
                f"{each.asked} of {each.items}",
                each.computed,
                _verdict(found.question, each),
            ]
            for each in found.outcomes
        )
        print_table(["task", "items asked", "new requests", "verdict"], rows)
        if found.question.is_gate:
            print(f"{found.question.model} {'passes' if found.passed else 'fails'}.")
        print("No score was stored. 'legal-assets run' gives the scores, and asks only for what is missing.")
        if not found.question.is_gate and any(each.verdict == "undecided" for each in found.outcomes):
            print("After that run, 'compare' without --stop-early uses a more sensitive test and may find a gap.")
    print_problems(found.problems)
    raise typer.Exit(found.exit_status)


def _verdict(question: "Question", outcome: "Outcome") -> str:
    if outcome.verdict == "failed":
        return f"no verdict: {outcome.note}"
    if outcome.kind == "min":
        said = f"{'at least' if outcome.passed else 'below'} {question.floor:g}"
    elif outcome.verdict == "undecided":
        said = f"no significant drop against {question.against}" if question.is_gate else "no clear difference"
    else:
        said = f"{question.model} is {'better' if outcome.verdict == 'higher' else 'worse'} than {question.against}"
    return f"{said} ({outcome.note})" if outcome.note else said
