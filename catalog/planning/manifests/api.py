"""The fields of Kubernetes objects that bear on scheduling. Templates leave any of them null."""

from typing import Annotated, Any, ClassVar, Literal

import msgspec

Count = Annotated[int, msgspec.Meta(ge=0)]
Scalar = str | bool | int | float
Quantities = dict[str, Any]


class ApiStruct(msgspec.Struct, rename="camel", kw_only=True, frozen=True, gc=False):
    """The fields that we read. `other_fields` names the rest, as of Kubernetes 1.34.

    Where it is None, only a cluster writes the object, and its names are not checked.
    """

    other_fields: ClassVar[str | None] = ""


class Unread(ApiStruct, frozen=True):
    """Only its presence matters."""

    other_fields = None


class Resources(ApiStruct, frozen=True, forbid_unknown_fields=True):
    """Strict, because a misspelt `requests` would make a pod look free."""

    requests: Quantities | None = None
    limits: Quantities | None = None
    claims: Any = None


class Port(ApiStruct, frozen=True):
    container_port: Any = None
    host_port: int | None = None
    protocol: str | None = None
    host_ip: str | None = msgspec.field(default=None, name="hostIP")

    other_fields = "name"


class Container(ApiStruct, frozen=True):
    name: Scalar | None = None
    resources: Resources | None = None
    restart_policy: Literal["Always", "OnFailure", "Never"] | None = None
    ports: list[Port] | None = None

    other_fields = """
        image command args workingDir envFrom env resizePolicy restartPolicyRules volumeMounts
        volumeDevices livenessProbe readinessProbe startupProbe lifecycle terminationMessagePath
        terminationMessagePolicy imagePullPolicy securityContext stdin stdinOnce tty
    """


class Expression(ApiStruct, frozen=True):
    key: str
    operator: str
    values: list[Scalar] | None = None


class NodeTerm(ApiStruct, frozen=True):
    match_expressions: list[Expression] | None = None
    match_fields: list[Unread] | None = None


class NodeTerms(ApiStruct, frozen=True):
    node_selector_terms: list[NodeTerm] | None = None


class NodeAffinity(ApiStruct, frozen=True):
    required_during_scheduling_ignored_during_execution: NodeTerms | None = None
    preferred_during_scheduling_ignored_during_execution: Any = None


class LabelSelector(ApiStruct, frozen=True):
    match_labels: dict[str, Scalar | None] | None = None
    match_expressions: list[Expression] | None = None


class PodTerm(ApiStruct, frozen=True):
    topology_key: str
    label_selector: LabelSelector | None = None
    namespaces: list[str] | None = None
    namespace_selector: LabelSelector | None = None
    match_label_keys: list[str] | None = None
    mismatch_label_keys: list[str] | None = None


class WeightedPodTerm(ApiStruct, frozen=True):
    weight: int = 0
    pod_affinity_term: PodTerm | None = None


class PodAffinity(ApiStruct, frozen=True):
    required_during_scheduling_ignored_during_execution: list[PodTerm] | None = None
    preferred_during_scheduling_ignored_during_execution: list[WeightedPodTerm] | None = None


class Affinity(ApiStruct, frozen=True):
    node_affinity: NodeAffinity | None = None
    pod_affinity: PodAffinity | None = None
    pod_anti_affinity: PodAffinity | None = None


class SpreadConstraint(ApiStruct, frozen=True):
    topology_key: str
    max_skew: Annotated[int, msgspec.Meta(ge=1)] = 1
    when_unsatisfiable: Literal["DoNotSchedule", "ScheduleAnyway"] | None = None
    label_selector: LabelSelector | None = None
    match_label_keys: list[str] | None = None
    min_domains: Count | None = None
    node_affinity_policy: Literal["Honor", "Ignore"] | None = None
    node_taints_policy: Literal["Honor", "Ignore"] | None = None


class PodToleration(ApiStruct, frozen=True):
    key: str | None = None
    operator: Literal["", "Equal", "Exists", "Gt", "Lt"] | None = None
    value: Scalar | None = None
    effect: Literal["", "NoSchedule", "PreferNoSchedule", "NoExecute"] | None = None

    other_fields = "tolerationSeconds"


class Owner(ApiStruct, frozen=True):
    kind: str
    name: str
    controller: bool | None = None

    other_fields = "apiVersion uid blockOwnerDeletion"


class Metadata(ApiStruct, frozen=True):
    name: Scalar | None = None
    generate_name: str | None = None
    namespace: Scalar | None = None
    labels: dict[str, Scalar | None] | None = None
    annotations: dict[str, Any] | None = None
    owner_references: list[Owner] | None = None

    other_fields = """
        selfLink uid resourceVersion generation creationTimestamp deletionTimestamp
        deletionGracePeriodSeconds finalizers managedFields
    """


class ClaimResources(ApiStruct, frozen=True):
    requests: Quantities | None = None

    other_fields = "limits claims"


class ClaimSpec(ApiStruct, frozen=True):
    access_modes: list[str] | None = None
    storage_class_name: str | None = None
    resources: ClaimResources | None = None
    volume_name: str | None = None

    other_fields = "selector volumeMode dataSource dataSourceRef volumeAttributesClassName"


class ClaimTemplate(ApiStruct, frozen=True):
    metadata: Metadata | None = None
    spec: ClaimSpec | None = None

    other_fields = "apiVersion kind status"


class ClaimReference(ApiStruct, frozen=True):
    claim_name: Scalar | None = None

    other_fields = "readOnly"


class EphemeralVolume(ApiStruct, frozen=True):
    volume_claim_template: ClaimTemplate | None = None


class Volume(ApiStruct, frozen=True):
    name: Scalar | None = None
    persistent_volume_claim: ClaimReference | None = None
    ephemeral: EphemeralVolume | None = None

    other_fields = """
        hostPath emptyDir gcePersistentDisk awsElasticBlockStore gitRepo secret nfs iscsi
        glusterfs rbd flexVolume cinder cephfs flocker downwardAPI fc azureFile configMap
        vsphereVolume quobyte azureDisk photonPersistentDisk projected portworxVolume scaleIO
        storageos csi image
    """


class Named(ApiStruct, frozen=True):
    name: str | None = None
    kind: str | None = None

    other_fields = "apiVersion"


class PodResourceClaim(ApiStruct, frozen=True):
    resource_claim_name: str | None = None
    resource_claim_template_name: str | None = None

    other_fields = "name source"


class PodSpec(ApiStruct, frozen=True):
    containers: Annotated[list[Container], msgspec.Meta(min_length=1)]
    init_containers: list[Container] | None = None
    resources: Resources | None = None
    overhead: Quantities | None = None
    runtime_class_name: str | None = None
    node_name: str | None = None
    node_selector: dict[str, Scalar | None] | None = None
    os: Named | None = None
    affinity: Affinity | None = None
    host_network: bool | None = None
    topology_spread_constraints: list[SpreadConstraint] | None = None
    tolerations: list[PodToleration] | None = None
    resource_claims: list[PodResourceClaim] | None = None
    volumes: list[Volume] | None = None

    other_fields = """
        ephemeralContainers restartPolicy terminationGracePeriodSeconds activeDeadlineSeconds
        dnsPolicy serviceAccountName serviceAccount automountServiceAccountToken hostPID hostIPC
        shareProcessNamespace securityContext imagePullSecrets hostname subdomain schedulerName
        hostAliases priorityClassName priority dnsConfig readinessGates
        enableServiceLinks preemptionPolicy setHostnameAsFQDN hostUsers schedulingGates
        hostnameOverride
    """


class Condition(ApiStruct, frozen=True):
    type: str | None = None
    status: Scalar | None = None

    other_fields = None


class Status(ApiStruct, frozen=True):
    phase: str | None = None
    succeeded: Count | None = None
    conditions: list[Condition] | None = None

    other_fields = None


class Object(ApiStruct, frozen=True):
    metadata: Metadata | None = None

    other_fields = "apiVersion kind status"


class Pod(Object, frozen=True, kw_only=True):
    spec: PodSpec
    status: Status | None = None


class Template(Object, frozen=True, kw_only=True):
    spec: PodSpec


class ControllerSpec(ApiStruct, frozen=True):
    template: Template
    replicas: Count | None = None
    parallelism: Count | None = None
    completions: Count | None = None
    suspend: bool | None = None
    volume_claim_templates: list[ClaimTemplate] | None = None

    other_fields = """
        selector strategy minReadySeconds revisionHistoryLimit paused progressDeadlineSeconds
        serviceName podManagementPolicy updateStrategy persistentVolumeClaimRetentionPolicy ordinals
        activeDeadlineSeconds podFailurePolicy successPolicy backoffLimit backoffLimitPerIndex
        maxFailedIndexes manualSelector ttlSecondsAfterFinished completionMode podReplacementPolicy
        managedBy templateGeneration
    """


class Controller(Object, frozen=True, kw_only=True):
    """A Deployment, StatefulSet, ReplicaSet, ReplicationController, DaemonSet or Job."""

    spec: ControllerSpec
    status: Status | None = None


class CronSpec(ApiStruct, frozen=True):
    job_template: Controller
    suspend: bool | None = None

    other_fields = """
        schedule timeZone startingDeadlineSeconds concurrencyPolicy successfulJobsHistoryLimit
        failedJobsHistoryLimit
    """


class CronJob(Object, frozen=True, kw_only=True):
    spec: CronSpec


class AutoscalerSpec(ApiStruct, frozen=True):
    scale_target_ref: Named
    max_replicas: Count
    min_replicas: Count | None = None

    other_fields = "metrics behavior targetCPUUtilizationPercentage"


class Autoscaler(Object, frozen=True, kw_only=True):
    spec: AutoscalerSpec


class Limit(ApiStruct, frozen=True):
    type: Literal["Container", "Pod", "PersistentVolumeClaim"]
    default: Quantities | None = None
    default_request: Quantities | None = None
    max: Quantities | None = None
    min: Quantities | None = None

    other_fields = "maxLimitRequestRatio"


class LimitRangeSpec(ApiStruct, frozen=True):
    limits: list[Limit] | None = None


class LimitRange(Object, frozen=True, kw_only=True):
    spec: LimitRangeSpec


class Overhead(ApiStruct, frozen=True):
    pod_fixed: Quantities | None = None


class Scheduling(ApiStruct, frozen=True):
    node_selector: dict[str, Scalar | None] | None = None
    tolerations: list[PodToleration] | None = None


class RuntimeClass(Object, frozen=True):
    overhead: Overhead | None = None
    scheduling: Scheduling | None = None

    other_fields = "apiVersion kind handler"


class Claim(Object, frozen=True):
    spec: ClaimSpec | None = None


class TopologyLabel(ApiStruct, frozen=True):
    key: str
    values: list[Scalar] | None = None


class Topology(ApiStruct, frozen=True):
    match_label_expressions: list[TopologyLabel] | None = None


class StorageClass(Object, frozen=True):
    provisioner: str | None = None
    parameters: dict[str, Scalar | None] | None = None
    allowed_topologies: list[Topology] | None = None

    other_fields = """
        apiVersion kind reclaimPolicy mountOptions allowVolumeExpansion volumeBindingMode
    """


class VolumeAffinity(ApiStruct, frozen=True):
    required: NodeTerms | None = None


class BoundClaim(Unread, frozen=True):
    namespace: str | None = None
    name: str | None = None


class CsiSource(Unread, frozen=True):
    driver: str | None = None


class PersistentVolumeSpec(Unread, frozen=True):
    node_affinity: VolumeAffinity | None = None
    claim_ref: BoundClaim | None = None
    csi: CsiSource | None = None
    nfs: Unread | None = None
    local: Unread | None = None
    host_path: Unread | None = None


class PersistentVolume(Object, frozen=True):
    spec: PersistentVolumeSpec = PersistentVolumeSpec()


class DeviceChoice(ApiStruct, frozen=True):
    device_class_name: str | None = None
    count: Count | None = None
    allocation_mode: str | None = None
    selectors: list[Unread] | None = None

    other_fields = "name adminAccess tolerations capacity"


class DeviceRequest(DeviceChoice, frozen=True):
    """In v1beta1 the request is itself the choice."""

    exactly: DeviceChoice | None = None
    first_available: list[DeviceChoice] | None = None


class Devices(ApiStruct, frozen=True):
    requests: list[DeviceRequest] | None = None
    constraints: list[Unread] | None = None

    other_fields = "config"


class ResourceClaimSpec(ApiStruct, frozen=True):
    devices: Devices | None = None


class ResourceClaim(Object, frozen=True):
    spec: ResourceClaimSpec | None = None


class ResourceClaimTemplate(Object, frozen=True):
    spec: ResourceClaim = ResourceClaim()


class Namespace(Object, frozen=True):
    other_fields = "apiVersion kind spec status"


class LoadBalancer(Object, frozen=True):
    """A Service of that type, an Ingress or a Gateway."""


CLUSTER_KINDS = ("RuntimeClass", "StorageClass", "PersistentVolume", "Namespace")
"""Those that are in no namespace."""
SUPPORTING_KINDS: dict[str, type[Object]] = {
    "PersistentVolumeClaim": Claim,
    "PersistentVolume": PersistentVolume,
    "StorageClass": StorageClass,
    "ResourceClaim": ResourceClaim,
    "ResourceClaimTemplate": ResourceClaimTemplate,
    "Namespace": Namespace,
}
KINDS: dict[str, type[Object]] = {
    "Pod": Pod,
    "Deployment": Controller,
    "StatefulSet": Controller,
    "ReplicaSet": Controller,
    "ReplicationController": Controller,
    "DaemonSet": Controller,
    "Job": Controller,
    "CronJob": CronJob,
    "HorizontalPodAutoscaler": Autoscaler,
    "LimitRange": LimitRange,
    "RuntimeClass": RuntimeClass,
}


def text(value: Scalar | None) -> str:
    """A label or name that YAML read as a number or a boolean, as it was written."""
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def labels(given: dict[str, Scalar | None] | None) -> dict[str, str]:
    return {key: text(value) for key, value in (given or {}).items()}
