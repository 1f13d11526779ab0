"""Tells public addresses from private ones: for where a page may come from, and where a login may go in clear."""

import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], Sequence[str]]
"""The addresses of a name. It raises `OSError` if there are none."""

_NAT64 = ip_network("64:ff9b::/96")
_UNICAST = ip_network("2000::/3")
# Some releases of Python call these global. The tunnels among them can lead to any IPv4 address.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20")))
_ENCRYPTED = ("https", "rediss")
_LOCAL_NAMES = (".local", ".localhost", ".lan", ".internal", ".home.arpa")

CLEARTEXT = "is on the internet and not encrypted, so no login is sent there"


class PrivateAddress(Exception):
    pass


def look_up(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def resolve_permitted(host: str, allowed: Sequence[str], resolve: Resolver) -> list[Address]:
    """Return the addresses to connect to, or raise `PrivateAddress`.

    The caller must use these, since a second look-up could answer differently.
    """
    parsed = _parse_address(host)
    resolved = [parsed] if parsed else [ip_address(each) for each in resolve(host)]
    found = [_unmapped(each) for each in resolved]
    is_allowed_by_name = host.removesuffix(".") in allowed
    if not is_allowed_by_name and not all(is_public(each) or _within(each, allowed) for each in found):
        raise PrivateAddress
    return list(dict.fromkeys(found))


def is_public(address: Address) -> bool:
    address = _unmapped(address)
    if address in _NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    if address.version == 6 and address not in _UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in each for each in _SPECIAL)


def is_plainly_local(host: str) -> bool:
    """Return whether a host is on loopback or a private network by its very name or address, with no look-up."""
    if parsed := _parse_address(host):
        return not is_public(parsed)
    name = host.lower().removesuffix(".")
    return "." not in name or name.endswith(_LOCAL_NAMES)


def is_on_internet(host: str) -> bool:
    """Return whether a host is beyond loopback and private networks.

    A neighbour's name may have a public IPv6 address.
    """
    if is_plainly_local(host):
        return False
    if _parse_address(host):
        return True
    try:
        return any(is_public(ip_address(found)) for found in look_up(host))
    except (OSError, ValueError):
        return False  # Nothing can be sent there at all.


def is_cleartext(url: str) -> bool:
    """Return whether what is sent to this address would cross the internet unencrypted."""
    parts = urlsplit(url)
    return parts.scheme not in _ENCRYPTED and is_on_internet(parts.hostname or "")


def is_remote_client(client: str, own: str) -> bool:
    """Return whether a client is on the internet.

    A neighbour's public IPv6 address is in the same /64 as this host's.
    """
    theirs = _parse_address(client)
    ours = _parse_address(own)
    if theirs is None or not is_public(theirs):
        return False
    if ours and _unmapped(theirs).version == ours.version == 6:
        return theirs.packed[:8] != ours.packed[:8]
    return True


def is_loopback(host: str) -> bool:
    parsed = _parse_address(host)
    return _unmapped(parsed).is_loopback if parsed else host == "localhost"


def _parse_address(host: str) -> Address | None:
    with suppress(ValueError):
        return ip_address(host)
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host.removesuffix(".")))  # 2130706433, 0x7f.1 and the like
    return None


def _unmapped(address: Address) -> Address:
    """Return the IPv4 address that an IPv6 one stands for, as in ::ffff:10.0.0.1, or else the address itself."""
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        return address.ipv4_mapped
    return address


def _within(address: Address, allowed: Sequence[str]) -> bool:
    for entry in allowed:
        with suppress(ValueError):  # It is a name.
            if address in ip_network(entry, strict=False):
                return True
    return False
