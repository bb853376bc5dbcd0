"""What only a model can score: faithfulness to the cited evidence, and answers that have no keys."""

from pydantic import BaseModel

from clairfin.evaluation.labelled import Labelled
from clairfin.finance.quantities import format_quantity
from clairfin.reasoners.chat.asking import Model
from clairfin.state.answer import Answer
from clairfin.state.evidence import Citation


class Grade(BaseModel):
    reason: str
    faithful: bool
    correct: bool


async def grade(model: Model, question: Labelled, answer: Answer) -> Grade:
    passed = [claim for claim in answer.claims if claim.passed]
    evidence = (_line(citation) for claim in passed for citation in (*claim.citations, *claim.conflicts))
    return await model.reply(
        "grade",
        Grade,
        question=question.question,
        reference=question.answer,
        answer=[claim.statement or "" for claim in passed],
        evidence=list(evidence),
    )


def _line(citation: Citation) -> str:
    figure = format_quantity(citation.quantity) if citation.quantity else citation.quote
    return " | ".join(filter(None, [citation.context, *citation.row, *citation.column, figure]))
