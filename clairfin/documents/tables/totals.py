"""Finds the lines that other lines add up to. A total that holds confirms a reading."""

import re
from dataclasses import dataclass

from clairfin.documents.tables.body_lines import INDENT_STEP, Line
from clairfin.documents.tables.phrases import TOTAL
from clairfin.finance.period_parser import is_a_date
from clairfin.finance.units import RATE_SCALES

_MAX_PARTS = 40
_MAX_TERMS = 8
_MAX_COLUMNS = 6
_NUMBERED = re.compile(r"\(?\w{1,3}[.)]\s")
_AGREEING_SHARE = 0.6
"""Columns of rates and averages do not add up, so not every column has to."""
_ROUNDING_SHARE = 0.01
"""Rounding may explain a gap of no more than this share of a total."""
_TELLING_STEPS = 200
"""A sum smaller than this many of its last digits could hold by chance in a single column."""


@dataclass(slots=True)
class _Amounts:
    line: Line
    values: list[float]
    steps: list[float]
    """The worth of each value's last printed digit."""


def find_totals(lines: list[Line]) -> None:
    """Fills in each line's `parts`, `summed` and `closes`."""
    # In a long series of dates, a sum that holds does so by chance.
    dates = len(lines) > _MAX_PARTS and sum(is_a_date(line.label) for line in lines) > _MAX_PARTS
    rows = _amounts([line for line in lines if not is_a_date(line.label)] if dates else lines)
    _collapse(rows, downwards=True)
    _collapse([row for row in reversed(rows) if not row.line.closes], downwards=False)


def _amounts(lines: list[Line]) -> list[_Amounts]:
    lines = [line for line in lines if not line.aside]
    figures = [{e.first: e.figure for e in line.values if e.figure} for line in lines]
    plain = {c for row in figures for c, figure in row.items() if figure.unit.scale not in RATE_SCALES}
    columns = sorted(plain or {column for row in figures for column in row})[:_MAX_COLUMNS]
    rows = []
    for line, row in zip(lines, figures, strict=True):
        if any(column in row for column in columns):
            values = [float(row[c].value) if c in row else 0.0 for c in columns]
            steps = [10.0 ** int(row[c].value.as_tuple().exponent) if c in row else 0.0 for c in columns]
            rows.append(_Amounts(line, values, steps))
    return rows


def _collapse(rows: list[_Amounts], *, downwards: bool) -> None:
    """Walks the rows, and lets each total stand in for its parts from then on."""
    open_rows: list[_Amounts] = []
    for row in rows:
        count = _parts_of(row, open_rows) if downwards or (open_rows and _heads(row, open_rows[-1])) else 0
        if count:
            row.line.parts = [part.line for part in open_rows[-count:]]
        elif downwards:
            count = _terms_of(row, open_rows)
        if count:
            row.line.closes, row.line.since = downwards, open_rows[-count].line.index
            for member in (row, *open_rows[-count:]):
                member.line.summed = True
            del open_rows[-count:]
        open_rows.append(row)


def _parts_of(total: _Amounts, open_rows: list[_Amounts]) -> int:
    """How many of the nearest open rows add up to this one."""
    sums = [0.0] * len(total.values)
    for count, part in enumerate(reversed(open_rows[-_MAX_PARTS:]), 1):
        sums = [a + b for a, b in zip(sums, part.values, strict=True)]
        if count > 1 and _holds(total, sums, count):
            return count
    return 0


def _terms_of(rest: _Amounts, open_rows: list[_Amounts]) -> int:
    """How many of the nearest open rows give this one, as the first of them less the others."""
    taken = [0.0] * len(rest.values)
    for count, term in enumerate(reversed(open_rows[-_MAX_TERMS:]), 1):
        if count > 1 and _holds(rest, [a - b for a, b in zip(term.values, taken, strict=True)], count):
            # The same arithmetic holds for a total that stands over its parts.
            return 0 if _heads(term, rest) and _heads(term, open_rows[-1]) else count
        taken = [a + b for a, b in zip(taken, term.values, strict=True)]
    return 0


def _heads(total: _Amounts, part: _Amounts) -> bool:
    """Whether a row is set as a total over another."""
    above, below = total.line, part.line
    if below.indent > above.indent + INDENT_STEP or (above.bold and not below.bold):
        return True
    if above.label.isupper() and not below.label.isupper():
        return True
    numbered = _NUMBERED.match(above.label) and above.bold == below.bold
    return bool(numbered or (TOTAL.search(above.label) and not above.parts)) and not below.bold


def _holds(total: _Amounts, sums: list[float], count: int) -> bool:
    agreeing = printed = 0
    telling = 1.0
    for value, step, added in zip(total.values, total.steps, sums, strict=True):
        if value:
            printed += 1
            gap = abs(value - added)
            if gap < step / 10 or (gap <= step * (count + 1) / 2 and gap <= abs(value) * _ROUNDING_SHARE):
                agreeing += 1
                telling *= abs(value) / max(step, 4 * gap)
    if not agreeing or agreeing < printed * _AGREEING_SHARE:
        return False
    return telling >= _TELLING_STEPS or not total.line.label or bool(TOTAL.search(total.line.label))
