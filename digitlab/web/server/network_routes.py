"""The live picture of a network: its frames, and the two slower things that a viewer can ask of it."""

import asyncio
from functools import partial
from typing import Any

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from digitlab.analysis.flow.forward import Unit, layer_outputs
from digitlab.arrays import Array
from digitlab.data.shipped import shipped
from digitlab.data.views import TEST_SETS, data_view
from digitlab.errors import InputError
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import parse_drawing
from digitlab.models import store
from digitlab.models.catalogue import catalogue, latest_catalogue
from digitlab.models.model import Model, accuracy
from digitlab.models.network import Network
from digitlab.web.markup.network_view import View, switched_off, view_frame
from digitlab.web.markup.pictures import ink_url
from digitlab.web.server.analyses import top_activations
from digitlab.web.server.json_routes import check_rate, json_route, read_body
from digitlab.web.server.reader import sample_from
from digitlab.web.server.services import services
from digitlab.web.server.sockets import Message, answer_messages

MOST_BYTES = 20_000
TOP_DIGITS = 6
TESTING_MULTIPLY_ADDS = 1.2e10  # about a third of a second; a costly network is tested on fewer digits
TEST_SIZES = (10_000, 2000, 1000, 500, 100)


def routes(base: str) -> list[BaseRoute]:
    return [
        WebSocketRoute(f"{base}/network", frames),
        Route(f"{base}/network/top-digits", top_digits, methods=["POST"]),
        Route(f"{base}/network/accuracy", accuracy_without, methods=["POST"]),
    ]


async def frames(socket: WebSocket) -> None:
    await answer_messages(socket, _frame)


async def _frame(message: Message) -> bytes:
    view, sample = _view(message), sample_from(message)
    work = partial(_frame_of, view, await _at_moment(view), sample)
    return await services().reader.call_about(sample, await _model(view), work)


def _frame_of(view: View, model: Model, sample: Sample) -> bytes:
    return view_frame(view, model, None if sample.is_blank else sample.input(model.side))


@json_route
async def top_digits(request: Request) -> Any:
    """The test digits that excite the chosen unit most."""
    check_rate(request, "reading")
    view = _view(parse_drawing(await read_body(request, MOST_BYTES)))
    model = await _at_moment(view)

    def find() -> list[dict[str, str]]:
        rows = top_activations(model).get(str(view.chosen.layer)) if view.chosen else None
        unit = view.chosen.unit if view.chosen else None
        if rows is None or unit is None or unit >= len(rows):
            raise InputError("this network has no such unit")
        digits = data_view(TEST_SETS[model.side])
        return [
            {"url": ink_url(digits.picture(row)), "link": digits.link(row), "label": str(digits.labels[row])}
            for row in rows[unit][:TOP_DIGITS]
        ]

    return await run_in_threadpool(find)


@json_route
async def accuracy_without(request: Request) -> Any:
    """The accuracy with and without the units that are switched off, on the same test digits."""
    check_rate(request, "ablation")
    view = _view(parse_drawing(await read_body(request, MOST_BYTES)))
    model = await _at_moment(view)

    def submit(off: frozenset[Unit]) -> Any:
        return services().results.submit(("ablation", model, off), partial(_tested, model, off))

    futures = await run_in_threadpool(lambda: [submit(frozenset()), submit(switched_off(view, model))])
    (before, digits), (after, _) = await asyncio.gather(*map(asyncio.wrap_future, futures))
    return {"before": before, "after": after, "digits": digits}


def _tested(model: Model, off: frozenset[Unit]) -> tuple[float, int]:
    network = model.as_kind(Network)

    def outputs(pixels: Array) -> Array:
        services().priority.give_way()
        *_, last = layer_outputs(network, pixels, off)
        return last

    affordable = TESTING_MULTIPLY_ADDS / max(network.multiply_adds(model.side), 1)
    size = next((size for size in TEST_SIZES if size <= affordable), TEST_SIZES[-1])
    digits = shipped(model.side, "test").subsample(size)
    return accuracy(model.in_batches(outputs, digits.images), digits.labels), len(digits)


def _view(message: Message) -> View:
    try:
        return msgspec.convert(message, View)
    except msgspec.ValidationError as error:
        raise InputError(f"this is not a view of a network: {error}") from None


async def _model(view: View) -> Model:
    found = latest_catalogue()
    if view.model not in found.models:  # the server has only just started, or the model is new
        found = await run_in_threadpool(catalogue)
    if (model := found.models.get(view.model)) is None:
        raise InputError("this model is not available: it may have been deleted")
    model.as_kind(Network)
    return model


async def _at_moment(view: View) -> Model:
    model = await _model(view)
    if view.moment is None:
        return model
    checkpoints = list((await run_in_threadpool(store.checkpoints, model)).values())
    if view.moment >= len(checkpoints):
        raise InputError(f"this model has only {len(checkpoints)} checkpoints")
    return checkpoints[view.moment]
