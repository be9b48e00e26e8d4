"""What `fit` and `plan` both print about a node type and its price."""

from collections.abc import Iterable, Iterator

from catalog.cli.render.text_table import short_figure
from catalog.nodes.lookup import Row
from catalog.nodes.pricing import HOURS_A_MONTH
from catalog.planning.offers.node_filter import NodeFilter

VCPUS, MEMORY = "vCPUs", "memory\nGiB"


def size_columns(offer: Row) -> Row:
    return {
        VCPUS: offer["vcpus"],
        MEMORY: short_figure(round(offer["memory_mib"] / 1024, 1)),
        "GPUs": short_figure(offer["gpus"] or None),
        "GPU\nmodel": offer["gpu_model"],
    }


def caveats(offer: Row) -> list[str]:
    """What a buyer must know about a type before choosing it."""
    flags = {
        "burstable": offer["is_burstable"],
        "retired" if offer.get("is_retired") else "deprecated": offer["is_deprecated"],
        "unsupported": offer["unsupported_reason"],
        "unpriced": offer["unpriced_reason"],
        "stale price": offer["is_stale"],
        "unknown architecture": offer["architecture"] is None,
        "unconfirmed profile": not offer["is_confirmed"],
    }
    return [name for name, is_set in flags.items() if is_set]


def notes_cell(offer: Row, *more: str | None) -> str:
    notes = [
        "arm64" if offer["architecture"] == "arm64" else None,
        offer["plan"] if offer.get("term_years") else None,
        *caveats(offer),
        *more,
    ]
    return ", ".join(filter(None, notes))


def describe_pricing(node_filter: NodeFilter) -> str:
    pricing = node_filter.pricing
    if pricing in ("1yr", "3yr"):
        basis = f"each type's cheapest {pricing[0]}-year commitment with nothing up front"
    elif pricing:
        basis = f"those of the plan {pricing}"
    else:
        basis = "spot, in each region's cheapest zone" if node_filter.spot else "on demand"
    return f"Prices are {basis}, in US dollars, for {HOURS_A_MONTH} hours a month."


def missing_fee_remarks(offers: Iterable[Row]) -> Iterator[str]:
    if any(o["profile"] == "eks-auto" and o.get("fee_usd_per_hour") is None for o in offers):
        yield "This release lacks EKS Auto Mode's fee for some types, so their price leaves it out."
