"""Expected values are Kubernetes' own: its documentation's examples, and its source's."""

import pytest

from catalog.common.errors import InputError
from catalog.planning import cgroups
from catalog.planning.notes import Notes
from tests.planning.builders import GI, MI, container, deployment, lines, read, running, spec, thing


def pod(containers, *others, notes=None, **fields):
    (workload,) = read(
        deployment("web", 1, {"containers": containers, **fields}), *others, notes=notes
    )
    return workload


def cpu(amount, **fields):
    return container({"cpu": amount}, **fields)


def limit_range(namespace=None, **fields):
    limits = [{"type": "Container", **fields}]
    return thing("LimitRange", "range", namespace, spec={"limits": limits})


SIDECAR = cpu("100m", restartPolicy="Always")


@pytest.mark.parametrize(
    ("inits", "app", "expected"),
    [
        ([SIDECAR, cpu("500m")], "200m", 600),  # kubernetes-sigs/karpenter#479
        ([cpu("500m"), SIDECAR], "200m", 500),
        ([cpu("500m"), SIDECAR], "450m", 550),
        ([cpu("500m"), cpu("700m")], "200m", 700),
    ],
)
def test_init_containers_and_sidecars(inits, app, expected):
    assert pod([cpu(app)], initContainers=inits).cpu == expected


def test_a_limit_without_a_request_is_the_request():
    workload = pod([container(limits={"cpu": 1, "memory": "1Gi", "nvidia.com/gpu": 2})])
    assert (workload.cpu, workload.memory, workload.gpus) == (1000, GI, 2)
    assert workload.qos_class == "Guaranteed"


def test_a_request_of_zero_or_null_is_not_replaced_by_the_limit():
    workload = pod([container({"cpu": 0, "memory": None}, {"cpu": 1, "memory": "1Gi"})])
    assert (workload.cpu, workload.memory, workload.qos_class) == (0, 0, "Burstable")


def test_fractions_of_a_byte_are_summed_before_rounding():
    assert pod([container({"memory": "0.1Gi"})] * 5).memory == GI // 2


def test_pod_level_resources():
    asked = [container({"cpu": "100m", "memory": "64Mi"})]
    workload = pod(asked, resources={"requests": {"cpu": 1}})
    assert (workload.cpu, workload.memory) == (1000, 64 * MI)
    workload = pod([cpu("100m")], resources={"limits": {"cpu": 2, "memory": "1Gi"}})
    assert (workload.cpu, workload.memory) == (100, GI)


def test_runtime_overhead_is_added_last_and_once():
    runtime = thing("RuntimeClass", "kata", overhead={"podFixed": {"cpu": "250m"}})
    inits = [SIDECAR, cpu("500m")]
    assert pod([cpu("300m")], runtime, initContainers=inits, runtimeClassName="kata").cpu == 850
    admitted = spec("600m", runtimeClassName="kata", overhead={"cpu": "250m"})
    assert read(running("web", pod_spec=admitted), runtime)[0].cpu == 850


def test_limit_range_defaults():
    defaults = limit_range(default={"memory": "512Mi"}, defaultRequest={"memory": "256Mi"})
    assert pod([container()], defaults).memory == 256 * MI
    assert pod([container(limits={"memory": "1Gi"})], defaults).memory == GI
    assert pod([container()], limit_range(max={"cpu": "800m"}, min={"cpu": "200m"})).cpu == 800
    assert pod([container()], limit_range(min={"cpu": "200m"})).cpu == 200


def test_a_limit_range_keeps_to_its_namespace_and_to_new_pods():
    notes = Notes()
    assert pod([container()], limit_range("other", default={"cpu": 1}), notes=notes).cpu == 0
    assert "LimitRange applies to no pods" in str(lines(notes))
    old = running("old", pod_spec={"containers": [container()]})
    assert read(old, limit_range(default={"cpu": 1}))[0].cpu == 0


def test_a_default_limit_under_the_request_is_flagged():
    notes = Notes()
    assert pod([cpu("700m")], limit_range(default={"cpu": "500m"}), notes=notes).cpu == 700
    assert "would refuse the pods of: Deployment web" in str(lines(notes))


@pytest.mark.parametrize(
    ("resources", "message"),
    [
        ({"requests": {"memory": "512MB"}}, r"\.requests\.memory: '512MB' is not a"),
        ({"requests": {"cpu": [1]}}, r"\.requests\.cpu: expected a quantity"),
        ({"requests": {"cpu": "-1"}}, r"\.requests\.cpu: -1 is negative"),
        ({"requests": {"Memory": "1Gi"}}, r"\.requests\.Memory: not a resource"),
        ({"request": {"cpu": 1}}, r"\.request: no such field. Did you mean requests"),
        ({"requests": {"cpu": 2}, "limits": {"cpu": 1}}, r"\.requests\.cpu: above its limit"),
        ({"limits": {"nvidia.com/gpu": 0.5}}, r"\.limits\.nvidia.com/gpu: 0.5 is not a whole"),
    ],
)
def test_an_error_names_file_object_and_field(resources, message):
    place = r"in.json, line 1: Deployment web: spec.template.spec.containers\[1\].resources"
    with pytest.raises(InputError, match=place + message):
        pod([container(), {"resources": resources}])


def test_milli_bytes_draw_a_warning():
    notes = Notes()
    assert pod([container({"memory": "400m"})], notes=notes).memory == 1
    assert "Did you mean 400Mi?" in lines(notes)[0]
    assert "Deployment web: spec.template.spec.containers[0]" in lines(notes)[0]


def test_cgroup_values():
    assert cgroups.memory_max(256 * MI) == "268435456"
    assert cgroups.memory_max(0) == "max"
    assert [cgroups.cpu_max(m) for m in (500, 5, 0)] == [
        "50000 100000",
        "1000 100000",
        "max 100000",
    ]
    requests = (0, 100, 1000, 300_000)
    assert list(map(cgroups.pod_cpu_weight, requests)) == [1, 4, 39, 10000]
    assert list(map(cgroups.container_cpu_weight, requests)) == [1, 17, 100, 10000]
