"""The pool names and node labels that a tool accepts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from catalog.planning.constraints import ARCH, INSTANCE_TYPE, OS, REGION, ZONE
from catalog.planning.emit.script import Script
from catalog.planning.model import Pool

ON_EVERY_NODE = (OS, ARCH, INSTANCE_TYPE, REGION, ZONE)
# A kubelet may give its node no label under Kubernetes' domains, but for two of their subdomains.
KUBELET_REFUSES = (
    r"(?!(?:.*\.)?(?:node|kubelet)\.kubernetes\.io/)(?:.*\.)?(?:kubernetes|k8s)\.io/.*"
)
SHORTEST_LIMIT = 12
"""Every tool takes a name of this many lower-case letters and digits, with a letter first."""


@dataclass(frozen=True)
class Naming:
    """The patterns must match whole."""

    name_pattern: str
    name_labels: tuple[str, ...]
    """The tool sets these to the pool's name."""
    sets: str
    """A pattern for the other keys that the tool or the platform sets."""
    refuses: str

    def applied(self, pools: Sequence[Pool], script: Script) -> list[Pool]:
        """The pools under names that the tool takes, each with only the labels to write."""
        named: dict[str, Pool] = {}
        # A pool that pods select by name chooses first.
        for pool in sorted(pools, key=lambda pool: not self._selected_names(pool)):
            named[next(n for n in self._names(pool) if n not in named)] = pool
        accepted = []
        for name, pool in sorted(named.items(), key=lambda pair: pools.index(pair[1])):
            if name != pool.name:
                script.remarks.append(f"The pool {pool.name} is named {name} here.")
            template = replace(pool.template, labels=dict(self._labels(pool, name, script)))
            accepted.append(replace(pool, name=name, template=template))
        return accepted

    def _selected_names(self, pool: Pool) -> list[str]:
        return [pool.labels[key] for key in self.name_labels if key in pool.labels]

    def _names(self, pool: Pool) -> Iterator[str]:
        for name in *self._selected_names(pool), pool.name:
            if re.fullmatch(self.name_pattern, name, re.ASCII):
                yield name
        plain = re.sub(r"^[^a-z]+|[^a-z0-9]", "", pool.name.lower()) or "pool"
        yield plain[:SHORTEST_LIMIT]
        for number in map(str, count(2)):
            yield plain[: SHORTEST_LIMIT - len(number)] + number

    def _labels(self, pool: Pool, name: str, script: Script) -> Iterator[tuple[str, str]]:
        for key, value in pool.labels.items():
            if key in self.name_labels:
                if value != name:
                    script.not_honoured.append(
                        f"the label {key}={value}, as this tool cannot give the pool that name"
                    )
            elif key in ON_EVERY_NODE or re.fullmatch(self.sets, key):
                continue
            elif re.fullmatch(self.refuses, key):
                script.not_honoured.append(f"the label {key}={value}, which this tool cannot set")
            else:
                yield key, value
