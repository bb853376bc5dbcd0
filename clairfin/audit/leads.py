"""The places that an abstention points to: those that come nearest, and those that could not be read."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from clairfin.audit.naming import dated, subject_of
from clairfin.documents.model import Document, Problem
from clairfin.library.shelf import Shelf
from clairfin.state.answer import ClaimResult
from clairfin.state.evidence import Citation, Evidence, Pick
from clairfin.state.ledger import Ledger

CANDIDATES_KEPT = 6
PLACES_NAMED = 3
PAGES_NAMED = 8
LONGEST_QUOTATION, LEAD_IN = 160, 120
_PAGE = re.compile(r"\bpage (\d+)")


def unused_candidates(ledger: Ledger, used: Collection[str]) -> list[Citation]:
    ids = dict.fromkeys(
        pick.evidence for pick in (*ledger.picks, *ledger.rivals) if pick.evidence not in used
    )
    return [ledger.evidence[id].citation() for id in list(ids)[:CANDIDATES_KEPT]]


def best_places(first: Sequence[str], leads: Sequence[Pick], evidence: Mapping[str, Evidence]) -> list[str]:
    """Evidence in three different places: that of `first`, and then wherever the leads lie thickest."""
    weight = defaultdict[object, float](float)
    for lead in leads:
        weight[_place(evidence[lead.evidence])] += lead.confidence
    ranked = sorted(leads, key=lambda lead: (-weight[_place(evidence[lead.evidence])], -lead.confidence))
    pieces = [evidence[id] for id in (*first, *(lead.evidence for lead in ranked))]
    # A short file has too few pages, so its other tables and passages follow, and then its other rows.
    ids: list[str] = []
    for place in (_place, lambda each: each.container, lambda each: (each.container, *each.row)):
        firsts: dict[object, str] = {}
        for piece in pieces:
            firsts.setdefault(place(piece), piece.id)
        ids += firsts.values()
    return list(dict.fromkeys(ids))[:PLACES_NAMED]


def _place(evidence: Evidence) -> object:
    return (evidence.document, evidence.page) if evidence.page else evidence.container


def named_leads(claim: ClaimResult) -> list[str]:
    return [described(claim.trial.ledger.evidence[each.id]) for each in claim.nearest[:PLACES_NAMED]]


def described(evidence: Evidence) -> str:
    if evidence.quantity is not None and (subject := subject_of(evidence)):
        return f"{subject}, {dated(evidence)} ({evidence.where})"
    text, figure = evidence.quote, ""
    if evidence.quantity is not None:
        text, figure = evidence.context, f"{evidence.quote} in "
        if (start := text.find(evidence.quote) - LEAD_IN) > 0:
            text = "… " + text[start:].partition(" ")[2]
    # Cut at a space, so that no figure is cut short.
    short = text if len(text) <= LONGEST_QUOTATION else text[:LONGEST_QUOTATION].rpartition(" ")[0] + " …"
    return f"{figure}“{short}” ({evidence.where})"


def unread_places(shelf: Shelf, leads: Sequence[Citation], lacking: bool) -> Iterator[str]:
    """What could not be read beside a lead. If what was read lacks the item, whatever else may hold it."""
    for entry in (each for each in shelf.entries if each.problems):
        near = {lead.page for lead in leads if lead.document == entry.id}
        unknown = _unread_pages(shelf.document(entry.id)) if lacking else set()
        bearing = [each for each in entry.problems if _bears(each, near | unknown, lacking)]
        if problems := [each for each in bearing if not each.unseen]:
            pages = list(dict.fromkeys(str(problem.page) for problem in problems if problem.page))
            listed = ", ".join(pages[:PAGES_NAMED]) + (" and more" if len(pages) > PAGES_NAMED else "")
            where = f" (page{'s' * (len(pages) > 1)} {listed})" if pages else ""
            yield f"Part of {entry.name} could not be read{where}: {problems[0].message}"
        elif bearing:
            yield f"It may be in what {entry.name} does not show. {bearing[0].message}"


def _unread_pages(document: Document) -> set[int | None]:
    """Nothing is known of these, so they may be about anything."""
    read = {item.place.page for items in (document.passages, document.tables) for item in items}
    return {problem.page for problem in document.problems} - read


def _bears(problem: Problem, pages: set[int | None], lacking: bool) -> bool:
    own = {problem.page} if problem.page else set(map(int, _PAGE.findall(problem.message)))
    if own:
        return not own.isdisjoint(pages)
    # Some only warn of how the file was read, and leave nothing out.
    return lacking and (problem.unseen or "not read" in problem.message or not pages - {None})
