"""The `changes` table between any two releases, by the models that publish it."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from catalog.common import database
from catalog.common.errors import InputError
from catalog.releases.open import Release

PLACE = {"cloud": "varchar", "region": "varchar"}


@contextmanager
def between(old: Release | None, new: Release) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection with a `changes` table. Without `old`, it is the one that `new` published."""
    if old is None:
        with new.connect(sealed=True) as connection:
            yield connection
        return
    if old.is_sample != new.is_sample:
        raise InputError("A sample release cannot be compared with a scraped one.")
    from catalog.common import models
    from catalog.common.marts import marts
    from catalog.releases import published

    with database.connect() as connection:
        published.load(connection, old, "previous_")
        published.list_columns(connection, "mart_columns", new.tables)
        published.load(connection, new, "", ["changes"])
        places = (place.split("/") for place in new.facts.get("given_up", ()))
        given_up = [dict(zip(PLACE, parts, strict=False)) for parts in places]
        database.load(connection, "raw_given_up", PLACE, given_up, temporary=False)
        models.run(connection, ["changes"], given={*marts(), "raw_given_up"} - {"changes"})
        yield connection


def switched_clouds(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """Those for which the `changes` that was just built has only the prices that moved."""
    return [cloud for (cloud,) in connection.execute("from switched_clouds order by 1").fetchall()]
