"""Summarises a release for the end of a run, `catalog status` and Prefect's artifact."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from typing import Any

from catalog.common import locations
from catalog.common.database import records
from catalog.common.errors import CatalogError
from catalog.common.storage import write_whole
from catalog.common.wording import counted, first_few
from catalog.releases import doubt_lines
from catalog.releases.open import Release, describe_age

FILE = "summary.md"
MOST_UNITS_LISTED = 3

Row = dict[str, Any]

CLOUDS = """
    select
        cloud,
        (select count(*) from instance_types where cloud = sources.cloud) as types,
        (select count(distinct region) from prices where cloud = sources.cloud) as regions,
        (select count(on_demand_usd_per_hour) from prices where cloud = sources.cloud) as on_demand,
        (select count(spot_usd_per_hour) from prices where cloud = sources.cloud) as spot,
        (select count(unpriced_reason) from prices where cloud = sources.cloud) as unpriced,
        (
            select count(*) from prices
            where cloud = sources.cloud
                and coalesce(on_demand_usd_per_hour, spot_usd_per_hour) is not null
                and (is_stale or is_stale_now(least(stale_at, spot_stale_at)))
        ) as stale,
        min(scraped_at) as oldest_scrape
    from sources group by cloud order by cloud"""
UNPRICED = """
    select cloud, count(*) as prices, unpriced_reason as reason, min(instance_type) as example
    from prices where unpriced_reason is not null
    group by all order by cloud, prices desc, reason"""
PROBLEMS = """
    select concat_ws('/', cloud, source, region) as unit, cloud, error, scraped_at as carried_from,
        error_code,
        case
            when scraped_at is null then 'Missing' when is_expired then 'Expired' else 'Stale'
        end as state,
        if(is_stale_now(stale_at), age_days(stated_at), null) as age_days
    from sources where error is not null order by cloud, error, state desc, unit"""
# Prices that are past their source's usual period, though no scrape of theirs has failed.
OLD_PRICES = """
    select
        count(*) as prices, list_sort(list(distinct cloud || '/' || source)) as sources,
        max(age_days(rate.stated_at)) as age_days, min(rate.expires_at) as expires_at,
        has_expired(min(rate.expires_at)) as has_expired, is_left_out
    from (from rates union all by name from fees) as rate
    inner join sources as unit using (cloud, source)
    where is_stale_now(rate.stale_at) and unit.region in (rate.region, 'global')
        and unit.error is null and is_stale_now(rate.stated_at + (unit.stale_at - unit.stated_at))
    group by is_left_out order by is_left_out"""
CHANGES = "select kind, cause, count(*) as changes from changes group by all order by all"


@dataclass(frozen=True)
class Summary:
    version: str
    created: str
    place: str
    is_sample: bool
    is_new: bool
    incomplete_units: int
    clouds: list[Row]
    unpriced: list[Row]
    problems: list[Row]
    old_prices: list[Row]
    changes: list[Row]
    accepted: list[Row]
    warnings: list[str]
    doubts: list[Row]
    doubts_needing_attention: int
    confirmed: list[str]
    to_allow: dict[str, str]
    """For each optional source that has never answered, the permission or host that it needs."""
    given_up: list[str]

    @property
    def is_incomplete(self) -> bool:
        is_old = any(not group["is_left_out"] for group in self.old_prices)
        return bool(self.incomplete_units or self.doubts_needing_attention or is_old)

    def remarks(self) -> list[str]:
        """What needs someone's attention. Scrapes that failed for one cause share a line."""
        lines = []
        required = []
        never_answered: dict[str, str] = {}
        for problem in self.problems:
            if (source := problem["unit"].rpartition("/")[0]) in self.to_allow:
                never_answered.setdefault(source, problem["error"])
            else:
                required.append(problem)
        causes = groupby(required, lambda p: (p["cloud"], p["error"], p["state"]))
        for (_, error, state), group in causes:
            problems = list(group)
            units = [problem["unit"] for problem in problems]
            named = first_few(units, MOST_UNITS_LISTED)
            line = f"{state}: {named}: {error}."
            if days := max(problem["age_days"] or 0 for problem in problems):
                line += f" Its rows were last stated {describe_age(timedelta(days))} ago."
            if problems[0]["error_code"] == "held_back":
                line += f" If that is real: catalog build --accept {units[0]} --reason TEXT"
            lines.append(line)
        lines += map(_old_prices_line, self.old_prices)
        lines += [
            f"Optional: {source} has never answered ({error}). For its data, allow "
            f"{self.to_allow[source]}."
            for source, error in never_answered.items()
        ]
        lines += doubt_lines.sentences(self.doubts)
        lines += [f"Confirmed on three nights: {finding}." for finding in self.confirmed]
        lines += [f"Accepted: {each['finding']} ({each['reason']})." for each in self.accepted]
        if self.given_up:
            lines.append(f"Given up: {', '.join(self.given_up)}.")
        return lines + [f"Warning: {warning}" for warning in self.warnings]

    def markdown(self) -> str:
        title = f"# Release {self.version}" + (" (SAMPLE DATA)" if self.is_sample else "")
        parts = [title, f"Scraped up to {self.created}.", _table(self.clouds)]
        if remarks := self.remarks():
            parts += ["## Needs attention", "\n".join(f"- {_escape(line)}" for line in remarks)]
        for heading, rows in (("Unpriced", self.unpriced), ("Changes", self.changes)):
            if rows:
                parts += [f"## {heading}", _table(rows)]
        return "\n\n".join(parts) + "\n"


def _old_prices_line(group: Row) -> str:
    line = (
        f"{'Left out' if group['is_left_out'] else 'Old'}: {counted(group['prices'], 'price')} "
        f"from {first_few(group['sources'], MOST_UNITS_LISTED)}, "
        f"up to {describe_age(timedelta(group['age_days']))} old."
    )
    if expiry := group["expires_at"]:
        line += (
            f" The oldest {'expired' if group['has_expired'] else 'expire'} on {expiry:%Y-%m-%d}."
        )
    return line


def _escape(value: object) -> str:
    text = " ".join(str("" if value is None else value).split())
    return re.sub(r"([\\`*_\[\]<>|&!~])", r"\\\1", text)


def _table(rows: list[Row]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(list(row.values()) for row in rows)]
    return "\n".join(f"| {' | '.join(map(_escape, line))} |" for line in lines)


def summarise(release: Release, *, is_new: bool = False) -> Summary:
    with release.connect(sealed=True) as connection:
        clouds, unpriced, problems, old_prices, changes = (
            records(connection.execute(query))
            for query in (CLOUDS, UNPRICED, PROBLEMS, OLD_PRICES, CHANGES)
        )
        doubts = doubt_lines.lines(connection)
    return Summary(
        version=release.version,
        created=release.manifest["created"],
        place=f"{release.releases.store}/v1/{release.version}",
        is_sample=release.is_sample,
        is_new=is_new,
        incomplete_units=release.facts.get("incomplete_units", 0),
        clouds=clouds,
        unpriced=unpriced,
        problems=problems,
        old_prices=old_prices,
        changes=changes,
        accepted=release.facts.get("accepted", []),
        warnings=release.facts.get("warnings", []),
        doubts=doubts,
        doubts_needing_attention=release.facts.get("doubts_needing_attention", 0),
        confirmed=release.facts.get("confirmed", []),
        to_allow=release.facts.get("to_allow", {}),
        given_up=release.facts.get("given_up", []),
    )


def record(release: Release, *, is_new: bool) -> Summary:
    """Summarise a run's release, and keep that as Markdown in the home folder."""
    summary = summarise(release, is_new=is_new)
    with suppress(OSError):  # The release is out, so a full disk is no longer a failure.
        write_whole(locations.home() / FILE, summary.markdown().encode())
    return summary


def failure(error: CatalogError) -> str:
    lines = "\n".join(f"- {_escape(line)}" for line in str(error).splitlines())
    return f"# The run failed\n\n{lines}\n"


@contextmanager
def failure_recorded() -> Iterator[None]:
    """Writes a failure to the Markdown file, so that it never shows an earlier run's success."""
    try:
        yield
    except CatalogError as error:
        with suppress(OSError):
            write_whole(locations.home() / FILE, failure(error).encode())
        raise
