"""Checks that a figure is for the length of time, the basis and the entity that the question names."""

import re
from collections.abc import Iterator, Sequence

from clairfin.finance.periods import end_date
from clairfin.finance.terms import terms
from clairfin.finance.units import RATE_SCALES, Unit
from clairfin.query import cues
from clairfin.state.evidence import Evidence
from clairfin.state.ledger import Attack

QUARTER, DECEMBER, MONTHS_A_YEAR = 3, 12, 12
_LATEST_QUARTER = cues.cue(r"(?:latest|last|most recent|current|this) (?:fiscal )?quarter(?! of)")
_CALENDAR_YEAR = cues.cue(r"calendar(?:[ -]year)? \d{4}|CY ?\d+")
_FORECAST = cues.cue(r"forecasts?|projected|projections?|guidance|budgeted")
_LOOKS_AHEAD = re.compile(r"(?i)forecast|proj|guid|budget|expect|estimat|outlook|target|plan|assum|will\b")
_PRO_FORMA = cues.cue(r"pro[ -]?forma|as if|as though")
_AS_REPORTED = cues.cue(r"actual|reported|historical")
_ALL_OF = re.compile(r"(?i)\ball (?:the )?((?:[\w-]+ )??[a-z]+s)\b")
_HOW_MANY = cues.cue("how many")
_OTHER_UNITS = (
    cues.PERCENT,
    cues.POINTS,
    cues.cue(r"times|cents|pence|(?:out of|in|per) (?:every|each|\w+ hundred|100)"),
)
_ASKS_A_RATE = (
    *(cues.PERCENT, cues.CHANGES, cues.GROWS, cues.EXTREMES),
    cues.cue(cues.SHARES, r"(?:much|many) of|accounts? for|rates?|ratios?|margins?|returns?|yields?|split"),
)
_OF_A_WHOLE = cues.cue(r"shares?|mix|split|breakdown|composition|by (?!\d)\w+")
_PAST = cues.cue("was|were|did")
_FREQUENCY_NAMES = {1: "monthly", 3: "quarterly"}
_FREQUENCY_WORDS = {1: re.compile(r"(?i)month"), 3: re.compile(r"(?i)quarter|three[ -]month")}


def scope_attacks(question: str, cited: Sequence[Evidence], strangers: Sequence[str]) -> list[Attack]:
    """`strangers` are the names that the question asks of, which are not those of the documents' issuers."""
    figures = [piece for piece in cited if piece.quantity is not None]
    attacks = [
        Attack(kind="temporal", severity="high", detail=d)
        for each in figures
        for d in _other_time(question, each)
    ]
    faults = [
        *_other_entity(strangers, cited),
        *_pro_forma(question, figures),
        *_no_forecast(question, figures),
        *_not_yet(question, figures),
        *_only_some(question, figures),
        *_no_count(question, figures),
        *_no_amount(question, figures),
        *_no_points(question, figures),
    ]
    return attacks + [Attack(kind="scope", severity="high", detail=fault) for fault in faults]


def _around(evidence: Evidence) -> str:
    return " ".join(
        [*evidence.row, *evidence.column, evidence.context, *evidence.headings, *evidence.footnotes]
    )


def _other_time(question: str, evidence: Evidence) -> Iterator[str]:
    period = evidence.period
    if period is None:
        return
    found = f"the figure found is for {period.label}."
    labels = " ".join([*evidence.row, evidence.context])
    for months, cue in cues.FREQUENCIES.items():
        longer = (period.months or 0) > months or (
            not period.months and evidence.statement in ("income", "cash_flow")
        )
        if longer and cue.search(question) and not _FREQUENCY_WORDS[months].search(labels):
            yield f"The question asks for a {_FREQUENCY_NAMES[months]} figure, and {found}"
    if (period.months or 0) > QUARTER and _LATEST_QUARTER.search(question):
        yield f"The question asks for a quarter, and {found}"
    end = end_date(period, evidence.calendar)
    ends_elsewhere = end.month != DECEMBER if end else period.fiscal
    if (
        _CALENDAR_YEAR.search(question)
        and period.months in (0, MONTHS_A_YEAR)
        and ends_elsewhere
        and "calendar" not in labels.lower()
    ):
        yield f"The question asks for a calendar year, and {found} That is not one."


def _other_entity(strangers: Sequence[str], cited: Sequence[Evidence]) -> Iterator[str]:
    printed = set(terms(" ".join(map(_around, cited))))
    for name in strangers:
        if printed.isdisjoint(terms(name)):
            yield f"The question asks about {name}, and what was found does not name it."


def _pro_forma(question: str, figures: Sequence[Evidence]) -> Iterator[str]:
    """A table of results as if a deal had been done prints the same labels as the statements."""
    for piece in () if _PRO_FORMA.search(question) else figures:
        is_titled_so = piece.modality == "table" and _PRO_FORMA.search(piece.context)
        if is_titled_so and not _AS_REPORTED.search(" ".join([*piece.row, *piece.column])):
            yield "The figure found is pro forma, and the question does not ask for that."


def _only_some(question: str, figures: Sequence[Evidence]) -> Iterator[str]:
    """ "All community banks" are not all banks."""
    for whole in _ALL_OF.findall(question) if len(figures) == 1 else ():
        piece, noun = figures[0], whole.split()[-1]
        labels = [*piece.row, *piece.column, piece.context] if piece.modality != "text" else []
        kinds = re.findall(rf"(?i)([a-z]+) {re.escape(noun)}\b", " | ".join(labels))
        if kinds and all(set(terms(kind)) - set(terms(f"{question} total")) for kind in kinds):
            part = f"{kinds[0].lower()} {noun}"
            yield f"The question asks about all {whole}, and the figure found is for {part}."


def _no_count(question: str, figures: Sequence[Evidence]) -> Iterator[str]:
    """A lone percentage does not say how many there are."""
    unit = figures[0].quantity.unit if len(figures) == 1 and figures[0].quantity else Unit()
    counts = _HOW_MANY.search(question) and not any(cue.search(question) for cue in _OTHER_UNITS)
    if counts and unit.scale in RATE_SCALES:
        yield "The question asks how many, and the figure found is a rate."


def _no_amount(question: str, figures: Sequence[Evidence]) -> Iterator[str]:
    """A pie that shows only percentages does not say what the revenue was."""
    piece = figures[0] if len(figures) == 1 else None
    if piece and piece.quantity and piece.modality == "chart" and piece.quantity.unit.scale == "percent":
        from clairfin.documents.tables.count_rows import MONEY  # It loads the whole table reader.

        amount = MONEY.search(question) and not any(cue.search(question) for cue in _ASKS_A_RATE)
        if amount and _OF_A_WHOLE.search(" ".join([*piece.row, piece.context])):
            yield "The question asks for an amount, and the chart shows only its share."


def _no_points(question: str, figures: Sequence[Evidence]) -> Iterator[str]:
    """From 0.40 to 0.45 is 5 points if they are fractions, and 0.05 if they are percentages."""
    bare = [p.quantity and p.quantity.unit == Unit() and abs(p.quantity.value) <= 1 for p in figures]
    if len(bare) > 1 and all(bare) and cues.POINTS.search(question):
        yield "The question asks for points, and the figures found may be fractions or percentages."


def _is_to_come(piece: Evidence) -> bool:
    end = piece.period and end_date(piece.period, piece.calendar)
    return bool(end and piece.reported and end > piece.reported)


def _not_yet(question: str, figures: Sequence[Evidence]) -> Iterator[str]:
    for piece in figures if _PAST.search(question) and not _LOOKS_AHEAD.search(question) else ():
        if piece.status == "forecast" and _is_to_come(piece):
            yield "The question asks what happened, and the figure found is a forecast."


def _no_forecast(question: str, figures: Sequence[Evidence]) -> Iterator[str]:
    def happened(piece: Evidence) -> bool:
        return (
            piece.status == "actual"
            and piece.period is not None
            and not _is_to_come(piece)
            and not _LOOKS_AHEAD.search(_around(piece))
        )

    if figures and _FORECAST.search(question) and all(map(happened, figures)):
        yield "The question asks for a forecast, and the figure found is an actual one."
