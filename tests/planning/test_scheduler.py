"""The real API server and scheduler as referees, on seeded random cases."""

import copy
import random
import re
from itertools import count

import pytest

from catalog.common.errors import InputError
from catalog.planning.notes import Notes
from catalog.planning.packing.sizing import PoolSizer
from catalog.planning.rules import PoolRules
from tests.planning import cluster as clusters
from tests.planning.builders import (
    MI,
    apart_from,
    container,
    controller,
    lines,
    offer,
    one_pool,
    read,
    thing,
)

pytestmark = pytest.mark.tools

CASES = 120
OVERHEAD = {"cpu": "250m", "memory": "120Mi"}
RUNTIME = thing("RuntimeClass", "sandbox", handler="sandbox", overhead={"podFixed": OVERHEAD})
serial = count()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with clusters.start(tmp_path_factory.mktemp("cluster")) as started:
        started.create("/apis/node.k8s.io/v1/runtimeclasses", RUNTIME)
        yield started


def amounts(rng, scale=1):
    """Requests and limits in the spellings that people use, any of them missing."""
    cpu, memory = rng.randint(1, 400) * scale, rng.randint(8, 900) * scale
    cpus = [f"{cpu}m", cpu / 1000, f"{cpu}500u"]
    memories = [f"{memory}Mi", f"{memory}M", f"{memory / 1024:.3f}Gi", f"{memory}e6", memory * MI]
    requests = {"cpu": rng.choice(cpus), "memory": rng.choice(memories)}
    limits = {"cpu": f"{cpu * 2}m", "memory": f"{memory * 2}Mi"}
    if rng.random() < 0.15:
        return None, limits
    return tuple(
        {name: value for name, value in side.items() if rng.random() < chance}
        for side, chance in ((requests, 0.8), (limits, 0.4))
    )


def random_spec(rng):
    if rng.random() < 0.03:
        return {"containers": [container({}, {})]}
    spec = {
        "containers": [container(*amounts(rng), name=f"c{i}") for i in range(rng.randint(1, 2))],
        "initContainers": [
            container(*amounts(rng, 2), name=f"i{i}", restartPolicy=rng.choice(["Always", None]))
            for i in range(rng.choice([0, 0, 1, 2, 3]))
        ],
    }
    if rng.random() < 0.25:
        requests, limits = amounts(rng, 4)
        # Kubernetes 1.34 calls any pod with an empty `resources` BestEffort. We take it as unset.
        spec["resources"] = {"requests": requests, "limits": limits} if requests or limits else None
    if rng.random() < 0.2:
        spec["runtimeClassName"] = "sandbox"
    return spec


def random_limit_range(rng, namespace):
    fields = {
        "min": {"cpu": "1m", "memory": "1Mi"},
        "defaultRequest": {"cpu": "2m", "memory": "7Mi"},
        "default": {"cpu": "900m", "memory": "2Gi"},
        "max": {"cpu": "2", "memory": "4Gi"},
    }
    chosen = {
        field: {name: value for name, value in given.items() if rng.random() < 0.6}
        for field, given in fields.items()
        if rng.random() < 0.6
    }
    limits = [{"type": "Container", **chosen}]
    return thing("LimitRange", "range", namespace, spec={"limits": limits})


class Case:
    """A namespace and nodes of its own. Specs are drawn again until the API server takes them."""

    def __init__(self, cluster, seed):
        self.cluster, self.rng = cluster, random.Random(seed)
        self.name = f"case-{seed}"
        self.path = f"/api/v1/namespaces/{self.name}"
        self.objects, self.templates = [RUNTIME], {}
        cluster.create("/api/v1/namespaces", thing("Namespace", self.name))
        if self.rng.random() < 0.35:
            self.objects.append(random_limit_range(self.rng, self.name))
            cluster.create(f"{self.path}/limitranges", self.objects[-1])
        self.offer = offer(
            cpu=self.rng.randint(1800, 9000),
            memory=self.rng.randint(4 * MI, 24 * MI) * 1024,
            pods=self.rng.choice([5, 8, 11, 17]),
            gpus=self.rng.choice([0, 0, 0, 4]),
            architecture=self.rng.choice(["amd64", "arm64"]),
        )

    def admitted(self, spec):
        try:
            return self.cluster.create(f"{self.path}/pods?dryRun=All", thing("Pod", "x", spec=spec))
        except clusters.Refused:
            return None

    def add(self, kind, name, replicas=None, **fields):
        while not self.admitted(spec := random_spec(self.rng) | fields):
            pass
        if kind != "DaemonSet" and self.offer.available_gpus and self.rng.random() < 0.5:
            resources = spec["containers"][0]["resources"]
            resources["limits"] |= {"nvidia.com/gpu": self.rng.choice([1, 1, 2, 3])}
        if self.rng.random() < 0.1:
            spec["containers"][0]["ports"] = [{"containerPort": 80, "hostPort": 80 + len(kind)}]
        self.templates[name] = spec
        self.objects.append(controller(kind, name, spec, self.name, replicas=replicas))

    def add_daemons(self):
        """Returns those that belong on the node, which the scheduler then has to confirm."""
        architecture = self.rng.choice(["amd64", "arm64"])
        self.add("DaemonSet", "agent", nodeSelector={"kubernetes.io/arch": architecture})
        return ["agent"] if architecture == self.offer.architecture else []

    def plan(self):
        planner = PoolSizer(read(*self.objects), PoolRules())
        return planner, *one_pool(planner, self.offer)

    def node(self):
        name = f"{self.name}-{next(serial)}"
        allocatable = {
            "cpu": f"{self.offer.available_cpu_millicores}m",
            "memory": str(self.offer.available_memory_bytes),
            "pods": str(self.offer.available_pods),
            "nvidia.com/gpu": str(self.offer.available_gpus),
        }
        labels = {"kubernetes.io/hostname": name, "kubernetes.io/arch": self.offer.architecture}
        status = {"allocatable": allocatable, "capacity": allocatable}
        self.cluster.create("/api/v1/nodes", thing("Node", name, labels=labels, status=status))
        return name

    def submit(self, node, names):
        for name in names:
            spec = copy.deepcopy(self.templates[name])
            spec["nodeSelector"] = spec.get("nodeSelector", {}) | {"kubernetes.io/hostname": node}
            pod = thing("Pod", f"{name}-{next(serial)}", labels={"app": name}, spec=spec)
            self.cluster.create(f"{self.path}/pods", pod)

    def pending(self):
        """The scheduler's message for each pod that it cannot bind to the node that it sees."""

        def messages():
            pods = self.cluster.settled(self.name)
            found = [p["status"]["conditions"][0].get("message") for p in pods]
            found = [message for message in found if message]
            # A pod can reach the scheduler before its node does, and is then tried again.
            return all(CAUSES.search(message) for message in found) and [found]

        return clusters.wait_for(messages)[0]


CAUSES = re.compile("Insufficient|Too many pods|anti-affinity|free ports")
WORDS = {
    "cpu": "Insufficient cpu",
    "memory": "Insufficient memory",
    "pods": "Too many pods",
    "gpus": "Insufficient nvidia.com/gpu",
}


def cases(cluster, first_seed, fill):
    """Yields CASES cases that fit their node. On the way, the scheduler confirms each refusal."""
    seeds, found = count(first_seed), 0
    while found < CASES:
        case = Case(cluster, next(seeds))
        daemons = case.add_daemons()
        fill(case)
        planner, plan, pool = case.plan()
        if plan["reason"]:
            for name in case.templates.keys() - {"agent"}:
                case.submit(case.node(), [*daemons, name])
            assert case.pending(), (case.name, plan["reason"])
        else:
            found += 1
            yield case, daemons, plan, list(planner.placement(pool).nodes())


@pytest.mark.slow
def test_one_shape_fills_a_node_and_one_pod_more_stays_pending(cluster):
    binding = set()
    for case, daemons, plan, _ in cases(cluster, 0, lambda c: c.add("Deployment", "web", 1)):
        node = case.node()
        case.submit(node, daemons + ["web"] * plan["pods_per_node"])
        assert case.pending() == [], case.name
        case.submit(node, ["web"])
        (message,) = case.pending()
        if "free ports" not in message:
            assert WORDS[plan["limited_by"]] in message, case.name
            binding.add(plan["limited_by"])
    assert binding == set(WORDS)


@pytest.mark.slow
def test_every_planned_packing_binds(cluster):
    def fill(case):
        names = [f"app{index}" for index in range(case.rng.randint(2, 5))]
        for name in names:
            rival = case.rng.choice([name, case.rng.choice(names), None, None, None])
            fields = {"affinity": apart_from(rival)} if rival else {}
            case.add("Deployment", name, case.rng.randint(1, 7), **fields)

    for case, daemons, plan, nodes in cases(cluster, 10_000, fill):
        for node, pods in [(case.node(), each.pods) for each in nodes]:
            case.submit(node, daemons + [w.key[2] for w, replicas in pods for _ in range(replicas)])
        assert case.pending() == [], case.name
        asked = sum(o["spec"]["replicas"] for o in case.objects if o["kind"] == "Deployment")
        assert len(cluster.pods(case.name)) == asked + len(nodes) * len(daemons)
        assert plan["nodes"] == len(nodes)


def test_the_api_server_defaults_a_template_as_we_do(cluster):
    """What we make of a template equals what we read from the pod that the server made of it."""
    classes = set()
    for seed in range(20_000, 20_000 + CASES):
        case = Case(cluster, seed)
        for _ in range(5):
            spec, notes = random_spec(case.rng), Notes()
            pod = case.admitted(spec)
            try:
                (ours,) = read(*case.objects, controller("Job", "x", spec, case.name), notes=notes)
            except InputError:
                assert pod is None, spec
                continue
            is_flagged = "would refuse" in str(lines(notes))
            if pod is None:
                # Kubernetes 1.34 sums parts of a millicore for a pod-level default before it rounds
                # each container's up, and then refuses its own default. We do not copy that.
                assert is_flagged or (spec.get("resources") and "500u" in str(spec)), spec
                continue
            assert not is_flagged, spec
            (theirs,) = read(pod)
            fields = ("cpu", "memory", "cpu_limit", "memory_limit")
            assert [getattr(ours, f) for f in fields] == [getattr(theirs, f) for f in fields], spec
            assert ours.qos_class == pod["status"]["qosClass"], spec
            classes.add(ours.qos_class)
    assert classes == {"Guaranteed", "Burstable", "BestEffort"}
