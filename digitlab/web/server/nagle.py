"""Nagle's algorithm holds the second part of a reply back for 40 ms, so it has to be off."""

import asyncio
import contextlib
import gc
import socket


def send_without_delay(port: int) -> None:
    """uvloop sees to this, but Windows has no uvloop, and asyncio overlooks the socket that Streamlit makes.

    Connections inherit the option from the listening socket, which Streamlit does not hand out.
    """
    if not isinstance(asyncio.get_running_loop(), asyncio.BaseEventLoop):
        return
    for each in gc.get_referrers(socket.socket):
        if type(each) is socket.socket and each.family in (socket.AF_INET, socket.AF_INET6):
            with contextlib.suppress(OSError):  # closed, or not TCP
                if each.getsockname()[1] == port:
                    each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
