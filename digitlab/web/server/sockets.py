"""What every WebSocket shares: limits, errors as messages, and one reply to each message, in order."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from typing import Any

import orjson
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from digitlab.errors import InputError
from digitlab.ink.strokes import MAX_DRAWING_BYTES, parse_drawing
from digitlab.web.server.json_routes import TooFastError
from digitlab.web.server.rates import TokenBucket
from digitlab.web.server.services import services

SOCKET_RATE = (1000, 4000)  # messages a second and burst; a pen makes 60 to 240
MOST_WAITING = 8  # messages from one socket

type Message = dict[str, Any]
type Reply = Message | bytes
type Answer = Callable[[Message], Awaitable[Reply]]
type FollowUp = Callable[[Message, Reply], Awaitable[Message | None]]


async def answer_messages(socket: WebSocket, answer: Answer, follow_up: FollowUp | None = None) -> None:
    """Send `answer(message)` for each JSON message, as JSON with the same `seq` or as bytes.

    A message with `"pen_down": true` is skipped if a newer one waits. `follow_up(message, reply)` may
    give one more message, which is dropped if a newer one arrives first.
    """
    if services().socket_slots.locked():
        await socket.close()
        return
    async with services().socket_slots:
        with contextlib.suppress(WebSocketDisconnect):
            await socket.accept()
            await _Conversation(socket, answer, follow_up).run()


class _Conversation:
    def __init__(self, socket: WebSocket, answer: Answer, follow_up: FollowUp | None) -> None:
        self._socket, self._answer, self._follow_up = socket, answer, follow_up
        self._waiting: asyncio.Queue[str | bytes] = asyncio.Queue(MOST_WAITING)
        self._bucket = TokenBucket(*SOCKET_RATE)
        self._following: asyncio.Task[None] | None = None

    async def run(self) -> None:
        tasks = asyncio.create_task(self._receive()), asyncio.create_task(self._reply_to_each())
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            await asyncio.gather(*ended)
        finally:
            for task in filter(None, (*tasks, self._following)):
                task.cancel()

    async def _receive(self) -> None:
        while (event := await self._socket.receive())["type"] == "websocket.receive":
            text = event.get("text") or event.get("bytes") or ""
            await self._waiting.put(text[: MAX_DRAWING_BYTES + 1])  # enough to be refused as too large

    async def _reply_to_each(self) -> None:
        while True:
            text = await self._waiting.get()
            if self._following:
                self._following.cancel()
            message: Message = {}
            try:
                message = parse_drawing(text)
                reply = await self._reply_to(message)
            except InputError as error:
                reply = {"error": str(error)}
            await self._send(message, reply)
            if self._follow_up:
                self._following = asyncio.create_task(self._send_later(self._follow_up, message, reply))

    async def _reply_to(self, message: Message) -> Reply:
        if not self._bucket.take():
            raise TooFastError
        if message.get("pen_down") is True and not self._waiting.empty():
            return {"skipped": True}
        return await self._answer(message)

    async def _send_later(self, follow_up: FollowUp, message: Message, reply: Reply) -> None:
        with contextlib.suppress(WebSocketDisconnect):
            if extra := await follow_up(message, reply):
                await self._send(message, extra)

    async def _send(self, message: Message, reply: Reply) -> None:
        if self._socket.client_state is not WebSocketState.CONNECTED:
            raise WebSocketDisconnect
        if isinstance(reply, bytes):
            await self._socket.send_bytes(reply)
        else:
            seq = message.get("seq") if isinstance(message.get("seq"), int | float | str) else None
            await self._socket.send_text(orjson.dumps({"seq": seq} | reply).decode())
