"""Argo Rollouts, KEDA, Knative Serving and KubeRay."""

from collections.abc import Iterator

from catalog.planning.manifests.operators.resources import (
    Context,
    CustomResource,
    Fields,
    Json,
    Made,
    container,
    fixed,
)
from catalog.planning.model import title

NO_MAXIMUM = "These scale without a limit, so `hpa=max` counts their minimum"
QUEUE_PROXY = container("queue-proxy", {"requests": {"cpu": "25m"}})


def rollout(resource: CustomResource, context: Context) -> Iterator[Made]:
    spec, template = resource.spec, resource.spec.part("template")
    if spec.has("workloadRef"):
        reference = spec.part("workloadRef")
        key = reference.text("kind", "Deployment"), resource.key[1], reference.text("name")
        if key not in context.templates:
            context.notes.warn(
                "not counted, as its workloadRef is not in the input", title(resource.key)
            )
            return
        template = Fields(context.templates[key], template.where)
    if spec.part("strategy").has("blueGreen"):
        remark = "A blue-green rollout runs a second set of pods, which is not counted"
        context.notes.add(remark, title(resource.key))
    labels = template.part("metadata.labels").value
    yield resource.controller(spec.count("replicas", 1), labels, template.part("spec").value)


def scaled_object(resource: CustomResource, context: Context) -> Iterator[Made]:
    """A target that may scale to zero still needs room for the one pod that wakes."""
    spec, reference = resource.spec, resource.spec.part("scaleTargetRef")
    target = reference.text("kind", "Deployment"), resource.key[1], reference.text("name")
    least, most = max(1, spec.count("minReplicaCount", 0)), spec.count("maxReplicaCount", 100)
    annotations = resource.fields.part("metadata.annotations")
    if annotations.has(paused := "autoscaling.keda.sh/paused-replicas"):
        least = most = annotations.count(paused, 0)
    yield resource.autoscaler(target, least, most)


def knative_service(resource: CustomResource, context: Context) -> Iterator[Made]:
    template = resource.spec.part("template")
    annotations = template.part("metadata.annotations").value
    prefix = "autoscaling.knative.dev/"
    least, most = (
        Fields(
            {end: annotations.get(f"{prefix}{end}-scale", annotations.get(f"{prefix}{end}Scale"))},
            f"{template.where}metadata.annotations: the scale's ",
        ).count(end, 0)
        for end in ("min", "max")
    )
    written = template.part("spec")
    pod = {
        name: value
        for name, value in _with_container(written, QUEUE_PROXY).items()
        if name != "containerConcurrency" and not str(name).lower().endswith("timeoutseconds")
    }
    labels = template.part("metadata.labels").value | {"serving.knative.dev/service": resource.name}
    yield resource.controller(max(1, least), labels, pod)
    if most:
        yield resource.autoscaler(resource.key, max(1, least), most)
    else:
        context.notes.add(NO_MAXIMUM, title(resource.key))


def ray_cluster(resource: CustomResource, context: Context) -> Iterator[Made]:
    spec = resource.spec
    is_running = not spec.get("suspend")
    autoscales = is_running and bool(spec.get("enableInTreeAutoscaling"))

    def labels(template: Fields, group: str) -> Json:
        own = {"ray.io/cluster": resource.name, "ray.io/group": group}
        return template.part("metadata.labels").value | own

    head = spec.part("headGroupSpec.template")
    pod = head.part("spec").value
    if autoscales:
        resources = spec.part("autoscalerOptions").get("resources")
        sidecar = container("autoscaler", resources or fixed(cpu="500m", memory="512Mi"))
        pod = _with_container(head.part("spec"), sidecar)
    yield resource.controller(int(is_running), labels(head, "headgroup"), pod, part="head")

    for group in spec.parts("workerGroupSpecs"):
        name, template = group.text("groupName"), group.part("template")
        hosts = group.count("numOfHosts", 1) if is_running and not group.get("suspend") else 0
        wanted = max(group.count("replicas", 0), group.count("minReplicas", 0))
        most = group.count("maxReplicas", wanted)
        pods = min(wanted, most) * hosts
        made = resource.controller(
            pods, labels(template, name), template.part("spec").value, part=name
        )
        yield made
        if autoscales and group.has("maxReplicas"):
            yield resource.autoscaler(made[0], pods, most * hosts)
        elif autoscales:
            context.notes.add(NO_MAXIMUM, title(made[0]))


def _with_container(pod: Fields, sidecar: Json) -> Json:
    return pod.value | {"containers": [*(each.value for each in pod.parts("containers")), sidecar]}
