"""Replies that others recorded from the real APIs, through the real SDKs and the models.

They come from several accounts and years, so made-up rows join them up where they lack a partner.
"""

import io

import pytest
import requests

from catalog.pipeline.archive.records import Unit
from catalog.pipeline.sources.aws import files
from catalog.pipeline.sources.errors import NotFoundError
from tests.fakes import edits, nights, world
from tests.support import shared
from tools import replies

RECORDED = {
    "aws/regions": ["aws_regions.xml"],
    "aws/zones/us-east-1": ["aws_zones.xml"],
    "aws/prices/us-east-1": ["aws_products.json"],
    "aws/instance_types": ["aws_instance_types.xml"],
    "gcp/regions": ["gcp_regions.json"],
    "gcp/zones": ["gcp_zones.json"],
    "gcp/machine_types": ["gcp_machine_types_1.json", "gcp_machine_types_2.json"],
    "gcp/skus": ["gcp_skus.json"],
    "azure/regions": ["azure_locations.json"],
}
RECORDED_FEEDS = {
    "aws/public_prices/us-east-1": ["aws_feed_on_demand.json", "aws_feed_previous_generation.json"],
    "aws/public_reserved/us-east-1": ["aws_feed_reserved_1y_no_upfront.json"],
}
MISSING_FEED = "aws_feed_missing.xml"
GOOGLES_PAGE = "gcp_price_page_us-central1.csv"  # tests/sql/test_gcp_public.py reads it.


def play(clouds, but=()):
    for unit, names in RECORDED.items():
        bodies = [shared(f"clouds/recordings/{name}").read_bytes() for name in names]
        if unit not in but:
            clouds.recordings[Unit(*unit.split("/"))] = bodies
    edits.rows(clouds, "aws/offerings/us-east-1")[:] = [
        {"instanceType": name, "location": "use1-az6"} for name in ("t1.micro", "p4d.24xlarge")
    ]
    shape = {"vCPUs": 2, "MemoryGB": 8, "MaxResourceVolumeMB": 0}
    clouds.rows[Unit("azure", "skus", "northeurope")] = [
        replies.azure_sku("Standard_D2s_v5", "northeurope", **shape)
    ]
    clouds.rows[Unit("azure", "prices", "northeurope")] = [
        replies.azure_price("Standard_D2s_v5", "northeurope", 0.107, "meter")
    ]
    return nights.night()


def test_every_recording_is_played():
    present = {path.name for path in shared("clouds/recordings").iterdir()}
    played = {name for names in (RECORDED | RECORDED_FEEDS).values() for name in names}
    assert present == played | {MISSING_FEED, GOOGLES_PAGE}


def test_recorded_places_and_shapes(clouds):
    assert play(clouds).problems == []
    assert nights.query(
        "select instance_type, vcpus, memory_mib, max_enis, ipv4_per_eni, is_burstable, zone "
        "from instance_types join offerings using (cloud, instance_type) order by cloud, 1"
    ) == [
        ("t1.micro", 1, 627, 2, 2, False, "use1-az6"),
        ("Standard_D2s_v5", 2, 8192, None, None, False, None),
        ("f1-micro", 1, 614, None, None, True, "us-central1-a"),
        ("g1-small", 1, 1740, None, None, True, "us-central1-a"),
        ("n1-highmem-16", 16, 106496, None, None, False, "us-central1-a"),
        ("n1-megamem-96", 96, 1468006, None, None, False, "us-central1-a"),
        ("n1-standard-1", 1, 3840, None, None, False, "us-central1-a"),
    ]
    regions = "select distinct region from offerings order by 1"
    assert nights.query(regions) == [("northeurope",), ("us-central1",), ("us-east-1",)]


def test_recorded_prices(clouds):
    gpus = {"gpus": [{"name": "A100", "manufacturer": "NVIDIA", "count": 8}]}
    edits.rows(clouds, "aws/instance_types")[:] = [
        world.aws_type("p4d.24xlarge", 96, 1152 * 1024, gpuInfo=gpus)
    ]
    card = {"guestAcceleratorType": "nvidia-tesla-a100", "guestAcceleratorCount": 1}
    edits.rows(clouds, "gcp/machine_types")[:] = [
        replies.gcp_type("a2-highgpu-1g", "us-central1-f", 12, 85 * 1024, accelerators=[card])
    ]
    play(clouds, but=("aws/instance_types", "gcp/machine_types"))
    assert nights.price("p4d.24xlarge", "us-east-1") == 32.7726
    assert nights.price("a2-highgpu-1g", "us-central1") == 3.673385


def play_feeds(clouds, unit):
    """The unit's first feeds are the recorded ones, and the rest list nothing."""
    bodies = [shared(f"clouds/recordings/{name}").read_bytes() for name in RECORDED_FEEDS[unit]]
    empty = b'{"manifest": {"currencyCode": "USD"}, "regions": {}}'
    clouds.recordings[Unit(*unit.split("/"))] = [*bodies, empty]
    world.add_plans(clouds.rows)
    assert nights.night(["aws"], ["us-east-1"], public=True).problems == []


def test_recorded_on_demand_feeds(clouds):
    play_feeds(clouds, "aws/public_prices/us-east-1")
    assert nights.query(
        "select instance_type, vcpus, memory_mib, is_deprecated, on_demand_usd_per_hour::double "
        "from instance_types join prices using (cloud, instance_type) order by 1"
    ) == [
        ("a1.xlarge", 4, 8192, True, 0.102),
        ("cr1.8xlarge", 32, 244 * 1024, True, 3.5),
        ("g6e.48xlarge", 192, 1536 * 1024, False, 30.13118),
        ("i4i.metal", 128, 1024 * 1024, False, 10.982),
        ("i7i.large", 2, 16384, False, 0.1888),
        ("m1.small", 1, 1740, True, 0.044),
        ("m8in.8xlarge", 32, 128 * 1024, False, 2.67328),
        ("m9gd.8xlarge", 32, 128 * 1024, False, 2.0112),
    ]


def test_recorded_reserved_feed(clouds):
    for name, vcpus, gib, usd in (
        ("t3a.medium", 2, 4, 0.0376),
        ("g6e.16xlarge", 64, 512, 7.57719),
        ("x8g.4xlarge", 16, 256, 1.5632),
    ):
        edits.rows(clouds, "aws/instance_types").append(world.aws_type(name, vcpus, gib * 1024))
        edits.rows(clouds, "aws/prices/us-east-1").append(
            replies.aws_product(name, "us-east-1", usd, name)
        )
    play_feeds(clouds, "aws/public_reserved/us-east-1")
    assert nights.query(
        "select instance_type, term_years, payment, effective_usd_per_hour from rates "
        "where plan like 'reserved%' order by 1"
    ) == [
        ("g6e.16xlarge", 1, "no_upfront", 4.77363),
        ("t3a.medium", 1, "no_upfront", 0.0236),
        ("x8g.4xlarge", 1, "no_upfront", 0.96331),
    ]


def test_a_recorded_missing_feed_is_not_found():
    reply = requests.Response()
    reply.status_code = 404
    reply.raw = io.BytesIO(shared(f"clouds/recordings/{MISSING_FEED}").read_bytes())
    with pytest.raises(NotFoundError, match="NoSuchKey"):
        files.check(reply)
