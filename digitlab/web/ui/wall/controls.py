"""The presenter's row of controls. Each key holds a collection's id, so a late click cannot hit another."""

import streamlit as st

from digitlab.data import collections
from digitlab.data.collections import MAX_NAME, Collection
from digitlab.data.views import collection_key
from digitlab.models.names import slug
from digitlab.web.server import collection_outputs
from digitlab.web.ui import look, url
from digitlab.web.ui.wall.actions import attempt


def show(collection: Collection, newest: Collection, is_empty: bool) -> bool:
    """Returns whether the presenter is reviewing."""
    st.button(
        "Pause collecting",
        f"pause-{collection.id}",
        on_click=attempt,
        args=(collections.set_paused, collection.id, True),
        disabled=collection.paused or collection.id != newest.id,
    )
    with st.popover("New collection", key=f"new-after-{newest.id}"):
        _start(newest)
    with st.popover("Rename or delete", key=f"manage-{collection.id}-{collection.name.encode().hex()}"):
        _rename(collection)
        _delete(collection)
    file_name = f"{slug(collection.name) or 'collection'}.jsonl"
    if is_empty:
        st.button("Export", "no-export", type="tertiary", icon=":material/download:", disabled=True)
    else:
        look.download_button("Export", lambda: collections.export(collection), file_name)
    return url.switch("Review drawings", "review")


def _start(newest: Collection) -> None:
    with st.form(f"start-after-{newest.id}", border=False):
        name = st.text_input("Name of the new collection", max_chars=MAX_NAME)
        if st.form_submit_button("Start it"):
            with look.errors_shown():
                collections.start(name)
                st.query_params.pop("collection", None)
                st.rerun()


def _rename(collection: Collection) -> None:
    with st.form(f"rename-{collection.id}", border=False):
        name = st.text_input("New name", collection.name, max_chars=MAX_NAME)
        if st.form_submit_button("Rename"):
            with look.errors_shown():
                collections.rename(collection.id, name)
                st.rerun()


def _delete(collection: Collection) -> None:
    with st.expander("Delete…"):
        look.say(
            f"This erases “{collection.name}” and all its drawings for good. "
            "Export keeps a copy of those on the wall, but not of any that are held back or removed."
        )
        delete = _erase, collection
        st.button("Delete it", f"delete-{collection.id}", on_click=attempt, args=delete, type="primary")


def _erase(collection: Collection) -> None:
    collections.delete(collection.id)
    collection_outputs.erase_saved(collection_key(collection))
