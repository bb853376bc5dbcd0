import json
from decimal import Decimal

import docx
import pytest

import clairfin
from clairfin.errors import InputError
from clairfin.exports.brief.contents import KeyFigure, Observation
from clairfin.finance.quantities import Quantity, format_quantity
from clairfin.finance.units import Unit
from tests.support.accounts import annual_report

CAUSE = "Revenue increased 20% to $1,200 million, primarily due to higher prices for R&D tools."
OUTLOOK = "We expect revenue to grow by about 5% in 2025 as the new plant opens."
REVIEW = f"""
## Forward-looking statements

We expect revenue in 2025 to depend on many things that we do not control.

## Review of the year

Revenue decreased 3% in 2022, primarily due to a strike at the northern plant.

Revenue from spare parts sold to overseas dealers increased 9%, due to a weaker dollar.

{CAUSE}

## Outlook

{OUTLOOK}
"""
BALANCE_SHEET = """
## Consolidated balance sheet

(In millions of US dollars)

| | 31 December 2024 | 31 December 2023 |
|---|---|---|
| Cash and cash equivalents | 200 | 150 |
| Property, plant and equipment | 700 | 650 |
| Total assets | 900 | 800 |
| Total liabilities | 380 | 340 |
| Share capital | 100 | 100 |
| Retained earnings | 400 | 345 |
| Total shareholders' equity | 500 | 445 |
| Noncontrolling interests | 20 | 15 |
| Total equity | 520 | 460 |
| Total liabilities and equity | 900 | 800 |
"""


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("acme")
    latest = annual_report(folder, 2024, 1200, 1000)
    latest.write_text(latest.read_text() + REVIEW)
    return [annual_report(folder, 2023, 990, 900), latest]


@pytest.fixture(scope="module")
def brief(reports):
    return clairfin.brief(reports)


@pytest.fixture
def template(tmp_path):
    (path := tmp_path / "mine.md").write_text("# <Mine> & yours\nRevenue\nLlamas sold\nYaks sold (if any)\n")
    return path


def section(brief, heading):
    return next(each for each in brief.sections if each.heading == heading)


def quoted(brief, heading):
    return [remark.text for each in section(brief, heading).findings for remark in each.remarks]


def test_a_key_figure_stands_against_the_prior_period_and_both_are_cited(brief):
    revenue = section(brief, "Key figures").figures[0]
    assert (brief.template, revenue.name) == ("company", "Revenue")
    assert [(each.period, each.citations[0].quote) for each in (revenue.current, revenue.prior)] == [
        ("Year to 31 Dec 2024", "1,200"),
        ("Year to 31 Dec 2023", "1,000"),
    ]
    assert format_quantity(revenue.change) == "20.0%"


def test_an_earlier_report_lengthens_the_trend_and_the_restated_figure_wins(brief):
    assert [each.quantity.value for each in section(brief, "Trend").trends[0].points] == [900, 1000, 1200]


def test_it_quotes_this_years_cause_for_the_whole_and_an_outlook_that_is_no_boilerplate(brief):
    assert (quoted(brief, "Drivers"), quoted(brief, "Outlook")) == ([CAUSE], [OUTLOOK])


def test_what_is_missing_is_listed_unless_it_is_optional(brief):
    lines = {each.line for each in brief.not_established}
    assert {"Total assets", "Why did net income change?"} <= lines
    assert "Deposits" not in lines


@pytest.mark.parametrize(
    ("now", "before", "scale", "change"),
    [
        ("90", "120", "", "-25.0%"),
        ("-5", "-20", "", "15"),
        ("4.5", "4.75", "percent", "-0.25 percentage points"),
    ],
)
def test_a_rate_or_a_loss_changes_by_a_difference(now, before, scale, change):
    both = (
        Observation(period="", quantity=Quantity(Decimal(each), Unit(scale)), citations=[])
        for each in (now, before)
    )
    assert format_quantity(KeyFigure.of("It", "", *both, []).change) == change


def test_word_and_html_say_what_the_text_says(brief, tmp_path):
    brief.save(tmp_path / "brief.docx")
    brief.save(tmp_path / "brief.html")
    word, page = docx.Document(tmp_path / "brief.docx"), (tmp_path / "brief.html").read_text("utf-8")
    cells = [cell.text for table in word.tables for row in table.rows for cell in row.cells]
    for text in ("\n".join([*cells, *(each.text for each in word.paragraphs)]), page, brief.text()):
        assert all(each in text for each in ("USD million", "1,200", "+20.0%", OUTLOOK, "Not established"))
    assert len(word.inline_shapes) == page.count("<img ") == 2


def test_in_word_a_sign_cannot_break_from_its_figure(tmp_path):
    clairfin.brief(annual_report(tmp_path, 2024, 900, 1000)).save(path := tmp_path / "brief.docx")
    assert docx.Document(path).tables[0].cell(1, 3).text == "\N{MINUS SIGN}10.0%"


def test_the_command_fills_a_users_template_and_keeps_its_words_as_text(cli, reports, template, tmp_path):
    outcome = cli("brief", reports[1], "--template", template, "--json", "--out", tmp_path / "brief.html")
    written = json.loads(outcome.out)
    assert [each["name"] for each in written["sections"][0]["figures"]] == ["Revenue"]
    assert [each["line"] for each in written["not_established"]] == ["Llamas sold"]
    assert "&lt;Mine&gt; &amp; yours" in (tmp_path / "brief.html").read_text("utf-8")


def test_an_edited_brief_is_not_replaced(brief, tmp_path):
    brief.save(path := tmp_path / "brief.docx")
    brief.save(path)
    word = docx.Document(path)
    word.add_paragraph("My own view.")
    word.save(path)
    with pytest.raises(InputError, match="force=True"):
        brief.save(path)
    assert docx.Document(path).paragraphs[-1].text == "My own view."


def test_reports_of_two_issuers_are_refused(cli, reports, tmp_path):
    outcome = cli("brief", reports[1], annual_report(tmp_path, 2024, 50, 40, issuer="Zenith Corp"))
    assert outcome.code == 2
    assert "several issuers" in outcome.err


def test_a_report_on_an_economy_takes_its_figures_from_any_table(sample, sample_library):
    written = clairfin.brief(sample, library=sample_library)
    exports = next(each for each in section(written, "Key figures").figures if each.name == "Total exports")
    assert written.template == "economy"
    assert [each.quantity.value for each in (exports.current, exports.prior)] == [11612, 10530]


def answered(question, text, folder):
    (template := folder / "mine.md").write_text(f"# Words\n{question}\n")
    report = annual_report(folder, 2024, 1200, 1000)
    report.write_text(report.read_text() + text)
    return [e.text for one in clairfin.brief(report, template).sections for e in one.findings[0].remarks]


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Why did revenue change?", "## Tools\n\nThe decrease in revenue was due to a strike at the plant."),
        ("Why did revenue change?", "## Tools segment\n\nThe increase in revenue was due to higher prices."),
        ("Why did revenue change?", "## Review\n\nThe increase in revenue was driven by the following."),
        ("What is the outlook?", "## Risks related to us\n\nWe expect that growth in 2025 will need cash."),
    ],
    ids=["against the statement", "a segment's", "a pointer", "a risk factor"],
)
def test_a_sentence_that_only_sounds_like_an_answer_is_not_quoted(question, text, tmp_path):
    assert answered(question, f"\n{text}\n", tmp_path) == []


@pytest.mark.parametrize(
    ("question", "lead"),
    [
        ("What did the committee decide?", "The Board decided to:"),
        (
            "Why did revenue change?",
            "Total revenue rose by 20% compared to 2023. This was driven by moves to:",
        ),
    ],
)
def test_a_sentence_that_leads_into_a_list_is_quoted_with_it(question, lead, tmp_path):
    text = f"\n## Review\n\nMembers decide by a vote.\n\n{lead}\n\n- raise fees by 2%\n- lend more\n"
    assert answered(question, text, tmp_path) == [lead, "raise fees by 2%", "lend more"]


def test_a_decision_may_be_stated_as_a_move_of_the_rate(tmp_path):
    move = "The Bank is leaving its policy rate unchanged at 2.25%."
    assert answered("What was decided?", f"\n## Policy\n\n{move}\n", tmp_path) == [move]


def test_total_equity_includes_the_noncontrolling_interests(tmp_path):
    report = annual_report(tmp_path, 2024, 1200, 1000)
    report.write_text(report.read_text() + BALANCE_SHEET)
    figures = {each.name: each for each in section(clairfin.brief(report), "Key figures").figures}
    assert figures["Total equity"].current.quantity.value == 520
