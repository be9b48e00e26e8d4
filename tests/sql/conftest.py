from datetime import timedelta

import pytest

from catalog.common import database, models
from catalog.common.storage import Store
from catalog.pipeline.archive import selection
from catalog.pipeline.archive.archive import Archive, now
from catalog.pipeline.archive.records import Attempt
from catalog.pipeline.modeling import inputs, units
from catalog.pipeline.modeling.night import Night
from catalog.pipeline.modeling.pages import Pages
from catalog.releases import published
from catalog.releases.history import rows as history_rows
from tools import replies


@pytest.fixture(scope="session")
def modelled(tmp_path_factory):
    """From each unit's page, or its rows in the provider's format, to a connection."""

    def model(rows, targets=("prices", "offerings")):
        folder = tmp_path_factory.mktemp("modelled")
        archive = Archive(Store(str(folder / "raw")))
        for unit, found in rows.items():
            body = found if isinstance(found, bytes) else replies.page(*unit[:2], found)
            page = archive.add_page(unit, "run", "1.xml" if body[:1] == b"<" else "1.json", body)
            names = [r.get("name") or r["regionName"] for r in found if unit.source == "regions"]
            archive.add_attempt(
                Attempt(unit, "run", now(), (page,), len(found), regions=tuple(names))
            )
        night = Night(now(), timedelta(7), "run", frozenset(unit.cloud for unit in rows))
        states = units.decide(selection.usable(archive), {}, (), (), night)
        pages = Pages(archive, folder / "pages")
        pages.fetch([state.used for state in states])
        connection = database.connect()
        published.load(connection, None, "previous_")
        history_rows.create_view(connection, "previous_rate_history", [])
        models.run(connection, targets, inputs=inputs.load(connection, night, states, pages))
        return connection

    return model


@pytest.fixture(scope="module")
def row(tables):
    """A type's columns in instance_types and prices, from the module's `tables`."""

    def find(name, region):
        found = database.records(
            tables.execute(
                "select * replace (on_demand_usd_per_hour::double as on_demand_usd_per_hour, "
                "spot_usd_per_hour::double as spot_usd_per_hour, "
                "spot_max_usd_per_hour::double as spot_max_usd_per_hour, "
                "offer_usd_per_hour::double as offer_usd_per_hour) "
                "from prices join instance_types using (cloud, instance_type) "
                "where instance_type = ? and region = ?",
                [name, region],
            )
        )
        assert len(found) <= 1
        return found[0] if found else None

    return find
