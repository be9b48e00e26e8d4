"""The tools' own parsers and validators, on emitted files. `.ci/tools --all` installs them."""

import json
import os
import re
import shlex
import subprocess

import pytest
import yaml

import catalog
from tests.planning import awkward, launcher_parsers
from tests.planning.builders import container, deployment
from tests.support import ROOT, tool

pytestmark = pytest.mark.tools

LAUNCHERS = ROOT / ".tools/launchers"
QUIET = {
    "CHECKPOINT_DISABLE": "1",
    "AZURE_CORE_COLLECT_TELEMETRY": "0",
    "CLOUDSDK_CORE_CHECK_GCE_METADATA": "false",
    "CLOUDSDK_CORE_DISABLE_USAGE_REPORTING": "true",
    "CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK": "true",
}
MODEL = deployment("llm", 2, {"containers": [container({"cpu": "2"}, {"nvidia.com/gpu": 1})]})
OPTIONS = [{}, {"spot": True}, {"max_pods": 40}, {"gpu_slices": 2}, {"arch": "arm64"}]


@pytest.fixture(autouse=True)
def sample(home, sample_home, monkeypatch):
    monkeypatch.setenv("CATALOG_RELEASES", str(sample_home / "releases"))


@pytest.fixture
def full(full_home, monkeypatch):
    """The sample lacks Arm types on two clouds."""
    monkeypatch.setenv("CATALOG_RELEASES", str(full_home / "releases"))


def files(name, cloud, options=OPTIONS):
    for seed, asked in enumerate(options):
        objects = awkward.team(seed) + [MODEL] * ("gpu_slices" in asked)
        yield catalog.plan(manifests=objects, cloud=cloud, emit=name, force=True, **asked).emitted


def run(*command, stdin="", cwd=None, **env):
    return subprocess.run(
        command, input=stdin, cwd=cwd, env=os.environ | QUIET | env, capture_output=True, text=True
    )


def installed(path):
    return path if path.exists() else pytest.skip(f"{path} is absent. Run .ci/tools --all")


@pytest.mark.parametrize("name", ["karpenter", "eksctl"])
def test_kubectl_reads_every_string_as_a_string(name):
    """eksctl reads its file with the same library."""
    selector = {f"k{number}": value for number, value in enumerate(awkward.VALUES)}
    pod = {"containers": [container({"cpu": "1"})], "nodeSelector": selector | {"y": "y"}}
    text = catalog.plan(manifests=[deployment("web", 2, pod)], cloud="aws", emit=name).emitted
    text = text.replace("${CLUSTER}", "0123")
    read = [tool("kubectl"), "patch", "--local", "-f", "-", "--type=merge", "-p", "{}"]
    done = run(*read, "-o", "jsonpath={@}{'\\n'}", stdin=text, KUBECONFIG=os.devnull)
    assert done.returncode == 0, done.stderr
    assert list(map(json.loads, done.stdout.splitlines())) == list(yaml.safe_load_all(text))
    assert '"k2":"08"' in done.stdout


@pytest.mark.parametrize("cloud", ["aws", "gcp", "azure"])
def test_terraform_would_format_nothing(cloud):
    (text,) = files("terraform", cloud, [{}])
    done = run(tool("terraform"), "fmt", "-", stdin=f"{text}\n")
    assert done.stdout == f"{text}\n", done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("cloud", ["aws", "gcp", "azure"])
def test_terraform_validates_against_the_real_provider(full, cloud, tmp_path):
    modules = []
    for number, text in enumerate(files("terraform", cloud)):
        (tmp_path / f"m{number}").mkdir()
        (tmp_path / f"m{number}/main.tf").write_text(text)
        values = [
            f"{name} = {'[]' if kind != 'string' else 'null'}"
            for name, kind in re.findall(r'variable "(\w+)" {\n +type = (.*)', text)
        ]
        modules.append(
            "\n".join([f'module "m{number}" {{', f'source = "./m{number}"', *values, "}"])
        )
    (tmp_path / "main.tf").write_text("\n".join(modules))
    plugins = installed(LAUNCHERS / "plugins")
    assert run(tool("terraform"), "init", f"-plugin-dir={plugins}", cwd=tmp_path).returncode == 0
    report = json.loads(run(tool("terraform"), "validate", "-json", cwd=tmp_path).stdout)
    found = [each["detail"] or each["summary"] for each in report["diagnostics"]]
    # conda-forge's google provider is older than the setting that lifts GKE's taint on Arm.
    assert [text for text in found if '"taint_config"' not in text] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "cloud", "wrong"),
    [("gcloud", "gcp", "--location-policy=EVEN"), ("az", "azure", "--name=apps-general")],
)
def test_the_command_lines_parse(full, name, cloud, wrong, tmp_path):
    text = "\n".join(files(name, cloud)).replace("\\\n", "")
    text = re.sub(r"\$(CLUSTER|RESOURCE_GROUP)", "mine", text)
    commands = [shlex.split(line)[1:] for line in text.splitlines() if line.startswith(name)]
    assert len(commands) >= 15
    if name == "gcloud":
        library = installed(LAUNCHERS / "bin/gcloud").resolve().parent.parent / "lib"
        python, path = LAUNCHERS / "bin/python", [library, library / "third_party"]
    else:
        python, path = installed(ROOT / ".tools/az/bin/python"), []
    env = dict.fromkeys(("CLOUDSDK_CONFIG", "AZURE_CONFIG_DIR"), str(tmp_path))

    def parse(commands):
        return run(
            python, launcher_parsers.__file__, name, *path, stdin=json.dumps(commands), **env
        )

    done = parse(commands)
    assert done.returncode == 0, done.stderr
    assert parse([[*commands[0], wrong]]).returncode == 2


@pytest.mark.slow
def test_karpenters_objects_match_its_schemas():
    """The models are generated from Karpenter's API types. They lack its CRDs' CEL rules."""
    script = """
        for (const object of JSON.parse((await import("node:fs")).readFileSync(0))) {
          const models = await import(`@kubernetes-models/karpenter/${object.apiVersion}`);
          new models[object.kind](object).validate();
        }"""
    objects = [each for text in files("karpenter", "aws") for each in yaml.safe_load_all(text)]

    def validate():
        command = tool("node"), "--input-type=module", "--eval", script
        return run(*command, stdin=json.dumps(objects), cwd=installed(ROOT / ".tools/karpenter"))

    assert (done := validate()).returncode == 0, done.stderr
    del objects[0]["spec"]["template"]["spec"]["nodeClassRef"]
    assert "nodeClassRef" in validate().stderr
