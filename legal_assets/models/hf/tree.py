"""The fast path: jobs run along their prefix tree, in passes that hold no padding."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import torch

from legal_assets.models.hf import attention
from legal_assets.models.hf.gathered import Gathered
from legal_assets.models.hf.in_place import InPlace
from legal_assets.models.hf.jobs import Job, Limits, Outcome, Scoring
from legal_assets.models.hf.last_layer import last_feed_forward, only_at
from legal_assets.models.hf.layout import Kernel
from legal_assets.models.hf.memory import free_bytes
from legal_assets.models.hf.sampling import next_tokens
from legal_assets.models.hf.schedule import Piece, Schedule


class TreeRunner:
    """Takes over the model's attention. Only for the architectures that `architectures.fits_tree` accepts."""

    path = "tree"

    def __init__(self, model: Any, kernel: type[Kernel] | None = None) -> None:
        self._model = model
        self._devices = {parameter.device for parameter in model.parameters()}
        on_cpu = all(device.type == "cpu" for device in self._devices)
        self._kernel = kernel or (InPlace if on_cpu else Gathered)
        attention.take_over(model)
        self._last_part = last_feed_forward(model)
        self._bytes_per_slot = self._measure_slot()

    def run(self, jobs: Sequence[Job], limits: Limits) -> Iterator[tuple[int, Outcome]]:
        schedule = Schedule(jobs, limits, int(limits.memory * free_bytes(self._devices)) // self._bytes_per_slot)
        while pieces := schedule.next_pass():
            logprobs, predicted = map(iter, self._forward(pieces, schedule))
            for piece in pieces:
                yield from schedule.record(
                    piece, list(islice(logprobs, len(piece.readings))), list(islice(predicted, piece.predictions))
                )

    def _measure_slot(self) -> int:
        """Measured with one token, since layers can differ in their heads and sizes."""
        schedule = Schedule([Scoring([0], [[0]])], Limits(rows=1, tokens=1), affordable_slots=1)
        self._forward(schedule.next_pass(), schedule)
        return schedule.slots.bytes_held

    @torch.inference_mode()
    def _forward(self, pieces: list[Piece], schedule: Schedule) -> tuple[list[Any], list[Any]]:
        """The log-probability of each reading, and each predicted token."""
        tokens: list[int] = []
        read: list[int] = []
        predicting: list[int] = []
        for piece in pieces:
            read += [len(tokens) + reading.position - piece.start for reading in piece.readings]
            tokens += piece.tokens
            predicting += range(len(tokens) - piece.predictions, len(tokens))
        # Logits are made for these places only: for all of a long prompt they would take gigabytes.
        rows = {place: row for row, place in enumerate(dict.fromkeys([*predicting, *read]))}
        tree_pass = attention.TreePass(pieces, schedule.slots, self._kernel)
        with only_at(list(rows), len(tokens), self._last_part):
            logits = self._model(
                input_ids=torch.tensor([tokens], device=self._model.device),
                position_ids=tree_pass.positions[None].to(self._model.device),
                # A tensor would be moved to the first GPU, while the states that it indexes are on the last.
                logits_to_keep=list(rows),
                use_cache=False,
                tree_pass=tree_pass,
            ).logits[0]
        scored = logits[len(predicting) :].float().log_softmax(dim=-1)
        targets = [reading.token for piece in pieces for reading in piece.readings]
        logprobs = scored[[rows[place] - len(predicting) for place in read], targets]
        steps = [step for piece in pieces for step in schedule.steps(piece)]
        return logprobs.tolist(), next_tokens(logits[: len(predicting)], steps)
