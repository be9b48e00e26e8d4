"""What `emit` writes: it creates what was priced, in words that the tool accepts."""

import json
import re
import shlex

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import catalog
from catalog.common.yaml_text import to_yaml
from catalog.platforms import managed_platform
from tests.planning import awkward, emitted
from tests.planning.builders import deployment, spec
from tests.support import invoke, shared

WEB = deployment("web", 4, spec("500m", "1Gi"))


@pytest.fixture(autouse=True)
def sample(home, sample_home, monkeypatch):
    monkeypatch.setenv("CATALOG_RELEASES", str(sample_home / "releases"))


@pytest.fixture
def full(full_home, monkeypatch):
    monkeypatch.setenv("CATALOG_RELEASES", str(full_home / "releases"))
    monkeypatch.chdir(shared("cases"))


def run(command, *objects, status=0):
    """The output, or after a failure the message."""
    done = invoke(*shlex.split(command), stdin=json.dumps(objects))
    assert done[0] == status, done
    return " ".join(done[2].split()) if status else done[1]


def selecting(labels):
    return deployment("web", 2, spec("500m", "1Gi", nodeSelector=labels))


@pytest.mark.parametrize(("tool", "cloud"), awkward.TARGETS)
@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 6))]
)
def test_a_file_creates_what_was_priced(tool, cloud, seed):
    asked = {"manifests": awkward.team(f"{tool} {cloud} {seed}"), "cloud": cloud}
    plans = catalog.plan(**asked, emit=tool)
    created = {each.name: each for each in emitted.READERS[tool](plans.emitted)}
    assert len(created) == len(plans[0].pools) >= 3
    for pool in plans[0].pools:
        made = created[pool.name]
        assert made.instance_types == [pool.instance_type]
        assert (made.zones, made.disk_gib) == (sorted(pool.nodes_by_zone), pool.disk_gib)
        assert (made.labels, made.taints) == (pool.labels, list(pool.taints))
        if made.nodes:
            assert (made.nodes, made.node_range) == (pool.nodes, (pool.nodes, pool.nodes + 1))


def test_karpenter_may_launch_one_node_more_than_the_plan():
    plans = catalog.plan(manifests=[WEB], type="m5.large", emit="karpenter")
    most = plans[0].pools[0].nodes + 1
    node_pool = next(yaml.safe_load_all(plans.emitted))
    assert node_pool["spec"]["limits"] == {"cpu": str(2 * most), "memory": f"{8192 * most}Mi"}


@given(st.text(st.characters(codec="ascii"), max_size=8) | st.sampled_from(awkward.VALUES))
def test_yaml_leaves_only_words_without_quotes(text):
    written = to_yaml({"key": text})
    assert yaml.safe_load(written) == {"key": text}
    if text in awkward.VALUES[:-1]:
        assert written == f'key: "{text}"\n'


@pytest.mark.parametrize(
    ("tool", "key", "value", "name"),
    [
        ("az", "karpenter.sh/nodepool", "apps-general", "appsgeneral"),
        ("gcloud", "karpenter.sh/nodepool", "Apps_General", "appsgeneral"),
        ("eksctl", "karpenter.sh/nodepool", "apps.general", "appsgeneral"),
        ("karpenter", "agentpool", "Apps_General", "appsgeneral"),
    ],
)
def test_a_pool_gets_a_legal_name_and_keeps_the_label_that_selects_it(tool, key, value, name):
    cloud = {"az": "azure", "gcloud": "gcp"}.get(tool, "aws")
    text = run(f"plan -f - --cloud {cloud} --emit {tool}", selecting({key: value}))
    created = {each.name: each.labels for each in emitted.READERS[tool](text)}
    assert created[name] == {key: value}


def test_fit_names_its_pool_as_the_pods_select_it():
    pods = selecting({"cloud.google.com/gke-nodepool": "apps"})
    assert "node-pools create apps " in run("fit -f - --emit gcloud", pods)


@pytest.mark.parametrize(
    ("options", "key", "value"),
    [
        ("--emit az", "agentpool", "apps-general"),
        ("--emit az", "storagetier", "fast"),
        ("--emit karpenter --cloud azure", "accelerator", "nvidia"),
        ("--emit karpenter --cloud aws", "karpenter.sh/nodepool", "Apps"),
        ("--emit gcloud", "cloud.google.com/gke-nodepool", "Apps"),
        ("--emit eksctl", "eks.amazonaws.com/nodegroup", "my_apps"),
    ],
)
def test_a_label_that_the_tool_refuses_is_not_honoured(options, key, value):
    pods = selecting({key: value})
    assert f"the label {key}={value}" in run(f"plan -f - {options}", pods, status=1)
    body = re.sub(r"(?m)^#.*", "", run(f"plan -f - {options} --force", pods))
    assert not re.search(rf"{key}(=|: )", body)


@pytest.mark.parametrize("tool", ["az", "gcloud", "eksctl"])
def test_a_label_that_a_kubelet_may_not_set_is_not_honoured(tool):
    labels = "--node-label node-role.kubernetes.io/web=x --node-label node.kubernetes.io/tier=x"
    message = run(f"plan -f - {labels} --emit {tool}", WEB, status=1)
    assert ("node-role.kubernetes.io/web=x" in message, "tier" in message) == (True, False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--max-pods 300 --emit az", "--max-pods: AKS takes 10 to 250, not 300"),
        ("--max-pods 300 --cloud azure --emit karpenter", "AKS takes 10 to 250, not 300"),
        ("--max-pods 600 --emit gcloud", "GKE takes 8 to 512, not 600"),
        ("--disk 10Gi --emit eksctl", "--disk: EKS takes 20 to"),
    ],
)
def test_a_setting_that_the_platform_refuses_is_an_error(options, message):
    assert message in run(f"plan -f - {options}", WEB, status=2)


@pytest.mark.parametrize(
    ("options", "step"),
    [
        ("--profile eks-al2023-prefix --emit eksctl", "ENABLE_PREFIX_DELEGATION=true"),
        ("--profile eks-al2023-custom-net --emit eksctl", "CUSTOM_NETWORK_CFG=true"),
        ("--profile aks-hardened --emit az", "--enable-node-hardening"),
        ("--profile gke-137-cos --emit terraform", "1.37 or later"),
        ("--cloud aws --emit terraform", "Install Cluster Autoscaler"),
    ],
)
def test_what_a_profile_assumes_is_a_step(options, step):
    assert re.search(rf"(?m)^# Step \d: .*{step}", run(f"fit -f - {options}", WEB))


def test_every_managed_profile_says_what_it_assumes():
    with catalog.connect() as connection:
        found = connection.sql("select cloud, profile from profiles where cloud is not null")
        for cloud, profile in found.fetchall():
            assert profile in managed_platform(cloud).profile_steps


def test_no_name_escapes_its_comment():
    pods = deployment("x\ry: \x1b[2J\N{LINE SEPARATOR}z", 2, spec(nodeSelector={"a.k8s.io/b": "c"}))
    text = run("plan -f - --emit eksctl --force", pods)
    assert "WARNING" in text
    assert list(yaml.safe_load(text)) == ["apiVersion", "kind", "metadata", "managedNodeGroups"]


@pytest.mark.standins
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("plan -f web.yaml --cloud gcp --arch arm64 --emit gcloud", "taint-behavior none"),
        ("plan -f amd-gpu.yaml --cloud azure --emit az", "--gpu-driver none"),
        ("plan -f amd-gpu.yaml --cloud azure --emit terraform", r'gpu_driver += "None"'),
        ("plan -f amd-gpu.yaml --cloud azure --emit karpenter", "gpu:\n +mode: None"),
        ("fit -f efa.yaml --emit eksctl", "efaEnabled: true"),
        (
            "plan --cpu 90 --memory 340Gi --gpus 8 --replicas 1 --type g4dn.metal --emit eksctl",
            r'(?s)amazon-linux-2023/x86_64/nvidia/recommended/image_id.*ami: "\$\{IMAGE_GPU}"',
        ),
        ("fit --cpu 1 --type m7g.metal --emit eksctl", "/arm64/standard/recommended/image_id"),
    ],
)
def test_nodes_get_their_images_drivers_and_devices(full, command, expected):
    assert re.search(expected, run(command))


@pytest.mark.standins
def test_karpenter_is_given_only_gpu_sizes_that_it_launches(full):
    """Its supported-gpus.yaml has the NVv3 and A10 sizes, and none of NVv2, NVv4, NG or NCC."""
    rows = catalog.fit(gpus=1, profile="aks-karpenter", region="southcentralus", limit=0)
    sizes = {row.instance_type.removeprefix("Standard_") for row in rows}
    assert {"NC4as_T4_v3", "NV36ads_A10_v5"} <= sizes
    assert not [size for size in sizes if re.search(r"^NV\d+s_v2|^NV\d+as_v4|^NG|^NCC", size)]
