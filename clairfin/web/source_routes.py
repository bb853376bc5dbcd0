"""Routes that show a source: a citation in its context, and a report's profile."""

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict

from clairfin.api.profiles import profile_of
from clairfin.documents.pdf.render import render_page
from clairfin.errors import InputError, UnknownDocumentError
from clairfin.exports.close_up import close_up
from clairfin.exports.surroundings import Reach, surroundings
from clairfin.library import Entry, Library
from clairfin.library.corrections import NO_SCALE, SCALES, corrections_from
from clairfin.library.spots import spot_of
from clairfin.state.evidence import Citation
from clairfin.state.record import Json
from clairfin.web.workspace import Opened

PIXELS_A_POINT = 2.5
REACH = Reach(rows=100, columns=40, passages=3)
GONE = "This report is no longer in the library: it was removed or replaced."

router = APIRouter(prefix="/api")


class Cited(BaseModel):
    citation: Citation


class Corrected(BaseModel):
    """A part that is left out stays as it is."""

    model_config = ConfigDict(extra="forbid")

    issuer: str | None = None
    period: str | None = None
    year_end: str | None = None
    currency: str | None = None
    scale: str | None = None
    reset: bool = False


def _held(library: Library, id: str) -> Entry:
    try:
        return library.resolve(id)
    except UnknownDocumentError as error:
        raise UnknownDocumentError(GONE) from error


def _page(library: Library, entry: Entry, number: int) -> bytes:
    if entry.pages is None:
        raise InputError(f"{entry.name} has no pages. Use a citation's locator.")
    return render_page(library.original(entry.id), number, scale=PIXELS_A_POINT)


@router.get("/documents/{id}/pages/{number}")
def page(id: str, number: int, workspace: Opened) -> Response:
    library = workspace.engine.library
    return Response(_page(library, _held(library, id), number), media_type="image/png")


@router.post("/surroundings")
def around(cited: Cited, workspace: Opened) -> Json:
    citation, library = cited.citation, workspace.engine.library
    loaded = library.load(_held(library, citation.document).id)
    if (spot := spot_of(citation, loaded.document)) is None:
        raise InputError("This place was not found in the report as it is now read. Ask again.")
    return surroundings(citation, spot, loaded.document, loaded.facts, REACH)


@router.post("/close-up")
def printed(cited: Cited, workspace: Opened) -> Response:
    citation, library = cited.citation, workspace.engine.library
    entry = _held(library, citation.document)
    if not citation.has_a_box:
        raise InputError("This citation has no box on a page. Use its locator.")
    document = library.document(entry.id)
    png = close_up(citation, spot_of(citation, document), document, lambda at: _page(library, entry, at))
    return Response(png, media_type="image/png")


@router.get("/documents/{id}/profile")
def profile(id: str, workspace: Opened) -> Json:
    library = workspace.engine.library
    return profile_of(library.current(_held(library, id).id)).to_json() | {"scales": [NO_SCALE, *SCALES]}


@router.post("/documents/{id}/profile")
def correct(id: str, corrected: Corrected, workspace: Opened) -> Json:
    library = workspace.engine.library
    corrections = corrections_from(**corrected.model_dump(exclude={"reset"}))
    library.correct(_held(library, id).id, corrections, reset=corrected.reset)
    return profile(id, workspace)
