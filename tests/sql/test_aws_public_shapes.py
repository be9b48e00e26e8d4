"""AWS's interface and volume limits without an account, against EKS's and the EBS driver's."""

import json

from catalog.common import database, models
from catalog.releases import published
from tools import replies

# Its vCPUs, storage and GPUs; its interfaces and addresses; the EBS driver's limit, and if shared.
TYPES = {
    "m5.large": (2, "EBS only", 0, 3, 10, 27, True),
    "m5d.4xlarge": (16, "2 x 300 NVMe SSD", 0, 8, 30, 25, True),
    "m5d.metal": (96, "4 x 900 NVMe SSD", 0, 15, 50, 31, True),
    "g4dn.12xlarge": (48, "900 GB NVMe SSD", 4, 8, 30, 22, True),
    "g5.48xlarge": (192, "2 x 3800 GB NVMe SSD", 8, 7, 50, 9, True),
    "m8i.16xlarge": (64, "EBS only", 0, 16, 50, 48, False),
    "m7i.metal-24xl": (96, "EBS only", 0, 15, 50, 39, False),
}


def shapes(limits_go):
    feed = {
        name: {"Instance Type": name, "price": 1, "vCPU": vcpus, "Storage": storage}
        | {"Instance Family": "GPU instance" if gpus else "General purpose"}
        for name, (vcpus, storage, gpus, *_) in TYPES.items()
    }
    info = [
        {"instanceType": name, "defaultMaxENIs": row[3], "ipv4AddressesPerInterface": row[4]}
        for name, row in TYPES.items()
    ]
    pages = {
        "public_prices": {"regions": {"Here": feed}},
        "public_hardware": {"types": [{"Instance Type": n, "GPU": r[2]} for n, r in TYPES.items()]},
        "public_instance_info": {"text": "\n".join(map(json.dumps, info)) + "\n"},
        "eni_limits": {"text": replies.page("aws", "eni_limits", limits_go).decode()},
    }
    with database.connect() as connection:
        published.load(connection, None, "previous_")
        connection.execute("create table inherited_units (cloud varchar, source varchar)")
        for source, page in pages.items():
            connection.execute(
                f"create table raw_aws_{source} as "
                "select 'here' as region, ['linux', 'current'] as about, ?::json as page",
                [json.dumps(page)],
            )
        models.run(connection, ["aws_public_shapes"], given=["inherited_units"])
        rows = connection.execute("""
            select instance_type, max_enis, ipv4_per_eni, max_attached_disks, is_disk_limit_shared,
                hypervisor
            from aws_public_shapes""").fetchall()
    return {name: tuple(rest) for name, *rest in rows}


def test_eks_own_file_leads_and_volume_limits_follow_the_rules():
    stale = {"name": "m5.large", "Interface": 2, "IPv4PerInterface": 9, "Hypervisor": "nitro"}
    assert shapes([stale]) == {
        name: (*row[3:], None if "metal" in name else "nitro") for name, row in TYPES.items()
    }


def test_without_limits_go_no_hypervisor_is_guessed():
    assert {row[-1] for row in shapes([]).values()} == {None}
