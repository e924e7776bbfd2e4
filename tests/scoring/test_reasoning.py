import pytest

from legal_assets.scoring.reasoning import MARKER_TOKENS, REASONING_MARKERS, ends_in_reasoning, split_reasoning


@pytest.mark.parametrize(("opens", "closes"), REASONING_MARKERS.items())
def test_each_pair_of_markers(opens, closes):
    assert split_reasoning(f"{opens}\nA?\n{closes}\n\nC") == ("A?", "C")
    assert split_reasoning(f"A?{closes}C") == ("A?", "C")
    assert split_reasoning(f"{opens}So far A") == ("So far A", "")
    assert ends_in_reasoning(f"{opens}So far A")
    assert not ends_in_reasoning(f"{opens}A?{closes}")


@pytest.mark.parametrize(
    ("text", "reasoning", "answer"),
    [
        (" The analysis is final.\n", "", " The analysis is final.\n"),
        ("analysis of the lease: C", "", "analysis of the lease: C"),
        ("<|channel|>analysis<|message|>A?<|end|><|start|>assistant<|channel|>final<|message|>C<|return|>", "A?", "C"),
        ("<|channel|>final <|constrain|>json<|message|>{}", "", "{}"),
        ("analysisThe answer is A.assistantfinalC", "The answer is A.", "C"),
        ("analysisWe need to", "We need to", ""),
        ("<think>one</think><think>two</think>C", "one\n\ntwo", "C"),
        ("<think>one</think>two</think>C", "one\n\ntwo", "C"),
        ("C<think>or A", "or A", "C"),
        ("<answer>C</answer><reasoning>Not A.</reasoning>", "Not A.", "<answer>C</answer>"),
    ],
)
def test_replies(text, reasoning, answer):
    assert split_reasoning(text) == (reasoning, answer)


def test_a_block_that_the_prompt_opened():
    assert split_reasoning("So far A", opened=True) == ("So far A", "")
    assert split_reasoning("A?</think>C", opened=True) == ("A?", "C")
    assert ends_in_reasoning("So far A", opened=True)


def test_the_tokens_that_decoding_must_keep():
    assert {"<|channel|>", "<|message|>", "[/THINK]", "<unused94>", "<|channel>", "◁/think▷"} <= MARKER_TOKENS
