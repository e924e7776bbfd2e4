"""Each setting that a message advises is copied from it into the file that it names, and must then work."""

import json
import re

import pytest

EXAM = "question,A,B,answer\nOne?,x,y,A\n"
STORY = "The tenant left the tap running overnight."


@pytest.mark.parametrize(
    ("name", "content", "names", "which"),
    [
        ("t.csv", "clause,verdict\nNo refunds.,Void\nPay.,Valid", ["clause", "verdict"], 0),
        ("t.csv", "question,A,B,key: 1\nWho?,x,y,A", ['"key: 1"'], 0),
        ("t.txt", "question,A,B,result\nWho?,x,y,A", ["result"], 0),
        ("t", "question,A,B,result\nWho?,x,y,A", ["result"], 0),
        ("t.v2.CSV", "question,A,B,answer,gold\nWho?,x,y,A,B", [], 0),
        ("t.csv", "question,A,B,D,answer\nWho?,x,y,z,A", [], 0),
        ("t.csv", "question,first,second,answer\nWho?,x,y,A", ["first", "second"], 0),
        ("t.csv", "question,first,second,answer\nWho?,x,y,A\nWhom?,x,y,B", [], 1),
        ("t.csv", "question,A,B,answer\nOne?,x,y,1", [], 1),
        ("t.csv", "question,options,answer\nOne?,x/y,A", ["/"], 0),
        ("t.csv", "question,answer\nOne?,Yes\nTwo?,Yes", ["Yes", "No"], 0),
        ("t.csv", "question,answer\nOne?,Paris\nTwo?,Rome", [], 1),
        ("t.csv", EXAM + "Two?,x,y,", [], 0),
        ("t.csv", f'question,A,B,answer,facts,"story, #2"\nWho?,x,y,A,Brief,{STORY}', [], 0),
        ("t.csv", f"question,A,B,answer,story\nWho?,x,y,A,{STORY}", [], 1),
        ("t.csv", EXAM + "".join(f"Q{n}?,x,y,B\n" for n in range(10)) + "Two?,x,y,AB", [], 0),
        ("scotus_justice.csv", EXAM, ["mine"], 0),
    ],
    ids=lambda value: str(value)[:30],
)
def test_advice_for_a_table_works(desk, name, content, names, which):
    path = desk.write(name, content)
    follow(desk, path, names, which)


def follow(desk, given, names=(), which=0, folder=""):
    before = desk.load(given)
    message = [*before.errors, *before.warnings][0]
    setting, names = re.findall(r"`(\w+: [^`]*)`", message)[which], list(names)
    setting = re.sub(r"\b(?:NAME|ONE|OTHER|SIGN)\b", lambda _: names.pop(0), setting)
    desk.write(folder + re.search(r"` in (\S+\.yaml)", message)[1], setting)
    after = desk.load(given)
    assert (after.errors, after.complete) == ([], True)
    assert after.only and message not in after.warnings
    return after


def test_advice_keeps_the_columns_that_are_already_set(desk):
    desk.write("t.csv", f"clause,A,B,verdict,story\nWho?,x,y,A,{STORY}")
    path = desk.write("t.yaml", "columns: {question: clause, answer: verdict}")
    assert STORY in follow(desk, path).prompts()[0].text


@pytest.mark.parametrize("name", ["t.csv", "t.jsonl"])
def test_advice_for_an_encoding_works(desk, name):
    question = "Kim haklı?"
    record = json.dumps({"question": question, "A": "x", "B": "y", "answer": "A"}, ensure_ascii=False)
    content = record if name == "t.jsonl" else f"question,A,B,answer\n{question},x,y,A"
    path = desk.write(name, content.encode("cp1254"))
    advised = re.findall(r"`(encoding: \w+)`", desk.load(path).errors[0])
    assert follow(desk, path, which=advised.index("encoding: cp1254")).only[0].question == question
    desk.write(name, content)
    assert desk.load(path).only[0].question == question


def test_advice_for_a_legalbench_folder_works(desk):
    desk.write("void/base_prompt.txt", "Is it void?\n{{text}}\nAnswer:")
    desk.write("void/test.tsv", "answer\ttext\nYes\tNo refunds.")
    loaded = follow(desk, desk.folder, ["Yes", "No"], folder="void/")
    assert (list(loaded.items), loaded.prompts()[0].text) == (["void/test"], "Is it void?\nNo refunds.\nAnswer:")


def test_advice_for_shards_covers_them_all(desk):
    for number in (0, 1):
        desk.write(f"exam/test-0000{number}-of-00002.csv", f"question,A,B,answer\nQ{number}?,x,y,1")
    settings = re.findall(r"`(\w+: [^`]*)`", desk.load(desk.folder / "exam").errors[0])
    loaded = desk.load(desk.write("mine.yaml", "\n".join(settings[1:])))
    assert (loaded.errors, [item.answer for item in loaded.only]) == ([], ["A", "A"])


def test_names_that_two_code_pages_read_differently_are_refused_with_the_setting(desk, data):
    path = desk.write("exam.csv", (data / "faults/cp1250_names.csv").read_bytes())
    (error,) = desk.load(path).errors
    assert "cp1250 gives 'Petrović'" in error and "`encoding: cp1250`" in error
    desk.write("exam.yaml", "encoding: cp1250")
    assert "Petrović" in desk.load(path).only[0].question
