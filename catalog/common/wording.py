"""Counts, amounts and lists, as messages write them."""

from collections.abc import Iterable


def counted(count: float, noun: str) -> str:
    """Such as `1 node` or `1,200 nodes`."""
    return f"{count:,.10g} {noun}{'' if count == 1 else 's'}"


def age_in_words(days: float) -> str:
    """Such as `5 min`, `40 hours` or `12 days`."""
    minutes = max(0, int(days * 24 * 60))
    if minutes < 120:
        return f"{minutes} min"
    return f"{minutes // 60} hours" if minutes < 48 * 60 else f"{minutes // (24 * 60)} days"


def staleness(price_age_days: float | None) -> str | None:
    """The remark beside a price, such as `stale price, 12 days old`. None for a fresh one."""
    return None if price_age_days is None else f"stale price, {age_in_words(price_age_days)} old"


def dollars(amount: float) -> str:
    return f"${amount:,.2f}"


def first_few(names: Iterable[str], most: int | None) -> str:
    """Such as `a, b, c and 12 more`. With `most` None, all of them."""
    listed = list(names)
    shown = listed[:most]
    rest = len(listed) - len(shown)
    return ", ".join(shown) + (f" and {rest:,} more" if rest else "")
