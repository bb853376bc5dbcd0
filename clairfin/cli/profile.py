"""The command that shows and corrects a document's profile."""

import json
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from clairfin.cli.options import AsJson, LibraryFolder, chosen_library
from clairfin.cli.terminal import add_with_progress, say

if TYPE_CHECKING:
    from clairfin.api.profiles import ReportProfile


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


def profile(
    document: Annotated[str, typer.Argument(metavar="FILE|NAME", help="A file or a library entry.")],
    issuer: Annotated[str | None, _option("NAME", "Who published it.")] = None,
    kind: Annotated[str | None, _option("TEXT", 'Such as "annual report", "minutes" or "budget".')] = None,
    period: Annotated[str | None, _option("TEXT", 'What it reports on, such as "Q3 2024".')] = None,
    year_end: Annotated[str | None, _option("DAY", 'When the fiscal year ends, such as "30 June".')] = None,
    named_for: Annotated[str | None, _option("start|end", "Which year names a fiscal year.")] = None,
    currency: Annotated[str | None, _option("CODE", "For amounts that state none, such as CAD.")] = None,
    scale: Annotated[str | None, _option("WORD", "For tables that state none, such as million.")] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Drop the earlier corrections.")] = False,
    as_json: AsJson = False,
    library: LibraryFolder = None,
) -> None:
    """Show a document's issuer, kind, period, year end, currency and scale, or correct them."""
    from clairfin.api.profiles import corrected_profile
    from clairfin.library.corrections import corrections_from

    corrections = corrections_from(
        issuer=issuer,
        kind=kind,
        period=period,
        year_end=year_end,
        named_for=named_for,
        currency=currency,
        scale=scale,
    )
    opened = chosen_library(library)
    shown = corrected_profile(
        opened, document, corrections, reset=reset, add=partial(add_with_progress, opened)
    )
    if as_json:
        typer.echo(json.dumps(shown.to_json(), indent=2))
    else:
        say("\n".join(_lines(shown)))


def _lines(shown: "ReportProfile") -> list[str]:
    days = " to ".join(str(day) for day in (shown.period_start, shown.period_end) if day)
    parts = {
        "issuer": shown.issuer,
        "kind": shown.kind,
        "period": f"{shown.period} ({days})" if days else shown.period,
        "year_end": shown.year_end,
        "named_for": shown.named_for and f"its {shown.named_for}",
        "currency": shown.currency,
        "scale": shown.scale or ("units" if "scale" in shown.corrected else ""),
    }
    lines = [shown.name]
    for part, value in parts.items():
        mark = "  [corrected]" if part in shown.corrected else ""
        lines.append(f"  {part.replace('_', ' ').capitalize():<10} {value or 'unknown'}{mark}")
    return lines
