"""Conditional formats, which can rescale, strike out or hide a value, and can show one that was hidden."""

from dataclasses import dataclass, replace
from typing import Any

from openpyxl.utils import get_column_letter

from clairfin.documents.formats.office.elements import Element, is_true
from clairfin.documents.formats.workbook.book import Area, Formula, Sheet, area_of
from clairfin.documents.formats.workbook.cell_looks import Look, Styles
from clairfin.documents.formats.workbook.recalculation import Calculator, Unworkable

_TESTS = {
    "equal": "{0}=({1})",
    "notEqual": "{0}<>({1})",
    "lessThan": "{0}<({1})",
    "lessThanOrEqual": "{0}<=({1})",
    "greaterThan": "{0}>({1})",
    "greaterThanOrEqual": "{0}>=({1})",
    "between": "AND({0}>=MIN({1},{2}),{0}<=MAX({1},{2}))",
    "notBetween": "OR({0}<MIN({1},{2}),{0}>MAX({1},{2}))",
}
_MOST_RULES = 64
"""For one cell. Copying and pasting leaves the same rule there thousands of times."""


@dataclass(frozen=True, slots=True)
class _Rule:
    test: Formula
    changes: dict[str, Any]
    stops: bool


class Conditions:
    def __init__(self, sheet: Sheet, styles: Styles, calculator: Calculator) -> None:
        self._sheet, self._calculator = sheet, calculator
        self._rules: dict[tuple[int, int], list[_Rule]] = {}
        seen = set()
        for element in sorted(sheet.root.iter("{*}cfRule"), key=lambda rule: int(rule.get("priority", 0))):
            group = element.getparent()
            ranges = (group.get("sqref") or group.findtext("{*}sqref", "")).split()
            if not ranges:
                continue
            rule = _rule(element, ranges[0], styles)
            if (key := (*ranges, rule.test, rule.stops, *rule.changes.items())) not in seen:
                seen.add(key)
                self._add(rule, [area_of(one) for one in ranges])

    def _add(self, rule: _Rule, areas: list[Area]) -> None:
        for at in (at for area in areas for at in self._sheet.within(area)):
            rules = self._rules.setdefault(at, [])
            if len(rules) < _MOST_RULES:
                rules.append(rule)

    def looks(self, look: Look, row: int, column: int) -> list[Look]:
        """How a cell looks, and then how it would under each rule that cannot be worked out."""
        if (row, column) not in self._rules:
            return [look]
        changes: dict[str, Any] = {}
        doubts = []
        for rule in self._rules[row, column]:
            try:
                result = self._calculator.work_out(self._sheet, rule.test, row, column)
            except Unworkable:
                doubts.append(rule.changes | changes)
                continue
            if isinstance(result, bool | float) and result:
                changes = rule.changes | changes
                if rule.stops:
                    break
        return [replace(look, **(changes | doubt)) for doubt in ({}, *doubts)]


def _rule(element: Element, first_range: str, styles: Styles) -> _Rule:
    """The formulas of a rule are written for the first cell that it covers."""
    area = area_of(first_range)
    formulas = [one.text or "" for one in element.iterchildren("{*}formula", "{*}f")]
    test = formulas[0] if formulas else ""
    if element.get("type") == "cellIs":
        own = f"{get_column_letter(area.left)}{area.top}"
        test = _TESTS.get(element.get("operator"), "").format(own, *formulas, "", "")
    differential = element.find("{*}dxf")
    if element.get("dxfId") and int(element.get("dxfId")) < len(styles.differentials):
        differential = styles.differentials[int(element.get("dxfId"))]
    changes = {} if differential is None else styles.changes(differential)
    for picture in element.iterchildren("{*}colorScale", "{*}dataBar", "{*}iconSet"):
        # These are drawn for numbers alone, behind the value or in its place.
        test = f"ISNUMBER({get_column_letter(area.left)}{area.top})"
        changes = {"fill": ()} if is_true(picture.get("showValue", "1")) else {"number_format": ";;;"}
    return _Rule(Formula(test, area.top, area.left), changes, is_true(element.get("stopIfTrue")))
