"""Controls that the Train page's forms share."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import count
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from digitlab.data.readers.source import listed
from digitlab.errors import InputError
from digitlab.models.names import MAX_NAME
from digitlab.training.jobs.job import Job, Uploads
from digitlab.web.server.services import services
from digitlab.web.ui import look
from digitlab.web.ui.binding import bind

LONGEST_FILE_NAME = 200  # in bytes
DEEPEST_FOLDER = 8


def held_choice[Id: Hashable](
    label: str, name: str, options: Mapping[Id, str], help_text: str | None = None, first: Id | None = None
) -> Id:
    """A list that keeps its choice as its options change. One that has gone stays chosen, and says so."""
    start = (first, "The link's choice") if first else next(iter(options.items()))
    chosen, chosen_label = st.session_state.get(f"held-{name}", start)
    chosen_label = options.get(chosen, chosen_label)
    st.session_state[f"held-{name}"] = chosen, chosen_label
    shown = {**options, chosen: chosen_label if chosen in options else f"{chosen_label} (deleted)"}

    def hold(picked: Id) -> None:
        st.session_state[f"held-{name}"] = picked, options.get(picked, chosen_label)

    # Streamlit knows options by their labels, so new ones need a new widget.
    binding = bind(f"{name}-{hash(str(shown))}", chosen, hold)
    st.selectbox(label, list(shown), list(shown).index(chosen), shown.__getitem__, help=help_text, **binding)
    return chosen


def held_files(label: str, name: str, whole_folder: bool = False) -> Sequence[UploadedFile]:
    """Uploads are moved to the session, since Streamlit's uploader forgets them when it is out of view."""
    files: list[UploadedFile] = st.session_state.get(f"held-{name}", [])
    uploads = st.session_state.get(f"uploads-{name}", 0)
    key = f"{name}-{uploads}"

    def hold() -> None:
        held = {(file.name, file.getvalue()) for file in files}
        new = [file for file in st.session_state[key] if (file.name, file.getvalue()) not in held]
        st.session_state[f"held-{name}"] = files + new
        st.session_state[f"uploads-{name}"] = uploads + 1

    st.file_uploader(
        label, accept_multiple_files="directory" if whole_folder else True, key=key, on_change=hold
    )
    if files:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"Using {listed([file.name for file in files])}")
            st.button("Remove", f"remove-{name}", on_click=forget_choices, args=(name,))
    return files


def drop_files(name: str, used: Sequence[UploadedFile]) -> None:
    held = st.session_state.get(f"held-{name}", [])
    st.session_state[f"held-{name}"] = [file for file in held if file not in used]


def forget_choices(*names: str) -> None:
    for name in names:
        st.session_state.pop(f"held-{name}", None)


def name_input(key: str, **options: Any) -> str | None:
    text = st.text_input("Name", max_chars=MAX_NAME, key=key, placeholder="optional", width=200, **options)
    return (text or "").strip() or None


def submit(job: Job, request: Hashable, files: Sequence[UploadedFile] = ()) -> Job:
    """The second click of a double click asks for the same thing, and so adds no job."""
    queued = services().jobs.submit(job, (request, tuple(file.file_id for file in files)))
    if queued is not job and not queued.is_new:
        st.toast(look.plain(f"“{queued.name}” is already under way."))
    return queued


def relative_path(upload: UploadedFile) -> Path:
    """The browser's name for a file, with nothing in it that could lead out of a folder, on any system."""
    path = PureWindowsPath(upload.name.replace("\0", ""))
    parts = [part.replace(":", "") for part in path.parts if part.strip(". ") and part != path.anchor]
    short = [part.encode(errors="replace")[-LONGEST_FILE_NAME:].decode(errors="ignore") for part in parts]
    return Path(*short[-DEEPEST_FOLDER:] or ["upload"])


def store_uploads(files: Sequence[UploadedFile]) -> Uploads:
    """Files that share a name are numbered, as a browser's downloads are."""
    uploads = TemporaryDirectory(prefix="digitlab-", ignore_cleanup_errors=True)
    for file in files:
        wanted = Path(uploads.name, relative_path(file))
        paths = (wanted.with_stem(f"{wanted.stem} ({n})") if n > 1 else wanted for n in count(1))
        try:
            wanted.parent.mkdir(parents=True, exist_ok=True)
            next(path for path in paths if not path.exists()).write_bytes(file.getvalue())
        except OSError as error:
            raise InputError(f"{file.name} could not be stored: {error.strerror}") from None
    return uploads
