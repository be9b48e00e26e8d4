"""Downloads Nils Knieling's copies of Google's lists, since Google gives none without a sign-in."""

from collections.abc import Callable, Iterator

from catalog.common import anonymous
from catalog.pipeline.sources.errors import refusal
from catalog.pipeline.sources.session import Caller, Quota, Reply

FOLDER = "/Cyclenerd/google-cloud-pricing-cost-calculator/master/"


def download(caller: Caller, name: str, read: Callable[[bytes], Reply]) -> Iterator[Reply]:
    """`read` raises on a body of the wrong form, which is then asked for again."""
    endpoint = caller.settings.gcp_public_endpoint

    def page(_: str) -> Reply:
        reply = anonymous.get(endpoint + FOLDER + name, timeout=caller.timeout)
        if reply.status_code != 200:
            raise refusal(reply.status_code, None, reply.headers)
        return read(reply.content)

    return caller.pages(Quota("gcp_public_rate", endpoint), page)
