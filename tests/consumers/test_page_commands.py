"""The commands that the page shows, pasted into a shell."""

import json
import subprocess

import pytest

from tests.consumers.altered import altered
from tests.consumers.answer_vectors import draw_question
from tests.support import invoke

# Stands in for the program: each call's arguments, so that this process can run them.
RECORDER = r"""catalog() { printf '%s\0' "$@"; printf '\n'; }"""
MIX = "pod=250m,512Mi,40,1,1Gi&pod=1.5,3Gi,7"
AWS, GCP, AZURE = (
    "cloud=aws,us-east-1,eks-al2023",
    "cloud=gcp,us-east1,gke-136",
    "cloud=azure,eastus,aks-overlay",
)


@pytest.fixture
def paste(troubled, tmp_path, monkeypatch):
    """Runs a script, and gives the records that its commands print."""
    monkeypatch.setenv("CATALOG_RELEASES", str(troubled.releases.store))
    monkeypatch.setenv("TMPDIR", str(tmp_path))

    def run(script, *options):
        shell = ["bash", "-euc", f"{RECORDER}\n{script}"]
        calls = subprocess.run(shell, capture_output=True, text=True, check=True).stdout
        records = []
        for call in calls.split("\0\n")[:-1]:
            status, output, messages = invoke(*call.split("\0"), *options, "--format=json")
            assert status == 0, f"{script}\n{messages}"
            records += json.loads(output)
        return records

    return run


def figures(rows):
    return {row["instance_type"]: (row["nodes"], round(row["usd_per_month"], 4)) for row in rows}


def assert_same_rows(js, troubled, paste, link):
    asked = troubled.releases.store.local, link
    rows = paste(js("commands", *asked)["fit"], "--limit=0")
    assert figures(rows) == figures(js("answer", *asked)["ranked"]), link
    return rows


@pytest.mark.parametrize(
    "link",
    [
        f"pod=300m,1Gi&{AWS}&{GCP}&{AZURE}&prices=spot",
        f"{MIX}&{AZURE}&cloud=gcp,us-east1,k3s&prices=spot&zones=2&survive=zone",
        f"pod=1,1G,2,2,2G,1&pod=1,1Gi,3&{AWS}&{AZURE}",
        f"pod=1,1G,2,,,1&{AWS}&{AZURE}&gpu_maker=amd",
        f"pod=1,1G,9&{AWS}&{GCP}&min_cpu_score=0.95",
        f"{MIX}&{AWS}&prices=3yr&zones=3&machine=it's %22$(x)%22,32,128G,1.125,k3s,20"
        "&machine=END,8,32GB,0.5,kubeadm",
    ],
)
def test_the_fit_commands_give_the_pages_rows(js, troubled, paste, link):
    assert assert_same_rows(js, troubled, paste, link)


def test_they_do_so_where_zones_are_unknown(js, sample, paste, tmp_path, monkeypatch):
    unknown = """
        update regions set has_known_zones = false where cloud = 'gcp';
        delete from offerings where cloud = 'gcp' and zone != 'us-east1-b';
        update offerings set zone = null where cloud = 'gcp'"""
    release = altered(sample, tmp_path, unknown)
    monkeypatch.setenv("CATALOG_RELEASES", str(release.releases.store))
    rows = assert_same_rows(js, release, paste, f"{MIX}&{AWS}&{GCP}&zones=3&survive=zone")
    assert {row["nodes"] % 3 for row in rows if row["cloud"] == "gcp"} == {0}
    status, _, messages = invoke("fit", "--cpu", 1, "--zones", 3, "--release", release.version)
    assert (status, "Name them with --zone" in messages) == (2, True)


@pytest.mark.slow
def test_they_do_so_for_seeded_questions(js, troubled, paste, tmp_path):
    links = [draw_question(seed, troubled, tmp_path).link for seed in range(40)]
    assert sum(bool(assert_same_rows(js, troubled, paste, link)) for link in links) >= 30


@pytest.mark.parametrize(
    "link",
    [
        f"pod=250m,512Mi,40&{GCP}&zones=3&survive=zone&prices=3yr&daemonset=50m,64Mi&platform=no",
        f"{MIX}&cloud=aws,us-east-1,eks-auto&zones=2&survive=node&memory=best&daemonset=",
        f"{MIX}&{AWS}&pod=1,1G,2,2,2G,1&gpu_maker=amd&include=deprecated",
        "pod=1,1Gi&cloud=&machine=rack,32,128G,0.5,k3s",
    ],
)
def test_the_plan_command_buys_no_less_than_the_tightest_packing(js, troubled, paste, link):
    asked = troubled.releases.store.local, link
    best = js("answer", *asked)["ranked"][0]
    one_pool = ("--max-pools=1", "--type", best["instance_type"])
    (plan,) = paste(js("commands", *asked)["plan"], *one_pool)
    (pool,) = plan["pools"]
    assert pool["nodes"] >= best["nodes"]
    each = best["usd_per_month"] / best["nodes"]
    assert plan["compute_usd_per_month"] == pytest.approx(each * pool["nodes"], abs=0.01)


def test_the_system_pool_costs_what_plans_does(js, troubled, paste):
    asked = troubled.releases.store.local, f"pod=300m,1Gi,100&{AZURE}&prices=spot"
    (plan,) = paste(js("commands", *asked)["plan"])
    (pool,) = (each for each in plan["pools"] if each["is_system"])
    system = js("headline", *asked)["system"]
    assert system["nodes"] == pool["nodes"] == 2
    query = "select on_demand_usd_per_hour::double from prices where instance_type = ?"
    [(hourly,)] = troubled.connect().execute(query, [pool["instance_type"]]).fetchall()
    assert system["usdPerMonth"] == pytest.approx(2 * 730 * hourly, rel=0.01)
    assert system["pricing"] == "on-demand"
