"""Tells a level, such as a balance, a headcount or an average, from an amount that accrues through time.

A column headed "Q2 2024" holds both kinds, so only the figure's labels can say.
"""

import re

from clairfin.state.evidence import Evidence

_NEVER_ACCRUES = re.compile(
    r"(?i)\b(?:average|median|weighted|prices?|ratio|index|outstanding|ARR|ARPU|run[- ]rate"
    r"|(?:annual(?:i[sz]ed)?|monthly) recurring|(?:deferred|unearned) revenues?|retained earnings"
    r"|accrued|accumulated|prepaid|per (?!(?:[\w-]+ ){0,4}share|cent)\w+)\b"
)
_ACCRUES = re.compile(
    r"(?i)\b(?:revenues?|sales|income|profits?|earnings|loss(?:es)?|gains?|expenses?|expenditures?|costs?|fees"
    r"|(?:in|out)?flows?|activities|operations|changes?|increase|decrease|additions|adds|(?:re)?purchases?"
    r"|(?:re)?payments?|proceeds|interest on|impairments?|depreciation|amorti[sz]ation|issuances?"
    r"|originations|new|sold|(?:re)?paid|issued|repurchased|opened|closed|added|generated|provided|used in"
    r"|trade balance|balance of)\b"
)
_STANDS = re.compile(
    r"(?i)\b(?:cash|debt|borrowings|loans|deposits|assets|AUM|liabilities|equity|book value|goodwill"
    r"|inventor(?:y|ies)|receivables?|payables?|reserves|liquidity|(?:working|invested|tier \d) capital"
    r"|capital employed|capitali[sz]ation|backlog|order book|obligations|portfolio|money supply|capacity"
    r"|shares|number of|headcount|employees|staff|FTEs?|subscribers|customers|users|members|accounts"
    r"|stores|branches|restaurants|locations|(?:period|quarter|year)[- ]end|end of|ending|closing"
    r"|balances?)\b"
)


def is_a_level(evidence: Evidence) -> bool:
    """The nearest label that speaks decides: "Europe" is a level under "Backlog", and not under "Sales"."""
    for label in (*reversed(evidence.row), *reversed(evidence.column), evidence.context):
        if _NEVER_ACCRUES.search(label):
            return True
        if _ACCRUES.search(label):
            return False
        if _STANDS.search(label):
            return True
    return False
