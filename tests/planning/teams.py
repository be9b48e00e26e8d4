"""Seeded manifests of ordinary teams, for judging whole plans."""

import random

from tests.planning.builders import apart_from, beside, container, controller, preferably, spread

CLOUDS = ("aws", "gcp", "azure")
HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
MILLICORES = (100, 100, 250, 250, 500, 500, 750, 1000, 1000, 1500, 2000, 3000, 4000)
GIB_PER_CORE = (0.5, 1, 2, 2, 4, 4, 8)
REPLICAS = (1, 2, 2, 3, 3, 4, 5, 6, 8, 10, 12, 20)


def team(seed, *, has_rules=False):
    """4 to 12 Deployments.

    With `has_rules`, some keep apart, spread, prefer company, or need a GPU or a volume.
    """
    rng = random.Random(seed)
    return [_app(rng, f"app{at}", has_rules) for at in range(rng.randint(4, 12))]


def _app(rng, name, has_rules):
    cpu, replicas = rng.choice(MILLICORES), rng.choice(REPLICAS)
    mib = max(64, int(cpu * rng.choice(GIB_PER_CORE) * 1.024))
    requests, limits, fields = {"cpu": f"{cpu}m", "memory": f"{mib}Mi"}, None, {}
    kind, claims = "Deployment", {}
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
        case 6:
            fields = {"affinity": preferably(apart_from(name, rng.choice([HOST, HOST, ZONE])))}
        case 7:
            rule = spread(name, rng.choice([HOST, ZONE]), whenUnsatisfiable="ScheduleAnyway")
            fields = {"topologySpreadConstraints": [rule]}
        case 8:
            fields = {"affinity": preferably(beside("app0"), rng.choice([10, 100]))}
        case 9:
            kind, replicas, claims = "StatefulSet", min(replicas, 6), {"volumeClaimTemplates": [{}]}
    pod = {"containers": [container(requests, limits)], **fields}
    return controller(kind, name, pod, replicas=replicas, **claims)
