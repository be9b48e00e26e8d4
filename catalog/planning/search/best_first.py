"""The search behind both `fit` and `plan`: the best types for a single pool.

`fit` sizes each type by packing it, and `plan` by replaying the scheduler on it.
"""

import math
from bisect import insort
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from catalog.planning.model import NodeTemplate, Pool

Score = Callable[[NodeTemplate, float], float]
"""What so many nodes of a type are ranked by. Lower is better, and more nodes are never better."""


class Sizer(Protocol):
    def lower_bound(self, template: NodeTemplate) -> int: ...

    def estimate(self, template: NodeTemplate) -> float:
        """A quick guess at the nodes needed."""

    def single_pool(self, template: NodeTemplate, is_wanted: Callable[[int], bool]) -> Pool | None:
        """The smallest pool that will do. It may give up on counts that are not wanted."""

    def with_smallest_disk(self, pool: Pool) -> Pool: ...


def best_pools(
    templates: Sequence[NodeTemplate],
    sizer: Sizer,
    score: Score,
    keep: int,
    margin: float = 0,
    worst: float = math.inf,
) -> Iterator[tuple[NodeTemplate, Pool | None]]:
    """Sizes each type that could be among the `keep` best, or within a share `margin` of them.

    The most promising types go first, so that most others are ruled out by their lower bound.
    With `keep` 0 only `worst` rules any out. The pool is None where the sizer found none.
    """
    found: list[float] = []
    for template in sorted(templates, key=lambda each: score(each, sizer.estimate(each))):
        if 0 < keep <= len(found):
            worst = min(worst, found[keep - 1] * (1 + margin) + 1e-9)

        def is_wanted(nodes: int, each: NodeTemplate = template, worst: float = worst) -> bool:
            return score(each, nodes) <= worst

        if is_wanted(sizer.lower_bound(template)):
            if pool := sizer.single_pool(template, is_wanted):
                pool = sizer.with_smallest_disk(pool)
                insort(found, score(pool.template, pool.nodes))
            yield template, pool
