"""AKS node pools, for the Azure CLI."""

from collections.abc import Sequence

from catalog.common.errors import InputError
from catalog.planning.emit.script import Script, option, pairs, shell_command
from catalog.planning.model import Pool
from catalog.platforms.aks import SPOT_TAINT


def labels(pool: Pool, script: Script) -> dict[str, str]:
    """The labels to write. Also adds remarks on what AKS does by itself."""
    if pool.offer.is_karpenter and not pool.is_system:
        raise InputError(f"{pool.offer.profile} has no node pools. Use `emit=karpenter`.")
    script.remark_on_uneven_zones(pool)
    if pool.offer.is_spot:
        script.remarks.append(f"Pods on {pool.name} must tolerate {SPOT_TAINT}.")
    return script.labels(pool, automatic=("kubernetes.azure.com/", "agentpool"))


def os_disk_type(pool: Pool) -> str | None:
    if pool.disk.disk_type is None:
        return None
    return "Ephemeral" if pool.disk.disk_type == "Ephemeral" else "Managed"


def commands(pools: Sequence[Pool], script: Script) -> str:
    return "\n\n".join(_command(pool, script) for pool in pools)


def _command(pool: Pool, script: Script) -> str:
    offer, own_labels = pool.offer, pairs(labels(pool, script))
    spot = ["--priority", "Spot", "--eviction-policy", "Delete", "--spot-max-price", -1]
    disk_type = option("--node-osdisk-type", filter(None, [os_disk_type(pool)]))
    return shell_command(
        'az aks nodepool add --resource-group "$RESOURCE_GROUP" --cluster-name "$CLUSTER"',
        ["--name", pool.name, "--node-vm-size", offer.instance_type, "--node-count", pool.nodes],
        ["--mode", "System" if pool.is_system else "User", "--max-pods", offer.max_pods],
        ["--node-osdisk-size", pool.disk_gib, *disk_type],
        ["--zones", *pool.zones] if pool.zones else [],
        ["--labels", *own_labels] if own_labels else [],
        option("--node-taints", pool.taints),
        spot if offer.is_spot else [],
    )
