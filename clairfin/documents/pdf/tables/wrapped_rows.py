"""Joins the lines of a table's body into rows, since a label or a cell may wrap."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from clairfin.documents.pdf.tables.cell_phrases import Phrase
from clairfin.documents.pdf.tables.column_edges import Column, columns_under
from clairfin.documents.pdf.tables.phrase_lines import Line, gap_between, line_of
from clairfin.documents.pdf.tables.rules import Ruling
from clairfin.documents.tables.brackets import RATE_LABEL

# In ems.
MAX_LEADING = 0.75
OVERLAPPING = -0.2
TIGHTER = 0.18

DIVIDED_SHARE = 0.75
SAMPLED_ROWS = 12
_GOES_ON = re.compile(
    r"(?:OF|AND|FOR|TO|&) |\((?![a-z]{1,3}\) |\d|[Ll]oss|[Ii]ncrease|[Dd]ecrease|[A-Za-z]+\)[ /]\w)"
)
_UNFINISHED = re.compile(
    r"(?:[,;&/(–-]|\b(?:and|or|of|to|for|in|on|by|from|with|the|at|a|an|per|under|before|after|as|not))$",
)
_FIGURE_IN_LABEL = re.compile(r"\$ ?\d|(?!19|20)\d[\d,.]* (?:shares|million|and)\b")
_ENDS_IN_UNIT = re.compile(r"\((?:as |in )?(?:%|per ?cent)[^()]*\)$", re.IGNORECASE)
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
    coded: bool
    """Whether each row starts with a code or a serial number."""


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
    return _with_asides_unlabelled(distinct)


def _with_asides_unlabelled(rows: list[list[Line]]) -> list[list[Line]]:
    """Words beside a line of bracketed growth rates finish the label of the amounts above."""
    for upper, lower in pairwise(rows):
        at = next((at for at, line in enumerate(lower) if line.values), None)
        if at is None or not all(value.text[0] in "([{" for value in lower[at].values):
            continue
        line = lower[at]
        signed = any(value.text[1] in "+-" or value.text[0] in "[{" for value in line.values)
        if RATE_LABEL.match(lower[0].phrases[0].text):
            continue  # It says what the bracketed figures are.
        if signed and _has_values(upper) and line.phrases[0].kind == "text" and not _signed(upper):
            upper += [*lower[:at], line_of(line.phrases[:1]), *lower[at + 1 :]]
            lower[:] = [line_of(line.phrases[1:])]
        elif signed and _has_values(upper) and len(lower) > 1:
            upper += [other for other in lower if other is not line]
            lower[:] = [line]
    return rows


def _signed(row: list[Line]) -> bool:
    return all(value.text[0] in "([{" for line in row for value in line.values)


def _has_values(row: list[Line]) -> bool:
    return any(line.values for line in row)


def _setting(lines: list[Line], columns: list[Column], ruling: Ruling) -> _Setting:
    values_left = next((column.outer_left for column in columns[1:] if column.numeric), columns[-1].left)
    filled = [line for line in lines if line.values]
    pairs = list(pairwise(filled))[:SAMPLED_ROWS]
    parted = sum(divided(upper, lower, columns[0].left + 2, ruling) for upper, lower in pairs)
    gaps = [gap_between(upper, lower) for upper, lower in pairwise(lines) if lower.values and upper.values]
    gaps = gaps or [max((gap_between(upper, lower) for upper, lower in pairwise(lines)), default=0.0)]
    ends = [p.right for line in lines for p in line.phrases if p.kind == "text" and p.right < values_left]
    codes = sum(len(p.words) == 1 and p.text[-1].isdigit() for p in columns[0].members.values())
    return _Setting(
        columns,
        ruling,
        divided=len(pairs) >= 2 and parted >= DIVIDED_SHARE * len(pairs),
        row_gap=median(gaps),
        label_right=max(ends, default=0.0),
        values_left=values_left,
        coded=len(columns) > 2 and not columns[1].numeric and codes >= DIVIDED_SHARE * len(filled),
    )


def divided(upper: Line, lower: Line, x: float, ruling: Ruling) -> bool:
    """Whether a rule or a change of shade comes between two lines at that distance from the left."""
    if ruling.across(x, upper.middle, lower.middle):
        return True
    return ruling.shade(x, upper.middle) != ruling.shade(x, lower.middle)


def _label(line: Line, setting: _Setting) -> Phrase | None:
    """Its first words, or those after its code."""
    labels = [p for p in line.phrases if p.kind in ("text", "year") and p.left < setting.values_left - p.size]
    return labels[-setting.coded] if labels else None


def _bond(upper: Line, lower: Line, setting: _Setting) -> float:
    """Above zero when two lines seem to be of one row. Higher is surer: the numbers only rank the signs."""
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
    if first and second and _fill_one_column(upper, lower, setting):
        return 0
    if first is None or second is None:
        return _bond_without_label(upper, lower, first, setting) - gap
    if columns_under(first, setting.columns)[0] != columns_under(second, setting.columns)[0]:
        return _bond_across_columns(upper, lower, second, setting) - gap
    strength = _label_bond(first, second, gap, bool(upper.values), setting)
    return strength - gap / 10 if strength > 0 else 0


def _fill_one_column(upper: Line, lower: Line, setting: _Setting) -> bool:
    """A word in place of a figure, such as "Flat", still makes its line a row."""
    wordy, other = (lower, upper) if upper.values else (upper, lower)
    cells = [phrase for phrase in wordy.phrases[1:] if phrase.left > setting.values_left - 2 * phrase.size]
    places = {columns_under(phrase, setting.columns).start for phrase in cells}
    return any(setting.columns[at].numeric for at in places) and other.right > setting.values_left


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
    """By the wording of two lines of labels."""
    if not figures_first and len(first.words) > 6 and _FIGURE_IN_LABEL.match(second.text):
        return 5
    if first.text.endswith(":") or _OWN_ROW.match(second.text):
        return 0
    unfinished = bool(_UNFINISHED.search(first.text)) and not first.text.endswith((" -", "–"))
    lower_case = second.text[0].islower() and (
        first.text[0].isupper() or not figures_first or gap < setting.row_gap
    )
    if lower_case or first.text.count("(") > first.text.count(")"):
        return 6 + unfinished
    if unfinished:
        return 5
    if _GOES_ON.match(second.text) and second.left >= first.left - 2 * first.size:
        return 4.5
    if first.bold != second.bold or abs(first.size - second.size) > 0.1 * first.size:
        return 0
    return _spacing_bond(first, second, gap, figures_first, setting)


def _spacing_bond(first: Phrase, second: Phrase, gap: float, figures_first: bool, setting: _Setting) -> float:
    """By how they are set. A line is full if the next word would not have fitted on it."""
    room = setting.label_right - first.right
    full = room < second.words[0].right - second.words[0].left + first.size and len(first.words) > 1
    tight = gap < setting.row_gap - TIGHTER
    if setting.divided and gap < MAX_LEADING and (full or tight or figures_first):
        return 4
    if second.text.endswith(":") and figures_first:
        return 0
    if tight and (
        full or figures_first or (len(first.words) > 1 and room < 0.4 * (setting.label_right - first.left))
    ):
        return 3
    if setting.coded and second.left > setting.columns[0].right and gap < setting.row_gap + TIGHTER:
        return 2 if figures_first or not first.bold else 0
    crowded = setting.values_left - first.right < 10 * first.size or len(first.words) > 6
    wraps = full and crowded and second.left >= first.left - 1 and len(first.words) > 3
    return 1 if wraps and not figures_first and not _ENDS_IN_UNIT.search(first.text) else 0
