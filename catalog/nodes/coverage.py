"""What a release may lack: a whole cloud, zones, or pod limits."""

from collections.abc import Iterable, Mapping
from typing import Any

from duckdb import DuckDBPyConnection

HOW_TO_ADD = {
    "aws": "Add it with `catalog run --cloud aws`, which needs no account.",
    "azure": "Add it with `catalog run --cloud azure`, which needs no account.",
    "gcp": (
        "Google publishes no prices without an account. To add it, sign in with "
        "`gcloud auth application-default login` and run `catalog run --cloud gcp`."
    ),
}
UNKNOWN_POD_LIMIT = "this release lacks the type's network interface limits, which set it on EKS"


def knows_aws_fact(connection: DuckDBPyConnection, column: str) -> bool:
    """Whether that column of instance_types has a value for some AWS type."""
    query = f"from instance_types where cloud = 'aws' and {column} is not null limit 1"
    return bool(connection.execute(query).fetchall())


def absent_clouds_hint(connection: DuckDBPyConnection, clouds: Iterable[str] = HOW_TO_ADD) -> str:
    """Says how to add those of `clouds` that the release lacks, after a space. May be empty."""
    present = connection.execute("select distinct cloud from instance_types").fetchall()
    absent = HOW_TO_ADD.keys() & set(clouds) - {cloud for (cloud,) in present}
    return "".join(f" This release has no {c} data. {HOW_TO_ADD[c]}" for c in sorted(absent))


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
