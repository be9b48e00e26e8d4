"""Times `fit` and `plan` from start to exit. CATALOG_HOME must name a full-size release."""

import json
import random
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import yaml

from benchmarks import measuring
from benchmarks.measuring import Cost

RUNS = 3
PLAN_MOST_MIB = 1024
SPREADS = Path(__file__).parents[2] / "shared" / "cases" / "spreads.json"


def pod_spec(rng: random.Random, name: str) -> dict[str, Any]:
    """Sizes are nearly all different, which is the packer's worst case."""
    requests = {"cpu": f"{rng.randrange(10, 1500)}m", "memory": f"{rng.randrange(32, 4000)}Mi"}
    container = {
        "name": "app",
        "image": f"registry.example/{name}:1.0",
        "ports": [{"containerPort": 8080}],
        "env": [{"name": f"SETTING_{index}", "value": name} for index in range(8)],
        "resources": {"requests": requests, "limits": {"memory": "4Gi"}},
    }
    spec: dict[str, Any] = {"containers": [container]}
    if rng.random() < 0.1:
        rule = {"labelSelector": {"matchLabels": {"app": name}}}
        rules = [rule | {"topologyKey": "kubernetes.io/hostname"}]
        spec["affinity"] = {
            "podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": rules}
        }
    return spec


def deployments(workloads: int, pods: int) -> list[dict[str, Any]]:
    rng = random.Random(1)
    replicas = [1] * workloads
    for index in rng.choices(
        range(workloads), [rng.random() for _ in replicas], k=pods - workloads
    ):
        replicas[index] += 1
    return [
        {
            "apiVersion": "apps/v1",
            "kind": "Deployment",
            "metadata": {"name": (name := f"app-{index}")},
            "spec": {
                "replicas": count,
                "template": {"metadata": {"labels": {"app": name}}, "spec": pod_spec(rng, name)},
            },
        }
        for index, count in enumerate(replicas)
    ]


def pod_list(objects: list[dict[str, Any]]) -> dict[str, Any]:
    """The same pods as kubectl lists them, with a status of the usual size."""
    conditions = [{"type": f"Check{n}", "status": "True", "reason": "x" * 60} for n in range(30)]
    pods = [
        {
            "kind": "Pod",
            "metadata": {
                "name": f"{owner['metadata']['name']}-{index}",
                "labels": owner["spec"]["template"]["metadata"]["labels"],
                "ownerReferences": [{"kind": "ReplicaSet", "name": owner["metadata"]["name"]}],
            },
            "spec": owner["spec"]["template"]["spec"] | {"nodeName": f"node-{index}"},
            "status": {"phase": "Running", "conditions": conditions},
        }
        for owner in objects
        for index in range(owner["spec"]["replicas"])
    ]
    return {"kind": "List", "items": pods}


def with_spreads(objects: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Every third workload gets a hard spread over zones."""
    for each in objects[::3]:
        template = each["spec"]["template"]
        template["spec"]["topologySpreadConstraints"] = [
            {
                "maxSkew": 1,
                "topologyKey": "topology.kubernetes.io/zone",
                "whenUnsatisfiable": "DoNotSchedule",
                "labelSelector": {"matchLabels": template["metadata"]["labels"]},
            }
        ]
    return objects


def doubly_spread(times: int) -> list[dict[str, Any]]:
    """30 workloads of 6 pods, or `times` as many pods, all spread over both zones and hosts.

    They are the reference material's, if that is here.
    """
    if SPREADS.exists():
        listed = json.loads(SPREADS.read_text())
        objects = listed["items"] if isinstance(listed, dict) else listed
    else:
        objects = with_spreads(deployments(90, 90))[::3]
        for each in objects:
            pod = each["spec"]["template"]["spec"]
            (by_zone,) = rules = pod["topologySpreadConstraints"]
            rules.append(by_zone | {"topologyKey": "kubernetes.io/hostname"})
            pod.pop("affinity", None)
    return [each | {"spec": each["spec"] | {"replicas": 6 * times}} for each in objects]


def measure(*arguments: object) -> Cost:
    """The median of each figure."""
    runs = [measuring.measure(sys.executable, "-m", "catalog", *arguments) for _ in range(RUNS)]
    return Cost(*map(median, zip(*runs, strict=True)))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        names = "1.yaml", "10.yaml", "spread.yaml", "180.yaml", "1800.yaml", "pods.json"
        small, large, spread, few, many, live = (Path(folder) / name for name in names)
        for file, objects in (
            (small, deployments(300, 5000)),
            (large, deployments(3000, 50_000)),
            (spread, with_spreads(deployments(300, 5000))),
            (few, doubly_spread(1)),
            (many, doubly_spread(10)),
        ):
            file.write_text(yaml.dump_all(objects, Dumper=yaml.CSafeDumper))
        live.write_text(json.dumps(pod_list(deployments(300, 5000)), indent=4))
        mix, plan = measure("fit", "-f", small), measure("plan", "-f", small)
        results = [
            ("fit: one pod shape", measure("fit", "--cpu", "250m", "--memory", "512Mi"), 1.2),
            ("fit: 300 workloads, 5,000 pods", mix, 3),
            ("fit: 3,000 workloads, 50,000 pods", measure("fit", "-f", large), 12 * mix.seconds),
            (f"fit: 5,000 pods, {live.stat().st_size >> 20} MiB", measure("fit", "-f", live), None),
            ("fit: by efficiency", measure("fit", "-f", small, "--sort", "efficiency"), None),
            ("fit: every type listed", measure("fit", "-f", small, "--limit", 0), 10),
            ("plan: 300 workloads, 5,000 pods", plan, 15),
            ("plan: a third of them spread", measure("plan", "-f", spread), None),
            ("plan: 180 pods, all spread twice", measure("plan", "-f", few), 3),
            ("plan: 1,800 such pods", measure("plan", "-f", many), 15),
        ]
    for name, usage, target in results:
        figures = (
            f"{usage.seconds:6.2f} s {usage.cpu_seconds:6.2f} s of CPU {usage.peak_mib:5.0f} MiB"
        )
        print(f"{name:<36}{figures}" + (f"   target {target:.1f} s" if target else ""))
    is_slow = any(target and usage.seconds > target for _, usage, target in results)
    sys.exit(is_slow or plan.peak_mib > PLAN_MOST_MIB)


if __name__ == "__main__":
    main()
