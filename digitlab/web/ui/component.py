"""Streamlit components whose scripts are the ES modules in web/browser."""

import json
from collections.abc import Callable
from typing import Any

import streamlit as st

from digitlab.web.markup.browser import module_urls

# Streamlit runs a component's script from a blob, where a relative import would lead nowhere.
LOADER = """
export default async function (call) {
  const [entry] = await Promise.all(URLS.map((url) => import(new URL(url, location.href))));
  return entry.default(call);
}
"""


def module_component(name: str, entry: str, html: str) -> Callable[..., Any]:
    """Calls the default export of `entry` on `html`. browser/component.js helps to write one."""
    script = f"const URLS = {json.dumps(module_urls(entry))};{LOADER}"
    return st.components.v2.component(f"digitlab_{name}", html=html, js=script, isolate_styles=False)
