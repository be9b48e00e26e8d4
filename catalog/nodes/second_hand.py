"""Says so when an answer's prices come from someone's copy of the provider's list."""

from collections.abc import Collection, Iterable

from duckdb import DuckDBPyConnection

from catalog.common.database import literal
from catalog.common.notes import add_note


def note_second_hand(connection: DuckDBPyConnection, places: Iterable[tuple[str, str]]) -> None:
    """`places` are the clouds and regions of the answer."""
    wanted = set(places)
    query = "select cloud, region, credit from regions where credit is not null"
    rows = connection.execute(query).fetchall()
    for cloud, credit in sorted({(row[0], row[2]) for row in rows if row[:2] in wanted}):
        add_note(f"Prices on {cloud} are second hand, from {credit}.", "second_hand")


def note_withheld_prices(
    connection: DuckDBPyConnection, instance_type: str, regions: Collection[str]
) -> None:
    """For a type with an on-demand price. One without has its own reason."""
    rows = connection.execute(f"""
        select region, withheld_reason from prices
        where instance_type = {literal(instance_type)}
            and withheld_reason is not null and unpriced_reason is null
    """).fetchall()
    for reason in sorted({reason for region, reason in rows if region in regions}):
        add_note(f"Some prices are left out: {reason}.", "withheld_price")
