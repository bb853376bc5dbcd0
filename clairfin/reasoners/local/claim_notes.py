"""What the local reasoner writes down as plain JSON: for a claim's later steps, and for the next turn."""

from dataclasses import replace
from functools import cache

from pydantic import TypeAdapter

from clairfin.query.marks import Marks
from clairfin.query.model import Query
from clairfin.query.parser import Parsed
from clairfin.query.topics import Topic, topic_of
from clairfin.reasoners.local.following import Earlier, Followed
from clairfin.reasoners.local.proposals import Proposal
from clairfin.reasoners.local.study import Pins, Study
from clairfin.state.claims import Asked

_adapter = cache(TypeAdapter)


def asked_in(study: Study, topic: Topic | None, marks: Marks) -> list[Asked]:
    """One for each reading that may be answered, likeliest first. Failing those, the nearest."""
    parsed, proposals = study.parsed, study.proposals
    readings: list[tuple[Query, Proposal | None]] = [(each.reading.query, each) for each in proposals]
    asked = []
    for query, proposal in readings or [(each, None) for each in parsed.queries[:1]]:
        own = replace(topic, query=query, wording=parsed.text) if topic else topic_of(parsed, query, marks)
        periods = [each.fact.period for each in proposal.reading.candidates[-1:]] if proposal else []
        own = replace(own, found=next((each for each in periods if each and each.year), None))
        asked.append(
            Asked(
                topic=_adapter(Topic).dump_python(own, mode="json", exclude_defaults=True),
                operands=[parsed.names.get(each, "") for each in query.operands()],
                formulas=proposal.draft.approach.formulas if proposal else [],
                evidence=proposal.draft.bindings if proposal else {},
            )
        )
    return asked


def earlier_in(asked: Asked) -> Earlier:
    topic = _adapter(Topic).validate_python(asked.topic)
    operands = zip(topic.query.operands() if topic.query else [], asked.operands, strict=True)
    return Earlier(topic, {each: tuple(asked.evidence.get(name, ())) for each, name in operands})


def noted(followed: Followed) -> object:
    pair = followed.parsed, followed.pins
    return _adapter(tuple[Parsed, Pins]).dump_python(pair, mode="json", exclude_defaults=True)


def followed_in(note: object) -> tuple[Parsed, Pins]:
    parsed, pins = _adapter(tuple[Parsed, Pins]).validate_python(note)
    return parsed, pins
