"""The JSON files of every plan's rates, and of the fees. A first answer needs none of them."""

import json
from collections.abc import Iterator

from duckdb import DuckDBPyConnection

from catalog.common.database import literal, records
from catalog.common.marts import Column, marts

# A provider names its regions, and such a name must not choose where a file lands.
REGION_FILE = "if(regexp_full_match(region, '[a-z0-9]+(-[a-z0-9]+)*'), region, md5(region))"
FEE_TABLES = ("cluster_fees", "disk_prices", "node_fees")
# DuckDB cannot spill the lists that it gathers, so a query takes only so many regions.
REGIONS_AT_ONCE = 32

_RATES_PATH = f"cloud || '/rates/' || concat_ws('.', {REGION_FILE}, os, term_years || 'yr', 'json')"
_FEES_PATH = f"cloud || '/fees/' || {REGION_FILE} || '.json'"
# All lists of a group fill in step, so one permutation sorts them, faster than `order by` does.
_ORDER = "list_grade_up(list(instance_type))"
_FEE_REGIONS = " union ".join(f"select cloud, region from {table}" for table in FEE_TABLES)


def fee_columns(table: str) -> dict[str, Column]:
    columns = marts()[table].columns.items()
    return {name: each for name, each in columns if each.json and name not in ("cloud", "region")}


def files(connection: DuckDBPyConnection, version: int) -> Iterator[tuple[str, str]]:
    """Each file's path and text."""
    yield (
        "plans.json",
        json.dumps({"format": version} | _listing(connection), separators=(",", ":")),
    )
    priced = "select cloud, list(region) from (select distinct cloud, region from rates) group by 1"
    for cloud, regions in connection.execute(priced).fetchall():
        for first in range(0, len(regions), REGIONS_AT_ONCE):
            yield from _rates(connection, version, cloud, regions[first : first + REGIONS_AT_ONCE])
    yield from _fees(connection, version)


def _listing(connection: DuckDBPyConnection) -> dict[str, object]:
    priced = "select distinct cloud, region, os, term_years from rates"
    queries = {
        "plans": "from plans",
        "rates": f"select *, {_RATES_PATH} as path from ({priced})",
        "fees": f"select *, {_FEES_PATH} as path from ({_FEE_REGIONS})",
    }
    return {name: records(connection.execute(f"{q} order by all")) for name, q in queries.items()}


def _rates(
    connection: DuckDBPyConnection, version: int, cloud: str, regions: list[str]
) -> list[tuple[str, str]]:
    """A file for each region, system and term: the types once, and each plan's prices in order."""
    return connection.execute(f"""
        with listed as not materialized (
            select *, coalesce(term_years, 0) as term, coalesce(payment, '') as option
            from rates
            where cloud = {literal(cloud)} and region in ({", ".join(map(literal, regions))})
        ),
        types as materialized (select distinct region, os, term, instance_type from listed),
        pricings as (
            select cloud, region, os, term, plan, option, bool_or(is_stale) as is_stale
            from listed group by all
        ),
        aligned as (
            select
                cloud, region, os, term, plan, option, pricings.is_stale,
                list_select(list(effective_usd_per_hour), {_ORDER}) as prices,
                if(
                    max(upfront_usd) > 0, list_select(list(upfront_usd), {_ORDER}), null
                ) as upfront_usd
            from pricings
            inner join types using (region, os, term)
            left join listed using (cloud, region, os, term, plan, option, instance_type)
            group by all
        ),
        documents as (
            select
                cloud, region, os, term, nullif(term, 0) as term_years,
                list_sort(list(struct_pack(
                    plan, payment := nullif(option, ''), is_stale, effective_usd_per_hour := prices,
                    upfront_usd
                ))) as pricings
            from aligned group by all
        ),
        zones as (
            select distinct region, os, 0 as term, zone from spot_prices
            semi join (from listed where max_usd_per_hour > effective_usd_per_hour)
                using (cloud, region, os)
            where os = 'linux' and zone is not null
        ),
        zonal as (
            select region, os, term, zone, list_select(list(usd_per_hour), {_ORDER}) as usd_per_hour
            from zones
            inner join types using (region, os, term)
            left join spot_prices using (region, os, zone, instance_type)
            group by all
        ),
        spot as (
            select region, os, term, list_sort(list(struct_pack(zone, usd_per_hour))) as spot_zones
            from zonal group by all
        ),
        names as (
            select region, os, term, list_sort(list(instance_type)) as instance_types
            from types group by all
        )
        select {_RATES_PATH}, json_object(
            'format', {version}, 'cloud', cloud, 'region', region, 'os', os,
            'term_years', term_years, 'instance_types', instance_types, 'pricings', pricings,
            'spot_zones', coalesce(spot_zones, [])
        )
        from documents
        inner join names using (region, os, term)
        left join spot using (region, os, term)
    """).fetchall()


def _fees(connection: DuckDBPyConnection, version: int) -> list[tuple[str, str]]:
    """A file for each region, with an array for each column of each table."""
    joins, fields = [], []
    for table in FEE_TABLES:
        names = fee_columns(table)
        joins.append(f"""
            left join (
                select cloud, region, list_sort(list(struct_pack({", ".join(names)}))) as {table}
                from {table} group by all
            ) using (cloud, region)""")
        arrays = ", ".join(f"{n} := [each.{n} for each in coalesce({table}, [])]" for n in names)
        fields.append(f"'{table}', struct_pack({arrays})")
    return connection.execute(f"""
        select {_FEES_PATH}, json_object(
            'format', {version}, 'cloud', cloud, 'region', region, {", ".join(fields)}
        )
        from ({_FEE_REGIONS}) {" ".join(joins)}
    """).fetchall()
