"""What each cloud instance type really gives Kubernetes pods, and what it costs.

`connect` and `CatalogError` are the whole Python interface. Every submodule is internal.
"""

from typing import TYPE_CHECKING

from catalog.common.errors import CatalogError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

__all__ = ["CatalogError", "connect"]


def connect(release: str | None = None) -> "DuckDBPyConnection":
    """A read-only DuckDB connection to the current release, or to the version named."""
    from catalog.releases.reader import open_release

    return open_release(release).connect()
