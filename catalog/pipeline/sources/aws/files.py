"""Downloads the files that AWS publishes for anyone. No credential is sent."""

import gzip
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import requests

from catalog.common import anonymous
from catalog.pipeline.sources.errors import refusal
from catalog.pipeline.sources.session import Caller, Quota, Reply

GZIP = b"\x1f\x8b"


def download(
    caller: Caller, endpoint: str, path: str, count_rows: Callable[[bytes], int]
) -> Iterator[Reply]:
    """`count_rows` raises on a body of the wrong form, which is then asked for again."""

    def page(_: str) -> Reply:
        reply = anonymous.get(endpoint + path, caller.timeout)
        check(reply)
        # Some files are stored gzipped, and at times served without the header that says so.
        body = gzip.decompress(reply.content) if reply.content[:2] == GZIP else reply.content
        return Reply(body, count_rows(body), stated_at=_last_modified(reply))

    return caller.pages(Quota("aws_files_rate", endpoint), page)


def _last_modified(reply: requests.Response) -> datetime | None:
    try:  # An HTTP date is always in GMT, and one of its three forms does not say so.
        return parsedate_to_datetime(reply.headers["Last-Modified"]).replace(tzinfo=UTC)
    except (KeyError, ValueError):
        return None


def check(reply: requests.Response) -> None:
    if reply.status_code != 200:
        code = "".join(re.findall(r"<Code>(\w+)</Code>", reply.text)[:1])
        raise refusal(reply.status_code, code, reply.headers, throttled=code == "SlowDown")
