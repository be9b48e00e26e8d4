"""How many nodes of a type it takes for the pods to pass the replay."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from catalog.planning.model import NodeTemplate, Pool, Workload
from catalog.planning.packing.bin_packing import FEW_SHAPES
from catalog.planning.packing.sizing import FEW_NODES, PoolSizer
from catalog.planning.resources import ceil_div, fits
from catalog.planning.scheduling.replay import Outcome, Replay

SCREENING_EFFORT = 0.06
"""A screening pays for this share of the work that confirms a pool."""
LARGER_THAN_ANY = 2**62
COUNT_STEP = 1.01
"""Beyond FEW_NODES, the counts that are tried are this far apart."""


class ReplaySizer:
    """Tests pools in two stages: a few trials screen each, and many confirm the one to buy."""

    def __init__(self, packer: PoolSizer, replay: Replay, beside: Sequence[Pool] = ()) -> None:
        """The replay may have more pods than the packer, if their pools are given as `beside`."""
        self.packer, self.replay, self.beside = packer, replay, beside
        self.last_pending: Workload | None = None
        self._watched = frozenset(packer.shapes.pods)
        self._has_zone_rules = any(
            rule.by_zone for w in self._watched for rule in replay.templates.peer_rules[w]
        )
        self._outcomes: dict[Hashable, tuple[int, Outcome]] = {}
        self._bounds: dict[NodeTemplate, int] = {}
        self._too_small: dict[Hashable, list[Sequence[int]]] = {}

    def trials(self, pools: Sequence[Pool], share: float = 1) -> int:
        return self.replay.trials([*pools, *self.beside], share)

    def passes(self, pools: Sequence[Pool]) -> bool:
        """The screening. Pools that have failed to be confirmed fail it too."""
        return not self.outcome(pools, self.trials(pools, SCREENING_EFFORT)).pending

    def confirms(self, pools: Sequence[Pool]) -> bool:
        return not self.outcome(pools, self.trials(pools)).pending

    def stranded(self, pools: Sequence[Pool]) -> Counter[Workload]:
        return self.outcome(pools, self.trials(pools)).stranded

    def outcome(self, pools: Sequence[Pool], trials: int) -> Outcome:
        """Remembers each, and takes it that smaller nodes fail where as many larger ones did."""
        counts = tuple(tuple(pool.nodes_by_zone.items()) for pool in pools)
        sizes = [amount for pool in pools for amount in pool.template.available]
        failed = self._too_small.setdefault(counts, [])
        key = counts, tuple(sizes)
        done, outcome = self._outcomes.get(key, (0, Outcome()))
        if outcome.pending or done >= trials:
            return outcome
        if any(fits(sizes, larger) for larger in failed):
            self._outcomes[key] = trials, Outcome(self.last_pending)
            return Outcome(self.last_pending)
        more = self.replay.run([*pools, *self.beside], range(done, trials), self._watched)
        outcome = Outcome(more.pending, more.had_room, more.stranded | outcome.stranded)
        self._outcomes[key] = trials, outcome
        if outcome.pending:
            self.last_pending = outcome.pending
            fails_any_type = outcome.had_room and len(pools) == 1
            failed.append([LARGER_THAN_ANY] * len(sizes) if fails_any_type else sizes)
        return outcome

    def lower_bound(self, template: NodeTemplate) -> int:
        if template not in self._bounds:
            self._bounds[template] = self.packer.lower_bound(template)
        return self._bounds[template]

    def estimate(self, template: NodeTemplate) -> float:
        """A quick guess at the nodes needed, by which to try the most promising types first."""
        demand = self.packer.demand
        amounts = zip(demand.totals, demand.largest, template.available, strict=True)
        spread = max((total / (has - most / 2) for total, most, has in amounts if total), default=0)
        bound = self.lower_bound(template)
        return bound + max(0, spread - demand.lower_bound(template.available))

    def single_pool(self, template: NodeTemplate, is_wanted: Callable[[int], bool]) -> Pool | None:
        """The smallest pool of this type that passes the screening, among the wanted counts."""

        def passes(nodes: int) -> bool:
            return self.passes([Pool.balanced(template, nodes)])

        counts = self._counts(template, is_wanted)
        for nodes in counts:
            if nodes <= FEW_NODES and passes(nodes):
                return Pool.balanced(template, nodes)
        counts = [nodes for nodes in counts if nodes > FEW_NODES]
        # A count that needs no replay is taken, unless it is over a step above the least.
        for nodes in range(counts[0], int(counts[0] * COUNT_STEP) + 1) if counts else ():
            if self.replay.is_sure([pool := Pool.balanced(template, template.creatable(nodes))]):
                return pool
        if not (counts and passes(counts[-1])):
            return None
        fewest = bisect_left(counts, True, hi=len(counts) - 1, key=passes)
        return Pool.balanced(template, counts[fewest])

    def most_useful(self, template: NodeTemplate) -> int:
        """With this many nodes each pod has one to itself in any zone, so more cannot help."""
        return self.lower_bound(template) + (self.replay.pods + 2) * len(template.zones)

    def with_smallest_disk(self, pool: Pool) -> Pool:
        return self.packer.with_smallest_disk(pool, lambda smaller: self.passes([smaller]))

    def with_smallest_disks(self, first: Pool, second: Pool) -> list[Pool]:
        first = self.packer.with_smallest_disk(first, lambda each: self.passes([each, second]))
        return [first, self.packer.with_smallest_disk(second, lambda s: self.passes([first, s]))]

    def _counts(self, template: NodeTemplate, is_wanted: Callable[[int], bool]) -> list[int]:
        """The counts worth trying, from the tight packing's up.

        A hard spread can fail where fewer nodes pass, if the zones are unequal. Large pools are
        bisected, so theirs are kept equal.
        """
        most, counts = self.most_useful(template), []
        step = len(template.zones) if self._has_zone_rules else 1
        nodes = self.lower_bound(template)
        if nodes <= FEW_NODES and len(self.packer.demand.shapes) <= FEW_SHAPES:
            nodes = self.packer.first_guess(template)
        while nodes <= most and is_wanted(nodes):
            counts.append(nodes)
            nodes = template.creatable(max(nodes + 1, int(nodes * COUNT_STEP)))
            if nodes > FEW_NODES:
                nodes = ceil_div(nodes, step) * step
        return counts
