"""Handing over the pen: one device at a time draws on the presenter's pad. Only the event loop uses it."""

import asyncio
import contextlib
import secrets
import time
from typing import Any

from digitlab.errors import InputError

NO_INK: dict[str, Any] = {"strokes": []}
PATIENCE_SECONDS = 3  # less than a browser waits before it gives a socket up


class Offer:
    """Its token lets a device draw, and nothing else."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(12)
        self.holder: str | None = None
        self.ink = NO_INK
        self.version = 0
        self.wipes = 0
        self._cleared: dict[str, Any] | None = None  # for the presenter's Undo, until there is new ink
        self._changed = asyncio.Event()
        self._watched = time.monotonic()

    @property
    def is_watched(self) -> bool:
        """A pad that shows the ink asks again as soon as it has been answered."""
        return time.monotonic() - self._watched < PATIENCE_SECONDS + 1

    @property
    def finished_ink(self) -> dict[str, Any]:
        return self.ink | {"isPenDown": False}

    def claim(self, device: str) -> None:
        """The first device to ask keeps the pen, also over a reload or a lost connection."""
        if self.holder is None:
            self.holder = device
            self.show(NO_INK)
        elif not _same(device, self.holder):
            raise InputError("Somebody else has the pen.")

    def draw(self, ink: dict[str, Any], wipes: int) -> None:
        """Ink that was sent before the device heard of a wipe is dropped."""
        if wipes == self.wipes:
            if ink["strokes"]:
                self._cleared = None
            elif self.ink["strokes"]:  # the holder has cleared it
                self._cleared = self.finished_ink
            self.show(ink)

    def lift(self) -> None:
        if self.ink.get("isPenDown"):
            self.show(self.finished_ink)

    def wipe(self, is_undo: bool) -> None:
        ink = self.finished_ink
        if is_undo:
            kept = self._cleared or ink | {"strokes": ink["strokes"][:-1]}
            self._cleared = None
        else:
            kept = NO_INK
            if ink["strokes"]:
                self._cleared = ink
        self.wipes += 1
        self.show(kept)

    def show(self, ink: dict[str, Any]) -> None:
        self.ink = ink
        self.version += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def changed_since(self, version: object) -> None:
        self._watched = time.monotonic()
        if version == self.version:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), PATIENCE_SECONDS)


class Pen:
    def __init__(self) -> None:
        self._offer: Offer | None = None

    def offer(self) -> Offer:
        """A second tab of the presenter's joins a turn that is under way, and does not end it."""
        if self._offer and self._offer.holder:
            return self._offer
        self.take_back()
        self._offer = Offer()
        return self._offer

    def take_back(self) -> None:
        if self._offer:
            self._offer.show(self._offer.ink)  # wakes whoever is watching
        self._offer = None

    def find(self, token: object) -> Offer:
        if self._offer is None or not isinstance(token, str) or not _same(token, self._offer.token):
            raise InputError("The pen is back with the presenter.")  # taken back, or the lab was restarted
        return self._offer


def _same(offered: str, secret: str) -> bool:
    return secrets.compare_digest(offered.encode(), secret.encode())
