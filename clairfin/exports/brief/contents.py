"""What a brief holds."""

from os import PathLike

from pydantic import Field

from clairfin.exports.kinds import BRIEF
from clairfin.exports.saving import Output
from clairfin.finance.quantities import Quantity, convert, rounded
from clairfin.finance.units import RATE_SCALES, Unit
from clairfin.library.sources import expanded
from clairfin.state.answer import Source
from clairfin.state.evidence import Citation
from clairfin.state.record import Record


class Observation(Record):
    period: str
    quantity: Quantity
    citations: list[Citation]


class KeyFigure(Record):
    name: str
    printed: str
    """The labels that it is printed under, or how it was computed."""
    current: Observation
    prior: Observation | None
    change: Quantity | None
    series: list[Observation] = Field(exclude=True)
    risk: float | None
    """None for a standard item of the statements."""

    @classmethod
    def of(
        cls,
        name: str,
        printed: str,
        current: Observation,
        prior: Observation | None,
        series: list[Observation],
        risk: float | None = None,
    ) -> "KeyFigure":
        change = _change(current.quantity, prior.quantity) if prior else None
        return cls(
            name=name, printed=printed, current=current, prior=prior, change=change, series=series, risk=risk
        )


def _change(now: Quantity, before: Quantity) -> Quantity:
    """In percent, but for a rate and for what is not positive, where a percentage would mislead."""
    difference = convert(now, before.unit.scale).value - before.value
    if before.unit.scale in RATE_SCALES:
        return Quantity(
            difference, Unit("percentage point") if before.unit.scale == "percent" else before.unit
        )
    if before.value <= 0 or now.value < 0:
        return Quantity(difference, before.unit)
    return rounded(Quantity(100 * difference / before.value, Unit("percent")), 1)


class Trend(Record):
    name: str
    printed: str
    points: list[Observation]


class Remark(Record):
    text: str
    quoted: bool = True
    """False for a statement that code worded from a table's figures."""
    heading: str = ""
    """The report's heading over it, which says whether it is about the whole or a part."""
    citations: list[Citation]


class Finding(Record):
    line: str
    remarks: list[Remark]


class Section(Record):
    heading: str
    figures: list[KeyFigure] = Field(default_factory=list)
    trends: list[Trend] = Field(default_factory=list)
    findings: list[Finding] = Field(default_factory=list)


class Gap(Record):
    line: str
    reason: str


class Brief(Record):
    title: str
    subtitle: str
    template: str
    sources: list[Source]
    sections: list[Section]
    not_established: list[Gap]

    def text(self) -> str:
        from clairfin.exports.brief.as_text import brief_text

        return brief_text(self)

    def content(self, suffix: str) -> bytes:
        """The file's bytes: Word for ".docx", and otherwise HTML."""
        from clairfin.exports.brief.as_docx import brief_docx
        from clairfin.exports.brief.as_html import brief_html

        return brief_docx(self) if suffix.lower() == ".docx" else brief_html(self)

    def save(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """As DOCX or HTML, by the name's ending. Without `force`, it replaces only an unedited brief."""
        file = expanded(path)
        Output(file, BRIEF, force, how_to_force="force=True").save(self.content(file.suffix))
