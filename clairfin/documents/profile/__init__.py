"""What a document says about itself. Each part is decided by weighing evidence from all of it."""

import re
from collections import Counter
from collections.abc import Sequence

from clairfin.documents.model import Document, Profile, ReportKind
from clairfin.documents.profile.clues import NO_METADATA, Evidence, Metadata, evidence_of
from clairfin.documents.profile.fiscal_year import settled_calendar, year_end_of
from clairfin.documents.profile.issuer import issuer_of
from clairfin.documents.profile.kind import kind_of
from clairfin.documents.profile.money import currency_of
from clairfin.documents.profile.period import reported_period
from clairfin.finance.units import SCALE_FACTORS

DOMESTIC_FORMS = ("10-K", "10-Q", "8-K")
USUAL_SCALE_SHARE = 0.6
"""A report whose tables are in several scales, none with this share of them, has no default."""
_DECLARED_SCALE = re.compile(
    r"(?:tabular [a-z ]{0,30}|all (?:dollar )?amounts [a-z ]{0,20}|statements are (?:presented|expressed) )"
    r"in (thousand|million|billion|crore|lakh)s"
)
_SCALE_IN_BANNER = re.compile(r"\bin (thousand|million|billion|crore|lakh)s\b")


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
        currency=stated.currency or _usual_currency(evidence, kind),
        kind=kind,
        scale=stated.scale or _usual_scale(evidence),
        notation=stated.notation,
    )


def _usual_currency(evidence: Evidence, kind: ReportKind) -> str:
    """Each table votes for the currencies in its cells, beside those in the text and the headers."""
    in_cells = [each for table in evidence.tables for each in sorted({c.unit.currency for c in table.cells})]
    headers = [*filter(None, in_cells), *evidence.headers]
    currency = currency_of(evidence.text, headers, american=evidence.form in DOMESTIC_FORMS)
    # Rate setters everywhere quote oil and reserves in US dollars, and little else in any currency.
    return "" if currency == "USD" and kind in ("minutes", "policy statement") else currency


def _usual_scale(evidence: Evidence) -> str:
    """Each table of amounts votes for its commonest scale. One with none is in the scale that is declared."""
    declared = Counter(_DECLARED_SCALE.findall(evidence.lower))
    declared.update(_SCALE_IN_BANNER.findall("\n".join(evidence.running).lower()))
    unstated = max(declared, key=declared.__getitem__, default="")
    votes = Counter[str]()
    for table in evidence.tables:
        units = (cell.unit for cell in table.cells if cell.amount and not cell.unit.measure)
        scales = Counter(unit.scale for unit in units if unit.currency or unit.scale)
        votes.update(scale for scale, _ in scales.most_common(1))
    # A lone note may hold for one section only, unless a table bears it out.
    if unstated and (declared[unstated] > 1 or votes[unstated]):
        votes[unstated] += votes.pop("", 0)
    scale, count = max(votes.items(), key=lambda vote: vote[1], default=("", 0))
    return scale if SCALE_FACTORS[scale] > 1 and count >= USUAL_SCALE_SHARE * votes.total() else ""
