"""Prefix sharing for models with recurrent layers: the model's own cache is copied where the prefix tree forks."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from copy import deepcopy
from typing import Any

import torch
from transformers import DynamicCache

from legal_assets.models.hf.job_tree import JobTree
from legal_assets.models.hf.jobs import Job, Limits, Outcome
from legal_assets.models.hf.sampling import next_tokens
from legal_assets.models.prefix_tree import Branch


class CacheRunner:
    """Only for the architectures that `architectures.reuses_cache` accepts."""

    path = "cache"

    def __init__(self, model: Any) -> None:
        self._model = model

    @torch.inference_mode()
    def run(self, jobs: Sequence[Job], limits: Limits) -> Iterator[tuple[int, Outcome]]:
        tree = JobTree(jobs)
        sizes = Counter(ancestor for branch in tree.branches for ancestor in branch.lineage())
        # Each entry is some siblings that run as one batch, their parent's cache, and whether others still need that.
        waiting = [([tree.branches[0]], DynamicCache(config=self._model.config), False)]
        while waiting:
            branches, cache, is_shared = waiting.pop()
            cache = deepcopy(cache) if is_shared else cache
            logits = yield from self._read(tree, branches, cache, limits)
            if branches[0] in tree.writers:
                yield from self._write(tree, branches, cache, logits)
                continue
            # The largest subtree runs last and takes the cache itself, so few copies exist at once.
            batches = sorted(_batches(tree, branches[0].children, limits.rows), key=lambda batch: -sizes[batch[0]])
            waiting += [(batch, cache, number > 0) for number, batch in enumerate(batches)]

    def _read(
        self, tree: JobTree, branches: list[Branch], cache: Any, limits: Limits
    ) -> Generator[tuple[int, Outcome], None, torch.Tensor]:
        """Run the branches' tokens, and return the logits after the last."""
        first, logits = branches[0], torch.empty(0, 1, 0)
        if len(branches) > 1:
            cache.reorder_cache(torch.zeros(len(branches), dtype=torch.long))
        for start in range(first.start, first.end, limits.tokens):
            end = min(start + limits.tokens, first.end)
            # Only a branch that runs alone has readings.
            readings = [each for branch in branches for each in tree.take_stretch(branch, start, end)]
            wanted = sorted({end - 1, *(reading.position for reading in readings)})
            tokens = [branch.tokens[start - first.start : end - first.start] for branch in branches]
            logits = self._forward(tokens, start, cache, [position - start for position in wanted])
            places = [wanted.index(reading.position) for reading in readings]
            logprobs = logits[0].float().log_softmax(dim=-1)[places, [reading.token for reading in readings]]
            yield from ((index, tree.outcomes[index]) for index in tree.record(readings, logprobs.tolist()))
        return logits[:, -1]

    def _write(
        self, tree: JobTree, leaves: list[Branch], cache: Any, logits: torch.Tensor
    ) -> Iterator[tuple[int, Outcome]]:
        rows, place = [tree.writers[leaf] for leaf in leaves], 0
        while True:
            tokens = next_tokens(logits, [(job.draw, place) for _, job in rows])
            growing = []
            for row, (index, job) in enumerate(rows):
                tree.outcomes[index].written.append(tokens[row])
                if job.is_complete(tree.outcomes[index].written):
                    yield index, tree.outcomes[index]
                else:
                    growing.append(row)
            if not growing:
                return
            if len(growing) < len(rows):
                cache.reorder_cache(torch.tensor(growing))
            logits = self._forward([[tokens[row]] for row in growing], leaves[0].end + place, cache, [0])[:, 0]
            rows, place = [rows[row] for row in growing], place + 1

    def _forward(self, tokens: list[list[int]], start: int, cache: Any, wanted: list[int]) -> torch.Tensor:
        ids = torch.tensor(tokens, device=self._model.device)
        positions = torch.arange(start, start + ids.shape[1], device=ids.device).expand_as(ids)
        logits: torch.Tensor = self._model(
            input_ids=ids, position_ids=positions, cache=cache, use_cache=True, logits_to_keep=wanted
        ).logits
        return logits


def _batches(tree: JobTree, siblings: list[Branch], rows: int) -> list[list[Branch]]:
    """The samples of one prompt are leaves of one token each, so they need no padding and are written together."""
    samples = [leaf for leaf in siblings if leaf in tree.writers and len(leaf.tokens) == 1]
    alone = [[branch] for branch in siblings if branch not in samples]
    return alone + [samples[at : at + rows] for at in range(0, len(samples), rows)]
