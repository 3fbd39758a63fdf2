"""What all pages share: the frame, model colours, headings, tables and safe text."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any

import streamlit as st

from digitlab.errors import InputError
from digitlab.models.catalogue import catalogue
from digitlab.models.model import Model
from digitlab.spreadsheet import csv_text
from digitlab.web.markup.browser import BROWSER
from digitlab.web.markup.labels import model_label

OPENING_WORDS = ("a", "an", "the", "there", "this", "that", "no", "only")


def show_page(page: Any) -> None:
    st.set_page_config(f"{page.title} · DigitLab", str(BROWSER / "icon.svg"), layout="wide")
    st.logo(str(BROWSER / "logo.svg"))
    st.session_state["page_is_new"] = st.session_state.get("page_title") != page.title
    st.session_state["page_title"] = page.title
    with errors_shown():
        page.run()


@contextmanager
def errors_shown() -> Iterator[None]:
    """A message in place of what could not be done, and the page goes on."""
    try:
        yield
    except InputError as error:
        st.warning(plain(sentence(str(error))))


def sentence(message: str) -> str:
    """Errors are worded to follow "Error:" in a terminal. One that starts with a name keeps its case."""
    is_a_word = message.partition(" ")[0] in OPENING_WORDS
    return message[0].upper() + message[1:] if is_a_word else message


def heading(title: str, what_to_look_for: str) -> None:
    st.html(f'<div class="dl-heading"><h1>{escape(title)}</h1><p>{escape(what_to_look_for)}</p></div>')


def say(text: str) -> None:
    """A sentence that may hold a user's words: Markdown would turn them into links or pictures."""
    st.html(f'<p class="dl-say">{escape(text)}</p>')


def plain(text: str) -> str:
    """For the places where Streamlit only takes Markdown."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
    return re.sub(
        r"(?<=\w)(\\[.:@])(?=\S)(?!\d)", "\u2060\\1\u2060", escaped
    )  # or it would be linked all the same


def all_models() -> list[Model]:
    """Every model that opens. The others get a short message."""
    found = catalogue()
    for problem in found.problems:
        st.warning(plain(problem))
    if not found.models:
        raise InputError("No model can be opened. Install DigitLab again.")
    return list(found.models.values())


def on_board(models: Sequence[Model]) -> list[Model]:
    """Those that the presenter has not hidden."""
    hidden = catalogue().hidden
    return [model for model in models if model.id not in hidden]


def answering(models: Sequence[Model]) -> list[Model]:
    """For a list of every model's answer, which follows the board."""
    if shown := on_board(models):
        return shown
    raise InputError("Every model is hidden from the board. The presenter can show them again on Train.")


def on_phone() -> bool:
    return "Mobi" in st.context.headers.get("User-Agent", "")


def subheading(model: Model, note: str = "") -> str:
    return f'<p class="dl-subheading">{model_label(model)} <small>{escape(note)}</small></p>'


def table(
    rows: Sequence[Mapping[str, Any]],
    formats: Mapping[str, str | Callable[[Any], str]] | None = None,
    download: str = "",
) -> None:
    """A plain HTML table, which paints at once and which screen readers can read."""

    def cell(column: str, value: Any) -> str:
        if isinstance(value, Model):
            return f'<th scope="row">{model_label(value)}</th>'
        form = (formats or {}).get(column, "")
        text = "–" if value is None else form(value) if callable(form) else format(value, form)
        return f"<td>{escape(text)}</td>"

    if not rows:
        return
    head = "".join(
        f'<th scope="col" class="{"dl-names" * isinstance(value, Model)}">{escape(column)}</th>'
        for column, value in rows[0].items()
    )
    body = "".join(f"<tr>{''.join(cell(*item) for item in row.items())}</tr>" for row in rows)
    st.html(
        f'<div class="dl-table" tabindex="0"><table><thead><tr>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table></div>"
    )
    if download:
        values = [
            [value.name if isinstance(value, Model) else value for value in row.values()] for row in rows
        ]
        download_button(
            "Download table",
            lambda: csv_text([list(rows[0]), *values]).encode("utf-8-sig"),
            f"{download}.csv",
        )


def download_button(
    label: str,
    content: str | Callable[[], bytes | str],
    name: str,
    help_text: str | None = None,
    may_be_gone: bool = False,
) -> None:
    """If the content `may_be_gone` by the click, the page runs again, so that it can say so."""
    st.download_button(
        label,
        content,
        name,
        key=f"download-{name}",
        help=help_text,
        on_click="rerun" if may_be_gone else "ignore",
        type="tertiary",
        icon=":material/download:",
    )


def locked(what: str) -> None:
    st.info(
        f"{what} If that is you, open the sign-in link that the terminal running DigitLab shows.", icon="🔒"
    )


def title(text: str) -> str:
    return f'<p class="dl-subheading"><strong>{escape(text)}</strong></p>'
