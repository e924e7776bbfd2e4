"""Both runners against the model's own forward pass on one sequence at a time, with tiny random weights."""

import random
from functools import cache

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoModelForImageTextToText, AutoModelForSeq2SeqLM

from legal_assets.models.hf.architectures import (
    CACHE_ARCHITECTURES,
    TREE_ARCHITECTURES,
    bears_padding,
    fits_tree,
    reuses_cache,
)
from legal_assets.models.hf.drafts import Drafter, Odds
from legal_assets.models.hf.gathered import Gathered
from legal_assets.models.hf.in_place import InPlace
from legal_assets.models.hf.jobs import Limits, Scoring, Writing
from legal_assets.models.hf.linear import pack_weights
from legal_assets.models.hf.plain import PlainRunner
from legal_assets.models.hf.reused_cache import CacheRunner
from legal_assets.models.hf.tree import TreeRunner
from legal_assets.models.prefix_tree import grow_tree, tree_size
from tests.models.tiny_models import EXPERTS, GEMMA_4, GROUPED, HYBRID, LLAMA_4, MULTIMODAL, VOCABULARY, WINDOWED, tiny

LONG_ROPE = {"rope_type": "longrope", "rope_theta": 1e4, "short_factor": [1.0] * 4, "long_factor": [4.0] * 4}
TREE_OPTIONS = {
    "deepseek_v3": {
        "num_key_value_heads": 4,
        "kv_lora_rank": 8,
        "q_lora_rank": 8,
        "qk_nope_head_dim": 8,
        "qk_rope_head_dim": 4,
        "v_head_dim": 6,
        "first_k_dense_replace": 1,
        "n_routed_experts": 4,
        "num_experts_per_tok": 2,
        "moe_intermediate_size": 16,
        "n_group": 1,
        "topk_group": 1,
    },
    "gemma2": GROUPED | WINDOWED | {"attn_logit_softcapping": 1.0, "query_pre_attn_scalar": 8},
    "gemma4_text": GEMMA_4,
    "gpt_oss": GROUPED | WINDOWED | {"num_local_experts": 4},
    "llama4_text": LLAMA_4,
    "gpt2": {"scale_attn_by_inverse_layer_idx": True},
    "gpt_neox": {},
    "gemma3_text": GROUPED | WINDOWED,
    "mistral": GROUPED | {"sliding_window": 7},
    "mixtral": GROUPED | {"sliding_window": 7},
    "olmo3": GROUPED | WINDOWED,
    "phi3": GROUPED | {"sliding_window": 7},
    "qwen2": GROUPED | WINDOWED | {"use_sliding_window": True},
    "qwen3": GROUPED | WINDOWED | {"use_sliding_window": True},
    "qwen3_moe": GROUPED | EXPERTS | {"sliding_window": 7, "use_sliding_window": True},
    "smollm3": GROUPED | WINDOWED | {"use_sliding_window": True},
    "starcoder2": GROUPED | {"sliding_window": 7},
}
PLAIN_ARCHITECTURES = {
    "ALiBi": ("bloom", {}),
    "convolution hybrid": ("lfm2", {"num_key_value_heads": 2, "layer_types": ["conv", "full_attention"]}),
    "state space": ("mamba", {}),
    "positions that rescale": ("phi3", {"original_max_position_embeddings": 16, "rope_parameters": LONG_ROPE}),
}


def ends_on_seven(written):
    return written[-1] == 7


def mixed_jobs(length, writings=True):
    """Nested, forking, repeated and unrelated prompts."""
    draw = random.Random(0)
    trunk, other = ([draw.randrange(3, VOCABULARY) for _ in range(length)] for _ in range(2))
    prompts = [trunk, trunk[:9], [*trunk[:9], 4, 5], [*trunk[: length // 2], *other[:8]], other[:12], trunk, [9]]
    jobs = [Scoring(prompt, [[3], [4], [5, 6, 7], [5, 6, 8], [5, 9]]) for prompt in prompts]
    return jobs + [Writing(prompt, 3 + 2 * (at % 3), ends_on_seven) for at, prompt in enumerate(prompts) if writings]


@cache
@torch.inference_mode()
def own_logprobs(model, prompt, reply):
    """After the prompt, and after each token of the reply."""
    if model.config.is_encoder_decoder:
        logits = model(torch.tensor([prompt]), decoder_input_ids=torch.tensor([[0, *reply]])).logits[0]
    else:
        logits = model(torch.tensor([prompt + reply]), use_cache=False).logits[0, len(prompt) - 1 :]
    return logits.log_softmax(-1)


def reference(model, job):
    def logprobs(reply):
        return own_logprobs(model, tuple(job.prompt), tuple(reply))

    if isinstance(job, Scoring):
        steps = [logprobs(job.lead + tokens[:-1])[len(job.lead) :] for tokens in job.continuations]
        return [
            float(each[range(len(each)), tokens].sum()) for each, tokens in zip(steps, job.continuations, strict=True)
        ]
    written = []
    while not (written and job.is_complete(written)):
        written.append(int(logprobs(written)[-1].argmax()))
    return written


def check(runner, jobs, expected, limits):
    outcomes = sorted(runner.run(jobs, limits), key=lambda each: each[0])
    assert [index for index, _ in outcomes] == list(range(len(jobs)))
    for (_, outcome), right in zip(outcomes, expected, strict=True):
        assert (outcome.written or outcome.logprobs) == pytest.approx(right, abs=2e-4)
    return [outcome for _, outcome in outcomes]


@pytest.mark.parametrize("model_type", sorted(TREE_ARCHITECTURES))
def test_the_tree_gives_the_models_own_results(model_type):
    if model_type in MULTIMODAL:
        model = tiny(model_type, MULTIMODAL[model_type], AutoModelForImageTextToText)
    else:
        model = tiny(model_type, TREE_OPTIONS.get(model_type, GROUPED))
    jobs = mixed_jobs(24)
    expected = [reference(model, job) for job in jobs]
    assert fits_tree(model)
    pack_weights(model)
    for kernel in (InPlace, Gathered):
        check(TreeRunner(model, kernel), jobs, expected, Limits(rows=3, tokens=20))


@pytest.mark.parametrize("options", [GROUPED, GROUPED | {"sliding_window": 150}], ids=["whole", "window"])
def test_no_limit_changes_a_result(options):
    model, jobs = tiny("mistral", options), mixed_jobs(400)
    expected = [reference(model, job) for job in jobs]
    for kernel in (InPlace, Gathered):
        for limits in (Limits(64, 2048), Limits(1, 170), Limits(4, 33, memory=0)):
            check(TreeRunner(model, kernel), jobs, expected, limits)


@pytest.mark.parametrize("model_type", sorted(CACHE_ARCHITECTURES))
def test_a_reused_cache_gives_the_models_own_results_and_computes_each_prefix_once(model_type):
    experts = {} if model_type == "qwen3_5_text" else EXPERTS | {"shared_expert_intermediate_size": 16}
    model, jobs = tiny(model_type, HYBRID | experts), mixed_jobs(24)
    expected = [reference(model, job) for job in jobs]
    assert reuses_cache(model) and not fits_tree(model)
    pack_weights(model)
    check(CacheRunner(model), jobs, expected, Limits(rows=3, tokens=10))
    letters = [Scoring(job.prompt, [[3], [4]]) for job in jobs]
    outcomes = dict(CacheRunner(model).run(letters, Limits(rows=3, tokens=10))).values()
    assert sum(outcome.computed_tokens for outcome in outcomes) == tree_size([job.prompt for job in jobs])


def test_a_gpu_reads_a_shared_prefix_once_in_each_step_and_keeps_its_shapes(twins):
    steps = []

    class Watched(Gathered):
        def __init__(self, layout):
            super().__init__(layout)
            steps.append([tuple(batch.slots.shape) for batch in self.batches if not batch.of_prompts])

    jobs = [Writing([*range(3, 43)] * 9 + [last], 40, lambda _: False) for last in range(3, 19)]
    list(TreeRunner(twins[0], Watched).run(jobs, Limits(rows=16, tokens=512, draft=0)))
    assert [step for step in steps if step] == [[(16, 64), (1, 384)]] * 39


@pytest.mark.parametrize("kind", PLAIN_ARCHITECTURES)
def test_other_architectures_take_the_plain_path_and_get_their_own_results(kind):
    model = tiny(*PLAIN_ARCHITECTURES[kind])
    # Rescaled positions make a reply depend on whether earlier keys were kept, so there is no one right reply.
    jobs = mixed_jobs(24, writings=kind != "positions that rescale")
    expected = [reference(model, job) for job in jobs]
    assert not fits_tree(model)
    check(PlainRunner(model), jobs, expected, Limits(rows=4 if bears_padding(model) else 1, tokens=200))


def test_an_encoder_decoder_gets_its_own_results():
    model = tiny("t5", {"d_kv": 8, "d_ff": 48, "num_decoder_layers": 2}, AutoModelForSeq2SeqLM)
    jobs = [*mixed_jobs(24), Scoring([5, 6, 7], [[3, 4], [8]], lead=[9, 10])]
    check(PlainRunner(model), jobs, [reference(model, job) for job in jobs], Limits(rows=4, tokens=200))


@pytest.fixture(scope="module")
def twins():
    return tiny("llama", GROUPED), tiny("llama", GROUPED)


PROMPTS = st.lists(st.lists(st.integers(3, 5), min_size=1, max_size=9), min_size=1, max_size=8)


@settings(max_examples=25, deadline=None)
@given(PROMPTS, st.integers(1, 4), st.integers(1, 12), st.sampled_from([0, 0.5]), st.sampled_from([InPlace, Gathered]))
def test_any_tree_under_any_limits(twins, prompts, rows, tokens, memory, kernel):
    jobs = [
        Writing(prompt, 1 + at, ends_on_seven) if at % 2 else Scoring(prompt, [[3], [4, 5]])
        for at, prompt in enumerate(prompts)
    ]
    check(TreeRunner(twins[0], kernel), jobs, [reference(twins[1], job) for job in jobs], Limits(rows, tokens, memory))


@given(PROMPTS)
def test_the_tree_holds_each_prefix_once(prompts):
    _, ends = grow_tree(prompts)
    assert [[token for branch in reversed(list(end.lineage())) for token in branch.tokens] for end in ends] == prompts
    assert tree_size(prompts) == len({tuple(prompt[: at + 1]) for prompt in prompts for at in range(len(prompt))})


def passes_of(model, jobs, limits, kernel=None):
    """The outcomes, and how many tokens each pass held."""
    sizes, runner = [], TreeRunner(model, kernel)
    with model.register_forward_pre_hook(lambda _, __, kw: sizes.append(kw["input_ids"].numel()), with_kwargs=True):
        return dict(runner.run(jobs, limits)), sizes


def test_siblings_share_a_pass_and_a_prefix_is_computed_once(twins):
    prompts = [[*range(3, 43), sibling, 3] for sibling in range(3, 23)]
    outcomes, sizes = passes_of(twins[0], [Scoring(prompt, [[3], [4]]) for prompt in prompts], Limits(1, 64))
    assert sizes == [64, 16]
    assert sum(outcome.computed_tokens for outcome in outcomes.values()) == tree_size(prompts) == 80


def test_a_finished_reply_gives_its_place_to_the_next_prompt(twins):
    budgets = [12, 3, 3, 3, 3]
    jobs = [Writing([3, 4, 5, 10 + at], budget, lambda _: False) for at, budget in enumerate(budgets)]
    jobs[0] = Writing([3, 4, 4, 10], 12, lambda _: False)
    _, sizes = passes_of(twins[0], jobs, Limits(rows=2, tokens=64, draft=0))
    assert len(sizes) == 12
    assert sum(sizes) == tree_size([job.prompt for job in jobs]) + sum(budgets) - len(jobs)


@pytest.mark.parametrize("kernel", [InPlace, Gathered])
def test_drafts_save_passes_and_change_no_reply(kernel):
    # Small weights make a model that falls into loops, and now and then leaves one.
    model = tiny("llama", GROUPED | {"initializer_range": 0.05})
    jobs = [Writing([3, 4, start], 70, lambda _: False) for start in range(5, 8)]
    drafted, few = passes_of(model, jobs, Limits(1, 64), kernel)
    undrafted, many = passes_of(model, jobs, Limits(1, 64, draft=0), kernel)
    together, _ = passes_of(model, jobs, Limits(3, 64), kernel)
    assert drafted == undrafted == together
    assert len(few) < len(many) * 0.8
    assert sum(few) > sum(many), "no draft was ever wrong, so rejecting one went untested"


def test_a_draft_follows_the_passage_that_is_quoted_once_such_guesses_have_proved_right():
    odds, drafts = Odds(), []
    for _ in range(20):
        drafter = Drafter([*range(10, 30), 1], odds)
        for token in range(10, 19):
            drafter.append(token)
        drafts.append(drafter.draft(4, least_chance=0.5))
        for token in (19, 20, 21, 22, 5):
            drafter.append(token)
        assert drafter.draft(4, least_chance=0.01) == []
    assert (drafts[0], drafts[-1]) == ([], [19, 20, 21, 22])
