"""What a source's module works with, and what the units of one run share."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from catalog.common.settings import DEFAULT_TIMEOUT_SECONDS, Settings
from catalog.pipeline.registry import Source
from catalog.pipeline.sources.calls import Call, Health, RateLimiter
from catalog.pipeline.sources.errors import NoCredentialsError, SourceError

MOST_PAGES = 5000
SDK_LOGGERS = ("azure", "boto3", "botocore", "google", "msal", "urllib3")

_importing = threading.Lock()


@dataclass(frozen=True)
class Reply:
    body: bytes
    rows: int
    following: str | None = None
    """The token or link of the next page."""
    regions: tuple[str, ...] = ()
    """What a listing of regions names."""
    about: tuple[str, ...] = ()
    """What was asked for, where the body does not say. These words go into the page's name."""
    stated_at: datetime | None = None
    """When a file was last rebuilt, if it says. It counts for a source with `has_own_date`."""


class Quota(NamedTuple):
    setting: str
    """The field of Settings that holds its rate."""
    endpoint: str
    region: str | None = None
    """Where each region has a quota of its own."""


def load(cloud: str, name: str) -> ModuleType:
    """A source's module, or the cloud's `account`. Importing an SDK takes seconds."""
    for logger in SDK_LOGGERS:  # At debug level they print headers and signed URLs.
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    with _importing:  # Two threads can each find a package that the SDKs share half imported.
        return import_module(f"{__package__}.{cloud}.{name}")


class Session:
    """One run in one process: its sign-ins, its quotas, and which sources are answering."""

    def __init__(self, settings: Settings, processes: int = 1) -> None:
        self.settings = settings
        self._processes = processes
        self._cancelled = threading.Event()
        self._accounts: dict[str, Any] = {}
        self._signing_in: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._limiters: dict[Quota, RateLimiter] = {}
        self._health: dict[Source | str, Health] = {}

    def account(self, cloud: str) -> Any:
        """The cloud's `Account`, or NoCredentialsError. It signs in once, whatever the outcome."""
        with self._signing_in[cloud]:
            if cloud not in self._accounts:
                try:
                    self._accounts[cloud] = load(cloud, "account").Account(self)
                except NoCredentialsError as missing:
                    self._accounts[cloud] = missing
        if isinstance(account := self._accounts[cloud], NoCredentialsError):
            raise NoCredentialsError(account.remedy, account.are_absent)
        return account

    def time_limit(self, source: Source) -> float:
        return source.time_limit_seconds * self.settings.timeout_seconds / DEFAULT_TIMEOUT_SECONDS

    def call(self, source: Source, quota: Quota) -> Call:
        rate = self.settings.rate(quota.setting, quota.endpoint)
        return Call(
            self.time_limit(source),
            self.settings.retry_seconds,
            self._limiters.setdefault(quota, RateLimiter(rate and rate / self._processes)),
            cloud=self._health.setdefault(source.cloud, Health()),
            source=self._health.setdefault(source, Health()),
            cancelled=self._cancelled,
        )

    def cancel(self) -> None:
        """Calls that are under way end at once, and so do later ones."""
        self._cancelled.set()


@dataclass(frozen=True)
class Caller:
    """One unit's way to its provider."""

    session: Session
    source: Source
    region: str
    argument: str | None = None
    """The value of the run's option, for a source that is fetched on request."""

    @property
    def settings(self) -> Settings:
        return self.session.settings

    @property
    def timeout(self) -> float:
        """The longest silence to allow in a reply, in seconds."""
        return self.session.time_limit(self.source)

    @property
    def account(self) -> Any:
        return self.session.account(self.source.cloud)

    def pages(self, quota: Quota, page: Callable[[str], Reply]) -> Iterator[Reply]:
        """Follows tokens from the empty one. A missing token ends it; an empty page does not."""
        seen = {""}
        token = ""
        while len(seen) <= MOST_PAGES:
            reply = self.session.call(self.source, quota).send(partial(page, token))
            yield reply
            if not reply.following:
                return
            if (token := reply.following) in seen:
                raise SourceError("the pages run in a circle")
            seen.add(token)
        raise SourceError(f"more than {MOST_PAGES} pages")
