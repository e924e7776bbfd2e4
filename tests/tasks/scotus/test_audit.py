"""The audit, on invented items."""

import random

import pytest

from legal_assets.core.records import Item
from legal_assets.scoring.letters import option_letters
from legal_assets.tasks.audit.checks import shortcut_check
from legal_assets.tasks.audit.flags import audit_flags
from legal_assets.tasks.audit.shortcuts import find_shortcuts
from legal_assets.tasks.scotus.dialogue import Speech
from legal_assets.tasks.scotus.speakers import spoken_by_justice


@pytest.mark.parametrize(
    ("question", "options", "flags"),
    [
        ("Is the Plain-Text rule a ____?", ("plain text", "last word"), ("answer_in_stem",)),
        ("They explain texts by ____.", ("plain text", "last word"), ()),
        ("Is it tort or contract?", ("tort", "contract"), ()),
        ("No notice was given. Is the lease void?", ("No", "Yes"), ()),
        ("i. A lease. ii. A loan. iii. A gift. Which is free?", ("iii", "i and ii"), ()),
        ("被告人犯盗窃罪，罪名是？", ("盗窃罪", "诈骗罪"), ("answer_in_stem",)),
        ("Which?", ("Due process.", "due  process", "equity"), ("repeated_option",)),
        ("Which?", ("-1", "1"), ()),
        ("Which o\ufffdcer?", ("one", "two"), ("junk_text",)),
        ("Which?", ("one", "two 2 of 48 22/08/2025, 00:01"), ("junk_text",)),
        ("What does https://example.org offer?", ("one", "two"), ()),
    ],
)
def test_flags(question, options, flags):
    assert audit_flags(Item("1", "case", question, "A", options)) == flags


def invented_set(spoil=lambda right, case: right, cases=10, options=4):
    rng = random.Random(1)

    def text():
        return " ".join("".join(rng.choices("abcdefgh", k=4)) for _ in range(4))

    items = []
    for number in range(600):
        texts, place, case = [text() for _ in range(options)], rng.randrange(options), f"case{number % cases}"
        texts[place] = spoil(texts[place], case)
        items.append(Item(str(number), case, "Which?", option_letters(options)[place], tuple(texts)))
    return items


def failing(items):
    return set(shortcut_check(find_shortcuts(items, {})).offenders)


@pytest.mark.parametrize(
    ("spoil", "found"),
    [
        (lambda right, case: right, set()),
        (lambda right, case: right + "x", {"longest", "shortest", "classifier"}),
        (lambda right, case: right.capitalize(), {"capitals", "classifier"}),
        (lambda right, case: right.replace(" ", "-", 1), {"dashes", "classifier"}),
        (lambda right, case: right[:-4] + "just", {"classifier"}),
        # A word that marks the answers of one case cannot be learnt from the other cases.
        (lambda right, case: right[:5] + f"{'stuvwxyzij'[int(case[-1])]}qqq" + right[9:], set()),
    ],
)
def test_a_planted_shortcut_is_found_and_nothing_else(spoil, found):
    assert failing(invented_set(spoil)) == found


def test_one_cluster_has_no_interval_and_no_classifier():
    shortcuts = find_shortcuts(invented_set(cases=1), {})
    assert {each.ci_low for each in shortcuts} == {None}
    assert "classifier" not in {each.name for each in shortcuts}


def test_chance_follows_the_number_of_options():
    longest = next(each for each in find_shortcuts(invented_set(options=32)[:100], {}) if each.name == "longest")
    assert longest.chance == pytest.approx(100 / 32)
    assert longest.passed


@pytest.mark.parametrize(
    ("before", "text", "by_justice"),
    [
        ("That is our view.", "Why is that?", True),
        ("I agree with you,", ". The statute is clear.", False),
        ("This goes to", "'s question about notice.", False),
        ("We think that --", "-- but why?", True),
    ],
)
def test_speech_after_a_justices_name_in_mid_sentence_is_still_counsels(before, text, by_justice):
    assert spoken_by_justice([Speech("Counsel", before), Speech("Justice Birch", text)], 1) is by_justice
