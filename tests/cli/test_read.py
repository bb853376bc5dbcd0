import csv
import json

from PIL import Image

from tests.support.pdfs import SALES, drawn, sales_report


def test_json_gives_each_cell_its_paths_value_and_scale(cli, tmp_path):
    read = json.loads(cli("read", sales_report(tmp_path / "sales.pdf"), "--json").out)
    assert {"pages", "passages", "tables", "charts", "problems"} <= set(read)
    cell = next(cell for cell in read["tables"][0]["cells"] if cell["text"] == "-40.5")
    assert [cell[key] for key in ("page", "row", "column", "value", "scale")] == [
        1,
        ["Hedging losses"],
        ["2024"],
        -40.5,
        "million",
    ]
    assert len(cell["bbox"]) == 4


def test_the_summary_lists_tables_by_page_and_caption(cli, tmp_path):
    assert "page 1    Table 1. Sales by product" in cli("read", sales_report(tmp_path / "sales.pdf")).out


def test_csv_keeps_figures_as_printed_and_no_label_becomes_a_formula(cli, tmp_path):
    with drawn(tmp_path / "sales.pdf") as sheet:
        sheet.table(72, 145, (SALES[0], ("=SUM(A1)", "1.0", "2.0"), *SALES[2:]))
    assert cli("read", tmp_path / "sales.pdf", "--csv", tmp_path / "out").code == 0
    with (tmp_path / "out" / "sales-p1-t0.csv").open(encoding="utf-8-sig") as file:
        assert list(map(tuple, csv.reader(file))) == [SALES[0], ("'=SUM(A1)", "1.0", "2.0"), *SALES[2:]]


def test_the_overlay_draws_the_table_in_green(cli, tmp_path):
    assert (
        cli("read", sales_report(tmp_path / "sales.pdf"), "--overlay", 1, "--out", tmp_path / "p.png").code
        == 0
    )
    assert (0x1A, 0x7F, 0x37) in {colour for _, colour in Image.open(tmp_path / "p.png").getcolors(10**6)}


def test_an_overlay_of_a_missing_page_fails_in_one_line(cli, tmp_path):
    outcome = cli("read", sales_report(tmp_path / "sales.pdf"), "--overlay", 4, "--out", tmp_path / "p.png")
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
    assert "no page 4" in outcome.err
