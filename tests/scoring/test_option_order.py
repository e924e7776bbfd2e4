import pytest

import legal_assets as la
from legal_assets.scoring.option_order import can_rotate

POINTING = ["Both A and B", "All of the above", "None of the above.", "(a) and (c)", "Neither A nor B is correct"]
POINTING += [
    "A, B and C",
    "Same as option B",
    "以上都不对",
    "A和B都正确",
    "Sowohl A als auch B",
    "Aucune des réponses ci-dessus",
]
STANDING = ["A and B are jointly liable", "A tenant", "Any sum above $500", "A公司和B公司", "None of these", "I and II"]


@pytest.mark.parametrize("option", POINTING + STANDING)
def test_only_options_that_point_to_others_prevent_rotation(option):
    assert can_rotate(["The buyer", "The seller", option]) == (option in STANDING)


def test_such_an_item_is_asked_once_and_the_run_says_so(tmp_path):
    rows = ["id,question,A,B,C,answer", "plain,Who pays?,The buyer,The seller,The bank,B"]
    (tmp_path / "sales.csv").write_text("\n".join([*rows, "both,Who signs?,The buyer,The seller,Both A and B,C"]))

    def in_words(prompt):
        return "The seller."

    run = la.evaluate(data=[tmp_path / "sales.csv"], models=[in_words], home=tmp_path / "h", rotations=True)
    picks = la.sql("SELECT item_id, chosen FROM rotations WHERE model LIKE '%in_words%'", home=tmp_path / "h")
    assert picks.rows() == [("plain", "B")] * 3
    assert any("1 items were not rotated, such as both" in str(problem) for problem in run.problems)
