"""From pods or manifests to the nodes that hold them. `model` has the types that pass between:

1. `manifests` reads Kubernetes objects as *workloads*: groups of identical pods.
2. `offers` reads a release's *offers*: each node type in each region, with its price.
3. `templates` works out what an empty node of each has left after DaemonSets, and asks the
   `filters` which workloads may run on it.
4. `packing` finds the fewest nodes that can hold the pods.
5. `search` chooses the types and *pools*, for `fit` and for `plan`.
6. `bill` prices a plan, and `emit` writes its pools for the tool that creates them.

Only `manifests`, `offers` and `emit` may name a cloud. The rest ask `catalog.platforms`.
"""
