"""Jobs as a prefix tree: where each one's log-probabilities are read and where its reply grows."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from legal_assets.models.hf.jobs import Job, Outcome, Scoring, Writing
from legal_assets.models.prefix_tree import Branch, grow_tree


class Reading(NamedTuple):
    """The log-probability of `token` after `position`, one term of a continuation's sum."""

    position: int
    token: int
    job: int
    continuation: int


class JobTree:
    def __init__(self, jobs: Sequence[Job]) -> None:
        self.jobs = jobs
        self.outcomes = [Outcome() for _ in jobs]
        self.readings: dict[Branch, list[Reading]] = defaultdict(list)
        # The leaf of each Writing, with the job's index.
        self.writers: dict[Branch, tuple[int, Writing]] = {}
        # The job among whose computed tokens a branch counts.
        self.payers: dict[Branch, int] = {}
        self._unread = [0] * len(jobs)
        self.branches = self._plant()

    def _plant(self) -> list[Branch]:
        paths: list[tuple[int, list[int]]] = []
        for index, job in enumerate(self.jobs):
            if isinstance(job, Scoring):
                paths += [(index, job.prompt + continuation[:-1]) for continuation in job.continuations]
            else:
                # A last token like no other gives the reply a leaf of its own, even where two prompts are the same.
                paths.append((index, [*job.prompt[:-1], -1 - index]))
        branches, ends = grow_tree([tokens for _, tokens in paths])
        for (index, _), end in zip(paths, ends, strict=True):
            job = self.jobs[index]
            for branch in end.lineage():
                self.payers.setdefault(branch, index)
            if isinstance(job, Scoring):
                self._expect_continuation(index, job, end)
            else:
                end.tokens[-1] = job.prompt[-1]
                self.writers[end] = index, job
        return branches

    def _expect_continuation(self, index: int, job: Scoring, end: Branch) -> None:
        number = len(self.outcomes[index].logprobs)
        self.outcomes[index].logprobs.append(0.0)
        for position, token in enumerate(job.continuations[number], len(job.prompt) - 1):
            branch = next(branch for branch in end.lineage() if branch.start <= position)
            self.readings[branch].append(Reading(position, token, index, number))
            self._unread[index] += 1

    def take_stretch(self, branch: Branch, start: int, end: int) -> list[Reading]:
        """Count these positions of a branch as computed, and return what is read at them."""
        self.outcomes[self.payers[branch]].computed_tokens += end - start
        return [each for each in self.readings[branch] if start <= each.position < end]

    def record(self, readings: Sequence[Reading], logprobs: Sequence[float]) -> list[int]:
        """Take in log-probabilities, and return the jobs that they complete."""
        complete = []
        for reading, logprob in zip(readings, logprobs, strict=True):
            self.outcomes[reading.job].logprobs[reading.continuation] += logprob
            self._unread[reading.job] -= 1
            if not self._unread[reading.job]:
                complete.append(reading.job)
        return complete
