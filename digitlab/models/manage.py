"""Changes to the user's models: adding, renaming, hiding and deleting."""

import contextlib
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path

from digitlab.errors import InputError
from digitlab.models import preferences
from digitlab.models.catalogue import catalogue, folders
from digitlab.models.claims import Holds
from digitlab.places import SHIPPED_MODELS, cannot_write, user_models

DRAFT = ".draft-"
ABANDONED_SECONDS = 3600


def check_can_save() -> None:
    """Before long work whose result would be lost."""
    try:
        user_models().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=user_models()).close()
    except OSError as error:
        raise cannot_write(error) from None


@contextlib.contextmanager
def new_folder(destination: Path) -> Iterator[Path]:
    """A hidden folder to fill. It takes its real name in one step, or not at all."""
    draft = _draft_beside(destination)
    try:
        draft.mkdir(parents=True)
        for left_by_a_crash in destination.parent.glob(f"{DRAFT}*"):
            with contextlib.suppress(FileNotFoundError):  # another process has just finished with it
                if time.time() - left_by_a_crash.stat().st_mtime > ABANDONED_SECONDS:
                    shutil.rmtree(left_by_a_crash, ignore_errors=True)
        yield draft
        if destination.exists():
            raise InputError(f"the name “{destination.name}” is taken; choose another")
        draft.rename(destination)
    except OSError as error:
        raise InputError(f"the model could not be saved in {destination.parent}: {error.strerror}") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def rename(model_id: str, name: str) -> None:
    def others() -> list[str]:
        return [model.name for model in catalogue().models.values() if model.id != model_id]

    with Holds() as holds, preferences.editing() as chosen:
        chosen.names[preferences.key_of(_folder(model_id))] = holds.take_name(name, others)


def set_hidden(model_ids: Iterable[str], hidden: bool) -> None:
    keys = [preferences.key_of(_folder(model_id)) for model_id in model_ids]
    with preferences.editing() as chosen:
        others = [key for key in chosen.hidden if key not in keys]
        chosen.hidden = others + keys if hidden else others


def delete(model_id: str) -> None:
    """By id, so that a model which cannot be opened can still be deleted."""
    folder = _folder(model_id)
    if folder.parent == SHIPPED_MODELS:
        raise InputError("a shipped model can be hidden, but not deleted")
    try:
        shutil.rmtree(folder.rename(_draft_beside(folder)), ignore_errors=True)
    except OSError as error:
        raise InputError(f"“{model_id}” could not be deleted: {error.strerror}") from error
    key = preferences.key_of(folder)
    # A damaged preferences file is reported by the catalogue, and is no reason to keep a model.
    with contextlib.suppress(InputError), preferences.editing() as chosen:
        chosen.names.pop(key, None)
        chosen.hidden = [each for each in chosen.hidden if each != key]


def _folder(model_id: str) -> Path:
    folder = folders().get(model_id)
    if folder is None:
        raise InputError(f"the model “{model_id}” has been deleted")
    return folder


def _draft_beside(folder: Path) -> Path:
    return folder.with_name(f"{DRAFT}{uuid.uuid4().hex}")
