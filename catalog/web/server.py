"""Serves the page and the releases on loopback, from a folder or from a bucket."""

import gzip
import mimetypes
import re
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from catalog import web
from catalog.common.errors import CatalogError
from catalog.common.storage import Store
from catalog.releases.manifest import SAFE_PATH
from catalog.releases.store import SCHEMA

LOOPBACK = r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?"
# Python's own table, not the machine's, which on Windows can call JavaScript plain text.
TYPES = mimetypes.MimeTypes()
TEXT = (".html", ".css", ".js", ".json", ".svg")
"""What is sent compressed. Parquet and DuckDB files already are."""


class Site(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, store: Store, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.store = store
        self._page_files = web.files()
        self.url = f"http://127.0.0.1:{self.server_port}/"

    def read(self, name: str) -> bytes:
        """The installed page and what is under `v1/`; nothing else that shares the folder."""
        if own := self._page_files.get(name):
            return own.read_bytes()
        if not (name.startswith(f"{SCHEMA}/") and SAFE_PATH.fullmatch(name)):
            raise FileNotFoundError(name)
        if self.store.local and not (self.store.local / name).is_file():
            raise FileNotFoundError(name)
        return self.store.read(name)


class _Handler(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        # Another name for this address is a foreign page's doing (DNS rebinding).
        if not re.fullmatch(LOOPBACK, self.headers.get("Host", ""), re.IGNORECASE):
            self.send_error(HTTPStatus.FORBIDDEN, explain=f"Open {self.server.url}")
            return
        name = urlsplit(self.path).path.removeprefix("/") or web.ENTRY
        try:
            self._send(name, self.server.read(name))
        except FileNotFoundError:
            self.send_error(HTTPStatus.NOT_FOUND)
        except (CatalogError, OSError) as error:
            self.send_error(HTTPStatus.BAD_GATEWAY, explain=str(error))

    do_HEAD = do_GET

    def _send(self, name: str, data: bytes) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", TYPES.guess_type(name)[0] or "application/octet-stream")
        if name.endswith(TEXT) and self._accepts_gzip():
            data = gzip.compress(data, 6, mtime=0)
            self.send_header("Content-Encoding", "gzip")
        self.send_header("Vary", "Accept-Encoding, Origin")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Cache-Control", "no-cache")
        self.send_header("X-Content-Type-Options", "nosniff")
        # So that a calculator under development on another port can read the releases.
        if re.fullmatch(f"https?://{LOOPBACK}", origin := self.headers.get("Origin", "")):
            self.send_header("Access-Control-Allow-Origin", origin)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(data)

    def _accepts_gzip(self) -> bool:
        codings = self.headers.get("Accept-Encoding", "").lower().replace(" ", "").split(",")
        return any(re.fullmatch(r"gzip(;q=(?!0\.?0*$).*)?", coding) for coding in codings)

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:  # the browser left before the reply ended
            return

    def log_message(self, format: str, *args: object) -> None:
        """A line for each of the page's files would bury the address."""
