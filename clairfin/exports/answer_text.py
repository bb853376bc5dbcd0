"""An answer as plain text, for a terminal."""

import re
import textwrap
from collections.abc import Iterator

from clairfin.audit.leads import named_leads
from clairfin.exports.signal import claim_signal
from clairfin.exports.views import title_of
from clairfin.state.answer import Answer, ClaimResult, numbered_citations
from clairfin.state.evidence import Citation
from clairfin.state.ledger import Trial

WIDTH = 100
LONGEST_QUOTE = 120
MOST_SOURCES_LISTED = 24
_LONG_SUM = re.compile(r"(?: \+ (?:[\d.]+|\(-[\d.]+\))){24,} \+ ")


def answer_text(answer: Answer, explain: bool = False) -> str:
    numbers = numbered_citations(answer.claims)
    lines = [answer.short_answer, ""] if answer.short_answer else []
    lines.append(wrapped(answer.answer, indent=0, hang=0))
    for claim in answer.claims:
        lines += ["", *_claim(claim, numbers, answer.risk_calibrated)]
        lines += _trial(claim.trial) if explain else ()
    usage = answer.usage
    if usage.model_calls:
        lines += ["", f"{usage.model_calls} model calls, {usage.input_tokens + usage.output_tokens:,} tokens"]
    return "\n".join(lines)


def wrapped(text: str, indent: int = 2, hang: int = 4) -> str:
    return textwrap.fill(
        text,
        WIDTH,
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + hang),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _claim(claim: ClaimResult, numbers: dict[str, int], calibrated: bool) -> Iterator[str]:
    signal = claim_signal(claim, calibrated).text
    yield wrapped(claim.text, indent=0)
    if not claim.passed:
        yield wrapped(f"{signal}. Nearest:" if claim.nearest else signal)
        yield from (wrapped(f"- {lead}", hang=2) for lead in named_leads(claim))
        return
    yield wrapped(signal)
    if claim.formula:
        yield wrapped(f"Formula: {_LONG_SUM.sub(' + … + ', claim.formula)}")
    hidden = {citation.id for citation in claim.citations[MOST_SOURCES_LISTED - 1 : -1]}
    for citation in claim.citations:
        if citation.id in hidden:
            if citation is claim.citations[-2]:
                yield wrapped(f"… and {len(hidden)} more, which --json lists")
            continue
        yield wrapped(f"[{numbers[citation.id]}] {source_line(citation)}")
        yield from (wrapped(f"Note: {note}", indent=6, hang=0) for note in citation.footnotes)
    for citation in claim.conflicts:
        yield wrapped(f"[{numbers[citation.id]}] Disagrees: {source_line(citation)}")


def source_line(citation: Citation) -> str:
    quote, title = _clipped(citation.quote), _clipped(title_of(citation))
    labels = " | ".join(" > ".join(path) for path in (citation.row, citation.column) if path)
    printed = f"“{quote}”" if quote else "measured"
    line = f"{citation.where}, {citation.modality}: {printed}" + (f" ({labels})" if labels else "")
    return line + (f" in “{title}”" if title else "")


def _clipped(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE].rpartition(" ")[0] + " …"


def _trial(trial: Trial) -> Iterator[str]:
    route = "escalated to debate" if trial.escalated else "fast path"
    yield wrapped(f"Ledger: coverage {trial.coverage:g}, {route}")
    names = {node.id: f"{node.kind} “{node.label[:LONGEST_QUOTE]}”" for node in trial.ledger.nodes}
    names[trial.claim.id] = "the claim"
    for edge in trial.ledger.edges:
        confidence = "" if edge.confidence is None else f" ({edge.confidence:.2f})"
        source, target = (names.get(id, id) for id in (edge.source, edge.target))
        yield wrapped(f"{source} {edge.kind} {target}{confidence}", indent=4)
    for number, exchange in enumerate(trial.debate):
        yield wrapped(f"{f'Rebuttal {number}' if number else 'Opening draft'}: {exchange.statement}")
        attacks = [f"{each.severity} {each.kind} attack: {each.detail}" for each in exchange.critique.attacks]
        attacks += ["The adversary recommends abstention."] if exchange.critique.abstain else []
        yield from (wrapped(attack, indent=4) for attack in attacks or ["No attack."])
    for check in trial.custody:
        verdict = (
            f", {check.entailment.label} ({check.entailment.confidence:.2f})" if check.entailment else ""
        )
        outcome = "grounded" if check.grounded else "not grounded"
        yield wrapped(f"Custody, {check.stage}: {outcome}{verdict}. {check.fault}")
    if entry := trial.docket:
        support = f"{entry.winner} wins with support {entry.support:.2f}"
        yield wrapped(f"Docket: {support}; under equal weights, {entry.equal_weights_winner}")
