"""Word documents, read as Word shows them with their tracked changes accepted."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from clairfin.documents.formats.flow import Flow
from clairfin.documents.formats.footnote_marks import marks_in_brackets
from clairfin.documents.formats.office.archive import opened
from clairfin.documents.formats.office.blocks import Block, Paragraph, Table
from clairfin.documents.formats.office.elements import Element, name_of
from clairfin.documents.formats.word.file import WordFile
from clairfin.documents.formats.word.story import BLOCKS, Story
from clairfin.documents.formats.word.wordml import children, find
from clairfin.documents.formats.word.writer import FlowWriter
from clairfin.documents.tables.phrases import names_year
from clairfin.documents.tables.stated_units import caption_unit, magnifies


def read(path: Path, name: str) -> Flow:
    with opened(path, name, "a Word document") as archive:
        return _flow(WordFile(archive))


def _flow(file: WordFile) -> Flow:
    margins: dict[tuple[str, str], list[Block]] = {}
    sections = []
    story = Story(file, file.main)
    for elements, properties in _sections(file.body):
        shown = file.enter_section(properties)
        margins |= {each: _margin(file, each[1]) for each in shown if each not in margins}
        banners = [line for each in shown for line in _lines(margins[each])]
        sections.append((story.read(elements, file.page), banners))
    writer = FlowWriter()
    everywhere = set.intersection(*({*banners} for _, banners in sections))
    for blocks, banners in sections:
        writer.add_section(blocks, [line for line in banners if line not in everywhere and _has_scale(line)])
    for (kind, _), blocks in margins.items():
        writer.add_margin(blocks, f"page {kind}")
    # One section's scale or date does not hold for the others. A name does.
    lines = dict.fromkeys(line for _, banners in sections for line in banners)
    general = [line for line in lines if line in everywhere or not (_has_scale(line) or names_year(line))]
    return replace(writer.flow, title=file.title, banners=tuple(general))


def _has_scale(line: str) -> bool:
    return magnifies(caption_unit(line).scale)


def _sections(body: Element) -> Iterator[tuple[list[Element], Element]]:
    """A section's properties stand in its last paragraph, and those of the last section end the body."""
    elements: list[Element] = []
    for element in children(body, *BLOCKS):
        elements.append(element)
        if name_of(element) == "p" and (properties := find(element, "pPr/sectPr")) is not None:
            yield elements, properties
            elements = []
    yield elements, find(body, "sectPr")


def _margin(file: WordFile, id: str) -> list[Block]:
    part = file.margin(id)
    return Story(file, part).read(list(children(part.root, *BLOCKS)), file.page) if part else []


def _lines(blocks: list[Block]) -> Iterator[str]:
    """The parts of a header, which tabs set left, centre and right."""
    for block in blocks:
        if isinstance(block, Table) and not block.has_amounts:
            yield from (cell.text for cell in block.grid.cells)
        elif isinstance(block, Paragraph):
            yield from filter(None, map(marks_in_brackets, block.text.replace("\n", "\t").split("\t")))
