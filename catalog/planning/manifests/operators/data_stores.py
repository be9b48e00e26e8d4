"""CloudNativePG, Strimzi, Elastic Cloud on Kubernetes and the RabbitMQ cluster operator."""

from collections.abc import Iterator

from catalog.planning.constraints import HOSTNAME, ZONE
from catalog.planning.manifests.operators.resources import (
    PLACEMENT,
    Context,
    CustomResource,
    Fields,
    Json,
    Made,
    claim,
    container,
    fixed,
    merged_by_name,
    overlaid,
)

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
STRIMZI_CLUSTER = "strimzi.io/cluster"
RABBITMQ_RESOURCES = {
    "requests": {"cpu": "1", "memory": "2Gi"},
    "limits": {"cpu": "2", "memory": "2Gi"},
}


def postgres(resource: CustomResource, context: Context) -> Iterator[Made]:
    """Its instances, each with a claim for data, WAL and each tablespace."""
    spec, placement = resource.spec, resource.spec.part("affinity")
    labels = {"cnpg.io/cluster": resource.name, "cnpg.io/podRole": "instance"}
    apart = [term.value for term in placement.part("additionalPodAntiAffinity").parts(REQUIRED)]
    is_enabled = placement.get("enablePodAntiAffinity") is not False
    if is_enabled and placement.text("podAntiAffinityType") == "required":
        topology = placement.text("topologyKey", HOSTNAME)
        apart.append({"labelSelector": {"matchLabels": labels}, "topologyKey": topology})
    pod = placement.pick("nodeSelector", "tolerations") | spec.pick("topologySpreadConstraints")
    pod["containers"] = [container("postgres", spec.get("resources"))]
    pod["affinity"] = {
        "nodeAffinity": placement.get("nodeAffinity"),
        "podAffinity": placement.get("additionalPodAffinity"),
        "podAntiAffinity": {REQUIRED: apart},
    }
    disks = [spec.part("storage"), *(each.part("storage") for each in spec.parts("tablespaces"))]
    if spec.has("walStorage"):
        disks.append(spec.part("walStorage"))
    claims = [_postgres_claim(disk) for disk in disks]
    yield resource.controller(spec.count("instances", 1), labels, pod, claims)


def _postgres_claim(disk: Fields) -> Json:
    template = disk.part("pvcTemplate")
    return claim(
        disk.get("storageClass") or template.get("storageClassName"),
        disk.get("size") or template.part("resources.requests").get("storage"),
    )


def kafka(resource: CustomResource, context: Context) -> Iterator[Made]:
    """A pod each for the entity operator, Cruise Control and the exporter. Brokers are here only in
    the older API, and only without node pools."""
    spec = resource.spec
    has_pools = any(_cluster_of(each, context) is resource for each in context.resources)
    for part in ("zookeeper",) if has_pools else ("kafka", "zookeeper"):
        section = spec.part(part)
        if pods := section.count("replicas", 0):
            pod = _strimzi_pod(section, [section])
            labels = _strimzi_labels(resource.name, part, section)
            yield resource.controller(pods, labels, pod, _strimzi_claims(section), part)
    if not has_pools and not spec.part("kafka").has("replicas"):
        context.notes.leave_out("no brokers counted, as no KafkaNodePool names", resource.key)
    entity = spec.part("entityOperator")
    operators = [
        entity.part(name) for name in ("topicOperator", "userOperator") if entity.has(name)
    ]
    helpers = [("entity-operator", entity, operators)] if operators else []
    for field, part in (("cruiseControl", "cruise-control"), ("kafkaExporter", "kafka-exporter")):
        if spec.has(field):
            helpers.append((part, spec.part(field), [spec.part(field)]))
    for part, section, containers in helpers:
        labels = _strimzi_labels(resource.name, part, section)
        yield resource.controller(1, labels, _strimzi_pod(section, containers), part=part)


def kafka_node_pool(resource: CustomResource, context: Context) -> Iterator[Made]:
    """Its replicas, with their claims."""
    spec, cluster = resource.spec, _cluster_of(resource, context)
    inherited = cluster.spec.part("kafka") if cluster else spec
    placed = spec if spec.part("template").has("pod") else inherited
    pod = _strimzi_pod(placed, [spec if spec.has("resources") else inherited])
    name = resource.fields.part("metadata.labels").text(STRIMZI_CLUSTER)
    labels = _strimzi_labels(name, "kafka", placed) | {"strimzi.io/pool-name": resource.name}
    yield resource.controller(spec.count("replicas", 0), labels, pod, _strimzi_claims(spec))


def _cluster_of(pool: CustomResource, context: Context) -> CustomResource | None:
    if pool.key[0] != "KafkaNodePool":
        return None
    key = "Kafka", pool.key[1], pool.fields.part("metadata.labels").text(STRIMZI_CLUSTER)
    return next((each for each in context.resources if each.key == key), None)


def _strimzi_pod(placed: Fields, containers: list[Fields]) -> Json:
    listed = [container("main", each.get("resources")) for each in containers]
    return placed.part("template.pod").pick(*PLACEMENT) | {"containers": listed}


def _strimzi_labels(cluster: str, part: str, section: Fields) -> Json:
    own = {STRIMZI_CLUSTER: cluster, "strimzi.io/name": f"{cluster}-{part}"}
    return section.part("template.pod.metadata.labels").value | own | {"strimzi.io/kind": "Kafka"}


def _strimzi_claims(section: Fields) -> list[Json]:
    storage = section.part("storage")
    return [
        claim(volume.get("class"), volume.get("size"))
        for volume in (storage, *storage.parts("volumes"))
        if volume.text("type") == "persistent-claim"
    ]


def elasticsearch(resource: CustomResource, context: Context) -> Iterator[Made]:
    """Pods that request 2Gi by default, each with a claim for data. `zoneAwareness` is a hard
    spread over zones."""
    for node_set in resource.spec.parts("nodeSets"):
        name = node_set.text("name")
        own = {
            "elasticsearch.k8s.elastic.co/cluster-name": resource.name,
            "elasticsearch.k8s.elastic.co/statefulset-name": f"{resource.name}-es-{name}",
        }
        pod = _elastic_pod(node_set, "elasticsearch")
        if node_set.has("zoneAwareness"):
            _spread_over_zones(pod, node_set, own)
        templates = node_set.parts("volumeClaimTemplates")
        claims = [template.part("spec").value for template in templates]
        names = [template.part("metadata").text("name") for template in templates]
        names += [v.text("name") for v in node_set.part("podTemplate.spec").parts("volumes")]
        if "elasticsearch-data" not in names:
            claims.append(claim(None, "1Gi"))
        labels = node_set.part("podTemplate.metadata.labels").value | own
        annotations = node_set.part("podTemplate.metadata.annotations").value
        yield resource.controller(
            node_set.count("count", 0), labels, pod, claims, name, annotations
        )


def _spread_over_zones(pod: Json, node_set: Fields, labels: Json) -> None:
    awareness, written = node_set.part("zoneAwareness"), node_set.part("podTemplate.spec")
    key = awareness.text("topologyKey", ZONE)
    pod["topologySpreadConstraints"] = [
        *(rule.value for rule in written.parts("topologySpreadConstraints")),
        {"topologyKey": key, "labelSelector": {"matchLabels": labels}},
    ]
    if zones := awareness.get("zones"):
        within = {"key": key, "operator": "In", "values": zones}
        required = written.part(f"affinity.nodeAffinity.{REQUIRED}").parts("nodeSelectorTerms")
        terms = [[each.value for each in term.parts("matchExpressions")] for term in required]
        narrowed = [{"matchExpressions": [*term, within]} for term in terms or [[]]]
        node_affinity = {REQUIRED: {"nodeSelectorTerms": narrowed}}
        pod["affinity"] = written.part("affinity").value | {"nodeAffinity": node_affinity}


def kibana(resource: CustomResource, context: Context) -> Iterator[Made]:
    """Pods that request 2Gi by default."""
    spec = resource.spec
    own = {"kibana.k8s.elastic.co/name": resource.name}
    pod = _elastic_pod(spec, "kibana")
    yield resource.from_template(spec.count("count", 0), spec.part("podTemplate"), own, pod)


def _elastic_pod(section: Fields, main: str) -> Json:
    written = section.part("podTemplate.spec")
    first, *others = merged_by_name([container(main, None)], written.parts("containers"))
    resources = overlaid(Fields(first, written.where).part("resources"), section.part("resources"))
    first["resources"] = resources if any(resources.values()) else fixed(memory="2Gi")
    return written.value | {"containers": [first, *others]}


def rabbitmq(resource: CustomResource, context: Context) -> Iterator[Made]:
    """Pods that request 1 CPU and 2Gi by default, each with a claim."""
    spec = resource.spec
    override = spec.part("override.statefulSet.spec")
    written = override.part("template.spec")
    resources = spec.get("resources") if spec.has("resources") else RABBITMQ_RESOURCES
    pod = spec.pick("affinity", "tolerations") | written.value
    pod["containers"] = merged_by_name(
        [container("rabbitmq", resources)], written.parts("containers")
    )
    labels = override.part("template.metadata.labels").value | {
        "app.kubernetes.io/name": resource.name,
        "app.kubernetes.io/component": "rabbitmq",
        "app.kubernetes.io/part-of": "rabbitmq",
    }
    persistence = spec.part("persistence")
    claims = [template.part("spec").value for template in override.parts("volumeClaimTemplates")]
    if not claims and str(persistence.get("storage")) not in ("0", "0Gi"):
        claims = [claim(persistence.get("storageClassName"), persistence.get("storage") or "10Gi")]
    pods = override.count("replicas", spec.count("replicas", 1))
    annotations = override.part("template.metadata.annotations").value
    yield resource.controller(pods, labels, pod, claims, annotations=annotations)
