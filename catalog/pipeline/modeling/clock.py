"""A release's time, which must not run backwards, whatever a machine's clock did.

A clock that is earlier than the previous release is behind, unless more nights side with it than
lie ahead of it. Then the clock was ahead on those nights, and their times are moved back.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

import duckdb

from catalog.common.database import literal
from catalog.common.marts import marts
from catalog.releases.open import Release

NIGHTS_REMEMBERED = 30
LEAST_JUMP = timedelta(days=1)


@dataclass(frozen=True)
class Dating:
    now: datetime
    clocks: list[datetime]
    """What the clock said on the last nights, tonight's last."""
    is_behind: bool = False
    was_ahead: bool = False

    def warnings(self) -> list[str]:
        if self.is_behind:
            return [
                f"The clock said {self.clocks[-1]:%Y-%m-%d %H:%M} UTC, which is before the "
                "previous release. This one is dated a second after that. Check the clock."
            ]
        if self.was_ahead:
            return ["The clock was ahead for the previous release. Its times are moved back."]
        return []


def date(clock: datetime, previous: Release | None) -> Dating:
    """`clock` is the time of the newest scrape."""
    if not previous:
        return Dating(clock, [clock])
    created = previous.created
    seen = list(map(datetime.fromisoformat, previous.facts.get("clocks", ()))) or _clocks(previous)
    if clock == seen[-1]:  # The same scrapes, built again.
        return Dating(created, seen)
    earlier, later = [t for t in seen if t <= clock], [t for t in seen if t > clock]
    if clock >= created:
        return Dating(clock, _remembered(earlier, clock))
    if later and len(earlier) + 1 > len(later) and min(later) - clock > LEAST_JUMP:
        return Dating(clock, _remembered(earlier, clock), was_ahead=True)
    return Dating(created + timedelta(seconds=1), _remembered(seen, clock), is_behind=True)


def _clocks(release: Release) -> list[datetime]:
    """For a release that records none: its own time, after the day of the one before."""
    before = release.facts.get("previous")
    day = before and datetime.fromisoformat(f"{before[:10].replace('.', '-')}T00:00Z")
    return [day, release.created] if day else [release.created]


def _remembered(seen: list[datetime], clock: datetime) -> list[datetime]:
    others = [time for time in seen if time.date() != clock.date()]
    return [*others, clock][-NIGHTS_REMEMBERED:]


def move_back(connection: duckdb.DuckDBPyConnection, prefix: str, now: datetime) -> None:
    """Brings the times after `now` in a release's tables to just before it, in their order."""
    moment = f"timestamp {literal(now.replace(tzinfo=None))}"
    ((latest, trusted),) = connection.execute(f"""
        select max(time), greatest(max(time) filter (time < {moment}), {moment} - interval 1 day)
        from (select unnest([valid_from, valid_to]) as time from {prefix}rate_history)
    """).fetchall()
    room = now.replace(tzinfo=None) - trusted
    share = room / (2 * max(room, latest - trusted)) if latest else 0
    start = f"timestamp {literal(trusted)}"
    moved = f"{start} + to_microseconds((epoch_us({{0}} - {start}) * {share})::bigint)"
    for mart in marts().values():
        times = [name for name, column in mart.columns.items() if column.type == "timestamp"]
        if times and not mart.view:
            table = prefix + mart.name
            changes = ", ".join(
                f"if({name} > {moment}, least({moved.format(name)}, {moment}), {name}) as {name}"
                for name in times
            )
            kept = "coalesce(valid_from < valid_to, true)" if "valid_to" in times else "true"
            connection.execute(f"""
                create table moved_{table} as from (select * replace ({changes}) from {table})
                where {kept}""")
            connection.execute(f"create or replace view {table} as from moved_{table}")
