"""When each managed Kubernetes starts to charge for extended support."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from typing import NamedTuple


class Support(NamedTuple):
    standard_until: Mapping[int, date]
    """By minor version. Earlier versions are past it too."""
    mark: str = ""
    """What the platform's own kubelets have in their version."""
    is_automatic: bool = True
    """A cluster that still runs such a version pays for it, as it would else have been upgraded."""


def _from_1_30(*days: str) -> dict[int, date]:
    return dict(enumerate(map(date.fromisoformat, days), 30))


# As of 2026-12-30: endoflife.date/amazon-eks, GKE's release schedule, and AKS's
# supported-kubernetes-versions.md.
SUPPORT = {
    "eks": Support(
        _from_1_30(
            *("2025-07-23", "2025-11-26", "2026-03-23", "2026-07-29"),
            *("2026-12-02", "2027-03-27", "2027-08-02"),
        ),
        mark="-eks-",
    ),
    "gke": Support(
        _from_1_30(
            *("2025-09-30", "2026-01-16", "2026-04-27", "2026-08-12"),
            *("2027-01-25", "2027-04-11", "2027-08-09"),
        ),
        mark="-gke.",
    ),
    "aks": Support(
        _from_1_30(
            *("2025-08-22", "2025-11-01", "2026-03-31", "2026-07-31"),
            *("2026-11-30", "2027-03-31", "2027-06-30", "2027-10-31"),
        ),
        is_automatic=False,
    ),
}
_MINOR = re.compile(r"v?1\.(\d{1,3})\b")


def past_standard_support(platform: str, kubelet_versions: Iterable[str], day: date) -> str | None:
    """The cluster's version, such as 1.31, if it is past it. The newest kubelet stands for it."""
    if not (support := SUPPORT.get(platform)):
        return None
    found = (_MINOR.match(each) for each in kubelet_versions if support.mark in each)
    minor = max((int(each[1]) for each in found if each), default=None)
    if minor is None:
        return None
    end = support.standard_until.get(max(minor, min(support.standard_until)))
    return f"1.{minor}" if end and end < day else None
