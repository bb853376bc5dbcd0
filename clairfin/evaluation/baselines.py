"""What the graph is measured against: retrieve once for the whole question, and answer with no checks."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel, Field

from clairfin.documents.model import Passage, Table
from clairfin.documents.sentences import sentence_spans
from clairfin.finance.figures import find_figures
from clairfin.finance.quantities import Quantity, format_quantity
from clairfin.finance.terms import terms
from clairfin.library import Entry, Library, Search
from clairfin.library.shelf import Shelf
from clairfin.reasoners.chat.asking import Model
from clairfin.reasoners.meter import metering
from clairfin.state.answer import Answer, ClaimResult, Source
from clairfin.state.claims import Approach, Claim
from clairfin.state.evidence import Citation
from clairfin.state.ledger import Trial
from clairfin.state.method import Method

# A baseline has no estimate of its risk, and nothing of it is withheld.
NO_RISK = 0.0


class Reading(BaseModel):
    short_answer: str = Field(description="Empty if the extracts do not say.")
    answer: str


class Hypothesis(BaseModel):
    passage: str


@dataclass(frozen=True)
class Extract:
    entry: Entry
    item: Passage | Table

    def lines(self) -> Iterator[tuple[str, str]]:
        """Each sentence or cell in words, with the answer that it would give."""
        if isinstance(self.item, Table):
            for cell in self.item.cells:
                figure = cell.text if cell.value is None else format_quantity(Quantity(cell.value, cell.unit))
                yield f"{' > '.join(cell.row)} | {' > '.join(cell.column)}: {figure}", figure
            return
        for sentence in (self.item.text[start:end] for start, end in sentence_spans(self.item.text)):
            figures = find_figures(sentence)
            yield sentence, sentence[figures[0].start : figures[0].end] if figures else sentence

    def citation(self) -> Citation:
        caption = self.item.caption if isinstance(self.item, Table) else ""
        return Citation(
            id=f"{self.entry.id}/{self.item.id}",
            source=self.entry.name,
            document=self.entry.id,
            page=self.item.place.page,
            modality="table" if isinstance(self.item, Table) else "text",
            quote="\n".join(line for line, _ in self.lines()),
            context=caption,
        )


@dataclass(frozen=True)
class SinglePass:
    """With no model, it gives the cell or sentence that shares most words with the question."""

    library: Library
    model: Model | None = None
    hyde: bool = False
    """Search with a passage that the model imagines, in place of the question."""

    async def __call__(self, question: str, entries: list[Entry], method: Method) -> Answer:
        entries = entries or await asyncio.to_thread(self.library.route, question)
        with metering("baseline") as meter:
            query = question
            if self.hyde and self.model:
                query = (await self.model.reply("hypothesis", Hypothesis, question=question)).passage
            extracts = await asyncio.to_thread(self._retrieve, query, entries, method)
            reading = await self._read(question, extracts)
        return Answer(
            question=" ".join(question.split()),
            short_answer=reading.short_answer,
            answer=reading.answer,
            abstained=not reading.short_answer,
            risk=NO_RISK,
            risk_calibrated=False,
            reasoner="chat" if self.model else "local",
            claims=[_claim(question, reading, extracts)],
            usage=meter.usage(),
            sources=[Source(id=entry.id, name=entry.name, sha256=entry.sha256) for entry in entries],
            settings=method.changed(),
        )

    def _retrieve(self, text: str, entries: list[Entry], method: Method) -> list[Extract]:
        shelf, ids = Shelf(self.library, entries), [entry.id for entry in entries]
        query = Search(
            text, retrieval="paper", dense_weight=method.dense_weight, pool_factor=method.pool_factor
        )
        hits = self.library.search(ids, query, "table", method.table_k)
        hits += self.library.search(ids, query, "text", method.text_k)
        found = {(hit.document, item.id): item for hit in hits for item in shelf.items(hit)}
        return [
            Extract(shelf.entry(id), item)
            for (id, _), item in found.items()
            if isinstance(item, Passage | Table)
        ]

    async def _read(self, question: str, extracts: list[Extract]) -> Reading:
        if self.model and extracts:
            shown = [
                line for c in map(Extract.citation, extracts) for line in (c.context, *c.quote.split("\n"))
            ]
            return await self.model.reply("baseline", Reading, question=question, extracts=shown)
        asked = set(terms(question))
        lines = [line for extract in extracts for line in extract.lines()]
        line, short = max(lines, key=lambda pair: len(asked.intersection(terms(pair[0]))), default=("", ""))
        return Reading(short_answer=short, answer=line)


def _claim(question: str, reading: Reading, extracts: list[Extract]) -> ClaimResult:
    claim = Claim(id="c1", text=question, approaches=[Approach(type="CAUSE_ATTRIBUTION", form="words")])
    shown = [(extract.entry.name, extract.item.place.page) for extract in extracts]
    unanswered = ClaimResult.of(Trial(claim=claim, shown=list(dict.fromkeys(shown))))
    if not reading.short_answer:
        return unanswered
    citations = [extract.citation() for extract in extracts]
    return unanswered.but(verdict="Supported", statement=reading.answer, risk=NO_RISK, citations=citations)
