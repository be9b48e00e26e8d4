"""One writer at a time."""

import json
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from typing import Any

import filelock

from catalog.common import locations
from catalog.common.errors import CatalogError
from catalog.common.storage import StorageError, Store, checksum

LEASES = "leases"
LEASE_SECONDS = 120

_is_held = ContextVar("is_held", default=False)


@contextmanager
def hold(archive: Store | None) -> Iterator[None]:
    """The system frees the lock when its holder dies. In a bucket, the holder's lease runs out.

    With an archive, it and the releases are locked, and without one only the home folder. The
    holder may take the lock again.
    """
    if _is_held.get():
        yield
        return
    home = locations.home()
    with ExitStack() as held:
        held.callback(_is_held.reset, _is_held.set(True))
        for folder in {path.resolve() for path in (home, archive and archive.local) if path}:
            folder.mkdir(parents=True, exist_ok=True)
            try:
                held.enter_context(filelock.FileLock(folder / "writer.lock", timeout=0))
            except filelock.Timeout:
                raise CatalogError(
                    f"Another run is in progress in {folder}. Wait for it; its lock goes with it."
                ) from None
        stores = (archive, locations.releases()) if archive else ()
        for bucket in {str(store): store for store in stores if not store.local}.values():
            held.enter_context(lease(bucket, checksum(f"{socket.gethostname()}{home}".encode())))
        yield


@contextmanager
def lease(bucket: Store, machine: str) -> Iterator[None]:
    """Leases are numbered, and the last one counts. A bucket lets only one run create the next.

    A lease from this machine and home is a dead run's, since we hold their lock.
    """
    mine = {"machine": machine, "holder": uuid.uuid4().hex}
    released = threading.Event()

    def lasting(seconds: float) -> bytes:
        return json.dumps(mine | {"until": time.time() + seconds}).encode()

    def keep() -> None:
        while not released.wait(LEASE_SECONDS / 4):
            with suppress(StorageError):
                bucket.write(name, lasting(LEASE_SECONDS))

    number, last = _last_lease(bucket)
    if last and last["machine"] != machine and last["until"] > time.time():
        raise _in_progress(bucket, last["until"])
    name, failure = _name(number + 1), None
    try:
        bucket.create(name, lasting(LEASE_SECONDS))
    except StorageError as error:  # Stores report a taken name in different ways.
        failure = error
    newest, last = _last_lease(bucket)
    if failure and newest == number:
        raise failure
    if not last or last["holder"] != mine["holder"]:
        raise _in_progress(bucket, time.time() + LEASE_SECONDS)
    keeper = threading.Thread(target=keep, daemon=True)
    keeper.start()
    try:
        with suppress(StorageError):
            bucket.remove(_name(number))
        yield
    finally:
        released.set()
        keeper.join()
        with suppress(StorageError):  # It stays, so that its number is never used again.
            bucket.write(name, lasting(-LEASE_SECONDS))


def _name(number: int) -> str:
    return f"{LEASES}/{number}.json"


def _last_lease(bucket: Store) -> tuple[int, dict[str, Any] | None]:
    stems = (name.removesuffix(".json") for name in bucket.children(LEASES))
    number = max((int(stem) for stem in stems if stem.isdecimal()), default=0)
    try:
        return number, json.loads(bucket.read(_name(number)))
    except FileNotFoundError:  # There is none yet, or its successor has just removed it.
        return number, None


def _in_progress(bucket: Store, until: float) -> CatalogError:
    return CatalogError(
        f"Another run is in progress on {bucket}. "
        f"If it has died, its lock frees itself in {until - time.time():.0f} s."
    )
