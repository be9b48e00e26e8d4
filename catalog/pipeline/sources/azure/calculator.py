"""VM shapes, from the undocumented file behind Azure's pricing calculator."""

from collections.abc import Iterator

import msgspec

from catalog.common import anonymous
from catalog.pipeline.sources.azure import http
from catalog.pipeline.sources.session import Caller, Quota, Reply

# SQL reads English words in the reply, so its language is fixed.
PATH = "/api/v3/pricing/virtual-machines/calculator/?culture=en-us"


class CalculatorOffer(msgspec.Struct, omit_defaults=True):
    cores: float | None = None
    ram: float | None = None
    gpu: str | None = None


class CalculatorFile(msgspec.Struct):
    offers: dict[str, CalculatorOffer]


def fetch(caller: Caller) -> Iterator[Reply]:
    """The archive gets only the shapes. The other 60 MB are prices, which Retail Prices gives."""
    endpoint = caller.settings.azure_calculator_endpoint

    def page(_: str) -> Reply:
        reply = anonymous.get(endpoint + PATH, caller.timeout)
        if reply.status_code != 200:
            raise http.error_in(reply.status_code, reply.headers, reply.content)
        found = msgspec.json.decode(reply.content, type=CalculatorFile)
        shapes = sum(bool(offer.cores and offer.ram) for offer in found.offers.values())
        return Reply(msgspec.json.encode(found), shapes)

    return caller.pages(Quota("azure_prices_rate", endpoint), page)
