"""Joins the lines of a table's body into rows, since a label or a cell may wrap."""

import re
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from statistics import median

from clairfin.documents.pdf.tables.columns import Column, columns_under
from clairfin.documents.pdf.tables.lines import Line, gap_between, line_of
from clairfin.documents.pdf.tables.phrases import Phrase
from clairfin.documents.pdf.tables.rules import Ruling

# In ems.
MAX_LEADING = 0.75
OVERLAPPING = -0.2
TIGHTER = 0.18
MAX_PADDING = 2.0

MIN_WRAPPED_LENGTH = 5
_FIGURE_END = re.compile(r"[.,]?\d{1,2}")
DIVIDED_SHARE = 0.75
_UNFINISHED = re.compile(
    r"(?:[,&/(–-]|\b(?:and|or|of|to|for|in|on|by|from|with|the|at|a|an|per|under|before|after|as|not))$",
)
_OWN_ROW = re.compile(r"(?:of which|o/w|\(?[a-z]{1,3}[.)] |[-–•] |\(?\d{1,2}[.)] |Total\b)")


@dataclass(slots=True)
class _Setting:
    """How a table sets its rows apart."""

    columns: list[Column]
    ruling: Ruling
    divided: bool
    """Whether rules or shading part nearly all its rows."""
    row_gap: float
    label_right: float
    values_left: float


def join_rows(lines: list[Line], columns: list[Column], ruling: Ruling) -> list[list[Line]]:
    """Each row has at most one line of figures. The likeliest joins are made first."""
    if all(line.values and line.values[0] is not line.phrases[0] for line in lines):
        return _with_asides_unlabelled([[line] for line in lines])
    setting = _setting(lines, columns, ruling)
    strengths = [_bond(upper, lower, setting) for upper, lower in pairwise(lines)]
    rows = [[line] for line in lines]
    for index in sorted(range(len(strengths)), key=lambda at: -strengths[at]):
        upper, lower = rows[index], rows[index + 1]
        if strengths[index] > 0 and not (_has_values(upper) and _has_values(lower)):
            upper += lower
            rows = [upper if row is lower else row for row in rows]
    distinct = [row for index, row in enumerate(rows) if not index or row is not rows[index - 1]]
    return _with_asides_unlabelled(_with_figures_mended(distinct, setting))


def _with_figures_mended(rows: list[list[Line]], setting: _Setting) -> list[list[Line]]:
    """A figure too wide for its box wraps, and leaves its last digits on a line of their own."""
    mended = rows[:1]
    for row in rows[1:]:
        upper = next((line for line in mended[-1] if line.values), None)
        lower = next((line for line in row if line.values), None)
        if (
            upper
            and lower
            and setting.ruling.upright
            and all(_ends_figure(v, upper, lower, setting) for v in lower.values)
        ):
            mended[-1] = mended[-1] + row
        else:
            mended.append(row)
    return mended


def _ends_figure(tail: Phrase, upper: Line, lower: Line, setting: _Setting) -> bool:
    head = next(
        (value for value in upper.values if value.left < tail.right and tail.left < value.right), None
    )
    if head is None or not _FIGURE_END.fullmatch(tail.text) or len(head.text) < MIN_WRAPPED_LENGTH:
        return False
    walls = setting.ruling.walls(head.middle)
    left = max((wall for wall in walls if wall < head.centre), default=-inf)
    right = min((wall for wall in walls if wall > head.centre), default=inf)
    full = (right - left) - (head.right - head.left) < MAX_PADDING * head.size
    close = gap_between(upper, lower) < MAX_LEADING and not divided(upper, lower, tail.centre, setting.ruling)
    return full and close and len(lower.values) < len(upper.values)


def _with_asides_unlabelled(rows: list[list[Line]]) -> list[list[Line]]:
    """Words beside a line of bracketed growth rates finish the label of the amounts above."""
    for upper, lower in pairwise(rows):
        at = next((at for at, line in enumerate(lower) if line.values), None)
        if at is None or not all(value.text[0] in "([" for value in lower[at].values):
            continue
        line = lower[at]
        signed = any(value.text[1] in "+-" for value in line.values)
        if signed and _has_values(upper) and line.phrases[0].kind == "text" and not _signed(upper):
            upper += [*lower[:at], line_of(line.phrases[:1]), *lower[at + 1 :]]
            lower[:] = [line_of(line.phrases[1:])]
        elif signed and _has_values(upper) and len(lower) > 1:
            upper += [other for other in lower if other is not line]
            lower[:] = [line]
    return rows


def _signed(row: list[Line]) -> bool:
    return all(value.text[0] in "([" for line in row for value in line.values)


def _has_values(row: list[Line]) -> bool:
    return any(line.values for line in row)


def _setting(lines: list[Line], columns: list[Column], ruling: Ruling) -> _Setting:
    values_left = next((column.outer_left for column in columns[1:] if column.numeric), columns[-1].left)
    filled = [line for line in lines if line.values]
    pairs = list(pairwise(filled))[:12]
    x = columns[0].left + 2
    parted = sum(divided(upper, lower, x, ruling) for upper, lower in pairs)
    gaps = [gap_between(upper, lower) for upper, lower in pairwise(lines) if upper.values and lower.values]
    ends = [p.right for line in lines for p in line.phrases if p.kind == "text" and p.right < values_left]
    is_divided = len(pairs) >= 2 and parted >= DIVIDED_SHARE * len(pairs)
    return _Setting(
        columns, ruling, is_divided, median(gaps) if gaps else 0.0, max(ends, default=0.0), values_left
    )


def divided(upper: Line, lower: Line, x: float, ruling: Ruling) -> bool:
    """Whether a rule or a change of shade comes between two lines at that distance from the left."""
    if ruling.across(x, upper.middle, lower.middle):
        return True
    return ruling.shade(x, upper.middle)[1] != ruling.shade(x, lower.middle)[1]


def _label(line: Line, setting: _Setting) -> Phrase | None:
    """The last words before the figures. Any before them are a code or an outer label."""
    labels = [p for p in line.phrases if p.kind in ("text", "year") and p.left < setting.values_left - p.size]
    return labels[0] if labels else None


def _bond(upper: Line, lower: Line, setting: _Setting) -> float:
    """Above zero when two lines seem to be of one row. The higher, the surer."""
    if upper.values and lower.values:
        return 0
    gap = gap_between(upper, lower)
    first, second = _label(upper, setting), _label(lower, setting)
    wordy = lower if upper.values else upper
    if gap > (2 * MAX_LEADING if setting.divided else MAX_LEADING):
        return 0
    if divided(upper, lower, wordy.phrases[0].left + 2, setting.ruling):
        return 0
    if gap < OVERLAPPING:
        return 9 - gap
    if first is None or second is None:
        return _bond_without_label(upper, lower, first, setting) - gap
    if columns_under(first, setting.columns)[0] != columns_under(second, setting.columns)[0]:
        return _bond_across_columns(upper, lower, second, setting) - gap
    strength = _label_bond(first, second, gap, bool(upper.values), setting)
    return strength - gap / 10 if strength > 0 else 0


def _bond_without_label(upper: Line, lower: Line, first: Phrase | None, setting: _Setting) -> float:
    if first is not None and lower.values:
        return 0 if first.text.endswith(":") and len(upper.phrases) == 1 else 3
    wordy = upper if first is None and not upper.values else lower
    if upper.values and first is None and _label(lower, setting):
        return 2 if setting.divided or lower.phrases[0].text[0].islower() else 0
    # Words among the figures are a band, such as a unit or a year, unless they go on from a cell of words.
    in_words = all(not setting.columns[columns_under(p, setting.columns)[0]].numeric for p in wordy.phrases)
    if not in_words:
        return 0
    return 3 if wordy is lower else 2


def _bond_across_columns(upper: Line, lower: Line, second: Phrase, setting: _Setting) -> float:
    column = columns_under(second, setting.columns)
    goes_on = not lower.values and any(columns_under(p, setting.columns) == column for p in upper.phrases)
    return 3 if goes_on and not second.bold and not second.text.endswith(":") else 0


def _label_bond(first: Phrase, second: Phrase, gap: float, figures_first: bool, setting: _Setting) -> float:
    if first.text.endswith(":") or _OWN_ROW.match(second.text):
        return 0
    unclosed = first.text.count("(") > first.text.count(")")
    lower_case = second.text[0].islower()
    if unclosed or (lower_case and (first.text[0].isupper() or not figures_first or gap < setting.row_gap)):
        return 6 + bool(_UNFINISHED.search(first.text))
    if _UNFINISHED.search(first.text) and not first.text.endswith((" -", "–")):
        return 5
    if first.bold != second.bold or abs(first.size - second.size) > 0.1 * first.size:
        return 0
    room = max(setting.label_right, first.right) - first.right
    full = room < second.words[0].right - second.words[0].left + first.size
    if setting.divided and gap < MAX_LEADING and (full or gap < setting.row_gap - TIGHTER or figures_first):
        return 4
    if gap < setting.row_gap - TIGHTER and (full or not figures_first or second.text[0] == "("):
        return 3
    if figures_first:
        return 2 if second.text[0] == "(" and second.left >= first.left - 1 else 0
    crowded = setting.values_left - first.right < 10 * first.size or len(first.words) > 6
    return 1 if full and crowded and second.left >= first.left - 1 and len(first.words) > 3 else 0
