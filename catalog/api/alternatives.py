"""`catalog.alternatives`: what to run instead. The SQL macro fleet_alternatives holds the rule."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike, fspath
from typing import Any

from duckdb import DuckDBPyConnection

from catalog.api.reading import FilePath, noting, read
from catalog.api.results import Results
from catalog.common.database import load
from catalog.common.errors import InputError
from catalog.common.notes import Note
from catalog.common.records import Record
from catalog.common.wording import first_few
from catalog.nodes import lookup
from catalog.nodes.fleet import files as fleet_files
from catalog.nodes.fleet import listings, naming
from catalog.nodes.fleet.machine import Machine, system
from catalog.releases import ages

CHANGES = ("type", "architecture", "region", "cloud", "1yr", "3yr")
MOST_NAMED = 4
_COLUMNS = {
    "position": "integer",
    **dict.fromkeys(("instance_type", "region", "os"), "varchar"),
    "count": "bigint",
}
# What a buyer should know of some of the fleet's types, and the condition on capabilities().
_CAVEATS = {
    "These have no CPU score, so no other type is proposed for them": "cpu_work is null",
    "This release does not know the local disks or accelerators of these, so no other type is "
    "proposed for them": """
        cpu_work is not null and not coalesce(is_as_capable(listed, listed), false)""",
    "The provider has retired these, so only other types are proposed": "is_retired",
    "These are confidential VMs, and their alternatives may not be": "is_confidential_only",
}


@dataclass(frozen=True)
class Alternative(Record):
    """The cheapest alternative to some machines, by one kind of change.

    Amounts are for all `count` machines. The `to_` fields are None where none is cheaper.
    """

    name: str | None
    cloud: str | None
    instance_type: str | None
    region: str | None
    os: str
    count: int
    change: str
    """`type`, `architecture`, `region`, `cloud`, `1yr` or `3yr`."""
    usd_per_month: float | None = None
    """What they cost today, on demand."""
    to_cloud: str | None = None
    to_instance_type: str | None = None
    to_region: str | None = None
    to_pricing_plan: str | None = None
    to_usd_per_month: float | None = None
    lost_discount_usd_per_month: float | None = None
    """What the change gives up of Google's discount for sustained use, which self-serve accounts
    get on N1, N2 and a few other series. An invoiced account has none to lose."""
    saving_usd_per_month: float | None = None
    """`usd_per_month`, less the two amounts above."""
    is_score_inferred: bool = False
    """The comparison rests on a CPU score that was not measured."""
    price_age_days: float | None = None
    """None unless one of the two prices is stale."""
    reason: str | None = None
    """Why the machines have no price."""

    def to_record(self) -> dict[str, Any]:
        return dict(vars(self))  # Its values are JSON's already, and a fleet has many rows.


@dataclass(frozen=True)
class Total(Record):
    """What one kind of change saves, made wherever it saves anything."""

    change: str
    machines: int
    saving_usd_per_month: float
    inferred_usd_per_month: float
    """The part of the saving that rests on an inferred CPU score."""


@dataclass(frozen=True)
class Alternatives(Results[Alternative]):
    """A row for each of the fleet's rows and each kind of change, in the fleet's order."""

    @property
    def today(self) -> tuple[Alternative, ...]:
        """One row for each of the fleet's."""
        return self.rows[:: len(CHANGES)]

    @property
    def usd_per_month(self) -> float:
        """What the machines that have a price cost today."""
        return round(sum(row.usd_per_month or 0 for row in self.today), 6)

    @property
    def totals(self) -> tuple[Total, ...]:
        """One for each kind of change. They cannot be added up: each starts from today's fleet."""
        totals = []
        for at, change in enumerate(CHANGES):
            rows = [row for row in self.rows[at :: len(CHANGES)] if row.saving_usd_per_month]
            inferred = _saving(row for row in rows if row.is_score_inferred)
            totals.append(Total(change, sum(row.count for row in rows), _saving(rows), inferred))
        return tuple(totals)


def _saving(rows: Iterable[Alternative]) -> float:
    return round(sum(row.saving_usd_per_month or 0 for row in rows), 6)


def alternatives(
    instance_type: str | None = None,
    *,
    files: FilePath | Iterable[FilePath] | None = None,
    fleet: Iterable[Mapping[str, Any]] | None = None,
    region: str | None = None,
    os: str | None = None,
    release: str | None = None,
) -> Alternatives:
    """The cheapest machine that is at least as capable, for each kind of change.

    >>> alternatives("m5.xlarge", region="eu-west-1")[0].to_instance_type
    >>> alternatives(files="fleet.csv").totals

    Args:
        instance_type: One type. Or else give a fleet, as `files` or `fleet`.
        files: A CSV with the columns type and region, and perhaps count, os and name; or the JSON
            that a cloud's command line lists its machines in.
        fleet: Such rows, or such JSON, already parsed.
        region: The type's region, by default its cloud's. For a fleet, that of rows without one.
        os: The type's system: "linux" (the default) or "windows".
        release: A version. By default the current release.

    Raises:
        CatalogError: If there is no release, or an argument or file cannot be used.
    """
    if (instance_type is None) == (not files and fleet is None):
        raise InputError("Name one instance type, or give a fleet (`files=FILE`).")
    if os and instance_type is None:
        raise InputError("`os=` is for one type. Give a fleet the column `os`.")
    with noting() as notes:
        machines = [] if instance_type is not None else _read_fleet(files, fleet, region)
        reading = read(notes, release)
        with reading.connection as connection:
            if instance_type is None:
                machines = naming.in_release(connection, machines)
            else:
                machines = [_one_machine(connection, instance_type, region, system(os))]
            rows = tuple(_rows(connection, machines))
            notes += _caveats(connection, rows)
            ages.note_stale_prices(row.price_age_days for row in rows)
            ages.note_expired_prices(connection, reading.release)
    return Alternatives(rows, tuple(notes), reading.release.version)


def _read_fleet(
    files: FilePath | Iterable[FilePath] | None,
    parsed: Iterable[Mapping[str, Any]] | None,
    region: str | None,
) -> list[Machine]:
    machines = list(listings.machines([dict(row) for row in parsed or ()], "`fleet=`"))
    for path in [files] if isinstance(files, str | PathLike) else files or ():
        machines += fleet_files.read(fspath(path), needs_region=not region)
    if not machines:
        raise InputError("The fleet lists no machines.")
    return [each if each.region else replace(each, region=region) for each in machines]


def _one_machine(connection: DuckDBPyConnection, name: str, region: str | None, os: str) -> Machine:
    """Here an unknown name is an error. Without a region, one that sells the type stands in."""
    name = lookup.find_type(connection, name)["instance_type"]
    if not region:
        (region,) = connection.execute("select usual_region(?)", [name]).fetchall()[0]
    (machine,) = naming.in_release(connection, [Machine(None, name, region, os)])
    if machine.reason:
        raise InputError(f"`region=`: {machine.reason}" if region else f"No region offers {name}.")
    return machine


def _rows(connection: DuckDBPyConnection, machines: Sequence[Machine]) -> Iterator[Alternative]:
    asked = [vars(each) | {"position": at} for at, each in enumerate(machines) if not each.reason]
    load(connection, "fleet", _COLUMNS, [{key: row[key] for key in _COLUMNS} for row in asked])
    answers = connection.execute("""
        select
            position, change, usd_per_month, to_cloud, to_instance_type, to_region, to_pricing_plan,
            to_usd_per_month, lost_discount_usd_per_month, saving_usd_per_month, is_score_inferred,
            price_age_days, reason
        from fleet_alternatives('temp.main.fleet')""").fetchall()
    found = {row[:2]: row[2:] for row in answers}
    for at, each in enumerate(machines):
        today = each.name, each.cloud, each.instance_type, each.region, each.os, each.count
        for change in CHANGES:
            if each.reason:
                yield Alternative(*today, change, reason=each.reason)
            else:
                yield Alternative(*today, change, *found[at, change])


def _caveats(connection: DuckDBPyConnection, rows: Sequence[Alternative]) -> Iterator[Note]:
    for text, condition in _CAVEATS.items():
        if types := connection.execute(f"""
            select instance_type from capabilities() as listed
            semi join fleet using (instance_type) where {condition} order by all""").fetchall():
            yield Note(f"{text}: {first_few((name for (name,) in types), MOST_NAMED)}.", "caveat")
    places = {(row.cloud, row.region) for row in rows} | {(r.to_cloud, r.to_region) for r in rows}
    credited = connection.execute("select cloud, region, credit from regions where credit != ''")
    credits = {(cloud, text) for cloud, at, text in credited.fetchall() if (cloud, at) in places}
    for cloud, credit in sorted(credits):
        yield Note(f"The prices of {cloud} are second hand, from {credit}.", "second_hand")
