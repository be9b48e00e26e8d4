"""GCP from the weekly copy of its prices, beside what an account has said."""

from datetime import timedelta

import pytest

import catalog
from catalog.pipeline.archive import archive
from catalog.pipeline.archive.records import Unit
from tests.fakes import gcp_public, nights, world
from tools import replies

PRICING, SKUS = Unit("gcp", "public_prices"), Unit("gcp", "skus")
SOURCES = """select distinct region, source from rates
    where os = 'linux' and plan = 'on_demand' order by all"""


def build_file(clouds, days_ago, core_rates):
    """pricing.yml as it would be with these prices for an N2 core, by region."""
    skus = [
        replies.gcp_sku("", "N2 Instance Core running in X", [region], usd, "h")
        for region, usd in core_rates.items()
    ]
    rows = clouds.rows | {SKUS: clouds.rows[SKUS] + skus}
    clouds.rows[PRICING] = gcp_public.pricing(rows, archive.now() - timedelta(days=days_ago))


@pytest.mark.slow
def test_an_older_file_neither_undoes_a_price_nor_changes_one_by_rounding(clouds, later):
    nights.night(["gcp"])
    later(1)
    rates = {"us-east1": 0.033, "europe-west1": world.GCP["europe-west1"][0] + 1e-8}
    build_file(clouds, 5, rates)
    summary = nights.night(["gcp"], public=True)
    assert (summary.changes, summary.doubts) == ([], [])
    assert nights.query(SOURCES) == [("europe-west1", "public_prices"), ("us-east1", "skus")]
    assert nights.price("n2-standard-4", "us-east1") == 0.194236

    later(3)
    build_file(clouds, 0, rates)
    nights.night(["gcp"], public=True)
    assert nights.price("n2-standard-4", "us-east1") == pytest.approx(4 * 0.033 + 16 * 0.004237)


@pytest.mark.slow
def test_a_plan_credits_the_copy_and_does_not_prefer_an_unpriced_disk(clouds):
    """The N4 is $4 a month cheaper than the N2 without a disk, and its disk has no price."""
    clouds.rows[Unit("gcp", "machine_types")].append(
        replies.gcp_type("n4-standard-4", "us-east1-b", 4, 16384)
    )
    clouds.rows[SKUS] += [
        replies.gcp_sku("", f"N4 Instance {part} running in X", ["us-east1"], usd, unit)
        for part, usd, unit in (("Core", 0.030241, "h"), ("Ram", 0.004237, "GiBy.h"))
    ]
    disks = {"balanced": 0.1, "ssd": 0.17}
    storage = {name: {"cost": {"us-east1": {"month": usd}}} for name, usd in disks.items()}
    clouds.rows[PRICING] = gcp_public.pricing(clouds.rows, storage=storage)
    nights.night(["gcp"], public=True)

    pod = {"cpu": "1", "memory": "1Gi", "replicas": 6}
    either = catalog.plan(**pod, type=["n2-standard-4", "n4-standard-4"])
    assert [pool.instance_type for pool in either[0].pools] == ["n2-standard-4"]
    assert not either[0].not_priced
    (n4,) = catalog.plan(**pod, type="n4-standard-4")
    assert list(n4.not_priced) == ["boot disks (hyperdisk-balanced)"]
    shown = catalog.show("n2-standard-4", pricing="on-demand")
    for answer in (either, catalog.fit(**pod), shown):
        (note,) = [note for note in answer.notes if note.code == "second_hand"]
        assert "Nils Knieling" in note.text
