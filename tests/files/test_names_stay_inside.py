import json

# Deep enough that a name which did climb would still land within the test's own folder.
NESTED = "a/b/c/d/e/f"
CLIMBING = "../../../../climbed"


def test_a_model_or_case_name_writes_nothing_outside_the_home_and_the_export(cli, argument, tmp_path):
    work = tmp_path / NESTED
    work.mkdir(parents=True)
    cli.home = work / "home"
    (questions,) = argument.glob("justice_keywords_*.json")
    document = json.loads(questions.read_text(encoding="utf-8")) | {"source_file": f"{CLIMBING}.pdf"}
    (work / "questions.json").write_text(json.dumps(document))
    (work / "models.yaml").write_text(f"models:\n  {CLIMBING}: {{model: 'baseline:random'}}")
    before = set(tmp_path.rglob("*"))

    cli("run", "--data", "questions.json", "--model", CLIMBING, "--no-baselines", cwd=work)
    for layout in ("scotus", "questions"):
        cli("export", "--format", layout, "-o", work / "out" / layout, cwd=work)

    assert cli.value("SELECT DISTINCT model FROM metrics") == CLIMBING
    assert {path.relative_to(work / "out").parts[0] for path in work.glob("out/**/*climbed*.json")} == {
        "scotus",
        "questions",
    }
    assert {str(path.relative_to(work).parts[0]) for path in set(tmp_path.rglob("*")) - before} == {"home", "out"}
