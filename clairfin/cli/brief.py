"""The `brief` command."""

import asyncio
import json
from pathlib import Path
from typing import Annotated

import typer

from clairfin.cli.options import AsJson, Force, LibraryFolder, Model
from clairfin.cli.terminal import entries_with_progress, progress, say


def _show_template(name: str | None) -> None:
    if name is not None:
        from clairfin.api.briefing.template import shipped_file

        typer.echo(shipped_file(name).read_text("utf-8"), nl=False)
        raise typer.Exit


def brief(
    documents: Annotated[
        list[str], typer.Argument(metavar="FILE|NAME...", help="One issuer's reports. The latest leads.")
    ],
    template: Annotated[
        str | None,
        typer.Option(metavar="company|economy|FILE", help="Default: the one that suits the report."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="FILE", help="The DOCX or HTML file to write.")
    ] = None,
    as_json: AsJson = False,
    show_template: Annotated[
        str | None,
        typer.Option(
            metavar="company|economy",
            callback=_show_template,
            is_eager=True,
            help="Print a template, to edit.",
        ),
    ] = None,
    force: Force = False,
    model: Model = None,
    library: LibraryFolder = None,
) -> None:
    """Write a page or two: key figures, their trend, and the report's words on drivers and outlook."""
    from clairfin.api.ask import open_engine
    from clairfin.api.briefing.template import read_template
    from clairfin.api.briefs import write_brief
    from clairfin.exports.kinds import BRIEF
    from clairfin.exports.saving import Output

    own = [Path(each) for each in (template, out) if each]
    if out:
        Output(out, BRIEF, force, [*documents, template or ""]).check()
    outline = None if template is None else read_template(template)
    engine = open_engine(model, library)
    entries = entries_with_progress(engine.library, documents, besides=own)
    with progress() as show:
        written = asyncio.run(write_brief(engine, entries, outline, doing=show))
    if out:
        written.save(out, force=force)
    if as_json:
        typer.echo(json.dumps(written.to_json(), indent=2))
    elif out:
        filled = sum(len(each.figures) + len(each.trends) + len(each.findings) for each in written.sections)
        say(f"{out}: {filled} lines filled, {len(written.not_established)} not established.")
    else:
        say(written.text())
