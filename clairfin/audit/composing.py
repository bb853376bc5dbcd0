"""Joins an answer's claims into its text, with a mark for each citation."""

from clairfin.state.answer import PARTIAL, ClaimResult, numbered_citations
from clairfin.state.claims import NOT_ESTABLISHED
from clairfin.state.record import Json

MOST_MARKS = 6


def findings(claims: list[ClaimResult], sentences: list[str]) -> Json:
    """The fields of an answer that follow from its claims. `sentences` has one for each passed claim."""
    passed, numbers = [claim for claim in claims if claim.passed], numbered_citations(claims)
    cited = [_with_marks(sentence, claim, numbers) for sentence, claim in zip(sentences, passed, strict=True)]
    unsettled = [_unsettled(claim) for claim in claims if not claim.passed]
    short = [claim.short_answer for claim in passed] + ([PARTIAL] if passed and unsettled else [])
    return {
        "claims": claims,
        "short_answer": "; ".join(short),
        "answer": " ".join([*cited, *unsettled]),
        "abstained": not passed,
        "risk": max((claim.risk for claim in passed), default=0.0),
    }


def _with_marks(sentence: str, claim: ClaimResult, numbers: dict[str, int]) -> str:
    cited = [numbers[citation.id] for citation in (*claim.citations, *claim.conflicts)]
    long_run = len(cited) > MOST_MARKS and cited == list(range(cited[0], cited[-1] + 1))
    marks = f"[{cited[0]}]–[{cited[-1]}]" if long_run else "".join(f"[{number}]" for number in cited)
    return f"{sentence[:-1]} {marks}." if sentence.endswith(".") else f"{sentence} {marks}"


def _unsettled(claim: ClaimResult) -> str:
    end = "" if claim.text.endswith(("?", ".")) else "."
    return f"{NOT_ESTABLISHED} {claim.text}{end} {claim.cause}"
