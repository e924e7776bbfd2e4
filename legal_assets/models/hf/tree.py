"""The fast path: jobs run along their prefix tree, in passes that hold no padding."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import torch

from legal_assets.models.hf import attention
from legal_assets.models.hf.jobs import Job, Limits, Outcome
from legal_assets.models.hf.memory import free_bytes
from legal_assets.models.hf.sampling import next_tokens
from legal_assets.models.hf.schedule import Piece, Schedule


class TreeRunner:
    """Takes over the model's attention. Only for the architectures that `architectures.fits_tree` accepts."""

    def __init__(self, model: Any, kernel: type[attention.Kernel] | None = None) -> None:
        self._model = model
        self._devices = {parameter.device for parameter in model.parameters()}
        on_cpu = all(device.type == "cpu" for device in self._devices)
        self._kernel = kernel or (attention.InPlace if on_cpu else attention.Gathered)
        model.set_attn_implementation(attention.NAME)

    def run(self, jobs: Sequence[Job], limits: Limits) -> Iterator[tuple[int, Outcome]]:
        schedule = Schedule(jobs, limits, int(limits.memory * free_bytes(self._devices)) // self._bytes_per_slot())
        while pieces := schedule.next_pass():
            logprobs, predicted = map(iter, self._forward(pieces, schedule))
            for piece in pieces:
                yield from schedule.record(
                    piece, list(islice(logprobs, len(piece.readings))), list(islice(predicted, piece.predictions))
                )

    def _bytes_per_slot(self) -> int:
        config = self._model.config
        heads = getattr(config, "num_key_value_heads", None) or config.num_attention_heads
        size = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
        return int(2 * config.num_hidden_layers * heads * size * self._model.dtype.itemsize)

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
