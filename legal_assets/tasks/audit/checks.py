"""The audit's findings as the verdicts of asset checks."""

from collections import Counter
from collections.abc import Sequence

from legal_assets.core.records import Item
from legal_assets.tasks.audit.shortcuts import Shortcut
from legal_assets.tasks.base import Check

NO_SHORTCUTS = "no_shortcuts"
NO_FLAWED_ITEMS = "no_flawed_items"


def shortcut_check(shortcuts: Sequence[Shortcut]) -> Check:
    if not shortcuts:
        return Check(NO_SHORTCUTS, (), "there is no item to ask")
    failed = [each for each in shortcuts if not each.passed]
    found = ", ".join(f"{each.name} scores {each.score:.1f}" for each in failed) or "no shortcut scores"
    band = f"{shortcuts[0].chance:.1f} ± {shortcuts[0].tolerance:.1f}"
    return Check(NO_SHORTCUTS, tuple(each.name for each in failed), f"{found} outside the chance range {band}")


def flag_check(items: Sequence[Item]) -> Check:
    flagged = [item for item in items if item.flags]
    counts = Counter(flag for item in flagged for flag in item.flags)
    kinds = ", ".join(f"{count} {flag}" for flag, count in counts.most_common())
    summary = f"{len(flagged)} of {len(items)} items are flagged" + (f": {kinds}" if kinds else "")
    return Check(NO_FLAWED_ITEMS, tuple(item.item_id for item in flagged), summary)
