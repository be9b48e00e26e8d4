"""GKE node pools, for gcloud."""

from collections.abc import Sequence
from typing import NamedTuple

from catalog.planning.constraints import UNNAMED_ZONES
from catalog.planning.emit.naming import KUBELET_REFUSES, Naming
from catalog.planning.emit.script import Script, option, pairs, shell_command
from catalog.planning.model import Pool
from catalog.platforms.gke import accelerator_name, is_ubuntu

NAMING = Naming(
    name_pattern="[a-z](?:[-a-z0-9]{0,38}[a-z0-9])?",
    name_labels=("cloud.google.com/gke-nodepool",),
    sets=r"cloud\.google\.com/.*",
    refuses=KUBELET_REFUSES,
)
MOST_NODES_IN_A_ZONE = 1000


class GkePool(NamedTuple):
    """A pool in the terms that gcloud and Terraform's google provider share."""

    zones: list[str]
    users_zones: list[int]
    """Where the zones are unknown, which of the user's it takes, counted from 1."""
    nodes_per_zone: int
    machine_type: str
    image_type: str
    accelerator: str | None
    cards: int
    lifts_arm_taint: bool

    @classmethod
    def of(cls, pool: Pool, script: Script) -> "GkePool":
        offer = pool.offer
        zones = pool.zones or list(offer.zones[:1])
        unnamed = [zone for zone in pool.nodes_by_zone if zone in UNNAMED_ZONES]
        users_zones = [] if zones else [UNNAMED_ZONES.index(zone) + 1 for zone in unnamed] or [1]
        script.check_size(pool, MOST_NODES_IN_A_ZONE * len(pool.nodes_by_zone))
        if is_arm := offer.architecture == "arm64":
            script.remarks.append(
                "GKE taints Arm nodes kubernetes.io/arch=arm64:NoSchedule. This lifts that taint, "
                "which needs a gcloud or provider from after July 2026."
            )
        return cls(
            zones,
            users_zones,
            pool.nodes // len(pool.nodes_by_zone),
            offer.instance_type.partition("+")[0],
            "UBUNTU_CONTAINERD" if is_ubuntu(offer) else "COS_CONTAINERD",
            accelerator_name(offer),
            max(1, int(offer.gpus or 0)),
            is_arm,
        )


def commands(pools: Sequence[Pool], script: Script) -> str:
    script.remarks.append(
        "--num-nodes counts per zone. For a zonal cluster, --location is its zone."
    )
    found = [(pool, GkePool.of(pool, script)) for pool in NAMING.applied(pools, script)]
    if numbers := sorted({number for _, gke in found for number in gke.users_zones}):
        script.remarks.append(f"Name your zones in {', '.join(f'ZONE_{n}' for n in numbers)}.")
    return "\n\n".join(_command(pool, gke) for pool, gke in found)


def _command(pool: Pool, gke: GkePool) -> str:
    accelerator = [f"type={gke.accelerator}", f"count={gke.cards}", "gpu-driver-version=default"]
    if pool.gpu_slices > 1:
        sharing = f"max-shared-clients-per-gpu={pool.gpu_slices}"
        accelerator += ["gpu-sharing-strategy=time-sharing", sharing]
    start = f'gcloud container node-pools create {pool.name} --cluster "$CLUSTER"'
    if variables := ",".join(f"${{ZONE_{number}:?}}" for number in gke.users_zones):
        start += f' --node-locations "{variables}"'
    return shell_command(
        start,
        ["--location", pool.offer.region, *option("--node-locations", gke.zones)],
        ["--machine-type", gke.machine_type, "--num-nodes", gke.nodes_per_zone],
        ["--enable-autoscaling", "--location-policy", "BALANCED"],
        ["--total-min-nodes", pool.nodes, "--total-max-nodes", pool.max_nodes],
        ["--image-type", gke.image_type, "--no-enable-image-streaming"],
        ["--disk-size", pool.disk_gib, *option("--disk-type", filter(None, [pool.disk.disk_type]))],
        ["--max-pods-per-node", pool.offer.max_pods],
        option("--accelerator", accelerator if gke.accelerator else []),
        option("--node-labels", pairs(pool.labels)),
        option("--node-taints", pool.taints),
        ["--node-architecture-taint-behavior", "none"] if gke.lifts_arm_taint else [],
        ["--spot"] if pool.offer.is_spot else [],
    )
