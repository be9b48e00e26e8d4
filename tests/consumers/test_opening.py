"""A release of another version opens with today's tables, columns and macros."""

import json
import shutil
from datetime import date

import duckdb
import pytest

import catalog
from catalog.common.marts import marts
from catalog.common.storage import file_checksum
from catalog.releases.open import open_release

OTHER_VERSION = """
    drop view node_prices;
    drop macro table fit;
    drop table rates;
    drop table clouds;
    drop table doubts;
    drop table cpu_scores;
    alter table instance_types drop column cpu_score;
    alter table instance_types drop column generation;
    alter table instance_types alter column retires_on type varchar;
    update instance_types set retires_on = '2031-03-04' where instance_type = 'm5.large';
    alter table prices add column later_column integer default 7;
    create table later_table as select 8 as figure;
    create or replace macro fit_default_region(cloud) as 'nowhere';
"""


@pytest.fixture
def other(sample_home, home):
    shutil.copytree(sample_home / "releases", home / "releases")
    release = open_release()
    with duckdb.connect(release.file("catalog.duckdb")) as connection:
        connection.execute(OTHER_VERSION)
    manifest, path = release.manifest, release.file("catalog.duckdb")
    del manifest["catalog"]["sql"]
    release.files["catalog.duckdb"].update(hash=file_checksum(path), bytes=path.stat().st_size)
    path.with_name("datapackage.json").write_text(json.dumps(manifest))
    return open_release()


def assert_is_todays(connection):
    def one(query):
        return connection.execute(query).fetchone()

    for mart in marts().values():
        assert connection.sql(f"from {mart.name}").columns[: len(mart.columns)] == [*mart.columns]
    m5 = "instance_type = 'm5.large'"
    listed = one(f"select generation, cpu_score, retires_on from instance_types where {m5}")
    assert listed == (None, 0.88, date(2031, 3, 4))
    assert one(f"select effective_usd_per_hour from rates_for('on-demand') where {m5}") == (0.096,)
    assert one(f"select region from fit(250, 512) where {m5}") == ("us-east-1",)
    assert one("select count(*) from doubts") == (0,)
    assert one("select later_column, figure from prices, later_table") == (7, 8)


def test_it_is_upgraded_once_and_never_changed(other, home):
    with catalog.connect() as mine, other.connect(sealed=True) as sealed:
        (upgrade,) = (home / "cache/upgrades").iterdir()
        made = upgrade.stat().st_mtime_ns
        for connection in (mine, mine.cursor(), sealed, catalog.connect()):
            assert_is_todays(connection)
        assert upgrade.stat().st_mtime_ns == made
        with pytest.raises(duckdb.PermissionException):
            sealed.execute(f"from read_text('{__file__}')")
        assert mine.execute(f"from read_text('{__file__}')").fetchall()
    assert other.is_whole()


def test_it_opens_where_the_upgrade_cannot_be_kept(other, home):
    (home / "cache").write_text("not a folder")
    assert_is_todays(other.connect(sealed=True))
