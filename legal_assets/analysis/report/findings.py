"""The opening sentences: who leads, whether that is significant, and how far above the baselines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from legal_assets.analysis.comparison import Comparison, Gap
from legal_assets.analysis.report.boards import Entry, Figure
from legal_assets.analysis.report.contests import Contest, about_judges, duel
from legal_assets.scoring.wording import interval_text, p_value_text
from legal_assets.store.partitions import Selection
from legal_assets.store.store import Store


@dataclass(frozen=True)
class Finding:
    title: str
    text: str


def board_finding(contest: Contest) -> Finding:
    return Finding(contest.board.title, " ".join(_sentences(contest)))


def folder_finding(store: Store, title: str, rows: Sequence[dict[str, Any]]) -> Iterator[Finding]:
    """`rows` are the folder's totals, from the best down."""
    scored = [row for row in rows if row["score"] is not None]
    models, baselines = ([row for row in scored if row["is_baseline"] == kind] for kind in (False, True))
    if not models:
        return
    first, tasks = models[0], models[0]["tasks"]
    figure = Figure(first["score"], first["ci_low"], first["ci_high"], first["complete"])
    said = [f"{first['model']} has the highest mean of the {len(tasks)} tasks, {_score(figure)}."]
    said += [] if figure.complete else ["That result is incomplete."]
    for other in (*models[1:2], *baselines[:1]):
        found = duel(store, [first["model"], other["model"]], Selection(tasks=tasks, split=first["split"]))
        who = "The best baseline, " if other["is_baseline"] else "The next model, "
        caveat = "" if other["complete"] else ", an incomplete result"
        said += [f"{who}{other['model']}, has {other['score']:.1f}{caveat}.", *([_by_task(found)] if found else [])]
    yield Finding(title, " ".join(said))


def _sentences(contest: Contest) -> Iterator[str]:
    models, baselines = contest.models, contest.baselines
    first = (models or baselines)[0]
    if not models:
        yield "Only baselines were run."
    if not (total := first.official()):
        yield f"There is no total, as {first.model} has results for only {len(first.sizes)} of the tasks."
    else:
        others = [figure for entry in (models or baselines)[1:] if (figure := entry.official())]
        tied = any(abs(figure.value - total.value) < 1e-9 for figure in others[:1])
        verb = "shares the lead with a score of" if tied else "leads with" if others else "scores"
        yield f"{first.model} {verb} {_score(total)}{_on_items(first, total)}."
        for entry in models[1:]:
            if (other := entry.official()) and other.value > total.value + 1e-9:
                yield f"{entry.model} has {other.value:.1f}{_on_items(entry, other)}, and has no rank."
                break
    if contest.lead:
        yield from _lead(contest, contest.lead)
    if found := contest.over_baseline:
        floor = baselines[0].official()
        if floor and (gap := _overall(found, first, baselines[0])):
            side = "above" if gap.difference >= 0 else "below"
            yield (
                f"{first.model} is {abs(gap.difference):.1f} points {side} the best baseline, {found.b} at "
                f"{floor.value:.1f}{_test(gap)}."
            )
        else:
            yield _by_task(found)
    elif models:
        yield "No model-free baseline is on this leaderboard."


def _lead(contest: Contest, found: Comparison) -> Iterator[str]:
    if not (gap := _overall(found, *contest.models[:2])):
        yield _by_task(found)
        return
    if gap.significant:
        winner, loser = (found.a, found.b) if gap.difference > 0 else (found.b, found.a)
        verdict, gap = f"{winner} is better than {loser}", gap if gap.difference > 0 else gap.turned_round()
    elif gap.p_value is None:
        verdict = f"{found.a} cannot be tested against {found.b}"
    else:
        verdict = f"There is no clear difference between {found.a} and {found.b}"
    yield f"{verdict}: the paired difference is {gap.difference_text}{_test(gap)}."
    among_all = contest.matrices[0].pairs.get((found.a.model, found.b.model)) if contest.matrices else None
    if gap.significant and among_all and not among_all.significant:
        yield f"It is no longer significant once corrected for all {len(contest.matrices[0].pairs)} pairs."


def _overall(found: Comparison, a: Entry, b: Entry) -> Gap | None:
    """The test of the total, which on a leaderboard of one task is that task's."""
    if not (a.official() and b.official()):
        return None
    return next(iter(found.totals or (found.tasks if len(a.sizes) == 1 else ())), None)


def _test(gap: Gap) -> str:
    part = "" if gap.complete else f" on the {gap.n:,} items that both answered, an incomplete test"
    if gap.p_value is None:
        return f", with no test: {gap.review_doubt}" if gap.review_doubt else ", and one cluster allows no test"
    p_value = p_value_text(gap.p_value)
    p_value = p_value if p_value.startswith("<") else f"= {p_value}"
    return f", which is {'' if gap.significant else 'not '}significant (p {p_value}){part}"


def _by_task(found: Comparison) -> str:
    causes = about_judges(found.warnings)
    untested = [f"Different judges leave {len(causes)} tasks without a test."] if causes[1:] else []
    untested += causes[:1]
    if not found.tasks:
        return " ".join(untested) or f"{found.a} and {found.b} have no scored item in common."
    wins, losses = (sum(gap.significant and sign * gap.difference > 0 for gap in found.tasks) for sign in (1, -1))
    partial = sum(not gap.complete for gap in found.tasks)
    tested = (
        f"In paired tests against {found.b}, {found.a} is significantly better on {wins} and worse on {losses} "
        f"of {len(found.tasks)} shared tasks" + (f"; {partial} of the tests are incomplete." if partial else ".")
    )
    return " ".join([tested, *untested])


def _score(figure: Figure) -> str:
    return f"{figure.value:.1f} {interval_text(figure.low, figure.high)}".strip()


def _on_items(entry: Entry, figure: Figure) -> str:
    if figure.complete:
        return ""
    part = f" on only {entry.scored:,} of {entry.size:,} items" if entry.scored < entry.size else ""
    return f"{part}, an incomplete result"
