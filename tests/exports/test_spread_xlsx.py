import shutil
import subprocess
from collections import defaultdict

import openpyxl
import pytest

from clairfin.accounts.spread import spread_of
from clairfin.exports.kinds import GRID, SPREAD
from clairfin.exports.spread_xlsx import spread_xlsx
from clairfin.library.own_files import own_kind
from tests.support.filings import NEW, NINE_MONTHS, OLD, filing

THOUSANDS = filing("2020.pdf", scale="thousand", income="2020\nSales | 640250 | revenue")


@pytest.fixture
def file(tmp_path):
    spread = spread_of([THOUSANDS, OLD, NINE_MONTHS, NEW])
    (path := tmp_path / "spread.xlsx").write_bytes(spread_xlsx(spread, defaultdict(lambda: "ab12")))
    return path


def row(sheet, label):
    return next(
        [cell for cell in each[1:] if cell.value is not None] for each in sheet.rows if each[0].value == label
    )


def figures(path):
    book = openpyxl.load_workbook(path, data_only=True)
    cells = (cell for sheet in book for each in sheet.rows for cell in each if cell.data_type in "ne")
    return {(cell.parent.title, cell.coordinate): cell.value for cell in cells if cell.value is not None}


def test_subtotals_and_ratios_are_formulas_and_inputs_link_to_their_sources(file):
    book = openpyxl.load_workbook(file)
    reported, standard = book["Income as reported"], book["Income statement"]
    totals = row(reported, "Net earnings")
    assert [cell.value for cell in totals[:2]] == ["=C9+C10+C11+1", "=D9-D11"]
    assert totals[2].value.startswith("=Sources!")
    assert "rounding" in totals[0].comment.text
    assert row(standard, "Cost of revenue")[0].value == "=-'Income as reported'!C8"
    assert (
        "/AVERAGE('Balance sheet'!B7,'Balance sheet'!C7)"
        in row(standard, "Return on average equity")[0].value
    )
    source = book["Sources"][row(reported, "Revenue")[0].hyperlink.location.partition("!")[2]][0]
    assert [cell.value for cell in source[:6]] == ["2020.pdf", 3, 640.25, "USD million", "640250", "Sales"]
    assert source[7].value == "0.500, 0.250, 0.600, 0.270"
    assert (reported["A11"].value, reported["A11"].data_type) == ("=Selling", "s")


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_recalculates_the_same_values_and_follows_an_edit(file, tmp_path):
    # openpyxl drops each formula's stored value, so LibreOffice has to work it out.
    book = openpyxl.load_workbook(file)
    book.save(tmp_path / "same.xlsx")
    next(each[2] for each in book["Sources"].rows if each[2].value == 1200).value = 1400
    book.save(tmp_path / "edited.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out"]
    subprocess.run([*command, "same.xlsx", "edited.xlsx"], cwd=tmp_path, check=True, capture_output=True)
    assert figures(tmp_path / "out" / "same.xlsx") == pytest.approx(figures(file))
    edited = openpyxl.load_workbook(tmp_path / "out" / "edited.xlsx", data_only=True)["Income statement"]
    assert row(edited, "Gross margin")[-1].value == 0.5


def test_only_an_unedited_spread_is_written_over_and_none_is_read_as_a_report(file):
    assert SPREAD.recognises(file.read_bytes())
    assert not GRID.recognises(file.read_bytes())
    assert own_kind(file) == "a spread"
    openpyxl.load_workbook(file).save(file)
    assert not SPREAD.recognises(file.read_bytes())
    assert own_kind(file) == "a spread"
