"""Who may do what. The presenter is whoever holds the key, never whoever seems local."""

import contextlib
import hashlib
import ipaddress
import os
import secrets
import socket
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import psutil
import streamlit as st

from digitlab.errors import InputError
from digitlab.places import home

HOSTS_VARIABLE = "DIGITLAB_HOSTS"
LOOPBACK = {"localhost", "127.0.0.1", "::1"}
# Windows' Hyper-V and WSL adapters are named "vEthernet (…)".
VIRTUAL_NAMES = (
    *("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox"),
    *("tun", "utun", "tailscale", "wg", "zt", "zerotier"),
)
# Windows often calls VirtualBox's adapter plain "Ethernet 2", but its hardware address gives it away.
VIRTUALBOX_HOST_MAC = "0a:00:27"


class Tickets:
    """Each signs in once. A browser's command line is visible to other users, so the key stays off it."""

    def __init__(self) -> None:
        self._unused: set[str] = set()

    def issue(self) -> str:
        ticket = secrets.token_urlsafe(24)
        self._unused.add(ticket)
        return ticket

    def admits(self, offered: str) -> bool:
        """Whether this is an unused ticket, or the key itself."""
        if offered in self._unused:
            self._unused.remove(offered)
            return True
        return is_key(offered)


def key() -> str:
    return _key_in(home())


def cookie_name() -> str:
    """Cookies ignore ports, so two labs on one machine need different names."""
    return f"{old_cookie_name()}_presenter"


def old_cookie_name() -> str:
    """Version 0.1's cookie, which went to every app on the host."""
    return "digitlab_" + hashlib.sha256(key().encode()).hexdigest()[:8]


def holds_key(cookies: Mapping[str, str]) -> bool:
    return is_key(cookies.get(cookie_name(), ""))


def is_presenter() -> bool:
    """Streamlit runs no callback for a widget that it did not draw, so this guards the server too."""
    return holds_key(st.context.cookies)


def base_path() -> str:
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def is_shared() -> bool:
    return st.get_option("server.address") not in LOOPBACK


def named_hosts() -> set[str]:
    """Names that the presenter vouches for, such as a reverse proxy's."""
    return {name.strip().lower() for name in os.environ.get(HOSTS_VARIABLE, "").split(",")} - {""}


def checked_host_name(name: str) -> str:
    """Requests are matched by name alone, so a whole address would match none."""
    has_port = name.count(":") == 1  # an IPv6 address has more
    if has_port or "/" in name:
        raise InputError(
            f"cannot answer to “{name}”: expected a name with no scheme, port or path, such as school.example"
        )
    return name


def is_our_host(name: str | None) -> bool:
    if name in LOOPBACK or name in named_hosts():
        return True
    machine = socket.gethostname().lower()
    return is_shared() and name in {machine, f"{machine}.local", "0.0.0.0", *network_addresses()}


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest for a classroom first. Nothing is contacted."""
    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (_is_virtual(name, addresses), ipaddress.ip_address(address.address))
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in up and address.family == socket.AF_INET
    ]
    found.sort(key=lambda item: (item[1].is_link_local, item[0], not item[1].is_private))
    return [str(address) for _, address in found if not address.is_loopback]


def _is_virtual(name: str, addresses: list[Any]) -> bool:
    hardware = [each.address.lower().replace("-", ":") for each in addresses if each.family == psutil.AF_LINK]
    return name.lower().startswith(VIRTUAL_NAMES) or any(
        mac.startswith(VIRTUALBOX_HOST_MAC) for mac in hardware
    )


def is_key(offered: str) -> bool:
    return secrets.compare_digest(offered.encode(errors="replace"), key().encode())


@cache
def _key_in(folder: Path) -> str:
    path = folder / "presenter.key"
    with contextlib.suppress(FileNotFoundError):
        if len(stored := path.read_text("ascii", "ignore").strip()) >= 32:
            path.chmod(0o600)
            return stored
    folder.mkdir(parents=True, exist_ok=True)
    fresh = secrets.token_urlsafe(32)
    with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as file:  # for its owner alone
        file.write(fresh)
    Path(file.name).replace(path)
    return fresh
