"""The library gives what the commands give, and leaves the terminal to them."""

import ast
import json
import re
import subprocess
import sys
from dataclasses import fields

import pytest
import typer
import yaml

import catalog
from catalog.api.show import NodeColumns
from catalog.cli.main import app
from catalog.cli.render.messages import with_flags
from catalog.common.marts import marts
from catalog.common.notes import PARAMETER
from tests.nodes.helpers import kubectl_node
from tests.support import ROOT, invoke

FLAGS = {
    flag
    for command in typer.main.get_command(app).commands.values()
    for option in command.params
    for flag in (*option.opts, *option.secondary_opts)
}
# The link catalog/flows is not followed: it has a script whose output is Prefect's address.
BELOW_THE_COMMANDS = [
    path for path in (ROOT / "catalog").rglob("*.py") if "cli" not in path.relative_to(ROOT).parts
]
TERMINAL = ("print", "sys.stdout", "sys.stderr")
WITHOUT_A_FLAG = ("file", "nodes", "fleet")
# A message may quote a whole command for the shell, and a script for another program has its flags.
SHELL_COMMAND = re.compile(r"\b(catalog|kubectl|aws|gcloud|az|eksctl|k0s) [a-z-]+[^`]*")


@pytest.fixture
def on_sample(sample_home, monkeypatch):
    monkeypatch.setenv("CATALOG_RELEASES", str(sample_home / "releases"))


def printed_json(*arguments):
    status, output, messages = invoke(*arguments, "--format", "json")
    assert status == 0, messages
    return json.loads(output)


def test_show_equals_its_command(on_sample, capfd):
    plain = catalog.show("m5.large", profile="eks-bottlerocket")
    priced = catalog.show("m5.large", kube_reserved={"cpu": "1"}, region="all", pricing="spot")
    assert capfd.readouterr() == ("", "")
    assert (plain.max_pods, priced.allocatable_cpu_millicores) == (29, 1000)
    assert (plain.cpu_score, plain.cpu_score_source) == (0.88, "measured")
    assert (plain.notes[0].code, plain.release[-7:]) == ("release", "-sample")
    assert plain.to_record() == printed_json("show", "m5.large", "--profile", "eks-bottlerocket")
    options = "--kube-reserved", "cpu=1", "--region", "all", "--pricing", "spot"
    assert priced.to_record() == printed_json("show", "m5.large", *options)
    (in_region,) = catalog.show("m5.large", region="us-east-1").prices
    assert in_region.on_demand_usd_per_hour == 0.096
    assert [each.name for each in fields(NodeColumns)] == list(marts()["nodes"].columns)


def test_verify_equals_its_command(on_sample, tmp_path, capfd):
    sizes = {"cpu": "2", "memory": "8000000Ki", "pods": "110"}
    node = kubectl_node("a", {"node.kubernetes.io/instance-type": "m5.large"}, sizes, sizes)
    (tmp_path / "node.json").write_text(json.dumps(node))
    (tmp_path / "own.csv").write_text("name,rack,vcpus,memory\nbox,7,4,8Gi\n")
    found = catalog.verify(tmp_path / "node.json", machines=tmp_path / "own.csv")
    assert capfd.readouterr() == ("", "")
    assert "'rack' is ignored" in found.notes[1].text
    assert (len(found), found[0].real_max_pods) == (1, 110)
    assert found.to_records() == printed_json("verify", tmp_path / "node.json")
    assert catalog.verify(nodes=[node]).rows == found.rows


def test_fit_and_plan_equal_their_commands(on_sample, capfd):
    shop = ROOT / "examples/shop.yaml"
    ranked = catalog.fit(cpu="500m", memory="1Gi", replicas=20, cloud="aws")
    plans = catalog.plan(manifests=list(yaml.safe_load_all(shop.read_text())), cloud="gcp")
    assert capfd.readouterr() == ("", "")
    assert (ranked[0].pods, plans[0].cloud, plans.release) == (20, "gcp", ranked.release)
    pod = "--cpu", "500m", "--memory", "1Gi", "--replicas", 20, "--cloud", "aws"
    assert ranked.to_records() == printed_json("fit", *pod)
    assert plans.to_records() == printed_json("plan", "-f", shop, "--cloud", "gcp")


def test_an_error_names_the_parameter_and_the_command_its_flag(on_sample):
    with pytest.raises(catalog.InputError, match="`capacity_cpu=`") as raised:
        catalog.show("m5.large", capacity_cpu="500m")
    error = raised.value
    assert (error.code, error.parameter) == ("invalid_input", "capacity_cpu")
    assert "SAMPLE DATA" in error.notes[0].text
    assert "--capacity-cpu: a node has" in invoke("show", "m5.large", "--capacity-cpu", "500m")[2]


def test_importing_it_loads_nothing_heavy():
    heavy = "{'prefect', 'boto3', 'botocore', 'google.cloud.compute', 'azure.core', 'typer'}"
    script = f"""
import sys, catalog
assert 'duckdb' not in sys.modules
for name in catalog.__all__: getattr(catalog, name)
print({heavy} & sys.modules.keys())"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def texts(tree):
    """Each string but the docstrings, with `{}` in the place of an f-string's values."""
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.JoinedStr):
            yield "".join(p.value if isinstance(p, ast.Constant) else "{}" for p in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            if not isinstance(tree, ast.Expr):
                yield node.value
        else:
            yield from texts(node)


def breaches(source, *, writes_scripts=False):
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name | ast.Attribute) and ast.unparse(node) in TERMINAL:
            yield ast.unparse(node)
    for text in texts(tree):
        if not writes_scripts:
            yield from FLAGS.intersection(re.findall(r"--[a-z-]+", SHELL_COMMAND.sub("", text)))
        for named in PARAMETER.finditer(text):
            if with_flags(named[0]).split()[0] not in FLAGS and named[1] not in WITHOUT_A_FLAG:
                yield named[0]


def test_nothing_below_the_commands_prints_or_names_a_flag():
    wrong = 'print(f"Give --max-pods {1} or `max_pod=`, or run `catalog pull --release x`.")'
    assert list(breaches(wrong)) == ["print", "--max-pods", "`max_pod=`"]
    found = {
        (str(path.relative_to(ROOT)), breach)
        for path in BELOW_THE_COMMANDS
        for breach in breaches(path.read_text(), writes_scripts="emit" in path.parts)
    }
    assert len(BELOW_THE_COMMANDS) > 40
    assert found == set()


def test_calls_do_not_hang_while_another_connection_has_the_release(on_sample):
    """In a process of its own, since a hang in DuckDB cannot be interrupted."""
    program = """if True:
        from catalog.releases.open import open_release
        release = open_release()
        held = release.connect(sealed=True)
        for _ in range(60):
            release.connect(sealed=True).close()
    """
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
