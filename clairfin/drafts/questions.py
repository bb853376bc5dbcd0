"""Words the questions that establish a figure. None holds the stated value, its scale or its direction."""

import re
from dataclasses import dataclass

from clairfin.documents.model import Status
from clairfin.documents.prose.grammar import pattern
from clairfin.finance.periods import Period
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
        (r"\bprofit\b", ("income",)),
    )
]
_GROWTH = pattern(r"\s*\bgrowth(?: rate)?(?: (?:in|of))?\b")


@dataclass(frozen=True)
class Topic:
    """What a figure measures, and when."""

    subject: str
    period: Period | None = None
    status: Status = "actual"
    issuer: str = ""
    """Who it is about, if the subject does not say."""

    def names(self) -> list[str]:
        others = [word.sub(name, self.subject, count=1) for word, names in _OTHER_NAMES for name in names]
        owner = f"{self.issuer}'s " if self.issuer else ""
        basis = _BASES.get(self.status, "")
        basis = f"{basis} " if basis and basis not in self.subject.lower() else ""
        return [f"{owner}{basis}{name}" for name in dict.fromkeys([self.subject, *others]) if name]

    def when(self, base: Period | None = None) -> str:
        if self.period is None:
            return f" since {base.label}" if base else ""
        return f" from {base.label} to {self.period.label}" if base else f" in {self.period.label}"


def level_questions(topic: Topic, unit: Unit) -> list[str]:
    if unit.measure == "of GDP":
        return share_questions(topic, "GDP")
    if unit.scale in RATE_SCALES:
        asked = [f"What was {name}{topic.when()}, in percent?" for name in topic.names()]
        grown = [_GROWTH.sub("", name) for name in topic.names() if _GROWTH.search(name)]
        return asked + [f"By what percentage did {name} change{topic.when()}?" for name in grown]
    measure = unit.measure if unit.measure.startswith("per ") or unit.measure == "shares" else ""
    names = [name if measure in name else f"{name} {measure}" for name in topic.names()]
    opening = "How much was" if unit.currency else "What was"
    return [f"{opening} {name}{topic.when()}?" for name in names]


def share_questions(topic: Topic, whole: str) -> list[str]:
    asked = [f"What was {name} as a percentage of {whole}{topic.when()}?" for name in topic.names()]
    return asked + [f"What share of {whole} came from {name}{topic.when()}?" for name in topic.names()[:1]]


def change_questions(topic: Topic, unit: Unit, base: Period | None) -> list[str]:
    how = "how much"
    if unit.scale in RATE_SCALES:
        how = (
            "what percentage"
            if unit.scale == "percent" and not unit.measure
            else "how many percentage points"
        )
    names = [re.sub(_GROWTH, "", name) if how == "what percentage" else name for name in topic.names()]
    return [f"By {how} did {name} change{topic.when(base)}?" for name in names]


def direction_questions(topic: Topic, base: Period | None) -> list[str]:
    return [f"Did {name} rise or fall{topic.when(base)}?" for name in topic.names()]


def comparison_questions(topic: Topic, other: str) -> list[str]:
    return [f"Was {name} higher than {other}{topic.when()}?" for name in topic.names()[:1]]
