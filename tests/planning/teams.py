"""Seeded manifests of ordinary teams, for judging whole plans."""

import random

from tests.planning.builders import apart_from, container, deployment, spread

CLOUDS = ("aws", "gcp", "azure")
HOST = "kubernetes.io/hostname"
MILLICORES = (100, 100, 250, 250, 500, 500, 750, 1000, 1000, 1500, 2000, 3000, 4000)
GIB_PER_CORE = (0.5, 1, 2, 2, 4, 4, 8)
REPLICAS = (1, 2, 2, 3, 3, 4, 5, 6, 8, 10, 12, 20)


def team(seed, *, has_rules=False):
    """4 to 12 Deployments. With `has_rules`, some keep apart, spread or need a GPU."""
    rng = random.Random(seed)
    return [_app(rng, f"app{at}", has_rules) for at in range(rng.randint(4, 12))]


def _app(rng, name, has_rules):
    cpu, replicas = rng.choice(MILLICORES), rng.choice(REPLICAS)
    mib = max(64, int(cpu * rng.choice(GIB_PER_CORE) * 1.024))
    requests, limits, fields = {"cpu": f"{cpu}m", "memory": f"{mib}Mi"}, None, {}
    match rng.randrange(16) if has_rules else None:
        case 0 | 1:
            replicas, fields = min(replicas, 5), {"affinity": apart_from(name)}
        case 2 | 3:
            rule = spread(name, maxSkew=rng.choice([1, 1, 2]))
            fields = {"topologySpreadConstraints": [rule]}
        case 4:
            rule = spread(name, HOST, maxSkew=rng.choice([1, 2]))
            fields = {"topologySpreadConstraints": [rule]}
        case 5:
            replicas, limits = min(replicas, 3), {"nvidia.com/gpu": 1}
    return deployment(name, replicas, {"containers": [container(requests, limits)], **fields})
