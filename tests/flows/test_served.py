"""Against a real Prefect server and a real Dask cluster, and under kill -9."""

import random
import signal
from contextlib import suppress

import psutil
import pytest
import requests

from tests.fakes import nights
from tests.fakes.server import SECRETS, SIGNATURE
from tests.programs import running, until
from tests.support import catalog, free_port

pytestmark = [pytest.mark.tools, pytest.mark.slow]


def test_the_deployment_registers_and_a_triggered_run_shows(
    clouds, prefect, prefect_home, tmp_path
):
    def post(path, body):
        return requests.post(f"{prefect}/{path}", json=body, timeout=30).json()

    clouds.fail("aws/spot/eu-west-1", "deny")
    clouds.fail("azure/ratecard", "cut", times=1)
    log = tmp_path / "schedule.log"
    with running(
        "catalog", "schedule", "--cron", "5 4 1 1 *", "--azure-offer", "MS-AZR-0003P", log=log
    ):
        (deployment,) = until(lambda: post("deployments/filter", {}))
        assert deployment["schedules"][0]["schedule"]["cron"] == "5 4 1 1 *"
        run = post(f"deployments/{deployment['id']}/create_flow_run", {})["id"]
        mine = {"flow_runs": {"id": {"any_": [run]}}}
        ends = ("COMPLETED", "FAILED", "CRASHED")
        (state,) = until(
            lambda: [r for r in post("flow_runs/filter", mine) if r["state_type"] in ends]
        )
        assert state["state_type"] == "COMPLETED", log.read_text()

        def ended():
            tasks = {task["name"]: task["state_type"] for task in post("task_runs/filter", mine)}
            return all(state in ends for state in tasks.values()) and "publish" in tasks and tasks

        def shown():
            of_run = {"logs": {"flow_run_id": {"any_": [run]}}}
            return "\n".join(line["message"] for line in post("logs/filter", of_run))

        # Prefect sends logs and task states in batches, the last of them after the run has ended.
        tasks = until(ended)
        until(lambda: "# Release " in shown())
    assert (
        tasks["build"] == tasks["publish"] == tasks["aws/prices/eu-west-1,us-east-1"] == "COMPLETED"
    )
    assert [name for name in tasks if tasks[name] != "COMPLETED"] == [
        "aws/spot/eu-west-1,us-east-1"
    ]
    for line in ("units scraped, 1 failed.", "Building and checking."):
        assert line in shown()
    (artifact,) = post("artifacts/filter", mine)
    assert artifact["data"] == (tmp_path / "home" / "summary.md").read_text()
    assert "aws/spot/eu-west-1: denied" in artifact["data"]
    stored = log.read_bytes() + b"".join(p.read_bytes() for p in prefect_home.glob("prefect.db*"))
    assert b"UnauthorizedOperation" in stored
    assert not [secret for secret in (*SECRETS.values(), SIGNATURE) if secret.encode() in stored]


def test_two_dask_workers_share_the_scrape(clouds, prefect, tmp_path):
    port = free_port()
    address, quiet = f"tcp://127.0.0.1:{port}", ("--host", "127.0.0.1", "--no-dashboard")
    board = ("--dashboard-address", "127.0.0.1:0")
    worker = ("dask", "worker", address, *quiet, *board, "--nthreads", 2, "--no-nanny")
    logs = [tmp_path / "one.log", tmp_path / "two.log"]
    clouds.latency = 0.2
    clouds.fail("aws/spot/eu-west-1", "deny")
    with (
        running("dask", "scheduler", "--port", port, *quiet, *board),
        running(
            *worker, env={"CATALOG_AZURE_TOKEN": "one", "AWS_SESSION_TOKEN": "one"}, log=logs[0]
        ),
        running(
            *worker, env={"CATALOG_AZURE_TOKEN": "two", "AWS_SESSION_TOKEN": "two"}, log=logs[1]
        ),
    ):
        until(lambda: all("Registered to" in log.read_text() for log in logs))
        done = catalog("run", env={"CATALOG_DASK_ADDRESS": address})
    assert done.returncode == 3, done.stderr
    assert nights.query("select count(on_demand_usd_per_hour) from prices") == [(60,)]
    signed = [call for call in clouds.calls_to("aws") if "Authorization" in call.headers]
    signers = {call.headers["X-Amz-Security-Token"] for call in signed}
    signers |= {call.headers["Authorization"].split()[1] for call in clouds.calls_to("azure/skus")}
    assert signers == {"one", "two"}


@pytest.mark.parametrize(("how", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_run_waits_for_no_call_and_leaves_no_server(clouds, tmp_path, how, status):
    clouds.fail("azure/skus/eastus", "hang", times=1)
    log, patient = tmp_path / "run.log", {"CATALOG_TIMEOUT_SECONDS": "600"}
    with running("catalog", "run", "--cloud", "azure", env=patient, log=log) as run:
        until(lambda: clouds.calls_to("azure/skus/eastus"))
        servers = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(how)
        assert run.wait(300) == status
    assert len(clouds.calls_to("azure/skus/eastus")) == 1  # It did not outwait the hang.
    assert servers
    until(lambda: not [s for s in servers if s.is_running() and s.status() != psutil.STATUS_ZOMBIE])
    assert "Traceback" not in log.read_text()
    assert nights.archive().interrupted_run()
    nights.night(["azure"])
    assert nights.price("Standard_D2s_v5", "eastus") == 0.096


# What a run writes after its scrape, in order.
MILESTONES = [
    "work/pages",
    "work/release",
    "work/release/catalog.duckdb",
    "work/release/json",
    "work/release/datapackage.json",
    "releases/v1",
    "releases/v1/latest.json",
]


def written(path):
    with suppress(FileNotFoundError):
        return path.stat().st_mtime_ns


def kill_a_run(clouds, calls, milestone):
    """At that call to the clouds, if it is given and comes, or else as the path is written."""
    before = written(milestone)
    with running("catalog", "run", env={"CATALOG_THREADS": "3"}) as process:
        clouds.on_call = lambda: calls and len(clouds.calls) >= calls and process.kill()
        until(lambda: process.poll() is not None or written(milestone) not in (before, None), 0.005)
    clouds.on_call = lambda: None


def test_twenty_kills_at_random_moments_lose_nothing(clouds, prefect, home):
    nights.night()
    prices, dice, interrupted = nights.query(nights.PRICES), random.Random(20), 0
    moments = [(dice.randint(5, 30), MILESTONES[0]) for _ in range(20 - len(MILESTONES))]
    moments += [(None, milestone) for milestone in MILESTONES]
    dice.shuffle(moments)

    for calls, milestone in moments:
        run = nights.archive().interrupted_run()
        index = nights.archive().index()
        finished = {unit for unit, runs in index.items() if run and run.run_id in runs}
        interrupted += bool(finished)
        clouds.calls.clear()
        kill_a_run(clouds, calls, home / milestone)
        assert not finished & {call.unit for call in clouds.calls}
        assert nights.query(nights.PRICES) == prices
        assert nights.stale_regions() == set()

    assert interrupted >= 5
    assert catalog("run").returncode == 0
    assert nights.query(nights.PRICES) == prices
    assert nights.query("select count(*), count(valid_to) from price_history") == [(60, 0)]
