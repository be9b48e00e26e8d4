"""Where a pull reads from: a web server, a bucket or a folder."""

import re
from collections.abc import Iterator
from typing import Protocol
from urllib.parse import urljoin, urlsplit

import requests

from catalog.common import anonymous
from catalog.common.errors import CatalogError, InputError
from catalog.common.settings import DEFAULT_TIMEOUT_SECONDS, is_loopback
from catalog.common.storage import StorageError, Store
from catalog.releases.store import SCHEMA, VERSION

CHUNK_BYTES = 2**13  # A read waits for a whole chunk, and a slow link must show progress.
TRANSIENT_STATUSES = (429, 500, 502, 503, 504)

# People paste whichever address they have: the page, the pointer, a release or its manifest.
_ADDRESS = re.compile(
    rf"(?P<root>.*?)(?:/index\.html|(?:^|/){SCHEMA}"
    rf"(?:/latest\.json|/(?P<version>{VERSION.pattern})(?:/datapackage\.json)?)?)?/*",
    re.DOTALL,
)
# A login or a query. In abfs://container@account, what precedes the @ is neither.
_BUCKET_SECRETS = re.compile(r"(?<=://)(?<!abfs://)(?<!abfss://).*@|\?.*", re.DOTALL)


class BrokenTransfer(CatalogError):
    """A failure that may not happen again, so the download is retried."""


class Origin(Protocol):
    """A place to read from. Its str() has no credentials. A missing file is FileNotFoundError."""

    has_secret: bool
    """Whether its address has a login or a query, which its printed form lacks."""

    def chunks(self, name: str) -> Iterator[bytes]: ...


def locate(
    address: str, timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS
) -> tuple[Origin, str | None]:
    """The place that holds `v1/`, and the version if the address names one."""
    if not address.lower().startswith(("http://", "https://")):
        root, version = _split(address)
        return _BucketOrFolder(root or "."), version
    try:
        parts = urlsplit(address)
    except ValueError as error:
        raise InputError(f"That is not a usable URL: {error}.") from None
    if not _is_protected(address):
        raise InputError(
            "Use https. Plain http is accepted only on loopback (this machine), because anyone who "
            "can alter the files in transit can alter their checksums too."
        )
    root, version = _split(parts.path)
    url = f"{parts.scheme}://{parts.netloc}{root}"
    return _WebServer(url, parts.query, timeout_seconds), version


def _split(path: str) -> tuple[str, str | None]:
    found = _ADDRESS.fullmatch(path)
    assert found, "the pattern's first group takes any text"
    return found["root"], found["version"]


def _is_protected(url: str) -> bool:
    return urlsplit(url).scheme == "https" or is_loopback(url)


class _WebServer:
    def __init__(self, root: str, query: str, timeout_seconds: float) -> None:
        self.root = root
        self.query = query  # may be a signature that covers the whole container
        self.session = anonymous.session()
        self.timeout_seconds = timeout_seconds
        self.has_secret = bool(query) or "@" in urlsplit(root).netloc

    def __str__(self) -> str:
        return str(Store(self.root))

    def _check_redirect(self, reply: requests.Response, **_: object) -> None:
        if reply.is_redirect and not _is_protected(urljoin(reply.url, reply.headers["Location"])):
            raise CatalogError(f"{self} redirects to plain http, which is not followed.")

    def chunks(self, name: str) -> Iterator[bytes]:
        try:
            with self.session.get(
                f"{self.root}/{name}",
                params=self.query,
                stream=True,
                timeout=self.timeout_seconds,
                hooks={"response": self._check_redirect},
            ) as reply:
                if reply.status_code == 404:
                    raise FileNotFoundError(name)
                if reply.status_code != 200:
                    kind = (
                        BrokenTransfer if reply.status_code in TRANSIENT_STATUSES else CatalogError
                    )
                    raise kind(f"Cannot read {self}/{name}: HTTP {reply.status_code}.")
                yield from reply.iter_content(CHUNK_BYTES)
        except (requests.RequestException, ValueError) as error:
            # The library's message quotes the URL, which can be signed.
            kind = BrokenTransfer if _is_transient(error) else CatalogError
            raise kind(f"Cannot read {self}/{name}: {_cause(error)}.") from None


def _is_transient(error: Exception) -> bool:
    broken = requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError
    return isinstance(error, broken)


def _cause(error: Exception) -> str:
    match error:
        case requests.exceptions.SSLError():
            return "its TLS certificate or handshake was not accepted"
        case requests.exceptions.ChunkedEncodingError():
            return "the download was cut short"
        case requests.ConnectionError() | requests.Timeout():
            return "the server cannot be reached, or stopped answering"
    return type(error).__name__


class _BucketOrFolder:
    def __init__(self, url: str) -> None:
        self.store = Store(url)
        self.has_secret = not self.store.local and str(self) != url

    def __str__(self) -> str:
        return str(self.store.local or _BUCKET_SECRETS.sub("", self.store.url))

    def chunks(self, name: str) -> Iterator[bytes]:
        try:
            chunks = self.store.chunks(name)
            try:
                first = next(chunks, b"")
            except StorageError:
                # s3fs, unlike the other drivers, does not try a public bucket without an account.
                if not self.store.url.startswith("s3://"):
                    raise
                anonymous = Store(self.store.url, options={"anon": True})
                chunks = anonymous.chunks(name)
                first = next(chunks, b"")
                self.store = anonymous
            yield first
            yield from chunks
        except StorageError as error:
            raise BrokenTransfer(f"{error}.") from None
