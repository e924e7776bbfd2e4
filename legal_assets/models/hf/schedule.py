"""Which tokens of the prefix tree go through the model in each pass, and what their logits are needed for."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from legal_assets.models.hf.drafts import Drafter, Odds
from legal_assets.models.hf.job_tree import JobTree, Reading
from legal_assets.models.hf.jobs import Draw, Job, Limits, Outcome
from legal_assets.models.hf.slots import Slots
from legal_assets.models.prefix_tree import Branch

# Reading the weights for a pass takes about as long as computing so many tokens.
_TOKENS_WORTH_A_PASS = 40


@dataclass(slots=True)
class Piece:
    """The tokens of one branch in one pass."""

    branch: Branch
    start: int
    tokens: list[int]
    readings: list[Reading] = field(default_factory=list)
    # For so many of the last tokens, the next token is wanted: one, and one more for each that is a draft.
    predictions: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.tokens)


class Schedule:
    """Walks the tree depth first. A reply grows its own leaf, and when it ends the next prompt takes its place."""

    def __init__(self, jobs: Sequence[Job], limits: Limits, affordable_slots: int) -> None:
        self._limits = limits
        self._tree = JobTree(jobs)
        self._outcomes, self._writers, branches = self._tree.outcomes, self._tree.writers, self._tree.branches
        self._waiting = deque(branches[1:])
        # How far the first waiting branch has come.
        self._offset = 0
        self._growing: dict[Branch, Drafter] = {}
        self._odds = Odds()
        # A branch holds its slots until it and all its children are done.
        self._holds = {branch: len(branch.children) + 1 for branch in branches}
        longest = max((job.length for job in jobs), default=0)
        useful = min(
            sum(map(self._room, branches)), (min(limits.rows, len(self._writers)) + 1) * longest + limits.tokens
        )
        self.slots = Slots(max(longest, min(useful, affordable_slots)))

    def _room(self, branch: Branch) -> int:
        return self._writers[branch][1].length - branch.start if branch in self._writers else len(branch.tokens)

    def next_pass(self) -> list[Piece]:
        """Pieces in depth-first order, so that all the descendants of a branch are neighbours. Empty at the end."""
        pieces = [self._next_step(branch, drafter) for branch, drafter in self._growing.items()]
        rows, budget = len(pieces), self._limits.tokens
        while self._waiting and budget:
            branch = self._waiting[0]
            if branch not in self.slots:
                if branch in self._writers and rows >= self._limits.rows:
                    break
                if not self.slots.claim(branch, self._room(branch)):
                    if pieces:
                        break
                    # Only this branch's ancestors hold slots now, and any one path fits.
                    self.slots.close_gaps()
                    continue
            pieces.append(self._next_stretch(branch, budget))
            rows += pieces[-1].predictions
            budget -= len(pieces[-1].tokens)
        return pieces

    def _next_step(self, branch: Branch, drafter: Drafter) -> Piece:
        index, job = self._writers[branch]
        written = self._outcomes[index].written
        # A guess costs a token. A right one saves that token, a read of the reply's keys and its share of a pass.
        least_chance = 1 / (2 + _TOKENS_WORTH_A_PASS / len(self._growing))
        at_most = min(self._limits.draft, job.max_tokens - len(written) - 1)
        tokens = [written[-1], *drafter.draft(at_most, least_chance)]
        return Piece(branch, branch.end + len(written) - 1, tokens, predictions=len(tokens))

    def _next_stretch(self, branch: Branch, budget: int) -> Piece:
        piece = Piece(branch, branch.start + self._offset, branch.tokens[self._offset : self._offset + budget])
        piece.readings = self._tree.take_stretch(branch, piece.start, piece.end)
        self._offset += len(piece.tokens)
        if piece.end == branch.end:
            self._waiting.popleft()
            self._offset = 0
            piece.predictions = int(branch in self._writers)
        return piece

    def steps(self, piece: Piece) -> list[tuple[Draw | None, int]]:
        """For each of a piece's predictions, its reply's draw and its place in that reply."""
        if not piece.predictions:
            return []
        index, job = self._writers[piece.branch]
        return [(job.draw, len(self._outcomes[index].written) + ahead) for ahead in range(piece.predictions)]

    def record(self, piece: Piece, logprobs: list[float], predicted: list[int]) -> list[tuple[int, Outcome]]:
        """Take in what the model made of a piece, and return the jobs that this completes."""
        complete = self._tree.record(piece.readings, logprobs)
        if predicted and self._extend_reply(piece, predicted):
            complete.append(self._writers[piece.branch][0])
            del self._growing[piece.branch]
        if piece.end >= piece.branch.end and piece.branch not in self._growing:
            self._let_go(piece.branch)
        return [(index, self._outcomes[index]) for index in complete]

    def _extend_reply(self, piece: Piece, predicted: list[int]) -> bool:
        """Keep predictions up to the first that departs from the draft. True if the reply is complete."""
        index, job = self._writers[piece.branch]
        if piece.branch not in self._growing:
            self._growing[piece.branch] = Drafter(job.prompt, self._odds)
        written = self._outcomes[index].written
        draft = piece.tokens[len(piece.tokens) - piece.predictions + 1 :]
        for token, guess in zip(predicted, [*draft, None], strict=True):
            written.append(token)
            self._growing[piece.branch].append(token)
            if job.is_complete(written):
                return True
            if token != guess:
                break
        return False

    def _let_go(self, branch: Branch) -> None:
        for each in branch.lineage():
            self._holds[each] -= 1
            if self._holds[each]:
                return
            self.slots.release(each)
