"""Whether an object of a kind that we cannot read makes pods."""

from typing import Any

HARMLESS_KINDS = {
    "monitoring.coreos.com": "ServiceMonitor PodMonitor Probe PrometheusRule ScrapeConfig "
    "AlertmanagerConfig",
    "cert-manager.io": "Certificate Issuer ClusterIssuer",
    "networking.istio.io": "VirtualService DestinationRule ServiceEntry Gateway Sidecar",
    "external-secrets.io": "ExternalSecret SecretStore ClusterSecretStore",
    "kafka.strimzi.io": "KafkaTopic KafkaUser",
    "keda.sh": "TriggerAuthentication ClusterTriggerAuthentication",
    "kyverno.io": "Policy ClusterPolicy",
    "karpenter.sh": "NodePool NodeClaim",
}
"""Common custom resources that make no pods."""
INSTALLERS = {
    "argoproj.io": "Application ApplicationSet",
    "helm.toolkit.fluxcd.io": "HelmRelease",
    "kustomize.toolkit.fluxcd.io": "Kustomization",
    "helm.cattle.io": "HelmChart",
    "operators.coreos.com": "Subscription",
    "serving.kserve.io": "InferenceService",
}
"""These make pods, but need not show any sign of it."""
SIGNS_OF_PODS = frozenset(
    {"containers", "container", "image", "replicas", "replicaCount", "instances", "members"}
    | {"podTemplate", "podSpec", "jobTemplate", "nodeSelector", "tolerations"}
)
DESCRIBING_GROUPS = ("apiextensions.k8s.io", "admissionregistration.k8s.io", "resource.k8s.io")
"""Their objects only speak of pods and nodes."""


def is_harmless(group: str, kind: str) -> bool:
    return kind in HARMLESS_KINDS.get(group, "").split()


def makes_pods(group: str, kind: str, value: dict[str, Any]) -> bool:
    """For a custom resource. False where nothing in it says so."""
    return kind in INSTALLERS.get(group, "").split() or _has_sign(value.get("spec"))


def seems_to_make_pods(group: str, kind: str, value: dict[str, Any]) -> bool:
    """For a kind in a group like Kubernetes' own, which some operators use too, as Spark's does."""
    has_template = isinstance(spec := value.get("spec"), dict) and "template" in spec
    may_be_custom = "." in group and group not in DESCRIBING_GROUPS
    return has_template or (may_be_custom and makes_pods(group, kind, value))


def _has_sign(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_has_sign, value))
    if not isinstance(value, dict):
        return False
    amounts = (value.get(side) for side in ("requests", "limits"))
    return (
        not SIGNS_OF_PODS.isdisjoint(value)
        or any(isinstance(each, dict) and ("cpu" in each or "memory" in each) for each in amounts)
        or any(map(_has_sign, value.values()))
    )
