"""An answer with its parts put into words, so that the web page and the audit file format no figure."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from clairfin.exports.signal import claim_signal
from clairfin.finance.quantities import format_quantity, in_units
from clairfin.state.answer import Answer, ClaimResult, numbered_citations
from clairfin.state.evidence import Citation
from clairfin.state.ledger import Argument, Link, Result, Trial
from clairfin.state.record import Json

PATH_JOINT = " › "

_EXTREME = re.compile(r"(?:max|min)\(\w+\)")
_MAX_RISK = re.compile(r" Raise max_risk[^.]*\.")
_PYTHON_ERROR = re.compile(r" \((?:[A-Z]\w*)?(?:Error|Exception|Timeout)(?:\(.*\))?\)(?=\. )")
_SERVER_REMEDY = re.compile(
    r"(?<=[.:] )(?:Set|Raise|Install|Give|Check|Wait|Name|Upgrade)\b"
    r"[^.]*(?:CLAIRFIN_|clairfin\[| --library)[^.]*\."
)
_PROFILE_COMMAND = re.compile(r"(?: with)?: clairfin profile [A-Z]+ --issuer(?: NAME)?$")


def for_the_page(reason: str) -> str:
    """The page has no settings, so a remedy that needs one says whose it is."""
    reason = _PYTHON_ERROR.sub("", _MAX_RISK.sub("", reason))
    reason = _PROFILE_COMMAND.sub(": click the line under its report in the list.", reason)
    return _SERVER_REMEDY.sub(lambda remedy: f"For whoever runs this server: {remedy[0]}", reason)


def answer_view(answer: Answer) -> Json:
    numbers = numbered_citations(answer.claims)
    claims = [_claim_view(claim, numbers, answer.risk_calibrated) for claim in answer.claims]
    return answer.model_dump(mode="json", exclude={"claims"}) | {"claims": claims}


def citation_view(citation: Citation, number: int | None = None) -> Json:
    return citation.to_json() | {
        "number": number,
        "figure": format_quantity(citation.quantity) if citation.quantity else None,
        "title": title_of(citation),
        "labels": labels_of(citation),
        "basis": _basis(citation),
        "place": place_of(citation),
    }


def title_of(citation: Citation) -> str:
    """Of its table or chart. A table with no caption goes by the heading that it stands under."""
    return "" if citation.modality == "text" else citation.context or " ".join(citation.headings[-1:])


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
    # One that was stored without a start may be a flow all the same.
    flow = citation.period_start or (
        "period_start" not in citation.model_fields_set and period and period.months
    )
    parts = [
        period.label if period and citation.modality == "text" else "",
        f"{'to' if flow else 'at'} {end.day} {end:%b %Y}" if end else "",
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
        "pieces": [piece for piece in _pieces(claim, argument) if piece["text"]],
        "cause": claim.cause and for_the_page(claim.cause),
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


def _pieces(claim: ClaimResult, argument: Argument | None) -> Iterator[Json]:
    """The statement, cut so that each figure or quotation is a piece that points at where it came from."""
    statement = (claim.statement or "").removesuffix(claim.caution or "").rstrip()
    done, cited = 0, {each.id for each in (*claim.citations, *claim.conflicts)}
    if argument and (shift := statement.find(argument.statement)) >= 0:
        for link in _unmistakable(claim, argument) if argument.links is None else argument.links:
            results = (each for each in argument.results if each.formula == link.formula)
            deciding = [id for result in results for id in _deciding(result, claim)]
            id = deciding[0] if len(deciding) == 1 else link.evidence
            source = {"citation": id} if id in cited else {} if id else {"computed": True}
            yield {"text": statement[done : shift + link.start]}
            yield {"text": statement[shift + link.start : (done := shift + link.end)], **source}
    yield {"text": statement[done:]}


def _unmistakable(claim: ClaimResult, argument: Argument) -> Iterator[Link]:
    """For an answer stored without links: words that only one source gives."""
    sources = defaultdict[str, set[tuple[str | None, str | None]]](set)
    for each in (*claim.citations, *claim.conflicts):
        sources[format_quantity(each.quantity) if each.quantity else each.quote.strip()].add((each.id, None))
    for result in argument.results:
        if result.quantity and not result.arithmetic:
            sources[format_quantity(result.quantity)].add((result.evidence_ids[0], None))
        elif result.quantity and len(_deciding(result, claim)) != 1:
            sources[format_quantity(result.quantity)].add((None, result.formula))
    spelled = "|".join(map(re.escape, sorted(filter(None, sources), key=len, reverse=True))) or "(?!)"
    found = list(re.finditer(rf"(?<![\w-])(?<!\d[.,])(?:{spelled})(?![\w%]|[.,]\d)", argument.statement))
    counts = Counter(match[0] for match in found)
    for match in found:
        # Of words that come twice, one may be a year, or another figure in a quoted sentence.
        doubtful = counts[match[0]] > 1 and (match[0].isdigit() or "“" in argument.statement)
        if len(sources[match[0]]) == 1 and not doubtful:
            [(evidence, formula)] = sources[match[0]]
            yield Link(start=match.start(), end=match.end(), evidence=evidence, formula=formula)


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
