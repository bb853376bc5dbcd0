"""What the three evidence agents share: retrieve, let the reasoner point, and copy what it points at."""

import asyncio
from collections.abc import Iterator

from clairfin.audit.context import in_context
from clairfin.audit.figure_check import labels_of, without_figures
from clairfin.audit.results import Unfounded
from clairfin.documents.model import Chart, Passage, Table
from clairfin.errors import ModelCallError
from clairfin.finance.terms import terms
from clairfin.library import Hit, Search
from clairfin.library.retrieval import in_turn
from clairfin.nodes.run_context import RunContext
from clairfin.nodes.steps import calls_left, case_of
from clairfin.reasoners.meter import metering
from clairfin.reasoners.protocol import Candidates, Case
from clairfin.state.claims import Claim, Operand
from clairfin.state.evidence import MODALITIES, Choice, Modality
from clairfin.state.graph import ClaimState
from clairfin.state.ledger import Finding
from clairfin.state.method import Method
from clairfin.state.record import Json

POINTS_AT_NOTHING = "The reasoner pointed at evidence that the documents do not hold."
# The share of a metric's terms that an unreadable chart or table must have, to be worth a mention.
BEARS_ON_METRIC = 0.5


async def gather(agent: str, modality: Modality, state: ClaimState, run: RunContext) -> Json:
    case = await case_of(state, run)
    share = (calls_left(state) + MODALITIES.index(modality)) // len(MODALITIES)
    with metering(f"{agent} {case.trial.claim.id}", share) as meter:
        try:
            finding = await find(case, modality, run)
        except ModelCallError as error:
            finding = Finding(modality=modality, failure=str(error))
    return {"findings": [finding.to_json()], "spent": [meter.usage().to_json()]}


async def find(case: Case, modality: Modality, run: RunContext) -> Finding:
    claim = case.trial.claim
    if claim.declined:
        return Finding(modality=modality)
    hits, finding = await asyncio.to_thread(_retrieve, case, modality, run.method)
    if not hits:
        return finding
    ranked = run.method.retrieval != "paper"
    choice = await run.reasoner.choose(Candidates(case.question, claim, case.shelf, modality, hits, ranked))
    return await asyncio.to_thread(_with_copies, finding, choice, case, run.reasoner.knows_synonyms)


def _retrieve(case: Case, modality: Modality, method: Method) -> tuple[list[Hit], Finding]:
    """Each operand's best hits in turn, so that no operand is crowded out by another's."""
    k = {"text": method.text_k, "table": method.table_k, "chart": method.chart_k}[modality]
    found = [case.shelf.library.search(ids, query, modality, k) for ids, query in _queries(case, method)]
    hits, shown, unreadable = [], [], []
    for hit in in_turn(*found):
        source, items = case.shelf.entry(hit.document).name, case.shelf.items(hit)
        if not (obstacle := _obstacle(items[0])):
            hits.append(hit)
            shown += [(source, item.place.page) for item in items]
        elif _bears_on(case.trial.claim, items[0]):
            where = items[0].place.name
            unreadable.append(f"A {modality} in {source}, {where}, could not be read: {obstacle}.")
    return hits, Finding(modality=modality, shown=list(dict.fromkeys(shown)), unreadable=unreadable)


def _queries(case: Case, method: Method) -> Iterator[tuple[list[str], Search]]:
    """One for each metric, however many periods it is wanted for."""
    shelved = [entry.id for entry in case.shelf.entries]
    groups: dict[tuple[str, tuple[str, ...]], list[Operand]] = {}
    for operand in case.trial.claim.operands:
        ids = tuple(id for id in shelved if not operand.documents or id in operand.documents)
        groups.setdefault((operand.metric, ids), []).append(operand)
    for (metric, ids), operands in groups.items():
        query = Search(
            text=metric,
            phrases=tuple(dict.fromkeys(phrase for operand in operands for phrase in operand.phrases)),
            periods=tuple(dict.fromkeys(operand.period for operand in operands if operand.period)),
            statement=operands[0].statement,
            retrieval=method.retrieval,
            dense_weight=method.dense_weight,
            pool_factor=method.pool_factor,
        )
        yield list(ids), query


def _obstacle(item: Passage | Table | Chart) -> str:
    if isinstance(item, Chart):
        return item.unreadable.rstrip(".")
    return "no two readings of it agree" if isinstance(item, Table) and not item.agreed else ""


def _bears_on(claim: Claim, item: Passage | Table | Chart) -> bool:
    labels = [item.caption, *(label.text for label in item.labels)] if isinstance(item, Table) else []
    printed = set(terms(item.title if isinstance(item, Chart) else " ".join(labels)))
    sought = (set(terms(operand.metric)) for operand in claim.operands)
    return any(wanted and len(wanted & printed) >= BEARS_ON_METRIC * len(wanted) for wanted in sought)


def _with_copies(finding: Finding, choice: Choice, case: Case, vouched: bool) -> Finding:
    copies = case.shelf.copies((pick.evidence for pick in (*choice.picks, *choice.rivals)), vouched)
    if any(pick.evidence not in copies for pick in choice.picks):
        return finding.but(dismissal=POINTS_AT_NOTHING)
    try:
        copies = in_context(copies, choice.context, case.shelf)
    except Unfounded as fault:
        # The reasoner doubts what code reads, and could not show better. Neither reading is evidence yet.
        choice = Choice(rivals=[*choice.picks, *choice.rivals], remark=str(fault))
    remark = without_figures(choice.remark, [case.question, *labels_of(copies.values())])
    shown = dict.fromkeys([*finding.shown, *((copy.source, copy.page) for copy in copies.values())])
    return finding.but(choice=choice.but(remark=remark), evidence=list(copies.values()), shown=list(shown))
