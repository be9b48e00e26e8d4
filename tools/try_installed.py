"""Uses an installed `catalog` as a new user would: python -m tools.try_installed PATH_TO_CATALOG

With --readme-only before the path, it stops after the README's examples.
The home of its run on the stand-in clouds is kept if FULL_HOME names a place for it.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

from tests.support import OFFLINE, ROOT, SHARED, free_port
from tools.doc_outputs import environment, examples


def try_readme(command: str, home: str) -> None:
    """Runs the README's examples on the sample in `home`, as a user would."""
    programs = Path(command).parent
    env = environment(Path(home)) | OFFLINE | {"PATH": f"{programs}{os.pathsep}{os.defpath}"}
    env.pop("PYTHONPATH", None)  # It would lead to the checkout.
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "examples", Path(folder, "examples"))
        for example in examples(ROOT / "README.md"):
            print(example.code, end="", flush=True)
            runner = ["bash", "-e"] if example.language == "sh" else [programs / "python"]
            printed = subprocess.check_output(
                [*runner, "-c", example.code], cwd=folder, env=env, text=True
            )
            assert example.excerpt(printed) == example.output, printed


def main(command: str, home: str, *, readme_only: bool) -> None:
    env = os.environ | OFFLINE | {"CATALOG_HOME": home, "CATALOG_TIMEOUT_SECONDS": "120"}

    def output(*arguments: str, under: tuple[str, ...] = ()) -> str:
        print("catalog", *arguments, flush=True)
        return subprocess.check_output([*under, command, *arguments], env=env, text=True)

    assert output("--version").startswith("instance-catalog ")
    assert "SAMPLE release" in output("run", "--sample")
    try_readme(command, home)
    if readme_only:
        return
    assert "kubeReserved" in output("kubelet-config", "m5.large", "--for", "kubeadm")

    port, page = free_port(), b""
    with subprocess.Popen([command, "site", "--port", str(port)], env=env) as site:
        for _ in range(100):
            with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/") as reply:
                page = reply.read()
                break
            time.sleep(0.2)
        site.terminate()
    assert b"<title>" in page

    if not (SHARED / "clouds" / "serve").exists():
        print("Skipped the full run: ../shared/clouds/serve is absent.")
        return
    env["CATALOG_HOME"] = os.environ.get("FULL_HOME", home)
    output("run", under=(sys.executable, str(SHARED / "clouds" / "serve"), "--"))
    priced = "select count(on_demand_usd_per_hour) as n from prices where cloud = 'aws'"
    assert json.loads(output("sql", priced, "--format", "json")) == [{"n": 19348}]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[-1], folder, readme_only="--readme-only" in sys.argv)
    print("The installed package works.")
