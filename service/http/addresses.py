"""This machine's names and addresses, and the sockets that listen on them."""

import errno
import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import ifaddr

from sockcheck.service.settings import StartError

LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")
EVERYWHERE = ("0.0.0.0", "::")

_HOME_RANGES = tuple(map(ip_network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
"""In the order of how often home routers hand them out."""
_HARDWARE = re.compile(r"^(en|eth|wl)|wi-?fi|wireless|wlan|802\.11|ethernet|gbe", re.IGNORECASE)
"""How Wi-Fi and Ethernet adapters are named. There is no end to the names of VPNs."""
_VIRTUAL = re.compile(r"virtual|vpn|vethernet|^(docker|br-|veth|virbr|vbox|vmnet|tun|utun|wg)", re.IGNORECASE)
"""The adapters of containers, virtual machines and VPNs, some of which call themselves Ethernet."""
_LINK_PREFIX = 30
"""A network this small is a tunnel, with no room for a phone beside its two ends."""


def parse_address(text: str) -> IPv4Address | IPv6Address | None:
    """The address, with IPv4 unwrapped from IPv6; None if the text is a name."""
    with suppress(ValueError):
        address = ip_address(text.partition("%")[0])
        return getattr(address, "ipv4_mapped", None) or address
    return None


def own_names() -> set[str]:
    """What the home network calls this machine."""
    name = socket.gethostname().lower()
    short = name.partition(".")[0]
    return {name, short, f"{short}.local"}


def home_addresses() -> list[str]:
    """This machine's private IPv4 addresses, the likeliest for a phone to reach first."""
    found = [
        (
            entry.network_prefix >= _LINK_PREFIX or bool(_VIRTUAL.search(adapter.nice_name)),
            not _HARDWARE.search(adapter.nice_name),
            rank,
            entry.ip,
        )
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        for rank, home in enumerate(_HOME_RANGES)
        if isinstance(entry.ip, str) and ip_address(entry.ip) in home
    ]
    return [address for *_, address in sorted(found)]


def url_of(host: str, port: int, scheme: str = "http") -> str:
    """The service's address as a browser takes it."""
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"


def listen(host: str, port: int) -> socket.socket:
    """A listening socket. Raises `StartError`, which says why there can be none."""
    if not host:
        raise StartError("The host is empty. Use 127.0.0.1 for this computer, or 0.0.0.0 to let phones in.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, TypeError, ValueError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise StartError(f"Port {port} is in use. Stop the other program, or use --port.") from error
        raise StartError(f"Cannot listen on {host}: {getattr(error, 'strerror', error)}.") from error
    # Naming the protocol makes asyncio turn off Nagle's algorithm, which delays each reply by 40 ms.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, listener.detach())
