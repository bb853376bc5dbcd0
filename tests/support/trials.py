"""A small report and a reasoner that follows a script, for driving the graph down a chosen route."""

from dataclasses import dataclass, field
from decimal import Decimal

from clairfin.documents.model import Box, Cell, Chart, Document, Passage, Place, Point, Profile, Series, Table
from clairfin.facts.ids import cell_id, figure_id, point_id, span_id
from clairfin.finance.period_parser import period_of
from clairfin.finance.periods import FiscalCalendar
from clairfin.finance.units import Unit
from clairfin.graph.wiring import question_graph
from clairfin.library import Library
from clairfin.reasoners.protocol import Plan
from clairfin.reasoners.resources import Resources
from clairfin.reasoners.survey import Survey
from clairfin.settings import load_settings
from clairfin.state.claims import QUOTE, Approach, Claim, Operand
from clairfin.state.evidence import Choice, Pick
from clairfin.state.ledger import Attack, Critique, Entailment

MILLIONS = Unit("million", "USD")
FIGURES = {"Exports": {"FY23": 43364, "FY24": 40810}, "Imports": {"FY23": 70748, "FY24": 63226}}
PROSE = (
    "Exports were USD 40,810 million in FY24. Imports were USD 66,700 million in FY24.",
    "Exports fell in FY24 because demand for garments weakened.",
    "The customs office put imports at USD 65,100 million in FY24.",
)

ENTAILS = Entailment(label="entails", confidence=0.9)
NEUTRAL = Entailment(label="neutral", confidence=0.9, reason="The cell is about something else.")
HIGH = Critique(attacks=[Attack(kind="scope", severity="high", detail="That row is goods alone.")])


def _place(page, row=0, column=0):
    return Place(page, Box(0.2 + column / 10, 0.2 + row / 10, 0.28 + column / 10, 0.22 + row / 10))


def _cells():
    for row, (label, by_year) in enumerate(FIGURES.items()):
        for column, (year, value) in enumerate(by_year.items()):
            place, period = _place(2, row, column), period_of([year])
            yield Cell(f"{value:,}", place, row, column, (label,), (year,), Decimal(value), MILLIONS, period)


def _points():
    for column, (year, value) in enumerate({"FY23": 43300, "FY24": 40900}.items()):
        yield Point(year, Decimal(value), _place(3, 0, column), Decimal(200), period=period_of([year]))


REPORT = Document(
    pages=3,
    passages=tuple(Passage(f"p{index}", text, _place(1, index)) for index, text in enumerate(PROSE)),
    tables=(Table("t0", _place(2), tuple(_cells()), caption="Foreign trade"),),
    charts=(Chart("c0", _place(3), "Exports", (Series("Exports", "bar", MILLIONS, tuple(_points())),)),),
    profile=Profile("Review", "Bank of Norland", period_of(["FY24"]), FiscalCalendar(6, 30), "USD"),
)


class Report:
    """The report on a shelf, and the ids of what it prints."""

    def __init__(self, folder):
        self.library = Library(load_settings(library=folder))
        self.id = self.library.add_document(REPORT, "trade.pdf").id

    def cell(self, row, year):
        cell = next(c for c in REPORT.tables[0].cells if (c.row, c.column) == ((row,), (year,)))
        return cell_id(self.id, "t0", cell)

    def figure(self, printed):
        passage = next(passage for passage in REPORT.passages if printed in passage.text)
        return figure_id(self.id, passage.id, passage.text.index(printed))

    def point(self, index):
        return point_id(self.id, "c0", 0, index)

    def cause(self):
        return span_id(self.id, "p1", PROSE[1].index("demand"), len(PROSE[1]) - 1)

    def graph(self, reasoner, **options):
        resources = Resources(self.library, reasoner)
        return question_graph(lambda: resources, **options)


def operand(name, metric="Exports", year="FY24", **fields):
    return Operand(name=name, metric=metric, period=period_of([year]), **fields)


def lookup(metric="Exports", year="FY24", name="x"):
    approach = Approach(type="FACT_NUMERIC", formulas=[name])
    return Claim(text=f"{metric} in {year}", operands=[operand(name, metric, year)], approaches=[approach])


def change(formula="growth(old, new)", type="RATIO_IDENTITY", form="figure"):
    formulas = [formula] if isinstance(formula, str) else formula
    return Claim(
        text="Growth of exports in FY24",
        operands=[operand("old", year="FY23"), operand("new")],
        approaches=[Approach(type=type, form=form, formulas=formulas)],
    )


def why():
    return Claim(
        text="Why exports fell",
        operands=[operand(QUOTE, many=True)],
        approaches=[Approach(type="CAUSE_ATTRIBUTION", form="words")],
    )


def pick(name, evidence, confidence=0.8):
    return Pick(operand=name, evidence=evidence, confidence=confidence)


@dataclass
class Scripted:
    """Replies in the order given, then agreeably. A reply that is an exception is raised."""

    claims: list
    picks: list
    drafts: list = field(default_factory=list)
    critiques: list = field(default_factory=list)
    entailments: list = field(default_factory=list)
    composition: list | None = None
    calls: list = field(default_factory=list)
    name = "scripted"
    knows_synonyms = True
    reads_turns = False

    def _next(self, call, replies, default):
        self.calls.append(call)
        reply = replies.pop(0) if replies else default
        if isinstance(reply, Exception):
            raise reply
        return reply

    async def plan(self, brief):
        return Plan(brief.question, self._next("plan", [], self.claims))

    async def choose(self, candidates):
        kind = {"table": "t", "text": "p", "chart": "c"}[candidates.modality]
        wanted = [p for p in self.picks if candidates.claim.operand(p.operand)]
        return Choice(picks=[p for p in wanted if p.evidence.split("/")[1].startswith(kind)])

    async def draft(self, case, objections):
        reply = self._next("draft", self.drafts, case.trial.ledger.leading)
        return reply(case.trial.ledger.leading) if callable(reply) else reply

    async def attack(self, case, argument, found):
        return self._next("attack", self.critiques, Critique())

    async def entail(self, case, argument):
        return self._next("entail", self.entailments, ENTAILS)

    def survey(self, case):
        return Survey()

    async def compose(self, question, statements):
        return self._next("compose", [], self.composition or statements)


def run(graph, question="What were exports in FY24?", **method):
    """The answer, and the nodes of each claim's trial after its evidence was fused."""
    events = list(graph.stream({"question": question}, context=method, stream_mode="updates", subgraphs=True))
    visited = [node for scope, update in events if scope for node in update]
    assert {"narrative", "tabular", "visual"} <= set(visited[: visited.index("ledger_guardian")])
    return events[-1][1]["synthesizer"], visited[3:]
