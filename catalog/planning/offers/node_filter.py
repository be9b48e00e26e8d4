"""Which nodes the user wants considered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from catalog.common.database import literal
from catalog.common.errors import InputError
from catalog.planning.model import Offer
from catalog.planning.refusals import SUMMARIES, Refusal

Names = tuple[str, ...]

KARPENTER_PROFILES = ("eks-karpenter", "aks-karpenter")
WHERE_MATCHES = "fit_where_matches"
"""A temporary table of the types that meet `where`."""
WHERE_MATCHES_BUT_FOR_ACCELERATORS = "fit_where_matches_but_for_accelerators"


@dataclass(frozen=True)
class NodeFilter:
    """Holds names as typed, until `names.resolve` expands them and fills in the last fields."""

    clouds: Names = ()
    regions: Names = ()
    zones: Names = ()
    profiles: Names = ()
    types: Names = ()
    families: Names = ()
    architectures: Names = ()
    gpu_models: Names = ()
    excluded: Names = ()
    """Types and families."""
    where: str | None = None
    min_cpu_score: float | None = None
    max_pods: int | None = None
    hugepages_kib: int = 0
    disk_gib: int | None = None
    include: Names = ()
    spot: bool = False
    pricing: str | None = None
    """Once resolved, it is None for on-demand and spot prices."""
    low_memory: bool = True
    platform_pods: bool = True
    agents: tuple[tuple[int, int], ...] = ()
    """The millicores and bytes of each extra pod on every node."""
    min_nodes: int = 1
    for_karpenter: bool = False
    launcher_clouds: Names = ()
    """The clouds to plan in where no option names one."""
    home_region: str | None = None
    """It takes the place of its cloud's default region."""
    types_in_lower_case: Names = ()

    named_types: Names = ()
    """Those of `types` that were typed in full, not as a pattern. Likewise `named_families`."""
    named_families: Names = ()
    gpu_types: Names = ()
    """The types that have one of `gpu_models`."""
    only_where_offered: bool = False
    ignores_accelerators: bool = False
    """What `gpu_models` and `where` ask of accelerators does not apply."""

    def with_capacity(self, *, is_spot: bool) -> "NodeFilter":
        return replace(self, spot=is_spot, pricing=None if is_spot else self.pricing)

    def arguments(self) -> dict[str, object]:
        """The arguments for the SQL macro fit_offers."""
        return {
            "region": ",".join(self.regions) or None,
            "zone": ",".join(self.zones) or None,
            "profile": ",".join(self.profiles) or None,
            "spot": self.spot,
            "low_memory": self.low_memory,
            "platform_pods": self.platform_pods,
            "agents": len(self.agents),
            "agent_cpu_millicores": sum(cpu for cpu, _ in self.agents),
            "agent_memory_mib": sum(memory for _, memory in self.agents) / 2**20,
        } | ({"pricing": self.pricing} if self.pricing else {})

    def condition(self) -> str:
        """The other filters, as an SQL condition on that macro's rows."""
        filters = (
            ("cloud in", self.clouds),
            ("instance_type in", self.types),
            ("instance_type in", () if self.ignores_accelerators else self.gpu_types),
            ("lower(instance_type) in", self.types_in_lower_case),
            ("family in", self.families),
            ("architecture in", self.architectures),
            ("instance_type not in", self.excluded),
            ("family not in", self.excluded),
        )
        conditions = [
            f"{test} ({', '.join(map(literal, names))})" for test, names in filters if names
        ]
        if self.min_cpu_score:
            conditions.append(f"cpu_score >= {float(self.min_cpu_score)}")
        if self.where is not None:
            table = (
                WHERE_MATCHES_BUT_FOR_ACCELERATORS if self.ignores_accelerators else WHERE_MATCHES
            )
            conditions.append(f"(cloud, instance_type) in (from {table})")
        if self.only_where_offered:
            place = "cloud, instance_type, region"
            conditions.append(f"({place}) in (select {place} from prices)")
        return " and ".join(conditions) or "true"

    def leaves_out(self, offer: Offer, refusal: Refusal | None = None) -> str | None:
        """Why an offer is not listed, if it is not. A type or family named in full is exempt."""
        if offer.instance_type in self.named_types:
            return None
        if refusal:
            return None if "unfit" in self.include else SUMMARIES[refusal.code]
        if offer.is_retired and not {"retired", "deprecated"}.intersection(self.include):
            return "retired"
        is_deprecated = offer.is_deprecated and not offer.is_retired
        drawbacks = {
            "unsupported": offer.unsupported_reason,
            "burstable": offer.is_burstable and offer.family not in self.named_families,
            "deprecated": is_deprecated and offer.family not in self.named_families,
            "unpriced": offer.usd_per_hour is None,
        }
        return next(
            (name for name, has in drawbacks.items() if has and name not in self.include), None
        )

    def check_answered(self, offers: Sequence[Offer]) -> None:
        """Raises if there are no offers, or none for a type that the user named."""
        if missing := sorted(set(self.named_types) - {offer.instance_type for offer in offers}):
            raise InputError(f"The other options rule out {', '.join(missing)}.")
        if not offers:
            raise InputError("No type matches these options together.")
