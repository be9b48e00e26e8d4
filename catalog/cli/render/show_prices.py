"""The tables of prices that `catalog show` prints."""

from collections.abc import Iterator
from decimal import Decimal

from catalog.cli.render.text_table import TextRow, figure, money, percent, text_table
from catalog.common.wording import counted, staleness
from catalog.nodes.prices import PriceList, PricingPlan, RegionPrice
from catalog.nodes.pricing import ON_DEMAND


def lines(prices: PriceList, profile: str) -> Iterator[str]:
    if not prices.regions:
        yield "\nNo region of this release offers it."
        return
    yield "\nPrices in US dollars"
    yield text_table([_region_row(price, prices.pricing, profile) for price in prices.regions])
    yield "Spot is the price in the region's cheapest zone."
    if prices.regions_left_out:
        more = counted(prices.regions_left_out, "more region")
        yield f"It is offered in {more}, none of them cheaper. --region all lists them."
    if len(prices.pricing_plans) > 1:
        region = prices.regions[0].region
        yield f"\nPlans in {region}, in US dollars. Rates include what is paid up front."
        yield text_table(list(map(_plan_row, prices.pricing_plans)))


def _region_row(price: RegionPrice, pricing: str, profile: str) -> TextRow:
    name = "on demand" if pricing == ON_DEMAND else pricing.partition(":")[0]
    hourly = {
        "on demand": price.on_demand_usd_per_hour,
        "spot": price.spot_usd_per_hour,
        name: price.usd_per_hour or price.effective_usd_per_hour,
    }
    return {
        "region": price.region,
        **{f"{basis},\nan hour": _rounded(usd, 9) for basis, usd in hourly.items()},
        f"{name}, per\nallocatable\ncore an hour": figure(price.usd_per_core_hour, 5),
        f"{name}, per\nallocatable\nGiB an hour": figure(price.usd_per_gib_hour, 5),
        f"{name}, per\nunit of CPU\nwork an hour": figure(price.usd_per_cpu_work_hour, 5),
        "notes": _remark(price, pricing, profile),
    }


def _remark(price: RegionPrice, pricing: str, profile: str) -> str:
    remarks = [price.unpriced_reason]
    if price.fee_usd_per_hour is None:
        remarks.append(f"no {profile} fee is listed, so it may not run this type")
    elif price.fee_usd_per_hour:
        remarks.append(f"with the {profile} fee of {price.fee_usd_per_hour:.6g}")
    if pricing != ON_DEMAND and price.effective_usd_per_hour is None and not price.unpriced_reason:
        remarks.append(f"not sold under {pricing}")
    elif pricing in ("1yr", "3yr"):
        remarks.append(price.plan)
    return "; ".join(filter(None, [*remarks, staleness(price.price_age_days)]))


def _plan_row(plan: PricingPlan) -> TextRow:
    return {
        "plan, as --pricing takes it": plan.pricing,
        "an hour": figure(plan.usd_per_hour, 6),
        "a month": money(plan.usd_per_month),
        "paid\nup front": money(plan.upfront_usd),
        "saving\nover on\ndemand": percent(plan.saving),
        "uptime\nto break\neven": percent(plan.break_even),
        "with\nWindows,\nan hour": figure(plan.windows_usd_per_hour, 6),
        "notes": staleness(plan.price_age_days),
    }


def _rounded(usd: float | None, places: int) -> Decimal | None:
    return None if usd is None else Decimal(f"{usd:.{places}f}")
