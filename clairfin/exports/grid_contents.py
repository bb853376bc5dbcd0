"""A grid of answers: questions down, documents, issuers or periods across."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date
from itertools import permutations
from typing import Literal

from clairfin.exports.kinds import REVIEW_MARK
from clairfin.exports.signal import Signal, risk_signal
from clairfin.finance.figures import find_figures, parse_figure
from clairfin.finance.quantities import Quantity, convert, format_quantity, unit_name
from clairfin.finance.units import RATE_SCALES, common_currency, same_currency
from clairfin.state.answer import Answer, ClaimResult
from clairfin.state.evidence import Citation
from clairfin.state.ledger import Result

# A year counted in weeks ends a few days from the month's end, and is the same period.
SAME_END_DAYS = 7
_COINS = ("cent", "pence")

By = Literal["file", "issuer", "period"]
Review = Literal["", "accepted", "picked", "typed", "cleared"]
REVIEWS: dict[Review, str] = {
    "": "",
    "accepted": f"Accepted {REVIEW_MARK}",
    "picked": f"Picked {REVIEW_MARK}",
    "typed": f"Typed {REVIEW_MARK}, not from the report",
    "cleared": f"Cleared {REVIEW_MARK}",
}
CLEARED = "The reviewer left it empty."


@dataclass(frozen=True)
class GridCell:
    answer: Answer
    reason: str = ""
    """Why the cell is empty."""
    quantity: Quantity | None = None
    """Its one figure, in the scale of its row. None for an answer in words or with several figures."""
    review: Review = ""
    typed: str = ""
    """What a reviewer typed in place of the answer. Nothing is cited for it."""

    @classmethod
    def of(cls, answer: Answer) -> "GridCell":
        if answer.abstained:
            return cls(answer, " ".join(claim.reason or "" for claim in answer.claims))
        result = cls(answer).result
        # A bound or a range is no number to calculate with, so it stays in words.
        hedge = result and result.quantity and result.quantity.hedge
        return cls(answer, quantity=result.quantity if result and (not hedge or hedge.approximate) else None)

    def replaced(self, typed: str) -> "GridCell":
        """With a reviewer's own figure or words, or with nothing."""
        if not (typed := " ".join(typed.split())):
            return GridCell(self.answer, CLEARED, review="cleared")
        figure, bare = parse_figure(typed), typed.strip("()+")
        # A report's cell may have marks around its figure. A reviewer means them, so "~5" stays in words.
        is_plain = bare.isdecimal() or any(each.end - each.start == len(bare) for each in find_figures(bare))
        quantity = Quantity(figure.value, figure.unit) if figure and is_plain else None
        return GridCell(self.answer, quantity=quantity, review="typed", typed=typed)

    @property
    def _claims(self) -> list[ClaimResult]:
        """Those that stand behind what it shows."""
        return [] if self.reason or self.typed else self.answer.claims

    @property
    def risk(self) -> float | None:
        """None for an empty cell, and for a reviewer's figure, which was not audited."""
        return self.answer.risk if self._claims and self.review != "picked" else None

    @property
    def signal(self) -> Signal | None:
        return None if self.risk is None else risk_signal(self.risk, self.answer.risk_calibrated)

    @property
    def reviewed(self) -> str:
        return REVIEWS[self.review]

    @property
    def result(self) -> Result | None:
        argument = self._claims[0].trial.argument if len(self._claims) == 1 else None
        if argument is None or argument.draft.approach.form != "figure":
            return None
        return argument.results[0] if len(argument.results) == 1 else None

    @property
    def value(self) -> float | None:
        return float(self.quantity.value) if self.quantity else None

    @property
    def unit(self) -> str:
        return unit_name(self.quantity.unit).removeprefix("no unit") if self.quantity else ""

    @property
    def currency(self) -> str:
        return self.quantity.unit.currency if self.quantity else ""

    @property
    def text(self) -> str:
        if self.reason:
            return ""
        return format_quantity(self.quantity) if self.quantity else self.typed or self.answer.short_answer

    @property
    def citations(self) -> list[Citation]:
        return list({each.id: each for claim in self._claims for each in claim.citations}.values())

    @property
    def period_end(self) -> date | None:
        return max((each.period_end for each in self.citations if each.period_end), default=None)

    @property
    def note(self) -> str:
        """Why it is empty, or whatever a reader of the bare figure would miss."""
        if self.reason:
            return self.reason
        quantity = self.quantity
        notes = dict.fromkeys(each.status for each in self.citations if each.status != "actual")
        measured = [f"measured on a chart, ±{quantity.error:.2g}"] if quantity and quantity.error else []
        hedged = [format_quantity(quantity)] if quantity and quantity.hedge else []
        disputed = [
            f"{other.where} gives {format_quantity(other.quantity)}"
            for claim in self._claims
            for other in claim.conflicts
            if other.quantity
        ]
        arguments = (claim.trial.argument for claim in self._claims if claim.passed)
        assumed = [argument.draft.approach.assumption for argument in arguments if argument]
        read_from = dict.fromkeys(
            f"{' and '.join(grounds.parts)} read from “{grounds.words}”"
            for each in self.citations
            for grounds in each.grounds
            if grounds.parts
        )
        cautions = (claim.caution for claim in self._claims)
        return "; ".join(
            filter(None, [*cautions, *hedged, *notes, *measured, *read_from, *disputed, *assumed])
        )


@dataclass(frozen=True)
class GridRow:
    question: str
    cells: list[GridCell]
    by: By = "file"

    @classmethod
    def of(cls, question: str, cells: list[GridCell], by: By = "file") -> "GridRow":
        """Amounts are put in the row's commonest scale, so that its numbers can be compared."""
        if 2 * sum(cell.quantity is not None for cell in cells) > sum(not cell.reason for cell in cells):
            cells = [_without_words(cell) for cell in cells]
        scales = Counter(cell.quantity.unit.scale for cell in cells if cell.quantity and _is_amount(cell))
        scale = max(scales, key=scales.__getitem__, default="")
        return cls(question, [_in_scale(cell, scale) for cell in cells], by)

    @property
    def flags(self) -> list[str]:
        named = {cell.currency for cell in self.cells} - {""}
        # "$" is no other currency than the "USD" beside it.
        vague = {a for a, b in permutations(named, 2) if same_currency(a, b) and common_currency(a, b) == b}
        currencies = sorted(named - vague)
        ends = sorted(cell.period_end for cell in self.cells if cell.period_end)
        units = sorted({cell.quantity.unit.scale or "none" for cell in self.cells if cell.quantity})
        flags = [f"Mixed currencies: {', '.join(currencies)}"] if currencies[1:] else []
        if self.by != "period" and ends and (ends[-1] - ends[0]).days > SAME_END_DAYS:
            flags.append(f"Mixed period ends: {ends[0]} to {ends[-1]}")
        return flags + ([f"Mixed scales: {', '.join(units)}"] if units[1:] else [])


def _without_words(cell: GridCell) -> GridCell:
    """Where most documents give a figure, a quotation is no answer."""
    arguments = [claim.trial.argument for claim in cell.answer.claims if claim.passed]
    if cell.reason or cell.review or any(argument and argument.results for argument in arguments):
        return cell
    return replace(cell, reason=f"No figure was established. {cell.answer.answer}")


def _is_amount(cell: GridCell) -> bool:
    """A figure with no scale may be a ratio, or have one that its page does not state."""
    return cell.quantity is not None and cell.quantity.unit.scale not in ("", *RATE_SCALES, *_COINS)


def _in_scale(cell: GridCell, scale: str) -> GridCell:
    return (
        replace(cell, quantity=convert(cell.quantity, scale)) if cell.quantity and _is_amount(cell) else cell
    )


@dataclass(frozen=True)
class GridContents:
    columns: list[str]
    rows: list[GridRow]
