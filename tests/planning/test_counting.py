"""Pods and requests that a manifest does not spell out. Figures are the projects' own defaults."""

import json

import pytest

from catalog.common.errors import InputError
from catalog.planning.constraints import Taint
from catalog.planning.manifests.counting import read_manifests
from catalog.planning.manifests.paths import read_paths
from catalog.planning.notes import Notes
from catalog.planning.search.platform_pods import with_platform_pods
from catalog.platforms.deployments import ClusterSize
from tests.planning.builders import (
    MI,
    container,
    controller,
    deployment,
    lines,
    manifests,
    offer,
    read,
    running,
    spec,
    thing,
)

ISTIO, VAULT = "sidecar.istio.io/", "vault.hashicorp.com/"
MESHED = thing("Namespace", "default", labels={"istio-injection": "enabled"})


def marked(annotations=None, labels=None, **fields):
    web = deployment("web", 1, spec(**fields))
    web["spec"]["template"]["metadata"] = {"labels": labels, "annotations": annotations}
    return web


def annotated_namespace(annotations):
    return {"kind": "Namespace", "metadata": {"name": "default", "annotations": annotations}}


@pytest.mark.parametrize(
    ("objects", "cpu", "mib"),
    [
        ([MESHED, marked()], 100, 128),
        ([marked(labels={f"{ISTIO}inject": "true"})], 100, 128),
        ([thing("Namespace", "default", labels={"istio.io/rev": "canary"}), marked()], 100, 128),
        ([MESHED, marked({f"{ISTIO}proxyCPU": "200m"})], 200, 0),
        ([MESHED, marked({f"{ISTIO}proxyMemoryLimit": "1Gi"})], 0, 1024),
        ([MESHED, marked({f"{ISTIO}inject": False})], 0, 0),
        ([MESHED, marked(hostNetwork=True)], 0, 0),
        ([MESHED, marked(initContainers=[container(name="istio-proxy")])], 0, 0),
        ([MESHED, running("web")], 0, 0),
        ([thing("Namespace", "default"), marked({f"{ISTIO}proxyCPU": "1"})], 0, 0),
        (
            [
                thing("Namespace", "default", labels={"istio-injection": "disabled"}),
                marked(labels={f"{ISTIO}inject": "true"}),
            ],
            0,
            0,
        ),
        (
            [
                annotated_namespace({"config.linkerd.io/proxy-cpu-request": "50m"}),
                marked({"linkerd.io/inject": "enabled"}),
            ],
            50,
            0,
        ),
        (
            [
                annotated_namespace(
                    {"linkerd.io/inject": "enabled", "config.linkerd.io/proxy-cpu-request": "1"}
                ),
                marked({"linkerd.io/inject": "disabled"}),
            ],
            0,
            0,
        ),
        ([marked({"dapr.io/enabled": "true", "dapr.io/sidecar-cpu-limit": "300m"})], 300, 0),
        ([marked({f"{VAULT}agent-inject": "true"})], 250, 64),
        ([marked({f"{VAULT}agent-inject": True, f"{VAULT}agent-pre-populate-only": True})], 150, 0),
    ],
)
def test_what_an_injected_sidecar_adds(objects, cpu, mib):
    (web,) = read(*objects)
    assert (web.cpu - 100, web.memory // MI - 128) == (cpu, mib)


def test_a_sidecars_bad_annotation_is_named():
    with pytest.raises(InputError, match=r"annotation sidecar.istio.io/proxyMemory"):
        read(MESHED, marked({f"{ISTIO}proxyMemory": "128MB"}))


def custom(version, kind, **fields):
    return thing(kind, "x", apiVersion=version, spec=fields)


def replicas(*objects, **options):
    return {each.key[2]: each.replicas for each in read(*objects, **options)}


def test_a_scaled_job():
    def job(**ends):
        template = {"parallelism": 2, "template": {"spec": spec()}}
        return custom("keda.sh/v1alpha1", "ScaledJob", jobTargetRef=template, **ends)

    assert replicas(job()) == {"x": 2}
    assert replicas(job(), hpa_max=True) == {"x": 200}
    assert replicas(job(minReplicaCount=20, maxReplicaCount=5)) == {"x": 10}


def test_ray_services_and_jobs():
    template = {"template": {"spec": spec()}}
    workers = [{"groupName": "g", "replicas": 3, **template}]
    cluster = {"headGroupSpec": template, "workerGroupSpecs": workers}
    pods = {"x-head": 1, "x-g": 3}
    service = custom("ray.io/v1", "RayService", rayClusterConfig=cluster)
    assert replicas(service) == pods
    made = thing("RayCluster", "x", None, ("RayService", "x"), apiVersion="ray.io/v1", spec=cluster)
    assert sum(each.replicas for each in read(service, made)) == 4
    job = custom("ray.io/v1", "RayJob", rayClusterSpec=cluster)
    assert replicas(job) == pods | {"x-submitter": 1}
    assert replicas(custom("ray.io/v1", "RayJob", rayClusterSpec=cluster, suspend=True)) == {}
    (submitter,) = read(custom("ray.io/v1", "RayJob", clusterSelector={"a": "b"}))
    assert (submitter.cpu, submitter.memory) == (500, 200 * MI)


WINDOWS = spec(nodeSelector={"kubernetes.io/os": "windows"})
SPARK = custom("sparkoperator.k8s.io/v1beta2", "SparkApplication", executor={"instances": 9})


@pytest.mark.parametrize(
    ("objects", "is_left_out"),
    [
        ([SPARK], True),
        ([SPARK, running("driver", ("SparkApplication", "x"))], False),
        ([custom("helm.toolkit.fluxcd.io/v2", "HelmRelease", chart={})], True),
        ([custom("argoproj.io/v1alpha1", "Rollout", workloadRef={"name": "gone"})], True),
        ([controller("DeploymentConfig", "x")], True),
        ([deployment("x", 1, WINDOWS)], True),
        ([controller("DaemonSet", "x", WINDOWS)], False),
        ([custom("cloud.google.com/v1", "BackendConfig", timeoutSec=40)], False),
    ],
)
def test_skipped_objects_that_make_pods_are_not_honoured(objects, is_left_out):
    notes = Notes()
    read(*objects, notes=notes)
    assert [each.key[2] for _, each in notes.left_out] == ["x"] * is_left_out


def test_an_autoscaler_finds_a_target_in_another_namespace_only_if_one_names_none():
    def autoscaler(namespace=None):
        target = {"kind": "Deployment", "name": "web"}
        scaled = {"scaleTargetRef": target, "minReplicas": 10, "maxReplicas": 30}
        return thing("HorizontalPodAutoscaler", "web", namespace, spec=scaled)

    shop = deployment("web", namespace="shop")
    assert replicas(shop, autoscaler()) == {"web": 10}
    assert replicas(deployment("web"), autoscaler("shop")) == {"web": 10}
    assert replicas(shop, autoscaler("default")) == {"web": 1}
    with pytest.raises(
        InputError, match=r"shop/web or Deployment test/web. Choose with `namespace="
    ):
        read(shop, deployment("web", namespace="test"), autoscaler())


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(content))


def test_what_a_tool_must_render_first_is_refused_with_its_line(tmp_path):
    write(
        tmp_path,
        {
            "k/base/kustomization.yaml": {"resources": ["web.yaml"]},
            "k/base/web.yaml": deployment("web", 20),
            "k/prod/Kustomization": {"resources": ["../base"]},
            "h/apps/shop/Chart.yaml": {"name": "shop"},
        },
    )
    for path, line in {
        "k": f"kubectl kustomize {tmp_path}/k/prod | catalog plan -f -",
        "k/base/kustomization.yaml": f"kubectl kustomize {tmp_path}/k/base | catalog plan -f -",
        "h": f"helm template {tmp_path}/h/apps/shop | catalog plan -f -",
    }.items():
        with pytest.raises(InputError) as refused:
            list(read_paths([str(tmp_path / path)], Notes(), "plan"))
        assert str(refused.value).endswith(line)


def test_no_subfolder_is_skipped_in_silence(tmp_path):
    write(tmp_path, {"in/.old/a.yaml": deployment("a"), "elsewhere/b.yaml": deployment("b")})
    (tmp_path / "in/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    notes = Notes()
    (found,) = read_manifests(read_paths([str(tmp_path / "in")], notes), notes).workloads
    assert found.title == "Deployment b"
    assert lines(notes) == [f"Skipped, as they are hidden: {tmp_path}/in/.old"]


NVIDIA = {"deviceClassName": "gpu.nvidia.com"}
SLICE = {"deviceClassName": "mig.nvidia.com"}


@pytest.mark.parametrize(
    ("request_", "gpus", "maker", "doubt"),
    [
        ({"exactly": NVIDIA}, 1, "nvidia", None),
        ({"exactly": {"deviceClassName": "gpu.amd.com", "count": 4}}, 4, "amd", None),
        (NVIDIA | {"count": 2}, 2, "nvidia", None),
        ({"firstAvailable": [SLICE, NVIDIA | {"count": 2}]}, 2, "nvidia", None),
        ({"exactly": NVIDIA | {"selectors": [{"cel": {}}]}}, 1, "nvidia", "selectors"),
        ({"exactly": NVIDIA | {"allocationMode": "All"}}, 1, "nvidia", "all of a node's"),
        ({"exactly": SLICE}, 1, "nvidia", "MIG"),
        ({"exactly": {"deviceClassName": "compute-domain-daemon.nvidia.com"}}, 0, None, "class"),
    ],
)
def test_gpus_by_claim(request_, gpus, maker, doubt):
    devices = {"devices": {"requests": [{"name": "gpu", **request_}]}}
    template = thing("ResourceClaimTemplate", "t", spec={"spec": devices})
    claims = [{"name": "gpu", "resourceClaimTemplateName": "t"}]
    (pod,) = read(template, deployment("x", 2, spec(resourceClaims=claims)))
    assert (pod.gpus, pod.gpu_maker) == (gpus, maker)
    assert [doubt in cause for cause in pod.not_honoured] == ([True] if doubt else [])
    assert not pod.tolerates(Taint("nvidia.com/gpu", "present"))


def test_a_claim_that_pods_share_is_not_honoured():
    claim = thing("ResourceClaim", "c", spec={"devices": {"requests": [{"exactly": NVIDIA}]}})
    user = spec(resourceClaims=[{"resourceClaimName": "c"}])
    assert not read(claim, deployment("x", 1, user))[0].not_honoured
    assert "ties them to one node" in read(claim, deployment("x", 2, user))[0].not_honoured[0]


def test_load_balancers_are_listed():
    services = [
        thing("Service", kind, spec={"type": kind}) for kind in ("LoadBalancer", "NodePort")
    ]
    gateway = thing("Gateway", "g", apiVersion="gateway.networking.k8s.io/v1")
    found = manifests(*services, thing("Ingress", "i"), gateway).claimed.load_balancers
    assert [name for _, _, name in found] == ["LoadBalancer", "i", "g"]


def platform_pods(platform, *objects, nodes=3, cores=12, profile="usual"):
    node = offer(platform=platform, profile=profile)
    pods = with_platform_pods(read(deployment("web"), *objects), node, ClusterSize(nodes, cores))
    return [(each.key[2], each.replicas) for each in pods[1:]]


def test_the_platforms_deployments_grow_with_the_cluster():
    assert ("kube-dns", 1) in platform_pods("gke", nodes=1)
    assert ("kube-dns", 2) in platform_pods("gke")
    assert ("kube-dns", 3) in platform_pods("gke", nodes=33)
    assert ("kube-dns", 4) in platform_pods("gke", cores=1024)
    assert ("coredns", 3) in platform_pods("aks", nodes=8)
    assert ("coredns", 5) in platform_pods("aks", cores=2048)
    assert "coredns" not in dict(platform_pods("eks", profile="eks-auto"))
    assert platform_pods("kubeadm") == []


def test_the_platforms_deployments_are_counted_once():
    dump = [
        deployment(name, 7, namespace="kube-system")
        for name in ("kube-dns", "metrics-server-v1.30.3")
    ]
    on_gke = platform_pods("gke", *dump)
    assert [pods for name, pods in on_gke if name == "kube-dns" or "server" in name] == [7, 7]
    assert platform_pods("eks", *dump) == [("metrics-server-v1.30.3", 7), ("coredns", 2)]
