"""Node pools as the files and commands that create them. Nothing is run."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from catalog.common.errors import CatalogError, InputError
from catalog.nodes.lookup import OWN_CLOUD
from catalog.planning import summaries
from catalog.planning.emit import az, eksctl, gcloud, karpenter, terraform
from catalog.planning.emit.script import Script
from catalog.planning.model import ClusterPlan, Offer, Pool, Survive
from catalog.platforms import platform_of
from catalog.releases.ages import stale_warning

Writer = Callable[[Sequence[Pool], Script], str]


class Launcher(NamedTuple):
    clouds: tuple[str, ...]
    """The clouds on which the tool can create a whole plan."""
    one_pool: Writer
    """For `fit`, which adds a pool to a cluster."""
    all_pools: Writer
    """For `plan`."""


LAUNCHERS = {
    "karpenter": Launcher(("aws", "azure"), karpenter.requirements, karpenter.manifests),
    "eksctl": Launcher(("aws",), eksctl.command, eksctl.config),
    "gcloud": Launcher(("gcp",), gcloud.commands, gcloud.commands),
    "az": Launcher(("azure",), az.commands, az.commands),
    "terraform": Launcher(("aws", "gcp", "azure"), terraform.resources, terraform.resources),
}


def can_create(target: str, offer: Offer) -> bool:
    """Each tool creates whole plans only on the managed Kubernetes of its own clouds."""
    return offer.cloud in LAUNCHERS[target].clouds and platform_of(offer).name is not None


def clouds_for_one_pool(target: str) -> tuple[str, ...]:
    """The cloud of a tool that knows only one. The others take whichever is cheapest."""
    clouds = LAUNCHERS[target].clouds
    return clouds if len(clouds) == 1 else ()


def write_pool(
    target: str, pool: Pool, not_honoured: Sequence[str], release: str, steps: Sequence[str]
) -> str:
    """What adds one pool to a cluster."""
    script = Script(
        [summaries.pool_heading(pool), _source(release)], list(not_honoured), list(steps)
    )
    return _write(target, [pool], script, is_whole_plan=False)


def write_plan(target: str, plan: ClusterPlan, release: str, *, force: bool) -> str:
    """What creates a plan's pools. Without `force`, it refuses a plan that might not run."""
    remarks = [summaries.plan_heading(plan), _source(release), *summaries.stranded_pods(plan)]
    remarks += filter(None, [stale_warning([plan.price_age_days])])
    remarks.append("The bill covers only these pools, so delete any that came with the cluster.")
    script = Script(remarks, list(plan.not_honoured), list(plan.steps))
    if plan.has_unknown_zones and plan.survives is Survive.zone:
        script.not_honoured.append("`survive=zone`, until you add your zones to each pool")
    pools = sorted(plan.pools, key=lambda pool: not pool.is_system)
    text = _write(target, pools, script, is_whole_plan=True)
    if script.not_honoured and not force:
        causes = "".join(f"\n  {cause}" for cause in dict.fromkeys(script.not_honoured))
        raise CatalogError(
            "The output might not meet these requirements. "
            f"Add `force=True` to print it anyway.{causes}",
            code="not_honoured",
        )
    return text


def _source(release: str) -> str:
    return f"Planned on release {release} of instance-catalog."


def _write(target: str, pools: Sequence[Pool], script: Script, *, is_whole_plan: bool) -> str:
    """Returns the text to print. What the tool cannot create is added to `script.not_honoured`."""
    launcher, offer = LAUNCHERS[target], pools[0].offer
    if not can_create(target, offer) and (is_whole_plan or target != "karpenter"):
        raise InputError(f"{target} cannot create nodes of the profile {offer.profile}.")
    if offer.cloud == OWN_CLOUD:
        raise InputError(f"The best type is your own {offer.instance_type}. Choose a `cloud=`.")
    for pool in pools:
        script.remark_on(pool)
    body = (launcher.all_pools if is_whole_plan else launcher.one_pool)(pools, script)
    return script.comments() + body
