"""The page, in headless Chromium."""

import csv
import re
from contextlib import contextmanager

import docx
import openpyxl
import pdfplumber
from playwright.sync_api import expect

from clairfin.library import Library
from clairfin.settings import load_settings
from tests.support.accounts import annual_report
from tests.support.workbench import serving

MARKUP = "<img src=x onerror=alert(1)>"


def ask(page, question):
    page.get_by_role("textbox", name="Question", exact=True).fill(question)
    page.keyboard.press("Enter")
    return page.locator("article").last


def highlighted_text(page, pdf, number):
    """What another PDF reader finds under the highlight, as it lies on the screen."""
    mark = page.locator(".highlight")
    expect(mark).to_be_in_viewport(ratio=1)
    box, paper = mark.bounding_box(), page.get_by_alt_text(f"Page {number}").bounding_box()
    with pdfplumber.open(pdf) as document:
        printed = document.pages[number - 1]
        points = printed.width / paper["width"]
        left, top = (box["x"] - paper["x"]) * points, (box["y"] - paper["y"]) * points
        return printed.crop(
            (left, top, left + box["width"] * points, top + box["height"] * points)
        ).extract_text()


def test_upload_ask_and_see_the_figure_on_its_page(page, sample, tmp_path):
    with serving(tmp_path / "empty") as address:
        page.goto(address)
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Add a report").click()
        chooser.value.set_files(sample)
        expect(page.get_by_role("checkbox", name="sample-report.pdf")).to_be_checked()

        answer = ask(page, "By what percentage did total exports grow in FY25?")
        expect(answer.locator(".formula")).to_contain_text("(11612 / 10530 - 1) * 100 = 10.28%")
        figure = answer.get_by_role("button", name="USD 10,530 million", exact=True)
        figure.press("Enter")
        assert highlighted_text(page, sample, 4) == "10,530"
        page.keyboard.press("Escape")
        expect(figure).to_be_focused()

        page.set_viewport_size({"width": 390, "height": 700})
        answer = ask(page, "What were workers' remittances in FY25?")
        answer.get_by_role("button", name="USD 2,314 million", exact=True).click()
        assert highlighted_text(page, sample, 5) == "2,314"
        page.keyboard.press("Escape")
        answer.locator(".conflict").get_by_role("button", name="Use this").click()
        expect(answer.locator(".short")).to_have_text("USD 2,341 million (your choice)")
        page.reload()
        expect(page.locator(".short")).to_have_text(["10.28%", "USD 2,341 million (your choice)"])


def test_a_peak_opens_its_own_point_and_the_rest_is_folded(page, library):
    with serving(library) as address:
        page.goto(address)
        page.get_by_role("checkbox").check()
        answer = ask(page, "At what level did core inflation peak in 2025?")
        answer.locator(".figure").first.click()
        expect(page.locator("#viewer header")).to_contain_text("Jan-25")
        expect(answer.locator(".workings .card:visible")).to_have_count(1)
        answer.get_by_text("5 other figures").click()
        expect(answer.locator(".workings .card:visible")).to_have_count(6)


def test_a_token_opens_the_page_and_markup_stays_text(page, library, monkeypatch):
    monkeypatch.setenv("CLAIRFIN_TOKEN", "s3cret")
    table = f"{MARKUP} in USD million\nItem,2023,2024\nRevenue,410,455\nCosts,300,320\n"
    with serving(library) as address:
        page.goto(address)
        page.locator("#token").fill("wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_text("That token was not accepted.")).to_be_visible()
        page.locator("#token").fill("s3cret")
        page.keyboard.press("Enter")
        expect(page.get_by_role("checkbox")).to_have_count(1)
        page.set_input_files(
            "#files", {"name": f"{MARKUP}.csv", "mimeType": "text/csv", "buffer": table.encode()}
        )
        expect(page.get_by_role("checkbox", name=MARKUP)).to_be_checked()

        ask(page, "What was revenue in 2024?").locator(".figure").click()
        expect(page.locator("#viewer mark")).to_have_text("455")
        expect(page.locator("#viewer")).to_contain_text("row 3, column 3")
        expect(page.locator("#viewer .title")).to_contain_text(MARKUP)
        answer = ask(page, MARKUP)
        expect(answer.locator(".short")).to_have_text("Not established")
        expect(answer.locator("h2")).to_have_text(MARKUP)
        expect(page.locator("img")).to_have_count(0)


def test_fill_a_grid_and_download_it(page, library, sample, tmp_path):
    questions = b"No;Question\n1;What were total exports?\n2;What were tea exports?\n"
    with serving(library) as address:
        page.goto(address)
        expect(page.get_by_role("checkbox")).to_have_count(1)
        page.get_by_role("button", name="Fill a grid").click()
        page.set_input_files(
            "#questions-file", {"name": "q.csv", "mimeType": "text/csv", "buffer": questions}
        )
        expect(page.locator("#questions")).to_have_value("What were total exports?\nWhat were tea exports?")
        page.get_by_role("button", name="Fill", exact=True).click()
        expect(page.get_by_role("status")).to_have_text("1 of 2 cells filled")
        page.locator(".cell", has_text="USD 11,612 million").first.click()
        assert highlighted_text(page, sample, 4) == "11,612"
        with page.expect_download() as download:
            page.get_by_role("button", name="Download XLSX").click()
        download.value.save_as(tmp_path / "grid.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "grid.xlsx", data_only=True)["Grid"]
    assert [sheet["B2"].value, sheet["B3"].value] == [11612, None]
    assert re.fullmatch(r"\w+ risk of error \(.+\)\n2025-06-30", sheet["C2"].value)


def test_review_a_grid_by_risk_and_the_export_says_what_was_done(page, tmp_path):
    Library(load_settings(library=tmp_path / "library")).add(annual_report(tmp_path, 2024, 1250, 1100))
    with serving(tmp_path / "library") as address:
        page.goto(address)
        page.get_by_role("button", name="Fill a grid").click()
        page.locator("#questions").fill("1. Revenue\n2. Net income\n3. Headcount")
        page.get_by_label("Columns").select_option("period")
        page.get_by_label("Periods").fill("2023, 2024")
        page.get_by_role("button", name="Fill", exact=True).click()
        expect(page.get_by_role("status")).to_have_text("4 of 6 cells filled")
        expect(page.get_by_role("progressbar")).to_have_count(0)
        risks = [int(re.search(r"\d+", each)[0]) for each in page.locator(".cell .tag").all_inner_texts()]
        page.get_by_role("button", name="Review by risk").click()
        expect(page.locator(".cell.open")).to_contain_text(f"{max(risks)}%")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("1 reviewed")
        expect(page.locator(".cell.open")).not_to_contain_text("Accepted")

        @contextmanager
        def review(at, mark):
            page.locator(".cell").nth(at).click()
            expect(page.locator(".detail h2")).to_contain_text(
                f"{('Revenue', 'Net income', 'Headcount')[at // 2]} · {2023 + at % 2}"
            )
            yield
            expect(page.locator(".cell").nth(at)).to_contain_text(mark)

        with review(0, "Accepted"):
            page.get_by_role("button", name="Accept", exact=True).click()
        with review(3, "Picked"):
            page.get_by_text("other candidate").click()
            page.get_by_role("button", name="Use this: USD 230 million").click()
        for at, typed in ((1, "USD 1.3 billion"), (5, MARKUP)):
            with review(at, "Typed"):
                page.get_by_label("Your value").fill(typed)
                page.keyboard.press("Enter")
        expect(page.locator("#cells img")).to_have_count(0)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download CSV").click()
        rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert rows[0]["2023: review"] == "Accepted by the reviewer"
    assert [[row[f"2024{part}"] for part in ("", ": review")] for row in rows] == [
        ["1300", "Typed by the reviewer, not from the report"],
        ["230", "Picked by the reviewer"],
        [MARKUP, "Typed by the reviewer, not from the report"],
    ]
    assert [bool(row["2024: source"]) for row in rows] == [False, True, False]


def test_check_a_draft_and_see_what_contradicts_it(page, library, sample):
    draft = "Total exports were USD 11.6 billion in FY25. Total exports were USD 10,350 million in FY24."
    with serving(library) as address:
        page.goto(address)
        page.get_by_role("checkbox").check()
        page.get_by_role("button", name="Check a draft").click()
        page.locator("#draft").fill(draft)
        page.keyboard.press("Control+Enter")
        expect(page.locator(".checked > p > .tag")).to_have_text(["Supported", "Contradicted"])
        page.locator(".checked").last.get_by_role("button", name="USD 10,530 million").click()
        assert highlighted_text(page, sample, 4) == "10,530"


def drop(page, name, text):
    files = page.evaluate_handle(
        "([name, text]) => { const d = new DataTransfer(); d.items.add(new File([text], name)); return d }",
        [name, text],
    )
    page.dispatch_event("main", "drop", {"dataTransfer": files})


def test_a_dropped_memo_is_the_draft_and_never_its_own_evidence(page, library, tmp_path):
    memo = "Total exports were USD 10,350 million in FY24."
    reports, statuses = page.locator("#documents .name"), page.locator(".checked > p > .tag")
    with serving(library) as address:
        page.goto(address)
        page.get_by_role("checkbox").check()
        page.get_by_role("button", name="Check a draft").click()
        drop(page, "memo.md", memo)
        expect(statuses).to_have_text(["Contradicted"])
        expect(reports).to_have_text(["sample-report.pdf"])
        for kind in ("DOCX", "XLSX"):
            with page.expect_download() as download:
                page.get_by_role("button", name=f"Download {kind}").click()
            download.value.save_as(tmp_path / download.value.suggested_filename)

        page.get_by_role("navigation").get_by_role("button", name="Ask").click()
        drop(page, "memo.txt", memo)
        expect(page.get_by_role("checkbox", name="memo.txt")).to_be_checked()
        page.get_by_role("button", name="Check a draft").click()
        page.locator("#draft").fill(memo)
        page.keyboard.press("Control+Enter")
        expect(page.locator("#checked h2")).to_contain_text("Total exports")
        expect(statuses).to_have_text(["Contradicted"])
        page.get_by_role("checkbox", name="sample-report.pdf").uncheck()
        page.get_by_role("button", name="Check", exact=True).click()
        expect(page.locator("#checked")).to_contain_text("would be checked against itself")
    [comment] = docx.Document(tmp_path / "memo-checked.docx").comments
    assert "USD 10,530 million" in comment.text
    assert openpyxl.load_workbook(tmp_path / "memo-checked.xlsx").active["D2"].value == "Contradicted"


def test_a_search_result_opens_its_place(page, sample, library):
    with serving(library) as address:
        page.goto(address)
        page.get_by_role("button", name="Search", exact=True).click()
        page.keyboard.type("copper exports\n")
        best = page.locator("#results .source").first
        expect(best).to_contain_text("Year ended 30 June FY24")
        best.click()
        assert highlighted_text(page, sample, 4) == "Copper 2,640 2,310 2,455 2,918"

        page.locator("#sought").fill(f'"{MARKUP}"')
        page.keyboard.press("Enter")
        expect(page.locator("#results")).to_have_text("Nothing was found.")
