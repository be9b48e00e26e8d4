"""The pods that operators create for their custom resources.

Each resource is rewritten as plain controllers and autoscalers, with the defaults that its
operator's source gives. docs/reference/inputs.md lists the kinds.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from catalog.planning.manifests.operators import data_stores, monitoring, serving
from catalog.planning.manifests.operators.resources import Context, CustomResource, Made
from catalog.planning.model import Key
from catalog.planning.notes import Notes

__all__ = ["KINDS", "CustomResource", "expand"]

KINDS: dict[tuple[str, str], Callable[[CustomResource, Context], Iterator[Made]]] = {
    ("monitoring.coreos.com", "Prometheus"): monitoring.prometheus,
    ("monitoring.coreos.com", "Alertmanager"): monitoring.alertmanager,
    ("monitoring.coreos.com", "ThanosRuler"): monitoring.thanos_ruler,
    ("postgresql.cnpg.io", "Cluster"): data_stores.postgres,
    ("kafka.strimzi.io", "Kafka"): data_stores.kafka,
    ("kafka.strimzi.io", "KafkaNodePool"): data_stores.kafka_node_pool,
    ("elasticsearch.k8s.elastic.co", "Elasticsearch"): data_stores.elasticsearch,
    ("kibana.k8s.elastic.co", "Kibana"): data_stores.kibana,
    ("rabbitmq.com", "RabbitmqCluster"): data_stores.rabbitmq,
    ("argoproj.io", "Rollout"): serving.rollout,
    ("keda.sh", "ScaledObject"): serving.scaled_object,
    ("keda.sh", "ScaledJob"): serving.scaled_job,
    ("serving.knative.dev", "Service"): serving.knative_service,
    ("ray.io", "RayCluster"): serving.ray_cluster,
    ("ray.io", "RayService"): serving.ray_service,
    ("ray.io", "RayJob"): serving.ray_job,
}


def expand(
    resource: CustomResource,
    resources: Sequence[CustomResource],
    templates: Mapping[Key, Any],
    notes: Notes,
) -> Iterator[Made]:
    return KINDS[resource.group, resource.key[0]](resource, Context(resources, templates, notes))
