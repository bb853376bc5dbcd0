"""Who may use a server: whoever has the token if one is set, and otherwise this machine alone."""

import hmac
from ipaddress import IPv6Address, ip_address

from clairfin.settings import Settings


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
