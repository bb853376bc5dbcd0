"""The page's uploads. Each is announced before it is sent, so that one that never arrives is still listed."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Body, Request

from clairfin.errors import InputError, LibraryError
from clairfin.library.sources import sha256_of, upload_identity
from clairfin.state.record import Json
from clairfin.web.folders import Key
from clairfin.web.job_views import listed
from clairfin.web.jobs import GIVEN, JOB, Job, Run
from clairfin.web.uploads import FileName, as_a_file, checked_name, receive
from clairfin.web.workspace import Opened, Workspace

router = APIRouter(prefix="/api/uploads")


@router.get("")
def unfinished(workspace: Opened) -> list[Json]:
    return [listed(job) for job in workspace.jobs.listed() if job.kind == "upload"]


@router.post("")
def announce(name: FileName, workspace: Opened) -> Json:
    job, folders = Job(kind="upload", title=checked_name(name), state="unsent"), workspace.jobs.folders
    folders.save(job.id, JOB, job)
    if why := folders.unsaved(job.id):
        folders.delete(job.id)
        raise LibraryError(f"{job.title} cannot be added. {why.partition('. ')[0]}.")
    return listed(job)


@router.post("/{id}/file")
async def send(id: Key, request: Request, workspace: Opened) -> Json:
    job = await asyncio.to_thread(_upload, id, workspace)
    if job.state != "unsent":
        raise InputError(f"{job.title} was sent already. Add it again to send another.")
    received = await receive(request, job.title)
    return listed(await received.read(lambda path, _: workspace.carry_on(job, add, path.read_bytes())))


@router.post("/{id}/replace")
def replace(id: Key, replaces: Annotated[str, Body(embed=True)], workspace: Opened) -> Json:
    """`replaces` is the id of the version that the user agreed to lose."""
    return listed(workspace.carry_on(_upload(id, workspace).but(inputs={"replaces": replaces}), add))


def _upload(id: str, workspace: Workspace) -> Job:
    if (job := workspace.jobs.get(id)).kind != "upload":
        raise InputError("That is not an upload. Add the file again.")
    return job


def add(run: Run, workspace: Workspace) -> None:
    name, library = run.job.title, workspace.engine.library
    with (
        as_a_file(name, workspace.jobs.folders.read(run.job.id, GIVEN)) as path,
        workspace.jobs.alone("upload"),
    ):
        run.report(doing="Opening")  # It may have been stopped while it waited.
        held = library.listing().sources.get(upload_identity(name))
        if held and held.id != run.job.inputs.get("replaces") and held.sha256 != sha256_of(path):
            run.report(rival=held.id)
            when = f"{held.added:%d %b %Y at %H:%M} UTC"
            raise InputError(f"One of this name was uploaded on {when}. To keep both, rename this one.")
        library.add(
            path, name=name, progress=lambda stage, done, of: run.report(stage=stage, done=done, of=of)
        )
