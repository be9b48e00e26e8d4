"""What the user must buy for the pools to cost what `pricing` says."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from catalog.common.wording import counted, dollars
from catalog.nodes.pricing import HOURS_A_MONTH
from catalog.planning.bill.prices import Prices
from catalog.planning.model import Offer, Pool

BY_SPEND = ("savings_plan_compute", "flexible_commitment")
BY_SPEND_ON_A_FAMILY = "savings_plan_family"
BY_RESOURCES = "committed_use"
PAYMENTS = {
    "no_upfront": "with nothing up front",
    "partial_upfront": "paid partly up front",
    "all_upfront": "paid all up front",
}


def commitment_steps(pools: Sequence[Pool], prices: Prices) -> list[str]:
    """One step, or none if no pool is priced under a commitment."""
    committed = [pool for pool in pools if pool.offer.term_years]
    if not committed:
        return []
    purchases = defaultdict[tuple[str | None, str | None], list[Pool]](list)
    for pool in committed:
        plan = pool.offer.pricing_plan
        purchases[plan, None if plan in BY_SPEND else pool.offer.family].append(pool)
    listed = "; ".join(_purchase(each, prices) for each in purchases.values())
    return [
        f"Buy the commitment that the price assumes. {listed}. {_until_then(committed, prices)}"
    ]


def _purchase(pools: Sequence[Pool], prices: Prices) -> str:
    offer = pools[0].offer
    spend = sum(_machine_usd_per_hour(pool.offer) * pool.nodes for pool in pools)
    hourly = f"${spend:,.3f} an hour"
    if offer.pricing_plan in BY_SPEND:
        what = hourly
    elif offer.pricing_plan == BY_SPEND_ON_A_FAMILY:
        what = f"{hourly} on {offer.family} in {offer.region}"
    elif offer.pricing_plan == BY_RESOURCES:
        what = f"{', '.join(_resources(pools))} of {offer.family} in {offer.region} ({hourly})"
    else:
        nodes = Counter[str]()
        for pool in pools:
            nodes[pool.offer.instance_type] += pool.nodes
        types = ", ".join(f"{count} × {name}" for name, count in nodes.items())
        what = f"{types} in {offer.region} ({hourly})"
    terms = filter(
        None, [counted(offer.term_years or 0, "year"), PAYMENTS.get(offer.payment or "")]
    )
    return f"{prices.pricing_plan_name(offer)}: {what}, for {', '.join(terms)}"


def _resources(pools: Sequence[Pool]) -> Iterator[str]:
    yield counted(sum(pool.offer.vcpus * pool.nodes for pool in pools), "vCPU")
    yield f"{sum(pool.offer.memory_mib * pool.nodes for pool in pools) / 1024:,.10g} GiB of memory"
    if gpus := sum((pool.offer.gpus or 0) * pool.nodes for pool in pools):
        yield counted(gpus, "GPU")
    if local := sum((pool.offer.local_disk_gib or 0) * pool.nodes for pool in pools):
        yield f"{local:,.10g} GiB of local SSD"


def _machine_usd_per_hour(offer: Offer) -> Decimal:
    """No commitment covers the platform's fee for the node."""
    return (offer.usd_per_hour or Decimal()) - (offer.fee_usd_per_hour or 0)


def _until_then(pools: Sequence[Pool], prices: Prices) -> str:
    on_demand = Decimal()
    for pool in pools:
        if (hourly := prices.on_demand_usd_per_hour(pool.offer)) is None:
            return "Until then, the machines are billed on demand."
        on_demand += (hourly + (pool.offer.fee_usd_per_hour or 0)) * pool.nodes
    priced = sum(pool.offer.usd_per_month * pool.nodes for pool in pools)
    return (
        f"Until then, the machines cost {dollars(float(on_demand * HOURS_A_MONTH))} a month, "
        f"not {dollars(priced)}."
    )
