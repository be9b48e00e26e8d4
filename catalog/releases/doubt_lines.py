"""A release's doubts as the lines of its summary. A line's scope names its values and no others."""

import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import duckdb

from catalog.common.database import records
from catalog.common.wording import counted, first_few

MOST_NAMES = 3
MOST_LINES_FOR_A_REASON = 5

Row = dict[str, Any]

# Doubts share a line if one look at the provider's price list would settle them all: they have one
# reason, belong to one series or region, and have moved about as far. The scope holds a checksum of
# their keys and values, so it no longer matches once one of those changes.
SCOPED = """
    with measured as (
        select
            doubts.*,
            coalesce(instance_types.family, instance_type) as series,
            try_cast(scraped_value as double) / nullif(try_cast(last_good_value as double), 0)
                as factor,
            (plan is distinct from 'on_demand', os is distinct from 'linux', key) as prominence
        from doubts left join instance_types using (cloud, instance_type)
    ),
    grouped as (
        select
            *,
            first(plan) over machine = 'spot' as is_spot_alone,
            case
                when not can_be_accepted or reason = 'lost_most_of_cloud' then null
                when reason in ('suspect_scrape', 'lost_most_prices') then coalesce(region, field)
                when table_name = 'offerings' or is_spot_alone then region
                else coalesce(split_part(fee, '/', 1), series)
            end as subject,
            case
                when subject is null or subject = region then null
                else concat(field, printf('%.0e', first(factor) over machine))
            end as movement
        from measured
        window machine as (
            partition by cloud, reason, instance_type, region, fee, field order by prominence
        )
    ),
    lines as (
        select
            cloud, table_name, reason, subject, movement,
            md5(string_agg(concat(key, '=', scraped_value), ' ' order by key))[:8] as checksum
        from grouped group by all
    )
    select grouped.*, lower(concat_ws('/', cloud, grouped.subject)) || '@' || checksum as scope
    from grouped join lines using (cloud, table_name, reason)
    where grouped.subject is not distinct from lines.subject
        and grouped.movement is not distinct from lines.movement"""
LINES = """
    select
        cloud, table_name, reason, explanation, is_confirmed_by_repetition, can_be_accepted, scope,
        count(*) as doubts,
        count(*) filter (is_standing_in) as standing_in, min(nights) as nights, min(since) as since,
        arg_min(
            concat(key, ': ', last_good_value || ' -> ', coalesce(scraped_value, 'gone')),
            prominence
        ) as example,
        if(min(series) = max(series), min(series), null) as series,
        list_sort(list_distinct(list(instance_type))) as instance_types,
        list_sort(list_distinct(list(region))) as regions,
        min(factor) filter (isfinite(factor)) as least_factor,
        max(factor) filter (isfinite(factor)) as greatest_factor
    from scoped group by 1, 2, 3, 4, 5, 6, 7
    order by cloud, table_name, reason, doubts desc, scope"""
VALUES = """
    select scope, key, scraped_value, reason, cloud, source, lower(instance_type) as type, region
    from scoped"""


def lines(connection: duckdb.DuckDBPyConnection) -> list[Row]:
    return records(connection.execute(f"with scoped as ({SCOPED}) {LINES}"))


def values(connection: duckdb.DuckDBPyConnection) -> list[Row]:
    """Each doubt, with the scope of its line."""
    return records(connection.execute(f"with scoped as ({SCOPED}) {VALUES}"))


def sentences(doubts: Sequence[Row]) -> Iterator[str]:
    for (cloud, table, _), alike in groupby(
        doubts, lambda line: (line["cloud"], line["table_name"], line["reason"])
    ):
        listed = list(alike)
        yield from map(_sentence, listed[:MOST_LINES_FOR_A_REASON])
        if rest := listed[MOST_LINES_FOR_A_REASON:]:
            count = counted(sum(line["doubts"] for line in rest), "more value")
            yield (
                f"In doubt: {count} in {cloud}'s {table}, for the same reason. "
                "`catalog status --format json` lists them, with the scopes that accept them."
            )


def _sentence(line: Row) -> str:
    count, standing_in = line["doubts"], line["standing_in"]
    text = (
        f"In doubt: {counted(count, 'value')} in {line['cloud']}'s {line['table_name']}, since "
        f"{line['since']:%Y-%m-%d}: {line['explanation']} "
        f"({'such as ' if count > 1 else ''}{line['example']})."
    )
    if count > 1:
        text += "".join(_extent(line))
    if standing_in:
        kept = "smaller figure" if line["reason"] == "changed_shape" else "last good value"
        text += f" The {kept} stands in for {'each' if standing_in == count else standing_in}."
    if line["is_confirmed_by_repetition"]:
        text += f" Seen on {line['nights']} of the 3 nights that would confirm it."
    if line["can_be_accepted"]:
        scope = shlex.quote(line["scope"])
        text += f" If that is real: catalog build --accept {scope} --reason TEXT"
    return text


def _extent(line: Row) -> Iterator[str]:
    if types := line["instance_types"]:
        is_series = line["series"] and len(types) > MOST_NAMES
        series = f" of the series {line['series']}" if is_series else ""
        yield f" Types: {first_few(types, MOST_NAMES)}{series}."
    if regions := line["regions"]:
        yield f" Regions: {first_few(regions, MOST_NAMES)}."
    if line["least_factor"] is not None:
        ends = dict.fromkeys(f"{line[end]:.3g}" for end in ("least_factor", "greatest_factor"))
        yield f" Moved by a factor of {' to '.join(ends)}."
