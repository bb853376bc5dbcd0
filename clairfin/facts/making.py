"""Makes a Document's Facts, once, when it is read."""

from clairfin.documents.model import Document
from clairfin.facts.chart_facts import chart_exhibit, chart_lines
from clairfin.facts.dated_series import with_parts
from clairfin.facts.dating import Surroundings
from clairfin.facts.model import Facts, Line
from clairfin.facts.passage_facts import passage_exhibit, passage_lines
from clairfin.facts.table_facts import table_exhibit, table_lines
from clairfin.facts.table_periods import TablePeriods
from clairfin.facts.units.unit_flow import with_units


def facts_of(document: Document) -> Facts:
    surroundings = Surroundings(document)
    lines: list[Line] = []
    periods = TablePeriods(surroundings)
    for table in document.tables:
        lines += with_parts(table_lines(table, periods), table, surroundings)
    for chart in document.charts:
        lines += chart_lines(chart, surroundings)
    for passage in document.passages:
        lines += passage_lines(passage, document.profile)
    used = {line.item for line in lines}
    exhibits = {
        **{table.id: table_exhibit(table) for table in document.tables if table.id in used},
        **{chart.id: chart_exhibit(chart) for chart in document.charts if chart.id in used},
        **{passage.id: passage_exhibit(passage) for passage in document.passages if passage.id in used},
    }
    return Facts(tuple(with_units(document, lines)), exhibits, surroundings.own_period)
