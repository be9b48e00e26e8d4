"""What a node costs: in some regions, and under each pricing plan in the first of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from catalog.common.database import literal, records
from catalog.common.errors import InputError
from catalog.common.records import NOT_IN_RECORD, Record
from catalog.nodes import places
from catalog.nodes.lookup import Row, suggestions
from catalog.nodes.pricing import HOURS_A_MONTH, ON_DEMAND, SPOT, checked
from catalog.nodes.second_hand import note_second_hand, note_withheld_prices
from catalog.releases.ages import note_stale_prices

REGIONS_SHOWN = 5
KIB_PER_GIB = 2**20
RATE_FIELDS = ("plan", "term_years", "payment", "effective_usd_per_hour", "upfront_usd")


@dataclass(frozen=True)
class RegionPrice(Record):
    """A node's price in one region, under the pricing that was asked for."""

    region: str
    plan: str | None
    term_years: int | None
    payment: str | None
    effective_usd_per_hour: float | None
    upfront_usd: float | None
    fee_usd_per_hour: float | None
    """What the platform adds for each node. None where it charges a fee that is not listed."""
    usd_per_hour: float | None
    """With that fee, as are the figures below."""
    is_stale: bool
    price_age_days: float | None
    """For a stale price, the time since its source last stated it."""
    usd_per_cpu_work_hour: float | None
    """For the work of one vCPU of an m6i. None where the type has no score."""
    on_demand_usd_per_hour: float | None = field(metadata=NOT_IN_RECORD)
    spot_usd_per_hour: float | None = field(metadata=NOT_IN_RECORD)
    usd_per_core_hour: float | None = field(metadata=NOT_IN_RECORD)
    usd_per_gib_hour: float | None = field(metadata=NOT_IN_RECORD)
    unpriced_reason: str | None = field(metadata=NOT_IN_RECORD)


@dataclass(frozen=True)
class PricingPlan:
    """One way to pay for a node in a region. Its rates include the platform's fee."""

    pricing: str
    usd_per_hour: float | None
    usd_per_month: float | None
    upfront_usd: float | None
    saving: float | None
    """As a share of the on-demand price."""
    break_even: float | None
    """The share of the time that the node must run for a commitment to pay."""
    windows_usd_per_hour: float | None
    price_age_days: float | None


@dataclass(frozen=True)
class PriceList:
    pricing: str
    regions: tuple[RegionPrice, ...]
    regions_left_out: int
    pricing_plans: tuple[PricingPlan, ...]
    """Of the first region."""


def price_list(
    connection: DuckDBPyConnection, node: Row, regions: Sequence[str], pricing: str
) -> PriceList:
    """In those regions. Without any, in the cloud's default region and the cheapest few.

    `node` has the columns of `nodes` and of `instance_types`.
    """
    pricing = checked(connection, pricing)
    offered = {each.region: each for each in _offered(connection, node, pricing)}
    wanted = places.region_codes(connection, node["cloud"], regions)
    wanted = list(offered) if "all" in wanted else wanted or list(offered)[:REGIONS_SHOWN]
    for name in wanted:
        if name not in offered:
            hint = suggestions(name, offered) or " `region=all` lists where it is offered."
            if places.is_known(connection, name):
                raise InputError(f"{node['instance_type']} is not offered in {name[:60]}.{hint}")
            raise InputError(f"`region=`: this release has no region {name[:60]!r}.{hint}")
    shown = tuple(offered[name] for name in wanted)
    note_second_hand(connection, ((node["cloud"], name) for name in wanted))
    note_withheld_prices(connection, node["instance_type"], wanted)
    plans = _pricing_plans(connection, node, shown[0]) if shown else ()
    ages = [each.price_age_days for each in shown] + [each.price_age_days for each in plans]
    note_stale_prices(ages)
    return PriceList(pricing, shown, 0 if regions else len(offered) - len(shown), plans)


def _of_type(node: Row) -> str:
    return f"cloud = {literal(node['cloud'])} and instance_type = {literal(node['instance_type'])}"


def _offered(connection: DuckDBPyConnection, node: Row, pricing: str) -> list[RegionPrice]:
    """The cloud's default region comes first, and then the others by price."""
    listed = records(
        connection.execute(f"""
            select
                region,
                if(has_expired(expires_at), null, on_demand_usd_per_hour::double) as on_demand,
                if(has_expired(spot_expires_at), null, spot_usd_per_hour::double) as spot,
                stale_age_days(stated_at, stale_at) as on_demand_age_days,
                stale_age_days(spot_stated_at, spot_stale_at) as spot_age_days,
                if(has_expired(expires_at), expiry_reason(stated_at), unpriced_reason)
                    as on_demand_reason,
                case
                    when has_expired(spot_expires_at) then expiry_reason(spot_stated_at)
                    else spot_unpriced_reason
                end as spot_reason,
                coalesce(region = fit_default_region(cloud), false) as is_default
            from prices where {_of_type(node)}""")
    )
    default = {row["region"] for row in listed if row["is_default"]}
    rates = _rates(connection, node, pricing, listed)
    fees = dict(
        connection.execute(
            "select region, fee_usd_per_hour from node_prices "
            f"where {_of_type(node)} and profile = {literal(node['profile'])}"
        ).fetchall()
    )
    offered = [
        _region_price(node, row, rates.get(row["region"], {}), fees.get(row["region"], 0))
        for row in listed
    ]

    def order(price: RegionPrice) -> tuple[bool, float, str]:
        usd = float("inf") if price.usd_per_hour is None else price.usd_per_hour
        return price.region not in default, usd, price.region

    return sorted(offered, key=order)


def _rates(
    connection: DuckDBPyConnection, node: Row, pricing: str, listed: Sequence[Row]
) -> dict[str, Row]:
    """On demand and spot come from `prices`, which has the user's own machines too."""
    if pricing not in (ON_DEMAND, SPOT):
        query = f"""
            select *, stale_age_days(stated_at, stale_at) as age_days
            from rates_for({literal(pricing)}) where {_of_type(node)}"""
        return {row["region"]: row for row in records(connection.execute(query))}
    plan = pricing.replace("-", "_")
    return {
        row["region"]: {
            "plan": plan,
            "effective_usd_per_hour": row[plan],
            "age_days": row[f"{plan}_age_days"],
        }
        for row in listed
    }


def _with_fee(usd: float | None, fee: float | None) -> float | None:
    return None if usd is None or fee is None else usd + fee


def _region_price(node: Row, listed: Row, rate: Row, fee: float | None) -> RegionPrice:
    terms: Row = {name: rate.get(name) for name in RATE_FIELDS}
    usd = _with_fee(terms["effective_usd_per_hour"], fee)
    age_days = None if usd is None else rate["age_days"]
    reason = listed["on_demand_reason"]
    if terms["plan"] == "spot" and listed["spot_reason"]:
        reason = f"for spot, {listed['spot_reason']}"

    def per(amount: float) -> float | None:
        return usd / amount if usd is not None and amount else None

    return RegionPrice(
        listed["region"],
        **terms,
        fee_usd_per_hour=fee,
        usd_per_hour=usd,
        is_stale=age_days is not None,
        price_age_days=age_days,
        usd_per_cpu_work_hour=per(node["vcpus"] * (node["cpu_score"] or 0)),
        on_demand_usd_per_hour=_with_fee(listed["on_demand"], fee or 0),
        spot_usd_per_hour=_with_fee(listed["spot"], fee or 0),
        usd_per_core_hour=per(node["allocatable_cpu_millicores"] / 1000),
        usd_per_gib_hour=per((node["allocatable_memory_kib"] or 0) / KIB_PER_GIB),
        unpriced_reason=reason,
    )


def _pricing_plans(
    connection: DuckDBPyConnection, node: Row, price: RegionPrice
) -> tuple[PricingPlan, ...]:
    if (fee := price.fee_usd_per_hour) is None:
        return ()
    rates = connection.execute(f"""
        select
            concat_ws(':', plan, term_years, payment) as pricing,
            term_years is not null as is_commitment,
            min(effective_usd_per_hour) filter (os = 'linux') as linux,
            min(upfront_usd) filter (os = 'linux') as upfront,
            min(effective_usd_per_hour) filter (os = 'windows') as windows,
            max(stale_age_days(stated_at, stale_at)) as age_days
        from rates
        where {_of_type(node)} and region = {literal(price.region)} and not has_expired(expires_at)
        group by plan, term_years, payment
        order by plan != 'on_demand', term_years nulls first, plan, linux desc, payment""")
    return tuple(_pricing_plan(rate, fee, price.on_demand_usd_per_hour) for rate in records(rates))


def _pricing_plan(rate: Row, fee: float, on_demand: float | None) -> PricingPlan:
    """A node's fee is paid only while it runs, so it moves the saving and not the break-even."""
    usd = _with_fee(rate["linux"], fee)
    saving = break_even = None
    if usd and on_demand and on_demand > fee and rate["pricing"] != "on_demand":
        saving = 1 - usd / on_demand
        if rate["is_commitment"]:
            break_even = rate["linux"] / (on_demand - fee)
    return PricingPlan(
        pricing=rate["pricing"].replace("on_demand", ON_DEMAND),
        usd_per_hour=usd,
        usd_per_month=usd and usd * HOURS_A_MONTH,
        upfront_usd=rate["upfront"] or None,
        saving=saving,
        break_even=break_even,
        # EKS Auto Mode, the only platform with a fee, does not run Windows.
        windows_usd_per_hour=None if fee else rate["windows"],
        price_age_days=rate["age_days"],
    )
