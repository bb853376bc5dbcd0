"""What a document says about itself. Each part is decided by weighing evidence from all of it."""

from collections import Counter
from collections.abc import Sequence

from clairfin.documents.model import Document, Passage, Profile, Table
from clairfin.documents.profile.evidence import NO_METADATA, Evidence, Metadata, evidence_of
from clairfin.documents.profile.fiscal_year import calendar_of, settled_calendar, year_end_of
from clairfin.documents.profile.issuer import issuer_of
from clairfin.documents.profile.kind import kind_of
from clairfin.documents.profile.money import currency_of
from clairfin.documents.profile.period import reported_period
from clairfin.finance.units import SCALE_FACTORS

DOMESTIC_FORMS = ("10-K", "10-Q", "8-K")
USUAL_SCALE_SHARE = 0.6
"""A report whose tables are in several scales, none with this share of them, has no default."""


def profile_of(document: Document, running: Sequence[str] = (), metadata: Metadata = NO_METADATA) -> Profile:
    """Whatever the document's profile holds already, as from a filing's tags, is taken as stated."""
    stated, evidence = document.profile, evidence_of(document, running, metadata)
    kind = stated.kind or kind_of(evidence)
    issuer = stated.issuer or issuer_of(evidence, kind)
    calendar = stated.calendar if stated.calendar.end_month else year_end_of(evidence, kind, issuer)
    period = stated.period or reported_period(evidence, kind, calendar)
    return Profile(
        title=f"{issuer} Form {evidence.form}".strip() if evidence.form else evidence.title,
        issuer=issuer,
        period=period,
        calendar=settled_calendar(calendar, evidence, kind, period),
        currency=stated.currency or _usual_currency(evidence),
        kind=kind,
        scale=stated.scale or _usual_scale(document.tables),
    )


def _usual_currency(evidence: Evidence) -> str:
    """Each table votes for the currencies in its cells, beside those in the text and the headers."""
    in_cells = [each for table in evidence.tables for each in sorted({c.unit.currency for c in table.cells})]
    return currency_of(
        evidence.text, [*in_cells, *evidence.headers], american=evidence.form in DOMESTIC_FORMS
    )


def _usual_scale(tables: Sequence[Table]) -> str:
    """Each table of amounts votes for its commonest scale."""
    votes = Counter[str]()
    for table in tables:
        scales = Counter(
            c.unit.scale
            for c in table.cells
            if c.amount and (c.unit.currency or c.unit.scale) and not c.unit.measure
        )
        votes.update(scale for scale, _ in scales.most_common(1))
    scale, count = max(votes.items(), key=lambda vote: vote[1], default=("", 0))
    return scale if SCALE_FACTORS[scale] > 1 and count >= USUAL_SCALE_SHARE * votes.total() else ""
