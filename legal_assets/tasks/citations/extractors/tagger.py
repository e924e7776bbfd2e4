"""A token classifier over a text of any length."""

import sys
from collections.abc import Iterator
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer
from transformers.utils import logging as transformers_logging

from legal_assets.core.errors import ConfigError
from legal_assets.models.hf.identity import Checkpoint
from legal_assets.tasks.citations.extractors.tagger_settings import TokenClassifierSettings
from legal_assets.tasks.citations.spans.tags import TYPE_OF_ENTITY, split_tag, tagged_spans

# RoBERTa-like models reserve two of their positions.
_RESERVED_POSITIONS = 2


class Tagger:
    def __init__(self, checkpoint: Checkpoint, settings: TokenClassifierSettings, device: str) -> None:
        self._tokenizer, self._model = _load(checkpoint, device)
        config = self._model.config
        self._tags = {int(index): tag for index, tag in config.id2label.items()}
        self._types = _citation_types(checkpoint, {split_tag(tag)[1] for tag in self._tags.values()} - {""}, settings)
        positions = getattr(config, "max_position_embeddings", 512)
        stated = self._tokenizer.model_max_length
        longest = stated if stated <= positions else positions - _RESERVED_POSITIONS
        self._window = min(settings.max_length or longest, longest)
        self._overlap = min(settings.overlap, self._window // 2)
        self._batch_size = settings.batch_size

    def citations(self, text: str) -> list[dict[str, Any]]:
        found: list[dict[str, Any]] = []
        for start, end, entity in tagged_spans(self._tagged_words(text)):
            # Some tokenizers count the space before a word as part of it.
            start = end - len(text[start:end].lstrip())
            if entity in self._types and start < end:
                span = {"start": start, "end": end, "text": text[start:end]}
                found.append({"id": f"t_{len(found) + 1:03d}", "type": self._types[entity], "span": span})
        return found

    def _tagged_words(self, text: str) -> list[tuple[int, int, str]]:
        """A word takes the tag of its first piece, from the window in which that piece is farthest from an edge."""
        words: dict[int, tuple[int, int, str]] = {}
        ranks: dict[int, tuple[int, int]] = {}
        for word, start, end, margin, tag in self._tagged_pieces(text):
            first, last, best = words.get(word, (start, end, tag))
            if word not in ranks or (-start, margin) > ranks[word]:
                ranks[word], best = (-start, margin), tag
            words[word] = min(first, start), max(last, end), best
        return [words[word] for word in sorted(words)]

    def _tagged_pieces(self, text: str) -> Iterator[tuple[int, int, int, int, str]]:
        windows = self._tokenizer(
            text,
            max_length=self._window,
            stride=self._overlap,
            truncation=True,
            padding=True,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        names = [name for name in self._tokenizer.model_input_names if name in windows]
        for first in range(0, len(windows["input_ids"]), self._batch_size):
            batch = {name: windows[name][first : first + self._batch_size] for name in names}
            with torch.inference_mode():
                inputs = {name: torch.tensor(rows, device=self._model.device) for name, rows in batch.items()}
                labels = self._model(**inputs).logits.argmax(dim=-1).tolist()
            for window, its_labels in enumerate(labels, first):
                pieces = zip(windows.word_ids(window), windows["offset_mapping"][window], its_labels, strict=True)
                real = [piece for piece in pieces if piece[0] is not None]
                for position, (word, (start, end), label) in enumerate(real):
                    yield word, start, end, min(position, len(real) - 1 - position), self._tags[label]


def _load(checkpoint: Checkpoint, device: str) -> tuple[Any, Any]:
    transformers_logging.disable_progress_bar()
    transformers_logging.set_verbosity_error()
    where = checkpoint.location
    arguments: dict[str, Any] = {"revision": checkpoint.revision if checkpoint.on_hub else None}
    try:
        config = AutoConfig.from_pretrained(where, trust_remote_code=False, **arguments)
        # Any other model would load too, with a random last layer.
        if not any(name.endswith("ForTokenClassification") for name in config.architectures or ()):
            raise ValueError("it is not a token classifier; a model that writes text is hf:NAME")
        tokenizer = AutoTokenizer.from_pretrained(where, trust_remote_code=False, **arguments)
        model = AutoModelForTokenClassification.from_pretrained(where, config=config, dtype=torch.float32, **arguments)
    except Exception as error:  # Damaged files raise errors with no common base.
        raise ConfigError(f"{where} cannot be loaded: {error}") from error
    return tokenizer, model.to(device).eval()


def _citation_types(checkpoint: Checkpoint, entities: set[str], settings: TokenClassifierSettings) -> dict[str, str]:
    listed = ", ".join(sorted(entities))
    if unknown := settings.labels.keys() - entities:
        raise ConfigError(f"{checkpoint.location} has no entity {min(unknown)}. It has: {listed}.")
    known = {entity: TYPE_OF_ENTITY[entity.upper()] for entity in entities if entity.upper() in TYPE_OF_ENTITY}
    if not settings.labels and not known:
        advice = "so they keep their names as types; the setting `labels` maps them"
        print(
            f"warning: none of {checkpoint.location}'s entities ({listed}) is a law or a case, {advice}",
            file=sys.stderr,
        )
    return settings.labels or known or {entity: entity.lower() for entity in entities}
