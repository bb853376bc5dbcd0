import asyncio

import pytest

import clairfin
from clairfin.api.ask import open_engine
from clairfin.api.grid import REMOVED, fill_grid
from clairfin.api.grid_columns import Layout
from clairfin.errors import InputError
from clairfin.state.method import Method
from tests.support.accounts import annual_report

# The report for 2024 restates 2023.
ACME = {2020: (810, 790), 2021: (905, 810), 2022: (1000, 905), 2023: (1120, 1000), 2024: (1250, 1100)}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("columns")
    for name in ("acme", "boreal"):
        (folder / name).mkdir()
    for year, revenues in ACME.items():
        annual_report(folder / "acme", year, *revenues)
    annual_report(folder / "boreal", 2023, 840, 800, "Boreal plc")
    return folder


def filled(folder, rows, *names, **layout):
    grid = clairfin.grid(rows, [folder / name for name in names], library=folder / "library", **layout)
    return grid, [[cell.value for cell in row.cells] for row in grid.rows]


def test_an_issuers_cell_is_for_its_latest_report_unless_the_row_says_otherwise(folder):
    rows = ["Revenue", "Revenue, previous year", "Revenue in 2019"]
    grid, values = filled(folder, rows, "acme", "boreal", by="issuer")
    assert grid.columns == ["Acme Corp", "Boreal plc"]
    assert values == [[1250, 840], [1100, 800], [790, None]]


def test_a_periods_cell_takes_the_latest_restatement_and_names_the_first_figure(folder):
    grid, values = filled(folder, ["Revenue", "Prior-year revenue"], "acme", periods="2019, 2022 to 2025")
    assert grid.columns == ["2019", "2022", "2023", "2024", "2025"]
    assert values == [[790, 1000, 1100, 1250, None], [None, 905, 1000, 1100, 1250]]
    assert "1,120" in grid.rows[0].cells[2].note
    assert grid.rows[0].flags == []


def test_the_command_makes_a_column_of_each_reports_period(cli, folder, tmp_path):
    (questions := tmp_path / "rows.txt").write_text("Revenue")
    out = tmp_path / "grid.csv"
    given = ("grid", questions, folder / "acme", "--out", out, "--library", folder / "library")
    assert "5 of 5 cells filled" in cli(*given, "--by", "period").out
    assert "1 of 1 cells filled" in cli(*given, "--periods", "FY24").out
    assert 'Revenue,1250,USD million,2024-12-31,"acme-2024.md, ' in out.read_text("utf-8-sig")


@pytest.mark.parametrize(
    ("row", "names", "layout", "cause"),
    [
        ("Revenue", ["acme", "boreal"], {"by": "period"}, "several issuers"),
        ("Revenue in 2023", ["acme"], {"by": "period"}, "names a period"),
        ("Revenue", ["acme"], {"periods": ["2023, soon"]}, "not a list of periods"),
        ("Revenue", ["acme"], {"periods": ["Q3"]}, "not a list of periods"),
        ("Revenue", ["acme"], {"by": "issuer", "periods": ["2023"]}, "Leave out one"),
        ("Revenue", ["acme"], {"by": "colour"}, "file, issuer, period"),
    ],
)
def test_columns_that_cannot_be_made_are_refused_with_the_cause(folder, row, names, layout, cause):
    with pytest.raises(InputError, match=cause):
        filled(folder, [row], *names, **layout)


@pytest.mark.parametrize(("by", "expected"), [("file", [1120, None]), ("issuer", [1120])])
def test_a_document_that_is_removed_costs_only_the_cells_that_needed_it(tmp_path, by, expected):
    engine = open_engine(library=tmp_path / "library")
    entries = [engine.library.add(annual_report(tmp_path, year, *ACME[year])) for year in (2023, 2024)]
    engine.library.remove(entries[1].id)
    grid = asyncio.run(fill_grid(engine, ["Revenue"], entries, Layout(by), Method()))
    grid.save(tmp_path / "grid.xlsx")
    assert [cell.value for cell in grid.rows[0].cells] == expected
    assert [cell.reason for cell in grid.rows[0].cells[1:]] == [REMOVED] * (len(expected) - 1)
