"""Custom resources become the pods that their operators make. Defaults are the operators' own."""

import pytest

from catalog.common.errors import InputError
from catalog.planning.notes import Notes
from tests.planning.builders import GI, MI, deployment, lines, read, running, spec, thing

SMALL = {"requests": {"cpu": "100m", "memory": "1Gi"}}
CLAIM = {"type": "persistent-claim"}


def custom(api, kind, name="x", labels=None, **fields):
    return thing(kind, name, labels=labels, apiVersion=api, spec=fields)


def monitoring(kind, **fields):
    return custom("monitoring.coreos.com/v1", kind, **fields)


def knative(**annotations):
    scale = {f"autoscaling.knative.dev/{name}": value for name, value in annotations.items()}
    template = {"metadata": {"annotations": scale}, "spec": spec(containerConcurrency=5)}
    return custom("serving.knative.dev/v1", "Service", template=template)


def pods(*objects, **options):
    return [
        (w.replicas, w.cpu, w.memory / MI, w.other_requests.get("volumes", 0))
        for w in read(*objects, **options)
    ]


RAY = custom(
    "ray.io/v1",
    "RayCluster",
    enableInTreeAutoscaling=True,
    headGroupSpec={"template": {"spec": spec()}},
    workerGroupSpecs=[
        {"groupName": "w", "replicas": 1, "minReplicas": 2, "maxReplicas": 5, "numOfHosts": 4}
        | {"template": {"spec": spec()}}
    ],
)
KEDA = custom("keda.sh/v1alpha1", "ScaledObject", scaleTargetRef={"name": "web"})


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        (
            [
                monitoring(
                    "Prometheus",
                    replicas=2,
                    shards=3,
                    resources=SMALL,
                    storage={"volumeClaimTemplate": {}},
                )
            ],
            [(6, 110, 1074, 1)],
        ),
        ([monitoring("Prometheus", thanos={"resources": SMALL})], [(1, 110, 1074, 0)]),
        ([monitoring("Alertmanager", resources={"limits": {"memory": "1Gi"}})], [(1, 10, 250, 0)]),
        ([monitoring("ThanosRuler", replicas=2)], [(2, 10, 250, 0)]),
        (
            [
                custom(
                    "postgresql.cnpg.io/v1", "Cluster", instances=3, resources=SMALL, walStorage={}
                )
            ],
            [(3, 100, 1024, 2)],
        ),
        ([custom("cluster.x-k8s.io/v1beta1", "Cluster", instances=3)], []),
        (
            [
                custom(
                    "kafka.strimzi.io/v1",
                    "Kafka",
                    entityOperator={"topicOperator": {}},
                    cruiseControl={},
                ),
                custom(
                    "kafka.strimzi.io/v1",
                    "KafkaNodePool",
                    labels={"strimzi.io/cluster": "x"},
                    replicas=3,
                    resources=SMALL,
                    storage={"type": "jbod", "volumes": [CLAIM, CLAIM, {"type": "ephemeral"}]},
                ),
            ],
            [(1, 0, 0, 0), (1, 0, 0, 0), (3, 100, 1024, 2)],
        ),
        (
            [
                custom(
                    "kafka.strimzi.io/v1beta2",
                    "Kafka",
                    kafka={"replicas": 3, "storage": CLAIM},
                    zookeeper={"replicas": 5},
                )
            ],
            [(3, 0, 0, 1), (5, 0, 0, 0)],
        ),
        (
            [
                custom(
                    "elasticsearch.k8s.elastic.co/v1",
                    "Elasticsearch",
                    nodeSets=[
                        {"name": "a", "count": 3},
                        {"name": "b", "count": 2, "resources": SMALL},
                    ],
                )
            ],
            [(3, 0, 2048, 1), (2, 100, 1024, 1)],
        ),
        ([custom("kibana.k8s.elastic.co/v1", "Kibana", count=2)], [(2, 0, 2048, 0)]),
        ([custom("rabbitmq.com/v1beta1", "RabbitmqCluster", replicas=3)], [(3, 1000, 2048, 1)]),
        (
            [custom("argoproj.io/v1alpha1", "Rollout", replicas=4, template={"spec": spec()})],
            [(4, 100, 128, 0)],
        ),
        (
            [
                deployment("web", 0, spec("1", "1Gi")),
                custom("argoproj.io/v1alpha1", "Rollout", replicas=4, workloadRef={"name": "web"}),
            ],
            [(4, 1000, 1024, 0)],
        ),
        ([deployment("web", 7), KEDA], [(1, 100, 128, 0)]),
        ([knative(**{"min-scale": "2"})], [(2, 125, 128, 0)]),
        ([RAY], [(1, 600, 640, 0), (8, 100, 128, 0)]),
    ],
)
def test_pods_of_each_kind(objects, expected):
    notes = Notes()
    assert pods(*objects, notes=notes) == expected
    assert "Warning: ignored" not in str(lines(notes))


def test_the_upper_end_of_operators_that_scale():
    found = pods(deployment("web"), KEDA, knative(maxScale="9"), RAY, hpa_max=True)
    assert [replicas for replicas, *_ in found] == [100, 9, 1, 20]


def test_an_operators_own_placement_rules():
    placement = {"podAntiAffinityType": "required", "topologyKey": "topology.kubernetes.io/zone"}
    (database,) = read(custom("postgresql.cnpg.io/v1", "Cluster", affinity=placement))
    assert database.zone_anti_affinity[0].matches("default", database.labels)
    aware = [{"name": "a", "count": 3, "zoneAwareness": {"zones": ["us-east1-b"]}}]
    (search,) = read(custom("elasticsearch.k8s.elastic.co/v1", "Elasticsearch", nodeSets=aware))
    assert search.zone_spreads[0].pods.matches("default", search.labels)
    assert str(search.selector[0][0]) == "topology.kubernetes.io/zone=us-east1-b"


def test_a_clusters_dump_counts_the_pods_and_not_the_resource_too():
    labels = {
        "app.kubernetes.io/name": "prometheus",
        "app.kubernetes.io/instance": "x",
        "prometheus": "x",
    }
    pod = running("p-0", ("StatefulSet", "prometheus-x"), spec("2", "8Gi"), labels=labels)
    assert pods(monitoring("Prometheus", replicas=5), pod) == [(1, 2000, 8 * GI / MI, 0)]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"replica": 3}, "Prometheus x: spec.replica: no such field. Did you mean replicas?"),
        ({"replicas": "many"}, "spec.replicas: expected a whole number"),
        ({"storage": []}, "spec.storage: expected a mapping"),
        ({"resources": {"requests": {"memory": "1GB"}}}, "not a Kubernetes quantity"),
    ],
)
def test_bad_resources(fields, message):
    with pytest.raises(InputError, match=message):
        read(monitoring("Prometheus", **fields))
