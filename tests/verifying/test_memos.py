"""Memos checked against a small report with segments, with no model and with one."""

import re

import pytest

import clairfin
from tests.support.endpoint import Endpoint

REPORT = """# Harbor Retail Inc. annual report 2024

## Statements of income

| USD million | 2024 | 2023 |
|---|---|---|
| Net sales | 8,412 | 7,905 |
| Operating income | 1,137 | 964 |
| Net income | 791 | 653 |
| Opening costs of stores | 47 | 39 |

## Segment information

| USD million | 2024 | 2023 |
|---|---|---|
| **Skyline** | | |
| Net sales | 2,368 | 1,944 |
| Operating income | 615 | 472 |
| **Grocery** | | |
| Net sales | 6,044 | 5,961 |
| Operating income | 522 | 492 |

## Key ratios

| | 2024 | 2023 |
|---|---|---|
| Return on equity | 14.3% | 14.1% |
| Payout ratio | 37% | 36% |

## Fees

| USD million | 2024 | 2023 |
|---|---|---|
| Membership fees | 564 | 448 |

## Outlets and Markets Segment

| USD million | 2024 | 2023 |
|---|---|---|
| Membership fees | 366 | 293 |
"""


@pytest.fixture(scope="module")
def verify(tmp_path_factory):
    folder = tmp_path_factory.mktemp("harbor")
    (folder / "report.md").write_text(REPORT)
    return lambda draft, **options: clairfin.verify(
        draft, folder / "report.md", library=folder / "library", **options
    )


@pytest.mark.parametrize(
    ("draft", "status"),
    [
        ("## Skyline\n\nOperating income was $615 million in 2024.", "supported"),
        ("## Skyline\n\nOperating income was $1,137 million in 2024.", "contradicted"),
        ("Memo\n\nSkyline\nOperating income was $1,137 million in 2024.", "contradicted"),
        ("## Skyline\n\nNet income was $791 million in 2024.", "not_found"),
        ("## Skyline\n\nConsolidated operating income was $1,137 million in 2024.", "supported"),
        ("## Outlets and Markets\n\nMembership fees were $564 million in 2024.", "contradicted"),
        ("## Outlets and Markets\n\nGrocery did well. Membership fees were $366m in 2024.", "supported"),
        ("## Summary\n\nOperating income was $1,137 million in 2024.", "supported"),
        ("Skyline had a good 2024. Operating income was $615 million.", "supported"),
        ("Skyline had a good 2024. Operating income was $1,137 million.", "not_found"),
        ("Skyline had a good year.\n\nOperating income was $1,137 million in 2024.", "supported"),
    ],
)
def test_a_statement_about_a_segment_is_not_checked_against_the_total(verify, draft, status):
    assert verify(draft).statements[-1].status == status


@pytest.mark.parametrize(
    ("draft", "status"),
    [
        ("# 2024\n\nNet sales were $7,905 million in 2023.\n\nNet income was $791 million.", "supported"),
        ("# 2024\n\nNet sales were $7,905 million in 2023.\n\nNet income was $653 million.", "contradicted"),
        ("# 2024\n\nA fine year. Net sales were $7,905 million in 2023. Net income was $791m.", "supported"),
        ("# 2024\n\nA fine year. Net sales were $7,905 million in 2023. Net income was $653m.", "not_found"),
        ("# 2024\n\nThe firm was founded in 1994. Net income was $791 million.", "supported"),
        ("# 2024\n\nNet sales were $7,905 million in 2023. Net income was $791 million.", "not_found"),
        ("# 2024\n\nNet sales were $7,905 million in 2023. Net income was $900 million.", "contradicted"),
    ],
)
def test_an_earlier_period_governs_only_where_it_must(verify, draft, status):
    assert verify(draft).statements[-1].status == status


@pytest.mark.parametrize(
    ("points", "status"),
    [(20, "supported"), (14, "supported"), (27, "supported"), (30, "not_found"), (200, "contradicted")],
)
def test_basis_points_agree_within_their_operands_rounding(verify, points, status):
    assert verify(f"Return on equity rose {points} basis points in 2024.").statements[0].status == status


def test_whole_percentages_vouch_for_no_count_of_basis_points(verify):
    assert verify("The payout ratio rose 130 basis points in 2024.").statements[0].status == "not_found"


@pytest.mark.parametrize("count", [47, 312])
def test_a_count_is_not_compared_with_an_amount(verify, count):
    assert verify(f"Harbor opened {count} stores in 2024.").statements[0].status == "not_found"


@pytest.mark.parametrize(
    ("stated", "slip"),
    [
        ("$791 billion", "wrong scale"),
        ("$719 million", "digits swapped"),
        ("$653 million", "another period: the one in 2023"),
        ("$1,137 million", "for Operating income"),
    ],
)
def test_the_likely_slip_is_named(verify, stated, slip):
    (statement,) = verify(f"Net income was {stated} in 2024.").statements
    assert (statement.status, statement.found) == ("contradicted", "USD 791 million")
    assert slip in statement.note.partition("The draft has")[2]


def test_bullets_and_a_pasted_table_can_be_handed_back(verify):
    draft = "2024\n• Net sales of $8,412m\n• Net income of $791m\n\n$m\t2024\t2023\nNet income\t791\t635\n"
    checked = verify(draft)
    assert [each.status for each in checked.statements] == ["supported"] * 3 + ["contradicted"]
    assert checked.docx().startswith(b"PK")


@pytest.fixture
def read_as(verify, monkeypatch):
    """Checks a draft with a model that says this of each figure, and gives the calls too."""

    def checked(draft, **meaning):
        def respond(call):
            return {"figures": [{"id": id, **meaning} for id in re.findall("⟦(.*?)⟧", call.text)]}

        with Endpoint(respond) as endpoint:
            monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
            monkeypatch.setenv("CLAIRFIN_CACHE", "false")
            return verify(draft, model="reader"), endpoint.calls

    return checked


@pytest.mark.parametrize(("figure", "status"), [("615", "supported"), ("472", "contradicted")])
def test_a_model_says_what_a_figure_refers_to_and_code_copies_it(read_as, figure, status):
    meaning = {"metric": "operating income", "segment": "Skyline", "period": "2024", "value": "615"}
    checked, (call,) = read_as(f"The upstart arm cleared ${figure} million.", **meaning)
    assert (checked.statements[0].status, checked.statements[0].found) == (status, "USD 615 million")
    assert (checked.reasoner, checked.usage.model_calls) == ("chat", 1)
    assert f"${figure} million⟦s0.0⟧" in call.text
    assert "8,412" not in str(call.body)


def test_a_model_can_say_that_a_figure_is_a_change(read_as):
    meaning = {"metric": "net income", "period": "2024", "kind": "change", "direction": "up"}
    checked, _ = read_as("The bottom line put on a handsome 21%.", **meaning)
    assert checked.statements[0].status == "supported"


@pytest.mark.parametrize(
    "fault", [{"id": "s9.9"}, {"period": "whenever"}, {"metric": "net income of 653"}], ids=str
)
def test_an_unusable_reading_is_asked_for_again_and_then_left_to_code(read_as, fault):
    checked, calls = read_as("Net income was $791 million in 2024.", **{"metric": "net sales"} | fault)
    assert (checked.statements[0].status, len(calls)) == ("supported", 2)


@pytest.mark.parametrize("meaning", [{}, {"kind": "change"}], ids=str)
@pytest.mark.parametrize(("verb", "status"), [("rose", "supported"), ("fell", "contradicted")])
def test_what_a_model_leaves_out_stays_as_code_read_it(read_as, meaning, verb, status):
    checked, _ = read_as(f"Net income {verb} 21% in 2024.", metric="net income", **meaning)
    assert checked.statements[0].status == status


@pytest.mark.parametrize(("verb", "status"), [("rose", "supported"), ("fell", "contradicted")])
@pytest.mark.parametrize("opening", ["rose in 2024, while", "were $8,412 million in 2024, and"])
def test_a_second_clause_is_checked(verify, opening, verb, status):
    assert verify(f"Net sales {opening} net income {verb}.").statements[0].status == status


@pytest.mark.parametrize(
    ("printed", "true", "false"),
    [
        ("| EBITDA | 50 |", "EBITDA was $50m", "The EBITDA loss was $50m"),
        ("\nNet income was $50 million in 2024.", "Net income was $50m", "The net loss was $50m"),
        ("| Operating loss margin | 5% |", "Operating loss margin was 5%", "Operating margin was 5%"),
        ("| **Net loss** | |\n| Retail | 50 |", "Retail net loss was $50m", "Retail net loss was $60m"),
    ],
)
def test_a_profit_and_a_loss_do_not_support_each_other(tmp_path, printed, true, false):
    report = tmp_path / "report.md"
    report.write_text(
        f"# Tern annual report 2024\n\n| USD million | 2024 |\n|---|---|\n| Sales | 900 |\n{printed}\n"
    )
    checked = clairfin.verify(f"{true} in 2024.\n\n{false} in 2024.", report, library=tmp_path / "library")
    assert [each.status == "supported" for each in checked.statements] == [True, False]
