"""Work that outlasts the page and the server, and the page's other jobs, in headless Chromium."""

from contextlib import ExitStack
from string import ascii_uppercase
from urllib.parse import urlsplit

import docx
import openpyxl
import pytest
from playwright.sync_api import expect

from clairfin.errors import ModelSetupError
from clairfin.library import Library
from clairfin.settings import load_settings
from clairfin.web import change_routes
from clairfin.web.folders import new_key
from tests.support.accounts import annual_report
from tests.support.workbench import serving
from tests.web.test_browser import ask, highlighted_text

EXPORTS = "What were total exports in FY25?"


class Workbench:
    def __init__(self, page, library):
        self.page, self.library, self.server = page, library, ExitStack()

    def open(self, *reports, fragment=""):
        for report in reports:
            Library(load_settings(library=self.library)).add(report)
        self.address = self.server.enter_context(serving(self.library))
        self.page.set_viewport_size({"width": 1280, "height": 800})
        self.page.goto(self.address + fragment)

    def stop(self):
        self.server.close()

    def start(self):
        self.server.enter_context(serving(self.library, urlsplit(self.address).port))

    def restart(self):
        self.stop()
        self.start()
        self.page.reload()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).press("Enter")

    def download(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        download.value.save_as(path := self.library.parent / download.value.suggested_filename)
        return path


@pytest.fixture
def bench(page, library):
    with (opened := Workbench(page, library)).server:
        yield opened


def upload(page, name, revenue):
    table = f"In USD million\nItem,2023,2024\nRevenue,410,{revenue}\nCosts,300,320\n"
    page.set_input_files("#files", {"name": name, "mimeType": "text/csv", "buffer": table.encode()})


def test_a_question_outlasts_a_reload_a_stop_and_a_restart(bench, page, hold):
    hold.words = "exports"
    bench.open()
    answer = ask(page, EXPORTS)
    expect(page.locator("#history")).to_contain_text("Running")
    page.reload()
    bench.press("Stop")
    expect(answer).to_contain_text("Stopped.")
    bench.press("Ask again")
    expect(answer.get_by_role("button", name="Stop")).to_be_visible()
    bench.stop()
    expect(page.locator("#away")).to_be_visible()
    bench.start()
    expect(answer).to_contain_text("Interrupted when the server stopped.")
    hold.words = None
    bench.press("Ask again")
    expect(page.locator(".short")).to_have_text(["USD 11,612 million"])


def test_a_failed_question_stays_and_shows_no_python(bench, page, hold):
    bench.open()
    for fault, shown in (
        (ModelSetupError("The key is refused."), "is refused"),
        (KeyError("c1"), "server's log"),
    ):
        hold.fault = fault
        expect(ask(page, EXPORTS)).to_contain_text(shown)
    bench.restart()
    expect(page.locator("article .error")).to_contain_text(["The key is refused.", "server's log"])
    expect(page.locator("body")).not_to_contain_text("KeyError")
    expect(page.locator("#history")).to_contain_text("Failed")


def test_an_upload_outlasts_a_reload_and_a_restart_and_one_never_sent_is_listed(bench, page, hold):
    hold.words, uploads = "acme", page.locator("#uploads li")
    bench.open()
    upload(page, "acme.csv", 455)
    expect(uploads).to_contain_text(["Opening"])
    page.route("**/uploads/*/file", lambda route: None)
    page.on("dialog", lambda dialog: dialog.accept())
    upload(page, "late.csv", 1)
    expect(uploads).to_contain_text(["Opening", "Sending"])
    page.reload()
    expect(uploads).to_contain_text(["Opening", "Not received in full"])
    bench.restart()
    expect(uploads).to_contain_text(["Interrupted", "Not received in full"])
    bench.press("Carry on: acme.csv")
    expect(uploads.first).to_contain_text("Opening")
    hold.words = None
    expect(page.get_by_role("checkbox", name="acme.csv")).to_be_checked()
    bench.press("Dismiss: late.csv")
    expect(uploads).to_have_count(0)


def test_a_stale_tab_asks_before_replacing_and_earlier_work_is_marked(bench, page, browser):
    bench.open()
    with browser.new_page() as stale:
        stale.goto(bench.address)
        expect(stale.get_by_role("checkbox")).to_have_count(1)
        upload(page, "acme.csv", 455)
        expect(page.get_by_role("checkbox", name="acme.csv")).to_be_checked()
        expect(ask(page, "What was revenue in 2024?").locator(".short")).to_have_text("USD 455 million")
        bench.press("Fill a grid")
        page.locator("#questions").fill("Revenue in 2024")
        bench.press("Fill")
        expect(page.locator(".cell")).to_contain_text("455")

        upload(stale, "acme.csv", 500)
        stale.get_by_role("button", name="Replace it").click()
        expect(stale.get_by_role("checkbox", name="acme.csv")).to_be_checked()
    page.reload()
    expect(page.locator("#cells .outdated")).to_contain_text("acme.csv has since been replaced")
    bench.press("Run again")
    expect(page.locator(".cell")).to_contain_text("500")

    bench.press("What was revenue in 2024?")
    bench.press("Ask again")
    expect(page.locator(".short")).to_have_text(["USD 455 million", "USD 500 million"])
    expect(page.locator("article .outdated")).to_have_count(1)
    page.on("dialog", lambda dialog: dialog.accept())
    bench.press("Remove acme.csv")
    expect(page.locator("article .outdated")).to_contain_text(["been removed"] * 2)


def test_a_grid_and_its_review_outlast_a_stop_and_a_restart(bench, page, hold):
    hold.words, status = "copper", page.get_by_role("status")
    bench.open(fragment="#grid")
    page.locator("#questions").fill("Total exports\nExports of copper")
    bench.press("Fill")
    expect(status).to_have_text("1 of 2 cells filled")
    page.reload()
    bench.press("Stop")
    expect(page.locator(".job")).to_contain_text("Stopped. 1 of 2 cells.")
    bench.press("Review by risk")
    bench.press("Accept")
    expect(status).to_contain_text("1 reviewed")
    assert "Not filled" in bench.download("Download CSV").read_text("utf-8-sig")
    bench.restart()
    hold.words = None
    bench.press("Carry on")
    expect(status).to_have_text("2 of 2 cells filled · 1 reviewed")
    expect(page.locator("#questions")).to_have_value("Total exports\nExports of copper")
    assert hold.begun.count("Total exports") == 1


def test_a_long_grid_keeps_its_headers_and_shows_a_formula_beside_its_cell(bench, page):
    bench.open(fragment="#grid")
    page.locator("#questions").fill("\n".join(["Total exports"] * 11 + ["Growth in total exports in FY25"]))
    bench.press("Fill")
    expect(page.get_by_role("status")).to_have_text("12 of 12 cells filled")
    page.locator(".cell").first.focus()
    for key in ["ArrowDown"] * 11 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".detail .formula")).to_contain_text("11612 / 10530")
    for part in (".detail .formula", ".cell.open", ".grid thead"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".cell").first).not_to_be_in_viewport()


def test_a_check_carries_on_after_a_restart_and_is_filtered_and_exported(bench, page, hold):
    right, wrong = (
        "Total exports were USD 11.6 billion in FY25.",
        "Total exports were USD 10,350 million in FY24.",
    )
    hold.words, statuses = "11.6", page.locator(".checked:visible > p > .tag")
    bench.open(fragment="#verify")
    page.locator("#draft").fill(f"{right} {wrong}")
    bench.press("Check")
    expect(statuses).to_have_text(["Contradicted"])
    bench.restart()
    expect(page.locator(".job")).to_contain_text("Interrupted when the server stopped. 1 of 2 statements")
    expect(page.locator("#draft")).to_have_value(f"{right} {wrong}")
    hold.words = None
    bench.press("Carry on")
    expect(statuses).to_have_text(["Supported", "Contradicted"])
    assert hold.begun.count(wrong) == 1
    bench.press("Contradicted 1")
    expect(statuses).to_have_text(["Contradicted"])
    sheet = openpyxl.load_workbook(bench.download("Download XLSX")).active
    assert [sheet["D2"].value, sheet["D3"].value] == ["Supported", "Contradicted"]


def test_every_conversation_is_listed_and_the_first_releases_opens(bench, page, library, first_release):
    for number in range(120):
        (folder := library / "conversations" / new_key()).mkdir()
        (folder / f"{new_key()}.json").write_text(f'{{"typed": "Question {number}"}}')
    bench.open(fragment=f"#{first_release}")
    expect(page.locator(".short")).to_have_count(6)
    page.locator("article").first.locator(".figure").click()
    expect(page.locator(".highlight")).to_be_visible()
    for listed in (100, 121):
        bench.press("Show older")
        expect(page.locator("#history .name")).to_have_count(listed)
    page.get_by_label("Filter the history").focus()
    for key in ("Tab", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("#history .name").nth(1)).to_be_focused()
    for key in ("Tab", "Tab"):
        page.keyboard.press(key)
    expect(page.locator("#history :focus")).to_have_count(0)
    page.get_by_label("Filter the history").fill("question 119")
    expect(page.locator("#history .name")).to_have_text(["Question 119"])
    bench.press("Question 119")
    expect(page.locator("article .error")).to_contain_text("is damaged")


def test_a_token_may_have_any_letters(bench, page, monkeypatch):
    monkeypatch.setenv("CLAIRFIN_TOKEN", "clé-密码-voilà")
    bench.open()
    page.locator("#token").fill("ошибка")
    page.keyboard.press("Enter")
    expect(page.get_by_text("That token was not accepted.")).to_be_visible()
    page.locator("#token").fill("clé-密码-voilà")
    page.keyboard.press("Enter")
    expect(page.get_by_role("checkbox")).to_have_count(1)


def test_the_focus_stays_in_sight_when_what_had_it_goes(bench, page):
    focused, rows = page.locator(":focus-visible"), [f"Rent of shop {a},1,2" for a in ascii_uppercase]
    bench.open(fragment="#statements")
    bench.press("Spread")
    bench.press("Dismiss")
    expect(focused).to_have_text("Spread")
    page.get_by_role("checkbox").focus()
    table = "\n".join(["Item,2023,2024", *rows]).encode()
    page.set_input_files("#files", {"name": "acme.csv", "mimeType": "text/csv", "buffer": table})
    expect(page.get_by_role("checkbox", name="acme.csv")).to_be_checked()
    expect(focused).to_have_accessible_name("sample-report.pdf")
    bench.press("Untick")
    expect(focused).to_contain_text("Tick one report")

    bench.press("Search")
    page.keyboard.type("rent\n")
    bench.press("Show more")
    expect(page.locator("#results .source").nth(20)).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#viewer:focus")).to_have_css("outline-style", "solid")


def test_a_conversation_that_is_slow_to_open_does_not_displace_a_later_choice(bench, page, first_release):
    bench.open()
    with page.expect_response(f"**/conversations/{first_release}") as slow:
        held = []
        page.route("**/conversations/*", lambda route: held.append(route))
        bench.press(EXPORTS)
        bench.press("New conversation")
        expect(page.locator("#question")).to_be_focused()
        while not held:
            page.wait_for_timeout(10)
        held[0].continue_()
    slow.value.finished()
    expect(ask(page, EXPORTS).locator(".short")).to_be_visible()
    expect(page.locator(".short")).to_have_count(1)


@pytest.fixture
def two_years(bench, page, tmp_path):
    """The later restates the earlier's revenue, and has a new paragraph. Both are ticked."""
    older, newer = annual_report(tmp_path, 2023, 1100, 1000), annual_report(tmp_path, 2024, 1250, 1120)
    newer.write_text(
        newer.read_text()
        + "\n## Litigation\n\nA supplier has sued the company over a contract that was ended early, "
        "and the court has yet to set a date for the hearing.\n"
    )
    bench.open(older, newer)
    for report in (older, newer):
        page.get_by_role("checkbox", name=report.name).check()


@pytest.mark.usefixtures("two_years")
def test_statements_open_their_sources_and_outlast_a_restart(bench, page):
    bench.press("Statements")
    bench.press("Spread")
    revenue = page.get_by_role("row", name="Revenue").first.get_by_role("button")
    expect(revenue).to_have_text(["1,000", "Restated1,120", "1,250"])
    bench.restart()
    revenue.nth(1).press("Enter")
    expect(page.locator("#viewer mark")).to_have_text("1,120")
    expect(page.locator(".behind")).to_contain_text("USD 1,100 million")
    bench.press("As reported")
    page.get_by_role("row", name="Cost of sales").get_by_role("button").last.click()
    expect(page.locator("#viewer mark")).to_have_text("(700)")
    book = openpyxl.load_workbook(bench.download("Download XLSX"), data_only=True)
    assert any(1250 in row for sheet in book for row in sheet.values)
    page.get_by_role("button", name="Checks").click()
    expect(page.locator(".check").first).to_be_visible()


@pytest.mark.usefixtures("two_years")
def test_changes_are_paged_filtered_and_open_side_by_side(bench, page, monkeypatch):
    monkeypatch.setattr(change_routes, "A_PAGE", 1)
    bench.press("Changes")
    bench.press("Compare")
    revenue = page.locator(".difference", has_text="Revenue")
    expect(revenue).to_contain_text("USD 1,100 million → USD 1,120 million (+20)")
    bench.restart()
    page.get_by_text("4 more differences").click()
    revenue.press("Enter")
    expect(page.locator("#viewer mark")).to_have_text(["1,100", "1,120"])
    left, right = (each.bounding_box() for each in page.locator("#viewer .pane").all())
    assert (left["y"], left["x"] < right["x"]) == (right["y"], True)
    bench.press("Next")
    expect(page.locator(".change")).to_contain_text("A supplier has sued")
    bench.press("Restated 1")
    expect(page.locator(".pager")).to_have_text("1 to 1 of 1")


def test_a_brief_follows_an_edited_template_and_outlasts_a_restart(bench, page, sample):
    bench.open(fragment="#brief")
    page.get_by_role("checkbox").check()
    page.get_by_label("Template", exact=True).select_option("economy")
    page.get_by_text("Edit the template").click()
    page.locator("#template-text").fill("# Trade\n- Total exports\n- Zinc output")
    bench.press("Write")
    expect(page.locator(".gaps")).to_contain_text("Zinc output")
    bench.restart()
    expect(page.locator("#template-text")).to_have_value("# Trade\n- Total exports\n- Zinc output")
    bench.press("USD 10,530 million")
    assert highlighted_text(page, sample, 4) == "10,530"
    expect(page.locator(".key-figures tr").last).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".key-figures td.quiet")).to_be_hidden()
    assert "USD 11,612 million" in bench.download("Download HTML").read_text("utf-8")
    assert "Trade" in [each.text for each in docx.Document(bench.download("Download DOCX")).paragraphs]
