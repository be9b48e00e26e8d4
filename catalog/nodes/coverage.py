"""What a release may lack: a whole cloud, zones, or pod limits."""

from collections.abc import Iterable, Mapping
from typing import Any

from duckdb import DuckDBPyConnection

CLOUDS = ("aws", "azure", "gcp")
UNKNOWN_POD_LIMIT = "this release lacks the type's network interface limits, which set it on EKS"


def knows_aws_fact(connection: DuckDBPyConnection, column: str) -> bool:
    """Whether that column of instance_types has a value for some AWS type."""
    query = f"from instance_types where cloud = 'aws' and {column} is not null limit 1"
    return bool(connection.execute(query).fetchall())


def absent_clouds_hint(connection: DuckDBPyConnection, clouds: Iterable[str] = CLOUDS) -> str:
    """Says how to add those of `clouds` that the release lacks, after a space. May be empty."""
    present = connection.execute("select distinct cloud from instance_types").fetchall()
    absent = set(CLOUDS).intersection(clouds) - {cloud for (cloud,) in present}
    return "".join(
        f" This release has no {cloud} data. Add it with `catalog run --cloud {cloud}`, which "
        "needs no account."
        for cloud in sorted(absent)
    )


def regions_with_unknown_zones(connection: DuckDBPyConnection) -> set[tuple[str, str]]:
    """The cloud and name of each region that was read from public sources, which name no zones."""
    query = "select cloud, region from regions where not has_known_zones"
    return set(connection.execute(query).fetchall())


def cloud_of_type(name: str) -> str:
    """Goes by the form of the name alone: m5.large, Standard_D4s_v5 or n2-standard-4."""
    return "aws" if "." in name else "gcp" if "-" in name and "_" not in name else "azure"


def lacks_pod_limit(machine: Mapping[str, Any], profile: Mapping[str, Any]) -> bool:
    """EKS derives a node's pod limit from its network interfaces, which public sources may lack."""
    limits = machine["max_enis"], machine["ipv4_per_eni"]
    return profile["pod_addressing"] != "none" and None in limits
