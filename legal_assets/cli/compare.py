"""`legal-assets compare`."""

from dataclasses import asdict
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

import legal_assets as la
from legal_assets.cli._options import HomeOption, JsonOption, SplitOption, TaskOption
from legal_assets.cli._printing import print_json, print_table, say
from legal_assets.core.cells import printable
from legal_assets.scoring.wording import interval_text, p_value_text

if TYPE_CHECKING:
    from legal_assets.analysis.comparison import Comparison, Gap

_CHARACTERS_SHOWN = 30


class ProtocolName(StrEnum):
    OFFICIAL = "official"
    CORRECTED = "corrected"


def compare(
    a: Annotated[str, typer.Argument(help="A model with stored results.")],
    b: Annotated[str | None, typer.Argument(help="The model to set against it. Leave it out with --modes.")] = None,
    task: TaskOption = None,
    split: SplitOption = None,
    protocol: Annotated[ProtocolName, typer.Option(help="Which scoring to compare.")] = ProtocolName.OFFICIAL,
    mode: Annotated[int | None, typer.Option(help="Only this context mode. Default: the mean of the modes.")] = None,
    modes: Annotated[tuple[int, int] | None, typer.Option(help="A's mode and B's mode.")] = None,
    flips: Annotated[int, typer.Option(min=0, help="Flipped items to list for each task. --json has all.")] = 5,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Test whether one model is better than another, or one context mode than another, on the items both answered.

    Example: legal-assets compare baseline:longest baseline:random

    Example: legal-assets compare baseline:overlap --modes 3 1
    """
    found = la.compare(a, b, tasks=task or (), split=split, protocol=protocol.value, mode=mode, modes=modes, home=home)
    if as_json:
        print_json({"protocol": protocol, **asdict(found), "a": found.a._asdict(), "b": found.b._asdict()})
    else:
        print(f"A: {found.a}\nB: {found.b}\nProtocol: {protocol}")
        _print_gaps(found)
        _print_flips(found, flips)
    for warning in found.warnings:
        say(f"warning: {warning}")


def _print_gaps(found: "Comparison") -> None:
    rows = (
        [
            f"{gap.task}/{gap.split}",
            gap.n,
            f"{gap.score_a:.1f}",
            f"{gap.score_b:.1f}",
            _difference(gap),
            p_value_text(gap.p_value),
            p_value_text(gap.p_adjusted),
            _verdict(gap),
        ]
        for gap in found.tasks
    )
    print_table(["task", "items", "A", "B", "A - B (95%)", "p", "p (Holm)", "verdict"], rows)
    for total in found.totals:
        print(
            f"Total of {total.benchmark}/{total.split}, as one test of its own: "
            f"{_difference(total)}, p {p_value_text(total.p_value)}: {_verdict(total)}."
        )


def _difference(gap: "Gap") -> str:
    return f"{gap.difference:+.1f} {interval_text(gap.ci_low, gap.ci_high)}".strip()


def _verdict(gap: "Gap") -> str:
    if gap.p_value is None:
        verdict = "no test with one cluster"
    elif gap.significant:
        verdict = f"{'A' if gap.difference > 0 else 'B'} is better"
    else:
        verdict = "no clear difference"
    return verdict if gap.complete else f"{verdict} (incomplete)"


def _print_flips(found: "Comparison", shown: int) -> None:
    for gap in found.tasks:
        if gap.flips and shown:
            for_a = sum(flip.score_a > flip.score_b for flip in gap.flips)
            print(f"\n{gap.task}/{gap.split}: {for_a} answers favour A and {len(gap.flips) - for_a} favour B.")
            rows = (
                [
                    printable(flip.item_id),
                    flip.mode,
                    *map(_start_of, (flip.answer, flip.reply_a, flip.reply_b)),
                    f"{flip.score_a:.0f} : {flip.score_b:.0f}",
                ]
                for flip in gap.flips[:shown]
            )
            print_table(["item", "mode", "right answer", "A said", "B said", "scores"], rows)


def _start_of(text: str) -> str:
    line = printable(" ".join(text.split()))
    return line if len(line) <= _CHARACTERS_SHOWN else line[:_CHARACTERS_SHOWN] + "…"


def register(app: typer.Typer) -> None:
    app.command()(compare)
