"""The orders in which pods may reach the scheduler, the most dangerous first."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from catalog.planning.constraints import Zone
from catalog.planning.model import Workload

MOST_TURNS = 120
"""Controllers that run at once take turns. More turns than this cost time and find no more."""


class Arrival(NamedTuple):
    """Pods of one workload that are queued together."""

    workload: Workload
    pods: int
    zone: Zone = None
    """Set where their volumes tie them to a zone."""


Size = Callable[[Workload], float]
"""How hard a pod is to place."""


def smallest_first(arrivals: Sequence[Arrival], size: Size, rng: Random) -> list[Arrival]:
    """Small pods take a part of every node, and leave no room for a large one."""
    return sorted(shuffled(arrivals, size, rng), key=lambda arrival: size(arrival.workload))


def largest_first(arrivals: Sequence[Arrival], size: Size, rng: Random) -> list[Arrival]:
    """Small pods level the nodes, and leave no room for a large one whose node is lost."""
    return smallest_first(arrivals, size, rng)[::-1]


def roughly_smallest_first(arrivals: Sequence[Arrival], size: Size, rng: Random) -> list[Arrival]:
    return sorted(arrivals, key=lambda each: size(each.workload) * rng.lognormvariate(0, 1))


def shuffled(arrivals: Sequence[Arrival], size: Size, rng: Random) -> list[Arrival]:
    return rng.sample(arrivals, len(arrivals))


def as_listed(arrivals: Sequence[Arrival], size: Size, rng: Random) -> list[Arrival]:
    return list(arrivals)


def in_turns(arrivals: Sequence[Arrival], size: Size, rng: Random) -> list[Arrival]:
    """As when everything is applied at once, and the controllers create their pods together."""
    step = 1 + sum(arrival.pods for arrival in arrivals) // MOST_TURNS
    return [
        Arrival(workload, min(step, pods - done), zone)
        for done in range(0, max((arrival.pods for arrival in arrivals), default=0), step)
        for workload, pods, zone in arrivals
        if done < pods
    ]


def in_shuffled_turns(arrivals: Sequence[Arrival], size: Size, rng: Random) -> list[Arrival]:
    return shuffled(in_turns(arrivals, size, rng), size, rng)


CREATION = (
    smallest_first,
    largest_first,
    in_turns,
    roughly_smallest_first,
    in_shuffled_turns,
    as_listed,
    shuffled,
)
AFTER_A_LOSS = (smallest_first, smallest_first, roughly_smallest_first)
"""The lengths have no common factor, so the trials go through every pair."""
