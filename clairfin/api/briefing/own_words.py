"""Chooses the sentences that a brief quotes: on a cause, on the outlook, or for any other question."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile

from clairfin.api.briefing.key_figures import direction_of, on_statement
from clairfin.api.briefing.reports import Reports, Stems
from clairfin.exports.brief.contents import Remark
from clairfin.facts.ids import span_id
from clairfin.facts.prose.grammar import CAUSE, COMPARISON, MOVEMENT, pattern
from clairfin.finance.figures import find_figures
from clairfin.finance.period_parser import find_periods
from clairfin.library import Entry
from clairfin.query import cues
from clairfin.ranking.quotable import Sentence, sentences_of
from clairfin.ranking.stems import stems_of
from clairfin.state.evidence import Evidence

FEWEST_WORDS, MOST_WORDS = 7, 85
MOST_RISK = 0.25
MOST_OTHER_WORDS = 2
"""Before its verb, beside the name that is asked about. With more, a sentence is about something else."""
SENTENCES_WEIGHED, LONGEST_LIST = 24, 6
QUOTED_ON_A_TOPIC, QUOTED_ON_THE_WHOLE = 2, 3

_BOILERPLATE_HEADING = pattern(
    r"forward[- ]looking|safe harbou?r|cautionary|disclaimer|risk factors|accounting|contents|audit|^notes? "
    r"(?:to|\d)|financial statements|controls and|legal proceedings|remuneration|compensation|governance"
    r"|non-gaap|market risk|glossary|going concern|viability|exhibit|^risks? relat|principal risks"
)
_BOILERPLATE = pattern(
    r"forward[- ]looking statement|safe harbou?r|no assurance|differ materially|undue reliance|\.{4}"
    r"|going concern|accounting|\b(?:ASU|ASC|IFRS|AASB|IAS|FASB)\b|\bdefined as"
    r"|(?:be|is|are) (?:recogni[sz]|amorti[sz]|reclassifi)"
    r"|sufficient to|adequate (?:to|resources)|material(?:ly)? (?:adverse|impact|effect|affect)|immaterial"
    r"|unrecogni[sz]ed|pension|following table|table below|as follows|general meeting"
    r"|the following\.|(?:discussed|described|noted) (?:above|below)"
)
_SUPPOSES = pattern(r"\b(?:could|(?-i:may)|might|if|would|can)\b")
_GIVES_CAUSE = pattern(
    rf"\b(?:{CAUSE}|(?:attributable|attributed) to(?= (?:an? |the )?{MOVEMENT.pattern})|amid)\b"
)
_LOOKS_AHEAD = pattern(
    r"\b(?:expects?|anticipates?|(?:is|are|remains?) (?:\w+ )?(?:expected|projected|forecast|likely|seen)"
    r"|plans? to|guidance|outlook|forecasts?|projections?"
    r"|(?:is|are|remains?) (?:\w+ )?(?:confident|optimistic))\b"
)
_WILL = pattern(r"\b(?:will|should|look forward|believes?|aims?)\b")
_TO_COME = pattern(
    r"\b(?:(?:next|coming|current financial) (?:fiscal )?(?:year|quarter|month)|years? ahead"
    r"|remainder of|rest of)"
)
_OUTLOOK_HEADING = pattern(
    r"outlook|guidance|prospects|looking (?:ahead|forward)|(?:future|likely) developments"
)
_PERFORMANCE = pattern(
    r"revenue|sales|margin|earnings|profit|income|growth|demand|capital (?:exp|spend)|invest"
)
_CARRIES_ON = pattern(
    r"(?:this|these|the (?:\w+ ){0,2}?(?:(?:in|de)creases?|rise|fall|decline|change|growth|improvement))"
    r"\b(?! in\b)"
)
_HANGS = pattern(r"(?:this|these|that|it|they|such|he|she)\b")
_VERB = pattern(
    rf"\b(?:was|were|is|are|has|have|had|stood|remain\w*|totall?ed|reached|amounted|of(?= \W?\d))\b"
    rf"|{MOVEMENT.pattern}(?! in\b| of\b)|\b(?:{CAUSE})"
)
_PREAMBLE = pattern(
    r"^(?:(?:in|for|during|on|at|as|excluding|however|meanwhile|overall)\b[^,:]*[,:](?: \d{4},)? )+"
    r"|^(?:we|the (?:company|group)) (?:achieved|reported|recorded|generated|delivered) "
)
_COMPARED = pattern(rf"\b(?:{COMPARISON})\b[^,;]*|\([^)]*\)")
_A_PART = pattern(r"\b(?:segment|division)s?\b")
_ASKS_DECISION = pattern(r"\bdeci(?:de|ded|sion)\b")
_DECIDES = pattern(
    r"\b(?:decided|voted|resolved)\b"
    r"|\b(?:is (?:leav|keep|hold|rais|lower|cutt)ing|left|kept|held|raised|lowered|cut)"
    r" (?:the|its) [^,.]*rates?\b"
)
_NUMBERED = re.compile(r"(?:\d{1,3}\.|\(?[a-z]\)|[•▪◦·–-])\s+")
_ASKING = pattern(
    r"\b(?:why|reasons?|dr[io]ve\w*|cause[ds]?|chang\w+|outlook|guidance|forecast\w*|expect\w*|management"
    r"|company|committee|report|says?|main|key)\b"
)
_IDLE = frozenset(
    stems_of(
        "total consolidated group company overall net year quarter month fiscal financial period ended full "
        "first second third fourth three six nine twelve half compared same prior last annual reported "
        "increase decrease decline growth rise fall higher lower change primarily mainly largely however "
        "january february march april may june july august september october november december "
        "million billion percent headline real rate"
    )
)


@dataclass(frozen=True, eq=False)
class _Said:
    """A sentence, and the next if that carries it on."""

    entry: Entry
    sentence: Sentence
    sequel: Sentence | None
    listed: list[Sentence]
    """The items that follow, if it ends in a colon."""

    @cached_property
    def start(self) -> int:
        mark = _NUMBERED.match(self.sentence.text)
        return self.sentence.start + (mark.end() if mark else 0)

    @cached_property
    def text(self) -> str:
        return self.sentence.passage.text[self.start : self.sentence.end].strip()

    @cached_property
    def stems(self) -> Stems:
        return frozenset(stems_of(self.text))

    @cached_property
    def subject(self) -> Stems:
        """The words before its verb."""
        text = _PREAMBLE.sub("", self.text)
        verb = _VERB.search(text, 1)
        words = stems_of(text[: verb.start()] if verb else text)
        return frozenset(each for each in words if not any(map(str.isdigit, each)))

    @cached_property
    def years_on(self) -> int | None:
        """From the report's own year to the latest that it names, other than to compare with."""
        own = self.entry.profile.period
        periods = find_periods(_COMPARED.sub("", self.text))
        years = [each.period.year for each in periods if each.period.year]
        return max(years) - own.year if years and own and own.year else None

    @property
    def headings(self) -> tuple[str, ...]:
        return self.sentence.passage.headings

    def ids(self, with_sequel: bool) -> list[str]:
        """Its own span, and one for each item that it leads into."""
        last = self.sequel if with_sequel and self.sequel else self.sentence
        items = {e.passage.id: e.end for e in self.listed if last.text.rstrip().endswith(":")}
        spans = [(self.sentence.passage.id, self.start, last.end), *((id, 0, items[id]) for id in items)]
        return [span_id(self.entry.id, *each) for each in spans]


class Quoter:
    def __init__(self, reports: Reports) -> None:
        self._reports = reports

    def answering(self, question: str) -> list[Remark]:
        topic = _ASKING.sub("", question)
        names = self._reports.names_for(topic)
        why, ahead = cues.CAUSES.search(question), cues.BASES["forecast"].search(question)
        if not (why or ahead) and _ASKS_DECISION.search(question):
            return self._quoted(self._decisions(_ASKS_DECISION.sub("", topic)), 1)
        if not (why or ahead):
            return self._answered(question) or self._quoted(self._relevant(question, names), 1)
        # With no model, a question as broad as these is often answered by a definition or a policy.
        has_a_model = self._reports.engine.resources.reasoner.name != "local"
        if has_a_model and (found := self._answered(question, boilerplate=False)):
            return found
        if why:
            return self._quoted(self._causes(topic, names), 1, with_sequel=True)
        return self._quoted(
            self._prospects(names), QUOTED_ON_A_TOPIC if stems_of(topic) else QUOTED_ON_THE_WHOLE
        )

    def stating(self, name: str) -> list[Remark]:
        """A sentence that gives a figure for it."""
        cell, names = self._reports.ask(name), self._reports.names_for(name)
        cited = {each.context for each in cell.citations if cell.quantity and cell.answer.risk <= MOST_RISK}
        chosen = (
            e
            for e in self._sentences
            if e.sentence.text.strip() in cited and self._reports.is_named(name, e.text)
        )
        about = sorted(self._about(names), key=lambda each: self._other_words(each, names))
        return self._quoted([e for e in (*chosen, *about) if _has_a_figure(e.text) and not _is_ahead(e)], 1)

    def _answered(self, question: str, boilerplate: bool = True) -> list[Remark]:
        """The sentences that the graph cites, or its own statement of what it took from a table."""
        cell = self._reports.ask(question)
        if cell.reason or cell.answer.risk > MOST_RISK:
            return []
        if any(each.modality != "text" for each in cell.citations):
            claims = (each for each in cell.answer.claims if each.statement)
            return [Remark(text=str(e.statement), quoted=False, citations=e.citations) for e in claims]
        cited = self._reports.shelf.copies(each.id for each in cell.citations).values()
        kept = {e.context: e for e in cited if boilerplate or not _is_boilerplate(e.context, e.headings)}
        return [_remark(e.context, e) for e in kept.values()][:QUOTED_ON_THE_WHOLE]

    def _relevant(self, question: str, names: set[Stems]) -> list[_Said]:
        """Those with all of its words, if the model that weighs sentences takes them for answers."""
        weigh = self._reports.engine.library.comprehension.relevance
        odds = {each: weigh(question, each.text) for each in islice(self._naming(names), SENTENCES_WEIGHED)}
        likely = (each for each in odds if odds[each] > 0)
        return sorted(likely, key=lambda each: (not _has_a_figure(each.text), -odds[each]))

    @cached_property
    def _sentences(self) -> list[_Said]:
        return [each for entry in self._reports.latest for each in self._quotable(entry)]

    def _quotable(self, entry: Entry) -> Iterator[_Said]:
        sentences = sentences_of(self._reports.shelf.document(entry.id))
        for at, (own, after) in enumerate(zip(sentences, [*sentences[1:], None], strict=False)):
            follows = after and after.passage is own.passage and _CARRIES_ON.match(after.text)
            said = _Said(entry, own, after if follows else None, _listed(sentences, at + bool(follows)))
            leads_in = said.listed and not follows
            is_whole = said.text[:1].isupper() and (leads_in or said.text.endswith((".", ".”")))
            fewest = 0 if leads_in else FEWEST_WORDS
            is_prose = (
                own.passage.kind in ("prose", "item") and fewest <= len(said.text.split()) <= MOST_WORDS
            )
            if is_whole and is_prose and not _is_boilerplate(said.text, said.headings):
                yield said

    def _other_words(self, said: _Said, names: set[Stems]) -> int:
        issuer = stems_of(said.entry.profile.issuer)
        counts = (len(said.subject.difference(name, _IDLE, issuer)) for name in names if name <= said.subject)
        return min(counts, default=MOST_WORDS)

    def _naming(self, names: set[Stems]) -> Iterator[_Said]:
        return (each for each in self._sentences if any(name <= each.stems for name in names))

    def _about(self, names: set[Stems]) -> Iterator[_Said]:
        return (each for each in self._naming(names) if self._other_words(each, names) <= MOST_OTHER_WORDS)

    def _decisions(self, topic: str) -> list[_Said]:
        """The first that gives a figure. Minutes go on to recall earlier ones, and other banks'."""
        found = (each for each in self._naming(self._reports.names_for(topic)) if _DECIDES.search(each.text))
        return sorted(
            (each for each in found if not _is_stale(each)),
            key=lambda each: not any(_has_a_figure(one.text) for one in (each.sentence, *each.listed)),
        )

    def _causes(self, topic: str, names: set[Stems]) -> list[_Said]:
        """A report turns to the whole before its parts, and to this year before the last."""

        def explains(said: _Said) -> bool:
            text = f"{said.text} {said.sequel.text if said.sequel else ''}"
            is_cut_short = text.rstrip().endswith(":") and not said.listed
            is_past = not (_SUPPOSES.search(text) or _is_ahead(said) or is_cut_short)
            return is_past and bool(MOVEMENT.search(text) and _GIVES_CAUSE.search(text))

        is_the_groups, direction = on_statement(topic, self._reports), direction_of(topic, self._reports)

        def is_on_a_part(said: _Said) -> bool:
            """A segment's section says "the decrease in operating income" of its own."""
            moved = MOVEMENT.search(said.text)
            is_contrary = bool(moved and direction and moved.lastgroup != direction)
            return is_contrary or bool(is_the_groups and any(map(_A_PART.search, said.headings[-2:])))

        found = (e for e in self._about(names) if explains(e) and not (_is_stale(e) or is_on_a_part(e)))
        return sorted(found, key=lambda each: self._other_words(each, names))

    def _prospects(self, names: set[Stems]) -> list[_Said]:
        def merit(said: _Said) -> tuple[bool, ...]:
            headed = bool(_OUTLOOK_HEADING.search(" ".join(said.headings[-2:])))
            is_dated = said.years_on == 1 or bool(_TO_COME.search(said.text))
            is_about = any(name <= said.subject for name in names if name)
            return is_about, headed, is_dated, bool(_PERFORMANCE.search(said.text)), _has_a_figure(said.text)

        def is_an_outlook(said: _Said) -> bool:
            is_about, headed, is_dated, performs, _ = merit(said)
            if _is_ahead(said):
                return is_about or headed or (is_dated and performs)
            return headed and performs and bool(_WILL.search(said.text))

        alone = (
            each
            for each in self._naming(names)
            if not (_HANGS.match(each.text) or _SUPPOSES.search(each.text))
        )
        return sorted((e for e in alone if is_an_outlook(e) and not _is_stale(e)), key=merit, reverse=True)

    def _quoted(self, ranked: list[_Said], count: int, with_sequel: bool = False) -> list[Remark]:
        remarks = list[Remark]()
        # A report often repeats a sentence in its summary.
        for said in _distinct(ranked)[:count]:
            copies = self._reports.shelf.copies(said.ids(with_sequel)).values()
            remarks += [_remark(each.quote, each, headed=not at) for at, each in enumerate(copies)]
        return remarks


def _distinct(ranked: list[_Said]) -> list[_Said]:
    first = {each.text: each for each in reversed(ranked)}
    return [each for each in ranked if first[each.text] is each]


def _remark(text: str, evidence: Evidence, headed: bool = True) -> Remark:
    heading = "".join(evidence.headings[-1:]) if headed else ""
    return Remark(text=text, heading=heading, citations=[evidence.citation()])


def _listed(sentences: Sequence[Sentence], at: int) -> list[Sentence]:
    lead = sentences[at]
    if not lead.text.rstrip().endswith(":"):
        return []

    def is_an_item(each: Sentence) -> bool:
        return each.passage.kind == "item" and each.passage.headings == lead.passage.headings

    items = list(takewhile(is_an_item, sentences[at + 1 : at + 2 + LONGEST_LIST]))
    return items if len(items) <= LONGEST_LIST and lead.passage.kind != "item" else []


def _is_boilerplate(text: str, headings: Sequence[str]) -> bool:
    return any(map(_BOILERPLATE_HEADING.search, headings)) or bool(_BOILERPLATE.search(text))


def _is_ahead(said: _Said) -> bool:
    return bool(_LOOKS_AHEAD.search(said.text))


def _is_stale(said: _Said) -> bool:
    return (said.years_on or 0) < 0


def _has_a_figure(text: str) -> bool:
    return any(each.unit.currency or each.unit.scale for each in find_figures(text))
