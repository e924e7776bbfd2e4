"""A loaded model that scores letters along the prefix tree of its prompts."""

import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache
from transformers.utils import logging as transformers_logging

from legal_assets.core.errors import ConfigError
from legal_assets.core.progress import progress
from legal_assets.core.records import Method, Request, Response
from legal_assets.models.hf.encoding import Encoder
from legal_assets.models.hf.identity import Checkpoint
from legal_assets.models.prefix_tree import depth_first

if TYPE_CHECKING:
    from legal_assets.models.hf.backend import HuggingFaceSettings

# Long prompts go through in pieces, which bounds the memory of activations and of the attention mask.
_TOKENS_PER_PASS = 512
_FALLBACK_WINDOW = 2048


class Engine:
    def __init__(self, name: str, checkpoint: Checkpoint, settings: "HuggingFaceSettings") -> None:
        transformers_logging.disable_progress_bar()
        self.name = name
        source: dict[str, Any] = {
            "revision": checkpoint.revision if checkpoint.on_hub else None,
            "trust_remote_code": settings.trust_remote_code,
        }
        try:
            tokenizer = AutoTokenizer.from_pretrained(checkpoint.location, **source)
            self.model: Any = AutoModelForCausalLM.from_pretrained(
                checkpoint.location,
                dtype=getattr(torch, settings.dtype),
                device_map="auto" if torch.cuda.is_available() else None,
                **source,
            ).eval()
        except (OSError, ValueError) as error:
            raise ConfigError(f"The model {name} cannot be loaded: {error}") from error
        window = settings.max_length or getattr(self.model.config, "max_position_embeddings", _FALLBACK_WINDOW)
        self.encoder = Encoder(tokenizer, window, settings.chat_template)

    def score_letters(self, requests: Sequence[Request]) -> Iterator[tuple[int, Response]]:
        if any(request.method is not Method.LETTER for request in requests):
            raise ConfigError(f"{self.name} answers by the likelihood of letters only.")
        prompts = [self.encoder.encode(request) for request in requests]
        # The last token always runs, because its logits are the answer.
        visits = [
            (index, min(shared, len(prompts[index].tokens) - 1))
            for index, shared in depth_first([prompt.tokens for prompt in prompts])
        ]
        # Built without the config, the cache keeps whole layers for sliding windows too, so it can be cropped.
        cache = DynamicCache()
        total = sum(len(prompts[index].tokens) - shared for index, shared in visits)
        with progress(self.name, total, "tokens") as advance:
            for index, shared in visits:
                request, prompt, started = requests[index], prompts[index], time.perf_counter()
                cache.crop(shared - cache.get_seq_length())
                next_token = self._next_token_logprobs(prompt.tokens[shared:], cache)
                letter_tokens = self.encoder.letter_tokens(request.labels, self.encoder.is_chat(request))
                logprobs = dict(zip(request.labels, next_token[letter_tokens].tolist(), strict=True))
                advance(len(prompt.tokens) - shared)
                yield (
                    index,
                    Response(
                        output=max(logprobs, key=logprobs.__getitem__),
                        truncated=prompt.truncated,
                        prompt_tokens=len(prompt.tokens),
                        output_tokens=1,
                        computed_tokens=len(prompt.tokens) - shared,
                        seconds=time.perf_counter() - started,
                        detail={"logprobs": logprobs},
                    ),
                )

    @torch.inference_mode()
    def _next_token_logprobs(self, tokens: list[int], cache: DynamicCache) -> torch.Tensor:
        for piece in torch.tensor([tokens], device=self.model.device).split(_TOKENS_PER_PASS, dim=1):
            logits = self.model(input_ids=piece, cache=cache, use_cache=True, logits_to_keep=1).logits
        return torch.log_softmax(logits[0, -1].float(), dim=-1)
