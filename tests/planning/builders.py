"""Small Kubernetes objects and nodes for the tests."""

import json

from catalog.common.documents import parse_documents
from catalog.planning.manifests.counting import read_manifests
from catalog.planning.model import Offer
from catalog.planning.notes import Notes
from catalog.planning.offers.node_filter import NodeFilter
from catalog.planning.resources import AVAILABLE_COLUMNS
from catalog.planning.search.ranking import Ranker
from catalog.platforms import platform_of

MI = 2**20
GI = 2**30


def container(requests=None, limits=None, name="app", **fields):
    resources = {"requests": requests, "limits": limits}
    return {"name": name, "image": "app", "resources": resources, **fields}


def spec(cpu="100m", memory="128Mi", **fields):
    return {"containers": [container({"cpu": cpu, "memory": memory})], **fields}


def thing(kind, name, namespace=None, owner=None, labels=None, **fields):
    metadata = {"name": name, "namespace": namespace, "labels": labels}
    if owner:
        metadata["ownerReferences"] = [{"kind": owner[0], "name": owner[1], "controller": True}]
    return {"kind": kind, "metadata": metadata, **fields}


def controller(kind, name, pod_spec=None, namespace=None, owner=None, status=None, **fields):
    template = {"metadata": {"labels": {"app": name}}, "spec": pod_spec or spec()}
    return thing(kind, name, namespace, owner, spec={"template": template, **fields}, status=status)


def deployment(name, replicas=1, pod_spec=None, **fields):
    return controller("Deployment", name, pod_spec, replicas=replicas, **fields)


def running(name, owner=None, pod_spec=None, node="node-1", phase="Running", **fields):
    placed = (pod_spec or spec()) | {"nodeName": node}
    return thing("Pod", name, owner=owner, spec=placed, status={"phase": phase}, **fields)


def apart_from(app, topology="kubernetes.io/hostname", **fields):
    term = {"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": topology, **fields}
    return {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}


def beside(app, topology="kubernetes.io/hostname", **fields):
    return {"podAffinity": apart_from(app, topology, **fields)["podAntiAffinity"]}


def preferably(affinity, weight=100):
    """The soft form of what `apart_from` or `beside` gives."""
    ((kind, rules),) = affinity.items()
    (terms,) = rules.values()
    weighted = [{"weight": weight, "podAffinityTerm": term} for term in terms]
    return {kind: {"preferredDuringSchedulingIgnoredDuringExecution": weighted}}


def on_nodes(*terms):
    """Each term is a list of (key, operator, values)."""
    selector = [
        {"matchExpressions": [{"key": k, "operator": o, "values": v} for k, o, v in term]}
        for term in terms
    ]
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": selector}}
    return {"nodeAffinity": required}


def read(*objects, **options):
    return manifests(*objects, **options).workloads


def manifests(*objects, notes=None, **options):
    text = "\n".join(map(json.dumps, objects))
    return read_manifests(parse_documents(text, "in.json"), notes or Notes(), **options)


def lines(notes):
    return [note.text for note in notes.listed()]


def offer(cpu=4000, memory=16 * GI, pods=110, gpus=0, **fields):
    usual = {
        "cloud": "aws",
        "region": "us-east-1",
        "zones": ("use1-az1", "use1-az2", "use1-az4"),
        "instance_type": "m5.xlarge",
        "family": "m5",
        "architecture": "amd64",
        "platform": "eks",
        "profile": "eks-al2023-managed",
        "vcpus": 4,
        "memory_mib": memory // MI,
        "max_pods": pods,
        "gpus": gpus,
        "gpu_model": "T4" if gpus else None,
        "disk_gib": 20,
        "allocatable_ephemeral_bytes": 17 * GI,
        "available_cpu_millicores": cpu,
        "available_memory_bytes": memory,
        "available_pods": pods,
        "available_gpus": int(gpus),
    }
    made = Offer(**usual | fields)
    return platform_of(made).completed(made)


def spread(app, topology="topology.kubernetes.io/zone", **fields):
    rule = {"maxSkew": 1, "topologyKey": topology, "whenUnsatisfiable": "DoNotSchedule"}
    return rule | {"labelSelector": {"matchLabels": {"app": app}}, **fields}


def one_pool(planner, node):
    """The figures of a row of `fit` for that offer, and its pool."""
    candidate = planner.template(node)
    if refusal := candidate.refusal or candidate.shortage:
        return {"reason": str(refusal), "reason_code": refusal.code}, None
    pool = planner.single_pool(candidate)
    figures = Ranker(planner, NodeFilter()).figures(candidate, pool)
    available = dict(zip(AVAILABLE_COLUMNS, candidate.available, strict=False))
    causes = [cause for cause, _ in candidate.not_honoured]
    return figures._asdict() | available | {"reason": None, "not_honoured": causes}, pool


def draw_types(rng):
    """Three to six priced types, of three families and four sizes."""
    families = {"c": (2, 0.0425), "m": (4, 0.048), "r": (8, 0.063)}  # GiB and dollars for a vCPU
    sizes = [(family, vcpus) for family in families for vcpus in (2, 4, 8, 16)]
    return [
        offer(
            cpu=vcpus * 1000 - 220,
            memory=(vcpus * families[family][0] * 950 - 600) * MI,
            pods=rng.choice([8, 27, 56]),
            instance_type=f"{family}{vcpus}",
            usd_per_hour=vcpus * families[family][1] * rng.uniform(0.9, 1.1),
        )
        for family, vcpus in sorted({("r", 8), *rng.sample(sizes, rng.randint(2, 5))})
    ]
