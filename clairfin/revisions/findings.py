"""What `clairfin changes` gives."""

from typing import Literal

from pydantic import Field

from clairfin.accounts.model import Number
from clairfin.documents.model import Statement
from clairfin.state.evidence import Citation
from clairfin.state.record import Record

Kind = Literal["restated", "lines_added", "lines_dropped", "added", "removed", "reworded"]


class Edit(Record):
    """Words that differ, as printed. One side is empty where words were only put in or taken out."""

    old: str
    new: str
    at: int
    """Where `new` starts in the newer citation's quote."""


class Detail(Record):
    """One figure, row or run of sentences. The report that lacks it has no citation."""

    old: Citation | None = None
    new: Citation | None = None
    difference: Number | None = None
    """Of a restated figure, the new less the old, in the new one's scale and sign convention."""
    edits: list[Edit] = Field(default_factory=list)


class Change(Record):
    """What changed in one table, one paragraph, or a run of paragraphs that came or went together."""

    kind: Kind
    section: str
    title: str
    """The table's caption, or the nearest heading."""
    statement: Statement | None = None
    size: float
    """For ranking only. 1 is a restatement of 1% of revenue, or 200 words that the other report lacks."""
    old: Citation | None
    new: Citation | None
    """Where to look in each report. In the one that lacks it, this is what it would stand beside."""
    details: list[Detail]


class Changes(Record):
    old: str
    new: str
    warnings: list[str]
    changes: list[Change]
    """Restatements of the primary statements, and then the rest. In each, the largest come first."""
