"""CPU scores in `fit` and `plan`, on the sample. m5 scores 0.88, m6i 1.00 and m7i 1.29."""

import json
from types import SimpleNamespace

import pytest

import catalog
from catalog.planning.cpu_speed import NONE_AS_FAST, Choice, in_order
from tests.nodes.helpers import kubectl_node
from tests.support import invoke

PODS = {"cpu": "1", "memory": "1Gi", "replicas": 12, "cloud": "aws", "arch": "amd64"}


@pytest.fixture(autouse=True)
def on_sample(sample_home, monkeypatch):
    monkeypatch.setenv("CATALOG_RELEASES", str(sample_home / "releases"))


@pytest.fixture
def running(tmp_path):
    def write(*types):
        sizes = {"cpu": "4", "memory": "16000000Ki", "pods": "58"}
        place = {"topology.kubernetes.io/region": "us-east-1"}
        nodes = [
            kubectl_node(f"n{at}", place | {"node.kubernetes.io/instance-type": name}, sizes, sizes)
            for at, name in enumerate(types * 8)
        ]
        (tmp_path / "nodes.json").write_text(json.dumps({"items": nodes}))
        return tmp_path / "nodes.json"

    return write


def test_fit_and_its_macro_sort_and_filter_alike():
    rows = catalog.fit(**PODS, sort="cpu-work", min_cpu_score=1, limit=0)
    assert min(row.cpu_score for row in rows) == 1
    (m6i,) = (row for row in rows if row.instance_type == "m6i.large")
    assert m6i.usd_per_cpu_work_hour == pytest.approx(0.096 / 2)
    prices = [round(row.usd_per_cpu_work_hour, 9) for row in rows]
    assert prices == sorted(prices)
    in_sql = catalog.connect().execute("""
        select instance_type
        from fit(1000, 1024, replicas := 12, sort := 'cpu-work', min_cpu_score := 1)
        where cloud = 'aws' and architecture = 'amd64' and nodes > 0""")
    assert [name for (name,) in in_sql.fetchall()] == [row.instance_type for row in rows]
    assert catalog.fit(**PODS, sort="cpu-work", min_cpu_score=1, limit=2).rows == rows[:2]


def test_at_one_price_the_faster_type_comes_first():
    rows = catalog.fit(**PODS, type=["m5.2xlarge", "m6i.2xlarge"])
    assert [row.instance_type for row in rows] == ["m6i.2xlarge", "m5.2xlarge"]
    assert (rows[0].usd_per_month, rows[0].cpu_request_scale) == (rows[1].usd_per_month, None)


def test_cpu_like_gives_what_the_rescaled_request_gives():
    """0.88 / 1.29 is 0.682, so a CPU of an m5 is 690m of an m7i."""
    (scaled,) = catalog.fit(**PODS, type="m7i.2xlarge", cpu_like="m5.large")
    (by_hand,) = catalog.fit(**PODS | {"cpu": "690m"}, type="m7i.2xlarge")
    assert scaled.to_record() == by_hand.to_record() | {"cpu_request_scale": 0.69}
    (plan,) = catalog.plan(**PODS, family="m7i", cpu_like="m5.large")
    (plan_by_hand,) = catalog.plan(**PODS | {"cpu": "690m"}, family="m7i")
    assert plan.to_record() | {"steps": []} == plan_by_hand.to_record() | {
        "cpu_request_scale": 0.69
    }
    for call in (catalog.fit, catalog.plan):
        assert "by 0.69" in call(**PODS, family="m7i", cpu_like="m5.large", emit="eksctl").emitted
    with pytest.raises(catalog.InputError, match="`cpu_like=`: No instance type"):
        catalog.fit(**PODS, cpu_like="m5.lrage")


def test_a_plan_is_no_slower_than_today_and_says_what_that_costs(running):
    (free,) = catalog.plan(**PODS)
    (plan,) = catalog.plan(**PODS, current=running("m7i.2xlarge", "m5.xlarge"))
    assert min(pool.cpu_score for pool in free.pools) < 0.9 * 1.29
    assert min(pool.cpu_score for pool in plan.pools) >= 0.9 * 1.29
    dearer_by = plan.usd_per_month - free.usd_per_month
    assert plan.slower_saving_usd_per_month == pytest.approx(dearer_by, abs=0.01)
    saving = plan.current_usd_per_month - plan.usd_per_month
    assert plan.saving_usd_per_month == pytest.approx(saving, abs=0.01)


@pytest.mark.parametrize(
    ("today", "said"), [("m7i.2xlarge", "No type that can run"), ("x9.large", "is unknown")]
)
def test_a_plan_that_may_be_slower_claims_no_saving(running, today, said):
    asked = "plan", "--cpu", 1, "--memory", "1Gi", "--family", "m5", "--current", running(today)
    text = " ".join(invoke(*asked)[1].split())
    assert (said in text, "No saving is claimed" in text, "less than" in text) == (
        True,
        True,
        False,
    )
    (plan,) = json.loads(invoke(*asked, "--format", "json")[1])
    assert (plan["saving_usd_per_month"], bool(plan["pools"])) == (None, True)


def test_within_one_per_cent_the_faster_plan_wins():
    def choice(usd, score, caveat=None):
        pool = SimpleNamespace(nodes=3, offer=SimpleNamespace(vcpus=4, cpu_score=score))
        return Choice(SimpleNamespace(ranking_usd_per_month=usd, pools=[pool]), None, caveat=caveat)

    plans = [choice(100, 0.88), choice(100.9, 1.29), choice(102, 2.76), choice(90, 1, NONE_AS_FAST)]
    assert [each.plan.ranking_usd_per_month for each in in_order(plans)] == [100.9, 100, 102, 90]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("250, 512, pricing := '3y'", "pricing"),
        ("250, 512, pricing := 'reserved_standard'", "pricing"),
        ("250, 512, region := ['eastus', 'us-eats-1']", "region us-eats-1"),
        ("0.5, 512", "cpu_millicores"),
        ("250, 512, sort := 'speed'", "sort"),
    ],
)
def test_the_macro_names_a_wrong_argument(arguments, named):
    status, _, message = invoke("sql", f"from fit({arguments})")
    assert (status, named in message) == (2, True)
