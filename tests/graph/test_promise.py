"""What code refuses, whatever the reasoner says and whichever stages are switched off."""

from dataclasses import replace

import pytest

from clairfin.documents.model import Passage, Place
from clairfin.facts.ids import cell_id, figure_id
from clairfin.graph.wiring import question_graph
from clairfin.library import Library
from clairfin.reasoners.resources import Resources
from clairfin.settings import load_settings
from clairfin.state.claims import Approach
from tests.support.trials import REPORT, Scripted, change, lookup, operand, pick, run, why

ALL_OFF = {"audit": False, "arc": False, "aea": False, "cocv": False, "max_risk": 1}
methods = pytest.mark.parametrize("method", [{}, ALL_OFF], ids=["default", "all-off"])


def with_formula(formula):
    return lookup().but(approaches=[Approach(type="FACT_NUMERIC", formulas=[formula])])


@methods
@pytest.mark.parametrize(
    "formula", ["x * 0 + 51234", "51234", "x + 100", "x * 1.2554", "x - x + million(100)", "x / x * 365"]
)
def test_a_figure_cannot_be_smuggled_in_as_a_literal(report, formula, method):
    reasoner = Scripted([with_formula(formula)], [pick("x", report.cell("Exports", "FY24"))])
    assert run(report.graph(reasoner), **method)[0]["abstained"]


@methods
@pytest.mark.parametrize("planned", ["FY23", "FY24"])
def test_a_real_figure_from_the_wrong_year_is_refused_whatever_the_plan_says(report, planned, method):
    reasoner = Scripted([lookup(year=planned)], [pick("x", report.cell("Exports", "FY23"))])
    answer, _ = run(report.graph(reasoner), **method)
    assert answer["abstained"]
    assert "43,364" not in answer["answer"]
    assert "USD 43,364 million in FY23" in answer["claims"][0]["reason"]


@pytest.mark.parametrize(
    "pointer", ["t0/cell/0.1.51,234", "t9/cell/0.0.1", "p0/figure/3", "c0/point/0.7", "t"]
)
def test_an_unknown_id_fails_the_claim(report, pointer):
    picks = [pick("x", report.cell("Exports", "FY24")), pick("x", f"{report.id}/{pointer}")]
    answer, _ = run(report.graph(Scripted([lookup()], picks)))
    assert answer["claims"][0]["cause"] == "The reasoner pointed at evidence that the documents do not hold."


@methods
@pytest.mark.parametrize(
    "wording", ["Demand fell 12.5%.", "Exports fell by three billion.", "It began in 2019."]
)
def test_a_number_that_the_quotation_lacks_is_refused(report, wording, method):
    drafts = [lambda draft: draft.but(wording=wording)] * 2
    reasoner = Scripted([why()], [pick("quote", report.cause())], drafts)
    assert run(report.graph(reasoner), "Why did exports fall?", **method)[0]["abstained"]


def test_a_figure_in_a_claims_words_is_not_printed(report):
    claim = lookup().but(text="Exports of USD 51,234 million", operands=[operand("x", "exports of 51,234")])
    answer, _ = run(report.graph(Scripted([claim], [])))
    assert "51,234" not in answer["answer"]


def test_a_ratio_that_was_not_computed_violates_its_constraint(report):
    reasoner = Scripted([change("new")], [pick("new", report.cell("Exports", "FY24"))])
    answer, _ = run(report.graph(reasoner))
    assert answer["claims"][0]["cause"] == "The ratio could not be computed from cited figures."


def test_evidence_of_no_weight_cannot_carry_a_claim(report):
    reasoner = Scripted([lookup()], [pick("x", report.point(1))])
    answer, _ = run(report.graph(reasoner), weights={"FACT_NUMERIC": {"chart": 0}})
    assert "carries no weight" in answer["claims"][0]["cause"]


def test_a_measured_value_is_approximate_and_rounded_to_its_error(report):
    answer, _ = run(report.graph(Scripted([lookup()], [pick("x", report.point(1))])))
    assert answer["short_answer"] == "about USD 40,900 million"


def test_a_table_outranks_prose_that_disagrees_and_both_are_shown(report):
    picks = [pick("x", report.figure("USD 66,700"), 0.85), pick("x", report.cell("Imports", "FY24"))]
    answer, _ = run(report.graph(Scripted([lookup("Imports")], picks)), "What were imports in FY24?")
    claim = answer["claims"][0]
    assert (answer["short_answer"], claim["coverage"]) == ("USD 63,226 million", 0.55)
    assert [conflict["quote"] for conflict in claim["conflicts"]] == ["USD 66,700 million"]
    assert "trade.pdf, page 1 gives USD 66,700 million in FY24" in answer["answer"]


def test_a_tie_at_equal_authority_abstains_with_both_figures(report):
    picks = [pick("x", report.figure("USD 66,700")), pick("x", report.figure("USD 65,100"))]
    answer, _ = run(report.graph(Scripted([lookup("Imports")], picks)), "What were imports in FY24?")
    assert answer["abstained"]
    assert "66,700" in answer["answer"] and "65,100" in answer["answer"]


def test_a_trend_that_table_and_chart_agree_on_is_never_strongly_supported(report):
    cells = [pick(name, report.cell("Exports", year), 1) for name, year in (("old", "FY23"), ("new", "FY24"))]
    points = [pick("old", report.point(0), 1), pick("new", report.point(1), 1)]
    reasoner = Scripted([change(["new", "old"], "FACT_TREND", "direction")], [*points, *cells])
    answer, _ = run(report.graph(reasoner), "Did exports rise or fall in FY24?")
    assert answer["short_answer"] == "Down, from USD 43,364 million to USD 40,810 million"
    assert (answer["claims"][0]["coverage"], answer["claims"][0]["verdict"]) == (0.9, "Supported")


@pytest.mark.parametrize(
    ("second", "kept"),
    [
        ("Imports, meanwhile, were USD 63,226 million in FY24 (1 July 2023 to 30 June 2024).", True),
        ("Imports, meanwhile, were USD 63,226 billion in FY24 (1 July 2023 to 30 June 2024).", False),
        ("Imports, meanwhile, were USD 63,226 million in FY23 (1 July 2023 to 30 June 2024).", False),
        ("Imports, meanwhile, rose to USD 63,226 million in FY24 (1 July 2023 to 30 June 2024).", False),
    ],
)
def test_a_rewording_is_published_only_if_it_keeps_the_facts(report, second, kept):
    picks = [pick("x", report.cell("Exports", "FY24")), pick("y", report.cell("Imports", "FY24"))]
    first = "Exports were USD 40,810 million in FY24 (1 July 2023 to 30 June 2024)."
    reasoner = Scripted([lookup(), lookup("Imports", name="y")], picks, composition=[first, second])
    answer, _ = run(report.graph(reasoner), "What were exports and imports in FY24?")
    assert ("meanwhile" in answer["answer"]) == kept
    assert "USD 63,226 million in FY24" in answer["answer"]


def test_one_amount_in_two_notations_is_no_conflict(tmp_path):
    passage = Passage("p0", "Exports were 40,810,000,000 in FY24.", Place(1))
    library = Library(load_settings(library=tmp_path))
    id = library.add_document(replace(REPORT, passages=(passage,)), "trade.pdf").id
    picks = [pick("x", figure_id(id, "p0", 13)), pick("x", cell_id(id, "t0", REPORT.tables[0].cells[1]))]
    resources = Resources(library, Scripted([lookup()], picks))
    answer, _ = run(question_graph(lambda: resources))
    assert (answer["short_answer"], answer["claims"][0]["conflicts"]) == ("USD 40,810 million", [])
