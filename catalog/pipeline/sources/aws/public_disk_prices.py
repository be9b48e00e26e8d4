"""Every EBS volume type's prices in every region, from the pricing pages' feed.

A run with an account reads it too, since it asks the Pricing API only for gp3.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from catalog.pipeline.sources.aws import feeds
from catalog.pipeline.sources.session import Caller, Reply


def fetch(caller: Caller) -> Iterator[Reply]:
    """The feed goes by the locations' names, so their list is stored with it."""
    yield replace(feeds.locations(caller), rows=0, about=("locations",))
    count_rows = partial(feeds.count_rows, feeds.FeedPrice)
    yield from feeds.download(caller, f"{feeds.EC2}/ebs.json", count_rows)
