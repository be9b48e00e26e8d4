"""What manifests claim from a cloud beside nodes: volumes and load balancers."""

from typing import NamedTuple

from catalog.planning.constraints import Storage
from catalog.planning.model import Key


class VolumeClaim(NamedTuple):
    """Some volumes of one size and class."""

    owner: Key
    """A PersistentVolumeClaim, or the workload whose template makes one for each pod."""
    size_bytes: int | None
    """Of each. None if the input does not say."""
    copies: int
    storage: Storage
    is_per_node: bool = False
    """It is a DaemonSet's, so `copies` is for one node."""


class Claimed(NamedTuple):
    volumes: tuple[VolumeClaim, ...] = ()
    load_balancers: tuple[Key, ...] = ()
    """Services of type LoadBalancer, Ingresses and Gateways."""
