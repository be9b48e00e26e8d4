"""The rates of an Azure offer, which are kept in the home folder and outside every release."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from catalog.common import database, locations
from catalog.common.database import literal
from catalog.common.storage import write_whole
from catalog.releases.store import DamagedRelease

if TYPE_CHECKING:
    from catalog.releases.open import Release

TABLE = "offer_rates"
OLD_HISTORY = "price_history.parquet"


def file() -> Path:
    return locations.home() / "private" / f"{TABLE}.parquet"


def exposes_offer_rates(release: "Release", path_of: Callable[[str], Path] | None = None) -> bool:
    """Whether it is from before they were kept apart, and so holds some that nobody asked it to.

    `path_of` finds the files of a release that is not stored yet.
    """
    if TABLE in release.tables or "prices" not in release.tables:
        return False
    name = OLD_HISTORY if release.has_history else "prices.parquet"
    rows = database.parquet((path_of or release.verified)(name))
    query = f"select count(offer_usd_per_hour) from {rows}"
    with database.connect() as connection:
        return bool(connection.execute(query).fetchall()[0][0])


def load(connection: duckdb.DuckDBPyConnection, previous: "Release | None") -> list[str]:
    """Adds the rates stored so far to `raw_offer_rates`. Returns a warning if it moved any.

    A home that has none starts from those of the previous release.
    """
    rows, warnings = f"previous_{TABLE}", []
    if file().exists():
        rows = database.parquet(file())
    elif previous and _has_rates_to_move(previous):
        connection.execute((locations.SQL / "migrations" / f"{TABLE}.sql").read_text("utf-8"))
        history = database.parquet(previous.verified(OLD_HISTORY))
        connection.execute(f"create view history_with_offers as from {history}")
        offer = previous.facts.get("azure_offer")
        rows = f"migrated_{TABLE}('history_with_offers', {literal(offer) if offer else 'null'})"
        warnings.append(
            f"The Azure offer's rates have moved to {file()}. Earlier releases still hold them, "
            "until `catalog prune` removes those."
        )
    connection.execute(f"insert into raw_{TABLE} by name from {rows}")
    return warnings


def _has_rates_to_move(previous: "Release") -> bool:
    try:
        return exposes_offer_rates(previous)
    except DamagedRelease:  # The build has refused it already, unless it may restart the history.
        return False


def save(connection: duckdb.DuckDBPyConnection, workspace: Path) -> None:
    """Stores the build's `private_offer_rates`, for the user's eyes alone."""
    rows = f"from private_{TABLE} order by all"
    if file().exists() or connection.execute(f"{rows} limit 1").fetchall():
        database.write_parquet(connection, rows, draft := workspace / file().name)
        file().parent.mkdir(mode=0o700, exist_ok=True)
        write_whole(file(), draft.read_bytes())


def lay_over(connection: duckdb.DuckDBPyConnection, release: "Release") -> None:
    """Shows the home's rates in one connection, as they stood when the release was made."""
    if release.is_sample or not file().exists():
        return
    made = f"timestamp {literal(release.created.replace(tzinfo=None))}"
    connection.execute(f"""
        create temporary table {TABLE} as
        select * replace (if(valid_to <= {made}, valid_to, null) as valid_to)
        from {database.parquet(file())} where valid_from <= {made}""")
    if not connection.execute("from sources where source = 'ratecard'").fetchall():
        return
    for table, kind, rows in (
        ("prices", "decimal(18, 9)", "true"),
        ("rates", "double", "listed.os = 'linux' and listed.plan = 'on_demand'"),
    ):
        connection.execute(f"""
            create temporary view {table} as
            select listed.* replace (
                if({rows}, offer.usd_per_hour, null)::{kind} as offer_usd_per_hour
            )
            from {database.make_room_for_view(connection, table)} as listed
            left join (from {TABLE} where valid_to is null) as offer
                using (cloud, instance_type, region)""")
