"""The check of cited authorities as a scorer. eyecite is slow to import, so that waits for the first answer."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from legal_assets.core.errors import LegalAssetsError
from legal_assets.core.home import Home
from legal_assets.core.records import Item, Response
from legal_assets.scoring.counts import Array, Totals, share
from legal_assets.scoring.reasoning import without_reasoning
from legal_assets.tasks.open import versions
from legal_assets.tasks.open.authorities.records import Authority, Finding
from legal_assets.tasks.scorers import Grades, Scorer

if TYPE_CHECKING:
    from legal_assets.tasks.open.authorities.index import AuthorityIndex

_Verdict = tuple[Authority, Finding, str | None]


class CitedAuthorities(Scorer):
    name = "authorities"
    version = versions.AUTHORITIES.value

    def __init__(self, index: str | None = None, lines: str = "") -> None:
        """`index` names a file among the home's indexes. Results of earlier releases have the list's lines instead."""
        self._index, self._lines = index, lines
        self._folder: Path | None = None
        # An answer is looked at once for each protocol, and once more for its rows.
        self._verdicts = lru_cache(maxsize=1)(self._check)

    def use_home(self, home: Home) -> None:
        self._folder = home.indexes

    def counts(self, item: Item, response: Response, grades: Grades) -> Mapping[str, float]:
        own = item.context.get("authorities", "")
        found = Counter(finding for _, finding, _ in self._verdicts(own, response.output))
        if not (own or self._index or self._lines):
            return {"cited_unchecked": found[Finding.UNCHECKED]} if found else {}
        checked = found.total() - found[Finding.UNCHECKED]
        return ({"cited": checked, "cited_matched": found[Finding.MATCHED]} if checked else {}) | {
            "cited_contradicted": checked - found[Finding.MATCHED] - found[Finding.NOT_LISTED],
            "cited_not_listed": found[Finding.NOT_LISTED],
            "cited_unchecked": found[Finding.UNCHECKED],
        }

    def metrics(self, totals: Totals) -> Mapping[str, Array]:
        """With no list there is no count of false citations, so that a gate on it cannot pass for lack of a check."""
        counted = ("cited_contradicted", "cited_not_listed", "cited_unchecked")
        found = share("cited_in_list", totals["cited_matched"], totals["cited"]) if "cited" in totals else {}
        return found | {f"{name}_count": totals[name] for name in counted if name in totals}

    def details(self, item: Item, response: Response, grades: Grades) -> Iterator[tuple[str, dict[str, Any]]]:
        for cited, finding, line in self._verdicts(item.context.get("authorities", ""), response.output):
            named = {"citation": cited.text, "authority": "; ".join(cited.keys) or None, "kind": cited.kind}
            yield "cited", named | {"mentions": cited.mentions, "status": finding.value, "listed_as": line}

    def _check(self, own: str, reply: str) -> Sequence[_Verdict]:
        from legal_assets.tasks.open.authorities.checking import check
        from legal_assets.tasks.open.authorities.finding import authorities_in

        cited = authorities_in(without_reasoning(reply))
        lists = [*([_index_of(own.replace(";", "\n"))] if own else []), *self._shared_lists] if cited else []
        return [(each, *check(each, lists)) for each in cited]

    @cached_property
    def _shared_lists(self) -> "list[AuthorityIndex]":
        from legal_assets.tasks.open.authorities.index import AuthorityIndex

        if not self._index:
            return [_index_of(self._lines)] if self._lines else []
        if not (self._folder and (self._folder / self._index).is_file()):
            raise LegalAssetsError("The home has lost its index of the list of authorities. Run the task again.")
        return [AuthorityIndex.open(self._folder / self._index)]


@lru_cache(maxsize=8)
def _index_of(lines: str) -> "AuthorityIndex":
    from legal_assets.tasks.open.authorities.index import AuthorityIndex
    from legal_assets.tasks.open.authorities.lists import entries_of_lines

    return AuthorityIndex.in_memory(entries_of_lines(lines.splitlines()))
