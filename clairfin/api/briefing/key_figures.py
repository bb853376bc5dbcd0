"""A figure with its earlier periods: from the statements' standard items, or else as a question."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from clairfin.accounts.items import ITEMS, Item
from clairfin.accounts.model import TITLES, Accounts, StandardLine
from clairfin.api.briefing.reports import Reports
from clairfin.audit.label_wording import plain
from clairfin.exports.brief.contents import KeyFigure, Observation
from clairfin.exports.grid_contents import GridCell
from clairfin.facts.model import Line
from clairfin.finance.periods import closing_number, length_of
from clairfin.finance.quantities import Quantity, convert, decimals_of, in_units, rounded
from clairfin.finance.units import RATE_SCALES, Unit
from clairfin.ranking.stems import stems_of
from clairfin.state.evidence import Citation

MOST_RISK = 0.12
"""For a figure that stands bare in the table. One that is quoted in its sentence may have more."""
MOST_POINTS, YEAR = 6, 12
DAYS_A_MONTH = 30.44
_STANDARD = {frozenset(stems_of(name)): item for item in ITEMS.values() for name in (item.label, item.name)}
_RATE = re.compile(r"(?i)\b(?:rate|growth|inflation|margin|ratio|return|yield|share|change|percent\w*)\b|%")
_SETTLED = ("actual", "provisional", "revised", "estimate", "budget", "forecast", "target")
"""Of two figures for one earlier period, the first of these is compared with."""


def key_figure(name: str, reports: Reports) -> KeyFigure | None:
    item = _STANDARD.get(frozenset(stems_of(name)))
    if item and (accounts := _having(item, reports)):
        # Where a balance sheet prints "Total equity", that includes the noncontrolling interests.
        is_whole = item.name == "total_equity" and name.lower() != item.label.lower()
        whole = _standard(name, ITEMS["group_equity"], accounts, reports) if is_whole else None
        return whole or _standard(name, item, accounts, reports)
    return _asked(name, reports)


def on_statement(name: str, reports: Reports) -> str:
    """The title of the statement that would print it, if that was found. Nowhere else is then looked at."""
    item = _STANDARD.get(frozenset(stems_of(name)))
    return TITLES[item.kind] if item and _having(item, reports) else ""


def direction_of(name: str, reports: Reports) -> str:
    """Whether the statements show a "rise" or a "fall". Not for a loss, which "rises" as it falls."""
    figure = key_figure(name, reports) if on_statement(name, reports) else None
    if not (figure and figure.prior):
        return ""
    now, before = figure.current.quantity.value, figure.prior.quantity.value
    return "" if min(now, before) <= 0 or now == before else "rise" if now > before else "fall"


def _having(item: Item, reports: Reports) -> Accounts | None:
    latest = (each for each in reports.accounts if each.document in {entry.id for entry in reports.latest})
    return next((each for each in latest if any(one.kind == item.kind for one in each.reported)), None)


def _standard(name: str, item: Item, accounts: Accounts, reports: Reports) -> KeyFigure | None:
    own = [line for line in accounts.lines if line.item == item.name]
    period = reports.shelf.entry(accounts.document).profile.period
    ending = [line for line in own if line.period_end == accounts.period_end]
    if not ending:
        return None
    # A quarterly filing prints the year to date too, and a year's results print the last quarter.
    now = min(ending, key=lambda line: (_months(line) != (period and length_of(period)), _months(line)))
    scale = next(each.scale for each in accounts.reported if each.kind == item.kind)

    def observed(lines: Sequence[StandardLine]) -> dict[int, Observation]:
        alike = (line for line in lines if line.item == item.name and line.currency == now.currency)
        return {
            _months_between(line.period_end, now.period_end): _observed(line, item, scale)
            for line in alike
            if _months(line) == _months(now) and line.period_end <= now.period_end
        }

    back = observed(own)
    prior = back.get(YEAR) if now.period_start else back.get(min(back.keys() - {0}, default=YEAR))
    for others in (_summarised(back, now, reports), *(observed(each.lines) for each in reports.accounts)):
        back = others | back
    labels = " and ".join(dict.fromkeys(_row_label(each) for each in now.citations))
    printed = f"Computed: {now.formula}" if now.formula else labels
    return KeyFigure.of(name, printed, back[0], prior, _trend(back))


def _months_between(first: date, last: date) -> int:
    return round((last - first).days / DAYS_A_MONTH)


def _months(line: StandardLine | Citation) -> int:
    return _months_between(line.period_start, line.period_end) if line.period_start and line.period_end else 0


def _observed(line: StandardLine, item: Item, scale: str) -> Observation:
    """In its statement's scale, and as finely as it is printed."""
    quantity = Quantity(line.value, Unit(currency=line.currency))
    if item.unit == "amount":
        quantity = convert(quantity, scale)
    printed = [decimals_of(each.quantity.value) for each in line.citations if each.quantity]
    decimals = max(0, decimals_of(quantity.value.normalize()), *printed)
    period = _dates(line.period_end, _months(line))
    return Observation(period=period, quantity=rounded(quantity, decimals), citations=line.citations)


def _dates(end: date, months: int) -> str:
    lead = "Year to" if months == YEAR else f"{months} months to" if months else "At"
    return f"{lead} {end.day} {end:%b %Y}"


def _summarised(back: dict[int, Observation], now: StandardLine, reports: Reports) -> dict[int, Observation]:
    """The years of a five-year summary. Its row is the same line if it repeats the statement's figures."""
    document = now.citations[0].document
    loaded, longest = reports.engine.library.load(document), dict[int, Observation]()
    known, unit = {in_units(each.quantity) for each in back.values()}, back[0].quantity.unit
    for line in loaded.facts.lines if len(known - {0}) > 1 else ():
        if line.sentence or not known <= {in_units(fact.quantity) for fact in line.facts}:
            continue
        found = [
            (_months_between(each.period_end, now.period_end), each.period_end, each.quantity, each)
            for each in _copies(document, line, reports)
            if each.period_end and each.quantity and each.status == "actual" and _months(each) == _months(now)
        ]
        row = {
            months: Observation(
                period=_dates(end, _months(now)),
                quantity=replace(convert(quantity, unit.scale), unit=unit),
                citations=[citation],
            )
            for months, end, quantity, citation in found
        }
        repeats = all(at in row and row[at].quantity.value == back[at].quantity.value for at in back)
        if repeats and len(found) == len(row) > len(longest):
            longest = row
    return longest


def _copies(document: str, line: Line, reports: Reports) -> Iterator[Citation]:
    for each in reports.shelf.copies(document + fact.id for fact in line.facts).values():
        if each.quantity and not (each.measured or each.quantity.hedge):
            yield each.citation()


def _trend(back: dict[int, Observation]) -> list[Observation]:
    """Evenly spaced, since bars would hide a gap."""
    steps = sorted(at for at in back if at > 0)
    runs = ([at for n, at in enumerate(_multiples(step, steps), 1) if at == n * step] for step in steps)
    longest = max(runs, key=len, default=[])
    return [back[at] for at in reversed([0, *longest][:MOST_POINTS])]


def _multiples(step: int, among: list[int]) -> list[int]:
    return [each for each in among if each % step == 0]


def _asked(name: str, reports: Reports) -> KeyFigure | None:
    cell = reports.ask(name)
    if not (now := _sure(cell)):
        return None
    first = now.citations[0]
    if cell.result and cell.result.arithmetic:
        printed = f"Computed: {cell.result.arithmetic}, from " + "; ".join(map(_row_label, now.citations))
        return KeyFigure.of(name, printed, now, _computed_before(name, cell, reports), [], cell.risk)
    # A low risk is not enough: "Current expenditure" may be the nearest thing to "Current account balance".
    is_named = reports.is_named(name, " ".join([*first.row, *first.column, first.context]))
    if not is_named or (now.quantity.unit.scale in RATE_SCALES and not _RATE.search(name)):
        return None
    back = {at: _printed(each) for at, each in _earlier(first, reports).items()} | {0: now}
    prior = back.get(YEAR) or back.get(min(back.keys() - {0}, default=YEAR))
    is_prose = first.modality == "text"
    if is_prose and prior is None:
        return None  # Its sentence says more than a bare figure would.
    printed = f"“{first.context}”" if is_prose else _exhibit_labels(first, reports)
    return KeyFigure.of(name, printed, now, prior, _trend(back), cell.risk)


def _sure(cell: GridCell) -> Observation | None:
    quantity, citations = cell.quantity, cell.citations
    if quantity is None or quantity.error or cell.answer.risk > MOST_RISK:
        return None
    if any(claim.conflicts for claim in cell.answer.claims) or not all(each.period for each in citations):
        return None
    latest = max(citations, key=lambda each: each.period_end or date.min)
    return Observation(period=_period_label(latest), quantity=quantity, citations=citations)


def _printed(citation: Citation) -> Observation:
    quantity = citation.quantity or Quantity(Decimal(0), Unit())
    return Observation(period=_period_label(citation), quantity=quantity, citations=[citation])


def _period_label(citation: Citation) -> str:
    label = citation.period.label if citation.period else ""
    return label if citation.status == "actual" else f"{label} ({citation.status})"


def _line_of(citation: Citation, reports: Reports) -> Line | None:
    own = citation.id.removeprefix(citation.document).replace("/change/", "/figure/")
    lines = reports.engine.library.load(citation.document).facts.lines
    return next((line for line in lines if any(fact.id == own for fact in line.facts)), None)


def _earlier(citation: Citation, reports: Reports) -> dict[int, Citation]:
    """The figures of its own row, series or sentence, by how many months earlier they end."""
    line, now = _line_of(citation, reports), citation.period
    if line is None or line.direction or not (now and now.year and citation.quantity):
        return {}
    calendar, found = reports.shelf.entry(citation.document).profile.calendar, defaultdict(list)
    for each in _copies(citation.document, line, reports):
        then = each.period
        is_alike = each.quantity and each.quantity.unit == citation.quantity.unit
        if is_alike and then and then.year and length_of(then) == length_of(now):
            found[closing_number(now, calendar) - closing_number(then, calendar)].append(each)
    firmest = {at: min(rivals, key=lambda c: _SETTLED.index(c.status)) for at, rivals in found.items()}
    return {
        at: best
        for at, best in firmest.items()
        if at > 0 and all(each.quantity == best.quantity for each in found[at] if each.status == best.status)
    }


def _computed_before(name: str, cell: GridCell, reports: Reports) -> Observation | None:
    """The same formula a year earlier, if each operand comes from the same row."""
    latest = max(cell.citations, key=lambda each: each.period_end or date.min)
    if not (before := _earlier(latest, reports).get(YEAR)):
        return None
    earlier = reports.ask(name, before.period)

    def made_of(one: GridCell) -> object:
        return one.result and (one.result.formula, [_line_of(each, reports) for each in one.citations])

    return _sure(earlier) if made_of(earlier) == made_of(cell) else None


def _row_label(citation: Citation) -> str:
    """A bare "Diluted" or "Total" needs its section."""
    labels = [plain(each, citation.period) for each in citation.row]
    return ": ".join(labels[-2:] if labels and len(labels[-1].split()) == 1 else labels[-1:])


def _exhibit_labels(citation: Citation, reports: Reports) -> str:
    line = _line_of(citation, reports)
    return " · ".join(filter(None, [_row_label(citation), line.across if line else "", citation.context]))
