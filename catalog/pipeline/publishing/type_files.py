"""JSON files of a few types each, across all regions and profiles, with last week's prices."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from catalog.pipeline.publishing import chart_files

TABLES = ("instance_types", "nodes", "prices", "rates")
"""All that the files draw on, besides the last week of `rate_history`."""

# Files are numbered, not named for a series: that bounds their size, and no provider picks a path.
TYPES_IN_A_FILE = 16
PATH = f"""cloud || '/types/' || (
    (row_number() over (partition by cloud order by instance_type) - 1) // {TYPES_IN_A_FILE}
) || '.json'"""
"""In SQL over instance_types, relative to the index."""

# The whole history is in the files of `history_paths`.
DAYS_SAMPLED = 7

PRICE_COLUMNS = ("region", "on_demand_usd_per_hour", "spot_usd_per_hour")
COMMITTED_COLUMNS = ("one_year_usd_per_hour", "three_year_usd_per_hour")
WINDOWS_COLUMNS = dict(
    zip(PRICE_COLUMNS[1:] + COMMITTED_COLUMNS, ("on-demand", "spot", "1yr", "3yr"), strict=True)
)
"""Each with its pricing."""
NODE_COLUMNS = (
    "allocatable_cpu_millicores",
    "allocatable_memory_kib",
    "allocatable_memory_low_kib",
    "max_pods",
)


def write(
    connection: DuckDBPyConnection,
    folder: Path,
    about: Mapping[str, Any],
    version: int,
    chart_paths: Sequence[str],
) -> None:
    days = _sampled_days(connection, datetime.fromisoformat(about["created"]).date())
    for path, text in connection.execute(_documents(days, version, chart_paths)).fetchall():
        file = folder / "json" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode() + b"\n")


def _sampled_days(connection: DuckDBPyConnection, today: date) -> list[date]:
    """Oldest first, and only those that began after the history did."""
    [(since,)] = connection.execute("select min(valid_from) from rate_history").fetchall()
    days = sorted(today - timedelta(ago) for ago in range(DAYS_SAMPLED))
    return [day for day in days if since and datetime.combine(day, time()) >= since]


def _arrays(names: Iterable[str], order: str) -> str:
    """All lists of a group fill in step, so one permutation sorts them, faster than `order by`."""
    each = (f"{n} := list_select(list({n}), list_grade_up(list({order})))" for n in names)
    return f"struct_pack({', '.join(each)})"


def _documents(days: list[date], version: int, chart_paths: Sequence[str]) -> str:
    windows_prices = (
        f"round(min(effective_usd_per_hour) filter (is_priced_as(rates, '{pricing}')), 9) as {name}"
        for name, pricing in WINDOWS_COLUMNS.items()
    )
    return f"""
        with committed as (
            select
                cloud, instance_type, region,
                round(min(effective_usd_per_hour) filter (is_priced_as(rates, '1yr')), 9)
                    as one_year_usd_per_hour,
                round(min(effective_usd_per_hour) filter (is_priced_as(rates, '3yr')), 9)
                    as three_year_usd_per_hour,
                bool_or(is_stale) as has_stale_commitment
            from rates
            where os = 'linux' and (is_priced_as(rates, '1yr') or is_priced_as(rates, '3yr'))
            group by all
        ),
        offered as materialized (
            select
                cloud, instance_type, region, unpriced_reason, is_stale,
                on_demand_usd_per_hour::double as on_demand_usd_per_hour,
                spot_usd_per_hour::double as spot_usd_per_hour
            from prices
        ),
        present as (
            select
                cloud, instance_type,
                {_arrays(PRICE_COLUMNS + COMMITTED_COLUMNS, "region")} as prices,
                list_sort(list(region) filter (is_stale or has_stale_commitment)) as stale_regions,
                list_sort(
                    list(struct_pack(region, unpriced_reason)) filter (unpriced_reason is not null)
                ) as unpriced
            from offered left join committed using (cloud, instance_type, region)
            group by cloud, instance_type
        ),
        windows_rates as (
            select cloud, instance_type, region, {", ".join(windows_prices)}
            from rates where os = 'windows' group by all
        ),
        with_windows as (
            select cloud, instance_type, {_arrays(WINDOWS_COLUMNS, "region")} as windows_prices
            from (select cloud, instance_type, region from offered)
            semi join windows_rates using (cloud, instance_type)
            left join windows_rates using (cloud, instance_type, region)
            group by cloud, instance_type
        ),
        past as ({_past(days)}),
        charts as (
            select parse_filename(chart, true)::int as number, list_sort(list(chart)) as charts
            from unnest({list(chart_paths)}::varchar[]) as listed (chart)
            group by number
        ),
        cloud_profiles as materialized (select distinct cloud, profile from nodes),
        as_nodes as (
            select
                cloud, instance_type, {_arrays(NODE_COLUMNS, "profile")} as nodes,
                list_sort(
                    list(struct_pack(profile, unsupported_reason))
                        filter (unsupported_reason is not null)
                ) as unsupported
            from (select cloud, instance_type from instance_types)
            inner join cloud_profiles using (cloud)
            left join nodes using (cloud, instance_type, profile)
            group by all
        ),
        profile_names as (
            select cloud, list_sort(list(profile)) as profiles from cloud_profiles group by all
        ),
        types as (
            select
                cloud, instance_type, path,
                json_object(
                    'instance_type', instance_type, 'prices', prices,
                    'windows_prices', windows_prices,
                    'stale_regions', coalesce(stale_regions, []),
                    'unpriced', coalesce(unpriced, []),
                    'history', coalesce(history, []),
                    'history_paths', coalesce(charts, []),
                    'nodes', nodes,
                    'unsupported', coalesce(unsupported, [])
                ) as entry
            from (
                select cloud, instance_type, {PATH} as path, {chart_files.NUMBER} as number
                from instance_types
            )
            left join charts using (number)
            left join present using (cloud, instance_type)
            left join with_windows using (cloud, instance_type)
            left join past using (cloud, instance_type)
            left join as_nodes using (cloud, instance_type)
        )
        select path, json_object(
            'format', {version}, 'cloud', cloud, 'days', {[str(day) for day in days]}::varchar[],
            'profiles', coalesce(profiles, []),
            'types', list_select(list(entry), list_grade_up(list(instance_type)))
        )
        from types left join profile_names using (cloud)
        group by cloud, profiles, path
    """


def _past(days: list[date]) -> str:
    """What prices_at(day) gives for each day.

    A series is null where it had tonight's price on all of the days, as most have.
    """
    if not days:
        return "select cloud, instance_type, []::json[] as history from instance_types limit 0"

    def series(plan: str) -> str:
        price = f"{plan}_usd_per_hour"
        on_each_day = (
            f"max(if(plan = '{plan}' and valid_from <= '{day}' and ends > '{day}', usd, null))"
            for day in days
        )
        return f"""nullif(
            [{", ".join(on_each_day)}], list_resize([{price}], {len(days)}, {price})
        ) as past_{plan}"""

    return f"""
        with periods as (
            select
                cloud, instance_type, region, plan, valid_from,
                coalesce(valid_to, 'infinity') as ends,
                effective_usd_per_hour::decimal(18, 9)::double as usd
            from rate_history
            where os = 'linux' and plan in ('on_demand', 'spot') and ends > '{days[0]}'
        ),
        series as (
            select cloud, instance_type, region, {series("on_demand")}, {series("spot")}
            from offered inner join periods using (cloud, instance_type, region)
            group by cloud, instance_type, region, on_demand_usd_per_hour, spot_usd_per_hour
        )
        select
            cloud, instance_type,
            list_select(
                list(struct_pack(
                    region, on_demand_usd_per_hour := past_on_demand, spot_usd_per_hour := past_spot
                )),
                list_grade_up(list(region))
            ) as history
        from series where coalesce(past_on_demand, past_spot) is not null
        group by cloud, instance_type
    """
