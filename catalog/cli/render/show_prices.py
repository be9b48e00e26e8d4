"""What `catalog show` says a node costs: in some regions, and under each plan in one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from duckdb import DuckDBPyConnection

from catalog.cli.render.text_table import figure, money, percent, text_table
from catalog.common.database import literal, records
from catalog.common.errors import InputError
from catalog.common.wording import counted
from catalog.nodes.lookup import Row, suggestions
from catalog.nodes.pricing import HOURS_A_MONTH, ON_DEMAND, SPOT, has_plans

REGIONS_SHOWN = 5
KIB_PER_GIB = 2**20
RATE_FIELDS = ("plan", "term_years", "payment", "effective_usd_per_hour", "upfront_usd")


@dataclass(frozen=True)
class RegionPrice:
    region: str
    on_demand: float | None
    spot: float | None
    unpriced_reason: str | None
    is_stale: bool
    rate: Row
    """RATE_FIELDS under the pricing that was asked for."""
    fee: float | None
    """What the platform adds for each node. None where it charges a fee that is not listed."""

    def with_fee(self, usd: float | None) -> float | None:
        return None if usd is None or self.fee is None else usd + self.fee


class NodePrices:
    """A node's prices in the regions that were asked for, or else in a few."""

    def __init__(
        self, connection: DuckDBPyConnection, node: Row, regions: Sequence[str], pricing: str
    ) -> None:
        self._connection, self._node, self._pricing = connection, node, pricing
        self._has_plans = has_plans(connection)
        self._of_type = (
            f"cloud = {literal(node['cloud'])} and instance_type = {literal(node['instance_type'])}"
        )
        offered = {each.region: each for each in self._offered()}
        wanted = [name.strip().lower() for name in regions] or list(offered)[:REGIONS_SHOWN]
        wanted = list(offered) if "all" in wanted else wanted
        for name in wanted:
            if name not in offered:
                hint = suggestions(name, offered) or " `--region all` lists where it is."
                raise InputError(f"{node['instance_type']} is not offered in {name[:60]}.{hint}")
        self._shown = [offered[name] for name in wanted]
        self._left_out = 0 if regions else len(offered) - len(wanted)

    def _rows(self, query: str) -> list[Row]:
        return records(self._connection.execute(query))

    def _offered(self) -> list[RegionPrice]:
        """The cloud's default region comes first, and then the others by price."""
        listed = self._rows(f"""
            select
                region, on_demand_usd_per_hour::double as on_demand,
                spot_usd_per_hour::double as spot, unpriced_reason, is_stale,
                coalesce(region = fit_default_region(cloud), false) as is_default
            from prices where {self._of_type}""")
        default = {row["region"] for row in listed if row.pop("is_default")}
        rates, fees = self._rates(listed), self._fees()
        offered = []
        for row in listed:
            rate = rates.get(row["region"], {})
            row["is_stale"] = rate.get("is_stale", row["is_stale"])
            fields = {name: rate.get(name) for name in RATE_FIELDS}
            offered.append(RegionPrice(**row, rate=fields, fee=fees.get(row["region"], 0)))

        def order(price: RegionPrice) -> tuple[bool, float, str]:
            usd = price.with_fee(price.rate["effective_usd_per_hour"])
            return price.region not in default, float("inf") if usd is None else usd, price.region

        return sorted(offered, key=order)

    def _rates(self, listed: Sequence[Row]) -> dict[str, Row]:
        """On demand and spot come from `prices`, which every release and user's machine has."""
        if self._pricing not in (ON_DEMAND, SPOT):
            rows = self._rows(f"from rates_for({literal(self._pricing)}) where {self._of_type}")
            return {row["region"]: row for row in rows}
        plan = self._pricing.replace("-", "_")
        return {
            row["region"]: {"plan": plan, "effective_usd_per_hour": row[plan]} for row in listed
        }

    def _fees(self) -> dict[str, float | None]:
        if not self._has_plans:
            return {}
        of_node = f"{self._of_type} and profile = {literal(self._node['profile'])}"
        query = f"select region, fee_usd_per_hour from node_prices where {of_node}"
        return dict(self._connection.execute(query).fetchall())

    def as_records(self) -> list[Row]:
        return [
            {"region": each.region, **each.rate, "fee_usd_per_hour": each.fee}
            | {"usd_per_hour": each.with_fee(each.rate["effective_usd_per_hour"])}
            | {"is_stale": each.is_stale}
            for each in self._shown
        ]

    def lines(self) -> Iterator[str]:
        if not self._shown:
            yield "\nNo region of this release offers it."
            return
        yield from self._regions()
        if self._has_plans:
            yield from self._plans(self._shown[0])

    def _regions(self) -> Iterator[str]:
        yield "\nPrices in US dollars"
        yield text_table(list(map(self._region_row, self._shown)))
        yield "Spot is the price in the region's cheapest zone."
        if self._left_out:
            more = counted(self._left_out, "more region")
            yield f"It is offered in {more}, none of them cheaper. --region all lists them."

    def _region_row(self, price: RegionPrice) -> Row:
        name = "on demand" if self._pricing == ON_DEMAND else self._pricing.partition(":")[0]
        rate = price.rate["effective_usd_per_hour"]
        hourly = {"on demand": price.on_demand, "spot": price.spot, name: rate}
        allocatable = {
            "core": self._node["allocatable_cpu_millicores"] / 1000,
            "GiB": (self._node["allocatable_memory_kib"] or 0) / KIB_PER_GIB,
        }
        row: Row = {"region": price.region}
        for basis, listed in hourly.items():
            row[f"{basis},\nan hour"] = _rounded(price.with_fee(listed) or listed, 9)
        usd = price.with_fee(rate)
        for unit, amount in allocatable.items():
            share = usd / amount if usd is not None and amount else None
            row[f"{name}, per\nallocatable\n{unit} an hour"] = figure(share, 5)
        return row | {"notes": self._remark(price)}

    def _remark(self, price: RegionPrice) -> str:
        remarks = [price.unpriced_reason]
        if price.fee is None:
            remarks.append(f"no {self._node['profile']} fee is listed, so it may not run this type")
        elif price.fee:
            remarks.append(f"with the {self._node['profile']} fee of {price.fee:.6g}")
        if self._pricing != ON_DEMAND and price.rate["effective_usd_per_hour"] is None:
            remarks.append(f"not sold under {self._pricing}")
        elif self._pricing in ("1yr", "3yr"):
            remarks.append(price.rate["plan"])
        return "; ".join(filter(None, [*remarks, "stale" if price.is_stale else None]))

    def _plans(self, price: RegionPrice) -> Iterator[str]:
        rates = self._rows(f"""
            select
                concat_ws(':', plan, term_years, payment) as pricing,
                term_years is not null as is_commitment,
                min(effective_usd_per_hour) filter (os = 'linux') as linux,
                min(upfront_usd) filter (os = 'linux') as upfront,
                min(effective_usd_per_hour) filter (os = 'windows') as windows,
                bool_or(is_stale) as is_stale
            from rates
            where {self._of_type} and region = {literal(price.region)}
            group by plan, term_years, payment
            order by plan != 'on_demand', term_years nulls first, plan, linux desc, payment""")
        if len(rates) < 2 or price.fee is None:
            return
        yield f"\nPlans in {price.region}, in US dollars. Rates include what is paid up front."
        yield text_table([_plan_row(rate, price) for rate in rates])


def _plan_row(rate: Row, price: RegionPrice) -> Row:
    """A node's fee is paid only while it runs, so it moves the saving and not the break-even."""
    usd, on_demand = price.with_fee(rate["linux"]), price.with_fee(price.on_demand)
    saving = break_even = None
    if usd and on_demand and price.on_demand and rate["pricing"] != "on_demand":
        saving = 1 - usd / on_demand
        if rate["is_commitment"]:
            break_even = rate["linux"] / price.on_demand
    return {
        "plan, as --pricing takes it": rate["pricing"].replace("on_demand", ON_DEMAND),
        "an hour": figure(usd, 6),
        "a month": money(usd and usd * HOURS_A_MONTH),
        "paid\nup front": money(rate["upfront"] or None),
        "saving\nover on\ndemand": percent(saving),
        "uptime\nto break\neven": percent(break_even),
        # EKS Auto Mode, the only platform with a fee, does not run Windows.
        "with\nWindows,\nan hour": None if price.fee else figure(rate["windows"], 6),
        "notes": "stale" if rate["is_stale"] else None,
    }


def _rounded(usd: float | None, places: int) -> Decimal | None:
    return None if usd is None else Decimal(f"{usd:.{places}f}")
