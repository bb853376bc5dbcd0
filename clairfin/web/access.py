"""Who may use a server: whoever has the token if one is set, and otherwise this machine alone."""

import hmac
import re
from ipaddress import IPv6Address, ip_address

from starlette.requests import HTTPConnection

from clairfin.settings import Settings

_HOST = re.compile(r"(?:\[(.+)\]|([^:]+))(?::\d+)?")


def is_authorised(authorization: str | None, settings: Settings) -> bool:
    """Whether an Authorization header carries the token. With no token set, any request passes."""
    if settings.token is None:
        return True
    scheme, _, given = (authorization or "").partition(" ")
    token = settings.token.get_secret_value()
    return scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode(), token.strip().encode())


def is_loopback(host: str) -> bool:
    """By its spelling alone: another site's name can be made to resolve to this machine."""
    try:
        address = ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    mapped = address.ipv4_mapped if isinstance(address, IPv6Address) else None
    return (mapped or address).is_loopback


def is_local(caller: HTTPConnection) -> bool:
    """The Host header gives away DNS rebinding, and the peer's address a forged Host header."""
    host = _HOST.fullmatch(caller.headers.get("host", ""))
    named_here = host is not None and is_loopback(host[1] or host[2])
    return named_here and (caller.client is None or is_loopback(caller.client.host))


def is_from_another_site(caller: HTTPConnection) -> bool:
    if site := caller.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = caller.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != caller.headers.get("host")
