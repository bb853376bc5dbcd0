"""Takes the talk off a follow-up: reactions, courtesies and lead-ins, and what a correction rejects."""

import re
from dataclasses import dataclass, replace

from clairfin.patterns import lazy
from clairfin.query import cues

_BREAK = lazy(
    r"((?:(?<!\bvs)(?<!\bInc)(?<!\b[A-Z])\.+|[!?;:]+|(?<!\b\d)(?<!\b\d\d),|,(?! \d{4}\b)| [-–]+) +| ?— ?)"
)
_REACTIONS = (
    r"ok(?:ay)?|k|so|oh+|ah+|hm+|huh|um+|er+|ugh|wow|whoa|woah|yikes|ouch|oof|w?h?oops|sorry|apologies|wait"
    r"|thanks?(?: you)?(?: a lot)?|thx|ta|cheers|please|pls|actually|yes|yeah|yep|nope|nah|alright|anyway|btw"
    r"|got it|gotcha|my (?:bad|mistake)|h(?:ang|old) on|(?:scratch|scrap|forget|ignore) that|never ?mind"
    r"|(?:just )?out of (?:interest|curiosity)|by the way|for (?:context|comparison|reference|completeness)"
    r"|(?:one )?(?:last|more|quick) (?:one|thing|question)|one more|while you're (?:at it|there)|lastly"
    r"|finally"
    r"|(?:a )?(?:different|new|separate|another|unrelated) (?:question|topic)|separately|moving on"
    r"|switching gears"
)
_REACTION = lazy(
    rf"(?i)(?:(?:and|but|now|very|really|not bad|that|{_REACTIONS}|no|right|great|good|nice|cool|fine|perfect"
    r"|interesting|helpful|useful|odd|weird|strange|impressive|noted|understood|sure|well|next|typo"
    r"|correction"
    r"|(?:that )?makes sense|fair(?: enough)?|I see|big|huge|steep|wrong \w+|not (?:that(?: one)?|quite)"
    r"|isn't it)\b ?)+"
)
_REMARK = lazy(
    r"(?i)(?:(?:that|this|it|those|they)(?:'s|'re| is| are| was| looks?| seems?| sounds?| feels?| can't"
    r"| \w+n't)|seems|looks|sounds|quite a|(?:what )?an? (?:big|huge)|(?:big|huge|steep) (?:jump|drop|swing)"
    r"|(?:I|we)(?:'m|'re| am| are) \w+ing|I (?:thought|expected|would have|don't|didn't)|my \w+)\b"
)
_WANTS = (
    r"I(?:'m| am| was)? ?(?:'d |would |really |actually |also |just |only |still )*"
    r"(?:meant?(?: to (?:say|ask))?|need(?:ed)?|want(?:ed)?|like|said|ask(?:ed|ing)|after|looking"
    r"|interested in"
    r"|curious|wondering|should have said)(?: to (?:know|see))?(?: about| for)?|meant"
    r"|(?:it )?should (?:be|have been)"
)
_OPENER = lazy(rf"(?i)(?:(?:{_REACTIONS}|(?:no|right|great|cool)(?= (?:I|and|now|the|what)\b))\b ?)*")
_LINK = lazy(
    r"(?i)(?:(?:and|but|now|then|also|so)\b ?)*"
    r"(?:(?:what|how) ?ab(?:ou)?t |of which ?|(?:(?:can|could) you )?(?:(?:do|run|give me|get me) )?(?:the )?"
    r"(?:same|ditto|likewise|repeat)(?: that| (?!year|quarter|month|period|date)\w+)? ?(?:but )?"
    r"(?=(?:for|in|as|with|on) |$)|(?:(?:can|could) you )?(?:do|run|redo) (?:that|it) (?:again )?(?=for )"
    r"|how much (?:of (?:that|this|it|those)(?: \w+)? )(?:was|is|were|are|came|comes|went|relate[sd])"
    r"(?: from| to| in| for)? "
    r"|how much (?:came|comes|was|is) from (?!.*\d)"
    r"|(?:let's )?(?:(?:go|going|jump|switch|switching|move|moving|turn|turning)(?: back| on)?|back) to "
    r"|what if (?:it's|it is|it was|they're|they are) |make (?:it|that) |let's (?:do|see|try|look at) "
    # A request for a bare item or period is that item or period.
    rf"|(?P<request>(?:{_WANTS}|(?:(?:can|could|would) you (?:also |please |just )*)?(?:also |just )?"
    r"(?:(?:give|show|get|tell|remind) me(?! about)(?: of)?|pull(?: up)?|grab|try|use)|(?:can|could) (?:I"
    r"|we) (?:also )?"
    r"(?:get|have|see)|(?:do you (?:also )?have|have you got|got)|(?:can|could) you (?:do|find|check|get)"
    r"|(?:(?<=and )|(?<=now ))do(?! (?:they|you|we)\b)) ))?"
)
_COURTESY = cues.cue(
    r"if (?:you (?:have|can find) (?:it|them|that)|you can|possible|available|(?:it's|they) \w+(?: it)?$)",
    r"please|pls|plz|thanks|for me|this time|by any chance|instead(?! of)|(?:is what )?I meant?$",
)
_AGAIN = cues.cue(r"(?:too|as well|then|though|again|instead|(?<!it )(?<!they )actually)(?=\W*$)")
_REJECTS = lazy(
    r"(?i)(?:^|(?<!why)(?<! or) )(?:and |but )?(?:not|instead of"
    r"|rather than) (?P<it>.+?)(?: but (?P<but>.+))?$"
)
_IDIOMS = {
    r"stacks? up|(?:look|looks|do|fare) next": "compare",
    r"br(?:eak|oken)(?: (?:that|it|this|them|those))? ?(?:down|out)(?= by| per| across)": "split",
    r"(?:works?|worked|nets?|pans?) out (?:to|at|as)|(?:ends?|ended) up|(?:makes?|made) up(?=$| of)": "is",
    r"(?:go |step )?back (?:a|one|another) (?=year|quarter|month)": "the previous ",
    r"^(?:did|does|is|was) (?:it|that) (?:make money|(?:make|turn) a profit|profitable)": "its profit",
    r"^(?:which|that) leaves(?: what| how much)?(?: in| for)?(?= \w)": "its",
    r"(why|what|how)'d": r"\1 did",
    r"over(?= the (?:six|nine|half|full|whole|first)\b)": "for",
    r"(?<=of )the (?:(?:company|group)'s|group(?=$| is| was))": "total",
    r"how (?:fast|quickly)$": "growth",
    r"(one|it|that)'s": r"\1 is",
    r"last ((?-i:[A-Z])(?:an|eb|ar|pr|ay|un|ul|ug|ep|ct|ov|ec)[a-z]*)": r"\1 last year",
    r"(?:for )?(?:the|this) year so far|so far this year": "YTD",
    r"(?:the )?comparatives?(?: figures?| numbers?)?$": "the prior year",
    r"over (?:the|that) same (?:period|time)": "",
}
"""Their small words would be read as a rise, a fall or an item."""


@dataclass(frozen=True)
class Said:
    clauses: tuple[str, ...]
    linked: bool = False
    """Whether it opens as "and" or "what about" do."""
    continues: bool = False
    """Whether it reacts to an answer, or ends as "too" does."""
    requests: bool = False
    """Whether it opens as "give me" does."""
    rejected: str = ""
    """What it corrects: "basic" in "diluted, not basic"."""
    remark: str = ""


def said_in(typed: str) -> Said:
    pieces = _BREAK.split(" ".join(typed.replace("’", "'").split()).strip(" ?.!"))
    said, remarks = Said(()), list[str]()
    for piece, end in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        opener = _opening(_OPENER, piece)
        clause = piece.removeprefix(opener)
        if opener.lower().strip() not in ("", "please", "pls") or _AGAIN.search(clause):
            said = replace(said, continues=True)
        is_aside = bool(end or said.clauses) and "?" not in end and not _opening(_LINK, clause)
        if _REACTION.fullmatch(clause) or (is_aside and _REMARK.match(clause)):
            remarks.append(clause)
        else:
            said = _with_clause(said, clause)
    return replace(said, continues=said.continues or bool(remarks), remark=" ".join(remarks))


def _with_clause(said: Said, clause: str) -> Said:
    if not said.clauses and (link := _LINK.match(clause)) and link[0]:
        linked = link[0] != link["request"] or bool(re.search(r"(?i)mean|said|also", link[0]))
        said = replace(said, linked=said.linked or linked, requests=bool(link["request"]))
        clause = clause[link.end() :]
    if rejects := _REJECTS.search(clause):
        said = replace(said, rejected=rejects["it"])
        clause = f"{clause[: rejects.start()]} {rejects['but'] or ''}"
    clause = " ".join(_AGAIN.sub(" ", _COURTESY.sub(" ", _plain(clause))).split())
    return replace(said, clauses=(*said.clauses, clause)) if clause else said


def _plain(clause: str) -> str:
    for idiom, plain in _IDIOMS.items():
        clause = re.sub(rf"(?i)\b(?:{idiom})\b", plain, clause)
    return clause


def _opening(pattern: re.Pattern[str], text: str) -> str:
    return found[0] if (found := pattern.match(text)) else ""
