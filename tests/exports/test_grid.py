import csv
import shutil
import subprocess
from dataclasses import replace

import openpyxl
import pytest

import clairfin
from clairfin.api.grid import Grid
from clairfin.errors import InputError
from clairfin.exports.grid_contents import GridCell, GridRow

ACME = """# Acme Corp annual report 2024

For the year ended 31 December 2024.

## Income statement

(In millions of US dollars)

| | 2024 | 2023 |
|---|---|---|
| Revenue | 1,250 | 1,100 |
| Cost of sales | 700 | 650 |
| Operating income | 333 | 280 |

## Other items

(In millions of US dollars)

| | 2023 | 2022 |
|---|---|---|
| Advertising expense | 41 | 38 |
| Rent expense | 12 | 11 |
"""
BOREAL = """# Boreal plc annual report 2024

For the year ended 30 June 2024.

## Income statement

(In thousands of euros)

| | 2024 | 2023 |
|---|---|---|
| Revenue | 840,500 | 800,000 |
| Cost of sales | 500,000 | 490,000 |
| Operating income | 91,000 | 88,000 |
"""
FORMULA = '=HYPERLINK("http://example.com","x")'
EXPECTED = {
    "What was revenue?": [1250, 840.5],
    "What was the operating margin?": [26.64, 10.83],
    "What was revenue in 2023, in billions?": [1.1, 0.8],
    "By what percentage did revenue grow? Round to one decimal place.": [13.6, 5.1],
    "What was advertising expense?": [None, None],
    FORMULA: [None, None],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grid")
    (folder / "acme.md").write_text(ACME)
    (folder / "=boreal.md").write_text(BOREAL)
    return folder


@pytest.fixture(scope="module")
def grid(folder):
    grid = clairfin.grid(EXPECTED, [folder / "acme.md", folder / "=boreal.md"], library=folder / "library")
    grid.save(folder / "grid.xlsx")
    grid.save(folder / "grid.csv")
    return grid


def values(path):
    sheet = openpyxl.load_workbook(path, data_only=True)["Grid"]
    return {row[0]: [row[1], row[3]] for row in sheet.iter_rows(min_row=2, values_only=True)}


def test_each_document_answers_for_its_own_period_in_the_scale_of_the_row(grid, folder):
    assert {row.question: [cell.value for cell in row.cells] for row in grid.rows} == EXPECTED
    assert values(folder / "grid.xlsx") == EXPECTED
    assert [cell.unit for cell in grid.rows[0].cells] == ["USD million", "EUR million"]


def test_a_figure_of_an_earlier_year_does_not_stand_in_but_is_named(grid):
    assert "USD 41 million" in grid.rows[4].cells[0].reason


def test_a_bulletin_dated_to_a_month_gives_its_latest_figure(folder):
    table = "(USD million)\n\n| | 2022 | 2023 |\n|-|-|-|\n| Exports | 410 | 455 |\n| Imports | 5 | 6 |"
    (bulletin := folder / "bulletin.md").write_text(f"# Monthly Bulletin, March 2024\n\n## Trade\n\n{table}")
    (cell,) = clairfin.grid(["What were exports?"], bulletin, library=folder / "library").rows[0].cells
    assert (cell.value, str(cell.period_end)) == (455, "2023-12-31")


def test_a_quotation_fills_a_cell_but_not_in_a_row_of_figures(grid, sample_library):
    cause = GridCell.of(clairfin.ask("Why did currency printing costs rise?", library=sample_library))
    assert GridRow.of("Why?", [cause]).cells[0].text == cause.answer.short_answer != ""
    among_figures = GridRow.of("How much?", [*grid.rows[0].cells, cause]).cells[-1]
    assert (among_figures.text, among_figures.reason.startswith("No figure")) == ("", True)


def test_a_row_that_mixes_currencies_or_period_ends_is_flagged(grid):
    ends = "Mixed period ends: 2024-06-30 to 2024-12-31"
    assert grid.rows[0].flags == ["Mixed currencies: EUR, USD", ends]
    assert grid.rows[1].flags == [ends]
    assert grid.rows[4].flags == []


def test_a_dollar_sign_is_no_other_currency_than_the_dollars_beside_it(grid):
    def flags(*typed):
        return GridRow.of("Revenue", [grid.rows[0].cells[0].replaced(each) for each in typed]).flags

    assert flags("$5 million", "USD 6 million") == []
    assert flags("$5 million", "USD 6 million", "A$7 million") == ["Mixed currencies: AUD, USD"]
    assert flags("$5 million", "€6 million") == ["Mixed currencies: $, EUR"]


def test_a_figure_is_a_formula_over_the_source_rows_that_it_links_to(grid, folder):
    book = openpyxl.load_workbook(folder / "grid.xlsx")
    revenue, margin = book["Grid"]["D2"], book["Grid"]["D3"]
    assert (revenue.value, revenue.hyperlink.location) == ("=(Sources!C3) / 1000", "Sources!A3:L3")
    assert revenue.number_format == '"EUR "#,##0.000" million"'
    assert margin.value == "=ROUND(Sources!C6 / Sources!C7 * 100, 2)"
    assert [cell.value for cell in book["Sources"]["C"][2:7]] == [840500, 333, 1250, 91000, 840500]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_recalculates_the_same_values_and_follows_an_edit(grid, folder, tmp_path):
    # openpyxl drops each formula's stored value, so LibreOffice has to work it out.
    book = openpyxl.load_workbook(folder / "grid.xlsx")
    book.save(tmp_path / "same.xlsx")
    book["Sources"]["C4"] = 625
    book.save(tmp_path / "edited.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out"]
    subprocess.run([*command, "same.xlsx", "edited.xlsx"], cwd=tmp_path, check=True, capture_output=True)
    assert values(tmp_path / "out" / "same.xlsx") == EXPECTED
    assert values(tmp_path / "out" / "edited.xlsx")["What was the operating margin?"] == [50, 10.83]


def test_text_never_becomes_a_formula(grid, folder):
    book = openpyxl.load_workbook(folder / "grid.xlsx")
    texts = [book["Grid"]["A7"], book["Grid"]["D1"], book["Sources"]["B3"]]
    assert [(cell.value, cell.data_type) for cell in texts] == [(FORMULA, "s"), *[("=boreal.md", "s")] * 2]
    with (folder / "grid.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert not [field for row in rows for field in row if field.startswith(("=", "+", "@"))]
    assert rows[1][:4] == ["What was revenue?", "1250", "USD million", "2024-12-31"]


def test_a_csv_grid_with_no_columns_for_risk_and_review_is_still_written_over(grid, tmp_path):
    header = "\ufeffQuestion,a,a: unit,a: period end,a: source,a: note,Flags\r\n"
    (earlier := tmp_path / "grid.csv").write_bytes(header.encode())
    for _ in range(2):
        grid.save(earlier)
    assert "acme.md: risk,acme.md: review" in earlier.read_text("utf-8-sig")


def test_a_grids_own_files_are_not_among_a_folders_reports(cli, tmp_path):
    (folder := tmp_path / "work").mkdir()
    (folder / "report.md").write_text("Revenue was $455 million in 2024.")
    (questions := folder / "questions.txt").write_text("What was revenue in 2024?")
    for _ in range(2):
        outcome = cli(
            "grid", questions, folder, "--out", folder / "grid.csv", "--library", tmp_path / "library"
        )
        assert "1 of 1 cells filled" in outcome.out


def test_the_command_writes_a_grid_and_never_over_its_questions(cli, sample_library, tmp_path):
    (questions := tmp_path / "questions.csv").write_text("What was the trade balance in FY23?\n")
    outcome = cli("grid", questions, "--out", tmp_path / "grid.csv", "--library", sample_library)
    assert (outcome.code, "1 of 1 cells filled" in outcome.out) == (0, True)
    assert "FY23?,-4615,USD million,2023-06-30,page 5" in (tmp_path / "grid.csv").read_text("utf-8-sig")
    for out, cause in (
        (questions, "one of the inputs"),
        ("grid.ods", ".xlsx or .csv"),
        ("no/a.csv", "no folder"),
    ):
        outcome = cli("grid", questions, "--out", tmp_path / out, "--library", sample_library)
        assert (outcome.code, cause in outcome.err) == (2, True)
    assert questions.read_text() == "What was the trade balance in FY23?\n"


@pytest.mark.parametrize("name", ["grid.csv", "grid.xlsx"])
@pytest.mark.parametrize("review", ["accepted", "picked", "typed", "cleared"])
def test_a_grid_that_holds_reviews_is_replaced_only_by_force(grid, tmp_path, name, review):
    cell = replace(grid.rows[0].cells[0], review=review)
    Grid(["acme.md"], [GridRow("Revenue", [cell])]).save(tmp_path / name)
    with pytest.raises(InputError, match="unreviewed grid"):
        grid.save(tmp_path / name)
    grid.save(tmp_path / name, force=True)


@pytest.mark.parametrize("typed", ["~5", "5 (2)", "5*", "<5", "5 (a)"])
def test_a_typed_figure_with_a_mark_stays_as_typed(grid, typed):
    cell = grid.rows[0].cells[0].replaced(typed)
    assert (cell.text, cell.value) == (typed, None)


@pytest.mark.parametrize(
    ("typed", "value"), [("(5)", -5), ("-5.5%", -5.5), ("$1,200m", 1200), ("2024", 2024), ("-$5 million", -5)]
)
def test_a_plain_typed_figure_is_a_number(grid, typed, value):
    assert grid.rows[0].cells[0].replaced(typed).value == value
