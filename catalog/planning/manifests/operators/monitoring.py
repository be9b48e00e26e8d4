"""The Prometheus operator."""

from collections.abc import Iterator

from catalog.planning.manifests.operators.resources import (
    PLACEMENT,
    Context,
    CustomResource,
    Fields,
    Json,
    Made,
    container,
    fixed,
    merged_by_name,
    overlaid,
)

RELOADER = container("config-reloader", fixed(cpu="10m", memory="50Mi"))
DEFAULT_MEMORY = Fields({"requests": {"memory": "200Mi"}}, "")


def prometheus(resource: CustomResource, context: Context) -> Iterator[Made]:
    """Replicas × shards, each with a config reloader of 10m and 50Mi."""
    spec = resource.spec
    containers = [container("prometheus", spec.get("resources")), RELOADER]
    if spec.has("thanos"):
        containers.append(container("thanos-sidecar", spec.part("thanos").get("resources")))
    pods = spec.count("replicas", 1) * spec.count("shards", 1)
    yield _stateful_set(resource, "prometheus", pods, containers)


def alertmanager(resource: CustomResource, context: Context) -> Iterator[Made]:
    """Pods that request 200Mi by default, each with a config reloader."""
    yield _with_default_memory(resource, "alertmanager")


def thanos_ruler(resource: CustomResource, context: Context) -> Iterator[Made]:
    """As an Alertmanager. It is assumed to have rule files, which bring the config reloader."""
    yield _with_default_memory(resource, "thanos-ruler")


def _with_default_memory(resource: CustomResource, app: str) -> Made:
    main = container(app, overlaid(DEFAULT_MEMORY, resource.spec.part("resources")))
    return _stateful_set(resource, app, resource.spec.count("replicas", 1), [main, RELOADER])


def _stateful_set(resource: CustomResource, app: str, pods: int, containers: list[Json]) -> Made:
    spec, storage = resource.spec, resource.spec.part("storage")
    labels = spec.part("podMetadata.labels").value | {
        "app.kubernetes.io/name": app,
        "app.kubernetes.io/instance": resource.name,
        app: resource.name,
    }
    pod = spec.pick(*PLACEMENT, "volumes", "initContainers")
    pod["containers"] = merged_by_name(containers, spec.parts("containers"))
    if spec.has("topologySpreadConstraints"):
        pod["topologySpreadConstraints"] = [
            {
                name: value
                for name, value in rule.value.items()
                if name != "additionalLabelSelectors"
            }
            for rule in spec.parts("topologySpreadConstraints")
        ]
    holder = storage.part("ephemeral") if storage.has("ephemeral") else storage
    has_claim = holder.has("volumeClaimTemplate") and not storage.has("emptyDir")
    claims = [holder.part("volumeClaimTemplate.spec").value] if has_claim else []
    annotations = spec.part("podMetadata.annotations").value
    return resource.controller(pods, labels, pod, claims, annotations=annotations)
