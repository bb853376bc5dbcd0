"""Words the questions that establish a figure. None holds the stated value, its scale or its direction."""

from dataclasses import dataclass, replace

from clairfin.documents.model import Status
from clairfin.drafts.names import names_for
from clairfin.facts.prose.grammar import pattern
from clairfin.finance.periods import FiscalCalendar, Period, period_fit, shift
from clairfin.finance.units import RATE_SCALES, Unit

_BASES: dict[Status, str] = {
    "forecast": "projected",
    "estimate": "estimated",
    "budget": "budgeted",
    "target": "targeted",
    "revised": "revised",
}
_GROWTH = pattern(r"\s*\bgrowth(?: rate)?(?: (?:in|of))?\b")
_PRICES = pattern(r"\b(?:consumer )?prices\b|\bCPI\b")
_MONTHLY = pattern(r"\bmonth-on-month\b")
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
    past: bool = True
    """Whether it is said to have happened. If not, a budget or a forecast may answer for it."""

    @property
    def was(self) -> str:
        return "was" if self.past else "is"

    @property
    def did(self) -> str:
        return "did" if self.past else "does"

    def names(self) -> list[str]:
        owner = f"{self.issuer}'s " if self.issuer else ""
        basis = _BASES.get(self.status, "")
        basis = f"{basis} " if basis and basis not in self.subject.lower() else ""
        return [f"{owner}{basis}{name}" for name in names_for(self.subject)]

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
        growth = change_questions(topic, unit, None)[:1] if _GROWTH.search(topic.subject) else []
        return _rate_questions(topic) + growth
    measure = "" if unit.measure == "times" else unit.measure
    measure = measure if measure.startswith("per ") or not measure else f"in {measure}"
    names = [name if unit.measure in name else f"{name} {measure}".strip() for name in topic.names()]
    if not unit.currency:
        return [f"What {topic.was} {name}{topic.when()}?" for name in names]
    return [f"How much {topic.was} {name}{topic.when()}, in {unit.currency}?" for name in names]


def _rate_questions(topic: Topic) -> list[str]:
    return [f"What {topic.was} {name}{topic.when()}, in percent?" for name in _rate_names(topic)]


def _rate_names(topic: Topic) -> list[str]:
    """Inflation is printed on several bases, so its basis matters. For other rates it only settles a tie."""
    yearly = (
        replace(topic, subject=f"year-on-year {topic.subject}").names()[:1]
        if topic.yearly and topic.subject
        else []
    )
    return [*yearly, *topic.names()] if "inflation" in topic.subject.lower() else [*topic.names(), *yearly]


def turn_questions(topic: Topic, lowest: bool) -> list[str]:
    turn = "bottom out" if lowest else "peak"
    return [f"At what level {topic.did} {name} {turn}{topic.when()}?" for name in topic.names()]


def share_questions(topic: Topic, whole: str) -> list[str]:
    asked = [f"What {topic.was} {name} as a percentage of {whole}{topic.when()}?" for name in topic.names()]
    # Asked like this, it is looked up and never computed.
    printed = _rate_questions(replace(topic, subject=f"{topic.subject} {whole}", yearly=False))
    return asked + printed[:1] if topic.subject else []


def change_questions(topic: Topic, unit: Unit, base: Period | None) -> list[str]:
    monthly = _MONTHLY.search(topic.subject)
    if monthly or (base and topic.period and _a_year_apart(base, topic.period)):
        # A report that prints the change gives it for one period.
        base = None
    when = topic.when(base)
    if unit.scale not in RATE_SCALES:
        return [f"By how much {topic.did} {name} change{when}?" for name in topic.names()]
    if unit.scale != "percent" or unit.measure:
        share = f" as a percentage {unit.measure}" if unit.measure else ""
        return [
            f"By how many percentage points {topic.did} {name}{share} change{when}?" for name in topic.names()
        ]
    names = [" ".join(_GROWTH.sub("", name).split()) for name in topic.names()]
    asked = [f"By what percentage {topic.did} {name} change{when}?" for name in names]
    if base:
        return asked
    asked += [f"What {topic.was} the growth of {name}{when}, in percent?" for name in names[:1]]
    if not _PRICES.search(topic.subject):
        return asked
    # A rise in prices is printed as inflation, and over a year unless it says otherwise.
    inflation = replace(topic, subject=_PRICES.sub("inflation", topic.subject), yearly=not monthly)
    return _rate_questions(inflation)[:1] + asked


def _a_year_apart(base: Period, period: Period) -> bool:
    return period_fit(shift(period, years=-1), base, FiscalCalendar()) == "exact"


def compound_questions(topic: Topic, base: Period | None) -> list[str]:
    return [
        f"What was the compound annual growth rate of {name}{topic.when(base)}?" for name in topic.names()
    ]


def direction_questions(topic: Topic, base: Period | None) -> list[str]:
    return [f"{topic.did.title()} {name} rise or fall{topic.when(base)}?" for name in topic.names()]


def comparison_questions(topic: Topic, other: str) -> list[str]:
    return [f"Was {name} higher than {other}{topic.when()}?" for name in topic.names()[:1]]
