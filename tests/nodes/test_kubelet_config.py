import json
import re
import subprocess
import threading
import tomllib
from pathlib import Path

import pytest
import yaml

from catalog.cli.commands.kubelet_config import ConfigFormat
from catalog.common.errors import InputError
from catalog.nodes import question
from catalog.nodes.kubelet import config as kubelet
from catalog.nodes.kubelet import targets
from tests.support import tool

MACHINE = ("--capacity-cpu", "8", "--capacity-memory", "32768Mi")
TIERED = {
    "kubeReserved": {"cpu": "90m", "memory": "3645Mi"},
    "systemReserved": {"cpu": "100m", "memory": "200Mi"},
    "evictionHard": {
        "memory.available": "100Mi",
        "nodefs.available": "10%",
        "nodefs.inodesFree": "5%",
        "imagefs.available": "15%",
        "imagefs.inodesFree": "5%",
    },
}


def written(run, target, *arguments):
    return run("kubelet-config", *MACHINE, "--for", target, *arguments)


def sets(*assignments):
    return [word for assignment in assignments for word in ("--set", assignment)]


def test_each_form_holds_the_same_reservations(run):
    def load(target):
        return yaml.safe_load(written(run, target))

    header = {"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration"}
    assert load("kubeadm") == header | TIERED
    assert load("nodeadm")["spec"]["kubelet"]["config"] == TIERED
    assert load("karpenter")["spec"]["kubelet"] == TIERED
    (profile,) = load("k0s")["spec"]["workerProfiles"]
    assert profile["values"] == TIERED
    assert json.loads(written(run, "k0s-patch")) == [
        {"op": "add", "path": "/spec/workerProfiles/-", "value": profile}
    ]
    assert tomllib.loads(written(run, "bottlerocket"))["settings"]["kubernetes"] == dict(
        zip(("kube-reserved", "system-reserved", "eviction-hard"), TIERED.values(), strict=True)
    )
    assert load("rke2")["kubelet-arg"][0] == "kube-reserved=cpu=90m,memory=3645Mi"


@pytest.mark.parametrize("target", ConfigFormat)
def test_no_form_drops_a_default_signal(run, target):
    assert set(targets.TARGETS) == set(ConfigFormat)
    text = written(run, target, "--set", "evictionHard.memory.available=500Mi", "--format", "json")
    assert all(signal in text for signal in TIERED["evictionHard"])
    assert "500Mi" in text and "100Mi" not in text


def test_a_signal_that_the_profile_lacks_is_off_and_said_to_be(run):
    text = written(run, "kubeadm", "--profile", "k3s")
    assert 'memory.available: "0%"' in text and "memory.available is switched off" in text


def test_the_instructions_name_each_trap(run):
    assert re.search(r"(?s)99-reserved\.conf.*--config-dir=", written(run, "kubeadm"))
    assert re.search(r"(?s)restart them.*file is ignored.*merge patch", written(run, "k0s"))


def test_a_pod_limit_is_written_only_where_it_is_meant(run):
    def limit(*arguments):
        text = run("kubelet-config", "m5.large", "--for", "karpenter", *arguments)
        return yaml.safe_load(text)["spec"]["kubelet"].get("maxPods")

    assert limit() is None
    assert limit("--max-pods", "50") == limit("--set", "maxPods=50") == 50
    assert limit("--profile", "eks-al2023-custom-net") == 20


def test_local_reads_this_machine(run, tmp_path, monkeypatch):
    (tmp_path / "meminfo").write_text("MemTotal:       33554432 kB\nMemFree:  5 kB\n")
    monkeypatch.setattr(question, "MEMINFO", tmp_path / "meminfo")
    config = yaml.safe_load(run("kubelet-config", "--local", "--for", "kubeadm"))
    assert config["kubeReserved"]["memory"] == "3645Mi"


def test_set_gives_each_field_its_type(run):
    assignments = sets(
        "failswapon=False",
        "reservedSystemCPUs=0",
        "kubeReserved.pid=1000",
        "systemReserved.memory=25%",
        "clusterDNS=10.0.0.10",
        "memorySwap.swapBehavior=LimitedSwap",
        "someFutureField=[1, a]",
    )
    config = yaml.safe_load(written(run, "kubeadm", *assignments))
    assert config["failSwapOn"] is False
    assert (config["reservedSystemCPUs"], config["kubeReserved"]["pid"]) == ("0", "1000")
    assert config["systemReserved"]["memory"] == "8Gi"
    assert config["clusterDNS"] == ["10.0.0.10"]
    assert config["memorySwap"] == {"swapBehavior": "LimitedSwap"}
    assert config["someFutureField"] == [1, "a"]


@pytest.mark.parametrize(
    ("target", "arguments", "message"),
    [
        ("kubeadm", sets("maxPod=5"), "Did you mean maxPods"),
        ("kubeadm", sets("maxPods"), "FIELD=VALUE"),
        ("kubeadm", sets("maxPods=many"), "whole number"),
        ("kubeadm", sets("kind=Pod"), "not a setting"),
        ("kubeadm", sets("shutdownGracePeriod=30"), "duration"),
        ("kubeadm", sets("clusterDomain=a\nb: c"), "one line"),
        ("kubeadm", sets("imageGCHighThresholdPercent=70"), "must be under"),
        ("kubeadm", sets("evictionSoft.memory.available=1Gi"), "evictionSoftGracePeriod"),
        ("kubeadm", sets("kubeReserved.memory=40Gi"), "whole machine"),
        ("kubeadm", ["--local"], "Give one of"),
        ("k3s", sets("shutdownGracePeriod=30s"), "no flag for shutdownGracePeriod"),
        ("k0s", sets("clusterDNS=10.0.0.10"), "worker profile set clusterDNS"),
        ("k0s-patch", sets("clusterdomain=a.local"), "spec.network.clusterDomain"),
        ("k0s", sets("staticpodurl=http://localhost/pods"), "set staticPodURL"),
        ("k0s", sets("containerRuntimeEndpoint=unix:///a"), "--cri-socket"),
        ("k0s", sets("authentication={x509: {clientCAFile: /a}}"), "x509.clientCAFile"),
        ("k0s", sets("apiVersion=v1"), "not a setting"),
        ("bottlerocket", sets("failSwapOn=true"), "no setting for failSwapOn"),
        ("karpenter", sets("failSwapOn=true"), "userData"),
    ],
)
def test_what_a_kubelet_would_refuse_or_ignore_is_refused(run, target, arguments, message):
    with pytest.raises(InputError, match=message):
        written(run, target, *arguments)


LOGGED = re.compile(r'(?s)"KubeletConfiguration" configuration=<(.*?)\n >')
BASE = """
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: 127.0.0.1
authorization: {mode: AlwaysAllow}
authentication: {webhook: {enabled: false}}
"""


def logged_by_kubelet(folder: Path, *flags):
    """What the kubelet logs once it has merged and validated it, by lower-case name."""
    isolate = [tool("unshare"), "--map-root-user", "--net"]
    if subprocess.run([*isolate, "true"], capture_output=True).returncode:
        pytest.skip("no network namespace can be made here")
    (folder / "base.yaml").write_text(BASE)
    command = [*isolate, tool("kubelet"), "--config", folder / "base.yaml", "-v", "5", *flags]
    command += ["--root-dir", folder / "root", "--cert-dir", folder / "certs"]
    command += ["--container-runtime-endpoint", "unix:///none"]
    log = ""
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        timer = threading.Timer(60, process.kill)
        timer.start()
        try:
            for line in process.stderr:
                log += line
                if line.strip() == ">" and (found := LOGGED.search(log)):
                    return {name.lower(): value for name, value in json.loads(found[1]).items()}
        finally:
            timer.cancel()
            process.kill()
    pytest.fail(log[-2000:])


EXTRA = sets(
    "imageGCHighThresholdPercent=90",
    "imageMinimumGCAge=5m0s",
    "evictionSoft.memory.available=1Gi",
    "evictionSoftGracePeriod.memory.available=1m",
    "failSwapOn=false",
    "clusterDNS=10.0.0.10,10.0.0.11",
    "maxPods=58",
)
INTENDED = TIERED | {
    "imageGCHighThresholdPercent": 90,
    "imageMinimumGCAge": "5m0s",
    "evictionSoft": {"memory.available": "1Gi"},
    "evictionSoftGracePeriod": {"memory.available": "1m"},
    "failSwapOn": False,
    "clusterDNS": ["10.0.0.10", "10.0.0.11"],
    "maxPods": 58,
}


@pytest.mark.tools
@pytest.mark.parametrize("target", ["kubeadm", "k3s", "rke2"])
def test_the_real_kubelet_logs_what_was_intended(run, tmp_path, target):
    text = written(run, target, *EXTRA)
    if target == "kubeadm":
        (tmp_path / "conf.d").mkdir()
        (tmp_path / "conf.d" / "99-reserved.conf").write_text(text)
        flags = ["--config-dir", tmp_path / "conf.d"]
    else:
        flags = [f"--{argument}" for argument in yaml.safe_load(text)["kubelet-arg"]]
    logged = logged_by_kubelet(tmp_path, *flags)
    assert {field: logged[field.lower()] for field in INTENDED} == INTENDED


@pytest.mark.tools
def test_the_real_kubelet_has_every_flag_that_we_name():
    usage = subprocess.run([tool("kubelet"), "--help"], capture_output=True, text=True).stdout
    flags = {row["flag"] for row in kubelet.fields().values()} - {""}
    assert flags - set(re.findall(r"(?m)^\s+--([\w-]+)", usage)) == set()
