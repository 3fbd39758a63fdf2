"""People without a browser: they send what a pad, a Streamlit page or a phone that loads a page sends."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

import orjson
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.harness import Server, fresh_drawings

UPDATES_A_SECOND = 10
CONNECTIONS = 6  # that a browser opens to one host


def live_message(strokes: Sequence[Any]) -> bytes:
    return orjson.dumps({"seq": 0, "board": True, "pen_down": True, "strokes": strokes})


def growing_drawings() -> list[bytes]:
    """What a pad sends while a digit is drawn: more of it each time."""
    messages = []
    for drawing in fresh_drawings(50):
        *done, last = drawing["strokes"]
        messages += [live_message([*done, last[:end]]) for end in range(3, len(last) + 3, 4)]
    return messages


async def draw(
    server: Server,
    number: int,
    messages: list[bytes],
    goes_on: Callable[[], bool],
    rate: float = UPDATES_A_SECOND,
) -> list[float]:
    """Like the pad: one question in flight, and no more often than the pen gives news. Gives each wait."""
    waits: list[float] = []
    async with connect(server.socket_url, open_timeout=60) as socket:
        await asyncio.sleep(number * 0.618 % 1 / rate)
        while goes_on():
            sent = time.perf_counter()
            await socket.send(messages[(7 * number + len(waits)) % len(messages)], text=True)
            if b'"error"' in await socket.recv(decode=False):
                raise RuntimeError("the server answered with an error")
            waits.append(time.perf_counter() - sent)
            await asyncio.sleep(1 / rate - waits[-1])
    return waits


async def visit(server: Server, address: str, drawing: dict[str, Any] | None = None) -> str:
    """Run a page's script, and again with `drawing` on its pad, if it has one. Gives its HTML."""
    request = BackMsg()
    request.rerun_script.page_name, _, request.rerun_script.query_string = address.partition("?")
    stream = f"ws://localhost:{server.port}/_stcore/stream"
    async with connect(stream, max_size=None, open_timeout=60) as socket:
        elements = await _run(socket, request)
        pads = [
            each.bidi_component for each in elements if "pad_inside" in each.bidi_component.component_name
        ]
        if drawing and pads:
            state = orjson.dumps({"subject": drawing}).decode()
            request.rerun_script.widget_states.widgets.add(id=pads[0].id, json_value=state)
            elements = await _run(socket, request)
    return "".join(element.html.body for element in elements)


async def _run(socket: ClientConnection, request: BackMsg) -> list[Element]:
    await socket.send(request.SerializeToString())
    elements = []
    while not (message := ForwardMsg.FromString(await socket.recv(decode=False))).HasField("script_finished"):
        elements.append(message.delta.new_element)
    if any(element.HasField("exception") or element.alert.format == Alert.WARNING for element in elements):
        raise RuntimeError(f"/{request.rerun_script.page_name} failed")
    return elements


async def download(port: int, paths: Sequence[str]) -> None:
    """A phone with an empty cache: the page first, then all its files."""
    page, *files = paths
    await _fetch(port, [page])
    await asyncio.gather(*(_fetch(port, files) for _ in range(CONNECTIONS)))


async def _fetch(port: int, remaining: list[str]) -> None:
    """Takes paths from a list that other connections share. Bodies are thrown away, still compressed."""
    while remaining:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        with closing(writer):
            while remaining:
                path = remaining.pop(0)
                writer.write(
                    f"GET {path} HTTP/1.1\r\nhost: localhost\r\naccept-encoding: gzip\r\n\r\n".encode()
                )
                try:
                    head = (await reader.readuntil(b"\r\n\r\n")).lower()
                except asyncio.IncompleteReadError, ConnectionResetError:
                    remaining.append(path)  # the server took it for idle while its last reply was on the link
                    break
                await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
