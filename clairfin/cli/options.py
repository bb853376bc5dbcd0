"""Options that several commands share."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from clairfin.errors import InputError

if TYPE_CHECKING:
    from clairfin.library import Library
    from clairfin.state.method import Method

Documents = Annotated[
    list[str] | None,
    typer.Argument(metavar="[FILE|NAME]...", help="Files, folders or library entries. Default: the library."),
]
LibraryFolder = Annotated[
    Path | None, typer.Option("--library", metavar="DIR", help="The library. Default: CLAIRFIN_LIBRARY.")
]
Model = Annotated[
    str | None,
    typer.Option("--model", metavar="NAME", help="A chat model. Default: CLAIRFIN_MODEL, else no model."),
]
MaxRisk = Annotated[
    float | None, typer.Option("--max-risk", metavar="0..1", help="Withhold a claim with a higher risk.")
]
MethodSettings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change a setting of the method, such as arc=false."),
]
Force = Annotated[
    bool, typer.Option("--force", help="Write over a file that is write-protected, or is no earlier output.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def chosen_library(folder: Path | None) -> "Library":
    from clairfin.reasoners.resources import open_library
    from clairfin.settings import load_settings

    return open_library(load_settings(library=folder))


def chosen_method(max_risk: float | None, assignments: list[str] | None) -> "Method":
    from clairfin.api.engine import method_from

    settings = dict(map(_assignment, assignments or []))
    return method_from(settings if max_risk is None else settings | {"max_risk": max_risk})


def _assignment(text: str) -> tuple[str, Any]:
    name, equals, value = (part.strip() for part in text.partition("="))
    try:
        parsed = json.loads(value) if value.startswith("{") else value
    except ValueError as error:
        raise InputError(f"The value of {name} is not valid JSON: {error}. Correct it.") from error
    if not equals:
        raise InputError(f"--set {text} gives no value. Write it as NAME=VALUE.")
    return name.replace("-", "_"), parsed
