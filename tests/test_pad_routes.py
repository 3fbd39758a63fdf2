"""What the pad fetches besides readings."""

import cv2
import httpx
import numpy as np
import pytest


def test_a_sheet_as_csv_keeps_negative_numbers_and_runs_nothing(server):
    message = {"text": "-4 3.1 -.5\n-? =1+1 -1+1", "extension": "csv"}
    reply = httpx.post(f"{server.url}/api/sheet", json=message).json()
    assert reply["content"] == "-4,3.1,-.5\n'-?,'=1+1,'-1+1\n"


@pytest.mark.parametrize("message", [{}, {"text": 4, "extension": "csv"}, {"text": "4", "extension": "html"}])
def test_a_bad_sheet_is_refused(server, message):
    assert httpx.post(f"{server.url}/api/sheet", json=message).status_code == 400


@pytest.mark.parametrize("link", ["", "mnist-test", "mnist-test.-1", "pixels.zz", "collection-9.1"])
def test_a_link_to_no_digit_is_refused(server, link):
    assert httpx.get(f"{server.url}/api/linked-digit", params={"link": link}).status_code == 400


def test_a_photo_with_more_marks_than_the_pad_takes_is_refused_as_a_picture(server):
    mark = np.full((30, 30), 255, np.uint8)
    mark[7:23, 14:17] = 0
    _, photo = cv2.imencode(".png", np.tile(mark, (24, 24)))
    reply = httpx.post(f"{server.url}/api/ink", content=photo.tobytes(), timeout=60)
    assert "too many marks for the pad" in reply.json()["error"]
