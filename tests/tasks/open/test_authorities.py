import pytest

from legal_assets.tasks.open.authorities import authorities_in, check, known_authorities

LISTED = """Brown v. Board of Education, 347 U.S. 483 (1954)
Miranda v. Arizona, 384 U.S. 436, 86 S. Ct. 1602 (1966)
NLRB v. Jones & Laughlin Steel Corp., 301 U.S. 1 (1937)
42 U.S.C. § 1983
§ 823 BGB
BGH, I ZR 1/10"""


@pytest.mark.parametrize(
    ("answer", "findings"),
    [
        ("See *Brown v. Bd. of Educ.*, 347 U. S.\n483 (1954).", ["matched"]),
        ("_Miranda v. Arizona_, 86\u00a0S. Ct. 1602 (1966)", ["matched"]),
        ("Miranda v. Arizona, 384 U.S. 436, 86 S. Ct. 1602, 16 L. Ed. 2d 694 (1966)", ["matched"]),
        ("National Labor Relations Board v. Jones & Laughlin, 301 U.S. 1", ["matched"]),
        ("Smith v. Jones, 347 U.S. 483 (1954)", ["name or year differs"]),
        ("Brown v. Mississippi, 347 U.S. 483", ["name or year differs"]),
        ("Brown v. Board of Education, 347 U.S. 483 (1999)", ["name or year differs"]),
        (
            "Brown v. Board, 347 U.S. 483 (1954); Smith v. Jones, 347 U.S. 483 (1999)",
            ["matched", "name or year differs"],
        ),
        ("Doe v. Roe, 999 F.3d 1 (2d Cir. 2020)", ["not in your list"]),
        (
            "Brown v. Board, 347 U.S. 483, 490 n.5 (1954). But see Doe v. Roe, 999 F.3d 1 (2d Cir. 2020).",
            ["matched", "not in your list"],
        ),
        ("Brown v. Board, 347 U.S. 483, came before Doe v. Roe, 999 F.3d 1 (2020).", ["matched", "not in your list"]),
        ("Brown v. Board, 347 U.S. 483. Doe v. Roe, 999 F.3d 1 (2020).", ["matched", "not in your list"]),
        ("Miranda v. Arizona, 384 U.S. 436, 444, 86 S. Ct. 1602 (U.S. 1999)", ["name or year differs"]),
        ("Brown v. Board (1999) 347 U.S. 483", ["name or year differs"]),
        ("Doe v. Roe, 600 U.S. ___ (2023)", ["cannot be checked"]),
        ("Id. at 12.", ["cannot be checked"]),
        ("Under 42 U.S.C. § 1983 and 42 U.S.C. § 1985.", ["matched", "not in your list"]),
        ("Nach § 823 Abs. 2 S. 1 BGB und § 826 BGB.", ["matched", "not in your list"]),
        ("BGH, Urteil vom 1.2.2010 - I ZR 1/10", ["matched"]),
        ("", []),
    ],
)
def test_each_citation_is_checked_against_the_list(answer, findings):
    assert [check(each, known_authorities(LISTED))[0] for each in authorities_in(answer)] == findings


def test_short_forms_count_as_mentions_of_their_case():
    (found,) = authorities_in("Brown v. Board, 347 U.S. 483 (1954). Id. at 490. So held Brown, 347 U.S. at 495.")
    assert (found.keys, found.mentions) == (("347 U.S. 483",), 3)
