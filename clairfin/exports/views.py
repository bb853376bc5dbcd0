"""An answer with its parts put into words, so that the web page and the audit file format no figure."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from clairfin.exports.reading import PATH_JOINT
from clairfin.exports.signal import claim_signal
from clairfin.finance.quantities import format_quantity, in_units, size_of
from clairfin.state.answer import Answer, ClaimResult, numbered_citations
from clairfin.state.evidence import Citation
from clairfin.state.ledger import Result, Trial
from clairfin.state.record import Json

_EXTREME = re.compile(r"(?:max|min)\(\w+\)")


def answer_view(answer: Answer) -> Json:
    numbers = numbered_citations(answer.claims)
    claims = [_claim_view(claim, numbers, answer.risk_calibrated) for claim in answer.claims]
    return answer.model_dump(mode="json", exclude={"claims"}) | {"claims": claims}


def citation_view(citation: Citation, number: int | None = None) -> Json:
    return citation.to_json() | {
        "number": number,
        "figure": format_quantity(citation.quantity) if citation.quantity else None,
        "labels": labels_of(citation),
        "basis": _basis(citation),
        "place": place_of(citation),
    }


def labels_of(citation: Citation) -> str:
    return " · ".join(PATH_JOINT.join(path) for path in (citation.row, citation.column) if path)


def place_of(citation: Citation) -> str:
    if citation.locator or citation.page is None:
        return citation.locator or ""
    printed = citation.page_label not in (None, str(citation.page))
    return f"page {citation.page}" + (f" (printed {citation.page_label})" if printed else "")


def _basis(citation: Citation) -> str:
    """What its labels do not already say."""
    end, period = citation.period_end, citation.period
    parts = [
        period.label if period and citation.modality == "text" else "",
        f"{'to' if citation.period_start else 'at'} {end.day} {end:%b %Y}" if end else "",
        "" if citation.status == "actual" else citation.status,
        "measured on the chart" if citation.quantity and citation.quantity.error else "",
    ]
    return ", ".join(filter(None, parts))


def _claim_view(claim: ClaimResult, numbers: dict[str, int], calibrated: bool) -> Json:
    argument = claim.trial.argument if claim.passed else None
    results = argument.results if argument else []
    cited = {
        part: [citation_view(each, numbers.get(each.id) if part != "nearest" else None) for each in found]
        for part, found in (
            ("citations", claim.citations),
            ("conflicts", claim.conflicts),
            ("nearest", claim.nearest),
        )
    }
    return {
        **claim.model_dump(mode="json", exclude={"trial"}),
        **cited,
        "passed": claim.passed,
        "signal": claim_signal(claim, calibrated)._asdict(),
        "pieces": list(_pieces(claim, results)),
        "workings": [_working(result, claim) for result in results if result.arithmetic],
        "disputes": [[each.used, each.other] for each in claim.trial.ledger.conflicts],
        "trial": _trial_view(claim.trial),
    }


def _deciding(result: Result, claim: ClaimResult) -> list[str]:
    """The members of a series that are its peak or its trough."""
    if result.exact is None or not _EXTREME.fullmatch(result.formula):
        return []
    members = (each for each in claim.citations if each.id in result.evidence_ids)
    return [
        each.id for each in members if each.quantity and in_units(each.quantity) == in_units(result.exact)
    ]


def _working(result: Result, claim: ClaimResult) -> Json:
    outcome = format_quantity(result.quantity) if result.quantity else "yes" if result.holds else "no"
    return {
        "formula": result.formula,
        "arithmetic": result.arithmetic,
        "outcome": outcome,
        "operands": result.bindings,
        "deciding": _deciding(result, claim),
    }


def _pieces(claim: ClaimResult, results: list[Result]) -> Iterator[Json]:
    """The statement, cut so that each figure or quotation is a piece that points at where it came from."""
    found: list[tuple[str, Json]] = [
        (format_quantity(each.quantity) if each.quantity else each.quote.strip(), {"citation": each.id})
        for each in (*claim.citations, *claim.conflicts)
    ]
    # An end of a range is written alone where a calculation uses it.
    found += [
        (format_quantity(replace(each.quantity, hedge=None)), {"citation": each.id})
        for each in claim.citations
        if each.quantity and each.quantity.is_a_range
    ]
    for result in results:
        if result.quantity is None:
            continue
        figure = format_quantity(result.quantity)
        if len(deciding := _deciding(result, claim)) == 1:
            # Other members may round to the same words, but this one is the figure.
            found = [pair for pair in found if pair[0] != figure] + [(figure, {"citation": deciding[0]})]
        else:
            source: Json = {"computed": True} if result.arithmetic else {"citation": result.evidence_ids[0]}
            # A fall is worded by its size.
            forms = dict.fromkeys(
                [figure, *[format_quantity(size_of(result.quantity))] * bool(result.arithmetic)]
            )
            found += [(form, source) for form in forms if (form, source) not in found]
    # Words that two sources share point at neither, since the wrong box would mislead.
    counts = Counter(text for text, _ in found)
    links = {text: source for text, source in found if text and counts[text] == 1}
    spelled = "|".join(map(re.escape, sorted(filter(None, counts), key=len, reverse=True))) or "(?!)"
    for text in re.split(rf"(?<![\w-])(?<!\d[.,])({spelled})(?![\w%]|[.,]\d)", claim.statement or ""):
        if text:
            yield {"text": text, **links.get(text, {})}


def _trial_view(trial: Trial) -> Json:
    names = {node.id: node.label for node in trial.ledger.nodes} | {trial.claim.id: "the claim"}
    kinds = {node.id: node.kind.replace("_", " ") for node in trial.ledger.nodes}
    ledger = [
        {
            "kind": kinds.get(edge.source, ""),
            "source": names.get(edge.source, edge.source),
            "relation": edge.kind.replace("_", " ").lower(),
            "target": names.get(edge.target, edge.target),
            "confidence": edge.confidence,
        }
        for edge in trial.ledger.edges
    ]
    return trial.model_dump(mode="json", include={"debate", "custody", "docket"}) | {"ledger": ledger}
