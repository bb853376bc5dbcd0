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
        assert all(each in text for each in ("USD 1,200 million", "+20.0%", OUTLOOK, "Not established"))
    assert len(word.inline_shapes) == page.count("<img ") == 2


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
    assert (exports.current.period, exports.prior.period) == ("FY24", "FY23")
