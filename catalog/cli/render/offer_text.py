"""What `fit` and `plan` both print about a node type and its price."""

from catalog.cli.render.text_table import short_figure
from catalog.nodes.lookup import Row
from catalog.nodes.pricing import HOURS_A_MONTH
from catalog.planning.model import Offer
from catalog.planning.offers.node_filter import NodeFilter
from catalog.planning.summaries import caveats

VCPUS, MEMORY = "vCPUs", "memory\nGiB"


def size_columns(offer: Offer) -> Row:
    return {
        VCPUS: offer.vcpus,
        MEMORY: short_figure(round(offer.memory_mib / 1024, 1)),
        "GPUs": short_figure(offer.gpus or None),
        "GPU\nmodel": offer.gpu_model,
    }


def notes_cell(offer: Offer, *more: str | None) -> str:
    notes = [
        "arm64" if offer.architecture == "arm64" else None,
        offer.pricing_plan if offer.term_years else None,
        *caveats(offer),
        *more,
    ]
    return ", ".join(filter(None, notes))


def describe_pricing(node_filter: NodeFilter, spot_zones: str) -> str:
    pricing = node_filter.pricing
    if pricing in ("1yr", "3yr"):
        basis = f"each type's cheapest {pricing[0]}-year commitment with nothing up front"
    elif pricing:
        basis = f"those of the plan {pricing}"
    else:
        basis = f"spot, in {spot_zones}" if node_filter.spot else "on demand"
    return f"Prices are {basis}, in US dollars, for {HOURS_A_MONTH} hours a month."
