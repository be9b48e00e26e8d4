"""The names of the files that hold a release's history."""

from datetime import date

TABLE = "rate_history"
OPEN = f"{TABLE}/open.parquet"
# Older releases have the whole history in one file: the first of these that they list.
SINGLE_FILES = ("rate_history.parquet", "price_history.parquet")
_PACKED_SINGLE_FILE = "transport/rate_history.packed"

CHARTS = "json/history"
RECENT = "recent"


def month_file(day: date) -> str:
    """The file of the rows that ended in that day's month. Such names sort by time."""
    return f"{TABLE}/{day:%Y-%m}.parquet"


def is_by_month(path: str) -> bool:
    return path.startswith(f"{TABLE}/")


def is_history(path: str) -> bool:
    """Whether a copy without the history leaves the file out."""
    return is_by_month(path) or path in (*SINGLE_FILES, _PACKED_SINGLE_FILE)


def row_files(paths: list[str]) -> list[str]:
    """Those of a release's files that hold each row of its history once, oldest first."""
    return sorted(filter(is_by_month, paths)) or [p for p in SINGLE_FILES if p in paths][:1]


def chart_year(path: str) -> str | None:
    """The year, if the file is one of the page's charts of finished months."""
    period = path.removeprefix(f"{CHARTS}/").partition("/")[0]
    return period if path.startswith(f"{CHARTS}/") and period != RECENT else None
