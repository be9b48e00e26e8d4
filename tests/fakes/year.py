"""A seeded plan of nights: providers' faults and real changes, and what befalls the operator."""

from collections import namedtuple
from dataclasses import dataclass, field

from catalog.pipeline.archive.records import Unit
from tests.fakes import edits, troubles, world

CLOUDS = ("aws", "gcp", "azure")
SETTLING = 4
"""The last nights, on which nothing happens."""


def outage(scope):
    def denied(clouds):
        clouds.fail(scope, "deny")

    return denied


def halved(clouds):
    edits.scale_azure(clouds, "eastus", 0.5, "Standard_D8s_v5")


def tripled(clouds):
    edits.scale_gcp(clouds, 3)


def lost_zone(clouds):
    edits.drop(clouds, "aws/zones/us-east-1", "use1-az1")


def lost_series(clouds):
    edits.drop(clouds, "aws/instance_types", "r5.")


def retired_series(clouds):
    troubles.retired_series(clouds)
    for unit in list(clouds.rows):
        if unit[:2] == ("azure", "prices"):
            edits.drop(clouds, str(unit), "Standard_E")


def retired_region(clouds):
    troubles.retired_region(clouds)
    del clouds.rows[Unit("azure", "prices", "westeurope")]


def dearer_gcp(clouds):
    edits.scale_gcp(clouds, 1.05)


def cheaper_size(clouds):
    edits.scale_azure(clouds, "eastus", 0.7, "Standard_D16s_v5")


Fault = namedtuple("Fault", "apply most_nights hides", defaults=[None])
"""`hides` is in the `type/region` of each price that the provider does not truly state meanwhile.
What looks like a real change lasts two nights at most, since it is believed on the third."""
FAULTS = {
    "aws": [
        Fault(troubles.few_addresses, 6),
        Fault(troubles.absurd_vcpus, 6),
        Fault(troubles.type_listed_twice, 6),
        Fault(lost_series, 6),
        Fault(outage("aws/prices/eu-west-1"), 12, "/eu-west-1"),
        Fault(lost_zone, 2),
    ],
    "gcp": [
        Fault(troubles.most_of_a_cloud, 6),
        Fault(outage("gcp"), 6, "/"),
        Fault(troubles.a_little_more_memory, 2, "n2-standard-4/"),
        Fault(tripled, 2, "/"),
    ],
    "azure": [
        Fault(troubles.placeholder, 12, "Standard_D32s_v5/"),
        Fault(troubles.overflow, 6, "Standard_D4s_v5/"),
        Fault(troubles.another_currency, 6, "/eastus"),
        Fault(outage("azure/skus/eastus"), 6),
        Fault(troubles.lost_price, 2, "Standard_D2s_v5/eastus"),
        Fault(halved, 2, "Standard_D8s_v5/eastus"),
    ],
}
# Each is switched on and off. With it, the prices that it touches and their factor; 0 retires.
REAL = {
    "aws": {troubles.retired_zone: ("/", 1), troubles.more_addresses: ("/", 1)},
    "gcp": {troubles.price_cut: ("/", 0.6), dearer_gcp: ("/", 1.05)},
    "azure": {
        retired_series: ("Standard_E", 0),
        retired_region: ("/westeurope", 0),
        cheaper_size: ("Standard_D16s_v5/eastus", 0.7),
    },
}
# Each with the most nights that it lasts. A frozen file is met without an account too.
EVENTS = {"lost sign-in": 14, "public": 14, "frozen file": 14, "kill": 1, "404": 1}


@dataclass
class Night:
    real: dict = field(default_factory=lambda: dict.fromkeys(CLOUDS, frozenset()))
    """By cloud, the real changes that hold."""
    faults: dict = field(default_factory=dict)
    event: str | None = None

    @property
    def is_public(self):
        return self.event in ("public", "frozen file")

    def make_real(self, clouds):
        clouds.rows.update(world.plain())
        clouds.faults.clear()
        for cloud, changes in REAL.items():
            for change in changes:
                if change in self.real[cloud]:
                    change(clouds)

    def true_prices(self):
        """From the plain world's list prices, by cloud, type and region."""
        prices = dict(_list_prices())
        for cloud, changes in self.real.items():
            for text, factor in map(REAL[cloud].get, changes):
                prices |= {k: usd * factor for k, usd in prices.items() if _is_in(k, cloud, text)}
        return {key: usd for key, usd in prices.items() if usd}

    def stated_prices(self):
        """The true prices that a run can learn of this night."""
        hidden = [(cloud, fault.hides) for cloud, fault in self.faults.items() if fault.hides]
        hidden += [("gcp", "/")] * (self.event == "frozen file")
        prices = self.true_prices().items()
        return {key: usd for key, usd in prices if not any(_is_in(key, *each) for each in hidden)}

    def is_upset(self, cloud):
        """Whether an event keeps an account's scrape of the cloud from being published."""
        is_signed_out = (self.event, cloud) == ("lost sign-in", "gcp")
        return is_signed_out or self.is_public or self.event == "kill"


def _is_in(key, cloud, text):
    return key[0] == cloud and text in "/".join(key[1:])


def _list_prices():
    for size, vcpus in world.SIZES.items():
        for region, rates in world.AWS.items():
            for family, usd in rates.items():
                yield ("aws", f"{family}.{size}", region), usd * vcpus
        for region, rates in world.AZURE.items():
            for family, usd in rates.items():
                yield ("azure", f"Standard_{family}{vcpus}s_v5", region), usd * vcpus
        for region, (core, gib) in world.GCP.items():
            for kind in ("standard", "highmem"):
                usd = vcpus * (core + gib * world.GIB_PER_VCPU[kind])
                yield ("gcp", f"n2-{kind}-{vcpus}", region), usd


def plan(count, dice):
    """A shorter plan has shorter events, closer together, so that each kind is still met."""
    nights, last = [Night() for _ in range(count)], count - SETTLING
    start, waiting = 1 + dice.randint(0, count // 15), []
    while start < last:
        waiting = waiting or dice.sample(list(EVENTS), len(EVENTS))
        event = waiting.pop()
        end = min(start + dice.randint(1, min(EVENTS[event], max(1, count // 12))), last)
        for night in nights[start:end]:
            night.event = event
        start = end + dice.randint(count // 40, count // 15)
    for cloud in CLOUDS:
        start = dice.randrange(1, 5)
        while start < last:
            fault = dice.choice(FAULTS[cloud])
            end = min(start + dice.randint(1, fault.most_nights), last)
            for night in nights[start:end]:
                # The others are faults of an account's APIs. Azure has one price list for both.
                if cloud == "azure" or night.event == "kill" or not night.is_upset(cloud):
                    night.faults[cloud] = fault
            start = end + dice.randint(3, 12)
        for start in range(dice.randrange(2, 6), last, 17):
            change = dice.choice(list(REAL[cloud]))
            for night in nights[start:]:
                night.real[cloud] ^= {change}
    return nights
