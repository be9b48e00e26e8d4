"""GKE node pools, for gcloud."""

from collections.abc import Sequence
from typing import NamedTuple

from catalog.planning.emit.script import Script, option, pairs, shell_command
from catalog.planning.model import Pool
from catalog.platforms.gke import accelerator_name, is_ubuntu


class GkePool(NamedTuple):
    """A pool in the terms that gcloud and Terraform's google provider share."""

    zones: list[str]
    nodes_per_zone: int
    machine_type: str
    image_type: str
    labels: dict[str, str]
    accelerator: str | None
    cards: int
    lifts_arm_taint: bool

    @classmethod
    def of(cls, pool: Pool, script: Script) -> "GkePool":
        offer = pool.offer
        zones = pool.zones or list(offer.zones[:1])
        if not zones:
            script.not_honoured.append(f"the node count of {pool.name}, as its zones are unknown")
        if is_arm := offer.architecture == "arm64":
            script.remarks.append(
                "GKE taints Arm nodes kubernetes.io/arch=arm64:NoSchedule. The taint behavior NONE "
                "lifts that, and needs a gcloud or provider from after July 2026."
            )
        return cls(
            zones,
            pool.nodes // len(pool.nodes_by_zone),
            offer.instance_type.partition("+")[0],
            "UBUNTU_CONTAINERD" if is_ubuntu(offer) else "COS_CONTAINERD",
            script.labels(pool, automatic=("cloud.google.com/",)),
            accelerator_name(offer),
            max(1, int(offer.gpus or 0)),
            is_arm,
        )


def commands(pools: Sequence[Pool], script: Script) -> str:
    script.remarks.append(
        "--num-nodes counts per zone. For a zonal cluster, --location is its zone."
    )
    return "\n\n".join(_command(pool, GkePool.of(pool, script)) for pool in pools)


def _command(pool: Pool, gke: GkePool) -> str:
    accelerator = [f"type={gke.accelerator}", f"count={gke.cards}", "gpu-driver-version=default"]
    if pool.gpu_slices > 1:
        sharing = f"max-shared-clients-per-gpu={pool.gpu_slices}"
        accelerator += ["gpu-sharing-strategy=time-sharing", sharing]
    return shell_command(
        f'gcloud container node-pools create {pool.name} --cluster "$CLUSTER"',
        ["--location", pool.offer.region, *option("--node-locations", gke.zones)],
        ["--machine-type", gke.machine_type, "--num-nodes", gke.nodes_per_zone],
        ["--image-type", gke.image_type],
        ["--disk-size", pool.disk_gib, *option("--disk-type", filter(None, [pool.disk.disk_type]))],
        ["--max-pods-per-node", pool.offer.max_pods],
        option("--accelerator", accelerator if gke.accelerator else []),
        option("--node-labels", pairs(gke.labels)),
        option("--node-taints", pool.taints),
        ["--node-architecture-taint-behavior", "NONE"] if gke.lifts_arm_taint else [],
        ["--spot"] if pool.offer.is_spot else [],
    )
