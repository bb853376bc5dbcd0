"""Words the questions that establish a figure. None holds the stated value, its scale or its direction."""

from dataclasses import dataclass, replace

from clairfin.documents.model import Status
from clairfin.documents.prose.grammar import pattern
from clairfin.finance.periods import FiscalCalendar, Period, period_fit, shift
from clairfin.finance.units import RATE_SCALES, Unit

_BASES: dict[Status, str] = {
    "forecast": "projected",
    "estimate": "estimated",
    "budget": "budgeted",
    "target": "targeted",
    "revised": "revised",
}
# A report prints a balance under one name whichever its sign, and the draft may have the sign wrong.
_OTHER_NAMES = [
    (pattern(source), names)
    for source, names in (
        (r"\bdeficit\b", ("balance", "surplus")),
        (r"\bsurplus\b", ("balance", "deficit")),
        (r"\bloss\b", ("income",)),
        (r"\bprofit\b", ("income", "loss")),
    )
]
# Words that a writer adds for the sentence's sake, and that a table's label often lacks.
_OPTIONAL = pattern(r"(?<=\w) (?:receipts|collections?|inflows?|figure|bill|outlays?|allocation|segment)\b")
_GROWTH = pattern(r"\s*\bgrowth(?: rate)?(?: (?:in|of))?\b")
_PRICES = pattern(r"\b(?:consumer )?prices\b|\bCPI\b")
_OPENING = pattern(r"(?:as (?:of|at)|at|on|in) ")


@dataclass(frozen=True)
class Topic:
    """What a figure measures, and when."""

    subject: str
    period: Period | None = None
    status: Status = "actual"
    issuer: str = ""
    """Who it is about, if the subject does not say."""
    yearly: bool = False
    """Whether its sentence says "year on year"."""

    def names(self) -> list[str]:
        others = [word.sub(name, self.subject, count=1) for word, names in _OTHER_NAMES for name in names]
        owner = f"{self.issuer}'s " if self.issuer else ""
        basis = _BASES.get(self.status, "")
        basis = f"{basis} " if basis and basis not in self.subject.lower() else ""
        names = dict.fromkeys([self.subject, *others, _OPTIONAL.sub("", self.subject)])
        return [f"{owner}{basis}{name}" for name in names if name]

    def when(self, base: Period | None = None) -> str:
        if self.period is None:
            return f" since {_label(base)}" if base else ""
        return f" from {_label(base)} to {_label(self.period)}" if base else f" in {_label(self.period)}"


def _label(period: Period) -> str:
    opening = _OPENING.match(period.label)
    return period.label[opening.end() :] if opening else period.label


def level_questions(topic: Topic, unit: Unit) -> list[str]:
    if unit.measure == "of GDP":
        return share_questions(topic, "GDP")
    if unit.scale in RATE_SCALES:
        asked = [f"What was {name}{topic.when()}, in percent?" for name in _rate_names(topic)]
        return asked + (change_questions(topic, unit, None)[:1] if _GROWTH.search(topic.subject) else [])
    measure = "" if unit.measure == "times" else unit.measure
    measure = measure if measure.startswith("per ") or not measure else f"in {measure}"
    names = [name if unit.measure in name else f"{name} {measure}".strip() for name in topic.names()]
    if not unit.currency:
        return [f"What was {name}{topic.when()}?" for name in names]
    return [f"How much was {name}{topic.when()}, in {unit.currency}?" for name in names]


def _rate_names(topic: Topic) -> list[str]:
    """Inflation is printed on several bases, so its basis matters. For other rates it only settles a tie."""
    yearly = (
        replace(topic, subject=f"year-on-year {topic.subject}").names()[:1]
        if topic.yearly and topic.subject
        else []
    )
    return [*yearly, *topic.names()] if "inflation" in topic.subject.lower() else [*topic.names(), *yearly]


def share_questions(topic: Topic, whole: str) -> list[str]:
    asked = [f"What was {name} as a percentage of {whole}{topic.when()}?" for name in topic.names()]
    return asked + [f"What share of {whole} came from {name}{topic.when()}?" for name in topic.names()[:1]]


def change_questions(topic: Topic, unit: Unit, base: Period | None) -> list[str]:
    if (
        base and topic.period and _a_year_apart(base, topic.period)
    ) or "month-on-month" in topic.subject.lower():
        # A report that prints the change gives it for one period.
        base = None
    when = topic.when(base)
    if unit.scale not in RATE_SCALES:
        return [f"By how much did {name} change{when}?" for name in topic.names()]
    if unit.scale != "percent" or unit.measure:
        share = f" as a percentage {unit.measure}" if unit.measure else ""
        return [f"By how many percentage points did {name}{share} change{when}?" for name in topic.names()]
    names = [_GROWTH.sub("", name) for name in topic.names()]
    printed = [f"What was the growth of {name}{topic.when()}, in percent?" for name in names[:1] if not base]
    if _PRICES.search(topic.subject) and not base:
        # A rise in prices is printed as inflation.
        inflation = replace(topic, subject=_PRICES.sub("inflation", topic.subject))
        printed += level_questions(inflation, unit)
    return [f"By what percentage did {name} change{when}?" for name in names] + printed


def _a_year_apart(base: Period, period: Period) -> bool:
    return period_fit(shift(period, years=-1), base, FiscalCalendar()) == "exact"


def compound_questions(topic: Topic, base: Period | None) -> list[str]:
    return [
        f"What was the compound annual growth rate of {name}{topic.when(base)}?" for name in topic.names()
    ]


def direction_questions(topic: Topic, base: Period | None) -> list[str]:
    return [f"Did {name} rise or fall{topic.when(base)}?" for name in topic.names()]


def comparison_questions(topic: Topic, other: str) -> list[str]:
    return [f"Was {name} higher than {other}{topic.when()}?" for name in topic.names()[:1]]
