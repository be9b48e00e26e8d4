"""The search behind both `fit` and `plan`: the best types for a single pool."""

import heapq
from bisect import insort
from collections.abc import Callable, Iterator, Sequence

from catalog.planning.model import NodeTemplate, Pool
from catalog.planning.packing.sizing import PoolSizer

Score = Callable[[NodeTemplate, int], float]
"""What so many nodes of a type are ranked by. Lower is better, and more nodes are never better."""


def best_pools(
    templates: Sequence[NodeTemplate], sizer: PoolSizer, score: Score, keep: int, margin: float = 0
) -> Iterator[tuple[NodeTemplate, Pool | None]]:
    """Sizes each type that could be among the `keep` best, or within a share `margin` of them.

    A type waits in a queue by its lower bound, and then by a quick packing, so most are never
    sized in full. With `keep` 0 all are. The pool is None where no number of nodes will do.
    """
    queue = [(score(each, sizer.lower_bound(each)), at, False) for at, each in enumerate(templates)]
    heapq.heapify(queue)
    found: list[float] = []
    while queue:
        best_case, at, is_packed = heapq.heappop(queue)
        if 0 < keep <= len(found) and best_case > found[keep - 1] * (1 + margin) + 1e-9:
            return
        template = templates[at]
        if not is_packed:
            heapq.heappush(queue, (score(template, sizer.first_guess(template)), at, True))
            continue
        if pool := sizer.single_pool(template):
            (pool,) = sizer.with_smallest_disks([pool])
            insort(found, score(pool.template, pool.nodes))
        yield template, pool
