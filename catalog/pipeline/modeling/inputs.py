"""The archive's scrapes as inputs to the models.

raw_<cloud>_<source>   a view with one JSON `page` a row, beside its unit's region and time,
                       and `about`, the words in the page's name
raw_units              each unit's state
raw_build              the build's "now", and what follows from it
raw_given_up           the clouds and regions that a user has given up
raw_acceptances        the doubted values that a user has accepted
raw_released_units     the whole scrapes that a user has accepted
raw_offer_rates        an offer's stored rates, which releases/private.py adds
mart_columns           what the marts' YAML files declare
"""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from typing import Any

import duckdb

from catalog.common import database
from catalog.common.database import literal, one_file
from catalog.common.marts import marts
from catalog.common.steps import Step
from catalog.pipeline.archive.records import Attempt, Unit
from catalog.pipeline.modeling.accepted import Accepted
from catalog.pipeline.modeling.night import Night
from catalog.pipeline.modeling.pages import Pages
from catalog.pipeline.modeling.units import UnitState
from catalog.pipeline.registry import Source, clouds, sources

# How long an ended price, or the start of a slow drift or loss, is remembered for judging by.
MEMORY = timedelta(days=30)
TEXT = "varchar"
TABLES = {
    "raw_units": dict.fromkeys(("cloud", "source", "region", "run_id", "error", "error_code"), TEXT)
    | {"scraped_at": "timestamp", "attempted_at": "timestamp"}
    | {"row_count": "bigint", "is_inherited": "boolean"}
    | {"stated_at": "timestamp", "is_left_out": "boolean", "offer": TEXT},
    "raw_build": {"now": "timestamp", "scraped_clouds": "varchar[]"}
    | {"stale_before": "timestamp", "forget_before": "timestamp"}
    | {"max_stale_days": "double", "is_sample": "boolean", "publishes_offer": "boolean"},
    "raw_offer_rates": {name: each.type for name, each in marts()["offer_rates"].columns.items()},
    "raw_given_up": {"cloud": TEXT, "region": TEXT},
    "raw_acceptances": {"key": TEXT, "scraped_value": TEXT},
    "raw_released_units": dict.fromkeys(Unit._fields, TEXT),
    "mart_columns": {"mart": TEXT, "name": TEXT, "is_required": "boolean"}
    | {"minimum": "double", "maximum": "double", "allowed": "varchar[]"},
}


def load(
    connection: duckdb.DuckDBPyConnection,
    night: Night,
    units: Sequence[UnitState],
    pages: Pages,
    accepted: Accepted | None = None,
) -> dict[str, Step[None]]:
    """Makes the tables, and returns the step that makes each view.

    A cloud's views are one step, so that other clouds' models run while Python converts its pages.
    """
    accepted = accepted or Accepted()
    build = {
        "now": night.now,
        "stale_before": night.now - night.max_stale,
        "forget_before": night.now - MEMORY,
        "max_stale_days": night.max_stale / timedelta(days=1),
        "is_sample": night.is_sample,
        "publishes_offer": night.publishes_offer,
        "scraped_clouds": sorted(night.scraped_clouds),
    }
    rows: dict[str, list[dict[str, Any]]] = {
        "raw_units": [unit.row() for unit in units],
        "raw_build": [build],
        "raw_offer_rates": [],
        "raw_given_up": [_parts(scope, "cloud", "region") for scope in night.given_up],
        "raw_acceptances": [
            {"key": key, "scraped_value": value} for key, value in accepted.values.items()
        ],
        "raw_released_units": [unit._asdict() for unit in accepted.units],
        "mart_columns": [
            {"mart": mart.name, "name": name, "is_required": column.required}
            | {"minimum": column.min, "maximum": column.max, "allowed": column.values}
            for mart in marts().values()
            for name, column in mart.columns.items()
        ],
    }
    for table, types in TABLES.items():
        database.load(connection, table, types, rows[table], temporary=False)
    used = [unit.used for unit in units if unit.used]
    makers = {cloud: partial(_views, cloud=cloud, used=used, pages=pages) for cloud in clouds()}
    return {_view(source): makers[source.cloud] for source in sources().values()}


def _parts(scope: str, *names: str) -> dict[str, str]:
    return dict(zip(names, scope.split("/"), strict=False))


def _view(source: Source) -> str:
    return f"raw_{source.cloud}_{source.name}"


def _views(
    connection: duckdb.DuckDBPyConnection, cloud: str, used: Sequence[Attempt], pages: Pages
) -> None:
    for source in sources().values():
        if source.cloud == cloud:
            mine = [attempt for attempt in used if attempt.unit[:2] == (cloud, source.name)]
            connection.execute(f"create or replace view {_view(source)} as {_query(mine, pages)}")


def _query(attempts: Sequence[Attempt], pages: Pages) -> str:
    """The region comes from each file's path, and so needs no join."""
    files = [file for attempt in attempts for file in pages.as_json(attempt)]
    if not files:
        return """
            select
                '' as region, null::timestamp as scraped_at, []::varchar[] as about,
                '{}'::json as page
            where false"""
    times = ", ".join(
        f"{literal(attempt.unit.region)}: timestamp '{attempt.scraped_at:%Y-%m-%d %H:%M:%S}'"
        for attempt in attempts
    )
    layout = "newline_delimited" if all(file.has_lines for file in files) else "unstructured"
    return f"""
        select
            split_part(replace(filename, '\\', '/'), '/', -2) as region,
            (map {{{times}}})[region] as scraped_at,
            string_split(parse_filename(filename), '.')[2:] as about,
            json as page
        from read_json_objects(
            [{", ".join(one_file(file.path) for file in files)}],
            format = '{layout}', compression = 'zstd',
            filename = true, hive_partitioning = false,
            maximum_object_size = {max(file.largest_value_bytes for file in files) + (1 << 20)}
        )"""
