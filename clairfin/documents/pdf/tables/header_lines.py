"""Finds the lines that head a table's columns."""

import re

from clairfin.documents.pdf.tables.cell_phrases import Phrase, wrapped_phrase
from clairfin.documents.pdf.tables.column_edges import Column, is_band
from clairfin.documents.pdf.tables.phrase_lines import Line, gap_between, line_of
from clairfin.documents.pdf.tables.rules import Ruling
from clairfin.finance.period_parser import find_periods
from clairfin.finance.units import find_unit

# In ems.
MAX_GAP_TO_BODY = 3.5
MAX_GAP_IF_ALIGNED = 7.0
"""A line with a phrase over nearly every column is a header from further off."""
MAX_GAP_IN_HEADER = 1.7
CENTRED = 1.5
MASTHEAD_GAP = 0.9
STAGGERED = -0.2

MAX_LEADING_SECTIONS = 6
MAX_HEADER_LINES = 14
MAX_HEADER_WORDS = 12
MIN_PROSE_WORDS = 8
MIN_CLAUSE_WORDS = 5
_SENTENCE_END = re.compile(r"(?:[a-z]{5}|\d\d| [a-z]+ \w{4,})\.$")
_RUNS_ON = re.compile(r"^[a-z].*:$|(?:[a-z]{4}|[A-Z]s|\d\))\. (?:Th[a-z]+|In|It|We|As) [a-z]")
_TITLE = re.compile(
    r"(?:Text )?(?:Table|Annex|Appendix|Schedule|Statement|Exhibit)\W{1,3}[A-Z]?[\dIVX]", re.I
)
_MEASURE = re.compile(
    r"\d{1,3}(?:\.\d+)?%? (?:to|and|[-–]) \d.*|\d+\.\d+(?: \w+|% /.*)|"
    r"[$€£]\s?[1-9].*(?:llion|bn)|[Ff]lat|[Nn]one|[Vv]arious"
)
_ENDED = re.compile(r"\bend(?:ed|ing)\b", re.IGNORECASE)
_ASIDE = re.compile(r"\(?(?:unaudited|audited|continued|concluded|contd\W*)\)?", re.IGNORECASE)


def find_header(lines: list[Line], first: int, floor: int, columns: list[Column], ruling: Ruling) -> range:
    """The header's lines. Those from its end to `first`, the first row of figures, belong to the body.

    No line before `floor` is free to take.
    """
    edge = stub_edge(columns)
    end = _header_end(lines, first, floor, columns, ruling)
    if end is None:
        return range(0)
    start = end - 1
    at = start - 1
    while at >= floor and end - at <= MAX_HEADER_LINES:
        line, below = lines[at], lines[at + 1]
        usual = MAX_GAP_IN_HEADER * (1.6 if len(line.phrases) > 1 else 1)
        if gap_between(line, below) > (MAX_GAP_IF_ALIGNED if _is_years(line) else usual):
            break
        if _TITLE.match(line.phrases[0].text) or _is_prose(line) or _is_masthead(line, below, edge):
            break
        if line.right <= edge:
            if start - at > 2 or gap_between(line, lines[start]) > MAX_GAP_IN_HEADER / 2:
                break
            if gap_between(line, below) < 0 or _boxed_with(line, lines[start], ruling):
                start = at
        elif (_heads(line, columns, ruling) or _begins_header(line, below, edge)) and not _over_top_rule(
            line, lines[start], columns, ruling
        ):
            start = at
        else:
            break
        at -= 1
    while end < first and (
        gap_between(lines[end - 1], lines[end]) < -0.1 or _boxed_with(lines[end - 1], lines[end], ruling)
    ):
        end += 1
    return range(start, end)


def _in_line(line: Line, columns: list[Column]) -> bool:
    numeric = [column for column in columns if column.numeric]
    over = [[c for c in numeric if c.overlap(p.left, p.right) > -p.size] for p in line.phrases]
    return not line.values and sum(len(under) == 1 for under in over) >= max(2, len(numeric) - 1)


def _is_years(line: Line) -> bool:
    """Whether all but its first phrase, which may be over the labels, are years."""
    years = sum(phrase.kind == "year" for phrase in line.phrases)
    return years >= max(2, len(line.phrases) - 1)


def with_asides_unwrapped(lines: list[Line]) -> list[Line]:
    """A unit line that wraps inside its brackets is one phrase."""
    kept = lines[:1]
    for line in lines[1:]:
        head, tail = kept[-1].phrases[0], line.phrases[0]
        open_bracket = head.text[0] == "(" and ")" not in head.text and tail.text[-1] == ")"
        alone = len(kept[-1].phrases) == len(line.phrases) == 1
        if open_bracket and alone and gap_between(kept[-1], line) < MASTHEAD_GAP and is_aside(head):
            kept[-1] = line_of([wrapped_phrase(head.words + tail.words)])
        else:
            kept.append(line)
    return kept


def _is_masthead(line: Line, below: Line, edge: float) -> bool:
    """A title at the left and the issuer's name at the right, set apart from the header."""
    if len(line.phrases) != 2 or line.phrases[0].right > edge or gap_between(line, below) < MASTHEAD_GAP:
        return False
    return all(len(p.words) > 2 and not find_periods(p.text) and not is_aside(p) for p in line.phrases)


def _is_prose(line: Line) -> bool:
    """A line of running text, which in two columns has a gap as a header does."""
    return not _is_years(line) and any(
        (len(phrase.words) > 1 and _SENTENCE_END.search(phrase.text))
        or (len(phrase.words) >= MIN_CLAUSE_WORDS and _RUNS_ON.search(phrase.text))
        or (sum(word.text.islower() for word in phrase.words) >= MIN_PROSE_WORDS and phrase.text[0] != "(")
        for phrase in line.phrases
        if not phrase.bold and not is_aside(phrase)
    )


def _begins_header(line: Line, below: Line, edge: float) -> bool:
    """A few words set just over one column's header, though they may also be centred like a title."""
    phrase = line.phrases[0]
    if len(line.phrases) > 1 or len(phrase.words) > 3 or phrase.centre < edge or is_aside(phrase):
        return False
    if len(below.phrases) > 2 and gap_between(line, below) < STAGGERED:
        return True
    over = [p for p in below.phrases if abs(p.centre - phrase.centre) < p.size / 2 and p.kind == "text"]
    return bool(over) and over[0].bold == phrase.bold and gap_between(line, below) < 0.4


def stub_edge(columns: list[Column]) -> float:
    """Words that end before this are over the labels."""
    if len(columns) < 2 or (columns[0].numeric and all(column.numeric for column in columns)):
        return columns[0].left - 1
    return max(columns[0].right, columns[1].outer_left - 1)


def _header_end(
    lines: list[Line], first: int, floor: int, columns: list[Column], ruling: Ruling
) -> int | None:
    """Passes over the section rows and bands that come before the first figures."""
    edge = stub_edge(columns)
    band = None
    for at in range(first - 1, max(floor, first - MAX_LEADING_SECTIONS - 1) - 1, -1):
        line = lines[at]
        if gap_between(line, lines[at + 1]) > (
            MAX_GAP_IF_ALIGNED if _in_line(line, columns) else MAX_GAP_TO_BODY
        ):
            break
        alone = len(line.phrases) == 1
        if line.right <= edge or (alone and line.left < columns[0].right and len(columns) > 2):
            if _TITLE.match(line.text) or (
                len(line.phrases[0].words) > MAX_HEADER_WORDS and line.text[-1] == "."
            ):
                break
            continue
        if gap_between(line, lines[at + 1]) < -0.2 and at + 1 == first:
            continue
        if _is_row_of_words(line, edge):
            continue
        if alone and at > floor and _ends_staggered_header(lines[at - 1], line, columns, ruling):
            return at + 1
        if (
            alone
            and is_aside(line.phrases[0])
            and not is_band(line.phrases[0], columns)
            and _under_header(lines, at, floor)
        ):
            return at + 1
        if (
            band is None
            and (len(columns) > 2 or (is_aside(line.phrases[-1]) and alone))
            and (alone or _unit_band(line, edge))
        ):
            band = at
        elif _heads(line, columns, ruling) and (
            band is None or len(columns) == 2 or not (alone or _unit_band(line, edge))
        ):
            return at + 1
        elif not (alone and line.left < columns[0].right):
            break
    return band + 1 if band is not None and _heads(lines[band], columns, ruling) else None


def _ends_staggered_header(upper: Line, line: Line, columns: list[Column], ruling: Ruling) -> bool:
    """A header that wraps, among others centred in the height of their row, ends half a line below them."""
    return len(upper.phrases) > 2 and gap_between(upper, line) < STAGGERED and _heads(upper, columns, ruling)


def _is_row_of_words(line: Line, edge: float) -> bool:
    """A row of ranges or measures, such as "1 to 5" or "4.6 years", and not of dates."""
    over = [phrase.text for phrase in line.phrases if phrase.right > edge]
    return len(over) < len(line.phrases) and all(_MEASURE.fullmatch(text) for text in over)


def _under_header(lines: list[Line], at: int, floor: int) -> bool:
    return (
        at > floor
        and len(lines[at - 1].phrases) > 1
        and gap_between(lines[at - 1], lines[at]) < MAX_GAP_IN_HEADER
    )


def _unit_band(line: Line, edge: float) -> bool:
    """A section's label with its unit printed across the columns."""
    return len(line.phrases) == 2 and line.phrases[0].right <= edge and line.phrases[1].text[0] == "("


def _heads(line: Line, columns: list[Column], ruling: Ruling) -> bool:
    edge = stub_edge(columns)
    first = line.phrases[0]
    over = [phrase for phrase in line.phrases if phrase.right > edge]
    if not over or _is_prose(line) or (first.kind == "figure" and len(line.phrases) == 1):
        return False
    if (
        _TITLE.match(first.text)
        or _TITLE.match(line.phrases[-1].text)
        or line.left > columns[-1].right + 3 * line.size
    ):
        return False
    if len(over) > 1:
        return len(over[0].words) <= MAX_HEADER_WORDS or over[0].left > columns[0].right
    phrase = over[0]
    if phrase.left < (columns[0].left + min(edge, columns[0].right)) / 2 and len(columns) > 1:
        return False
    if phrase is not first or _underlined_as_header(phrase, columns, ruling):
        return True
    if (
        len(phrase.words) > MAX_HEADER_WORDS
        or is_aside(phrase)
        or phrase.left < columns[0].right - 3 * phrase.size
    ):
        return False
    centred = abs(phrase.centre - (columns[0].left + columns[-1].right) / 2) < CENTRED * phrase.size
    return not centred or (phrase.left > columns[0].right and _enclosed(phrase, ruling))


def is_aside(phrase: Phrase) -> bool:
    """A unit or a remark on the whole table, which may be printed over any of its columns."""
    if _ASIDE.fullmatch(phrase.text):
        return True
    stated = phrase.text[0] in "([" or phrase.text.lower().startswith(("in ", "amounts in", "figures in"))
    return stated and find_unit(phrase.text) is not None and not find_periods(phrase.text)


def _underlined_as_header(phrase: Phrase, columns: list[Column], ruling: Ruling) -> bool:
    rules = ruling.across(phrase.centre, phrase.middle, phrase.bottom + 0.7 * phrase.size)
    return any(
        rule.start > columns[0].right - phrase.size and rule.end - rule.start > phrase.right - phrase.left + 2
        for rule in rules
    )


def _enclosed(phrase: Phrase, ruling: Ruling) -> bool:
    return bool(ruling.across(phrase.centre, phrase.top - phrase.size, phrase.middle))


def _boxed_with(upper: Line, lower: Line, ruling: Ruling) -> bool:
    """Whether two lines share a row of ruled boxes."""
    walls = ruling.walls(upper.middle)
    if len(walls) < 3 or walls != ruling.walls(lower.middle):
        return False
    x = min(upper.left, lower.left) + 1
    return gap_between(upper, lower) < 0.6 and not ruling.across(x, upper.middle, lower.middle)


def _over_top_rule(line: Line, top: Line, columns: list[Column], ruling: Ruling) -> bool:
    """A lone phrase outside the rule that runs over the whole header is a title."""
    if len(line.phrases) > 1:
        return False
    rules = ruling.across(columns[0].left + 2, line.middle, top.middle)
    if not any(rule.end > columns[-1].left for rule in rules):
        return False
    inside = ruling.across(line.phrases[0].centre, line.top - 1.2 * line.size, line.middle)
    return not inside and not (
        line.left > columns[0].right and (find_periods(line.text) or _ENDED.search(line.text))
    )
