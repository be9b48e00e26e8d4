"""A small, plain world: two regions of each cloud, with real shapes and list prices."""

from catalog.pipeline.archive.records import Unit
from tools import replies

SIZES = {"large": 2, "xlarge": 4, "2xlarge": 8, "4xlarge": 16, "8xlarge": 32}
# Dollars an hour for each vCPU: m5.large is 0.096 in us-east-1, and D2s_v5 0.096 in eastus.
AWS = {"us-east-1": {"m5": 0.048, "r5": 0.063}, "eu-west-1": {"m5": 0.0535, "r5": 0.0705}}
AZURE = {"eastus": {"D": 0.048, "E": 0.063}, "westeurope": {"D": 0.0575, "E": 0.076}}
GCP = {"us-east1": (0.031611, 0.004237), "europe-west1": (0.034773, 0.004661)}
GKE_FEES = {"Regional": 0.1, "Zonal": 0.1, "Autopilot": 0.1, "Extended Period": 0.5}
GIB_PER_VCPU = {"m5": 4, "r5": 8, "D": 4, "E": 8, "standard": 4, "highmem": 8}
ZONE_PREFIX = {"us-east-1": "use1", "eu-west-1": "euw1"}


def aws_type(name, vcpus, mib, cards=(3,), addresses=10, **more):
    return {
        "instanceType": name,
        "currentGeneration": True,
        "bareMetal": False,
        "hypervisor": "nitro",
        "processorInfo": {"supportedArchitectures": ["x86_64"], "manufacturer": "Intel"},
        "vCpuInfo": {"defaultVCpus": vcpus},
        "memoryInfo": {"sizeInMiB": mib},
        "instanceStorageSupported": False,
        "networkInfo": {
            "maximumNetworkInterfaces": sum(cards),
            "defaultNetworkCardIndex": 0,
            "ipv4AddressesPerInterface": addresses,
            "networkCards": [
                {"networkCardIndex": index, "maximumNetworkInterfaces": enis}
                for index, enis in reversed(list(enumerate(cards)))
            ],
        },
    } | more


def _aws():
    shapes = {f"{f}.{size}": (f, vcpus) for f in ("m5", "r5") for size, vcpus in SIZES.items()}
    yield Unit("aws", "regions"), [{"regionName": region} for region in AWS]
    yield (
        Unit("aws", "instance_types"),
        [aws_type(name, v, v * GIB_PER_VCPU[f] * 1024) for name, (f, v) in shapes.items()],
    )
    limits = [
        {"name": name, "Interface": 3, "IPv4PerInterface": 10, "Hypervisor": "nitro"}
        for name in shapes
    ]
    for each in limits:
        each |= {"IsTrunkingCompatible": True, "BranchInterface": 9}
    yield Unit("aws", "eni_limits"), limits
    for region, rates in AWS.items():
        zones = {
            f"{region}a": f"{ZONE_PREFIX[region]}-az1",
            f"{region}b": f"{ZONE_PREFIX[region]}-az2",
        }
        prices = {name: rates[family] * vcpus for name, (family, vcpus) in shapes.items()}
        yield Unit("aws", "zones", region), [replies.aws_zone(*zone) for zone in zones.items()]
        yield (
            Unit("aws", "offerings", region),
            [
                {"instanceType": name, "location": zone}
                for name in shapes
                for zone in zones.values()
            ],
        )
        yield (
            Unit("aws", "prices", region),
            [replies.aws_product(name, region, usd, f"SKU-{name}") for name, usd in prices.items()],
        )
        yield (
            Unit("aws", "spot", region),
            [
                replies.aws_spot(name, zone, usd * share, "2026-01-02")
                for name, usd in prices.items()
                for zone, share in zip(zones, (0.4, 0.5), strict=True)
            ],
        )


def _gcp():
    yield Unit("gcp", "regions"), [{"name": region} for region in GCP]
    yield Unit("gcp", "zones"), [replies.gcp_zone(f"{region}-b", region) for region in GCP]
    t4 = replies.gcp_accelerator("nvidia-tesla-t4", "us-east1-b", 4)
    yield Unit("gcp", "accelerator_types"), [t4]
    yield (
        Unit("gcp", "machine_types"),
        [
            replies.gcp_type(f"n2-{kind}-{v}", f"{region}-b", v, v * GIB_PER_VCPU[kind] * 1024)
            for region in GCP
            for kind in ("standard", "highmem")
            for v in SIZES.values()
        ],
    )
    yield (
        Unit("gcp", "skus"),
        [
            replies.gcp_sku(
                f"{region}-{part}", f"N2 Instance {part} running in X", [region], usd, unit
            )
            for region, rates in GCP.items()
            for part, unit, usd in zip(("Core", "Ram"), ("h", "GiBy.h"), rates, strict=True)
        ],
    )


def _azure():
    shapes = {f"Standard_{f}{v}s_v5": (f, v) for f in "DE" for v in SIZES.values()}
    places = [*map(replies.azure_location, AZURE), replies.azure_location("europe", "Logical")]
    meters = []
    yield Unit("azure", "regions"), places
    for region, rates in AZURE.items():
        skus, prices = [], []
        for name, (family, vcpus) in shapes.items():
            shape = {"vCPUs": vcpus, "MemoryGB": vcpus * GIB_PER_VCPU[family]}
            shape |= {"CpuArchitectureType": "x64", "MaxResourceVolumeMB": 0}
            usd, meter = round(rates[family] * vcpus, 6), f"{region}-{name}".lower()
            skus.append(replies.azure_sku(name, region, "21", **shape))
            prices.append(replies.azure_price(name, region, usd, meter))
            prices.append(replies.azure_price(name, region, usd / 4, f"{meter}-spot", " Spot"))
            meters.append(
                {"MeterId": meter.upper(), "Unit": "1 Hour", "MeterRates": {"0": usd / 2}}
            )
        yield Unit("azure", "skus", region), skus
        yield Unit("azure", "prices", region), prices
    yield Unit("azure", "ratecard"), meters


def _fees():
    yield Unit("aws", "disk_prices"), [replies.aws_gp3(region, 0.08) for region in AWS]
    yield Unit("aws", "spot_advisor"), [replies.aws_advice("m5.large", "us-east-1", "5-10%")]
    for region in AWS:
        yield Unit("aws", "eks_prices", region), [replies.aws_cluster_fee(region, 0.1)]
    yield (
        Unit("gcp", "gke_skus"),
        [
            replies.gcp_sku(kind, f"{kind} Kubernetes Clusters", ["global"], usd, "h")
            for kind, usd in GKE_FEES.items()
        ],
    )
    yield (
        Unit("azure", "disk_prices"),
        [replies.azure_disk("P10 LRS Disk", region, 19.71) for region in AZURE],
    )
    yield (
        Unit("azure", "aks_prices"),
        [replies.azure_cluster_fee("Standard Uptime SLA", region, 0.1) for region in AZURE],
    )


def plain():
    """Its machines have Linux on-demand and spot prices only."""
    return dict([*_aws(), *_gcp(), *_azure(), *_fees()])


def add_plans(rows):
    """Gives one type of AWS and of Azure its Windows prices and commitments, and GCP's N2 its."""
    east, name = "us-east-1", "m5.large"
    linux = rows[Unit("aws", "prices", east)]
    linux[0] = replies.aws_reserved(linux[0], "standard", 1, "No Upfront", Hrs=0.06)
    linux[0] = replies.aws_reserved(linux[0], "standard", 3, "All Upfront", Hrs=0, Quantity=949)
    rows[Unit("aws", "windows_prices", east)] = [
        replies.aws_product(name, east, 0.188, "SKU-windows", **replies.WINDOWS)
    ]
    rows[Unit("aws", "windows_spot", east)] = [
        replies.aws_spot(name, f"{east}a", 0.13, "2026-01-02", "Windows")
    ]
    rows[Unit("aws", "savings_plans", east)] = [
        replies.aws_plan_rate(name, east, 0.071, "Compute", 1, "No Upfront"),
        replies.aws_plan_rate(name, east, 0.049, "Compute", 3, "No Upfront"),
        replies.aws_plan_rate(name, east, 0.044, "Compute", 3, "All Upfront"),
        replies.aws_plan_rate(name, east, 0.06, "EC2Instance", 1, "No Upfront"),
    ]
    rows[Unit("aws", "eks_prices", east)].append(replies.aws_auto_mode_fee(name, east, 0.01152))
    rows[Unit("azure", "reservations", "eastus")] = [
        replies.azure_reservation("Standard_D4s_v5", "eastus", 1038, "1 Year"),
        replies.azure_reservation("Standard_D4s_v5", "eastus", 1993, "3 Years"),
    ]
    for part, usd, unit in (("Cpu", 0.014225, "h"), ("Ram", 0.001907, "GiBy.h")):
        description = f"Commitment v1: N2 {part} in Americas for 3 Year"
        rows[Unit("gcp", "skus")].append(
            replies.gcp_sku(f"commit-{part}", description, ["us-east1"], usd, unit, "Commit3Yr")
        )
    return rows
