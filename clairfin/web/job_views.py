"""What the page is told of a job, and the files that it downloads."""

from typing import Any

from fastapi import Response

from clairfin.exports.views import citation_view
from clairfin.library import Entry
from clairfin.state.evidence import Citation
from clairfin.state.record import Json
from clairfin.web.folders import seconds_of
from clairfin.web.jobs import Job
from clairfin.web.workspace import Workspace

_OF_A_CITATION = {"document", "modality", "quote"}


def named(entries: list[Entry]) -> str:
    """For a job's title."""
    first, *rest = entries
    return f"{first.name} and {len(rest)} more" if rest else first.name


def listed(job: Job) -> Json:
    return job.model_dump(mode="json", exclude={"inputs", "reports"}) | {"started": seconds_of(job.id)}


def kept_result(job: Job, workspace: Workspace) -> Json | None:
    result: Json | None = with_citations(workspace.jobs.result(job))
    return result


def with_citations(kept: Any) -> Any:
    """A result is kept with plain citations, which are put into words each time that it is shown."""
    if isinstance(kept, list):
        return list(map(with_citations, kept))
    if not isinstance(kept, dict):
        return kept
    if kept.keys() >= _OF_A_CITATION:
        return citation_view(Citation.model_validate(kept))
    return {name: with_citations(part) for name, part in kept.items()}


def attachment(content: bytes, name: str) -> Response:
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, media_type="application/octet-stream", headers=disposition)
