"""The link and QR code by which phones join."""

import re
from functools import lru_cache
from html import escape
from urllib.parse import urljoin, urlsplit

import streamlit as st

from digitlab.web.markup.pictures import qr_url
from digitlab.web.server import access, startup


def show(presenter: bool) -> None:
    link = join_link(st.context.url or "")
    if link:
        st.html(_join_html(link))
    elif presenter:
        st.info("To let phones join, start DigitLab with `digitlab serve --share`.")


def join_link(page_url: str, light_page: str = "join") -> str | None:
    """Beside the address that this page was reached by, unless only this machine could use it."""
    page = urlsplit(page_url)
    if page.hostname and page.hostname not in {*access.LOOPBACK, "0.0.0.0"}:
        return urljoin(f"{page.scheme}://{page.netloc}{page.path.rstrip('/')}", light_page)
    addresses = access.network_addresses() if access.is_shared() else []
    return f"{startup.address(addresses[0])}/{light_page}" if addresses else None


@lru_cache(8)
def _join_html(link: str) -> str:
    breakable = re.sub(r"(?<=\w)(?=[:/]\w)", "<wbr>", escape(link))  # rather than inside the port's number
    return (
        f'<div class="dl-join"><img src="{qr_url(link)}" alt="QR code of the link"><p>Join at<br>'
        f"<strong>{breakable}</strong></p></div>"
    )
