"""Learn's socket. browser/learn/connection.js is the other half."""

import base64
import tempfile
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from starlette.websockets import WebSocket

from digitlab.arrays import Grey
from digitlab.errors import InputError
from digitlab.ink.sample import Sample
from digitlab.models.claims import Claim
from digitlab.models.names import checked_name
from digitlab.training.interactive.run import Design, Run, Settings, Update
from digitlab.training.interactive.saving import snapshot
from digitlab.web.markup.learn.arithmetic import Weight, arithmetic
from digitlab.web.markup.learn.frames import Frames
from digitlab.web.server import access
from digitlab.web.server.learning import MOST_VISITORS, Turn
from digitlab.web.server.reader import sample_from
from digitlab.web.server.services import services
from digitlab.web.server.sockets import Message, Reply, answer_messages

DEFAULT_NAME = "My network"
FULL = f"{MOST_VISITORS} people are here, which is the limit. Please wait: yours starts when one leaves."


class Request(msgspec.Struct):
    key: Annotated[str, msgspec.Meta(min_length=16, max_length=64)]  # the browser's own secret
    do: Literal["look", "play", "step", "reset", "explain", "download", "save"]
    design: Design = Design()
    settings: Settings = Settings()
    drawing: dict[str, Any] | None = None  # left out while it stays the same
    label: Annotated[int, msgspec.Meta(ge=0, le=9)] | None = None
    weight: Weight = Weight(0)
    name: str = ""


async def learn(socket: WebSocket) -> None:
    visit = Visit(access.holds_key(socket.cookies))
    try:
        await answer_messages(socket, visit.answer)
    finally:
        visit.leave()


class Visit:
    def __init__(self, is_presenter: bool) -> None:
        self._is_presenter, self._learning = is_presenter, services().learning
        self._key = ""
        self._frames: Frames | None = None
        self._sample = Sample()
        self._update: Update | None = None  # the step that is being explained

    async def answer(self, message: Message) -> Reply:
        try:
            request = msgspec.convert(message, Request)
        except msgspec.ValidationError as error:
            raise InputError(str(error)) from None
        if not self._learning.admit(self, self._is_presenter):
            return {"wait": FULL}
        frames = await self._frames_for(request)
        picture = await self._picture(request, frames.run)
        if request.do in ("download", "save"):
            return await self._store(frames.run, request)
        turn = self._learning.turn(self) if request.do == "play" else None
        return await self._learning.compute(lambda: self._act(request, frames, picture, turn))

    def leave(self) -> None:
        if self._frames:
            self._learning.keep(self._key, self._frames.run)
        self._learning.leave(self)

    async def _frames_for(self, request: Request) -> Frames:
        """Of the visitor's network of this design: the one that they had, or a new one."""
        if self._frames:
            self._learning.keep(self._key, self._frames.run)  # however long they have sat still
        self._key = request.key
        run = self._learning.find(request.key, request.design)
        is_new = run is None or request.do == "reset"
        if run is None or is_new:
            random = np.random.default_rng()
            run = await self._learning.compute(lambda: Run(request.design, request.settings, random))
            self._learning.keep(request.key, run)
        if self._frames is None or self._frames.run is not run:
            self._frames, self._update = await self._learning.compute(lambda: Frames(run, is_new)), None
        return self._frames

    async def _picture(self, request: Request, run: Run) -> Grey | None:
        if request.drawing is not None:
            self._sample = Sample()  # which stays, if the drawing is refused
            self._sample = sample_from(request.drawing)
        sample, side = self._sample, run.design.side
        if sample.is_blank:
            return None
        if request.drawing is not None:  # a pen is waiting, and a scribble must not hold up the other runs
            return await services().reader.call_about(sample, run.model, lambda: sample.input(side))
        return sample.input(side)

    def _act(self, request: Request, frames: Frames, picture: Grey | None, turn: Turn | None) -> Reply:
        run = frames.run
        run.change(request.settings)
        if turn:
            self._update = None
            run.play(turn.steps)
            return frames.of_picture(picture, interval=turn.interval)
        if request.do == "step":
            self._update = _step(run, picture, request.label)
            return frames.of_step(self._update)
        if request.do == "explain":
            if self._update is None:
                raise InputError("press Step first")
            return {"arithmetic": arithmetic(self._update, request.weight)}
        run.measure()
        return frames.of_picture(picture)

    async def _store(self, run: Run, request: Request) -> Message:
        if request.do == "save" and not self._is_presenter:
            raise InputError("only the presenter can put a network on the board")
        store = await self._learning.compute(lambda: snapshot(run))
        name = request.name.strip()

        def save() -> Message:
            with Claim(name or None, DEFAULT_NAME) as claim:
                return {"saved": store(claim.folder, claim.name).name}

        def download() -> Message:
            from digitlab.importing.exports import export_model

            with tempfile.TemporaryDirectory() as scratch:
                model = store(Path(scratch, "model"), checked_name(name or DEFAULT_NAME))
                content = base64.b64encode(export_model(model)).decode()
            # Homework is marked under its file's name. The browser drops what a file's name cannot hold.
            return {"file": {"name": f"{model.name}.digitlab", "base64": content}}

        return await self._learning.write(save if request.do == "save" else download)


def _step(run: Run, picture: Grey | None, label: int | None) -> Update:
    if picture is None:
        return run.step_on_batch()
    if label is None:
        raise InputError("say which digit you drew, and then press Step")
    return run.step_by_hand(picture, label)
