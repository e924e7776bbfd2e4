"""A loaded model that answers requests, with less at once whenever memory runs out."""

import sys
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from typing import Any

from legal_assets.core.records import Request, Response
from legal_assets.models.hf.architectures import bears_padding, fits_tree, reuses_cache
from legal_assets.models.hf.encoding import Encoder
from legal_assets.models.hf.exchange import Exchange, responses
from legal_assets.models.hf.jobs import Job, Limits, Outcome, Runner, Writing
from legal_assets.models.hf.linear import pack_weights
from legal_assets.models.hf.memory import give_back_memory, is_out_of_memory, keep_heap_warm
from legal_assets.models.hf.plain import PlainRunner
from legal_assets.models.hf.reused_cache import CacheRunner
from legal_assets.models.hf.settings import HuggingFaceSettings
from legal_assets.models.hf.tree import TreeRunner

# A CPU is fastest while a pass's activations stay in its cache. A GPU needs far more to be busy.
CPU_LIMITS = Limits(rows=64, tokens=1024)
GPU_LIMITS = Limits(rows=128, tokens=2048)
# A pass of fewer tokens saves no memory worth having.
_FEWEST_TOKENS = 16
_PATHS = {
    "tree": "each shared prefix is computed once",
    "cache": "each shared prefix is computed once, and replies are written for one prompt at a time",
    "plain": "no prefix is shared",
}


def _runner_for(model: Any, share_prefixes: bool) -> Runner:
    if share_prefixes and fits_tree(model):
        return TreeRunner(model)
    if share_prefixes and reuses_cache(model):
        return CacheRunner(model)
    return PlainRunner(model)


class Engine:
    def __init__(self, name: str, model: Any, encoder: Encoder, settings: HuggingFaceSettings) -> None:
        self.name = name
        self.model = model
        self.encoder = encoder
        self.runner = _runner_for(model, settings.prefix_tree)
        print(f"{name} takes the {self.runner.path} path: {_PATHS[self.runner.path]}.", file=sys.stderr)
        keep_heap_warm()
        usual = CPU_LIMITS if model.device.type == "cpu" else GPU_LIMITS
        rows = settings.batch_size or usual.rows
        one_at_a_time = isinstance(self.runner, PlainRunner) and not bears_padding(model)
        self.limits = replace(usual, rows=1 if one_at_a_time else rows, tokens=settings.batch_tokens or usual.tokens)

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        end_tokens = frozenset(self.model.generation_config.eos_token_id or ())
        exchanges = [Exchange(self.encoder, request, end_tokens) for request in requests]
        return responses(self.name, exchanges, self._outcomes, self.runner.path)

    def _outcomes(self, given: Sequence[Job]) -> Iterator[tuple[int, Outcome | str]]:
        # Packed weights are faster for the few tokens of a reply's step, and slower for the many of a prompt.
        if not isinstance(self.runner, PlainRunner) and any(isinstance(job, Writing) for job in given):
            pack_weights(self.model)
        jobs = dict(enumerate(given))
        limits = self.limits
        while not (yield from self._attempt(jobs, limits)):
            if limits.rows > 1 or limits.tokens > _FEWEST_TOKENS:
                limits = limits.halved()
                print(f"{self.name} ran out of memory, and goes on with batches half the size.", file=sys.stderr)
                continue
            longest = max(jobs, key=lambda index: jobs[index].length)
            if not (yield from self._attempt({longest: jobs.pop(longest)}, limits)):
                yield longest, f"out of memory on {given[longest].length} tokens, even alone; set a max_length"
                limits = self.limits

    def _attempt(self, jobs: dict[int, Job], limits: Limits) -> Generator[tuple[int, Outcome], None, bool]:
        """Run the jobs and remove each that is done. False if memory ran out."""
        indices = list(jobs)
        try:
            for position, outcome in self.runner.run(list(jobs.values()), limits):
                del jobs[indices[position]]
                yield indices[position], outcome
        except (RuntimeError, MemoryError) as error:
            if not is_out_of_memory(error):
                raise
        else:
            return True
        # Only out here has the error let go of the frames that hold the batch.
        give_back_memory()
        return False
