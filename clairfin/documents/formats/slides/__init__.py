"""PowerPoint decks, as a slide show presents them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lxml import etree

from clairfin.documents.charts.found import TITLE_BREAK
from clairfin.documents.charts.unit_notes import unit_note
from clairfin.documents.formats.flow import BREAK, Flow, Text
from clairfin.documents.formats.footnote_marks import marks_in_brackets
from clairfin.documents.formats.office.archive import opened
from clairfin.documents.formats.office.blocks import Paragraph, Table
from clairfin.documents.formats.office.charts import read_chart
from clairfin.documents.formats.office.elements import find_all, name_of
from clairfin.documents.formats.office.package import Part, R, title_of
from clairfin.documents.formats.prose import PAGE_FURNITURE
from clairfin.documents.formats.slides.headline_figures import stray_figures, with_tiles_joined
from clairfin.documents.formats.slides.order import is_exhibit, panels
from clairfin.documents.formats.slides.shape_contents import Content, ContentReader
from clairfin.documents.formats.slides.shapes import TITLES, Slide, role_of
from clairfin.documents.formats.table_surroundings import unit_sentences
from clairfin.documents.left_out import UNNAMED_FIGURES, LeftOut
from clairfin.documents.model import Chart, Place, Problem
from clairfin.documents.tables.phrases import is_unit
from clairfin.documents.tables.raw_grid import Grid
from clairfin.documents.tables.stated_units import NO_UNIT, caption_unit
from clairfin.finance.figures import find_figures

_MAX_CAPTION_WORDS = 14


def read(path: Path, name: str) -> Flow:
    flow = Flow()
    with opened(path, name, "a PowerPoint deck") as archive:
        package = Part(archive)
        [deck] = [one for one in package.all_of("officeDocument") if name_of(one.root) == "presentation"]
        flow.title = title_of(package)
        repeated: set[str] = set()
        for number, entry in enumerate(find_all(deck.root, "sldIdLst/sldId"), 1):
            place, part = Place(number, locator=f"slide {number}"), deck.by_id(entry.get(f"{R}id"))
            if part is None:
                flow.problems.append(Problem(number, f"Slide {number} is missing from the file."))
            elif part.root.get("show") in ("0", "false"):
                flow.left_out.add("Hidden slides", place.name)
            else:
                _note_asides(part, place, flow.left_out)
                contents = ContentReader(Slide(part, deck), place.name, flow.left_out).contents()
                flow.items += [BREAK, *_SlideWriter(part, place, flow, repeated).items([*contents])]
    return flow


def _note_asides(slide: Part, place: Place, left_out: LeftOut) -> None:
    notes = [one for one in find_all(slide.root_of("notesSlide"), ".//sp") if role_of(one) == "body"]
    if any((text.text or "").strip() for one in notes for text in one.iter("{*}t")):
        left_out.add("Speaker notes", place.name)
    if len(slide.root_of("comments")):
        left_out.add("Comments", place.name)


class _SlideWriter:
    def __init__(self, slide: Part, place: Place, flow: Flow, repeated: set[str]) -> None:
        """`repeated` has the texts of layouts and masters that an earlier slide has given."""
        self._slide, self._place, self._flow = slide, place, flow
        self._repeated = repeated

    def items(self, contents: list[Content]) -> Iterator[Text | Grid | Chart]:
        own = [one for one in contents if one.shape.part is self._slide or is_exhibit(one)]
        standing = _lines([one for one in contents if one.shape.part is not self._slide])
        title = " ".join(_lines([one for one in own if one.shape.role in TITLES]))
        joined = with_tiles_joined(own)
        if strays := set(map(id, stray_figures(joined))):
            self._flow.left_out.add(UNNAMED_FIGURES, self._place.name)
        found = panels([one for one in joined if id(one) not in strays])
        loose = [one for panel in found if not any(map(is_exhibit, panel)) for one in panel]
        # A note by one of several exhibits is its alone, unless the slide has no other.
        general = _units(_lines(loose)) or unit_note(_lines(own)) or _units(standing)
        for panel in found:
            units = _units(_lines(panel)) or general
            for at, content in enumerate(panel):
                if content.chart:
                    yield self._chart(content.shape.part, content.chart, title, _lines(panel[:at]), units)
                yield from self._blocks(content, units)
        for line in standing:
            if line not in self._repeated and not PAGE_FURNITURE.fullmatch(line):
                self._repeated.add(line)
                yield Text(line, locator=self._place.name, page=self._place.page)

    def _blocks(self, content: Content, units: list[str]) -> Iterator[Text | Grid]:
        where, page = self._place.name, self._place.page
        for at, block in enumerate(content.blocks):
            if isinstance(block, Table):
                for omission, _ in block.omissions:
                    self._flow.left_out.add(omission, where)
                cells = (
                    replace(cell, place=Place(page, locator=f"{where}, {cell.place.locator}"))
                    for cell in block.grid.cells
                )
                yield Grid(tuple(cells), self._place, below=tuple(units))
            elif isinstance(block, Paragraph):
                text = marks_in_brackets(block.text)
                if PAGE_FURNITURE.fullmatch(text):
                    continue
                if content.shape.role in TITLES:
                    yield Text(text, "heading", at, where, page)
                else:
                    yield Text(text, "item" if block.listed else "prose", locator=where, page=page)

    def _chart(self, owner: Part, id: str, title: str, above: list[str], units: list[str]) -> Chart:
        captions = [line for line in above[-2:] if len(line.split()) <= _MAX_CAPTION_WORDS]
        caption = " ".join(line for line in captions if not (is_unit(line) or find_figures(line)))
        heading = (
            caption if caption_unit(caption) != NO_UNIT else TITLE_BREAK.join(filter(None, (title, caption)))
        )
        return read_chart(
            owner.data_of(id), self._place, self._flow, heading, _units(_boxes(owner, id)) or units
        )


def _boxes(owner: Part, id: str) -> list[str]:
    """The lines of the text boxes that were drawn inside a chart."""
    with suppress(etree.XMLSyntaxError):  # Reading the chart names its damage.
        if chart := owner.by_id(id):
            return ["".join(line.itertext()) for line in find_all(chart.root_of("chartUserShapes"), ".//p")]
    return []


def _lines(contents: list[Content]) -> list[str]:
    blocks = (block for content in contents for block in content.blocks if isinstance(block, Paragraph))
    return [line for block in blocks if (line := marks_in_brackets(block.text))]


def _units(lines: list[str]) -> list[str]:
    """The line that says nothing but a unit, unless there are several that differ."""
    stated = {caption_unit(said): said for line in lines for said in unit_sentences(line)}
    return list(stated.values()) if len(stated) == 1 else unit_note(lines)
