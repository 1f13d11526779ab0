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

IN_CLEAR = "is on the internet and not encrypted, so no login is sent there"


class PrivateAddress(Exception):
    pass


def look_up(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def permitted(host: str, allowed: Sequence[str], resolve: Resolver) -> list[Address]:
    """Where to connect. The caller must use these, since a second look-up could answer differently."""
    spelt = _spelt(host)
    found = [_plain(each) for each in ([spelt] if spelt else map(ip_address, resolve(host)))]
    if host.removesuffix(".") not in allowed and not all(is_public(each) or _within(each, allowed) for each in found):
        raise PrivateAddress
    return list(dict.fromkeys(found))


def is_public(address: Address) -> bool:
    address = _plain(address)
    if address in _NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    if address.version == 6 and address not in _UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in each for each in _SPECIAL)


def is_plainly_local(host: str) -> bool:
    """Whether a host is on loopback or a private network by its very name or address, with no look-up."""
    if spelt := _spelt(host):
        return not is_public(spelt)
    name = host.lower().removesuffix(".")
    return "." not in name or name.endswith(_LOCAL_NAMES)


def is_on_internet(host: str) -> bool:
    """Whether a host is beyond loopback and private networks. A neighbour's name may have a public IPv6 address."""
    if is_plainly_local(host):
        return False
    if _spelt(host):
        return True
    try:
        return any(is_public(ip_address(found)) for found in look_up(host))
    except (OSError, ValueError):
        return False  # Nothing can be sent there at all.


def is_in_clear(url: str) -> bool:
    """Whether what is sent to this address would cross the internet unencrypted."""
    parts = urlsplit(url)
    return parts.scheme not in _ENCRYPTED and is_on_internet(parts.hostname or "")


def is_distant(client: str, own: str) -> bool:
    """Whether a client is on the internet. A neighbour's public IPv6 address is in the same /64 as this host's."""
    theirs, ours = _spelt(client), _spelt(own)
    if theirs is None or not is_public(theirs):
        return False
    return not (ours and _plain(theirs).version == ours.version == 6 and theirs.packed[:8] == ours.packed[:8])


def is_loopback(host: str) -> bool:
    spelt = _spelt(host)
    return _plain(spelt).is_loopback if spelt else host == "localhost"


def _spelt(host: str) -> Address | None:
    with suppress(ValueError):
        return ip_address(host)
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host.removesuffix(".")))  # 2130706433, 0x7f.1 and the like
    return None


def _plain(address: Address) -> Address:
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address


def _within(address: Address, allowed: Sequence[str]) -> bool:
    for entry in allowed:
        with suppress(ValueError):  # It is a name.
            if address in ip_network(entry, strict=False):
                return True
    return False
