"""Pages through Retail Prices, which needs no credentials and is sent none."""

from collections.abc import Iterator

import msgspec
import requests

from catalog.common import anonymous
from catalog.pipeline.sources.azure import http
from catalog.pipeline.sources.errors import refusal, seconds_to_wait
from catalog.pipeline.sources.session import Caller, Quota, Reply

API_VERSION = "2023-01-01-preview"
# Every reply has this header. It means something only on a throttle.
WAIT_HEADER = "x-ms-ratelimit-retailPrices-retry-after"


class RetailPrices(msgspec.Struct, rename="pascal"):
    items: list[msgspec.Raw]
    next_page_link: str | None


def prices(caller: Caller, condition: str) -> Iterator[Reply]:
    endpoint = caller.settings.azure_prices_endpoint
    query = {"api-version": API_VERSION, "$filter": condition}  # `$top` breaks the paging.
    with anonymous.session() as session:

        def page(link: str) -> Reply:
            url = http.target(f"{endpoint}/api/retail/prices", query, link)
            with session.get(url, timeout=caller.timeout, stream=True) as reply:
                body = b"".join(reply.iter_content(http.CHUNK_BYTES))
            _check(reply, body)
            found = msgspec.json.decode(body, type=RetailPrices)
            return Reply(body, len(found.items), found.next_page_link)

        yield from caller.pages(Quota("azure_prices_rate", endpoint), page)


def _check(reply: requests.Response, body: bytes) -> None:
    """A throttle is a 429, or a 200 whose whole body is a line of text."""
    if reply.status_code == 429 or (len(body) < 200 and b"too many requests" in body.lower()):
        error = refusal(reply.status_code, None, reply.headers, throttled=True)
        error.wait = max(error.wait, seconds_to_wait(reply.headers.get(WAIT_HEADER, "0")))
        raise error
    if reply.status_code != 200:
        raise http.error_in(reply.status_code, reply.headers, body)
