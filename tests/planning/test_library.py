"""`catalog.fit` and `catalog.plan` give what the commands print, and print nothing."""

import json

import pytest

from catalog import CatalogError, fit, plan
from tests.planning.builders import deployment, spec
from tests.support import ROOT, invoke

SHOP = ROOT / "examples" / "shop.yaml"


@pytest.fixture(autouse=True)
def sample(home, sample_home, monkeypatch):
    monkeypatch.setenv("CATALOG_HOME", str(sample_home))


def printed(*arguments):
    status, output, _ = invoke(*arguments, "--format", "json")
    assert status == 0
    return json.loads(output)


def test_results_equal_the_commands_json(capfd):
    types = fit(cpu="500m", memory="1Gi", replicas=20, cloud="aws")
    plans = plan(files=SHOP, cloud=["aws", "gcp"], headroom=10, placement=False)
    placed = plan(files=[SHOP], cloud="aws", placement=True)
    assert capfd.readouterr() == ("", "")
    pod = "--cpu", "500m", "--memory", "1Gi", "--replicas", 20
    assert types.to_records() == printed("fit", *pod, "--cloud", "aws")
    assert plans.to_records() == printed("plan", "-f", SHOP, "--cloud", "aws,gcp", "--headroom", 10)
    rows = [row.to_record() for row in placed.placement]
    assert rows == printed("plan", "-f", SHOP, "--cloud", "aws", "--placement")
    assert types[0].release == plans[0].release == plans.release
    assert plans[0].pools[0].instance_type == plans.to_records()[0]["pools"][0]["instance_type"]
    assert "hpa" in [note.parameter for note in plans.notes]


def test_parsed_manifests_and_plain_numbers():
    """An m5.large has 1780m for pods, so three of these."""
    web = deployment("web", 7, spec("500m", "1Gi"))
    assert fit(manifests=[web], type="m5.large")[0].nodes == 3
    assert fit(manifests=web, type="m5.large", survive="node")[0].nodes == 4
    assert fit(cpu=0.5, memory=2**30, replicas=7, type="m5.large")[0].nodes == 3


@pytest.mark.parametrize(
    ("keywords", "code", "parameter"),
    [
        ({"cpu": "lots"}, "invalid_input", "cpu"),
        ({"cpu": 1, "zones": 0}, "invalid_input", "zones"),
        ({"cpu": 1, "survive": "region"}, "invalid_input", "survive"),
        ({"cpu": 1, "region": "atlantis"}, "invalid_input", "region"),
        ({"memory": "900Ti", "cloud": "aws"}, "no_plan", None),
    ],
)
def test_an_error_has_a_code_and_names_its_parameter(keywords, code, parameter):
    with pytest.raises(CatalogError) as raised:
        plan(**keywords)
    assert (raised.value.code, raised.value.parameter) == (code, parameter)
    assert "--" not in str(raised.value)


def test_fit_emits_more_nodes_than_its_row_where_the_scheduler_needs_them():
    """Two m5.large hold these, but the small pods take a node each and leave the large one none."""
    mix = [deployment("small", 2, spec("800m")), deployment("large", 1, spec("1500m"))]
    rows = fit(manifests=mix, type="m5.large")
    assert rows[0].nodes == 2
    assert any("catalog plan" in note.text for note in rows.notes)
    made = fit(manifests=mix, type="m5.large", emit="eksctl")
    assert "--nodes 3" in made.emitted
    assert any("3 nodes, not the 2" in note.text for note in made.notes)
