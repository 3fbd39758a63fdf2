"""Debian's Firefox and WebKit, which Playwright cannot drive. Both take the WebDriver standard's actions."""

import itertools
import json
import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import pytest
from websockets.sync.client import connect

from benchmarks.harness import free_port, wait_for_port

PATIENCE_SECONDS = 120


@contextmanager
def running(program, *arguments, **options):
    path = shutil.which(program) or pytest.skip(f"no {program} on PATH; .ci/run shows what to install")
    with psutil.Popen([path, *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            for each in [*process.children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    each.terminate()


class Firefox:
    """Speaks WebDriver BiDi itself."""

    @classmethod
    @contextmanager
    def launch(cls, folder):
        (folder / "user.js").write_text(
            'user_pref("network.dns.disabled", true);'
        )  # it stays on this machine
        port = free_port()
        with running(
            "firefox-esr", "--headless", "--profile", folder, "--remote-debugging-port", port
        ) as process:
            wait_for_port(port, process)
            with connect(f"ws://127.0.0.1:{port}/session", open_timeout=PATIENCE_SECONDS) as socket:
                yield cls(socket)

    def __init__(self, socket):
        self.socket, self.ids = socket, itertools.count()
        self.command("session.new", capabilities={})
        self.tab = self.command("browsingContext.create", type="tab")["context"]

    def command(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        reply = json.loads(self.socket.recv(PATIENCE_SECONDS))
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self.command("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def evaluate(self, expression):
        expression, target = f"JSON.stringify(({expression}) ?? null)", {"context": self.tab}
        reply = self.command("script.evaluate", expression=expression, target=target, awaitPromise=False)
        return json.loads(reply["result"]["value"])

    def perform(self, actions):
        self.command("input.performActions", context=self.tab, actions=actions)


class WebKit:
    """The engine of every browser on an iPhone. It needs a screen and a driver."""

    @classmethod
    @contextmanager
    def launch(cls, folder):
        port = free_port()
        with running("Xvfb", "-displayfd", 1, stdout=subprocess.PIPE, text=True) as screen:
            environment = os.environ | {
                "DISPLAY": f":{screen.stdout.readline().strip()}",
                "HOME": str(folder),
            }
            with running("WebKitWebDriver", f"--port={port}", env=environment) as process:
                wait_for_port(port, process)
                yield cls(f"http://127.0.0.1:{port}/session")

    def __init__(self, address):
        binary = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))
        options = {"webkitgtk:browserOptions": {"binary": str(binary), "args": ["--automation"]}}
        self.address = address
        self.address += "/" + self.command("", capabilities={"alwaysMatch": options})["sessionId"]

    def command(self, path, **params):
        reply = httpx.post(self.address + path, json=params, timeout=PATIENCE_SECONDS)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def goto(self, url):
        self.command("/url", url=url)

    def evaluate(self, expression):
        return self.command("/execute/sync", script=f"return {expression}", args=[])

    def perform(self, actions):
        self.command("/actions", actions=actions)
