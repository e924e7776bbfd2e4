"""Doe v. Roe and the citations with 999 in them are invented."""

import bz2
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from legal_assets.core.errors import InputError
from legal_assets.tasks.open.authorities.checking import check
from legal_assets.tasks.open.authorities.finding import authorities_in
from legal_assets.tasks.open.authorities.index import AuthorityIndex
from legal_assets.tasks.open.authorities.list_files import index_name
from legal_assets.tasks.open.authorities.lists import build_index, entries_of_lines
from legal_assets.tasks.open.authorities.parties import same_case

LISTED = """Brown v. Board of Education, 347 U.S. 483 (1954)
Bolling v. Sharpe, 347 U.S. 497 (1954)
Miranda v. Arizona, 384 U.S. 436, 86 S. Ct. 1602 (1966)
NLRB v. Jones & Laughlin Steel Corp., 301 U.S. 1 (1937)
Shapiro v. Thompson, 394 U.S. 618 (1969)
Marbury v. Madison, 5 U.S. 137 (1803)
Bell Atlantic Corp. v. Twombly, 550 U.S. 544 (2007)
In re Gault, 387 U.S. 1 (1967)
United States v. Carroll Towing Co., 159 F.2d 169 (2d Cir. 1947)
42 U.S.C. § 1983
28 U.S.C. §§ 1331, 1332
15 U.S.C. § 78j(b)
15 U.S.C. § 1692e
18 U.S.C. § 1028A
42 U.S.C. § 2000e-2
17 C.F.R. § 240.10b-5
N.Y. Gen. Bus. Law § 349
Mass. Gen. Laws ch. 93A, § 2
§ 823 BGB
BGH, I ZR 1/10
Donoghue v Stevenson [1932] AC 562
R (Miller) v Prime Minister [2019] UKSC 41, [2020] AC 373
Canada (Minister of Citizenship and Immigration) v Vavilov, 2019 SCC 65
R v Oakes, [1986] 1 SCR 103
Mabo v Queensland (No 2) (1992) 175 CLR 1; [1992] HCA 23
Case C-131/12 Google Spain v AEPD, ECLI:EU:C:2014:317
Regulation (EU) 2016/679
Companies Act 2006, s 172
Fed. R. Civ. P. 12(b)(6)"""
OK, DIFFERS, UNLISTED, UNCHECKED = "matched", "name or year differs", "not in your list", "cannot be checked"
COURT, PAGE, PARALLEL = "wrong court", "impossible page", "parallel citation differs"


@pytest.fixture(scope="module")
def listed():
    return AuthorityIndex.in_memory(entries_of_lines(LISTED.splitlines()))


def findings_of(answer, *lists):
    return [check(each, lists)[0] for each in authorities_in(answer)]


@pytest.mark.parametrize(
    ("answer", "findings"),
    [
        ("See *Brown v. Bd. of Educ.*, 347 U. S.\n483 (1954).", [OK]),
        ("_Miranda v. Arizona_, 86\u00a0S. Ct. 1602 (1966)", [OK]),
        ("Miranda v. Arizona, 384 U.S. 436, 86 S. Ct. 1602, 16 L. Ed. 2d 694 (1966)", [OK]),
        ("National Labor Relations Board v. Jones & Laughlin, 301 U.S. 1", [OK]),
        ("It rests on the Fourteenth Amendment. Brown v. Board, 347 U.S. 483.", [OK]),
        ("## Key Cases\n1. **Brown v. Board of Education**, 347 U.S. 483 (1954): segregation", [OK]),
        ("In Kansas, Brown v. Board, 347 U.S. 483 (U.S. May 17, 1954) (Warren, C.J.), applies.", [OK]),
        ("The Supreme Court's Miranda v. Arizona (384 U.S. 436) rule", [OK]),
        ("[Miranda v. Arizona](https://example.org/384), 384 U.S. 436", [OK]),
        ("Smith v. Jones, 347 U.S. 483 (1954)", [DIFFERS]),
        ("| Smith v. Jones | 347 U.S. 483 | 1954 |", [DIFFERS]),
        ("**Smith vs. Jones** — 347 U.S. 483", [DIFFERS]),
        ("Brown v. Mississippi, 347 U.S. 483", [DIFFERS]),
        ("Arizona v. Miranda, 384 U.S. 436", [DIFFERS]),
        ("Shapiro v. Cooke, 394 U.S. 618", [DIFFERS]),
        ("In re Gault, 387 U.S. 1; In re Winship, 387 U.S. 1", [OK, DIFFERS]),
        ("See Miranda, 384 U.S. 436. See Escobedo, 384 U.S. 436.", [OK, DIFFERS]),
        ("It was decided under the Fifth Amendment, 384 U.S. 436.", [OK]),
        ("Brown v. Board of Education, 347 U.S. 483 (1999)", [DIFFERS]),
        ("Brown v. Board, 347 U.S. 483 (1954); Smith v. Jones, 347 U.S. 483 (1999)", [OK, DIFFERS]),
        ("Miranda v. Arizona, 384 U.S. 436, 444, 86 S. Ct. 1602 (U.S. 1999)", [DIFFERS]),
        ("Brown v. Board (1999) 347 U.S. 483", [DIFFERS]),
        ("Brown v. Board, 347 U.S. 483, 1954", [OK]),
        ("Marbury v. Madison, 5 U.S. (1 Cranch) 137, 177 (1803)", [OK]),
        ("Marbury v. Madison, 1 Cranch 137 (1803)", [OK]),
        ("Brown v. Board, 347 u.s. 483", [OK]),
        ("Brown v. Board, 12 F.9th 34 (1954)", [UNLISTED]),
        ("Doe v. Roe, 999 F.3d 1 (2d Cir. 2020)", [UNLISTED]),
        ("Doe v. Roe, No. 19-cv-999, 2020 WL 999, at *3 (S.D.N.Y. Jan. 5, 2020)", [UNLISTED]),
        (
            "Brown v. Board, 347 U.S. 483, 490 n.5 (1954). But see Doe v. Roe, 999 F.3d 1 (2d Cir. 2020).",
            [OK, UNLISTED],
        ),
        ("Brown v. Board, 347 U.S. 483, came before Doe v. Roe, 999 F.3d 1 (2020).", [OK, UNLISTED]),
        ("Brown v. Board, 347 U.S. 483. Doe v. Roe, 999 F.3d 1 (2020).", [OK, UNLISTED]),
        ("Miranda v. Arizona, 384 U.S. 436, 86 S. Ct. 999 (1966)", [PARALLEL]),
        ("384 U.S. 436 (9th Cir. 1966)", [COURT]),
        ("Miranda v. Arizona, 384 U.S. 436 (Ariz. 1966)", [COURT]),
        ("United States v. Carroll Towing Co., 159 F.2d 169, 173 (2nd Cir. 1947)", [OK]),
        ("U.S. v. Carroll Towing, 159 F.2d 169 (9th Cir. 1947)", [COURT]),
        ("Doe v. Roe, 999 F.3d 1 (S.D.N.Y. 2020)", [COURT]),
        ("Miranda v. Arizona, 384 U.S. 436 (on appeal from the Ninth Circuit, 1966)", [OK]),
        ("Shapiro v. Thompson, 394 U.S. 618 (partly overruled in 1974)", [OK]),
        ("See 347 U.S. 483 (Overruling Plessy v. Ferguson).", [OK, UNLISTED]),
        ("Miranda v. Arizona, 384 U.S. 436, 86 S. Ct. 1602 (1966), at 444", [OK]),
        ("Miranda v. Arizona, 384 U.S. 436, 86 S. Ct. 1602 (1966), at 12.", [PAGE]),
        ("In Miranda v. Arizona, the Court relied on an earlier case (347 U.S. 483).", [OK, OK]),
        ("Doe v. Roe (2001) 999 Cal.4th 1, 5 [999 Cal.Rptr.2d 100, 999 P.3d 7].", [UNLISTED]),
        ("550 U.S. 544, 9999", [PAGE]),
        ("550 U.S. 544, 555-56, 570 (2007)", [OK]),
        ("Brown v. Board, 347 U.S. 483, 12 (1954)", [PAGE]),
        ("Brown v. Board, 347 U.S. 483, 497 (1954)", [OK]),
        ("Brown v. Board, 347 U.S. 483, 510 (1954)", [PAGE]),
        ("Brown v. Board, 347 U.S. 483 (1954). It goes on. Brown, 347 U.S. at 510.", [PAGE]),
        ("Brown v. Board, 347 U.S. 483; Bolling v. Sharpe, 347 U.S. 497. See 347 U.S. at 499.", [OK, OK]),
        ("In Brown v. Board, 347 U.S. 483, 9 justices agreed.", [OK]),
        ("Doe v. Roe, 600 U.S. ___ (2023)", [UNCHECKED]),
        ("Id. at 12.", [UNCHECKED]),
        ("Under 42 U.S.C. § 1983 and 42 U.S.C. § 1985.", [OK, UNLISTED]),
        ("17 C.F.R. § 240.10b-5(b), not 17 C.F.R. § 240.99z-7", [OK, UNLISTED]),
        ("15 U.S.C. § 78j(b), 15 USC 1692e, 18 U.S.C.A. § 1028A, 15 U.S.C. § 78k", [OK, OK, OK, UNLISTED]),
        ("42 U.S.C. § 2000e–2(a)(1); 42 U.S.C. § 2000e-9", [OK, UNLISTED]),
        ("29 U.S.C. 9999", [UNLISTED]),
        ("28 U.S.C. §§ 1331, 8888", [OK, UNLISTED]),
        ("28 U.S.C. §§ 1331–32, 42 U.S.C. § 1983", [OK, OK, OK]),
        ("28 U.S.C. § 1331 and § 1332, 14 claims", [OK, OK]),
        ("N.Y. Gen. Bus. Law §§ 349, 349-z", [OK, UNLISTED]),
        ("Mass. Gen. Laws ch. 93A, § 2; Mass. Gen. Laws ch. 93B, § 2", [OK, UNLISTED]),
        ("Nach § 823 Abs. 2 S. 1 BGB und § 826 BGB.", [OK, UNLISTED]),
        ("BGH, Urteil vom 1.2.2010 - I ZR 1/10", [OK]),
        ("BGH, Urt. v. 1.2.2010 - I ZR 1/10", [OK]),
        ("Donoghue v Stevenson [1932] A.C. 562 (HL) at 580", [OK]),
        ("Doe v Roe [1932] AC 562; [2019] UKSC 999", [DIFFERS, UNLISTED]),
        ("R (on the application of Miller) v The Prime Minister [2019] UKSC 41 at [50]", [OK]),
        ("Canada v. Vavilov, 2019 SCC 65 at para 10; Doe v Roe, 2019 ONCA 999", [OK, UNLISTED]),
        ("Regina v. Oakes, [1986] 1 S.C.R. 103", [OK]),
        ("Mabo v Queensland (No 2) (1992) 175 CLR 1, 42", [OK]),
        ("Mabo v Queensland (1982) 175 CLR 1", [DIFFERS]),
        ("In Case C‑131/12 Google Spain the Court held so, unlike in Case C-999/19.", [OK, UNLISTED]),
        ("Case C-131/12 Doe v Commission", [DIFFERS]),
        ("EU:C:2014:317, and then ECLI:EU:C:2019:999.", [OK, UNLISTED]),
        ("Article 17 of Regulation (EU) 2016/679; Directive 99/999/EC", [OK, UNLISTED]),
        ("See section 172(1) of the Companies Act 2006, and the Companies Act 2006, s 9999.", [OK, UNLISTED]),
        ("In Miranda v. Arizona, Chief Justice Warren disagreed with Doe v. Roe.", [OK, UNLISTED]),
        ("Brown v. Board of Education and Miranda v. Arizona both apply.", [OK, OK]),
        ("See Brown v. Bd. of Educ. and In re Gault.", [OK, OK]),
        ("Miranda v. Arizona (1999) and Donoghue v Stevenson (1932)", [DIFFERS, OK]),
        ("Miranda v. Arizona's rule. And Miranda v. Ohio's.", [OK, UNLISTED]),
        ("In Miranda v. Arizona, the Court held so. 347 U.S. 483, 490 (1954).", [DIFFERS]),
        ("In Miranda v. Arizona, the Court followed Brown (347 U.S. 483).", [OK, OK]),
        ("**Miranda v. Arizona** (1966)\n- Citation: 347 U.S. 483", [DIFFERS]),
        ("Miranda v. Arizona, supra, 347 U.S. 483; 384 U.S. 436 (Brown v. Board)", [DIFFERS, DIFFERS]),
        ("384 U.S. 436 (Fifth Circuit, 1966); 347 U.S. 483 (Tex. Sup. Ct. 1954)", [COURT, COURT]),
        ("U.S. v. Carroll Towing, 159 F.2d 169 (Second Circuit 1947); 347 U.S. 483 (per curiam 1954)", [OK, OK]),
        ("347 U.S. 483 (1954), at 999; 384 U.S. 436, 440-9999", [PAGE, PAGE]),
        ("384 U.S. 436, 999 F.2d 12; [2019] UKSC 41; [2019] EWHC 999 (Ch)", [OK, UNLISTED, OK, UNLISTED]),
        ("ss 172(1) and 9999 of the Companies Act 2006", [OK, UNLISTED]),
        ("Rule 12 of the Federal Rules of Civil Procedure; Fed. R. Civ. P. 999(b)", [OK, UNLISTED]),
        ("section 1983 of title 42 of the United States Code; UCC 2-999; 8 Del. C. § 999", [OK, UNLISTED, UNLISTED]),
        ("California Civil Code section 1542, and 735 ILCS 5/2-615", [UNCHECKED, UNCHECKED]),
        ("See Section 5 v. Section 6, on Buyer v. Seller.", []),
        ("Weigh Cost vs. Benefit, as in Article V. The rest is 3 v 2.", []),
        ("", []),
    ],
)
def test_each_citation_is_checked_against_the_list(answer, findings, listed):
    assert findings_of(answer, listed) == findings


def test_with_no_list_only_what_is_impossible_gets_a_verdict():
    answer = "Doe v. Roe; [2019] UKSC 999; 29 U.S.C. 9999; 384 U.S. 436 (9th Cir. 1966)"
    assert findings_of(answer) == [UNCHECKED, UNCHECKED, COURT, UNCHECKED]


def test_a_name_that_many_cases_share_may_be_that_of_a_case_which_the_list_lacks():
    lines = [f"State v. Doe, 999 U.S. {page} ({1990 + page // 2500})" for page in range(1, 2501)]
    index = AuthorityIndex.in_memory(entries_of_lines(lines))
    assert findings_of("State v. Doe (1991) and State v. Doe (1992)", index) == [OK, UNLISTED]


def test_short_forms_and_the_bare_name_count_as_mentions_of_their_case():
    answer = "Brown v. Board, 347 U.S. 483 (1954). Id. at 490. So held Brown, 347 U.S. at 495. Brown v. Board stands."
    (found,) = authorities_in(answer)
    assert (found.text, found.keys, found.mentions) == ("Brown v. Board, 347 U.S. 483 (1954)", ("347 U.S. 483",), 4)


@pytest.mark.parametrize(
    ("cited", "listed", "is_same"),
    [
        ("Nat'l Fed'n of Indep. Bus. v. Sebelius", "NATIONAL FEDERATION OF INDEPENDENT BUSINESS v. SEBELIUS", True),
        ("F.C.C. v. Pacifica Found.", "FEDERAL COMMUNICATIONS COMMISSION v. PACIFICA FOUNDATION et al.", True),
        ("Shaw v. Reno", "RUTH O. SHAW, et al. v. JANET RENO, ATTORNEY GENERAL, et al.", True),
        ("Peña v. Nash-Finch Co.", "PENA v. NASHFINCH CO., DBA JACK & JILL STORES", True),
        ("City of Dallas v. Bolden", "CITY OF MOBILE, ALABAMA, et al. v. BOLDEN et al.", False),
        ("Brown v. Board of Regents", "Brown v. Board of Education", False),
        ("Doe v. New York", "DOE v. NEW JERSEY", False),
        ("United States v. Doe", "UNITED STEELWORKERS v. DOE", False),
        ("John Smith v. Ohio", "JOHN TERRY v. OHIO", False),
        ("Roe, Warden v. Fulford", "MAGGIO, WARDEN v. FULFORD", False),
        ("Doe v. Acme Insurance Co.", "DOE v. PRUDENTIAL INSURANCE CO.", False),
    ],
)
def test_parties_are_compared_by_the_words_that_tell_them_apart(cited, listed, is_same):
    assert same_case(cited, listed) is is_same


PIECES = [*LISTED.replace(",", " , ").split()[:90], "Id.", "at", "supra", "§§", "(", ")", "*", "\n", '"', "9" * 30, "v"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*PIECES, "[1932] AC 562", "347 U.S. 483", "Case C-1/12", "28 U.S.C. §§"]), max_size=14)
)
def test_any_text_gets_verdicts(listed, pieces):
    for cited in authorities_in(" ".join(pieces)):
        assert cited.text and check(cited, [listed])[0]


def indexed(path, folder):
    index = folder / "indexes" / index_name(path)
    return [each.cause for each in build_index(path, index)], AuthorityIndex.open(index)


PROBE = "Brown v. Board, 347 U.S. 483 (1954); Doe v. Board, 347 U.S. 483; Brown v. Board, 347 U.S. 483 (1955)"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\nBrown v. Board of Education, 347 U.S. 483 (1954)\n"),
        ("a.csv", "Brown v. Board of Education, 347 U.S. 483 (1954)\n42 U.S.C. § 1983\n"),
        ("a.csv", "Brown v. Board of Education,347 U.S. 483,1954\n"),
        ("a.csv", 'Authority\n"Brown v. Board of Education, 347 U.S. 483 (1954)"\n'),
        ("a.csv", "Our cases\n\nCITATION;Case Name;Decided\n347 U. S. 483;BROWN v. BOARD OF EDUCATION;17.05.1954\n"),
        ("a.csv", "case,citation\nBrown v. Board of Education,347 U.S. 483 (1954)\n"),
        ("a.tsv", "name\tvolume\treporter\tpage\tyear\nBrown v. Board of Education\t347\tU.S.\t483\t1954\n"),
        ("a.jsonl", '{"case_name": "Brown v. Board", "citations": ["347 U.S. 483"], "date_filed": "1954-05-17"}'),
        ("a.xlsx", [["Brown v. Board of Education", "347 U.S. 483", 1954]]),
        ("a.xlsx", [["Year", "Cite", "Case"], [1954, "347 U.S. 483", "Brown v. Board of Education"]]),
    ],
)
def test_a_list_gives_the_same_verdicts_in_any_layout(name, content, tmp_path):
    if isinstance(content, str):
        (tmp_path / name).write_text(content, encoding="utf-8")
    else:
        book = Workbook()
        for row in content:
            book.active.append(row)
        book.save(tmp_path / name)
    warnings, index = indexed(tmp_path / name, tmp_path)
    assert (warnings, findings_of(PROBE, index)) == ([], [OK, DIFFERS, DIFFERS])


@pytest.mark.parametrize("quote", ['"', "`"])
def test_the_two_bulk_files_of_courtlistener_are_joined(quote, tmp_path):
    clusters = 'id,date_filed,case_name,case_name_full,syllabus\n"7","1954-05-17","Brown v. Board",,"a \\"b\\",\nc"\n'
    citations = 'id,volume,reporter,page,type,cluster_id\n"1","347","U.S.","483","1","7"\n'
    paths = [tmp_path / f"{stem}-2025-01-31.csv.bz2" for stem in ("citations", "opinion-clusters")]
    paths[0].write_bytes(bz2.compress(citations.replace('"', quote).encode()))
    with pytest.raises(InputError, match=r"opinion-clusters-2025-01-31\.csv\.bz2: cannot be read"):
        indexed(paths[0], tmp_path)
    paths[1].write_bytes(bz2.compress(clusters.replace('"', quote).encode())[:-9])
    with pytest.raises(InputError, match="is damaged or cut short"):
        indexed(paths[0], tmp_path)
    paths[1].write_bytes(bz2.compress(clusters.replace('"', quote).encode()))
    assert findings_of(PROBE, indexed(paths[0], tmp_path)[1]) == [OK, DIFFERS, DIFFERS]
    assert len(list((tmp_path / "indexes").iterdir())) == 1


def test_rows_with_no_citation_are_named_each_time_and_a_file_with_none_is_refused(tmp_path):
    path = tmp_path / "authorities.txt"
    path.write_text("Ask the partner\n")
    with pytest.raises(InputError, match="holds no citation"):
        indexed(path, tmp_path)
    path.write_text("Ask the partner\n347 U.S. 483\n")
    warning = "1 of 2 rows hold no citation that can be read, such as 'Ask the partner'"
    assert [indexed(path, tmp_path)[0] for _ in range(2)] == [[warning]] * 2
    assert findings_of("Doe v. Roe", indexed(path, tmp_path)[1]) == [UNCHECKED]


@pytest.mark.parametrize("date", ["5/17/54", "19861"])
def test_a_list_whose_dates_have_lost_their_years_is_refused(date, tmp_path):
    (tmp_path / "a.csv").write_text(f"case,citation,date\nBrown v. Board,347 U.S. 483,{date}\n")
    with pytest.raises(InputError, match=f"1 of 1 dates have no year of four digits, such as '{date}'"):
        indexed(tmp_path / "a.csv", tmp_path)


def test_false_citations_of_the_supreme_court_are_caught(data, tmp_path):
    """The rules were tuned on the first half of the file."""
    warnings, index = indexed(data / "authorities" / "scdb.csv", tmp_path)
    rows = list(map(json.loads, (data / "authorities" / "cited.jsonl").read_text(encoding="utf-8").splitlines()))[750:]
    found = [(row["kind"] == "real", set(findings_of(row["text"], index))) for row in rows]
    caught = sum(bool(findings - {OK, UNCHECKED}) for is_real, findings in found if not is_real)
    false_alarms = sum(findings != {OK} for is_real, findings in found if is_real)
    assert (warnings, caught, false_alarms) == ([], 375, 6)
    assert findings_of("Monell v. Dep't of Soc. Servs., 436 U.S. 658 (1978); NFIB v. Sebelius", index) == [OK, OK]
