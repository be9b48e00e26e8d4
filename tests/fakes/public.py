"""The fake clouds' public sources. They tell of the same rows as the signed calls do."""

import csv
import gzip
import io
import json
import re

from catalog.pipeline.archive.records import Unit
from tests.fakes import gcp_public
from tools import replies

GLOBAL_FILES = {
    "/locations.json": Unit("aws", "public_regions"),
    "/spot.json": Unit("aws", "public_spot"),
    "/index.csv": Unit("aws", "public_hardware"),
    "/instance-info.jsonl": Unit("aws", "public_instance_info"),
    "/ebs.json": Unit("aws", "public_disk_prices"),
    "/machinetyperegion.csv": Unit("gcp", "public_types"),  # The listing of regions reads it too.
    "/pricing.yml": Unit("gcp", "public_prices"),
    "/calculator/": Unit("azure", "calculator"),
}
FEEDS = {
    "ondemand": "public_prices",
    "reserved": "public_reserved",
    "plan-ec2": "public_savings_plans",
}


def unit_of(path, query):
    """None for a call that is not to one of the public files."""
    if "armSkuName" in query.get("$filter", ""):
        return Unit("azure", "public_regions")
    if place := re.search(r"/Place \((.+?)\)/", path):
        return Unit("aws", next(name for word, name in FEEDS.items() if word in path), place[1])
    return next((unit for ending, unit in GLOBAL_FILES.items() if path.endswith(ending)), None)


def reply(rows, unit, path):
    """None where there is nothing to list. A test may give a unit's whole body in `rows`."""
    if unit in rows:
        return rows[unit]
    match unit.cloud, unit.source:
        case "aws", "public_regions":
            return json.dumps(
                {_name(region): _location(region) for region in _regions(rows, "aws")}
            )
        case "aws", "public_prices":
            return _feed({unit.region: list(_on_demand(rows, unit.region, path))})
        case "aws", "public_reserved":
            return _feed({unit.region: list(_reserved(rows, unit.region, path))})
        case "aws", "public_savings_plans":
            return _feed({unit.region: list(_plans(rows, unit.region, path))})
        case "aws", "public_disk_prices":
            return _disks(rows)
        case "aws", "public_spot":
            return _spot(rows)
        case "aws", "public_instance_info":
            return _instance_info(rows)
        case "aws", "public_hardware":
            return _bulk_file(rows)
        case "gcp", "public_types":
            return gcp_public.types(rows)
        case "gcp", "public_prices":
            return gcp_public.pricing(rows)
        case "azure", "public_regions":
            places = [{"armRegionName": region} for region in _regions(rows, "azure")]
            return replies.page("azure", "prices", places)
        case _:
            return _calculator(rows)


def _regions(rows, cloud):
    return [unit.region for unit in rows if unit[:2] == (cloud, "prices")]


def _name(region):
    return f"Place ({region})"


def _location(region):
    return {"name": _name(region), "code": region, "type": "AWS Region"}


def _feed(by_region):
    """Gzipped without the header that says so, as the real ones can be."""
    if not any(by_region.values()):
        return None
    regions = {
        _name(region): {row.get("label", str(number)): row for number, row in enumerate(listed)}
        for region, listed in by_region.items()
    }
    return gzip.compress(
        json.dumps({"manifest": {"currencyCode": "USD"}, "regions": regions}).encode()
    )


def _usd(term):
    return {each["unit"]: each["pricePerUnit"]["USD"] for each in term["priceDimensions"].values()}


def _listed(product):
    ((usd,),) = (_usd(term).values() for term in product["terms"]["OnDemand"].values())
    return {"price": usd, "rateCode": f"{product['product']['sku']}.T.D"}


def _products(rows, region, path):
    source = "windows_prices" if "/Windows/" in path else "prices"
    for product in rows.get(Unit("aws", source, region), []):
        yield product["product"]["attributes"]["instanceType"], product


def _on_demand(rows, region, path):
    shapes = {shape["instanceType"]: shape for shape in rows[Unit("aws", "instance_types")]}
    for name, product in _products(rows, region, path):
        if name in shapes and "previousgen" not in path:
            yield _listed(product) | {
                "Instance Type": name,
                "vCPU": str(shapes[name]["vCpuInfo"]["defaultVCpus"]),
                "Memory": f"{shapes[name]['memoryInfo']['sizeInMiB'] / 1024:,g} GiB",
                "Storage": "EBS only",
                "Instance Family": "General purpose",
            }


def _reserved(rows, region, path):
    kind = "convertible" if "convertible" in path else "standard"
    for name, product in _products(rows, region, path):
        for term in product["terms"].get("Reserved", {}).values():
            about, usd = term["termAttributes"], _usd(term)
            asked = f"/{about['LeaseContractLength'][0]} year/{about['PurchaseOption']}/"
            if about["OfferingClass"] == kind and asked in path:
                yield {
                    "Instance Type": name,
                    "price": usd["Hrs"],
                    "riupfront:PricePerUnit": usd.get("Quantity", "0"),
                }


def _plans(rows, region, path):
    for rate in rows.get(Unit("aws", "savings_plans", region), []):
        plan = rate["savingsPlanOffering"]
        asked = f"/{plan['durationSeconds'] // 31536000} year/{plan['paymentOption']}/"
        if plan["planType"] == "Compute" and asked in path and "/Linux/" in path:
            yield {"ec2:InstanceType": rate["usageType"].partition(":")[2], "price": rate["rate"]}


def _disks(rows):
    return _feed(
        {
            product["product"]["attributes"]["regionCode"]: [
                _listed(product) | {"label": "Storage General Purpose gp3 GB Mo"}
            ]
            for product in rows[Unit("aws", "disk_prices")]
        }
    )


def _spot(rows):
    def sizes(region):
        cheapest = {}
        for source, column in (("spot", "linux"), ("windows_spot", "mswin")):
            listed = rows.get(Unit("aws", source, region), [])
            for row in sorted(listed, key=lambda row: -float(row["spotPrice"])):
                columns = cheapest.setdefault(row["instanceType"], {"mswin": "N/A*"})
                columns[column] = row["spotPrice"]
        for name, columns in cheapest.items():
            cells = [{"name": key, "prices": {"USD": usd}} for key, usd in columns.items()]
            yield {"size": name, "valueColumns": cells}

    regions = [
        {"region": region, "instanceTypes": [{"sizes": list(sizes(region))}]}
        for region in _regions(rows, "aws")
    ]
    return json.dumps({"config": {"regions": regions}})


def _instance_info(rows):
    """The types of limits.go. A test that wants them to differ gives the whole body."""
    return "".join(
        json.dumps(
            {
                "instanceType": row["name"],
                "defaultMaxENIs": row["Interface"],
                "ipv4AddressesPerInterface": row["IPv4PerInterface"],
            }
        )
        + "\n"
        for row in rows[Unit("aws", "eni_limits")]
    )


def _bulk_file(rows):
    text = io.StringIO()
    lines = csv.writer(text)
    lines.writerow(["FormatVersion", "v1.0"])
    lines.writerow(["SKU", "Product Family", "Instance Type", "Physical Processor", "GPU"])
    for shape in rows[Unit("aws", "instance_types")]:
        lines.writerow(["", "Compute Instance", shape["instanceType"], "Intel Xeon Family", ""])
    return text.getvalue()


def _calculator(rows):
    offers = {}
    for unit, sizes in rows.items():
        for size in sizes if unit[:2] == ("azure", "skus") else ():
            shape = {each["name"]: each["value"] for each in size["capabilities"]}
            slug = size["name"].removeprefix("Standard_").replace("_", "").lower()
            offer = {"cores": int(shape["vCPUs"]), "ram": float(shape["MemoryGB"])}
            offers[f"linux-{slug}-standard"] = offer
    return json.dumps({"offers": offers})
