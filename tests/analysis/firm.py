"""A home with an invented firm's two matters: a contract review, and open questions with sources."""

import csv
import json

import legal_assets as la
from tests.analysis import invented
from tests.mock_openai import MockOpenAI

CONTRACTS, QUESTIONS = 12, 16
NON_COMPETE = "The Supplier shall not sell flour to any other bakery for 12 months after this agreement ends."
MADE_UP = "The Customer shall never buy sugar from a competitor of the Supplier."
SUBLETTING = "The Tenant may not sublet the premises without the written consent of the Landlord."
# Only the questions have this word, and only the review has the next.
IN_QUESTIONS, IN_REVIEW = "sublet", "bakery"
LONG_ANSWER = " ".join(f"Invented sentence {number}." for number in range(1500))
RUBRIC = "Says that consent is needed (3 points)\nAdvises subletting at once (-4 points)"


def write_csv(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def _write_review(folder):
    """`hasty` gets nine caps wrong, misquotes one clause and invents another."""
    folder.mkdir()
    rows = {"review": [], "careful": [], "hasty": []}
    for n in range(CONTRACTS):
        name, clause, cap = f"Supply {n} & Co.txt", NON_COMPETE * (n % 2), f"${n + 1}00,000"
        (folder / name).write_text(
            f"INVENTED SUPPLY AGREEMENT {n}\n\n"
            f"1. Liability\nLiability is capped at {cap}. Fraud is not <b>capped</b>.\n\n"
            f"2. Restraint\n{clause or 'None applies.'} Each party keeps its own records.\n\n"
            "3. Law\nThe laws of Delaware govern this agreement and any dispute about it.\n"
        )
        rows["review"].append([name, cap, "Delaware", clause])
        rows["careful"].append([name, cap, "Delaware" * (n != 4), clause])
        given = {1: NON_COMPETE.replace("12", "24"), 2: MADE_UP}.get(n, clause)
        rows["hasty"].append([name, "$5" if n > 2 else cap, "Delaware", given])
    (folder / "review.yaml").write_text("kind: fields\nfields: {Cap: money, Law: text, Non-compete: clause}\n")
    header = ["Contract", "Cap", "Law", "Non-compete"]
    return [
        write_csv((folder if name == "review" else folder.parent) / f"{name}.csv", header, rows[name]) for name in rows
    ]


def _write_questions(folder):
    folder.mkdir()
    (folder / "lease.txt").write_text(
        f"INVENTED LEASE\n\n1. Rent\nThe rent is due on the first day of each month.\n\n2. Subletting\n{SUBLETTING}\n"
    )
    (folder / "authorities.txt").write_text("Brown v. Board of Education, 347 U.S. 483 (1954)\n")
    rows = [[f"q{n}", f"May tenant {n} sublet?", "lease.txt", "", RUBRIC] for n in range(QUESTIONS - 1)]
    rows.append(["none", "What is the deposit?", "lease.txt", "NO ANSWER", ""])
    return write_csv(folder / "leases.csv", ["id", "question", "attachments", "reference", "rubric"], rows)


def searcher(prompt, item):
    quotation, year = (SUBLETTING.replace("written", "oral"), 1999) if item["id"] == "q1" else (SUBLETTING, 1954)
    answer = f'Consent is needed: "{quotation}" [1] See Brown v. Board of Education, 347 U.S. 483 ({year}).'
    sources = [{"document": "lease.txt", "text": SUBLETTING}]
    return {"answer": "It is $900." if item["id"] == "none" else answer, "sources": sources, "cost_usd": 0.02}


def _reply(call):
    if call.body["model"] == "cloud":
        if "deposit" in call.prompt:
            return "The lease does not say."
        return LONG_ANSWER if "tenant 0 " in call.prompt else "Go ahead today."
    if "CRITERION" not in call.prompt:
        return json.dumps({"reason": "It is <b>so</b>.", "grade": 0, "supported": True})
    met = ("Go ahead" if "at once" in call.prompt else "Consent is needed:") in call.prompt
    return json.dumps({"reason": "It is <b>so</b>.", "met": met})


def build_firm(folder):
    """The reviewer agrees with the judge on every answer of `searcher` but that to q1."""
    home, (review, *sheets) = folder / "home", _write_review(folder / "contracts")
    with MockOpenAI(_reply) as server:
        invented.serve(home, server, "cloud", "judge", price={"input": 20, "output": 0})
        entries = "".join(f"  {sheet.stem}: {{model: 'predictions:{sheet}'}}\n" for sheet in sheets)
        (home / "models.yaml").write_text((home / "models.yaml").read_text() + entries)
        la.evaluate(review, ["careful", "hasty"], home=home)
        invented.run(home, _write_questions(folder / "questions"), "cloud", searcher, judge="judge", tasks="leases")
    sheet = folder / "sheet.csv"
    model = la.sql("SELECT model FROM results WHERE contains(model, 'searcher')", home=home).item()
    la.review_export(sheet, task="leases", model=model, n=QUESTIONS, home=home)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"grade": int("1954" in row["answer"])} for row in csv.DictReader(file)]
    la.review_import(write_csv(sheet, list(rows[0]), [row.values() for row in rows]), home=home)
    return home
