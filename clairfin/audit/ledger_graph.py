"""Draws a claim's ledger as a typed, directed multigraph."""

from collections import defaultdict

from clairfin.finance.quantities import agree
from clairfin.state.claims import Claim
from clairfin.state.evidence import Evidence, Modality, Pick
from clairfin.state.ledger import DraftAnswer, Ledger, LedgerEdge, LedgerNode, NodeKind, Result

_NODE_KINDS: dict[Modality, NodeKind] = {"text": "text_span", "table": "table_cell", "chart": "chart_region"}


def with_graph(
    claim: Claim, draft: DraftAnswer | None, results: list[Result], support: list[Pick], ledger: Ledger
) -> Ledger:
    picked = [ledger.evidence[id] for id in dict.fromkeys(pick.evidence for pick in ledger.picks)]
    nodes = [LedgerNode(id=claim.id, kind="claim", label=claim.text)]
    nodes += [
        LedgerNode(id=piece.id, kind=_NODE_KINDS[piece.modality], label=piece.quote) for piece in picked
    ]
    confidence = {pick.evidence: pick.confidence for pick in support}
    edges = [_supports(id, claim.id, confidence[id]) for id in confidence]
    computed = [result for result in results if result.arithmetic]
    for number, result in enumerate(computed, start=1):
        derived = f"{claim.id}/derived/{number}"
        inputs = [_supports(id, derived, confidence.get(id, 0)) for id in result.evidence_ids]
        nodes.append(LedgerNode(id=derived, kind="derived_metric", label=result.arithmetic or ""))
        edges += [*inputs, _supports(derived, claim.id, min(edge.confidence or 0 for edge in inputs))]
    edges += _same_as(support, ledger)
    edges += [LedgerEdge(source=c.other, target=c.used, kind="CONFLICTS_WITH") for c in ledger.conflicts]
    if (draft.approach if draft else claim.approaches[0]).type == "RATIO_IDENTITY":
        check = f"{claim.id}/constraint"
        nodes.append(LedgerNode(id=check, kind="constraint_check", label="The ratio is computed by code"))
        if not computed:
            edges.append(LedgerEdge(source=check, target=claim.id, kind="VIOLATES_CONSTRAINT"))
    return ledger.but(nodes=nodes, edges=edges)


def violates_constraint(ledger: Ledger) -> bool:
    return any(edge.kind == "VIOLATES_CONSTRAINT" for edge in ledger.edges)


def _supports(source: str, target: str, confidence: float) -> LedgerEdge:
    return LedgerEdge(source=source, target=target, kind="SUPPORTS", confidence=confidence)


def _same_as(support: list[Pick], ledger: Ledger) -> list[LedgerEdge]:
    """Readings of one operand in different places, which give the same figure in the same unit."""
    edges, seen = [], defaultdict[str, dict[str, list[Evidence]]](dict)
    for pick in support:
        later, places = ledger.evidence[pick.evidence], seen[pick.operand]
        elsewhere = (
            piece for place, pieces in places.items() if place != later.container for piece in pieces
        )
        edges += [
            LedgerEdge(source=later.id, target=earlier.id, kind="SAME_AS")
            for earlier in elsewhere
            if earlier.quantity and later.quantity and agree(earlier.quantity, later.quantity)
        ]
        places.setdefault(later.container, []).append(later)
    return edges
