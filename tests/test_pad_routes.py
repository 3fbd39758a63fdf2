"""What the pad fetches besides readings."""

import httpx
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
