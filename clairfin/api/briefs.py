"""Puts a brief together: a template's lines, each filled from one issuer's reports or listed as not found."""

import asyncio
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from clairfin.accounts.citing import accounts_of
from clairfin.accounts.model import Accounts
from clairfin.api.ask import open_engine
from clairfin.api.briefing.key_figures import key_figure, on_statement
from clairfin.api.briefing.own_words import Quoter
from clairfin.api.briefing.reports import Reports
from clairfin.api.briefing.template import Prompt, Template, read_template
from clairfin.api.documents import Named, entries_for
from clairfin.api.engine import Engine, method_from
from clairfin.api.grid_columns import Layout
from clairfin.background import run_to_completion
from clairfin.errors import InputError
from clairfin.exports.brief.contents import Brief, Finding, Gap, Section, Trend
from clairfin.finance.periods import time_order
from clairfin.finance.vocabulary import load_vocabulary
from clairfin.library import Entry
from clairfin.library.sources import expanded
from clairfin.settings import load_settings
from clairfin.state.answer import Source
from clairfin.state.method import Method

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

MOST_REPORTS = 12
_ON_THE_ECONOMY = ("minutes", "policy statement", "budget", "statistical release", "economic report")
_PUBLIC_BODY = re.compile(
    r"(?i)\b(?:(?:central|reserve) bank|monetary|ministry|government|(?:state|republic|department) of)\b"
)


def brief(
    documents: Named | Iterable[Named],
    template: Named | None = None,
    *,
    model: "str | BaseChatModel | None" = None,
    library: Named | None = None,
    **settings: Any,
) -> Brief:
    """A cited brief of one issuer's latest report. `save` writes DOCX or HTML, and `to_json` gives data.

    `template` is "company", "economy" or a file. With none, the report decides. The rest is as for `ask`.
    """
    method, outline = method_from(settings), None if template is None else read_template(template)
    engine = open_engine(model, library)
    entries = entries_for(documents, engine.library, besides=[expanded(template)] if template else [])
    return run_to_completion(write_brief(engine, entries, outline, method))


async def write_brief(
    engine: Engine,
    entries: Sequence[Entry],
    template: Template | None = None,
    method: Method | None = None,
    doing: Callable[[str], None] = lambda line: None,
) -> Brief:
    loop, entries = asyncio.get_running_loop(), _latest_first(entries)

    def written() -> Brief:
        latest = [each for each in entries if _order(each) == _order(entries[0])]
        accounts = [accounts_of(each, engine.library) for each in entries]
        vocabulary = load_vocabulary(load_settings().vocabulary)
        reports = Reports(engine, latest, accounts, method or Method(), vocabulary, loop)
        chosen = template or read_template(_suited(entries[0], accounts[0]))
        profile, writer = entries[0].profile, _Writer(reports, doing)
        sections = [writer.section(heading, prompts) for heading, prompts in chosen.sections]
        return Brief(
            title=profile.issuer or entries[0].name,
            subtitle=", ".join(
                filter(None, [profile.kind.capitalize(), profile.period.label if profile.period else ""])
            ),
            template=chosen.name,
            sources=[Source(id=each.id, name=each.name, sha256=each.sha256) for each in entries],
            sections=[each for each in sections if each.figures or each.trends or each.findings],
            not_established=[*writer.gaps, *(_doubts(accounts[0]) if writer.used_statements else ())],
        )

    return await asyncio.to_thread(written)


def _order(entry: Entry) -> tuple[int, ...]:
    period = entry.profile.period
    return time_order(period, entry.profile.calendar)[:1] if period and period.year else ()


def _latest_first(entries: Sequence[Entry]) -> list[Entry]:
    own = list({each.id: each for each in entries}.values())
    if not 0 < len(own) <= MOST_REPORTS:
        raise InputError(
            f"A brief is made from 1 to {MOST_REPORTS} reports, not {len(own)}. Name one issuer's."
        )
    issuers = [each.title for each in Layout("issuer").columns(own)]
    if issuers[1:]:
        raise InputError(
            f"The reports are from several issuers ({'; '.join(issuers)}). Name one's, "
            "or correct an issuer with: clairfin profile NAME --issuer"
        )
    return sorted(own, key=_order, reverse=True)


def _suited(entry: Entry, accounts: Accounts) -> str:
    profile = entry.profile
    is_unmarked = not (profile.kind or accounts.reported)
    return (
        "economy"
        if is_unmarked or profile.kind in _ON_THE_ECONOMY or _PUBLIC_BODY.search(profile.issuer)
        else "company"
    )


def _doubts(accounts: Accounts) -> Iterator[Gap]:
    for check in accounts.checks:
        if not check.holds and check.period_end == accounts.period_end:
            yield Gap(line=f"That {check.name}", reason="The check fails. Spread the statements to see it.")
    if any(each.scope == "parent" for each in accounts.reported):
        yield Gap(line="The group's figures", reason="A statement that was used is the parent's alone.")


class _Writer:
    def __init__(self, reports: Reports, doing: Callable[[str], None]) -> None:
        self._reports, self._quoter, self._doing = reports, Quoter(reports), doing
        self.gaps, self.used_statements = list[Gap](), False

    def section(self, heading: str, prompts: list[Prompt]) -> Section:
        section = Section(heading=heading)
        for prompt in prompts:
            self._doing(prompt.wordings[0])
            if not self._filled(prompt, section) and not prompt.optional:
                self.gaps.append(self._gap(prompt))
        return section

    def _filled(self, prompt: Prompt, section: Section) -> bool:
        for words in prompt.wordings if prompt.kind != "question" else ():
            figure = key_figure(words, self._reports)
            if figure and prompt.kind == "figure":
                self.used_statements |= figure.risk is None
                section.figures.extend([figure] if figure not in section.figures else [])
                return True
            if figure and figure.series[1:]:
                trend = Trend(name=words, printed=figure.printed, points=figure.series)
                section.trends.append(trend)
                return True
        for words in prompt.wordings if prompt.kind != "chart" else ():
            if prompt.kind == "question":
                remarks = self._quoter.answering(words)
            else:
                remarks = [] if on_statement(words, self._reports) else self._quoter.stating(words)
            if remarks:
                section.findings.append(Finding(line=words, remarks=remarks))
                return True
        return False

    def _gap(self, prompt: Prompt) -> Gap:
        line = prompt.wordings[0]
        if prompt.kind == "chart":
            return Gap(line=f"Chart: {line}", reason="No row was found that gives it for several periods.")
        if prompt.kind == "question":
            return Gap(line=line, reason="No passage was found that answers it.")
        if title := on_statement(line, self._reports):
            return Gap(line=line, reason=f"It was not found in the {title.lower()}.")
        return Gap(line=line, reason="No figure was found that is surely it.")
