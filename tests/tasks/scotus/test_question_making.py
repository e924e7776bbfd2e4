"""Making one case's questions: phrases, real questions, balance, and what a generator writes."""

import re
from collections import Counter
from pathlib import Path

import pytest

from legal_assets.core.options import RunOptions
from legal_assets.core.records import Item, Method, Response
from legal_assets.scoring.words import holds
from legal_assets.tasks.choice import right_option
from legal_assets.tasks.scotus.generation.argument import Argument
from legal_assets.tasks.scotus.generation.generator import Generator, GeneratorFailure
from legal_assets.tasks.scotus.generation.keywords import BLANK
from legal_assets.tasks.scotus.generation.phrases import find_phrases, meaning, starts_with_vowel_sound
from legal_assets.tasks.scotus.generation.prediction import justices_questions
from legal_assets.tasks.scotus.generation.questions import generate_questions
from legal_assets.tasks.scotus.generation.replies import purpose_fault, purpose_in
from legal_assets.tasks.scotus.generation.sentences import sentences
from legal_assets.tasks.scotus.items import build_items
from legal_assets.tasks.scotus.kinds import ADVOCATE, INTENTION, JUSTICE, PREDICTION
from legal_assets.tasks.scotus.prompts import load_wording
from legal_assets.tasks.scotus.question_files import parse_question_file
from legal_assets.tasks.scotus.task import OralArgumentTask
from legal_assets.tasks.scotus.transcripts.reading import read_transcript
from legal_assets.tasks.scotus.transcripts.transcript import Transcript, Turn

MODEL_FREE = (ADVOCATE, JUSTICE, PREDICTION)


@pytest.mark.parametrize(
    ("sentence", "found"),
    [
        ("That is a statutory waiver provision, as we read it.", ["statutory waiver provision"]),
        ("They lost under the Clean Air Act and want injunctive relief.", ["injunctive relief", "Clean Air Act"]),
        ("The statute of limitations is jurisdictional.", ["jurisdictional", "statute of limitations"]),
        ("You could waive that.", ["waive"]),
        ("The government claims that it is a good question.", []),
        ("We appeal to the same thing right now.", []),
    ],
)
def test_legal_phrases(sentence, found):
    assert [phrase.text for phrase in find_phrases(sentence, {"government"})] == found


def test_phrases_of_one_meaning_are_known():
    assert meaning("plain text") == meaning("ordinary meaning") != meaning("legislative history")
    assert meaning("statutory duties") == meaning("statutory obligation")


def test_abbreviations_end_no_sentence():
    speech = "Mr. Wall cites Nken v. Holder in the D.C. Circuit. Is that right? -- it is."
    assert [each.text for each in sentences(speech)][1:] == ["Is that right?", "-- it is."]


@pytest.mark.parametrize(
    ("speech", "is_question"),
    [
        ("Why does the statute of limitations not bar this refund?", True),
        ("The district keeps the books and spends the money, correct?", True),
        ("The legislative history of the harbor statute, perhaps?", False),
        ("-- the rule was promulgated before the lower courts restrained it?", False),
        ("Justice Thomas, Justice Alito, is there anything further for counsel?", False),
        ("Can I just ask you one question about the harbor fee statute?", False),
        ("Why does the [Inaudible] of the harbor fee not bar this refund?", False),
    ],
)
def test_fragments_and_courtesies_are_no_questions(speech, is_question):
    transcript = Transcript("Case", None, None, (Turn("Justice Birch", "justice", 1, speech),))
    assert bool(justices_questions(Argument(transcript))) is is_question


def items_of(kind, made):
    return list(build_items(kind, parse_question_file(Path("made.json"), made.document), [], load_wording()))


@pytest.fixture(scope="module")
def arguments(data):
    return [Argument(read_transcript(path)) for path in sorted((data / "scotus/raw_data").glob("*.pdf"))]


@pytest.fixture(scope="module")
def generated(arguments):
    return {
        kind: [item for each in arguments for item in items_of(kind, generate_questions(kind, each, 0, 60))]
        for kind in MODEL_FREE
    }


@pytest.mark.parametrize("kind", MODEL_FREE, ids=lambda kind: kind.name)
def test_the_real_cases_give_400_questions_without_a_shortcut_or_a_flag(generated, kind):
    assert len(generated[kind]) >= 400
    checks = OralArgumentTask(kind.task).checks(generated[kind])
    assert [check.summary for check in checks if check.offenders] == []
    assert len({(item.cluster_id, frozenset(item.options)) for item in generated[kind]}) == len(generated[kind])


@pytest.mark.parametrize("kind", MODEL_FREE, ids=lambda kind: kind.name)
def test_every_option_is_real_speech_that_no_prompt_shows(arguments, generated, kind):
    speeches = {each.case: [speech for turns in each.conversations.values() for speech in turns] for each in arguments}
    for item in generated[kind][::7]:
        speaker = item.metadata["speaker"]
        assert ("Justice" in speaker) == (kind is not ADVOCATE)
        spoken = [each.text for each in speeches[item.cluster_id] if kind.has_blank or each.speaker == speaker]
        shown = OralArgumentTask(kind.task).prompt(item, 3, Method.LETTER).context + item.question
        assert all(holds("\n".join(spoken), option) and not holds(shown, option) for option in item.options)


def test_a_blank_takes_every_option_and_the_right_one_restores_the_statement(generated):
    for item in generated[ADVOCATE] + generated[JUSTICE]:
        statement = item.context["file_metadata"]["context_info"]["original_statement"]
        assert statement in item.question.replace(BLANK, right_option(item))
        assert item.metadata["category"] and item.metadata["difficulty"] in ("easy", "medium", "hard")
        if re.search(rf"\ban? {BLANK}", item.question):
            assert len(set(map(starts_with_vowel_sound, item.options))) == 1


def test_an_option_scored_by_its_text_continues_the_sentence():
    context = {"background": "", "earlier": [], "current": ""}
    item = Item("1", "case", 'Fill in the blank: "It says: "use the ____ here.""', "A", ("a", "b"), context=context)
    request, *_ = OralArgumentTask(ADVOCATE.task).requests([item], RunOptions(method=Method.OPTION_TEXT), [item])
    assert request.extra["answer_prefix"] == 'It says: "use the '


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("To learn whether the harbor fee may fund a public park.", None),
        ('<think>Hm.</think>\nPurpose:\n- "To learn whether the harbor fee may fund a public park." It is', None),
        ("The justice is trying to learn whether the harbor fee may fund a public park", None),
        ("learn whether the harbor fee may fund a public park.", None),
        ("to learn whether the harbor fee may fund a public park.", None),
        ("<think>To learn whether the harbor fee may fund a public park.", "empty"),
        ("I cannot tell what the justice had in mind here.", "malformed"),
        ("To the Supreme Court, which must review the harbor fee.", "malformed"),
        ('To clarify the harbor fee, the justice asks: "Who pays it".', "malformed"),
        ("To learn more.", "wrong_length"),
        ("To ask why a bench in the shade is no service.", "copies_the_prompt"),
        ("To test the fee and the fee and the fee and the fee.", "repetitive"),
    ],
)
def test_a_purpose_is_validated(reply, fault):
    purpose = purpose_in(reply)
    assert purpose_fault(purpose, "Why a bench in the shade is no service?", cut_off=False) == fault
    assert fault or purpose == "To learn whether the harbor fee may fund a public park."


PURPOSES = {
    "test how far": "To probe the outer reach of the proposed rule{}.",
    "expose": "To reveal a flaw at the heart of this position{}.",
    "get counsel": "To extract an admission on a disputed premise{}.",
    "clear up": "To settle exactly which facts are being claimed{}.",
    "offer": "To hand the advocate a stronger line of defense{}.",
    "find a narrow": "To locate modest grounds for resolving the appeal{}.",
}


def scripted(requests):
    """Stands in for a capable model: it holds to one aim for each question, and pads its sentences unevenly."""
    for request in requests:
        question = re.search(r'asks: "(.*)"', request.prompt.tail).group(1)
        if request.method is Method.GENERATE:
            aim = next(aim for aim in PURPOSES if f"aim is to {aim}" in request.prompt.tail)
            yield Response(PURPOSES[aim].format(" today" * (len(question) // len(aim) % 2)))
        else:
            aim = list(PURPOSES)[len(question) % len(PURPOSES)]
            yield Response(re.search(rf"^(\w)\. (?:{aim}|{PURPOSES[aim][:20]})", request.prompt.tail, re.MULTILINE)[1])


def test_intention_questions_are_model_labelled_and_every_loss_is_counted(arguments):
    made = generate_questions(INTENTION, arguments[0], 0, 30, Generator("scripted", lambda each: list(scripted(each))))
    items = items_of(INTENTION, made)
    assert len(items) == made.written == 30 - made.rejected.total() >= 20
    for item in items:
        quoted = re.search(r'ask: "(.*)"', item.question).group(1)
        assert right_option(item).startswith(list(PURPOSES.values())[len(quoted) % len(PURPOSES)][:20])
        assert (item.metadata["labelled_by"], item.metadata["generator"]) == ("model-labelled", "scripted")
        assert not item.flags and not holds(item.context["current"], quoted)


@pytest.mark.parametrize(("reply", "reason"), [("", "no_aim_picked"), ("A", "malformed")])
def test_bad_replies_give_no_question(arguments, reply, reason):
    generator = Generator("bad", lambda requests: [Response(reply)] * len(requests))
    made = generate_questions(INTENTION, arguments[0], 0, 5, generator)
    assert (made.count, made.rejected) == (0, Counter({reason: 5}))


def test_a_failed_request_is_not_a_rejected_question(arguments):
    generator = Generator("down", lambda requests: [Response.failure("status 500")] * len(requests))
    with pytest.raises(GeneratorFailure, match="status 500"):
        generate_questions(INTENTION, arguments[0], 0, 5, generator)


def test_written_distractors_are_used_where_valid_and_real_speech_elsewhere(arguments):
    written = ["maritime lien", "easement in gross", "riparian boundary", "escheat petition", "usurious lending"]
    reply = "Here they are:\n" + "\n".join(f"{n}. {text.title()}" for n, text in enumerate([*written, "a; b"], 1))

    def answer(requests):
        return [Response(reply if number % 2 else "No.") for number, _ in enumerate(requests)]

    made = generate_questions(ADVOCATE, arguments[0], 0, 20, Generator("scripted", answer))
    assert made.written + made.rejected.total() == 20
    assert 0 < made.written < made.count
    for item in items_of(ADVOCATE, made):
        is_written = item.metadata["labelled_by"] == "model-labelled"
        assert len(set(item.options) & set(written)) == (3 if is_written else 0)
