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
RAY_SUBMITTER = container("ray-job-submitter", {"requests": {"cpu": "500m", "memory": "200Mi"}})


def rollout(resource: CustomResource, context: Context) -> Iterator[Made]:
    """Its template, or that of its `workloadRef`. A blue-green preview is not counted."""
    spec, template = resource.spec, resource.spec.part("template")
    if spec.has("workloadRef"):
        reference = spec.part("workloadRef")
        key = reference.text("kind", "Deployment"), resource.key[1], reference.text("name")
        if key not in context.templates:
            context.notes.leave_out(
                "not counted, as its workloadRef is not in the input", resource.key
            )
            return
        template = Fields(context.templates[key], template.where)
    if spec.part("strategy").has("blueGreen"):
        remark = "A blue-green rollout runs a second set of pods, which is not counted"
        context.notes.add(remark, title(resource.key))
    yield resource.from_template(spec.count("replicas", 1), template, {})


def scaled_object(resource: CustomResource, context: Context) -> Iterator[Made]:
    """An autoscaler, by default up to 100 replicas. A minimum of 0 counts as 1, since the pod that
    wakes needs room."""
    spec, reference = resource.spec, resource.spec.part("scaleTargetRef")
    target = reference.text("kind", "Deployment"), resource.key[1], reference.text("name")
    least, most = max(1, spec.count("minReplicaCount", 0)), spec.count("maxReplicaCount", 100)
    annotations = resource.fields.part("metadata.annotations")
    if annotations.has(paused := "autoscaling.keda.sh/paused-replicas"):
        least = most = annotations.count(paused, 0)
    yield resource.autoscaler(target, least, most)


def scaled_job(resource: CustomResource, context: Context) -> Iterator[Made]:
    """`minReplicaCount` to `maxReplicaCount` jobs, each of `parallelism` pods, with the defaults of
    a ScaledObject."""
    spec, job = resource.spec, resource.spec.part("jobTargetRef")
    most = spec.count("maxReplicaCount", 100)
    least = min(max(1, spec.count("minReplicaCount", 0)), most)
    pods = job.count("parallelism", 1)
    pods = min(pods, job.count("completions", pods))
    labels = {"scaledjob.keda.sh/name": resource.name}
    yield resource.from_template(least * pods, job.part("template"), labels)
    yield resource.autoscaler(resource.key, least * pods, most * pods)


def knative_service(resource: CustomResource, context: Context) -> Iterator[Made]:
    """Pods with a queue proxy of 25m. A minimum of 0 counts as 1."""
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
    labels = {"serving.knative.dev/service": resource.name}
    yield resource.from_template(max(1, least), template, labels, pod)
    if most:
        yield resource.autoscaler(resource.key, max(1, least), most)
    else:
        context.notes.add(NO_MAXIMUM, title(resource.key))


def ray_cluster(resource: CustomResource, context: Context) -> Iterator[Made]:
    """Its workers and a head pod, with 500m and 512Mi more for the autoscaler."""
    return _ray_pods(resource, resource.spec, context)


def ray_service(resource: CustomResource, context: Context) -> Iterator[Made]:
    """Its RayCluster. The second one that runs during an upgrade is not counted."""
    remark = "A RayService's upgrade runs a second cluster, which is not counted"
    context.notes.add(remark, title(resource.key))
    return _ray_pods(resource, resource.spec.part("rayClusterConfig"), context)


def ray_job(resource: CustomResource, context: Context) -> Iterator[Made]:
    """Its RayCluster, and a submitter of 500m and 200Mi."""
    spec = resource.spec
    if spec.get("suspend"):
        context.notes.add("Skipped, as they are suspended or scaled to zero", title(resource.key))
        return
    if not spec.get("clusterSelector"):
        yield from _ray_pods(resource, spec.part("rayClusterSpec"), context)
    if spec.text("submissionMode", "K8sJobMode") == "K8sJobMode":
        pod = None if spec.has("submitterPodTemplate") else {"containers": [RAY_SUBMITTER]}
        yield resource.from_template(1, spec.part("submitterPodTemplate"), {}, pod, "submitter")


def _ray_pods(resource: CustomResource, spec: Fields, context: Context) -> Iterator[Made]:
    is_running = not spec.get("suspend")
    autoscales = is_running and bool(spec.get("enableInTreeAutoscaling"))

    def labels(group: str) -> Json:
        return {"ray.io/cluster": resource.name, "ray.io/group": group}

    head = spec.part("headGroupSpec.template")
    pod = head.part("spec").value
    if autoscales:
        resources = spec.part("autoscalerOptions").get("resources")
        sidecar = container("autoscaler", resources or fixed(cpu="500m", memory="512Mi"))
        pod = _with_container(head.part("spec"), sidecar)
    yield resource.from_template(int(is_running), head, labels("headgroup"), pod, "head")

    for group in spec.parts("workerGroupSpecs"):
        name, template = group.text("groupName"), group.part("template")
        hosts = group.count("numOfHosts", 1) if is_running and not group.get("suspend") else 0
        wanted = max(group.count("replicas", 0), group.count("minReplicas", 0))
        most = group.count("maxReplicas", wanted)
        pods = min(wanted, most) * hosts
        made = resource.from_template(pods, template, labels(name), part=name)
        yield made
        if autoscales and group.has("maxReplicas"):
            yield resource.autoscaler(made[0], pods, most * hosts)
        elif autoscales:
            context.notes.add(NO_MAXIMUM, title(made[0]))


def _with_container(pod: Fields, sidecar: Json) -> Json:
    return pod.value | {"containers": [*(each.value for each in pod.parts("containers")), sidecar]}
