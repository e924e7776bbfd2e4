"""The work of the GPU's attention, counted on a CPU: 8 samples of 64 tokens for 16 real prompts, with a tiny model."""

from collections.abc import Iterator
from dataclasses import replace

from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM

from bench.harness import SMALL_MODEL, Figure
from bench.oral_requests import keyword_requests
from legal_assets.core.options import RunOptions
from legal_assets.models.hf.engine import GPU_LIMITS
from legal_assets.models.hf.gathered import Gathered
from legal_assets.models.hf.jobs import Draw, Writing
from legal_assets.models.hf.layout import Layout
from legal_assets.models.hf.tree import TreeRunner
from legal_assets.models.prefix_tree import tree_size

_PROMPTS, _SAMPLES, _REPLY_TOKENS = 16, 8, 64


def measure() -> Iterator[Figure]:
    tokenizer = AutoTokenizer.from_pretrained(SMALL_MODEL)
    prompts = [tokenizer(request.prompt.text).input_ids for request in keyword_requests(RunOptions())[-_PROMPTS:]]
    jobs = [
        Writing(prompt, _REPLY_TOKENS, lambda _: False, Draw(1.0, number))
        for number, prompt in enumerate(prompts * _SAMPLES)
    ]
    # For each step that extends replies: slots read with their padding, slots held, and slots on every reply's path.
    steps: list[tuple[int, int, int]] = []
    shapes: set[tuple[int, ...]] = set()

    class Counted(Gathered):
        def __init__(self, layout: Layout) -> None:
            super().__init__(layout)
            batches = [batch for batch in self.batches if not batch.of_prompts]
            replies = [piece for piece in layout.pieces if piece.start >= piece.branch.end]
            if replies:
                ends = {branch: branch.end for piece in replies for branch in piece.branch.lineage()}
                ends |= {piece.branch: piece.end for piece in replies}
                held = sum(end - branch.start for branch, end in ends.items())
                steps.append((sum(batch.slots.numel() for batch in batches), held, sum(each.end for each in replies)))
                shapes.update(tuple(batch.mask.shape) for batch in batches)

    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), **sizes)).eval()
    # A random model never repeats itself, so it would get no drafts anyway.
    outcomes = dict(TreeRunner(model, Counted).run(jobs, replace(GPU_LIMITS, draft=0)))
    read, held, on_paths = map(sum, zip(*steps, strict=True))
    computed = sum(outcome.computed_tokens for outcome in outcomes.values())
    yield Figure("steps", len(steps))
    yield Figure("key slots read in a step, with padding", read / len(steps))
    yield Figure("key slots read over those that the tree holds", read / held, at_most=2)
    yield Figure("key slots on all replies' paths over those read", on_paths / read)
    yield Figure("distinct shapes of the calls that extend replies", len(shapes), at_most=len(steps) / 4)
    yield Figure("prompt tokens computed over those for one sample", computed / tree_size(prompts), at_most=1.05)
