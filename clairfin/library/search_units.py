"""What is searched for in a Document: chunks of prose, tables whole and line by line, and charts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from clairfin.documents.model import Chart, Document, Statement, Table
from clairfin.finance.periods import Period
from clairfin.library.chunks import chunk_passages
from clairfin.state.evidence import Modality

# Embedding is most of the cost of ingestion, and grows with length. Lexical search sees every word.
_CHUNK_GIST_WORDS = 24
_FEW_CHUNKS, _FEW_CHUNKS_GIST_WORDS = 24, 90
_TABLE_GIST_WORDS = 48
_LINE_GIST_WORDS = 20
_FIGURE = re.compile(r"(?<!\S)[^\w\s]*\d[\d\W]*(?!\S)")
_WORDY = re.compile(r"[^\W\d_]{3}")
_ASIDE = re.compile(r"\([^()]*\)|, net of .*")


@dataclass(frozen=True, slots=True)
class Line:
    """A row or column of a table, or a series or category of a chart."""

    label: str
    text: str
    """The label with its sections, and a row's cells."""
    gist: str
    """What is embedded. Empty for a label such as a date, whose meaning an embedding misses."""
    row: int | None = None


@dataclass(frozen=True, slots=True)
class Unit:
    """One possible hit."""

    items: tuple[str, ...]
    title: str
    """Its caption and its place in the outline."""
    text: str
    gist: str
    frame: str = ""
    """The headers that apply to all of its lines."""
    lines: tuple[Line, ...] = ()
    statement: Statement | None = None
    periods: tuple[Period, ...] = ()
    readable: bool = True


def units_of(document: Document, modality: Modality) -> list[Unit]:
    if modality == "table":
        return [_table_unit(table) for table in document.tables]
    if modality == "chart":
        return [_chart_unit(chart) for chart in document.charts]
    units, chunks = [], chunk_passages(document.passages)
    most_words = _CHUNK_GIST_WORDS if len(chunks) > _FEW_CHUNKS else _FEW_CHUNKS_GIST_WORDS
    for chunk in chunks:
        first = chunk.own[0].passage
        heading = first.headings[-1:] if first.kind != "heading" else ()
        # The overlap is embedded with the chunk before.
        gist = _gist([*heading, *(sentence.text for sentence in chunk.own)], most_words, " ")
        units.append(Unit(chunk.passages, _joined(first.headings[-2:]), chunk.text, gist))
    return units


def _table_unit(table: Table) -> Unit:
    paths = {cell.row_index: cell.row for cell in table.cells}
    cells = defaultdict(list)
    for cell in table.cells:
        cells[cell.row_index].append(cell.text)
    rows = [_line(path, cells[index], index) for index, path in paths.items()]
    headers = list(dict.fromkeys(cell.column for cell in table.cells))
    columns = [_line(header) for header in headers if _WORDY.search(" ".join(header))]
    title = _joined([table.caption, *table.headings[-2:], table.stub])
    frame = _joined(part for header in headers for part in header)
    labels = _joined(part for path in paths.values() for part in path)
    wording = _joined(cell.text for cell in table.cells if cell.value is None)
    return Unit(
        items=(table.id,),
        title=title,
        text=" ; ".join([frame, labels, wording, *table.notes]),
        gist=_gist([table.caption or title, frame, labels, wording], _TABLE_GIST_WORDS),
        frame=frame,
        lines=(*rows, *columns),
        statement=table.statement,
        periods=tuple(dict.fromkeys(cell.period for cell in table.cells if cell.period)),
        readable=table.agreed,
    )


def _chart_unit(chart: Chart) -> Unit:
    points = [point for series in chart.series for point in series.points]
    names = [series.name for series in chart.series if series.name]
    categories = list(dict.fromkeys(point.label for point in points if point.period is None))
    lines = [_line((name,)) for name in dict.fromkeys(names + categories) if _WORDY.search(name)]
    return Unit(
        items=(chart.id,),
        title=_joined([chart.title, *chart.headings[-1:]]),
        text=_joined([*names, *categories, *chart.notes]),
        gist=_gist([chart.title, *names, *categories], _TABLE_GIST_WORDS),
        frame=_joined(names + categories),
        lines=tuple(lines),
        periods=tuple(dict.fromkeys(point.period for point in points if point.period)),
        readable=not chart.unreadable,
    )


def _line(path: tuple[str, ...], cells: Iterable[str] = (), row: int | None = None) -> Line:
    label = path[-1] if path else ""
    # "Total" or "Other" means little without its section. A longer label is embedded alone, and so only once.
    gist = _gist(path[-2:] if len(label.split()) == 1 else [label], _LINE_GIST_WORDS)
    plain = _ASIDE.sub(" ", label).strip() or label
    return Line(plain, " ; ".join([*path, *cells]), gist if _WORDY.search(gist) else "", row)


def _joined(parts: Iterable[str]) -> str:
    return " ; ".join(dict.fromkeys(filter(None, parts)))


def _gist(parts: Iterable[str], most_words: int, separator: str = ", ") -> str:
    """The opening words without their figures, which cost many tokens and carry no meaning."""

    def wordings() -> Iterator[str]:
        for part in parts:
            for piece in part.split(" ; "):
                if wording := _FIGURE.sub("", piece).strip():
                    yield wording

    return " ".join(separator.join(wordings()).lower().split()[:most_words])
