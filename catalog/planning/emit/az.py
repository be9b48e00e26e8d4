"""AKS node pools, for the Azure CLI."""

from collections.abc import Sequence

from catalog.common.errors import InputError
from catalog.planning.emit.naming import KUBELET_REFUSES, Naming
from catalog.planning.emit.script import Script, option, pairs, shell_command
from catalog.planning.model import Pool
from catalog.platforms.aks import SPOT_TAINT

# By use-system-pools.md and use-labels.md in AKS's documentation.
RESERVED_KEYS = "agentpool|storageprofile|storagetier|accelerator"
NAMING = Naming(
    name_pattern="[a-z][a-z0-9]{0,11}",
    name_labels=("kubernetes.azure.com/agentpool", "agentpool"),
    sets=r"kubernetes\.azure\.com/.*",
    refuses=f"{RESERVED_KEYS}|{KUBELET_REFUSES}",
)
MOST_NODES = 1000


def node_pools(pools: Sequence[Pool], script: Script) -> list[Pool]:
    """The pools as AKS takes them. Also adds remarks on what it does by itself."""
    pools = NAMING.applied(pools, script)
    for pool in pools:
        if pool.offer.is_karpenter and not pool.is_system:
            raise InputError(f"{pool.offer.profile} has no node pools. Use `emit=karpenter`.")
        script.check_size(pool, MOST_NODES)
        script.remark_on_uneven_zones(pool)
        if pool.offer.is_spot:
            script.remarks.append(f"Pods on {pool.name} must tolerate {SPOT_TAINT}.")
    return pools


def os_disk_type(pool: Pool) -> str | None:
    if pool.disk.disk_type is None:
        return None
    return "Ephemeral" if pool.disk.disk_type == "Ephemeral" else "Managed"


def skips_gpu_driver(pool: Pool) -> bool:
    """AKS has only NVIDIA's driver, and refuses a pool of AMD's cards unless told to skip it."""
    return pool.offer.gpu_maker == "amd"


def commands(pools: Sequence[Pool], script: Script) -> str:
    return "\n\n".join(map(_command, node_pools(pools, script)))


def _command(pool: Pool) -> str:
    offer = pool.offer
    spot = ["--priority", "Spot", "--eviction-policy", "Delete", "--spot-max-price", -1]
    disk_type = option("--node-osdisk-type", filter(None, [os_disk_type(pool)]))
    return shell_command(
        'az aks nodepool add --resource-group "$RESOURCE_GROUP" --cluster-name "$CLUSTER"',
        ["--name", pool.name, "--node-vm-size", offer.instance_type, "--node-count", pool.nodes],
        ["--enable-cluster-autoscaler", "--min-count", pool.nodes, "--max-count", pool.max_nodes],
        ["--mode", "System" if pool.is_system else "User", "--max-pods", offer.max_pods],
        ["--os-sku", "Ubuntu", "--node-osdisk-size", pool.disk_gib, *disk_type],
        ["--zones", *pool.zones] if pool.zones else [],
        ["--labels", *pairs(pool.labels)] if pool.labels else [],
        option("--node-taints", pool.taints),
        ["--gpu-driver", "none"] if skips_gpu_driver(pool) else [],
        spot if offer.is_spot else [],
    )
