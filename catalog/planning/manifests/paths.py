"""Files, folders and standard input as documents."""

import os
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from catalog.common.documents import Document, read_documents
from catalog.common.errors import InputError
from catalog.common.wording import first_few
from catalog.planning.notes import Notes

SUFFIXES = (".yaml", ".yml", ".json")
KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "kustomization")


def read_paths(paths: Iterable[str], notes: Notes, command: str = "fit") -> Iterator[Document]:
    """A folder stands for the YAML and JSON files in it, at any depth, hidden ones aside.

    Sources that a tool must render first are refused, with a line that pipes them to `command`.
    """
    for path in dict.fromkeys(paths):
        if path == "-" or not Path(path).is_dir():
            if Path(path).name.lower() in KUSTOMIZATIONS:
                _refuse_sources(path, [Path(path)], command)
            yield from read_documents(path)
            continue
        files = sorted(_files(Path(path), notes))
        _refuse_sources(path, files, command)
        files = [file for file in files if file.suffix.lower() in SUFFIXES]
        if not files:
            raise InputError(f"{path} holds no .yaml, .yml or .json file.")
        for file in files:
            documents = read_documents(file)
            if any(_looks_like_object(document.value) for document in documents):
                yield from documents
            else:
                notes.add("Skipped, not a Kubernetes manifest", str(file))


def _files(top: Path, notes: Notes) -> Iterator[Path]:
    """Follows links to folders, and reads each folder once."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}.")

    seen = set()
    for folder, folders, names in os.walk(top, onerror=refuse, followlinks=True):
        if (real := Path(folder).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        for name in (*folders, *(name for name in names if name.lower().endswith(SUFFIXES))):
            if name.startswith(".") and name != ".git":
                notes.add("Skipped, as they are hidden", str(Path(folder, name)))
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        listed = (Path(folder, name) for name in names if not name.startswith("."))
        yield from (file for file in listed if file.is_file())


def _refuse_sources(path: str, files: list[Path], command: str) -> None:
    """A patch read as a manifest would replace its base, and a template is no YAML."""
    if charts := [file.parent for file in files if file.name == "Chart.yaml"]:
        chart = min(charts, key=lambda folder: len(folder.parts))
        what = f"{path} is" if chart == Path(path) else f"{chart} is"
        raise InputError(
            f"{what} a Helm chart. Try: "
            f"helm template {shlex.quote(str(chart))} | catalog {command} -f -"
        )
    if found := [file for file in files if file.name.lower() in KUSTOMIZATIONS]:
        bases = {base for file in found for base in _bases(file)}
        tops = [file.parent for file in found if file.parent.resolve() not in bases]
        first, *others = map(str, tops or [found[0].parent])
        choice = f" (or {first_few(others, 4)})" if others else ""
        raise InputError(
            f"{path} needs Kustomize to build it. Try: "
            f"kubectl kustomize {shlex.quote(first)} | catalog {command} -f -{choice}"
        )


def _bases(kustomization: Path) -> Iterator[Path]:
    for document in read_documents(kustomization):
        for field in ("resources", "bases", "components"):
            listed = document.value.get(field) if isinstance(document.value, dict) else None
            for name in listed if isinstance(listed, list) else ():
                yield Path(os.path.normpath(kustomization.parent.resolve() / str(name)))


def _looks_like_object(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, dict) and ("kind" in first or "spec" in first)
