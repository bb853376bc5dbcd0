"""Row labels that would give a figure the wrong name or unit if they were taken as laid out."""

from dataclasses import replace

from clairfin.documents.model import Box, Place
from clairfin.documents.scans.doubts import evened
from clairfin.documents.tables.build import build_table
from tests.support.grids import cell, grid, table


def test_a_label_that_explains_bracketed_shares_does_not_make_the_amounts_above_percent():
    read = table("|Cash|Bonds", "Total|228.7|900.5", "(% of assets)|(+20.3)|(+79.7)", above=["(EUR million)"])
    assert (cell(read, "228.7").row, cell(read, "228.7").unit.scale) == (("Total",), "million")
    assert (cell(read, "(+20.3)").row, cell(read, "(+20.3)").unit.scale) == (
        ("Total", "% of assets"),
        "percent",
    )


def test_a_second_ranking_keeps_its_own_names_when_they_are_initials():
    read = table(
        "Country|2022|Country|2021", "U.K.|10.5|U.S.|9.5", "U.S.|8.5|U.K.|7.5", "U.A.E.|3.5|U.A.E.|2.5"
    )
    assert cell(read, "9.5").row == ("U.S.",)


def test_a_label_that_hangs_beside_its_figures_is_finished_and_heads_no_centred_total():
    read = table("|2022", "Pay|10.5", "Floods and|4.5", "other mishaps", "      ALL SPENDING|15.9")
    assert [c.row for c in read.cells] == [("Pay",), ("Floods and other mishaps",), ("ALL SPENDING",)]


def test_a_line_on_commitments_heads_nothing():
    read = table("|2022", "Debt|10.5", "Commitments, contingencies and pledges (Note 4)", "Equity|4.5")
    assert cell(read, "4.5").row == ("Equity",)


def test_sections_read_by_ocr_stand_level_whatever_weight_they_seemed_to_have():
    drawn = grid("|2022", "!Money", "  Notes|1.5", "Trade", "  Exports|2.5", header_rows=1)
    placed = (replace(c, place=Place(1, Box(c.indent / 50, c.row / 9, 0.5, 1))) for c in drawn.cells)
    read = build_table([evened(replace(drawn, cells=tuple(placed)))], id="t0")
    assert cell(read, "2.5").row == ("Trade", "Exports")
