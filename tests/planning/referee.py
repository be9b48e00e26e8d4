"""Runs a plan as its user would, on the real API server and scheduler. No workload is pinned.

There is no kubelet and no controller manager, so this creates the nodes and the controllers' pods.
"""

from collections import Counter
from contextlib import suppress
from itertools import count, zip_longest

from catalog.common import quantity
from catalog.common.database import records
from tests.planning.builders import container, thing
from tests.planning.cluster import wait_for

ZONE, HOST = "topology.kubernetes.io/zone", "kubernetes.io/hostname"
PODS = "/api/v1/namespaces/default/pods"
REPLICA_SETS = "/apis/apps/v1/namespaces/default/replicasets"
VOLUMES = "/api/v1/persistentvolumes"
CLAIMS = "/api/v1/namespaces/default/persistentvolumeclaims"
DAEMONS = "/api/v1/namespaces/kube-system/pods"
AT_ONCE = "?gracePeriodSeconds=0"
PATIENCE_SECONDS = 30
"""The scheduler tries a refused pod again after at most 10."""
serial = count()


def size(deployment):
    """In cores, with 4 GiB weighing as much as one."""
    asked = deployment["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"]
    return max(quantity.parse(asked["cpu"]), quantity.parse(asked["memory"]) / 2**32)


def each_pod(deployments):
    return [each for each in deployments for _ in range(each["spec"]["replicas"])]


ORDERS = {
    "smallest first": lambda apps: each_pod(sorted(apps, key=size)),
    "largest first": lambda apps: each_pod(sorted(apps, key=size, reverse=True)),
    "all at once": lambda apps: [
        pod for turn in zip_longest(*(each_pod([app]) for app in apps)) for pod in turn if pod
    ],
}


def nodes_of(plan, connection):
    """Each node of a plan's JSON, and the requests of its DaemonSets, from the release's tables."""
    for pool in plan["pools"]:
        (real,) = records(
            connection.execute(
                """
                select nodes.*, gpus, daemons.*
                from nodes join instance_types using (cloud, instance_type), (
                    select sum(cpu_millicores) as cpu, sum(memory_mib) as mib, count(*) as pods
                    from platform_daemonsets join profiles using (platform) where profile = $2
                ) as daemons
                where instance_type = $1 and profile = $2
                """,
                [pool["instance_type"], plan["profile"]],
            )
        )
        allocatable = {
            "cpu": f"{real['allocatable_cpu_millicores']}m",
            "memory": f"{real['allocatable_memory_low_kib']}Ki",
            "pods": str(real["max_pods"] - real["pods"] + 1),  # One pod stands for all DaemonSets.
            "nvidia.com/gpu": str(int(real["gpus"] or 0)),
        }
        daemons = {"cpu": f"{real['cpu']}m", "memory": f"{real['mib']}Mi"}
        taints = [taint.replace(":", "=").split("=") for taint in pool["taints"]]
        for zone, nodes in pool["nodes_by_zone"].items():
            for _ in range(nodes):
                yield node(allocatable, zone, pool["labels"], taints), daemons


def node(allocatable, zone, labels=None, taints=()):
    name = f"node-{next(serial)}"
    return thing(
        "Node",
        name,
        labels={HOST: name, ZONE: zone, **(labels or {})},
        spec={"taints": [dict(zip(("key", "value", "effect"), t, strict=True)) for t in taints]},
        status={"allocatable": allocatable, "capacity": allocatable},
    )


class Referee:
    """One cluster at a time: entering creates its nodes and controllers; leaving deletes them."""

    def __init__(self, cluster, nodes, deployments):
        self.cluster, self.deployments = cluster, {d["metadata"]["name"]: d for d in deployments}
        self.nodes = {each["metadata"]["name"]: (each, daemons) for each, daemons in nodes}
        self.owners, self.lost = {}, set()

    def __enter__(self):
        self.cluster.connection.close()  # The server drops an idle one; the next call reopens it.
        self._add_nodes(self.nodes)
        for name, deployment in self.deployments.items():  # The scheduler spreads its pods by this.
            template = deployment["spec"]["template"]
            spec = {"template": template, "selector": {"matchLabels": {"app": name}}}
            made = self.cluster.create(REPLICA_SETS, thing("ReplicaSet", name, spec=spec))
            owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": name}
            self.owners[name] = owner | {"uid": made["metadata"]["uid"], "controller": True}
        return self

    def __exit__(self, *_):
        for path in (PODS + AT_ONCE, DAEMONS + AT_ONCE, REPLICA_SETS, "/api/v1/nodes"):
            self.cluster.call("DELETE", path)

    def create(self, order):
        """Starts from whole and empty nodes, and returns each workload's Pending pods."""
        self.cluster.call("DELETE", PODS + AT_ONCE)
        self._add_nodes(self.lost)
        self.lost = set()
        for deployment in ORDERS[order](list(self.deployments.values())):
            self._add_pod(deployment)
        return self._pending(Counter())

    def lose(self, survive, stranded):
        """Loses the node or zone with the largest pods. Returns those Pending beyond `stranded`.

        Its pods come back smallest first.
        """
        weights = Counter()
        for pod in self.cluster.pods("default"):
            weights[pod["spec"].get("nodeName")] += size(self._deployment_of(pod)) ** 2
        worst = max(self.nodes, key=weights.__getitem__)
        in_its_zone = {name for name in self.nodes if self._zone_of(name) == self._zone_of(worst)}
        self.lost = in_its_zone if survive == "zone" else {worst}
        for name in self.lost:
            self.cluster.call("DELETE", f"/api/v1/nodes/{name}")
            self.cluster.call("DELETE", f"{DAEMONS}/{name}{AT_ONCE}")
        return self._pending(stranded)

    def _pending(self, stranded):
        pending = Counter()

        def all_run():
            pods = self.cluster.pods("default")
            displaced = [pod for pod in pods if pod["spec"].get("nodeName") in self.lost]
            for pod in displaced:
                self.cluster.call("DELETE", f"{PODS}/{pod['metadata']['name']}{AT_ONCE}")
            for pod in sorted(displaced, key=lambda pod: size(self._deployment_of(pod))):
                self._add_pod(self._deployment_of(pod), self._zone_of(pod["spec"]["nodeName"]))
            pending.clear()
            pending.update(
                p["metadata"]["labels"]["app"] for p in pods if "nodeName" not in p["spec"]
            )
            is_judged = all(pod["status"].get("conditions") for pod in pods)
            return is_judged and not displaced and not pending - stranded

        with suppress(TimeoutError):
            wait_for(all_run, PATIENCE_SECONDS)
        return pending - stranded

    def _deployment_of(self, pod):
        return self.deployments[pod["metadata"]["labels"]["app"]]

    def _zone_of(self, node_name):
        return self.nodes[node_name][0]["metadata"]["labels"][ZONE]

    def _bound_claim(self, zone):
        """What a provisioner leaves, once it has made a disk in the zone of a pod's first node."""
        name = f"disk-{next(serial)}"
        disk = {"accessModes": ["ReadWriteOnce"], "storageClassName": ""}
        in_zone = {"matchExpressions": [{"key": ZONE, "operator": "In", "values": [zone]}]}
        volume = disk | {
            "capacity": {"storage": "1Gi"},
            "csi": {"driver": "disk.example.com", "volumeHandle": name},
            "nodeAffinity": {"required": {"nodeSelectorTerms": [in_zone]}},
        }
        self.cluster.create(VOLUMES, thing("PersistentVolume", name, spec=volume))
        asked = disk | {"volumeName": name, "resources": {"requests": {"storage": "1Gi"}}}
        claim = thing("PersistentVolumeClaim", name, spec=asked)
        claim["metadata"]["annotations"] = {"pv.kubernetes.io/bind-completed": "yes"}
        self.cluster.create(CLAIMS, claim)
        return {"name": "data", "persistentVolumeClaim": {"claimName": name}}

    def _add_pod(self, deployment, earlier_zone=None):
        app = deployment["metadata"]["name"]
        spec = deployment["spec"]["template"]["spec"]
        if earlier_zone and "volumeClaimTemplates" in deployment["spec"]:
            spec = spec | {"volumes": [self._bound_claim(earlier_zone)]}
        pod = thing("Pod", f"{app}-{next(serial)}", labels={"app": app}, spec=spec)
        pod["metadata"]["ownerReferences"] = [self.owners[app]]
        self.cluster.create(PODS, pod)

    def _add_nodes(self, names):
        """Once their DaemonSet pods are bound, the scheduler is known to have seen the nodes."""
        for name in names:
            each, daemons = self.nodes[name]
            self.cluster.create("/api/v1/nodes", each)
            spec = {
                "containers": [container(daemons)],
                "nodeSelector": {HOST: name},
                "tolerations": [{"operator": "Exists"}],
            }
            self.cluster.create(DAEMONS, thing("Pod", name, spec=spec))

        def daemons_run():
            return all("nodeName" in pod["spec"] for pod in self.cluster.pods("kube-system"))

        wait_for(daemons_run)
