"""A throttled link on loopback: a TCP proxy whose connections share one bandwidth, as on an access point."""

import asyncio
import math
import threading
import time
from collections.abc import Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any

from benchmarks.harness import free_port

CHUNK_BYTES = 4096  # connections take turns in pieces of this size


class Link:
    def __init__(self, target_port: int, megabits: float, round_trip: float) -> None:
        self.target_port, self.port = target_port, free_port()
        self.bytes_a_second, self.delay = megabits * 1e6 / 8, round_trip / 2
        self.bytes_carried = 0  # both ways, headers and sockets included
        self.loop = asyncio.new_event_loop()
        self._free_at = 0.0

    @property
    def url(self) -> str:
        return f"http://localhost:{self.port}"

    def start[Result](self, work: Coroutine[Any, Any, Result]) -> Future[Result]:
        """Run something on the link's own thread, while the caller drives a browser."""
        return asyncio.run_coroutine_threadsafe(work, self.loop)

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, asyncio.CancelledError):
            await asyncio.sleep(2 * self.delay)  # TCP's handshake
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target_port)
            await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer))
        writer.close()

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        under_way: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()
        delivering = asyncio.create_task(_deliver(under_way, writer))
        with suppress(OSError):
            while chunk := await reader.read(CHUNK_BYTES):
                self.bytes_carried += len(chunk)
                self._free_at = max(self._free_at, time.monotonic()) + len(chunk) / self.bytes_a_second
                under_way.put_nowait((self._free_at + self.delay, chunk))
                await asyncio.sleep(self._free_at - time.monotonic() - CHUNK_BYTES / self.bytes_a_second)
        under_way.put_nowait((0, b""))
        await delivering


async def _deliver(under_way: asyncio.Queue[tuple[float, bytes]], writer: asyncio.StreamWriter) -> None:
    while True:
        due, chunk = await under_way.get()
        if not chunk or writer.is_closing():
            writer.close()
            return
        await asyncio.sleep(due - time.monotonic())
        writer.write(chunk)


async def _cancel_the_rest() -> None:
    others = asyncio.all_tasks() - {asyncio.current_task()}
    for task in others:
        task.cancel()
    await asyncio.gather(*others, return_exceptions=True)


@contextmanager
def link_to(port: int, megabits: float = math.inf, round_trip: float = 0) -> Iterator[Link]:
    link = Link(port, megabits, round_trip)
    thread = threading.Thread(target=link.loop.run_forever, daemon=True)
    thread.start()
    listener = link.start(asyncio.start_server(link.serve, "127.0.0.1", link.port, backlog=1024)).result()
    try:
        yield link
    finally:
        link.loop.call_soon_threadsafe(listener.close)
        link.start(_cancel_the_rest()).result()
        link.loop.call_soon_threadsafe(link.loop.stop)
        thread.join()
        link.loop.close()
