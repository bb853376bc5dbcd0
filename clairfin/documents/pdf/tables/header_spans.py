"""Decides which columns each phrase of a header stands over."""

import re
from dataclasses import dataclass
from itertools import pairwise

from clairfin.documents.pdf.tables.cell_phrases import Phrase
from clairfin.documents.pdf.tables.column_edges import Column, columns_under, is_band
from clairfin.documents.pdf.tables.header_lines import is_aside, stub_edge
from clairfin.documents.pdf.tables.header_pieces import IN_LINE, LINKS, header_pieces
from clairfin.documents.pdf.tables.phrase_lines import Line, gap_between, line_of, numbers_columns
from clairfin.documents.pdf.tables.rules import Ruling
from clairfin.finance.period_parser import find_periods
from clairfin.finance.periods import MONTH_NAMES

# In ems.
OFF_CENTRE = 1.6
WRAP_GAP = 0.6
HALF_LINE = 0.85

LONGEST_NOTE = len("12(a)")
_YEAR = re.compile(r"(?:19|20)\d\d")
_MONTH = "|".join(name[:3] for name in MONTH_NAMES)
_LEADS_YEARS = re.compile(
    rf"\bend(?:ed|ing)\b|^(?:as )?(?:of|at)\b|^fiscal(?: years?)?$|\b(?:{_MONTH})\w*\.? \d\d?,?$|^years?$",
    re.I,
)


@dataclass(slots=True, eq=False)
class Head:
    """A header cell: its phrases from the top down, and its first and last column."""

    phrases: list[Phrase]
    first: int
    last: int

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)


class Spanner:
    def __init__(self, columns: list[Column], ruling: Ruling) -> None:
        self.columns, self.ruling = columns, ruling
        self.edge = stub_edge(columns)
        self.start = int(self.edge > columns[0].left)
        """The first column that is not the labels'."""
        self.extents = [(column.outer_left, column.right) for column in columns]
        self.centres = [(column.left + column.right) / 2 for column in columns]
        self.heads: list[Head] = []
        self.phrases: list[Phrase] = []

    def read(self, lines: list[Line]) -> list[Head]:
        """Works upwards, since what a header spans depends on the headers under it."""
        numbering = [line for line in lines if numbers_columns(line.phrases)]
        lines = _levelled([line for line in lines if line not in numbering])
        self.phrases = [phrase for line in lines for phrase in line.phrases]
        for at in reversed(range(len(lines))):
            self._read_line(lines[at], lines[at - 1] if at else None)
        self._adopt_bare_columns()
        numbers = [(p, columns_under(p, self.columns).start) for line in numbering for p in line.phrases]
        return [*(Head([phrase], column, column) for phrase, column in numbers), *self.heads]

    def _read_line(self, line: Line, above: Line | None) -> None:
        headed = {at for head in self.heads for at in range(head.first, head.last + 1)}
        phrases = [
            p for phrase in line.phrases for p in header_pieces(phrase, self.columns, self.ruling, headed)
        ]
        stubs = [phrase for phrase in phrases if self._over_labels(phrase)]
        heads = [Head([phrase], *self._reach(phrase)) for phrase in phrases if phrase not in stubs]
        self._spread(heads)
        if self.heads or not self._share_out(heads, line, above):
            for head in heads:
                self._widen(head, heads)
        for head in [*(Head([phrase], 0, 0) for phrase in reversed(stubs)), *reversed(heads)]:
            self._stack(head)

    def _share_out(self, heads: list[Head], line: Line, above: Line | None) -> bool:
        """Periods on the lowest line, one in each of as many equal groups of columns, head those groups."""
        width, rest = divmod(len(self.columns) - self.start, max(len(heads), 1))
        if len(heads) < 2 or width < 2 or rest or not all(find_periods(head.text) for head in heads):
            return False
        if above and len(above.phrases) > len(line.phrases) and gap_between(above, line) < WRAP_GAP / 2:
            return False
        starts = range(self.start, len(self.columns), width)
        if not all(
            start <= head.first and head.last < start + width
            for head, start in zip(heads, starts, strict=True)
        ):
            return False
        for head, start in zip(heads, starts, strict=True):
            head.first, head.last = start, start + width - 1
        return True

    def _adopt_bare_columns(self) -> None:
        """A column with no header of its own shares that of a neighbour, if it leans that way."""
        for at in range(self.start, len(self.columns)):
            over = self._under(at, at)
            if not self.columns[at].numeric or any(head.first == head.last for head in over):
                continue
            beside = [
                head
                for head in self.heads
                if head.first == head.last >= self.start and abs(head.first - at) == 1
            ]
            for head in sorted(beside, key=lambda head: head.first):
                pair = sorted((at, head.first))
                if any(not (parent.first <= pair[0] and pair[1] <= parent.last) for parent in over):
                    continue
                phrase, (left, right) = head.phrases[-1], self.extents[head.first]
                off_pair = abs((self.extents[pair[0]][0] + self.extents[pair[1]][1]) / 2 - phrase.centre)
                leans = (
                    off_pair < abs((left + right) / 2 - phrase.centre)
                    and abs(phrase.right - right) > phrase.size
                )
                if leans or (head.first > at and self._holds_parts(at) and find_periods(head.text)):
                    head.first, head.last = pair
                    break

    def _holds_parts(self, at: int) -> bool:
        """An inner column lists the amounts whose sum is carried out to the next. Note numbers are none."""
        inner, outer = self.columns[at].members, self.columns[at + 1].members
        amounts = sum("," in phrase.text or len(phrase.text) > LONGEST_NOTE for phrase in inner.values())
        return amounts > len(inner) / 2 >= len(inner.keys() & outer.keys())

    def _over_labels(self, phrase: Phrase) -> bool:
        if not self.start:
            return False
        if phrase.right < self.edge and phrase.text in ("Note", "Notes"):
            return True  # Its column is empty.
        right = self.columns[0].right
        return phrase.left < (self.columns[0].left + right) / 2 or (
            phrase.centre < (right + self.edge) / 2 and phrase.right < self.edge
        )

    def _reach(self, phrase: Phrase) -> tuple[int, int]:
        """The columns that the phrase itself stands over."""
        indexes = range(self.start, len(self.columns))
        covered = [at for at in indexes if phrase.left < self.centres[at] < phrase.right]
        if len(covered) > 1:
            return covered[0], covered[-1]

        def closeness(at: int) -> float:
            overlap = min(self.extents[at][1], phrase.right) - max(self.extents[at][0], phrase.left)
            # Figures are set to the right, so a header in the gap more likely belongs to the column after it.
            passed = overlap < 0 and self.centres[at] < phrase.left and self.columns[at].numeric
            return 2 * overlap if passed else overlap

        best = max(indexes, key=closeness)
        return best, best

    def _spread(self, heads: list[Head]) -> None:
        """As many headers as columns go one to each."""
        if (
            len(heads) == len(self.columns) - self.start
            and any(a.last >= b.first for a, b in pairwise(heads))
            and all(abs(head.first - index) <= 1 for index, head in enumerate(heads, self.start))
        ):
            for index, head in enumerate(heads, self.start):
                head.first = head.last = index

    def _widen(self, head: Head, line: list[Head]) -> None:
        at = line.index(head)
        low = min(line[at - 1].last + 1 if at else self.start, head.first)
        high = max(line[at + 1].first - 1 if at + 1 < len(line) else len(self.columns) - 1, head.last)
        if low == high:
            return
        span = (
            self._by_line_below(head, line)
            or self._by_walls(head)
            or self._by_rule(head, line)
            or self._by_pattern(head, line)
        )
        first, last = span or self._by_centring(head, low, high)
        if max(first, low) <= min(last, high):
            head.first, head.last = max(first, low), min(last, high)

    def _within(self, left: float, right: float) -> tuple[int, int] | None:
        inside = [at for at in range(self.start, len(self.columns)) if left < self.centres[at] < right]
        return (inside[0], inside[-1]) if inside else None

    def _by_walls(self, head: Head) -> tuple[int, int] | None:
        phrase = head.phrases[0]
        walls = self.ruling.walls(phrase.middle)
        if not any(self.columns[0].left < wall < self.columns[-1].right for wall in walls):
            return None
        left = max((wall for wall in walls if wall < phrase.centre), default=0.0)
        right = min((wall for wall in walls if wall > phrase.centre), default=float("inf"))
        span = self._within(left, right)
        # Walls round a group of columns say nothing of the headers inside the group.
        if span is None or span[0] == span[1]:
            return span
        off_centre = abs(self._centre(*span) - phrase.centre) > OFF_CENTRE * phrase.size
        return span if self._under(*span) and not (off_centre and self._wraps(head)) else None

    def _under(self, first: int, last: int) -> list[Head]:
        return [head for head in self.heads if head.first <= last and first <= head.last]

    def _by_rule(self, head: Head, line: list[Head]) -> tuple[int, int] | None:
        phrase = head.phrases[0]
        under = self._under(head.first, head.last)
        floor = min((lower.phrases[0].middle for lower in under), default=phrase.bottom + phrase.size)
        for rule in self.ruling.across(phrase.centre, phrase.middle, floor)[:1]:
            shared = any(
                rule.start < other.centre < rule.end
                and phrase.top - phrase.size * (0.25 if under else 1.5)
                < other.bottom
                < rule.at + other.size / 4
                and (other.right < phrase.left or phrase.right < other.left)
                for other in (*self.phrases, *(other.phrases[0] for other in line))
            )
            underline = rule.end - rule.start < phrase.right - phrase.left + 2
            if not shared and not underline and rule.start > self.columns[0].left + phrase.size * self.start:
                return self._within(rule.start, rule.end)
        return None

    def _by_line_below(self, head: Head, line: list[Head]) -> tuple[int, int] | None:
        """The first line of a wrapped header spans what the rest of it does."""
        phrase, under = head.phrases[0], self._under(head.first, head.last)
        if not under or not self._set_over(phrase, under[-1].phrases[0]):
            return None
        lower = under[-1]
        unfinished = phrase.words[-1].text in LINKS or lower.text[0].islower()
        repeated = sum(other.text == head.text for other in line) > 1 and head.first == head.last
        spanning = lower.first < lower.last and lower.first <= head.first and head.last <= lower.last
        return (
            (lower.first, lower.last)
            if unfinished or ((spanning or repeated) and not find_periods(lower.text))
            else None
        )

    def _set_over(self, phrase: Phrase, lower: Phrase, leading: float = WRAP_GAP) -> bool:
        """Whether two phrases are close and in line, with no rule between them."""
        offsets = (lower.centre - phrase.centre, lower.right - phrase.right, lower.left - phrase.left)
        close = lower.top - phrase.bottom <= leading * phrase.size
        in_line = min(map(abs, offsets)) < IN_LINE * phrase.size
        return close and in_line and not self.ruling.across(phrase.centre, phrase.middle, lower.middle)

    def _by_pattern(self, head: Head, line: list[Head]) -> tuple[int, int] | None:
        """Headers that repeat, as 2023 2022 2023 2022 do, fall into groups with one header over each."""
        phrase = head.phrases[0]
        lowest = self._lowest()
        everything = self.start, len(lowest) - 1
        if is_aside(phrase) and len(line) == 1 and (self.heads or is_band(phrase, self.columns)):
            return everything
        dated = [at for at in range(self.start, len(lowest)) if _YEAR.search(lowest[at])]
        wraps = self._wraps(head)
        groups = _repeats(lowest, self.start)
        for first, last in groups:
            if [other for other in line if first <= other.first <= last] != [head] or head.last > last:
                continue
            distinct = len({other.text for other in line}) == len(groups)
            crowded = len(line) > len(groups)
            if (
                (not wraps and not crowded)
                or distinct
                or (head.first in dated and first in dated and first + 1 in dated)
            ):
                return everything if len(line) == 1 and self._centred_over_all(phrase) else (first, last)
        if len(line) == 1 and head.first in dated and _LEADS_YEARS.search(phrase.text):
            bare = [at for at in dated if not _LEADS_YEARS.search(lowest[at][:-5].strip())]
            if not wraps or all(at in bare for at in range(dated[0], dated[-1])):
                return dated[0], dated[-1]
        return None

    def _centred_over_all(self, phrase: Phrase) -> bool:
        return (
            abs(self._centre(self.start, len(self.columns) - 1) - phrase.centre)
            < 2 * OFF_CENTRE * phrase.size
        )

    def _lowest(self) -> list[str]:
        texts = [""] * len(self.columns)
        for head in self.heads:
            if head.first == head.last and not texts[head.first]:
                texts[head.first] = head.text
        return texts

    def _wraps(self, head: Head) -> bool:
        """Whether it seems the first line of the header just under it, in one column."""
        under = self._under(head.first, head.last)
        if not under or head.first != head.last or under[-1].first != under[-1].last:
            return False
        # Over a header that already wraps, a lone word may stand a little higher.
        loose = len(under[-1].phrases) > 2 and len(head.phrases[0].words) == 1
        return self._set_over(head.phrases[0], under[-1].phrases[0], WRAP_GAP * (1.5 if loose else 1))

    def _centre(self, first: int, last: int) -> float:
        edges = [self.extents[first][0], self.extents[last][1]]
        for head in self.heads:
            if first <= head.first and head.last <= last:
                edges += (head.phrases[0].left, head.phrases[0].right)
        return (min(edges) + max(edges)) / 2

    def _by_centring(self, head: Head, low: int, high: int) -> tuple[int, int]:
        phrase = head.phrases[0]
        under = self._under(head.first, head.last)
        if not under:
            return head.first, head.last
        if self._wraps(head) and not self._heads_years(head, low, high):
            return head.first, head.last
        if under[-1].first < under[-1].last:
            lower = under[-1]
            if (
                abs(lower.phrases[0].centre - phrase.centre) < IN_LINE * phrase.size
                and lower.phrases[0].top - phrase.bottom < WRAP_GAP * phrase.size
            ):
                return lower.first, lower.last
        spans = [
            (first, last)
            for first in range(low, head.first + 1)
            for last in range(head.last, high + 1)
            if all(first <= lower.first and lower.last <= last for lower in self._under(first, last))
            and not self._overtopped(first, last, phrase)
        ]
        errors = {span: abs(self._centre(*span) - phrase.centre) / phrase.size for span in spans}
        centred = [span for span in spans if errors[span] < OFF_CENTRE]
        if centred:
            return max(centred, key=lambda span: span[1] - span[0] - errors[span])
        return min(spans, key=errors.__getitem__, default=(head.first, head.last))

    def _heads_years(self, head: Head, low: int, high: int) -> bool:
        """A header centred over three columns of years is also in line with the middle one."""
        lowest = self._lowest()
        around = lowest[head.first - 1 : head.first + 2]
        return low < head.first < high and all(text[:4].isdigit() for text in around)

    def _overtopped(self, first: int, last: int, phrase: Phrase) -> bool:
        """Whether one of those columns has its own header as high up as this phrase."""
        return any(head.phrases[0].top < phrase.middle for head in self._under(first, last))

    def _stack(self, head: Head) -> None:
        """Lines over the same columns with no rule between them are one cell."""
        phrase = head.phrases[0]
        under = self._under(head.first, head.last)
        if under and (under[-1].first, under[-1].last) == (head.first, head.last):
            lower = under[-1].phrases[0]
            close = lower.top - phrase.bottom < 1.5 * WRAP_GAP * phrase.size
            if close and not self.ruling.across(phrase.centre, phrase.middle, lower.middle):
                under[-1].phrases.insert(0, phrase)
                return
        self.heads.append(head)


def _repeats(texts: list[str], start: int) -> list[tuple[int, int]]:
    """The first and last column of each group, where the same run of headers comes more than once."""
    keys = [re.sub(r"\W", "", text.lower()) for text in texts]
    for first in range(start, len(keys)):
        starts = [at for at in range(first, len(keys)) if keys[at] and keys[at] == keys[first]]
        widths = [after - before for before, after in pairwise(starts)]
        if widths and min(widths) > 1:
            ends = [*starts[1:], min(starts[-1] + widths[-1], len(keys))]
            return [(begin, end - 1) for begin, end in zip(starts, ends, strict=True)]
    return []


def _levelled(lines: list[Line]) -> list[Line]:
    """Headers centred in the height of their row sit half a line above their neighbours' last lines."""
    levelled: list[Line] = []
    for line in reversed(lines):
        lower = levelled[-1] if levelled else None
        clear = lower and not any(
            a.left < b.right and b.left < a.right for a in line.phrases for b in lower.phrases
        )
        if lower and clear and lower.bottom - line.bottom < HALF_LINE * line.size:
            levelled[-1] = line_of(sorted(line.phrases + lower.phrases, key=lambda phrase: phrase.left))
        else:
            levelled.append(line)
    return levelled[::-1]
