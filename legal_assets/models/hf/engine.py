"""A loaded model that answers requests, with less at once whenever memory runs out."""

import sys
import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from typing import Any

from legal_assets.core.progress import progress
from legal_assets.core.records import Request, Response
from legal_assets.models.hf.architectures import bears_padding, fits_tree
from legal_assets.models.hf.encoding import Encoder
from legal_assets.models.hf.exchange import Exchange
from legal_assets.models.hf.jobs import Job, Limits, Outcome, Runner
from legal_assets.models.hf.memory import give_back_memory, is_out_of_memory, keep_heap_warm
from legal_assets.models.hf.plain import PlainRunner
from legal_assets.models.hf.settings import HuggingFaceSettings
from legal_assets.models.hf.tree import TreeRunner

# A CPU is fastest while a pass's activations stay in its cache. A GPU needs far more to be busy.
_CPU_LIMITS = Limits(rows=32, tokens=512)
_GPU_LIMITS = Limits(rows=128, tokens=2048)
# A pass of fewer tokens saves no memory worth having.
_FEWEST_TOKENS = 16


class Engine:
    def __init__(self, name: str, model: Any, encoder: Encoder, settings: HuggingFaceSettings) -> None:
        self.name = name
        self.model = model
        self.encoder = encoder
        self.runner: Runner = TreeRunner(model) if settings.prefix_tree and fits_tree(model) else PlainRunner(model)
        keep_heap_warm()
        usual = _CPU_LIMITS if model.device.type == "cpu" else _GPU_LIMITS
        rows = settings.batch_size or usual.rows
        self.limits = replace(
            usual, rows=rows if bears_padding(model) else 1, tokens=settings.batch_tokens or usual.tokens
        )

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        end_tokens = frozenset(self.model.generation_config.eos_token_id or ())
        exchanges = [Exchange(self.encoder, request, end_tokens) for request in requests]
        with progress(self.name, len(exchanges), "requests") as advance:
            started = time.perf_counter()
            for index, outcome in self._outcomes({index: each.job for index, each in enumerate(exchanges)}):
                advance(1)
                if outcome is None:
                    length = exchanges[index].job.length
                    yield index, Response.failure(f"out of memory on {length} tokens, even alone; set a max_length")
                else:
                    # Requests are computed together, so each gets the time since the one before: the sum is right.
                    yield index, exchanges[index].response(outcome, time.perf_counter() - started)
                started = time.perf_counter()

    def _outcomes(self, jobs: dict[int, Job]) -> Iterator[tuple[int, Outcome | None]]:
        """None stands for a job that does not fit into memory."""
        limits = self.limits
        while not (yield from self._attempt(jobs, limits)):
            if limits.rows > 1 or limits.tokens > _FEWEST_TOKENS:
                limits = limits.halved()
                print(f"{self.name} ran out of memory, and goes on with batches half the size.", file=sys.stderr)
                continue
            longest = max(jobs, key=lambda index: jobs[index].length)
            if not (yield from self._attempt({longest: jobs.pop(longest)}, limits)):
                yield longest, None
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
