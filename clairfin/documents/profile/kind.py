"""What kind of report a document is."""

import re

from clairfin.documents.model import ReportKind
from clairfin.documents.profile.clues import COVER_PASSAGES, Evidence

TITLE_WEIGHT, COVER_WEIGHT, RUNNING_WEIGHT, METADATA_WEIGHT, OPENING_WEIGHT, FRONT_WEIGHT = 4, 3, 2, 2, 2, 1
STATEMENTS_WEIGHT, SLIDES_WEIGHT = 3, 12
MIN_WEIGHT = 2
LONG_REPORT_LETTERS = 80_000
"""No release runs this long, whatever is bound in front of it."""
RUNNING_TEXTS = 5

ACCOUNTS: tuple[ReportKind, ...] = ("annual report", "interim report", "quarterly filing", "earnings release")
"""The kinds that are built around an entity's financial statements."""
_RELEASES: tuple[ReportKind, ...] = ("earnings release", "policy statement", "factsheet")

FORM_KINDS: dict[str, ReportKind] = {
    **dict.fromkeys(("10-K", "20-F", "40-F", "11-K"), "annual report"),
    "10-Q": "quarterly filing",
}
# Of two kinds with the same weight, the earlier is the narrower and wins.
_PHRASES: dict[ReportKind, str] = {
    "factsheet": r"fact ?sheet|fund (?:facts|profile)|key investor information",
    "presentation": r"(?<!of )presentation\b(?! of| currency)|investor (?:day|deck)"
    r"|(?:earnings|conference) call|financial overview",
    "minutes": r"\bminutes\b|(?:highlights|account|summary|record) of the .{0,30}meeting|discussions prior to"
    r"|(?:members|those) present",
    "policy statement": r"(?:monetary )?policy (?:statement|assessment|decision|committee meeting)"
    r"|fomc statement|statement on monetary policy|(?:interest )?rate decision",
    "budget": r"budget (?:statement|speech|in brief|review|paper|estimates|at a glance|20\d\d)|20\d\d budget"
    r"|(?:federal|national|union|state|annual) budget",
    "interim report": r"(?:half[- ]year(?:ly)?|interim|semi-?annual|quarterly) (?:financial |management )?"
    r"(?:report|statements?)|condensed (?:consolidated )?(?:interim|financial)|appendix 4d",
    "earnings release": r"earnings release|\b(?:reports|announces|announced|posts|delivers)\b.{0,70}\bresults"
    r"|(?:quarter|year|interim|preliminary)(?: \d{4})?(?: financial)? results|results announcement",
    "annual report": r"annual (?:\w+ ){0,2}(?:report|accounts)"
    r"|report (?:and|&) (?:accounts|financial statements)"
    r"|public accounts|auditor[’']?s[’']? report|independent auditors?|appendix 4e|registration document"
    r"|integrated report|directors[’']? report",
    "statistical release": r"statistical (?:release|bulletin|service)|statistics\b|price (?:index|data)"
    r"|index of|gross domestic product,|economic indicators|quick estimate|banking profile",
    "economic report": r"(?:monetary policy|financial stability|inflation|economic|staff|country|expenditure)"
    r" (?:report|review|outlook|survey|bulletin|update|prospects)"
    r"|(?:monthly|quarterly) (?:review|bulletin)|monthly report|article iv",
}
_PATTERNS = {kind: re.compile(phrases) for kind, phrases in _PHRASES.items()}


def kind_of(evidence: Evidence) -> ReportKind:
    if evidence.form in FORM_KINDS:
        return FORM_KINDS[evidence.form]
    places = (
        ([evidence.title], TITLE_WEIGHT),
        (evidence.cover, COVER_WEIGHT),
        (evidence.running[:RUNNING_TEXTS], RUNNING_WEIGHT),
        (evidence.metadata, METADATA_WEIGHT),
        (evidence.front[:COVER_PASSAGES], OPENING_WEIGHT),
        (evidence.front, FRONT_WEIGHT),
    )
    weights = dict.fromkeys(_PATTERNS, 0)
    for texts, weight in places:
        text = "\n".join(texts).lower()
        for kind, pattern in _PATTERNS.items():
            weights[kind] += weight if pattern.search(text) else 0
    if by_statements := _kind_by_statements(evidence):
        weights[by_statements] += STATEMENTS_WEIGHT
    weights["presentation"] += SLIDES_WEIGHT * evidence.slides
    if len(evidence.text) > LONG_REPORT_LETTERS:
        weights.update({kind: weights[kind] // 2 for kind in _RELEASES})
    best = max(weights, key=weights.__getitem__)
    return best if weights[best] >= MIN_WEIGHT else ""


def _kind_by_statements(evidence: Evidence) -> ReportKind:
    flows = [table for table in evidence.tables if table.statement in ("income", "cash_flow")]
    lengths = {cell.period.months for table in flows for cell in table.cells if cell.period}
    return "interim report" if lengths & {3, 6, 9} else "annual report" if 12 in lengths else ""
