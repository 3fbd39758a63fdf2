"""Files, folders and zips of models, such as a class's homework. One bad file does not stop the rest."""

import os
import re
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Self

import numpy as np

from digitlab.errors import InputError, TooLargeError
from digitlab.importing import formats, limits
from digitlab.importing.exports import exported_name
from digitlab.importing.importer import Destination
from digitlab.importing.options import Options
from digitlab.importing.sandbox import Sandbox
from digitlab.models import manage, store
from digitlab.models.catalogue import catalogue, group_named, load_model
from digitlab.models.claims import Claim
from digitlab.models.model import Model
from digitlab.models.names import MAX_NAME

ZIPS_DEEP = 2  # a student's zip, inside the class's
ENCRYPTED = 1  # a bit of a zip member's flags
MAX_ZIP_MEMBERS = 5000
SYSTEM_FILES = ("__MACOSX", "Thumbs.db", "desktop.ini")
USUAL_STEMS = ("model", "weights")  # these do not say whose it is, even of a file that comes alone
WEIGHTS_ENDINGS = (".data", ".onnx_data")


class Entry(NamedTuple):
    path: Path
    source: PurePosixPath  # where it is, as the user knows it
    problem: InputError | None = None


class Imported(NamedTuple):
    source: str
    model: Model | None = None
    problem: InputError | None = None
    note: str = ""  # about an earlier import of the same file
    is_repeat: bool = False  # so `model` is that earlier one


class Batch:
    """The model files that some paths hold. Zips stay unpacked until the `with` block ends."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="digitlab-", ignore_cleanup_errors=True)
        self._unpacked_bytes = 0
        found = (
            entry for path in paths for entry in self._entries(path, PurePosixPath(_name_of(path)), ZIPS_DEEP)
        )
        entries = list(islice(found, 2 * limits.MAX_FILES + 1))
        with_graphs = {entry.path.parent for entry in entries if entry.path.suffix.lower() == ".onnx"}
        self.entries = [
            entry
            for entry in entries
            if not (entry.path.suffix in WEIGHTS_ENDINGS and entry.path.parent in with_graphs)
        ]
        if len(self.entries) > limits.MAX_FILES or len(entries) > 2 * limits.MAX_FILES:
            raise TooLargeError(f"there are more files than the limit of {limits.MAX_FILES}")
        if not self.entries:
            raise InputError(f"there are no files in {', '.join(map(_name_of, paths))}")
        self._title = Path(_name_of(paths[0])).stem if len(paths) == 1 else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._scratch.cleanup()

    @property
    def has_several(self) -> bool:
        return len(self.entries) > 1

    def run(
        self,
        name: str | None,
        group: str | None,
        options: Options,
        check: Callable[[], None] = lambda: None,
    ) -> Iterator[Imported]:
        """`check` can stop the work by raising."""
        if name and self.has_several:
            remedy = f"leave the name out, and they join “{group}”" if group else "name their group"
            raise InputError(f"there are {len(self.entries)} files, which cannot share a name; {remedy}")
        keeps_exported_name = not group and not self.has_several
        is_first_hand_in = not name and len(self.entries[0].source.parts) > 1  # alone in its folder so far
        group = group or (self._default_group() if self.has_several or is_first_hand_in else "")
        group = group and group_named(group)
        members = _first_names(group)
        sandbox = Sandbox()
        try:
            for entry, stem in zip(self.entries, self._stems(), strict=True):
                check()
                try:
                    if entry.problem:
                        raise entry.problem
                    own_name = (keeps_exported_name and exported_name(entry.path)) or stem
                    with Claim(name, own_name) as claim:
                        destination = Destination(claim.folder, claim.name, group)
                        sandbox.import_file(entry.path, destination, options, check)
                    earlier = [] if name else _namesakes({own_name, entry.source.stem}, members)
                    result = _unless_repeated(str(entry.source), load_model(claim.id), earlier)
                    # Each stands for one file, since another student may have handed in the same.
                    members = {model: first for model, first in members.items() if model is not result.model}
                    yield result
                except InputError as error:
                    yield Imported(str(entry.source), problem=error)
        finally:
            sandbox.kill()

    def _default_group(self) -> str:
        if self._title:
            return " ".join("".join(filter(str.isprintable, self._title)).split())[:MAX_NAME] or "Group"
        taken = {model.card.group for model in catalogue().models.values()}
        return next(name for n in count(1) if (name := f"Group {n}") not in taken)

    def _stems(self) -> list[str]:
        """Each file's own name. Where many are "model.keras", the folders that tell them apart come first."""
        uses = Counter([*USUAL_STEMS, *(entry.source.stem.casefold() for entry in self.entries)])
        shared = set.intersection(*(set(entry.source.parts[:-1]) for entry in self.entries))
        if not self.has_several:  # then its own folder tells it apart, unless that is the one given
            shared -= set(self.entries[0].source.parts[1:-1][-1:])
        stems = []
        for _, source, _ in self.entries:
            folders = [part.removesuffix(".zip") for part in source.parts[:-1] if part not in shared]
            stems.append(
                " ".join([*folders, source.stem]) if uses[source.stem.casefold()] > 1 else source.stem
            )
        return stems

    def _entries(self, path: Path, source: PurePosixPath, zips_left: int) -> Iterator[Entry]:
        try:
            if path.is_dir() and not formats.folder_remedy(path):
                yield from self._children(path, source, zips_left)
            elif zips_left and path.is_file() and formats.is_zip_of_files(path):
                folder, failed = self._unpacked(path)
                problems = {source / member: problem for member, problem in failed.items()}
                unpacked = self._entries(folder, source, zips_left - 1)
                yield from (entry for entry in unpacked if entry.source not in problems)
                yield from (Entry(path, where, problem) for where, problem in problems.items())
            else:
                yield Entry(path, source)
        except InputError as error:
            yield Entry(path, source, error)
        except OSError as error:
            yield Entry(path, source, InputError(error.strerror))

    def _children(self, folder: Path, source: PurePosixPath, zips_left: int) -> Iterator[Entry]:
        for child in sorted(folder.iterdir()):
            if child.is_dir() and child.is_symlink():
                yield Entry(child, source / _name_of(child), InputError("a link to a folder is not followed"))
            elif not child.name.startswith(".") and child.name not in SYSTEM_FILES:
                yield from self._entries(child, source / _name_of(child), zips_left)

    def _unpacked(self, path: Path) -> tuple[Path, dict[PurePosixPath, InputError]]:
        """The folder, and what could not be put in it whole."""
        failed = {}
        folder = Path(tempfile.mkdtemp(dir=self._scratch.name))
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            size = self._unpacked_bytes + sum(member.file_size for member in members)
            if size > limits.MAX_ZIP_BYTES or len(members) > MAX_ZIP_MEMBERS:
                raise TooLargeError(
                    f"it unpacks to more than {limits.MAX_ZIP_BYTES / 1e9:g} GB or {MAX_ZIP_MEMBERS:,} files"
                )
            self._unpacked_bytes = size
            for member in members:
                member.filename = member.filename.replace("\\", "/")  # as some Windows tools write them
                try:
                    archive.extract(member, folder)
                except zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError:
                    cause = "needs a password" if member.flag_bits & ENCRYPTED else "cannot be unpacked"
                    failed[PurePosixPath(member.filename)] = InputError(f"it {cause}")
        return folder, failed


def _first_names(group: str) -> dict[Model, str]:
    """The group's models, with the names that they were imported under, whatever they are called now."""
    models = [model for model in catalogue().models.values() if group and model.card.group == group]
    return {model: store.stored_name(model) for model in models}


def _namesakes(stems: set[str], names: dict[Model, str]) -> list[Model]:
    """With or without the number that a taken name gets."""
    pattern = rf"({'|'.join(map(re.escape, stems))})([- ]\d+)?"
    return [model for model, name in names.items() if re.fullmatch(pattern, name)]


def _unless_repeated(source: str, model: Model, namesakes: Sequence[Model]) -> Imported:
    """A model with the name and the answers of one in its group is the same file again, and is not kept."""
    if not namesakes:
        return Imported(source, model)
    answers = store.results(model).test
    for earlier in namesakes:
        if np.array_equal(store.results(earlier).test, answers):
            manage.delete(model.id)
            return Imported(
                source, earlier, note=f"“{earlier.name}” was already there, and is unchanged.", is_repeat=True
            )
    note = f"“{namesakes[-1].name}” came from a file of the same name."
    return Imported(source, model, note=f"{note} Delete it only if “{model.name}” replaces it.")


def import_one_file(path: Path, name: str | None, group: str, options: Options) -> Model:
    with Batch([path]) as batch:
        if batch.has_several:
            raise InputError(f"{path.name} holds {len(batch.entries)} files; use `digitlab import` for it")
        (result,) = batch.run(name, group, options)
    if result.model is None:
        raise type(result.problem or InputError())(f"{result.source}: {result.problem}")
    return result.model


def _name_of(path: Path) -> str:
    """Also for "." and for a name that is not UTF-8."""
    return os.fsencode(path.resolve().name if path.name in ("", "..") else path.name).decode(errors="replace")
