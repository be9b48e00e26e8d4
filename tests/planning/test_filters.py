"""Volumes, pod affinity, host ports and addresses. The clouds' pages say what attaches."""

import pytest

from catalog.planning.constraints import Storage
from catalog.planning.model import Pool, Survive
from catalog.planning.offers.node_filter import NodeFilter
from catalog.planning.packing.sizing import PoolSizer
from catalog.planning.rules import PoolRules
from catalog.planning.search.ranking import Ranker
from catalog.planning.search.stray_volumes import VolumeUsers
from catalog.platforms.volumes import disk_of
from tests.planning.builders import (
    GI,
    beside,
    container,
    controller,
    deployment,
    manifests,
    offer,
    one_pool,
    read,
    spec,
    thing,
)

PD, AZURE_DISK = "pd.csi.storage.gke.io", "disk.csi.azure.com"
ZONE = "topology.kubernetes.io/zone"


def fit(*objects, node=None, **rules):
    return one_pool(PoolSizer(read(*objects), PoolRules(**rules)), node or offer())


def gcp(name, vcpus=4):
    place = {"region": "us-central1", "zones": tuple(f"us-central1-{z}" for z in "abcf")}
    shape = {"instance_type": name, "family": name.partition("-")[0], "vcpus": vcpus}
    return offer(cloud="gcp", platform="gke", max_volumes=16, **place, **shape)


def azure(name):
    return offer(cloud="azure", platform="aks", instance_type=name, max_volumes=8)


def claim_spec(storage_class=None, size="20Gi", **fields):
    return {
        "storageClassName": storage_class,
        "resources": {"requests": {"storage": size}},
    } | fields


def store(storage_class=None, replicas=3, pod=None):
    templates = [{"metadata": {"name": "data"}, "spec": claim_spec(storage_class)}]
    return controller("StatefulSet", "db", pod, replicas=replicas, volumeClaimTemplates=templates)


def storage_class(provisioner, topologies=None, **parameters):
    fields = {"provisioner": provisioner, "parameters": parameters, "allowedTopologies": topologies}
    return thing("StorageClass", "own", **fields)


@pytest.mark.parametrize(
    ("disk", "attaching", "others"),
    [
        ("pd-balanced", ["e2-standard-4", "c3d-standard-4", "t2a-standard-4"], ["n4a-standard-4"]),
        ("pd-standard", ["n2d-standard-4"], ["c3-standard-4", "g2-standard-4"]),
        ("pd-ssd", ["a3-highgpu-8g"], ["a3-ultragpu-8g", "h3-standard-88", "c3-highcpu-192-metal"]),
        ("hyperdisk-balanced", ["c4-standard-4", "m1-megamem-96"], ["n2-standard-4", "e2-medium"]),
        ("hyperdisk-extreme", ["z3-highmem-88"], ["c3-standard-4"]),
        ("dynamic", ["e2-standard-4", "n4-standard-4"], []),
    ],
)
def test_the_series_that_attach_a_disk(disk, attaching, others):
    objects = store("own"), storage_class(PD, type=disk)
    for name in attaching:
        assert fit(*objects, node=gcp(name))[0]["not_honoured"] == []
    for name in others:
        assert fit(*objects, node=gcp(name))[0]["reason_code"] == "disk_type"


def test_default_and_built_in_classes():
    assert fit(store(), node=gcp("n4-standard-4"))[0]["reason_code"] == "disk_type"
    default = storage_class(PD, type="hyperdisk-balanced")
    default["metadata"]["annotations"] = {"storageclass.kubernetes.io/is-default-class": "true"}
    assert fit(store(), default, node=gcp("n4-standard-4"))[0]["nodes"] == 1
    assert disk_of(Storage(), "aws").type == "gp3"
    assert disk_of(Storage("premium-rwo"), "gcp").type == "pd-ssd"
    assert disk_of(Storage("managed-csi-premium"), "azure", zones=3).type == "Premium_ZRS"
    assert disk_of(Storage("rook", "rbd.csi.ceph.com"), "aws") is None


def test_a_premium_disk_needs_a_size_with_premium_storage():
    for objects in (
        [store("own"), storage_class(AZURE_DISK, skuName="premium_lrs")],
        [store("managed-csi-premium")],
        [store("unseen")],
    ):
        assert fit(*objects, node=azure("Standard_D2_v5"))[0]["reason_code"] == "disk_type"
        assert fit(*objects, node=azure("Standard_D2s_v5"))[0]["not_honoured"] == []
    assert fit(store(), node=azure("Standard_D2_v5"))[0]["nodes"] == 1


def test_a_disk_that_cannot_be_checked_is_not_honoured():
    (cause,) = fit(store("unseen"), node=gcp("e2-standard-4"))[0]["not_honoured"]
    assert cause.endswith("the input lacks its StorageClass")
    (cause,) = fit(store("own"), storage_class(PD), node=offer(max_volumes=9))[0]["not_honoured"]
    assert cause.endswith("makes disks only on gcp")


def test_a_pod_can_stray_into_any_pool_that_it_selects():
    n4, anywhere = gcp("n4-standard-4"), read(store())
    assert not VolumeUsers(anywhere).are_safe_on(n4, {"pool": "web"})
    assert VolumeUsers(read(store(pod=spec(nodeSelector={"pool": "db"})))).are_safe_on(n4, {})
    pool = Pool(fit(deployment("web"), node=n4)[1].template, {None: 1}, "web")
    ((cause, _),) = VolumeUsers(anywhere).not_honoured([pool])
    assert "off the pool web" in cause


def test_a_class_ties_pods_to_its_zones():
    within = {"key": "topology.gke.io/zone", "values": ["us-central1-f"]}
    one_zone = storage_class(PD, [{"matchLabelExpressions": [within]}])
    assert fit(store("own"), one_zone, node=gcp("e2-standard-4"))[1].zones == ["us-central1-f"]


def bound(ordinal, zone):
    term = {"matchExpressions": [{"key": ZONE, "operator": "In", "values": [zone]}]}
    affinity = {"nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}}
    yield thing("PersistentVolume", f"pv-{ordinal}", spec=affinity)
    claim = claim_spec(size="50Gi", volumeName=f"pv-{ordinal}")
    yield thing("PersistentVolumeClaim", f"data-db-{ordinal}", spec=claim)


def test_each_bound_volume_pins_its_own_replica_and_is_claimed_once():
    objects = store(), *bound(0, "us-central1-b"), *bound(1, "us-central1-f")
    assert fit(*objects, node=gcp("e2-standard-4"))[1].zones == ["us-central1-b", "us-central1-f"]
    found = manifests(*objects)
    assert sum(each.replicas for each in found.workloads) == 3
    sizes = sorted((each.size_bytes // GI, each.copies) for each in found.claimed.volumes)
    assert sizes == [(20, 1), (50, 1), (50, 1)]


@pytest.mark.parametrize(
    ("addresses", "nodes"),
    [(("10.1.1.1", "10.1.1.2"), 1), (("10.1.1.1", "10.1.1.1"), 2), (("10.1.1.1", None), 2)],
)
def test_host_ports_conflict_by_address(addresses, nodes):
    """kubernetes/kubernetes#51950"""
    ports = ([{"hostPort": 53, "hostIP": address}] for address in addresses)
    pods = ({"containers": [container({"cpu": "1"}, ports=each)]} for each in ports)
    assert fit(*(deployment(f"d{at}", 1, pod) for at, pod in enumerate(pods)))[0]["nodes"] == nodes


def test_pods_beyond_a_nodes_addresses():
    """A c5a.large has 3 interfaces of 10 addresses. aws/karpenter-provider-aws#5317"""
    node = {"node": offer(pod_addresses=27), "has_own_max_pods": True}
    row, _ = fit(deployment("small", 100, spec("10m", "8Mi")), **node)
    assert (row["nodes"], row["pods_per_node"], row["limited_by"]) == (4, 27, "addresses")
    assert (
        fit(deployment("host", 100, spec("10m", "8Mi", hostNetwork=True)), **node)[0]["nodes"] == 1
    )


def ranked(*objects, cpu=4000, **rules):
    sizer = PoolSizer(read(*objects), PoolRules(**rules))
    ranker = Ranker(sizer, NodeFilter(named_types=("m5.xlarge",)))
    (sized,) = ranker.rank([offer(cpu=cpu)]).sized
    return sized.pool.nodes if sized.pool else sized.template.refusal.code


def test_pods_that_must_share_a_node():
    pair = (
        deployment("cache", 1, spec("1500m")),
        deployment("app", 1, spec("1500m", affinity=beside("cache"))),
    )
    assert ranked(*pair, cpu=2000) == "pod_affinity"
    assert ranked(*pair, cpu=3000) == 1
    flock = deployment("flock", 5, spec("1", affinity=beside("flock")))
    assert ranked(flock) == "pod_affinity"
    assert ranked(flock, cpu=5000) == 1


def test_a_row_with_pod_affinity_leaves_room_beside_the_peer():
    """Two nodes hold the requests, but not if a filler is on the cache's node before the app."""
    app = deployment("app", 1, spec("2", affinity=beside("cache")))
    others = deployment("cache", 1, spec("2")), deployment("filler", 2, spec("2"))
    assert ranked(app, *others) == 3


def test_a_pod_follows_its_peer_after_a_loss():
    app = deployment("app", 1, spec("1500m", affinity=beside("cache")))
    assert ranked(app, deployment("cache", 1, spec("1500m")), survive=Survive.node) == 2


def test_affinity_by_zone_keeps_followers_in_their_peers_zone():
    app = deployment("app", 2, spec("3", affinity=beside("cache", ZONE)))
    assert ranked(app, deployment("cache"), zones=("use1-az1", "use1-az2")) == 4


def test_affinity_to_a_daemonset_needs_a_node_that_runs_it():
    app = deployment("app", 1, spec(affinity=beside("agent")))
    assert ranked(app, controller("DaemonSet", "agent")) == 1
    on_arm = controller("DaemonSet", "agent", spec(nodeSelector={"kubernetes.io/arch": "arm64"}))
    assert ranked(app, on_arm) == "pod_affinity"


def test_affinity_looks_only_in_the_namespaces_that_it_selects():
    def doubts(**fields):
        app = deployment("app", 1, spec(affinity=beside("cache", **fields)))
        shared = thing("Namespace", "shared", labels={"tier": "data"})
        return len(read(app, shared, deployment("cache", namespace="shared"))[0].not_honoured)

    assert doubts() == doubts(namespaceSelector={"matchLabels": {"tier": "web"}}) == 1
    assert doubts(namespaceSelector={}) == doubts(namespaces=["shared"]) == 0
    assert doubts(namespaceSelector={"matchLabels": {"tier": "data"}}) == 0
