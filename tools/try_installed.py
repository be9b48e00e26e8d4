"""Uses an installed `catalog` as a new user would: python -m tools.try_installed PATH_TO_CATALOG

The home of its run on the stand-in clouds is kept if FULL_HOME names a place for it.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from urllib.request import urlopen

from tests.support import OFFLINE, SHARED, free_port


def main(command: str, home: str) -> None:
    env = os.environ | OFFLINE | {"CATALOG_HOME": home, "CATALOG_TIMEOUT_SECONDS": "120"}

    def output(*arguments: str, under: tuple[str, ...] = ()) -> str:
        print("catalog", *arguments, flush=True)
        return subprocess.check_output([*under, command, *arguments], env=env, text=True)

    assert output("--version").startswith("instance-catalog ")
    assert "SAMPLE release" in output("run", "--sample")
    assert json.loads(output("fit", "--cpu", "1", "--memory", "2Gi", "--format", "json"))[0][
        "nodes"
    ]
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
        main(sys.argv[1], folder)
    print("The installed package works.")
