"""`catalog.connect`: a release, for your own SQL."""

from duckdb import DuckDBPyConnection

from catalog.releases.open import open_release


def connect(release: str | None = None) -> DuckDBPyConnection:
    """A read-only DuckDB connection to the current release, or to the version named.

    >>> connect().sql("from prices where instance_type = 'm5.large'").df()

    Raises:
        CatalogError: If there is no such release.
    """
    return open_release(release).connect()
