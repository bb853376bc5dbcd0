"""The requests that test an argument, and how a draft is shown to the model in them."""

from collections.abc import Iterator, Sequence

from clairfin.audit.argument import overrulable_attacks
from clairfin.audit.naming import dated, subject_of
from clairfin.reasoners.chat.asking import Request
from clairfin.reasoners.chat.exhibits import Exhibits, documents_block
from clairfin.reasoners.chat.planned_claims import approach_line, years_sought
from clairfin.reasoners.chat.quoting import clipped, fenced, message, plain
from clairfin.reasoners.chat.replies import AttackReply, EntailReply
from clairfin.reasoners.protocol import Case
from clairfin.state.evidence import Evidence
from clairfin.state.ledger import Argument, Attack, Critique, DraftAnswer, Entailment, Ledger

# The share of a request's size for the exhibits around what is cited.
CONTEXT_SHARE = 0.5
MOST_MEMBERS_LISTED = 16
LONGEST_READING = 90


def entail_request(case: Case, argument: Argument, size: int) -> Request[EntailReply, Entailment]:
    noticed = overrulable_attacks(case.question, case.trial.claim, argument, case.trial.ledger, case.shelf)
    content = _on_trial(case, argument, noticed, size)
    return Request("entail", content, EntailReply, lambda reply: Entailment(**reply.model_dump()))


def attack_request(
    case: Case, argument: Argument, noticed: list[Attack], size: int
) -> Request[AttackReply, Critique]:
    content = _on_trial(case, argument, noticed, size)
    return Request("attack", content, AttackReply, lambda reply: Critique(**reply.model_dump()))


def _on_trial(case: Case, argument: Argument, noticed: list[Attack], size: int) -> str:
    ledger = case.trial.ledger
    used = ledger.shown(argument.draft)
    others = [piece for piece in ledger.evidence.values() if piece not in used]
    exhibits = Exhibits(case.shelf, int(size * CONTEXT_SHARE), years_sought(case.trial.claim))
    exhibits.add_context(used, needed=True)
    exhibits.add_context(others, needed=False)
    return message(
        documents_block(case.shelf),
        exhibits.block(),
        fenced("question", plain(case.question)),
        fenced("claim", plain(case.trial.claim.text)),
        fenced("draft", *draft_lines(argument.draft, ledger, exhibits), *outcome_lines(argument)),
        fenced("not_used", *(reading(piece, exhibits) for piece in others[:MOST_MEMBERS_LISTED])),
        fenced("code_noticed", *(plain(attack.detail) for attack in noticed)),
    )


def draft_lines(draft: DraftAnswer, ledger: Ledger, exhibits: Exhibits) -> Iterator[str]:
    yield plain(approach_line(draft.approach))
    for name, ids in draft.bindings.items():
        yield f"{plain(name)} = {readings([ledger.evidence[id] for id in ids], exhibits)}"


def outcome_lines(argument: Argument) -> list[str]:
    return [f"statement: {plain(argument.statement)}", f"short answer: {plain(argument.short_answer)}"]


def readings(pieces: Sequence[Evidence], exhibits: Exhibits) -> str:
    listed = [reading(piece, exhibits) for piece in pieces[:MOST_MEMBERS_LISTED]]
    more = len(pieces) - len(listed)
    return " | ".join([*listed, *([f"and {more} more"] if more else [])])


def reading(piece: Evidence, exhibits: Exhibits) -> str:
    """Its id, and what code takes it to say."""
    if piece.quantity is None:
        said = f"“{clipped(piece.quote, LONGEST_READING)}”"
    else:
        said = plain(": ".join(filter(None, [subject_of(piece), dated(piece)])))
    return f"{exhibits.short(piece.id)} ({said})".strip()
