import pytest

from legal_assets.core.records import Document
from legal_assets.scoring.quotes import look_up, quotations_in

FOOTER = "Source: INVENTED CORP, 8-K, 1/2/2020"
FILLER = "The parties have read these invented terms with care and agree to them. " * 8
TEXT = f"""1. The Company grants the Distributor a non-exclusive licence to sell the “Products” in Ohio.
2. The Distributor shall not, without the Company's consent, assign this Agreement to any third party.
3. Either party may termi-
nate this Agreement on thirty (30) days' written notice, and the fee of $1,500.50 is
- 1 -
{FOOTER}
then due within 1.5 months. No refund is owed. The Company shall pay all costs, including but not limited to
freight, within ten days. The price is [***] for each unit.[^1] The Agent is unable to bind the Company.
{FILLER}
{FOOTER}
供应商不得在三十日内转让本合同。Der Mieter darf die Wohnung nicht untervermieten.
Neither party may use the marks except for resale. The Agent won't hire staff."""
CONTRACT = Document("invented.pdf", TEXT, ((0, "page 1"), (TEXT.index("then due"), "page 2")))


@pytest.mark.parametrize(
    "quote",
    [
        "Either party may terminate this Agreement on thirty (30) days’ written notice.",
        "[e]ither party may terminate . . . on thirty (30) days' written notice",
        "Either party may terminate … on **thirty (30) days'** written notice (emphasis added)",
        "Either party [to the contract] may terminate [it] on thirty (30) days",
        "Either party may terminat[es] this Agreement [sic] on thirty",
        "the fee of $1,500.50 is then due within 1.5 months",
        f"the fee of $1,500.50 is - 1 - {FOOTER} then due",
        "a nonexclusive licence to sell the 'Products' in Ohio",
        "The Company shall pay all costs ... within ten days",
        "due within 1.5 months. . . . The Company shall pay all costs",
        "The Distributor shall not [...] assign this Agreement",
        "is then due within 1.5 months [of notice]",
        "for each unit. The Agent is unable",
        "The price is [***] for each unit",
        "不得在三十日内转让",
        "the fee of <b>$1,500.50</b> is then due【4:0†source】",
        "freight, within [10] days",
    ],
)
def test_changes_that_a_lawyer_may_make_are_found(quote):
    assert look_up(quote, [CONTRACT]).status == "found"


@pytest.mark.parametrize(
    ("quote", "differences"),
    [
        ("Either party must terminate this Agreement on thirty", [("must", "may")]),
        ("Either party may not terminate this Agreement", [("not", "")]),
        ("The Distributor shall, without the Company's consent, assign", [("", "not")]),
        ("may terminate this Agreement on sixty (60) days' written notice", [("sixty (60", "thirty (30")]),
        ("is then due within 15 months", [("15", "1.5")]),
        ("and the fee of £1,500.50 is then due", [("£", "$")]),
        ("notice, and the fee of $1,500", [("1,500", "1,500.50")]),
        ("licence to sell the Products in Iowa", [("Iowa", "Ohio")]),
        ("exclusive licence to sell the Products", [("exclusive", "non-exclusive")]),
        ("able to bind the Company", [("able", "unable")]),
        ("The Distributor shall ... assign this Agreement", [("...", "not, without the Company's consent")]),
        ("Either party may [not] terminate this Agreement", [("[not]", "")]),
        ("Either party [shall] terminate this Agreement", [("[shall]", "may")]),
        ("[A] refund is owed", [("[A]", "No")]),
        ("is then due within [6] months", [("[6]", "1.5")]),
        ("Either party may terminate ... on thirty (90) days' written notice", [("90", "30")]),
        ("The price is $40 for each unit. The Agent", [("$40", "")]),
        ("freight, within [sixty] days", [("[sixty]", "ten")]),
        ("freight, within ten [weeks]. The price", [("[weeks]", "days")]),
        ("use the marks ... for resale", [("...", "except")]),
        ("The Agent ... hire staff", [("...", "won't")]),
        ("darf die Wohnung … untervermieten", [("...", "nicht")]),
        ("供应商……得在三十日内转让", [("...", "不")]),
        ("供应商不得在六十日内转让本合同", [("六", "三")]),
    ],
)
def test_an_altered_quotation_comes_with_the_words_that_differ(quote, differences):
    lookup = look_up(quote, [CONTRACT])
    assert (lookup.status, list(lookup.differences)) == ("altered", differences)


@pytest.mark.parametrize("quote", ["The Company shall indemnify the Agent against every loss", "", "...", "[it]x"])
def test_an_invented_quotation_is_not_found(quote):
    lookup = look_up(quote, [CONTRACT])
    assert (lookup.status, lookup.document, lookup.place) == ("not found", None, None)


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ('Each "party may use the marks".', "altered"),
        ('It says: "[P]arty may use the marks".', "altered"),
        ('It says that no "party may use the marks".', "found"),
        ('It says "Neither party may use the marks".', "found"),
    ],
)
def test_a_rule_may_be_quoted_without_its_negation_only_if_the_answer_gives_one(answer, status):
    (quotation,) = quotations_in(answer)
    assert look_up(quotation.text, [CONTRACT], is_affirmed=quotation.is_affirmed).status == status


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("供应商应支付费用，包括但不限于运费和税款。", "供应商应支付费用……运费和税款"),
        ("Send it to 12 Oak Street NE, Atlanta, by registered mail.", "Send it ... by registered mail"),
    ],
)
def test_an_ellipsis_may_pass_over_what_only_looks_like_a_negation(text, quote):
    assert look_up(quote, [Document("a", text)]).status == "found"


def test_the_document_that_holds_the_words_wins_over_one_that_nearly_does():
    draft = Document("draft", "The Company may pay all costs.")
    lookup = look_up("the Company shall pay all costs", [draft, CONTRACT])
    assert (lookup.document, lookup.place) == (CONTRACT, "page 2")
    assert TEXT[lookup.start : lookup.end] == "The Company shall pay all costs"


@pytest.mark.parametrize(
    ("answer", "quotations"),
    [
        ('It says "the fee is due now" and “no refund is owed”.', ["the fee is due now", "no refund is owed"]),
        ('It says "goods (the "Products") are sold here".', ['goods (the "Products") are sold here']),
        ('See ""Term" means one whole year" there.', ['"Term" means one whole year']),
        (
            'See "Shop"), and the fee is due" and “Shop"), so it is due”.',
            ['Shop"), and the fee is due', 'Shop"), so it is due'],
        ),
        ("The buyer's view: 'the parties' rights don't end here'.", ["the parties' rights don't end here"]),
        (
            "Es heißt „der Mieter zahlt die Miete“ und « le prix est dû ».",
            ["der Mieter zahlt die Miete", "le prix est dû"],
        ),
        ("It says:\n> The fee is due\n> within ten days. (Section 4)\n\nSo pay.", ["The fee is due\nwithin ten days."]),
        ('> "The fee is due in ten days."\n> — Section 4', ["The fee is due in ten days."]),
        ('"The fee is due now.\n\n"No refund is owed."', ["The fee is due now.", "No refund is owed."]),
        ('A 5" pipe is due in "thirty (30) days".', ["thirty (30) days"]),
        ("合同规定“供应商不得转让本合同”，即“不可抗力”。", ["供应商不得转让本合同"]),
        ('The "Company", a "Change of Control Event" and "best efforts" are terms.', []),
        ('There is no "right of first refusal" clause.', []),
        ("The parties' agents and the sellers' agents don't agree.", []),
        ('The term "ordinary course of business" is vague. Term: "two (2) whole years".', ["two (2) whole years"]),
        ('It says "THE SUPPLIER IS LIABLE FOR EVERYTHING".', ["THE SUPPLIER IS LIABLE FOR EVERYTHING"]),
        ('I suggest adding: "The fee is due now." It says "no refund is owed".', ["no refund is owed"]),
        ('Replace "the fee is due now" with "the fee is never due".', ["the fee is due now"]),
        ('I suggest deleting "the fee is due now".', ["the fee is due now"]),
        ('The amendment replaces clause 4 with "the fee is due now".', ["the fee is due now"]),
        ('After a change of control you have the right to "end it at once".', ["end it at once"]),
        ('If you change supplier, clause 5 tells you to "give ten days of notice".', ["give ten days of notice"]),
        ('Under clause 4 you may add "up to ten more users".', ["up to ten more users"]),
        ('The seller\'s proposed wording is "the fee is due now".', ["the fee is due now"]),
        ('Change of control entitles the buyer to "end it at once".', ["end it at once"]),
        ('I suggest changing the notice period to "sixty days in writing".', []),
        ('You could change clause 4.2 to read: "The fee is never due."', []),
        ('Consider revising the payment clause as follows: "The fee is never due."', []),
        ('Here\'s suggested wording: "The fee is never due."', []),
        ("**Proposed wording:**\n\n> The fee is due in ten days.", []),
        ('It does not say "time is of the essence", and does not cover "loss of any data".', ["loss of any data"]),
        ('{"answer": "It is due in ten days", "quote": "the fee is due now"}', ["the fee is due now"]),
        ('{"answer": "It says \\"the fee is due now\\" in clause 4."}', ["the fee is due now"]),
        ("> **Note:** this is not legal advice at all.", []),
    ],
)
def test_quotations_in_an_answer(answer, quotations):
    found = quotations_in(answer)
    assert [quotation.text for quotation in found] == quotations
    assert all(answer[q.start : q.end].replace("> ", "").strip() == q.text for q in found)
