"""The sections that each line stands under, by indent, emphasis, wording and the totals that close them."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from clairfin.documents.tables.body_lines import INDENT_STEP, Line
from clairfin.documents.tables.phrases import TOTAL, is_period, is_unit, names_year
from clairfin.documents.tables.stated_units import label_unit

_LOOKAHEAD = 40
_OF_WHICH = re.compile(r"\W*(?:of which|o/w|thereof)\b", re.IGNORECASE)
# Lines with no figures that head nothing.
_REMARK = re.compile(
    r"^(?:commitments|contingencies)\b(?:, \w+)?(?: and \w+)?(?: \(.*| [-–—] .*)?$|\d,\d{3}[^:]*$",
    re.IGNORECASE,
)
_NET = re.compile(r"(?:net )?cash (?:\w+ )?\(?(?:provided|used|from|generated|flows?)|net\b", re.IGNORECASE)
_LONG_WORD = re.compile(r"[A-Z]{8}")
_FILLER = frozenset(
    {"and", "of", "the", "from", "in", "by", "cash", "flow", "total", "provided", "used", "for"}
)


@dataclass(slots=True)
class _Open:
    """A section row, or a line with figures that has lines under it."""

    line: Line
    child_indent: float | None = None


def assign_paths(lines: list[Line]) -> None:
    band: tuple[str, ...] = ()
    stack: list[_Open] = []
    for position, line in enumerate(lines):
        if line.band:
            band = () if is_unit(line.label) else (_bare(line.label),)
            stack.clear()
            line.path = (_bare(line.label),)
            continue
        if line.aside:
            line.path = (*lines[position - 1].path, line.aside)
            continue
        if not line.values and _REMARK.search(line.label):
            line.path = (line.label,)
            continue
        if line.values:
            closed = _close_for_figures(stack, line, lines[position + 1 : position + _LOOKAHEAD])
        else:
            closed = None
            _close_for_section(stack, line, _sections_in_a_row(lines, position))
        own = _bare(line.label) or ("Total" if line.closes else "")
        above = [_bare(parent.line.label) for parent in stack]
        line.path = tuple(part for part, _ in groupby((*band, *line.groups, *above, own)) if part)
        if stack and stack[-1].child_indent is None and line.label:
            stack[-1].child_indent = line.indent
        if closed is not None:
            del stack[closed:]
        elif line.label and (not line.values or _leads(line, lines[position + 1 : position + 3])):
            stack.append(_Open(line))


def _bare(label: str) -> str:
    return label.rstrip(": ").lstrip("-–—•· ") or label


def _sections_in_a_row(lines: list[Line], position: int) -> int:
    end = position
    while end < len(lines) and _is_section(lines[end]):
        end += 1
    return 0 if position and _is_section(lines[position - 1]) else end - position


def _is_section(line: Line) -> bool:
    return not (line.values or line.band or _REMARK.search(line.label))


def _rank(line: Line) -> int:
    return 2 * is_period(line.label) + (line.bold or line.label.isupper())


def _close_for_section(stack: list[_Open], line: Line, depth: int) -> None:
    """`depth` sections open here at once, so as many close. It is 0 for all but the first of them."""
    while stack and stack[-1].line.indent > line.indent + INDENT_STEP:
        stack.pop()
        depth -= depth > 1
    while stack and depth and stack[-1].line.indent > line.indent - INDENT_STEP:
        top = stack[-1].line
        if not top.values and _rank(top) > _rank(line) and depth == 1:
            break
        if top.values and _OF_WHICH.match(line.label):
            break
        stack.pop()
        outranked = stack and _rank(top) < _rank(line) and _rank(stack[-1].line) <= _rank(line)
        depth -= not (outranked or top.values)


def _close_for_figures(stack: list[_Open], line: Line, later: list[Line]) -> int | None:
    """Closes what ends before the line. Returns how much of the stack is left after it, if it is a total."""
    totals = bool(TOTAL.search(line.label)) or (not line.label and line.closes)
    if totals or _NET.match(line.label):
        named = next((i for i in reversed(range(len(stack))) if _names(line, stack[i].line)), None)
        if named is not None and (totals or line.closes or "activities" in line.label.lower()):
            del stack[named + 1 :]
            return named
    while stack and _ends_before(stack[-1], line, totals):
        stack.pop()
    if totals and stack and not stack[-1].line.values and not _outlasts_totals(stack[-1].line):
        section = stack[-1].line
        if line.parts and line.closes and line.parts[0].index < section.index and line.label:
            stack.pop()  # It takes in lines from before the section.
            return len(stack)
        for other in later:
            if not other.values:
                break
            if TOTAL.search(other.label) and _names(other, section):
                return None
        return len(stack) - 1 if line.closes or not line.parts else None
    return len(stack) if line.closes else None


def _outlasts_totals(section: Line) -> bool:
    return is_period(section.label) or (section.label.endswith(")") and label_unit(section.label).scale != "")


def _ends_before(top: _Open, line: Line, totals: bool) -> bool:
    parent = top.line
    if parent.values:
        if any(part is line for part in parent.parts) or _OF_WHICH.match(line.label):
            return _OF_WHICH.match(parent.label) is not None
        among_its_terms = parent.index >= line.since if line.closes else totals and top.child_indent is None
        return among_its_terms or line.indent < parent.indent + INDENT_STEP
    if not line.label or (is_period(parent.label) and not is_period(line.label)):
        return False
    if is_period(parent.label):
        return bool(re.search(r"\d\d", line.label)) and line.indent < parent.indent + INDENT_STEP
    indented = top.child_indent is not None and top.child_indent > parent.indent + INDENT_STEP
    if totals and line.indent > parent.indent - INDENT_STEP:
        return False
    return line.indent < parent.indent + (INDENT_STEP if indented else -INDENT_STEP) and (
        top.child_indent is not None and line.indent < top.child_indent - INDENT_STEP
    )


def _leads(line: Line, following: list[Line]) -> bool:
    """Whether a line with figures is broken down by the next."""
    following = [other for other in following if not other.aside]
    if not following or line.closes or _OF_WHICH.match(line.label):
        return False
    if line.parts or _OF_WHICH.match(following[0].label):
        return True
    if following[0].label.isupper() and _LONG_WORD.search(following[0].label) and not line.label.isupper():
        return False  # A total in capitals may be centred.
    both_periods = is_period(line.label) and is_period(following[0].label) and not names_year(line.label)
    return following[0].indent > line.indent + INDENT_STEP and not both_periods


def _names(total: Line, section: Line) -> bool:
    words = _words(section.label)
    return not section.values and bool(words) and words == _words(total.label) - ({"net"} - words)


@lru_cache(maxsize=8192)
def _words(label: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in re.findall(r"[a-z]+", label.lower())) - _FILLER
