"""The databases that one command has opened. To save time, they are verified only if it fails."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Check = Callable[[], None]
"""Raises if a database is damaged."""

_checks: ContextVar[list[Check] | None] = ContextVar("checks", default=None)


@contextmanager
def recorded() -> Iterator[list[Check]]:
    """Lists the checks that are put off in this block, after those of an enclosing block."""
    checks = list(_checks.get() or ())
    token = _checks.set(checks)
    try:
        yield checks
    finally:
        _checks.reset(token)


def put_off(check: Check) -> None:
    if (checks := _checks.get()) is not None:
        checks.append(check)
