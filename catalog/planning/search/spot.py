"""Other types that a spot pool can use when its own has no spot capacity."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from catalog.planning.model import NodeTemplate, Offer, Pool
from catalog.planning.resources import fits
from catalog.planning.search.pools import PoolSearch

WANTED = range(10, 21)
MOST_OF_A_FAMILY = 2


def interchangeable_types(search: PoolSearch, pools: Sequence[Pool], at: int) -> list[Offer]:
    """The pool's own type, then others of its size by price, then larger ones if those are few.

    The same number of nodes of each runs the pods, with the same labels and in the same zones.
    """
    sizer, own = search.sizer, pools[at].template

    large_enough = [own.available]

    def is_same_size(template: NodeTemplate) -> bool:
        return (template.offer.vcpus, template.offer.gpus) == (own.offer.vcpus, own.offer.gpus)

    def can_replace(template: NodeTemplate) -> bool:
        changed = sizer.packer.with_disk(replace(pools[at], template=template), own.disk_gib)
        available = changed.template.available
        if any(fits(each, available) for each in large_enough):
            return True
        if is_confirmed := sizer.confirms([*pools[:at], changed, *pools[at + 1 :]]):
            large_enough.append(available)
        return is_confirmed

    others = [
        template
        for template in search.templates
        if template.offer is not own.offer
        and not template.shortage
        and template.offer.vcpus >= own.offer.vcpus
        and template.offer.architecture == own.offer.architecture
        and set(template.zones).issuperset(pools[at].nodes_by_zone)
        and template.labels == own.labels
    ]
    chosen, families = [own.offer], Counter([own.offer.family])
    for template in sorted(others, key=lambda c: (not is_same_size(c), c.offer.usd_per_month)):
        if len(chosen) >= (WANTED[-1] if is_same_size(template) else WANTED.start):
            break
        if families[template.offer.family] < MOST_OF_A_FAMILY and can_replace(template):
            chosen.append(template.offer)
            families[template.offer.family] += 1
    return chosen
