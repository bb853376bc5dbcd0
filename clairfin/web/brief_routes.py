"""Writes a brief, as a job. A template comes as its text, and never as a name to open."""

from collections.abc import Iterator

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from clairfin.api.briefing.template import SHIPPED, Template, shipped_file, template_of
from clairfin.api.briefs import write_brief
from clairfin.errors import InputError
from clairfin.exports.brief.captions import Captions
from clairfin.exports.brief.contents import KeyFigure, Observation, Section, Trend
from clairfin.exports.views import for_the_page
from clairfin.finance.quantities import format_quantity
from clairfin.state.record import Json
from clairfin.web.job_views import listed, named
from clairfin.web.jobs import RESULT, Job, Result, Run, sources_of
from clairfin.web.workspace import Opened, Workspace

router = APIRouter(prefix="/api")


class Wanted(BaseModel):
    model_config = ConfigDict(extra="forbid")

    documents: list[str]
    template: str | None = None
    """With none, the report decides."""
    name: str = Field("Your template", max_length=255)


@router.get("/templates")
def templates() -> dict[str, str]:
    return {name: shipped_file(name).read_text("utf-8") for name in SHIPPED}


@router.post("/brief")
def start(wanted: Wanted, workspace: Opened) -> Json:
    if not (entries := workspace.entries(wanted.documents)):
        raise InputError("No report is ticked. Tick one, or several of one issuer.")
    inputs = wanted.model_dump(exclude={"documents"})
    _template(inputs)
    job = Job(kind="brief", title=f"Brief of {named(entries)}", inputs=inputs, reports=sources_of(entries))
    return listed(workspace.start(job, write))


def _template(inputs: Json) -> Template | None:
    return None if inputs["template"] is None else template_of(inputs["template"], inputs["name"])


def write(run: Run, workspace: Workspace) -> None:
    entries, template = workspace.reports_of(run.job), _template(run.job.inputs)
    brief = run.wait(
        write_brief(
            workspace.engine, entries, template, workspace.method, lambda line: run.report(doing=line)
        )
    )
    for kind in ("docx", "html"):
        run.keep(kind, brief.content(f".{kind}"))
    captions = Captions(brief)
    sections = [_section(each, captions) for each in brief.sections]
    result: Json = brief.to_json() | {"sections": sections, "byline": captions.byline}
    for gap in result["not_established"]:
        gap["reason"] = for_the_page(gap["reason"])
    run.keep(RESULT, Result(result))


def _section(section: Section, captions: Captions) -> Json:
    """In the words of the files, with each figure's citations beside it."""
    findings = [
        {
            "line": finding.line,
            "remarks": [
                each.to_json() | {"text": captions.words(each), "origin": captions.origin(each)}
                for each in finding.remarks
            ],
        }
        for finding in section.findings
    ]
    return {
        "heading": section.heading,
        "rows": list(_rows(section.figures, captions)),
        "trends": [_trend(each, captions) for each in section.trends],
        "findings": findings,
    }


def _rows(figures: list[KeyFigure], captions: Captions) -> Iterator[Json]:
    remaining = iter(figures)
    for row in captions.table(figures):
        figure = None if row.is_header else next(remaining)
        cited = [_cited(figure.current), _cited(figure.prior)] if figure else []
        yield row._asdict() | {"citations": cited}


def _trend(trend: Trend, captions: Captions) -> Json:
    points = [
        {"period": each.period, "text": format_quantity(each.quantity), "citations": _cited(each)}
        for each in trend.points
    ]
    return {"title": trend.name, "source": captions.source(trend), "points": points}


def _cited(observation: Observation | None) -> list[Json]:
    return [each.to_json() for each in observation.citations] if observation else []
