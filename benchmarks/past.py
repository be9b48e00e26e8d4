"""Gives a release a simulated past, in which every AWS spot rate moved every night.

The cheapest and the dearest zone each take a random walk of their own, back from the release's
price. No other price moves. The history's files are written in SQL, a month at a time.
"""

import json
from collections.abc import Collection
from datetime import timedelta
from pathlib import Path

from benchmarks.grow import NIGHTLY_MOVE
from catalog.common import database
from catalog.common.marts import marts
from catalog.common.storage import Store, file_checksum
from catalog.releases.history import layout, lineage
from catalog.releases.open import Release, open_release
from catalog.releases.store import MANIFEST, ReleaseStore

KEY = "cloud, instance_type, region, os, plan, term_years, payment"
DIGEST = f"count(*), sum(hash({KEY}, effective_usd_per_hour, upfront_usd, max_usd_per_hour))::text"
"""In SQL, what two lists of rates have in common if they are equal."""

Digest = tuple[int, str]

_WALK = f"""
    create macro dice(series, ago, throw) as
        (hash(series * 100000 + ago * 4 + throw) % 1000000 + 0.5) / 1000000;
    create macro step(series, ago, throw) as {NIGHTLY_MOVE}
        * sqrt(-2 * ln(dice(series, ago, throw))) * cos(2 * pi() * dice(series, ago, throw + 1));
    create macro quoted(usd) as greatest(round(usd, 4), 0.0001);
    -- No two runs end at the same time of day.
    create macro before(moment, ago) as
        moment - to_days(ago::int) + to_seconds(ago * ago * 37 % 600);
    create table walked as select series, 0.0::double as one, 0.0::double as other
    from tonight where moves;
"""


def add(releases: Path, nights: int, watched: Collection[int] = ()) -> dict[int, Digest]:
    """The current release must be a first one, and dated before 23:50 UTC.

    For each watched number of nights ago, returns the digest of that night's rates. It is taken
    from the walk, and owes nothing to the files.
    """
    release = open_release(None, ReleaseStore(Store(str(releases))))
    folder, truth = release.file(""), {}
    by_month: dict[str, list[int]] = {}
    for ago in range(1, nights + 1):
        by_month.setdefault(layout.month_file(release.created - timedelta(ago - 1)), []).append(ago)
    columns = ", ".join(marts()[layout.TABLE].columns)
    with database.connect(temp_directory=str(releases / "spill")) as connection:
        connection.execute(f"""
            create table tonight as
            select
                *, row_number() over () as series,
                coalesce(cloud = 'aws' and plan = 'spot', false) as moves
            from {database.parquet(folder / layout.OPEN)};
            {_WALK}""")
        for name, agos in by_month.items():
            connection.execute(_month(agos[0], agos[-1]))
            rows = """select * replace (
                before(valid_from, ago) as valid_from, before(valid_from, ago - 1) as valid_to
            ) from month"""
            ordered = f"select {columns} from ({rows}) order by series, valid_from"
            database.write_parquet(connection, ordered, folder / name)
            for ago in set(agos).intersection(watched):
                [truth[ago]] = connection.execute(f"""
                    select {DIGEST} from (
                        from month where ago = {ago}
                        union all by name
                        from tonight where not moves and fee is null
                    )""").fetchall()
        began = f"if(moves, valid_from, before(valid_from, {nights}))"
        rows = f"select {columns} from (select * replace ({began} as valid_from) from tonight)"
        database.write_parquet(connection, rows, folder / layout.OPEN)
    _describe(release, [*by_month, layout.OPEN], nights)
    return truth


def _month(first: int, last: int) -> str:
    """Walks on, and leaves the prices of these nights in the table `month`."""
    return f"""
        create or replace table steps as
        select
            series, ago,
            walked.one + sum(step(series, ago, 0)) over back as one,
            walked.other + sum(step(series, ago, 2)) over back as other
        from walked, range({first}, {last + 1}) as past (ago)
        window back as (partition by series order by ago rows unbounded preceding);

        create or replace table walked as select series, one, other from steps where ago = {last};

        create or replace table month as
        select
            tonight.* replace (
                least(cheapest, dearest) as effective_usd_per_hour,
                greatest(cheapest, dearest) as max_usd_per_hour
            ),
            ago
        from (
            select
                series, ago,
                quoted(effective_usd_per_hour * exp(one)) as cheapest,
                quoted(max_usd_per_hour * exp(other)) as dearest
            from steps inner join tonight using (series)
        )
        inner join tonight using (series)"""


def _describe(release: Release, names: list[str], nights: int) -> None:
    entries = dict(release.files)
    for name in names:
        file = release.file(name)
        entry = entries.get(name, {"name": name.replace("/", "-"), "path": name, "type": "file"})
        entries[name] = entry | {"bytes": file.stat().st_size, "hash": file_checksum(file)}
    days = [release.created - timedelta(ago) for ago in range(nights, 0, -1)]
    facts = release.facts | {
        "code": "simulated",  # So that the next build is a new release.
        lineage.ANCESTORS: [f"{day:%Y.%m.%d}.1@{0:012}" for day in days],
    }
    manifest = release.manifest | {"catalog": facts, "resources": list(entries.values())}
    release.file(MANIFEST).write_text(json.dumps(manifest))
