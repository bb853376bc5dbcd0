"""The `read` command: what was read from one file, without indexing it."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clairfin.cli.options import Force
from clairfin.cli.terminal import printable
from clairfin.errors import InputError

if TYPE_CHECKING:
    from clairfin.documents.model import Document, Place
    from clairfin.exports.saving import Output

CAPTION_LETTERS = 80


def read(
    file: Annotated[Path, typer.Argument(help="The file to read.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print every passage, cell and point.")] = False,
    csv: Annotated[Path | None, typer.Option(metavar="DIR", help="Write each table to a CSV file.")] = None,
    overlay: Annotated[int | None, typer.Option(metavar="PAGE", help="Draw the regions on a page.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="PNG", help="Where --overlay writes its image.")] = None,
    ocr: Annotated[bool, typer.Option(help="Use OCR on scans, if the ocr extra is installed.")] = True,
    force: Force = False,
) -> None:
    """Show what is read from a file, without adding it to the library."""
    from clairfin.documents.reading import ReadOptions, read_document
    from clairfin.exports.kinds import OVERLAY
    from clairfin.exports.read_records import check_table_files, document_record, write_tables
    from clairfin.exports.saving import Output
    from clairfin.reasoners.resources import open_page_reader
    from clairfin.settings import load_settings

    if out and overlay is None:
        raise InputError("--out names the image for --overlay. Add --overlay PAGE.")
    if overlay is not None and file.suffix.lower() != ".pdf":
        raise InputError(f"{file.name} has no page images. Use --overlay with a PDF.")
    image = Output(out or Path(f"{file.stem}-p{overlay}.png"), OVERLAY, force)
    if overlay is not None:
        image.check()
    if csv:
        check_table_files(csv, file.stem, force)
    document = read_document(file, options=ReadOptions(open_page_reader(load_settings()), ocr))
    if overlay is not None:
        _write_overlay(file, document, overlay, image)
    if csv:
        written = write_tables(document.tables, csv, file.stem, force)
        typer.echo(f"Wrote {len(written)} CSV files to {csv}", err=True)
    typer.echo(json.dumps(document_record(document)) if as_json else "\n".join(_summary(document)))


def _write_overlay(file: Path, document: "Document", page: int, image: "Output") -> None:
    from clairfin.exports.overlay import overlay_png

    image.save(overlay_png(file, document, page))
    typer.echo(f"Wrote {image.path}", err=True)


def _summary(document: "Document") -> list[str]:
    from clairfin.finance.periods import MONTH_NAMES

    profile = document.profile
    month = profile.calendar.end_month
    facts = {
        "Title": profile.title,
        "Issuer": profile.issuer,
        "Kind": profile.kind,
        "Period": profile.period and profile.period.label,
        "Year ends": month and MONTH_NAMES[month - 1],
        "Currency": profile.currency,
        "Scale": profile.scale,
        "Pages": document.pages,
        "Passages": len(document.passages),
    }
    lines = [f"{name:<10} {value}" for name, value in facts.items() if value]
    lines += [f"\nTables: {len(document.tables)}"]
    for table in document.tables:
        size = f"{len(table.cells)} cells" + ("" if table.agreed else ", readings disagree")
        lines.append(_entry(table.id, table.place, table.caption or "".join(table.headings[-1:]), size))
    lines += [f"\nCharts: {len(document.charts)}"]
    for chart in document.charts:
        lines.append(
            _entry(chart.id, chart.place, chart.title, chart.unreadable or f"{len(chart.series)} series")
        )
    if document.problems:
        lines += [f"\nProblems: {len(document.problems)}", *(f"  {p.message}" for p in document.problems)]
    return list(map(printable, lines))


def _entry(id: str, place: "Place", title: str, detail: str) -> str:
    title = " ".join(title.split())
    short = title if len(title) <= CAPTION_LETTERS else title[: CAPTION_LETTERS - 1] + "…"
    return f"  {id:<5} {place.name:<9} {short} ({detail})"
