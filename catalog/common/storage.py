"""A folder on disk or in a bucket, with atomic writes."""

import hashlib
import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from catalog.common.errors import CatalogError, InputError

EXTRAS = {"s3": "s3", "gs": "gcs", "gcs": "gcs", "az": "azure", "abfs": "azure", "abfss": "azure"}
PARTIAL = ".partial"
FIRST_CHUNK_BYTES, LARGEST_CHUNK_BYTES = 2**16, 2**22

Item = TypeVar("Item")
Result = TypeVar("Result")


class StorageError(CatalogError):
    """The disk or the bucket failed. Never a reason to think that a file is absent."""


class Store:
    """Names are relative and use `/`. A missing file raises FileNotFoundError."""

    def __init__(self, url: str, options: Mapping[str, Any] | None = None) -> None:
        self._options = dict(options or {})
        self.url = url.removeprefix("file://")
        self.local = None if "://" in self.url else Path(self.url).expanduser().absolute()

    def __reduce__(self) -> tuple[type["Store"], tuple[str, dict[str, Any]]]:
        return Store, (str(self.local or self.url), self._options)

    def __str__(self) -> str:
        """The place without the parts of a URL that can carry a credential."""
        if self.local:
            return str(self.local)
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"

    __repr__ = __str__

    @cached_property
    def _opened(self) -> tuple[Any, str]:
        import fsspec

        if self.local:
            return fsspec.filesystem("file"), self.local.as_posix()
        scheme = urlsplit(self.url).scheme
        try:
            filesystem, root = fsspec.url_to_fs(self.url, use_listings_cache=False, **self._options)
        except ImportError:
            extra = EXTRAS.get(scheme)
            remedy = f"the `{extra}` extra: pip install '.[{extra}]'" if extra else "its driver"
            raise InputError(f"{self} needs {remedy}") from None
        except ValueError:
            raise InputError(f"{self} is not a path or a usable fsspec URL") from None
        return filesystem, root.rstrip("/")

    @contextmanager
    def _doing(self, action: str, name: str) -> Iterator[tuple[Any, str]]:
        """Yields the filesystem, and the name's path in it."""
        with self._explained(action, name):
            filesystem, root = self._opened
            yield filesystem, f"{root}/{name}"

    @contextmanager
    def _explained(self, action: str, name: str) -> Iterator[None]:
        try:
            yield
        except (CatalogError, MemoryError):
            raise
        except Exception as error:
            if isinstance(error, FileNotFoundError) and action == "read":
                raise
            # A driver's message can quote a signed URL, so only its kind is passed on.
            cause = getattr(error, "strerror", None) if self.local else None
            message = f"Cannot {action} {self}/{name}: {cause or type(error).__name__}"
            raise StorageError(message) from None

    def read(self, name: str) -> bytes:
        if self.local:  # Importing fsspec would be a fifth of a reading command's time.
            with self._explained("read", name):
                return (self.local / name).read_bytes()
        with self._doing("read", name) as (filesystem, path):
            return bytes(filesystem.cat_file(path))

    def chunks(self, name: str) -> Iterator[bytes]:
        """Reads a file in chunks. In a bucket each is a request, so they grow while quick."""
        with (
            self._doing("read", name) as (filesystem, path),
            filesystem.open(path, "rb", cache_type="none") as file,
        ):
            size, began = FIRST_CHUNK_BYTES, time.monotonic()
            while chunk := file.read(size):
                if time.monotonic() - began < 1:
                    size = min(2 * size, LARGEST_CHUNK_BYTES)
                yield chunk
                began = time.monotonic()

    def write(self, name: str, data: bytes | Path, *, immutable: bool = False) -> None:
        with self._doing("write", name) as (filesystem, path):
            if self.local:  # A bucket's writes are atomic, but fsspec's on a disk are not.
                write_whole(Path(path), data)
            else:
                headers = _headers(urlsplit(self.url).scheme, name, immutable)
                body = data.read_bytes() if isinstance(data, Path) else data
                filesystem.pipe_file(path, body, **headers)

    def create(self, name: str, data: bytes) -> None:
        """Writes a file to a bucket, which refuses if the name is taken."""
        with self._doing("create", name) as (filesystem, path):
            filesystem.pipe_file(path, data, mode="create")

    def upload(self, files: Mapping[str, Path]) -> None:
        """Store files that will never change."""
        in_parallel(lambda name: self.write(name, files[name], immutable=True), files)

    def share(self, name: str, new_name: str) -> None:
        """Gives a file that will never change a second name, without moving its bytes.

        On a disk that is a hard link, and in a bucket a copy by the server. Either name can be
        removed without harm to the other.
        """
        with self._doing("write", new_name) as (filesystem, path):
            source = path.removesuffix(new_name) + name
            if self.local:
                _link(Path(source), Path(path))
            else:
                filesystem.cp_file(source, path)

    def children(self, folder: str) -> list[str]:
        """The names directly in a folder."""
        with self._doing("list", folder) as (filesystem, path):
            try:
                found = filesystem.ls(path, detail=False)
            except FileNotFoundError:
                return []
            return sorted(name.rstrip("/").rpartition("/")[2] for name in found)

    def files(self, folder: str) -> list[str]:
        """Every file below a folder, relative to it."""
        with self._doing("list", folder) as (filesystem, path):
            # Where a server keeps empty folders, the driver lists one as a file.
            return sorted(
                name.removeprefix(f"{path}/")
                for name in filesystem.find(f"{path}/")
                if name.startswith(f"{path}/") and not name.endswith(PARTIAL)
            )

    def sizes(self, folder: str) -> dict[str, int]:
        """The bytes in every file below a folder, by its name relative to it."""
        with self._doing("list", folder) as (filesystem, path):
            found = filesystem.find(f"{path}/", detail=True)
            return {name.removeprefix(f"{path}/"): each["size"] for name, each in found.items()}

    def remove(self, name: str) -> None:
        """Remove a file or a folder, if it is there."""
        with self._doing("remove", name) as (filesystem, path):
            if filesystem.exists(path):
                filesystem.rm(path, recursive=True)


def _headers(scheme: str, name: str, immutable: bool) -> dict[str, Any]:
    """What a browser needs from a public bucket, as each driver takes it."""
    import mimetypes

    kind = mimetypes.types_map.get(Path(name).suffix, "application/octet-stream")
    cache = "public, max-age=31536000, immutable" if immutable else "no-cache"
    drivers: dict[str, dict[str, Any]] = {
        "s3": {"ContentType": kind, "CacheControl": cache},
        "gcs": {"content_type": kind, "fixed_key_metadata": {"cache_control": cache}},
        "azure": {"content_settings": {"content_type": kind, "cache_control": cache}},
    }
    return drivers.get(EXTRAS.get(scheme, ""), {})


def write_whole(path: Path, data: bytes | Path) -> None:
    """Write beside the target and rename, so that a crash or a full disk leaves the old file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}{PARTIAL}")
    try:
        with partial.open("wb") as file:
            if isinstance(data, Path):
                with data.open("rb") as source:
                    shutil.copyfileobj(source, file)
            else:
                file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _link(source: Path, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.hardlink_to(source)
    except OSError:  # The filesystem has no hard links, or a damaged file has the name.
        write_whole(path, source)


def checksum(data: bytes) -> str:
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Maps in threads, for many small transfers that mostly wait."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(16) as pool:
        return list(pool.map(work, items))
