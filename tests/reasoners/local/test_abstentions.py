"""An abstention says which part failed, and where to look."""

from types import SimpleNamespace

import pytest

from clairfin.audit.leads import unread_places
from clairfin.documents.model import Problem
from clairfin.exports.answer_text import answer_text
from clairfin.nodes.synthesizer import with_sources
from clairfin.state.evidence import Citation

MILLS = """# Harbour Mills annual report 2024

## Results

| USD million | 2022 | 2023 | 2024 |
|---|---|---|---|
| Revenue | 410 | 452 | 498 |
| Cost of sales | 250 | 270 | 301 |
| Net income | 31 | 38 | 44 |

Revenue rose because the new mill in Leeds opened in March.

## People

The company employed 1,240 people at the end of 2024.

Staff turnover was 8% in 2024.
"""


@pytest.mark.parametrize(
    ("question", "kind", "words"),
    [
        ("What was revenue in 2019?", "other_period", "“Revenue” is printed for 2022, 2023 and 2024, but"),
        (
            "What was goodwill as a share of revenue in 2024?",
            "missing_operand",
            "“revenue” for 2024 matched, but “goodwill” for 2024 did not",
        ),
        ("What was the revenue growth from 2019 to 2024?", "missing_operand", "printed for 2022, 2023 and"),
        ("What was goodwill in 2024?", "absent", "do not seem to give it"),
        ("Is the company healthy?", "not_understood", "It asks for no figure"),
    ],
)
def test_it_says_which_part_failed_and_shows_three_places(reports, question, kind, words):
    answer = reports(question, mills=MILLS)
    (claim,) = answer.claims
    assert claim.cause_kind == kind
    assert words in claim.cause
    places = {lead.where for lead in claim.nearest[:3]}
    assert len(places) == 3
    for output in (claim.reason, with_sources(answer), " ".join(answer_text(answer).split())):
        assert all(place in output for place in places)


def test_a_risky_answer_is_named_as_withheld_and_leads(reports):
    (claim,) = reports("What was net income in 2023?", {"max_risk": 0}, mills=MILLS).claims
    assert (claim.cause_kind, claim.nearest[0].quote) == ("weak_match", "38")
    assert "“Net income”" in claim.cause
    assert "withheld" in claim.cause
    assert "38" not in claim.cause
    assert "max_risk" not in claim.reason


def test_two_rivals_are_both_named(reports):
    table = "## {}\n\n| USD million | 2024 |\n|---|---|\n| Rent | {} |\n| Wages | {} |\n\n"
    text = table.format("North mill", 12, 70) + table.format("South mill", 15, 90)
    (claim,) = reports("What was rent in 2024?", {"max_risk": 0}, rents=text).claims
    assert claim.cause_kind == "rivals"
    assert "USD 12 million" in claim.cause
    assert "USD 15 million" in claim.cause


@pytest.mark.parametrize(
    ("page", "lacking", "named"),
    [(1, False, True), (2, False, False), (2, True, False), (3, False, False), (3, True, True)],
)
def test_a_problem_is_named_beside_a_lead_or_if_its_page_may_hold_what_is_lacking(page, lacking, named):
    """The lead is on page 1, page 2 is about something else, and nothing of page 3 was read."""
    problems = (Problem(page, "A table was not read."),)
    read = [SimpleNamespace(place=SimpleNamespace(page=number)) for number in (1, 2)]
    shelf = SimpleNamespace(
        entries=[SimpleNamespace(id="d", name="a.pdf", problems=problems)],
        document=lambda id: SimpleNamespace(passages=read, tables=(), problems=problems),
    )
    lead = Citation(id="d/p1", source="a.pdf", document="d", page=1, modality="text", quote="Sales rose.")
    said = f"Part of a.pdf could not be read (page {page}): A table was not read."
    assert list(unread_places(shelf, [lead], lacking)) == [said] * named
