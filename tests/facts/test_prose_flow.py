import pytest

from clairfin.documents.reading import read_document
from clairfin.facts.making import facts_of
from clairfin.library.copying import copy_evidence

REPORT = """
# Norland Ferries

Annual report for the year ended 31 December 2023

## Overview

Net fares were $61 million, compared with $58 million in the previous year.

## 2022 compared with 2021

Fuel cost $31 million.

## Storms

In the second quarter of 2020, storms closed two ports. Repairs cost $12 million, against $11 million in the
previous quarter.

## Fees

| Service | Terms |
|---|---|
| Port agent | A fee of 0.75% on the first $500 million of cargo |
| Auditor | Appointed under contract 4471 of the board |
"""


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    path = tmp_path_factory.mktemp("flow") / "norland.md"
    path.write_text(REPORT)
    return read_document(path)


@pytest.fixture(scope="module")
def facts(document):
    return {str(fact.value): fact for fact in facts_of(document).by_id.values()}


@pytest.mark.parametrize(
    ("value", "year", "quarter", "source"),
    [
        ("61", 2023, None, "document"),
        ("58", 2022, None, "document"),
        ("31", 2022, None, "section"),
        ("12", 2020, 2, "text"),
        ("11", 2020, 1, "text"),
    ],
)
def test_an_undated_figure_is_likeliest_for_the_nearest_period_above_it(facts, value, year, quarter, source):
    fact = facts[value]
    assert fact.period is None
    assert (fact.implied[0].year, fact.implied[0].quarter, fact.dated_by) == (year, quarter, source)


def test_a_figure_among_a_cells_words_is_cited_in_that_cell(document, facts):
    evidence = copy_evidence("d" + facts["0.75"].id, "norland.md", document, facts_of(document))
    cell = next(cell for cell in document.tables[0].cells if "0.75%" in cell.text)
    assert (evidence.quote, evidence.locator) == ("0.75%", cell.place.locator)
    assert evidence.headings[-1] == "Port agent, Terms"
    assert "4471" not in facts
