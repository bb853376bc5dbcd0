import pytest

import clairfin
from tests.support.analyst import but, cell, claim, operand, table


@pytest.mark.parametrize(("pointed", "value"), [("2023", 410), ("2024", None)])
def test_a_cells_period_reaches_the_plan_and_binds_the_model(endpoint, tmp_path, pointed, value):
    def choose(call):
        id = cell(call, "Sales", pointed)
        return {"picks": [{"operand": "x", "ids": [id], "confidence": 0.95}] * bool(id)}

    (report := tmp_path / "report.md").write_text(f"# Annual report 2024\n\n{table('2023', '2024')}")
    plan = {"claims": [claim("Sales", [operand("x", "Sales", "")], "figure", "x")]}
    endpoint.respond = but(plan=plan, choose=choose)
    grid = clairfin.grid(["Sales, previous year"], report, model="m", library=tmp_path / "library")
    planning = endpoint.calls[0]
    assert (planning.quoted("question"), "It is asked for 2023." in planning.text) == ("Sales", True)
    assert grid.rows[0].cells[0].value == value
