"""Ways for a provider to change overnight."""

from catalog.pipeline.archive.records import Unit


def rows(clouds, unit):
    return clouds.rows[Unit(*unit.split("/"))]


def scale_azure(clouds, region, factor, name=None, spot=False):
    for row in rows(clouds, f"azure/prices/{region}"):
        if name in (None, row["armSkuName"]) and row["skuName"].endswith(" Spot") == spot:
            row["retailPrice"] = round(row["retailPrice"] * factor, 6)


def retire_azure(clouds, name):
    for unit, found in clouds.rows.items():
        if unit[:2] == ("azure", "skus"):
            found[:] = [row for row in found if row["name"] != name]


def set_azure(clouds, name, usd, regions=("eastus", "westeurope")):
    """Every rate of the size, as a placeholder is listed."""
    for region in regions:
        for row in clouds.rows.get(Unit("azure", "prices", region), ()):
            if row["armSkuName"] == name:
                row["retailPrice"] = usd


def drop(clouds, unit, text):
    """Leaves out the rows that hold the text."""
    rows(clouds, unit)[:] = [row for row in rows(clouds, unit) if text not in str(row)]


def aws_type(clouds, name):
    (row,) = (row for row in rows(clouds, "aws/instance_types") if row["instanceType"] == name)
    return row


def scale_gcp(clouds, factor):
    for row in rows(clouds, "gcp/skus"):
        price = row["pricingInfo"][0]["pricingExpression"]["tieredRates"][-1]["unitPrice"]
        price["nanos"] = round(price["nanos"] * factor)
