"""What a file holds but does not show, and what it shows but is not read. Neither is ever evidence."""

from dataclasses import dataclass, field

from clairfin.documents.model import Problem

PLACES_NAMED = 3
HIDDEN, STRUCK = "Hidden text", "Struck-out text"
TINY, FADED = "Text too small to read", "Text in the colour of its background"
PICTURES, OBJECTS, EQUATIONS = "Pictures", "Embedded workbooks and objects", "Equations"
UNNAMED_FIGURES = "Figures in text boxes of their own"
CROWDED_FIGURES = "Figures that share a cell"
UNPLACED_FIGURES = "Figures that tabs or spaces leave under no one column"
IMPORTED_PARTS, EMPTY_FIELDS = "Parts imported from other files", "Fields with no saved result"
UNCALCULATED, ERROR_VALUES = "Formulas with no saved result", "Formulas that end in an error"
UNDRAWN_CHARTS = "Charts of hidden cells with no saved values"
DOUBTFUL_FORMAT = "Cells that a conditional format may hide or rescale"
REMEDIES = {
    **dict.fromkeys((PICTURES, OBJECTS, EQUATIONS, UNNAMED_FIGURES), "Save the file as PDF and add that."),
    CROWDED_FIGURES: "Give each a cell of its own.",
    UNPLACED_FIGURES: "Set them in a table.",
    IMPORTED_PARTS: "Open the file in Word and save it again.",
    EMPTY_FIELDS: "Update them in Word and save the file again.",
    **dict.fromkeys((UNCALCULATED, UNDRAWN_CHARTS), "Open the file in a spreadsheet program and save it."),
    ERROR_VALUES: "Correct them in a spreadsheet program.",
    DOUBTFUL_FORMAT: "Its rule could not be worked out. Remove it, or save the sheet as PDF.",
}
"""For each kind that the file does show, and that it is only we who cannot read."""


@dataclass(slots=True)
class LeftOut:
    places: dict[str, list[str]] = field(default_factory=dict)
    """By kind."""

    def add(self, kind: str, place: str) -> None:
        """`kind` begins a sentence, as "Hidden rows" or "Struck-out text" does."""
        self.places.setdefault(kind, []).append(place)

    def problems(self) -> list[Problem]:
        """One for each kind, however often it occurs."""
        return [
            Problem(None, f"{kind} were not read: {listed(places)}. {REMEDIES[kind]}")
            if kind in REMEDIES
            else Problem(None, f"{kind} left out: {listed(places)}.", unseen=True)
            for kind, places in self.places.items()
        ]


def listed(places: list[str]) -> str:
    places = list(dict.fromkeys(places))
    more = len(places) - PLACES_NAMED
    return "; ".join(places[:PLACES_NAMED]) + (f" and {more:,} more" if more > 0 else "")
