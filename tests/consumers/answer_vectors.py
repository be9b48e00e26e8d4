"""Seeded questions, each as a link to the page and with the planner's whole answer."""

import json
import random
from dataclasses import dataclass, field, replace

import catalog
from catalog.api.pods import read_pods
from catalog.api.question import open_question, typed_filter
from catalog.api.requests import FitRequest
from catalog.common.database import literal
from catalog.planning.model import Survive
from catalog.planning.offers.query import read_offers, types_without_pod_limit
from catalog.planning.packing.sizing import PoolSizer
from catalog.planning.search.ranking import Ranker

FIGURES = (
    *("cloud", "instance_type", "nodes", "nodes_lower_bound", "pods", "pods_per_node"),
    *("limited_by", "usd_per_month", "usd_per_pod_hour", "usd_per_pod_month"),
    *("used_share", "reserved_share", "unused_share", "cpu_efficiency", "memory_efficiency"),
    *("cpu_overcommitment", "memory_overcommitment"),
)
POD_FIELDS = ("cpu", "memory", "replicas", "cpu_limit", "memory_limit", "gpus")


@dataclass
class SpeltQuestion:
    """One question, as the entries of a link and as the options of `catalog fit`."""

    entries: list = field(default_factory=list)
    options: dict = field(default_factory=dict)
    survive: Survive = Survive.none

    @property
    def link(self):
        return "&".join(self.entries)

    def add(self, entry, **options):
        self.entries.append(entry)
        for name, value in options.items():
            is_list = isinstance(value, list)
            self.options[name] = self.options.get(name, []) + value if is_list else value


def planners_answer(question):
    """The rows of `catalog.fit` in order, and why each other type is left out."""
    keywords = question.options | {"survive": question.survive, "limit": 0}
    request = FitRequest(**keywords)
    pods = read_pods(request, [])
    asked = open_question(request, typed_filter(request, []), pods, [])
    sizer = PoolSizer(pods.workloads, replace(asked.rules, survive=question.survive))
    with asked.connection as connection:
        ranking = Ranker(sizer, asked.node_filter).rank(
            read_offers(connection, asked.node_filter), 1
        )
        unknown = types_without_pod_limit(connection, asked.node_filter)
    causes = {
        each.offer.instance_type: each.refusal.code if each.refusal else cause
        for cause, each in ranking.left_out
    }
    return {
        "ranked": [_as_on_the_page(row) for row in catalog.fit(**keywords).to_records()],
        "left_out": {name: str(cause) for name, cause in causes.items() if cause}
        | dict.fromkeys(unknown, "unknown_pod_limit"),
    }


def _as_on_the_page(row):
    payment = None if row["payment"] == "no_upfront" else row["payment"]
    plan = "on_demand" if row["cloud"] == "own" else row["plan"]
    parts = [plan.replace("on_demand", "on-demand"), row["term_years"], payment]
    return {name: row[name] for name in FIGURES} | {
        "usd_per_hour": float(row["usd_per_hour"]),
        "pricing": ":".join(str(part) for part in parts if part),
    }


def draw_question(seed, release, folder):
    """Odd seeds have several kinds of pod. `folder` takes the files that the options name."""
    rng, question = random.Random(seed), SpeltQuestion()
    index = json.loads(release.file("json/index.json").read_bytes())
    has_counts = _add_mix(question, rng, folder) if seed % 2 else _add_one_shape(question, rng)

    # The command applies a self-managed profile to every cloud that it is given.
    self_managed = [each["profile"] for each in index["profiles"] if not each["cloud"]]
    shared = rng.choice(self_managed) if rng.random() < 0.25 else None
    places = {}
    for cloud in rng.sample(index["clouds"], rng.randint(1, len(index["clouds"]))):
        name, region = cloud["cloud"], rng.choice(cloud["regions"])["region"]
        managed = [each["profile"] for each in index["profiles"] if each["cloud"] == name]
        with_fees = [each for each in managed if each in index["profiles_with_fees"]]
        profile = shared or rng.choice(managed + with_fees * 3)
        places[name] = region
        entry = f"cloud={name},{region},{profile}"
        question.add(entry, cloud=[name], region=[region], profile=[profile])

    for _ in range(rng.choice([0, 0, 1, 3])):
        agent = f"{rng.randint(0, 200)}m,{rng.randint(1, 400)}Mi"
        entry, agent = rng.choice([(agent, agent), (agent, agent), ("", "0,0")])
        question.add(f"daemonset={entry}", agent=[agent])
    for entry, options in [
        ("platform=no", {"platform_daemonsets": False}),
        ("memory=best", {"memory_estimate": "best"}),
        ("min_nodes=4", {"min_nodes": 4}),
        *((f"include={k}", {"include": [k]}) for k in ("burstable", "deprecated", "unsupported")),
    ]:
        if rng.random() < 0.25:
            question.add(entry, **options)

    if shared and not any(entry.startswith("gpu_maker") for entry in question.entries):
        _add_machine(question, rng, folder, shared)
    else:
        _add_pricing(question, rng, [each for each in index["pricings"] if each["cloud"] in places])
        if rng.random() < 0.2:
            question.add("arch=amd64", arch=["amd64"])
        if rng.random() < 0.6:
            _add_zones(question, rng, release, places)
    if has_counts and rng.random() < 0.6:
        can_lose_zone = "zone" in question.options and rng.random() < 0.6
        question.survive = Survive.zone if can_lose_zone else Survive.node
        question.add(f"survive={question.survive}")
    return question


def _draw_pod(rng):
    cpu, mib = rng.choice([0, 50, 250, 1000, rng.randint(1, 4000)]), rng.randint(16, 12000)
    mib = rng.choice([mib, 128, 512, 2048])
    pod = {"cpu": f"{cpu}m", "memory": rng.choice([f"{mib}Mi", f"{mib}M"])}
    pod["replicas"] = rng.choice([1, rng.randint(2, 40), rng.randint(40, 2000)])
    if rng.random() < 0.6:
        pod |= {"cpu_limit": f"{cpu * 2 + 10}m", "memory_limit": f"{mib * 2}Mi"}
        if rng.random() < 0.2:
            del pod["memory"]
    return pod


def _entry(pod):
    return "pod=" + ",".join(str(pod.get(name, "")) for name in POD_FIELDS)


def _add_one_shape(question, rng):
    pod = _draw_pod(rng) | ({"gpus": 1} if rng.random() < 0.15 else {})
    if rng.random() < 0.3:
        del pod["replicas"]
    question.add(_entry(pod), **pod)
    return "replicas" in pod


def _add_mix(question, rng, folder):
    pods = [_draw_pod(rng) for _ in range(rng.randint(2, 8))]
    if maker := rng.choice([None, None, None, "nvidia", "amd"]):
        pods[0] |= {"gpus": 1, "replicas": rng.randint(1, 9)}
        question.add(f"gpu_maker={maker}")
    items = [_deployment(number, pod, maker) for number, pod in enumerate(pods)]
    (folder / "pods.json").write_text(json.dumps({"kind": "List", "items": items}))
    question.add("&".join(map(_entry, pods)), files=[str(folder / "pods.json")])
    return True


def _deployment(number, pod, maker):
    resources = {
        "requests": {name: pod[name] for name in ("cpu", "memory") if name in pod},
        "limits": {n: pod[f"{n}_limit"] for n in ("cpu", "memory") if f"{n}_limit" in pod}
        | ({f"{maker}.com/gpu": pod["gpus"]} if "gpus" in pod else {}),
    }
    containers = [{"name": "app", "image": "app", "resources": resources}]
    # The page's pods are bare shapes, which no platform's taint keeps off a node.
    template = {"spec": {"containers": containers, "tolerations": [{"operator": "Exists"}]}}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": f"app-{number}"},
        "spec": {"replicas": pod["replicas"], "template": template},
    }


def _add_machine(question, rng, folder, profile):
    vcpus, gib, gpus = rng.randint(8, 96), rng.randint(32, 512), rng.choice([0, 2])
    path = folder / "own.csv"
    path.write_text(f"name,vcpus,memory,gpus,usd_per_hour\nrack,{vcpus},{gib}Gi,{gpus},0.05")
    entry = f"machine=rack,{vcpus},{gib}Gi,0.05,{profile},,{gpus}"
    question.add(entry, machines=path, cloud=["own"], region=["own"])


def _add_pricing(question, rng, rates):
    rate = rng.choice(rates)
    parts = [rate["plan"].replace("on_demand", "on-demand"), rate["term_years"], rate["payment"]]
    one_plan = ":".join(str(part) for part in parts if part)
    pricing = rng.choice(["on-demand", "on-demand", "spot", "1yr", "3yr", one_plan, one_plan])
    question.add(f"prices={pricing}", pricing=pricing)


def _add_zones(question, rng, release, places):
    """The zones that offer the most types. `--zone` cannot ask for a region that has none."""
    count, names = rng.choice([2, 3, 3, 5]), []
    with release.connect() as connection:
        for cloud, region in places.items():
            zones = connection.execute(f"""
                select zone from offerings
                where cloud = '{cloud}' and region = {literal(region)} and zone is not null
                group by zone order by count(*) desc, zone limit {count}
            """).fetchall()
            if len(zones) < 2:
                return
            names += [zone for (zone,) in zones]
    question.add(f"zones={count}", zone=names)
