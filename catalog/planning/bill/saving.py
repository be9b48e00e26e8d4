"""What a plan saves on today's bill, or why no saving is claimed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from catalog.common.wording import dollars, first_few
from catalog.planning.bill.current import CurrentBill
from catalog.planning.model import ClusterPlan, Workload
from catalog.planning.summaries import MOST_NAMED


class Saving(NamedTuple):
    usd_per_month: float | None
    """Negative where the plan costs more. None where no saving is claimed."""
    sentence: str


def why_no_saving(
    today: CurrentBill, workloads: Sequence[Workload], *, may_be_slower: bool
) -> Iterator[str]:
    """Each reason, as a clause that follows "because"."""
    if today.usd_per_month is None:
        yield "some of today's nodes have no price"
    if may_be_slower:
        yield "the plan may be slower"
    if idle := [w.title for w in workloads if not (w.is_daemon or w.cpu or w.memory)]:
        yield (
            f"the plan keeps no room for pods that request nothing "
            f"({first_few(idle, MOST_NAMED)}): give them `default_requests=`"
        )


def saving(
    plan: ClusterPlan, today: CurrentBill, workloads: Sequence[Workload], *, may_be_slower: bool
) -> Saving:
    """Compares only the parts that have a whole price on both sides."""
    reasons = list(why_no_saving(today, workloads, may_be_slower=may_be_slower))
    has_disks = all(pool.disk.usd_per_month is not None for pool in plan.pools)
    has_volumes = all(each.usd_per_month is not None for each in (*plan.volumes, *today.volumes))
    parts = {
        "machines": (today.compute_usd_per_month, plan.compute_usd_per_month),
        "boot disks": (today.disk_usd_per_month, plan.disk_usd_per_month if has_disks else None),
        "volumes": (
            today.volumes_usd_per_month,
            plan.volumes_usd_per_month if has_volumes else None,
        ),
        "the control plane": (today.control_plane_usd_per_month, plan.control_plane_usd_per_month),
    }
    saved, left_out = 0.0, []
    for name, (before, after) in parts.items():
        if before is None or after is None:
            left_out.append(name)
        else:
            saved += before - after
    lost = today.sustained_use_discount_usd_per_month - plan.sustained_use_discount_usd_per_month
    saved -= (lost := max(0, round(lost, 6)))
    if reasons and (saved >= 0 or today.usd_per_month is None):
        return Saving(None, f"No saving is claimed, because {', and '.join(reasons)}.")
    sentence = f"That is {dollars(abs(saved))} a month {'more' if saved < 0 else 'less'} than today"
    _, most = plan.autoscaled_usd_per_month
    if saved > 0 and most and plan.usd_per_month < most - 0.005:
        sentence += " while every autoscaler is at its minimum"
    if lost:
        sentence += f", after losing {dollars(lost)} of the discount for sustained use"
    if left_out:
        sentence += f", without {' and '.join(left_out)} on either side"
    if today.extended_support_usd_per_month and "the control plane" not in left_out:
        fee = dollars(today.extended_support_usd_per_month)
        sentence += f", once an upgrade has ended the {fee} for extended support"
    return Saving(None if reasons else saved, f"{sentence}.")
