"""Which rows of a table are headers, and which columns hold its row labels."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise

from clairfin.documents.tables.phrases import is_period, is_serial, is_unit, names_year
from clairfin.documents.tables.sheet import Entry, Row, width_of
from clairfin.finance.units import RATE_SCALES, find_unit

_MAX_HEADER_ROWS = 8
_SEARCHED_ROWS = 40
_MAX_YEAR_GAP = 5
_SPARSE = 0.7
"""A label column with distinct labels on less than this share of the rows needs the next column too."""
_AMOUNT = re.compile(r"\d{3}\.\d|\d,\d{3}|^\(|^[$€£]")
_DATE_LINE = re.compile(r"\b(?:dates?|matur\w+|expir\w+|term|due|year of)\b", re.IGNORECASE)
_COLUMN_NUMBER = re.compile(r"\(?(\d\d?)[a-d]?\)?(?:\s?[=(].*)?")
_MEASURED = re.compile(
    r"[$€£({\[]?\s?\d[\d.,]*\s?%?\s?(?:(?:[-–—]|to)\s?[$€£]?\d[\d.,]*\s?%?)?"
    r"(?:\s?(?:years?|months?|days))?[)}\]]?"
)


@dataclass(slots=True)
class Block:
    """Body rows and the header that they stand under."""

    header: list[Row]
    body: list[Row] = field(default_factory=list)


@dataclass(slots=True)
class Layout:
    labels: int
    """How many columns on the left hold row labels."""
    width: int
    titles: list[str]
    """Lines above the header that were laid out as rows."""
    blocks: list[Block]


def panels_of(rows: list[Row]) -> list[list[Row]]:
    """The grid's rows, cut where a second table starts beside the first."""
    kinds = _column_kinds(rows)
    start = _header_length(rows, 1, None)
    for column in range(2, len(kinds) - 1):
        if (
            kinds[column - 1] == "figure"
            and kinds[column] == "text"
            and _starts_panel(rows, start, column, kinds)
        ):
            left = [[entry for entry in row if entry.first < column] for row in rows]
            right = [
                [replace(e, first=e.first - column, last=e.last - column) for e in row if e.first >= column]
                for row in rows
            ]
            return [[row for row in left if row], *panels_of([row for row in right if row])]
    return [rows]


def _starts_panel(rows: list[Row], start: int, column: int, kinds: list[str]) -> bool:
    def headers(at: int) -> list[Entry]:
        return [entry for row in rows[:start] for entry in row if entry.first <= at <= entry.last]

    words = [e.label for row in rows[start:] for e in row if e.first == column and e.kind == "text"]
    wordy = len({word for word in words if re.search(r"[^\W\d]{3}|[A-Z]\.[A-Z]", word)}) > max(
        1, len(words) * _SPARSE
    )
    if not wordy or "figure" not in kinds[column + 1 :]:
        return False
    # The first table's names may follow a column of ranks.
    own, *first = (
        [entry.label for entry in headers(at) if entry.first == entry.last]
        for at in (column, 0, *(at for at in range(column) if kinds[at] == "text"))
    )
    after = [entry.label for entry in headers(kinds.index("figure", column))]
    return own in first or not own or after == [entry.label for entry in headers(kinds.index("figure"))]


def lay_out(rows: list[Row], stated_header: int | None, *, panel: bool = False) -> Layout:
    """`stated_header` counts the grid's own rows, which may include empty ones."""
    width = width_of(rows)
    stated = None if stated_header is None else sum(row[0].source.row < stated_header for row in rows)
    labels = _label_columns(rows[_header_length(rows, 1, stated) :], width)
    length = _header_length(rows, labels, stated)
    if panel and not length and len(rows[0]) == 1 < len(rows):
        length = 1  # Its name is all the header that it has.

    header = [row for row in rows[:length] if not _numbers_columns(row)]
    unit_lines = [row for row in header if len(row) == 1 and _is_table_unit(row[0])]
    header = [row for row in header if row not in unit_lines]
    titles = []
    while len(header) > 1 and len(header[0]) == 1 and _is_title(header[0][0], labels, width):
        titles.append(header.pop(0)[0].label)
    body = [row for row in rows[length:] if not _numbers_columns(row, labelled=True)]
    titles += [row[0].label for row in unit_lines]
    return Layout(labels, width, titles, _blocks(header, body, labels))


def _is_title(entry: Entry, labels: int, width: int) -> bool:
    return (
        entry.first == 0 and (entry.last < labels or entry.last == width - 1) and not is_period(entry.label)
    )


def _is_table_unit(entry: Entry) -> bool:
    """Alone in its row, a unit is the whole table's. A percent sign over one column is that column's."""
    unit = find_unit(entry.label) if is_unit(entry.label) else None
    if unit is None:
        return False
    for_one_column = entry.first == entry.last and len(entry.label) <= len("(percent)")
    return not (for_one_column and entry.first and (unit.scale in RATE_SCALES or not unit.scale))


def _is_unit_section(row: Row, labels: int) -> bool:
    return len(row) == 2 and row[0].first < labels <= row[1].first and _is_table_unit(row[1])


def values_of(row: Row, labels: int) -> Row:
    return [entry for entry in row if entry.first >= labels]


def _column_kinds(rows: list[Row]) -> list[str]:
    counts: list[Counter[str]] = [Counter() for _ in range(width_of(rows))]
    for row in rows:
        if any(entry.kind == "figure" for entry in row):
            for entry in row:
                counts[entry.first][entry.kind] += 1
    return [
        max(("text", "figure", "year"), key=lambda kind: count[kind] + (kind == "figure") * count["nil"])
        if count
        else "empty"
        for count in counts
    ]


def _label_columns(body: list[Row], width: int) -> int:
    """The first column, and each next one for as long as those before it fail to tell the rows apart."""
    kinds = _column_kinds(body)
    rows = [row for row in body if any(entry.kind == "figure" for entry in row[1:])]
    if kinds[:1] == ["figure"] and "text" not in kinds and all(_AMOUNT.search(row[0].text) for row in rows):
        return 0
    count = 1
    while count < min(width, len(kinds)) - 1 and kinds[count] != "figure" and "figure" in kinds[count:]:
        names = [
            tuple(e.label for e in row if e.first < count and (e.kind == "year" or not is_serial(e.label)))
            for row in rows
        ]
        following = [e.label for row in rows for e in row if e.first == count]
        dated = len(following) > len(rows) * _SPARSE and all(map(is_period, following))
        named = [name for name in names if name]
        repeated = len(set(named)) < len(named) and dated
        if len(set(named)) > len(rows) * _SPARSE and not repeated and kinds[count] != "empty":
            break
        count += 1
    return count


def _header_length(rows: list[Row], labels: int, stated: int | None) -> int:
    if not any(
        entry.kind == "figure" or _MEASURED.fullmatch(entry.text) for row in rows for entry in row[1:]
    ):
        first_full = next((index + 1 for index, row in enumerate(rows) if values_of(row, labels)), 0)
        return min(first_full if stated is None else stated, len(rows) - 1)
    length = 0
    while length < min(len(rows) - 1, _SEARCHED_ROWS) and (
        _heads(rows, length, labels) or (length < (stated or 0) and not _has_amounts(rows[length]))
    ):
        length += 1
    if length > _MAX_HEADER_ROWS + sum(len(row) == 1 for row in rows[:length]):
        length = stated or next((index + 1 for index, row in enumerate(rows[:-1]) if len(row) > 1), 0)
    while length and _opens_body(rows, length - 1, labels):
        length -= 1
    return length


def _has_amounts(row: Row) -> bool:
    return row[0].kind == "text" and any(e.kind == "figure" and _AMOUNT.search(e.text) for e in row)


def _heads(rows: list[Row], index: int, labels: int) -> bool:
    """Whether a row can be part of the header, given that all above it are."""
    row, above = rows[index], rows[:index]
    values = values_of(row, labels)
    stub = row[0].label if row[0].first < labels else ""
    headed = any(len(values_of(earlier, labels)) >= len(values) for earlier in above)
    if not values or _numbers_columns(row) or _is_year_row(values, stub, above):
        return True
    named = bool(stub) and not is_unit(stub) and not (is_period(stub) and not names_year(stub))
    if any(entry.figure and not is_unit(entry.text) for entry in values):
        # Figures can head columns ("+1%", "-1%"), but only with no label beside them and no header above.
        return not stub and not headed and rows[index + 1][0].first < labels and values[0].text[0] in "+-−"
    if all(entry.kind == "nil" for entry in values):
        return not stub
    if not named or not headed:
        return True
    # Under a complete header, a labelled row of words is body unless its words are header words.
    dated = any(names_year(entry.label) for earlier in above for entry in values_of(earlier, labels))
    if any(_MEASURED.fullmatch(entry.text) for entry in values) and dated:
        return False
    stubbed = any(earlier[0].first < labels and len(earlier) > len(values) for earlier in above)
    return not stubbed or all(is_unit(e.label) or is_period(e.label) or e.label.islower() for e in values)


def _is_year_row(values: Row, stub: str, above: list[Row]) -> bool:
    years = sorted(int(entry.label[:4]) for entry in values if entry.kind == "year")
    if not years:
        return False
    for entry in values:
        # A footnote mark that lost its raised position: "20181".
        glued = (
            len(entry.text) == 5
            and entry.text.isdecimal()
            and abs(int(entry.text[:4]) - years[0]) <= len(values)
        )
        if entry.kind == "figure" and not glued and not is_unit(entry.text):
            return False
    if not stub or is_unit(stub) or (is_period(stub) and not names_year(stub)):
        return True
    close = years[-1] - years[0] <= _MAX_YEAR_GAP * len(years)
    dated = any(sum(names_year(entry.label) for entry in row[1:]) >= len(years) for row in above)
    return close and not dated


def _numbers_columns(row: Row, *, labelled: bool = False) -> bool:
    """Whether a row only numbers the columns: 1, 2, 3, 4=2+3."""
    if len(row) < 3 or not (first := _COLUMN_NUMBER.fullmatch(row[0].text)) or (labelled and row[0].first):
        return False
    numbers = [_COLUMN_NUMBER.fullmatch(entry.text) for entry in row]
    counted = [int(number[1]) for number in numbers if number]
    steps = [later - earlier for earlier, later in pairwise(counted)]
    in_step = set(steps) <= {0, 1} and sum(steps) * 2 >= len(row) - 1 and sum(steps) > 1
    return int(first[1]) <= 2 and in_step and len(counted) >= len(row) * _SPARSE


def _opens_body(rows: list[Row], index: int, labels: int) -> bool:
    """Whether the last row before the figures is a section or a unit band rather than a header."""
    row = rows[index]
    if _is_unit_section(row, labels):
        return any(_is_unit_section(later, labels) for later in rows[index + 1 :])
    if len(row) > 1:
        return not values_of(row, labels)
    entry = row[0]
    if entry.first < labels:
        return entry.last < labels or index > 0
    if is_unit(entry.label):
        return _is_table_unit(entry)
    return entry.label.endswith(":") and any(len(earlier) > 1 for earlier in rows[:index])


def _blocks(header: list[Row], body: list[Row], labels: int) -> list[Block]:
    kinds = _column_kinds(body)
    known = {entry.label for row in header for entry in values_of(row, labels)}
    blocks = [Block(header)]
    index = 0
    while index < len(body):
        end = index
        while end < len(body) - 1 and _heads_again(body[end], labels, kinds, known):
            end += 1
        while end > index and len(body[end - 1]) == 1 and not _redates(body[end - 1], header):
            end -= 1
        if end > index:
            blocks.append(Block(_renewed(blocks[-1].header, body[index:end], labels)))
        blocks[-1].body.append(body[end])
        index = end + 1
    return blocks


def _heads_again(row: Row, labels: int, kinds: list[str], known: set[str]) -> bool:
    values = values_of(row, labels)
    if (
        not values
        or any(entry.kind in ("figure", "nil") for entry in values)
        or _is_unit_section(row, labels)
    ):
        return False
    stub = row[0].label if row[0].first < labels else ""
    if all(entry.label in known for entry in values):
        return True
    over_figures = [entry for entry in values if kinds[entry.first : entry.first + 1] == ["figure"]]
    if not over_figures or _DATE_LINE.search(stub):
        return False
    if any(entry.kind == "year" for entry in values):
        years = [int(entry.label[:4]) for entry in values if entry.kind == "year"]
        return not stub or is_unit(stub) or (len(years) > 1 and max(years) - min(years) == len(years) - 1)
    if not stub:
        return not any(_MEASURED.fullmatch(entry.text) for entry in values)
    return len(over_figures) > 1 and all(_dates_a_column(e.label) or is_unit(e.label) for e in over_figures)


def _dates_a_column(label: str) -> bool:
    """A period, perhaps with its basis in brackets: "FY26 (net)"."""
    return is_period(label.partition(" (")[0])


def _redates(row: Row, header: list[Row]) -> bool:
    """Whether a lone period takes the place of one that stands alone over the first header."""
    return names_year(row[0].label) and any(len(old) == 1 and names_year(old[0].label) for old in header)


def _renewed(old: list[Row], new: list[Row], labels: int) -> list[Row]:
    """A single row of periods or units replaces its like in the header. Anything else replaces it all."""
    if len(new) == 1:
        for like in (names_year, is_unit):
            alike = [row for row in old if any(like(entry.label) for entry in values_of(row, labels))]
            if all(like(entry.label) for entry in values_of(new[0], labels)):
                if len(alike) == 1:
                    return [new[0] if row is alike[0] else row for row in old]
                if not alike and like is is_unit:
                    return [*old, *new]
    return new
