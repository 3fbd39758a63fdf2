"""`--share` for real: the lab and a phone, each in a network namespace of its own, joined by a cable."""

import base64
import os
import shlex
import shutil
import subprocess
import uuid
from contextlib import ExitStack, contextmanager

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.harness import CHROMIUM, DIGITLAB, LAPTOP, PHONE, QUIET
from digitlab.data import collections
from tests.browser.conftest import draw_with_finger
from tests.drawings import DIGITS

IP = shutil.which("ip", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
LAB, PHONE_ADDRESS = "192.168.77.1", "192.168.77.2"


def ip(words):
    subprocess.run([IP, *words.split()], check=True)


@pytest.fixture
def network():
    if IP is None or os.geteuid() != 0:
        pytest.skip("making network namespaces needs root, and iproute2's `ip`")
    lab, phone = (f"digitlab-{role}-{uuid.uuid4().hex[:8]}" for role in ("lab", "phone"))
    with ExitStack() as made:
        for name in (lab, phone):
            ip(f"netns add {name}")
            made.callback(ip, f"netns delete {name}")
            ip(f"-n {name} link set lo up")
        ip(f"-n {lab} link add docker0 type veth peer name docker1")  # listed first, but leads nowhere
        ip(f"-n {lab} link add wlan0 type veth peer name wlan0 netns {phone}")
        for name, device, address in [
            (lab, "docker0", "172.17.0.1"),
            (lab, "docker1", "172.17.0.2"),
            (lab, "wlan0", LAB),
            (phone, "wlan0", PHONE_ADDRESS),
        ]:
            ip(f"-n {name} address add {address}/24 dev {device}")
            ip(f"-n {name} link set {device} up")
        yield lab, phone


@contextmanager
def page_in(namespace, browser, device, folder):
    launcher = folder / namespace
    launcher.write_text(f'#!/bin/sh\nexec {shlex.join([IP, "netns", "exec", namespace, CHROMIUM])} "$@"\n')
    launcher.chmod(0o700)
    with browser.browser_type.launch(executable_path=launcher, args=[*QUIET, "--no-proxy-server"]) as inside:
        yield inside.new_page(**device)


@contextmanager
def shared_lab(namespace):
    """Gives the terminal's links: the lab's, the presenter's and the class's."""
    command = [IP, "netns", "exec", namespace, *DIGITLAB, "serve", "--share", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            links = (line.split()[-1] for line in process.stdout if "http://" in line)
            yield next(links), next(links), next(links)
        finally:
            process.kill()


def scan(picture):
    encoded = base64.b64decode(picture.get_attribute("src").partition(",")[2])
    pixels = cv2.imdecode(np.frombuffer(encoded, np.uint8), cv2.IMREAD_GRAYSCALE)
    return cv2.QRCodeDetector().detectAndDecode(pixels)[0]


def test_a_phone_on_the_network_joins_through_the_qr_code(network, browser, tmp_path):
    lab, phone = network
    with (
        shared_lab(lab) as (address, sign_in, printed),
        page_in(lab, browser, LAPTOP, tmp_path) as presenter,
        page_in(phone, browser, PHONE, tmp_path) as student,
    ):
        presenter.goto(sign_in)
        presenter.goto(f"{address}/class")
        link = scan(presenter.get_by_alt_text("QR code of the link"))
        assert link == printed == f"http://{LAB}:8501/join"

        student.goto(link)
        prompt = student.locator(".dl-ask strong")
        digit = int(prompt.inner_text())
        draw_with_finger(student, DIGITS[digit])
        student.get_by_role("button", name="Send").tap()
        expect(student.get_by_role("button", name="Take my last drawing back")).to_be_visible()
        assert collections.label_counts(collections.collections()[0].id)[digit] == 1

        student.goto(link.replace("/join", "/train"))
        expect(student.get_by_text("Manage models")).to_have_count(0)
        expect(student.get_by_text("the presenter").first).to_be_visible()
