"""The route that searches."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict

from clairfin.api.search import LIMIT, check_search, open_searcher, results_in
from clairfin.exports.views import citation_view
from clairfin.state.record import Json
from clairfin.web.workspace import Opened

router = APIRouter(prefix="/api")


class SearchRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str
    documents: list[str] = []
    limit: int = LIMIT


@router.post("/search")
def search(sought: SearchRequest, workspace: Opened) -> Json:
    check_search(sought.text, sought.limit)
    entries = workspace.entries(sought.documents)
    results = results_in(open_searcher(workspace.settings), sought.text, entries, sought.limit)
    return {"results": list(map(citation_view, results))}
