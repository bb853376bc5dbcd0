"""A source in its context, in headless Chromium on a small screen."""

import base64
import io
import json
from contextlib import ExitStack

import docx
import openpyxl
import pptx
import pytest
from lxml import html
from PIL import Image
from playwright.sync_api import expect
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from clairfin.library import Library
from clairfin.settings import load_settings
from tests.support.accounts import annual_report
from tests.support.pdfs import drawn
from tests.support.workbench import serving
from tests.web.test_browser import MARKUP, ask

TITLE = "Sales by product (in millions of US dollars)"
FILLER = [f"Product {first}{second}" for first in "ABCDEFGH" for second in "abcdefghij"]


@pytest.fixture
def opened(page, tmp_path):
    """Opens the page on a library of these files."""

    def open_on(*paths):
        library = Library(load_settings(library=tmp_path / "library"))
        for path in paths:
            library.add(path)
        page.set_viewport_size({"width": 1280, "height": 800})
        page.goto(servers.enter_context(serving(tmp_path / "library")))
        expect(page.get_by_role("checkbox")).to_have_count(len(paths))
        return library

    with ExitStack() as servers:
        yield open_on


def sales(years):
    """Copper is far down, and 2004 is far across."""
    rows = [[name, *(f"{3000 + 31 * at + year % 100}" for year in years)] for at, name in enumerate(FILLER)]
    rows[60] = ["Copper", *("7777" if year == 2004 else f"{year + 3000}" for year in years)]
    return [["Product", *map(str, years)], *rows]


def write_html(path, rows):
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    path.write_text(f"<table><caption>{TITLE}</caption>{body}</table>")


def write_xlsx(path, rows):
    book = openpyxl.Workbook()
    for row in [[TITLE], rows[0], *([name, *map(int, cells)] for name, *cells in rows[1:])]:
        book.active.append(row)
    book.save(path)


def write_csv(path, rows):
    path.write_text("\n".join([TITLE, *map(",".join, rows)]))


def write_md(path, rows):
    lines = [f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]]
    path.write_text("\n".join([f"# {TITLE}", "", *lines]))


def fill(table, rows):
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text


def write_docx(path, rows):
    document = docx.Document()
    document.add_heading(TITLE)
    fill(document.add_table(len(rows), len(rows[0])), rows)
    document.save(path)


def write_pptx(path, rows):
    deck, rows = pptx.Presentation(), [rows[0], *rows[56:64]]
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = TITLE
    fill(slide.shapes.add_table(len(rows), len(rows[0]), 0, 2_000_000, 9_000_000, 4_000_000).table, rows)
    deck.save(path)


def is_uncovered(locator):
    """In the window, and under no fixed header or label."""
    expect(locator).to_be_in_viewport(ratio=0.99)
    return locator.evaluate(
        """(own) => { const { x, y, width, height } = own.getBoundingClientRect();
        return own.contains(document.elementFromPoint(x + width / 2, y + height / 2)) }"""
    )


def audit_file(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the audit file").last.click()
    return html.fromstring(download.value.path().read_text("utf-8"))


@pytest.mark.parametrize("write", [write_html, write_xlsx, write_csv, write_md, write_docx, write_pptx])
def test_a_cell_of_a_long_wide_table_is_seen_with_its_title_header_label_and_unit(
    page, opened, tmp_path, write
):
    path = tmp_path / write.__name__.replace("write_", "sales.")
    write(path, sales(range(2020, 2000, -1)))
    opened(path)
    answer = ask(page, "What were copper sales in 2004?")
    expect(answer.locator(".source").first).to_contain_text("Sales by product")
    answer.locator(".figure").press("Enter")
    viewer = page.locator("#viewer")
    expect(viewer.locator("mark")).to_have_text("7777")
    assert is_uncovered(viewer.locator("mark"))
    assert is_uncovered(viewer.get_by_role("columnheader", name="2004"))
    assert is_uncovered(viewer.get_by_role("rowheader", name="Copper"))
    assert is_uncovered(viewer.locator(".title", has_text="Sales by product"))
    assert is_uncovered(viewer.get_by_text("Unit: USD million"))

    [table] = audit_file(page).xpath("//figure[1]/table")
    [cell] = table.xpath(".//td[mark='7777']")
    header = table.xpath(".//th")[cell.getparent().index(cell)]
    assert (cell.getparent()[0].text, header.text) == ("Copper", "2004")


def test_a_passage_has_its_headings_and_neighbours_and_outlasts_its_report(page, opened, tmp_path):
    path = tmp_path / "notes.md"
    path.write_text(
        f"# Review\n\n## Staff\n\nWe hired in `{MARKUP}` this year.\n\n"
        "Rent was USD 5 million in 2024. Wages were USD 5 million in 2024.\n\nMore will follow."
    )
    library = opened(path)
    figure = ask(page, "What were wages in 2024?").locator(".figure")
    figure.click()
    viewer = page.locator("#viewer")
    expect(viewer.locator("header")).to_contain_text("Review › Staff")
    expect(viewer.locator(".around p")).to_contain_text([MARKUP, "Wages were", "More will follow."])
    assert viewer.locator("mark").evaluate("(mark) => mark.previousSibling.data").endswith("Wages were ")
    expect(page.locator("img")).to_have_count(0)

    gone = library.remove(path.name)
    figure.click()
    expect(viewer.get_by_role("alert")).to_contain_text("no longer in the library")
    expect(viewer).to_contain_text("Wages were USD 5 million")
    expect(viewer).not_to_contain_text(gone.id)


def colours_in(png):
    """The test's PDF prints each part that must be seen in a colour of its own."""
    pixels = Image.open(io.BytesIO(png)).convert("RGB").getcolors(1 << 24)
    return {
        name
        for name, ink in INKS.items()
        if any(
            all(abs(ours - 255 * theirs) < 90 for ours, theirs in zip(rgb, ink, strict=True))
            for _, rgb in pixels
        )
    }


INKS = {"title": (1, 0, 1), "unit": (0, 1, 1), "header": (0, 0, 1), "label": (0, 1, 0)}


def test_a_pdfs_figure_is_seen_with_a_title_and_headers_from_the_page_before(page, opened, tmp_path):
    head, *rows = sales([2005, 2004])
    with drawn(tmp_path / "sales.pdf") as sheet:
        sheet.setFillColorRGB(*INKS["title"])
        sheet.text(40, 80, "Table 1. Sales by product", 12, bold=True)
        sheet.setFillColorRGB(*INKS["unit"])
        sheet.text(40, 98, "(In millions of US dollars)")
        for at, (label, *cells) in enumerate([head, *rows[:70]]):
            if at == 38:
                sheet.showPage()
            top = 125 + 16 * at if at < 38 else 70 + 16 * (at - 38)
            sheet.setFillColorRGB(*(INKS["label"] if label == "Copper" else (0, 0, 0)))
            sheet.text(40, top, label, bold=not at)
            sheet.setFillColorRGB(*((0, 0, 0) if at else INKS["header"]))
            for across, cell in enumerate(cells):
                sheet.text(470 + 70 * across, top, cell, bold=not at)
    opened(tmp_path / "sales.pdf")
    ask(page, "What were copper sales in 2004?").locator(".figure").click()
    expect(page.locator("#viewer header")).to_contain_text("page 2")
    close_up = page.locator(".close-up img")
    assert is_uncovered(close_up)
    assert colours_in(close_up.screenshot()) == set(INKS)

    frame, overflow = page.locator(".frame"), "(frame) => frame.scrollWidth - frame.clientWidth"
    expect(page.locator(".highlight")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Zoom").click()
    assert frame.evaluate(overflow) > 0
    page.get_by_role("button", name="Fit").click()
    assert frame.evaluate(overflow) == 0

    [crop, *_] = audit_file(page).xpath("//img/@src")
    assert colours_in(base64.b64decode(crop.partition(",")[2])) == set(INKS)


def test_equal_figures_each_open_their_own_cell(page, opened, tmp_path):
    opened(annual_report(tmp_path, 2024, 1250, 1250))
    answer = ask(page, "By how much did revenue change from 2023 to 2024?")
    figures = answer.get_by_role("button", name="USD 1,250 million", exact=True)
    for at, year in enumerate(["2023", "2024"]):
        figures.nth(at).click()
        expect(page.locator("#viewer thead .cited")).to_have_text(year)


def test_an_abstention_offers_each_place_and_a_choice_of_another_period_says_so(page, opened, tmp_path):
    report = annual_report(tmp_path, 2024, 1250, 1100)
    report.write_text(report.read_text() + "\n## Outlook\n\nRevenue depends on the weather.\n")
    opened(report)
    answer, choices = ask(page, "What was revenue in 2019?"), []
    expect(answer.locator(".short")).to_have_text("Not established")
    expect(answer.locator(".choose")).to_have_count(answer.locator(".card").count())
    page.on("request", lambda request: request.url.endswith("/choice") and choices.append(request))
    answer.get_by_role("button", name="Use this: USD 1,").first.dblclick()
    expect(answer.locator(".caution")).to_contain_text("and the question is about 2019")
    assert len(choices) == 1
    assert "Check your choice" in audit_file(page).text_content()

    answer.get_by_role("button", name="Undo").click()
    answer.get_by_role("button", name="Use this: Revenue depends").click()
    expect(answer.locator(".short")).to_have_text("Revenue depends on the weather. (your choice)")


def test_a_later_reports_restatement_is_shown_with_nothing_ticked(page, opened, tmp_path):
    opened(annual_report(tmp_path, 2023, 1100, 900), annual_report(tmp_path, 2024, 1250, 1080))
    answer = ask(page, "What was Acme's revenue in 2023?")
    expect(answer.locator(".short")).to_have_text("USD 1,080 million")
    expect(answer.locator(".conflict .card", has_text="Disagrees")).to_contain_text("USD 1,100 million")
    answer.get_by_role("button", name="Compare the pages").click()
    expect(page.locator("#viewer mark")).to_have_text(["1,080", "1,100"])
    answer.locator(".conflict .choose").click()
    expect(answer.locator(".short")).to_have_text("USD 1,100 million (your choice)")
    expect(answer.locator(".caution")).to_have_count(0)


def test_a_profile_is_shown_corrected_by_keyboard_and_put_back(page, opened, tmp_path):
    (path := tmp_path / "accounts.csv").write_text("Item,2023,2024\nRevenue,410,455\nCosts,300,320\n")
    opened(path)
    about = page.locator("#documents .about")
    expect(about).to_contain_text("No issuer")
    about.press("Enter")
    expect(page.get_by_label("Issuer")).to_be_focused()
    for typed in (MARKUP, "soon", "", "EUR", "thousand"):
        page.keyboard.type(typed)
        page.keyboard.press("Tab")
    page.get_by_label("Issuer").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("is not one period")
    page.get_by_label("Period that").fill("2024")
    page.keyboard.press("Enter")
    expect(about).to_contain_text([MARKUP])
    expect(about).to_contain_text("2024 · EUR thousand")
    expect(about).to_be_focused()
    expect(ask(page, "What was revenue in 2024?").locator(".short")).to_have_text("EUR 455 thousand")
    about.click()
    page.get_by_role("button", name="Undo my corrections").click()
    expect(about).to_contain_text("No issuer")


def test_a_stored_answer_keeps_its_own_model_its_links_and_no_remedy_that_the_page_lacks(
    page, opened, tmp_path
):
    opened(annual_report(tmp_path, 2024, 1250, 1100))
    expect(ask(page, "What was revenue in 2024?").locator(".figure")).to_be_visible()
    [path] = (tmp_path / "library" / "conversations").glob("*/*.json")
    stored = json.loads(path.read_text())
    answer, [claim] = stored["answer"], stored["answer"]["claims"]

    def reopen():
        path.write_text(json.dumps(stored))
        page.reload()

    answer |= {"reasoner": "chat", "model": "an-earlier-model"}
    reopen()
    assert "chat (an-earlier-model)" in audit_file(page).text_content()

    del answer["model"], claim["trial"]["argument"]["links"]
    reopen()
    assert "name was not recorded" in audit_file(page).text_content()
    page.locator(".figure").click()
    expect(page.locator("#viewer mark")).to_have_text("1,250")

    cause = "Too uncertain. Raise max_risk to see it. A page is a scan. Set CLAIRFIN_VISION_MODEL."
    claim |= {"verdict": "InsufficientEvidence", "statement": None, "cause": cause}
    reopen()
    expect(page.locator(".statement")).to_have_text(
        "Too uncertain. A page is a scan. For whoever runs this server: Set CLAIRFIN_VISION_MODEL."
    )


def test_a_sum_over_a_year_is_computed_and_each_part_opens_its_own_cell(page, opened, tmp_path):
    path = tmp_path / "quarters.csv"
    path.write_text(
        "In USD million\nItem,Q1 2024,Q2 2024,Q3 2024,Q4 2024\nRevenue,10,10,30,40\nCosts,5,6,7,8\n"
    )
    opened(path)
    answer = ask(page, "What was revenue in 2024?")
    expect(answer.locator(".figure.computed")).to_have_text("USD 90 million")
    answer.get_by_role("button", name="USD 10 million", exact=True).last.click()
    expect(page.locator("#viewer thead .cited")).to_have_text("Q2 2024")


def test_a_point_of_a_slides_chart_is_seen_among_the_charts_data(page, opened, tmp_path):
    deck, data = pptx.Presentation(), CategoryChartData()
    data.categories = ["2023", "2024"]
    data.add_series("Copper sales", [410, 455])
    data.add_series("Coffee sales", [300, 320])
    shapes = deck.slides.add_slide(deck.slide_layouts[5]).shapes
    shapes.title.text = TITLE
    shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 2_000_000, 9_000_000, 4_000_000, data)
    deck.save(tmp_path / "deck.pptx")
    opened(tmp_path / "deck.pptx")
    ask(page, "What were coffee sales in 2024?").locator(".source").first.click()
    expect(page.locator("#viewer mark")).to_have_text("320")
    expect(page.locator("#viewer .cited")).to_contain_text(["Coffee sales", "2024"])
