"""Downloads files: retries one that is cut, gives up on a slow server, and stops on Ctrl-C."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from catalog.common import settings
from catalog.common.errors import CatalogError
from catalog.common.storage import file_checksum
from catalog.releases.manifest import ListedFile
from catalog.releases.pull.origin import BrokenTransfer, Origin, locate

AT_ONCE = 8
TRIES = 3
PAUSE_SECONDS = 0.3
SLOWEST_BYTES_PER_SECOND = 4000
MAX_DOCUMENT_BYTES = 16 * 2**20
# Speed is judged over this many timeouts, so that a stalled file is retried before we give up.
TIMEOUTS_PER_SPEED_CHECK = 1.5

Progress = Callable[[int, int], None]
"""Called with the bytes just received (negative when a file restarts) and the total wanted."""


class MissingFile(CatalogError):
    """The origin lacks a file that its manifest lists."""


class Downloader:
    def __init__(self, origin: Origin, progress: Progress, speed_check_seconds: float) -> None:
        self.origin, self.progress, self.speed_check_seconds = origin, progress, speed_check_seconds
        self.fetched_files = self.fetched_bytes = 0
        self._received = 0
        self._lock = threading.Lock()

    def document(self, name: str) -> bytes:
        """A small file, in memory. Raises FileNotFoundError if it is missing."""
        output = BytesIO()
        self._watch(
            [lambda: self._copy(name, output, range(MAX_DOCUMENT_BYTES + 1), lambda _: None)]
        )
        return output.getvalue()

    def files(self, folder: str, files: list[ListedFile], target: Path) -> None:
        self.fetched_files += len(files)
        self.fetched_bytes += sum(file.bytes for file in files)
        # The files are created here, so that an abandoned thread cannot recreate a removed folder.
        for file in files:
            (target / file.path).parent.mkdir(parents=True, exist_ok=True)
            (target / file.path).write_bytes(b"")
        largest_first = sorted(files, key=lambda file: -file.bytes)
        self._watch(partial(self._file, folder, file, target / file.path) for file in largest_first)

    def _file(self, folder: str, file: ListedFile, path: Path) -> None:
        name, size = f"{folder}/{file.path}", range(file.bytes, file.bytes + 1)
        try:
            with path.open("r+b") as output:
                self._copy(name, output, size, lambda more: self.progress(more, self.fetched_bytes))
        except FileNotFoundError:
            raise MissingFile(f"{self.origin}/{name} is missing. Nothing changed.") from None
        if file_checksum(path) != file.hash:
            raise CatalogError(
                f"{self.origin}/{name} does not match its checksum. Nothing changed."
            )

    def _copy(
        self, name: str, output: BinaryIO, sizes: range, advance: Callable[[int], None]
    ) -> None:
        for tried in range(1, TRIES + 1):
            try:
                for chunk in self._chunks(name, sizes):
                    advance(output.write(chunk))
                return
            except BrokenTransfer as error:
                if tried == TRIES:
                    raise CatalogError(f"{error} Tried {TRIES} times. Nothing changed.") from None
            advance(-output.tell())
            output.seek(0)
            output.truncate()
            time.sleep(PAUSE_SECONDS * tried)

    def _chunks(self, name: str, sizes: range) -> Iterator[bytes]:
        size = 0
        for chunk in self.origin.chunks(name):
            size += len(chunk)
            if size > sizes[-1]:
                raise CatalogError(
                    f"{self.origin}/{name} is longer than {sizes[-1]:,} bytes. Nothing changed."
                )
            with self._lock:
                self._received += len(chunk)
            yield chunk
        if size not in sizes:
            raise BrokenTransfer(f"{self.origin}/{name} was cut short.")

    def _watch(self, jobs: Iterable[Callable[[], None]]) -> None:
        """Runs the jobs on daemon threads, which can be abandoned: a read cannot be interrupted."""
        waiting: deque[tuple[Callable[[], None], Future[None]]]
        waiting = deque((job, Future()) for job in jobs)
        pending = {future for _, future in waiting}

        def work() -> None:
            while True:
                try:
                    job, future = waiting.popleft()
                except IndexError:
                    return
                try:
                    job()
                    future.set_result(None)
                except Exception as error:
                    future.set_exception(error)

        try:
            for _ in range(min(AT_ONCE, len(pending))):
                threading.Thread(target=work, daemon=True).start()
            while pending:
                before = self._received
                done, pending = wait(pending, self.speed_check_seconds, FIRST_EXCEPTION)
                for future in done:
                    future.result()
                rate = (self._received - before) / self.speed_check_seconds
                if pending and not done and rate < SLOWEST_BYTES_PER_SECOND:
                    raise CatalogError(
                        f"{self.origin} is too slow: under {SLOWEST_BYTES_PER_SECOND // 1000} kB "
                        f"a second for {self.speed_check_seconds:g} s. Nothing changed."
                    )
        finally:
            waiting.clear()


def downloader_for(
    address: str, progress: Progress = lambda more, total: None
) -> tuple[Downloader, str | None]:
    """A downloader with the user's settings, and the version if the address names one."""
    timeout = settings.load().timeout_seconds
    origin, version = locate(address, timeout)
    return Downloader(origin, progress, TIMEOUTS_PER_SPEED_CHECK * timeout), version
