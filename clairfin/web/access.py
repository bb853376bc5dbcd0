"""Who may use a server: whoever has the token if one is set, and otherwise this machine alone."""

import hmac
import re
from ipaddress import IPv6Address, ip_address

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from clairfin.settings import Settings

_HOST = re.compile(r"(?:\[(.+)\]|([^:]+))(?::\d+)?")


def check_token(caller: HTTPConnection, settings: Settings) -> None:
    """With no token set, any request passes."""
    if settings.token is None:
        return
    scheme, _, given = caller.headers.get("authorization", "").partition(" ")
    token = settings.token.get_secret_value().strip().encode()
    # A header is decoded as Latin-1, whether its sender wrote that or UTF-8.
    spellings = (given.encode(encoding).strip() for encoding in ("latin-1", "utf-8"))
    if scheme.lower() != "bearer" or not any(hmac.compare_digest(each, token) for each in spellings):
        remedy = "This server needs its token. Send it as: Authorization: Bearer TOKEN"
        raise HTTPException(401, remedy, {"WWW-Authenticate": "Bearer"})


def check_reach(caller: HTTPConnection, settings: Settings) -> None:
    if settings.token is None and not _is_local(caller):
        raise HTTPException(403, "This server answers only on localhost. Set CLAIRFIN_TOKEN to go beyond it.")


def is_loopback(host: str) -> bool:
    """By its spelling alone: another site's name can be made to resolve to this machine."""
    try:
        address = ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    mapped = address.ipv4_mapped if isinstance(address, IPv6Address) else None
    return (mapped or address).is_loopback


def _is_local(caller: HTTPConnection) -> bool:
    """The Host header gives away DNS rebinding, and the peer's address a forged Host header."""
    host = _HOST.fullmatch(caller.headers.get("host", ""))
    named_here = host is not None and is_loopback(host[1] or host[2])
    return named_here and (caller.client is None or is_loopback(caller.client.host))


def is_from_another_site(caller: HTTPConnection) -> bool:
    if site := caller.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = caller.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != caller.headers.get("host")
