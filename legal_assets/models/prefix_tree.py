"""Token sequences as a tree, in which each shared prefix stands once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field


@dataclass(eq=False, slots=True)
class Branch:
    """A run of tokens that no sequence leaves or ends within."""

    tokens: list[int]
    # The position of its first token in the sequences that pass through it.
    start: int
    parent: "Branch | None" = field(repr=False)
    children: list["Branch"] = field(default_factory=list, repr=False)

    @property
    def end(self) -> int:
        return self.start + len(self.tokens)

    def lineage(self) -> Iterator["Branch"]:
        """This branch, then its ancestors from the nearest."""
        branch: Branch | None = self
        while branch:
            yield branch
            branch = branch.parent


def common_length(one: Sequence[int], other: Sequence[int]) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def grow_tree(sequences: Sequence[list[int]]) -> tuple[list[Branch], list[Branch]]:
    """The branches in depth-first order, from an empty root, and the branch at which each sequence ends."""
    root = last = Branch([], 0, None)
    ends = [root] * len(sequences)
    previous: list[int] = []
    # In sorted order, a sequence can only fork from the path of the one before it.
    for index in sorted(range(len(sequences)), key=sequences.__getitem__):
        sequence = sequences[index]
        shared = common_length(previous, sequence)
        last = next((branch for branch in last.lineage() if branch.start < shared), root)
        if shared < last.end:
            last = _split(last, shared)
        if shared < len(sequence):
            last.children.append(Branch(sequence[shared:], shared, last))
            last = last.children[-1]
        ends[index], previous = last, sequence
    branches, waiting = [], [root]
    while waiting:
        branches.append(waiting.pop())
        waiting += reversed(branches[-1].children)
    return branches, ends


def _split(branch: Branch, position: int) -> Branch:
    """Move the tokens before `position` to a new parent. The branch keeps its end, where sequences may have ended."""
    assert branch.parent
    length = position - branch.start
    upper = Branch(branch.tokens[:length], branch.start, branch.parent, [branch])
    branch.parent.children[-1] = upper
    branch.tokens, branch.start, branch.parent = branch.tokens[length:], position, upper
    return upper


def tree_size(sequences: Sequence[list[int]]) -> int:
    return sum(len(branch.tokens) for branch in grow_tree(sequences)[0])
