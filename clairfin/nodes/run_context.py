"""What the agents work with: the library, a reasoner and the method's settings."""

from dataclasses import dataclass, field

from clairfin.library.shelf import Shelf
from clairfin.reasoners.resources import Resources
from clairfin.state.graph import Inquiry
from clairfin.state.method import Method


@dataclass(frozen=True)
class RunContext(Resources):
    """The resources, under one run's method."""

    method: Method = field(default_factory=Method)

    def shelf(self, inquiry: Inquiry) -> Shelf:
        return Shelf(self.library, [self.library.resolve(source.id) for source in inquiry.sources])
