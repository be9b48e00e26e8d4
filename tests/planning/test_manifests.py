import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.common.errors import InputError
from catalog.planning.manifests.counting import read_manifests
from catalog.planning.manifests.paths import read_paths
from catalog.planning.notes import Notes
from tests.planning.builders import (
    apart_from,
    container,
    controller,
    deployment,
    lines,
    on_nodes,
    read,
    running,
    spec,
    thing,
)


def counts(*objects, **options):
    return {workload.title: workload.replicas for workload in read(*objects, **options)}


def said(*objects):
    notes = Notes()
    read(*objects, notes=notes)
    return "\n".join(lines(notes))


def cron_job(name, suspend=None, **job):
    return thing(
        "CronJob", name, spec={"jobTemplate": controller("Job", name, **job), "suspend": suspend}
    )


def autoscaler(target, least=None, most=10):
    reference = {"kind": "Deployment", "name": target}
    limits = {"minReplicas": least, "maxReplicas": most}
    return thing("HorizontalPodAutoscaler", target, spec={"scaleTargetRef": reference, **limits})


def web_pod(name, pod_spec=None, revision="5d4f"):
    labels = {"pod-template-hash": revision}
    return running(name, ("ReplicaSet", f"web-{revision}"), pod_spec, node=name, labels=labels)


def test_replicas_of_each_kind():
    assert counts(
        deployment("unset", None),
        controller("StatefulSet", "db", replicas=3),
        controller("ReplicaSet", "rs", replicas=2),
        controller("Job", "wide", parallelism=8, completions=5),
        controller("Job", "ending", parallelism=8, completions=10, status={"succeeded": 7}),
        cron_job("nightly", parallelism=4),
        thing("Pod", "one", spec=spec()),
    ) == {
        "Deployment unset": 1,
        "StatefulSet db": 3,
        "ReplicaSet rs": 2,
        "Job wide": 5,
        "Job ending": 3,
        "CronJob nightly": 4,
        "Pod one": 1,
    }


def test_replicas_from_an_autoscaler():
    objects = autoscaler("web", 3, 12), deployment("web", 7), deployment("web", 7, namespace="b")
    assert counts(*objects) == {"Deployment web": 3, "Deployment b/web": 7}
    assert counts(*objects, hpa_max=True)["Deployment web"] == 12
    assert counts(autoscaler("web", 5), web_pod("a"), web_pod("b")) == {"Deployment web": 5}
    assert "targets are not in the input" in said(autoscaler("gone"))


def test_nothing_is_counted_twice_through_its_owner():
    replica_set = controller("ReplicaSet", "web-5d4f", owner=("Deployment", "web"), replicas=2)
    pods = web_pod("a"), web_pod("b")
    assert counts(deployment("web", 2), replica_set, *pods) == {"Deployment web": 2}
    assert counts(deployment("web", 2), *pods) == {"Deployment web": 2}
    assert counts(replica_set, *pods) == {"ReplicaSet web-5d4f": 2}
    assert counts(*pods) == {"Deployment web": 2}
    run = running("x", ("Job", "nightly-29456640"))
    assert counts(cron_job("nightly"), run) == {"CronJob nightly": 1}
    assert counts(deployment("web", 2), deployment("web", 5)) == {"Deployment web": 5}


def test_pods_of_an_owner_that_we_cannot_read_are_counted():
    cluster = thing("Cluster", "pg", apiVersion="postgresql.cnpg.io/v1", spec={"instances": 2})
    pods = [running(f"pg-{n}", ("Cluster", "pg")) for n in range(2)]
    assert counts(cluster, *pods) == {"Cluster pg": 2}


def test_a_rollout_keeps_both_sizes():
    pods = read(web_pod("a"), web_pod("b"), web_pod("c", spec("1"), "77aa"))
    assert [(workload.cpu, workload.replicas) for workload in pods] == [(100, 2), (1000, 1)]


def test_per_node_pods_of_a_cluster_count_once_per_node():
    pods = []
    for node, cpu in (("n1", "10m"), ("n2", "30m")):
        pods.append(running(f"logs-{node}", ("DaemonSet", "logs"), spec(cpu), node))
        pods.append(running(f"kube-proxy-{node}", ("Node", node), node=node))
    pods.append(running("etcd-n1", ("Node", "n1"), node="n1", labels={"tier": "control-plane"}))
    found = [(w.title, w.is_daemon, w.cpu) for w in read(*pods)]
    assert found == [("DaemonSet logs", True, 30), ("StaticPod kube-proxy", True, 100)]


HELM_TEST = {"name": "x", "annotations": {"helm.sh/hook": "test"}}
DONE = {"conditions": [{"type": "Complete", "status": "True"}]}
MASTERS = {"node-role.kubernetes.io/control-plane": ""}


@pytest.mark.parametrize(
    ("skipped", "cause"),
    [
        (running("x", phase="Succeeded"), "finished: Pod x"),
        (running("x", phase="Failed"), "finished: Pod x"),
        (controller("Job", "x", status=DONE), "finished: Job x"),
        (cron_job("x", suspend=True), "suspended"),
        (deployment("x", 0), "scaled to zero: Deployment x"),
        (deployment("x", 1, spec(nodeSelector={"kubernetes.io/os": "windows"})), "on Linux"),
        (deployment("x", 1, spec(nodeSelector=MASTERS)), "control plane"),
        ({"kind": "Pod", "metadata": HELM_TEST, "spec": spec()}, "helm test"),
        (thing("Service", "x"), "no pods: 1 Service"),
        (thing("Job", "x", apiVersion="batch.volcano.sh/v1alpha1"), "that they create: Job x"),
    ],
)
def test_what_is_skipped_is_listed(skipped, cause):
    assert counts(skipped) == {}
    assert cause in said(skipped)


TOGETHER = {"podAffinity": apart_from("db")["podAntiAffinity"]}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"topologySpreadConstraints": [{"topologyKey": "rack"}]}, "topology spread by rack"),
        ({"affinity": TOGETHER}, "pod affinity"),
        ({"affinity": apart_from("x", "rack")}, "only get different nodes"),
        ({"runtimeClassName": "gvisor"}, "RuntimeClass gvisor is not in the input"),
        ({"nodeName": "n1"}, "a node by its name"),
        ({"resourceClaims": [{"name": "gpu"}]}, "resource claims"),
        ({"containers": [container()]}, "no CPU or memory request"),
    ],
)
def test_what_is_not_honoured_is_listed(fields, cause):
    assert cause in said(deployment("x", 1, spec() | fields))
    assert said(deployment("x")) == ""


def test_notes_that_change_the_answer_come_first_and_harmless_kinds_share_a_line():
    monitor = thing("ServiceMonitor", "x", apiVersion="monitoring.coreos.com/v1")
    bare = deployment("x", 1, {"containers": [container()], "affinity": TOGETHER})
    first, second, last = said(thing("Service", "x"), monitor, bare).splitlines()
    assert first.startswith("Not honoured: pod affinity")
    assert second.startswith("Warning: no CPU or memory request")
    assert last == "Skipped, as they run no pods: 1 Service, 1 ServiceMonitor"


def test_default_requests_fill_only_what_is_missing():
    pods = [deployment("a", 1, {"containers": [container()]}), deployment("b", 1, spec("1", None))]
    sized = read(*pods, default_requests=(100, 2**27))
    assert [(each.cpu, each.memory) for each in sized] == [(100, 2**27), (1000, 2**27)]


def test_lists_in_every_form():
    bare = {"metadata": {"name": "a"}, "spec": spec()}
    assert counts({"kind": "PodList", "items": [bare]}) == {"Pod a": 1}
    assert counts({"kind": "List", "items": [{"kind": "List", "items": [deployment("a")]}]})
    assert counts([deployment("a"), deployment("b")]) == {"Deployment a": 1, "Deployment b": 1}


def test_a_folder(tmp_path):
    files = {
        "a.yaml": deployment("a"),
        "deep/b.JSON": deployment("b"),
        ".git/c.yml": deployment("c"),
        "values.yaml": {"replicaCount": 2},
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(json.dumps(content))
    notes = Notes()
    workloads = read_manifests(read_paths([str(tmp_path)], notes), notes).workloads
    assert [workload.title for workload in workloads] == ["Deployment a", "Deployment b"]
    assert lines(notes) == [f"Skipped, not a Kubernetes manifest: {tmp_path / 'values.yaml'}"]


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (deployment("x", "three"), "Deployment x: spec.replicas: expected `int`, got `str`"),
        (deployment("x", -1), "Deployment x: spec.replicas: expected `int` >= 0"),
        (deployment("x", 10**12), "limit is 150,000"),
        (
            thing("Deployment", "x", spec={}),
            "Deployment x: spec: missing required field `template`",
        ),
        (deployment("x", 1, {"containers": []}), "spec.template.spec.containers"),
        (deployment("x") | {"kind": "deployment"}, "write Deployment"),
        (deployment("x") | {"kind": "Statefulsets"}, "write StatefulSet"),
        ({"spec": {}}, "line 1: kind: missing"),
        ({"kind": "List", "items": ["x"]}, r"items\[0\]: not a Kubernetes object"),
        (autoscaler("x", 5, 2), "minReplicas: above"),
        (deployment("x", 1, spec(affinity=on_nodes([("a", "in", ["b"])]))), "operator 'in'"),
    ],
)
def test_bad_objects(broken, message):
    with pytest.raises(InputError, match=message):
        read(broken)


def places(value):
    keys = (
        range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


@settings(max_examples=400)
@given(st.integers(0, 10_000), st.sampled_from([None, "", "x", -1, 1.5, True, [], [None], {}]))
def test_any_field_may_be_wrong_without_a_crash(position, wrong):
    affinity = apart_from("web") | on_nodes([("size", "Gt", ["4"])])
    full = spec(affinity=affinity, initContainers=[container(ports=[{"hostPort": 80}])])
    objects = json.loads(
        json.dumps([deployment("web", 2, full), autoscaler("web"), web_pod("a"), cron_job("c")])
    )
    fields = list(places(objects))
    parent, key = fields[position % len(fields)]
    parent[key] = wrong
    try:
        assert all(workload.replicas > 0 for workload in read(*objects))
    except InputError as error:
        assert str(error).startswith("in.json, line ")
