"""The two files that give GCP without an account. They tell of the same rows as the signed calls.

For a file that is no longer rebuilt: rows[Unit("gcp", "public_prices")] = pricing(rows, built_at).
"""

import re

import yaml

from catalog.pipeline.archive import archive
from catalog.pipeline.archive.records import Unit

HEADER = "NAME;CPUS;SHARED_CPU;MEMORY_GB;DEPRECATED;ZONE"
# By a SKU's usage type, the key of its price and the hours that this covers.
KEYS = {
    "OnDemand": ("hour", 1),
    "Preemptible": ("hour_spot", 1),
    "Commit1Yr": ("month_1y", 730),
    "Commit3Yr": ("month_3y", 730),
}


def _offered(rows):
    for row in rows[Unit("gcp", "machine_types")]:
        yield row["name"], row["guestCpus"], row["memoryMb"] / 1024, row["zone"].rpartition("-")[0]


def types(rows):
    lines = {
        f"{name};{cpus};False;{gib:.2f};;{region}" for name, cpus, gib, region in _offered(rows)
    }
    return "\n".join([HEADER, *sorted(lines), ""])


def _part_rates(rows):
    """By series, region and usage type: the rates of a core and a GiB."""
    rates = {}
    for sku in rows[Unit("gcp", "skus")]:
        if part := re.search(r"(\w+) (?:Instance )?(Core|Cpu|Ram) ", sku["description"]):
            price = sku["pricingInfo"][0]["pricingExpression"]["tieredRates"][-1]["unitPrice"]
            for region in sku["serviceRegions"]:
                key = part[1].lower(), region, sku["category"]["usageType"]
                usd = int(price["units"]) + price["nanos"] / 1e9
                rates.setdefault(key, {})["gib" if part[2] == "Ram" else "core"] = usd
    return rates


def pricing(rows, built_at=None, storage=None):
    rates, machines = _part_rates(rows), {}
    for name, cpus, gib, region in _offered(rows):
        costs = machines.setdefault(name, {"cpu": cpus, "ram": gib, "cost": {}})["cost"]
        for usage, (key, hours) in KEYS.items():
            if len(rate := rates.get((name.partition("-")[0], region, usage), ())) == 2:
                usd = cpus * rate["core"] + gib * rate["gib"]
                costs.setdefault(region, {})[key] = usd * hours
    return yaml.safe_dump(
        {
            "about": {"timestamp": int((built_at or archive.now()).timestamp())},
            "compute": {"instance": machines, "license": {}, "storage": storage or {}},
        }
    )
