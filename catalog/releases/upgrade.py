"""Shows a release that another version published with today's tables, columns and macros.

The release is never changed. Its database is attached as `stored`, behind a small one that holds
today's macros and a view or copy of each table. That one is made once, and kept in the home.

    What the release lacks   Comes from
    a column                 the column's `if_absent` in the mart's YAML; otherwise it is null
    a table                  sql/migrations/TABLE.sql, or its model if that reads only reference
                             tables; otherwise it is empty
"""

from collections.abc import Callable, Set
from pathlib import Path
from tempfile import TemporaryDirectory

from duckdb import DuckDBPyConnection

from catalog.common import database, models
from catalog.common.database import identifier, literal
from catalog.common.locations import SQL
from catalog.common.marts import Mart, marts, tables
from catalog.releases import definitions

# Tables that sql/migrations derives for a release that lacks them, and from which.
MIGRATED_FROM = {"rates": "prices", "rate_history": "price_history"}
TOO_LARGE_TO_COPY = ("rates", "rate_history")
UPGRADES_KEPT = 8


def write(
    stored: Path, target: Path, prepare: Callable[[DuckDBPyConnection], None], *, is_sample: bool
) -> None:
    """Makes the database that stands in front of `stored`, and removes the oldest such files.

    `prepare` attaches what the stored views read.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    earlier = sorted(target.parent.glob("*.duckdb"), key=lambda path: -path.stat().st_mtime)
    for path in earlier[UPGRADES_KEPT - 1 :]:
        path.unlink(missing_ok=True)
    with TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder) / target.name
        with database.connect(draft) as connection:
            database.attach(connection, stored, "stored")
            prepare(connection)
            fill(connection, is_sample=is_sample)
        draft.replace(target)


def fill(connection: DuckDBPyConnection, *, is_sample: bool) -> None:
    """Gives the connection's empty database today's tables and macros, over those of `stored`."""
    sources = {
        name: f"stored.main.{identifier(name)}"
        for (name,) in connection.execute(
            "select name from (show all tables) where database = 'stored' and schema = 'main'"
        ).fetchall()
    }
    absent = {mart.name for mart in tables()} - sources.keys()
    from_reference = _add_from_reference(connection, absent)
    for name in sources.keys() - marts().keys():  # A later version's own tables.
        connection.execute(f"create view {identifier(name)} as from {sources[name]}")
    defaults = {}
    for mart in sorted(tables(), key=lambda mart: mart.name in MIGRATED_FROM):
        if mart.name in from_reference:
            continue
        if mart.name in absent and mart.name in MIGRATED_FROM:
            older = f"stored.main.{MIGRATED_FROM[mart.name]}"
            sources[mart.name] = migrated(connection, mart.name, older)
        rows, lacking = _as_declared(connection, mart, sources.get(mart.name))
        connection.execute(f"create view {mart.name} as {rows}")
        if filled := _defaults(mart, lacking):
            defaults[mart.name] = f"select * replace ({filled}) from ({rows}) as {mart.name}"
    definitions.add_macros_and_views(connection)
    if is_sample:  # Its prices never expire.
        connection.execute(
            "create or replace macro usual_expires_at(scraped_at) as null::timestamp"
        )
    # The defaults come last, as they may call macros and read other tables.
    for name, rows in defaults.items():
        kind = "view" if name in TOO_LARGE_TO_COPY else "table"
        connection.execute(f"drop view {name}; create {kind} {name} as {rows}")
    definitions.add_comments(connection)


def migrated(connection: DuckDBPyConnection, table: str, older_table: str) -> str:
    """What a `from` clause reads to derive the table from its predecessor."""
    connection.execute((SQL / "migrations" / f"{table}.sql").read_text("utf-8"))
    return f"migrated_{table}({literal(older_table)})"


def no_rows(mart: Mart) -> str:
    """A query with the mart's columns and types."""
    columns = (f'null::{column.type} as "{name}"' for name, column in mart.columns.items())
    return f"select {', '.join(columns)} where false"


def _as_declared(
    connection: DuckDBPyConnection, mart: Mart, source: str | None
) -> tuple[str, Set[str]]:
    """A query for the source's rows with the mart's columns, and which of those it lacks."""
    if source is None:
        return no_rows(mart), set()
    held, declared = connection.sql(f"from {source}"), connection.sql(no_rows(mart))
    if (held.columns, held.types) == (declared.columns, declared.types):
        return f"from {source}", set()
    # DuckDB would mistake a bare name for the parameter of a macro that reads this view.
    values = {name: f"held.{identifier(name)}" for name in held.columns}
    columns = [
        f'{values.get(name, "null")}::{column.type} as "{name}"'
        for name, column in mart.columns.items()
    ]
    columns += [value for name, value in values.items() if name not in mart.columns]
    return f"select {', '.join(columns)} from {source} as held", mart.columns.keys() - values.keys()


def _defaults(mart: Mart, lacking: Set[str]) -> str:
    return ", ".join(
        f'({column.if_absent})::{column.type} as "{name}"'
        for name, column in mart.columns.items()
        if name in lacking and column.if_absent
    )


def _add_from_reference(connection: DuckDBPyConnection, wanted: Set[str]) -> Set[str]:
    """Builds those of the tables that need no scrape, and returns their names."""
    made_by_models = {name for model in models.models() for name in model.creates}
    needs_no_scrape: set[str] = set()
    for model in models.models():
        built_in = {name for name in model.uses if name.endswith("()")} - made_by_models
        if model.uses - built_in <= needs_no_scrape:
            needs_no_scrape |= model.creates
    found = wanted & needs_no_scrape
    models.run(connection, found)
    for name in found:
        connection.execute(f"create or replace table {name} as {marts()[name].select()}")
    for (name,) in connection.execute("show tables").fetchall():
        if name not in found:
            connection.execute(f"drop table {name}")
    return found
