"""The page's whole answers against the planner's: every figure, the order, and each exclusion."""

import json

import pytest

from tests.consumers.altered import altered
from tests.consumers.answer_vectors import SpeltQuestion, draw_question, planners_answer
from tests.consumers.page_modules import about


def compared(js, release, seeds, folder):
    """Each question with its answer, once the page has given the same."""
    for seed in seeds:
        question = draw_question(seed, release, folder)
        expected = planners_answer(question)
        ours = js("answer", release.releases.store.local, question.link)
        assert ours["ranked"] == [about(row) for row in expected["ranked"]], question.link
        # The planner never reads the types of another architecture.
        left_out = {name: why for name, why in ours["left_out"].items() if why != "architecture"}
        assert left_out == expected["left_out"], question.link
        yield question, expected


def test_whole_answers_are_the_planners(js, troubled, tmp_path, monkeypatch):
    monkeypatch.setenv("CATALOG_RELEASES", str(troubled.releases.store))
    cases = list(compared(js, troubled, range(40), tmp_path))
    answered = [question for question, answer in cases if answer["ranked"]]
    assert len(answered) >= 30
    assert {entry.partition("=")[0] for q in answered for entry in q.link.split("&")} == {
        *("pod", "daemonset", "machine", "cloud", "prices", "zones", "survive", "gpu_maker"),
        *("platform", "memory", "arch", "min_nodes", "include"),
    }
    assert {question.survive for question in answered} == {"none", "node", "zone"}
    assert {cause for _, answer in cases for cause in answer["left_out"].values()} >= {
        *("not_in_region", "not_in_zone", "insufficient_cpu", "insufficient_memory"),
        *("too_many_pods", "unknown_pod_limit", "insufficient_gpus", "other_gpus"),
        *("retired", "unsupported", "burstable", "deprecated", "unpriced"),
    }


@pytest.mark.slow
@pytest.mark.standins
def test_whole_answers_are_the_planners_at_full_size(js, full, tmp_path, monkeypatch):
    monkeypatch.setenv("CATALOG_RELEASES", str(full.releases.store))
    cases = compared(js, full, range(100, 130), tmp_path)
    assert sum(len(answer["ranked"]) for _, answer in cases) > 10_000


def test_spot_costs_the_mean_of_the_pools_zones(js, sample, tmp_path, monkeypatch):
    """The pool is in az1, az2 and az4. c5.xlarge has no price in az4, so the dearest stands in."""
    release = altered(
        sample,
        tmp_path,
        """
        update rates set max_usd_per_hour = 0.9 where cloud = 'aws' and plan = 'spot';
        update spot_prices set usd_per_hour = case zone
            when 'use1-az1' then 0.1 when 'use1-az2' then 0.2 when 'use1-az4' then 0.6 else 0.9 end
        where cloud = 'aws';
        delete from spot_prices where instance_type = 'c5.xlarge' and zone = 'use1-az4'""",
    )
    monkeypatch.setenv("CATALOG_RELEASES", str(release.releases.store))
    question = SpeltQuestion()
    question.add("pod=500m,512Mi,30", cpu="500m", memory="512Mi", replicas=30)
    question.add("cloud=aws,us-east-1,eks-al2023-managed", cloud=["aws"])
    question.add("prices=spot&zones=3", spot=True, zone=["use1-az1", "use1-az2", "use1-az4"])
    ranked = js("answer", release.releases.store.local, question.link)["ranked"]
    assert ranked == [about(row) for row in planners_answer(question)["ranked"]]
    hourly = {row["instance_type"]: row["usd_per_hour"] for row in ranked}
    assert (hourly["c5.large"], hourly["c5.xlarge"]) == pytest.approx((0.3, 0.4))


def test_the_prices_files_tell_no_zones_from_unknown_zones(sample, tmp_path):
    unknown = "update regions set has_known_zones = false where cloud = 'gcp'"
    release = altered(sample, tmp_path, unknown)
    aws, azure, gcp = (
        json.loads(release.file(f"json/{name}.json").read_bytes())["zones"]
        for name in ("aws/prices/us-east-1", "azure/prices/eastus", "gcp/prices/us-east1")
    )
    gaps = [(zone["zone"][-3:], len(zone["not_offered"])) for zone in aws]
    assert gaps == [("az1", 0), ("az2", 0), ("az4", 0), ("az6", 0), ("az5", 1), ("az3", 39)]
    assert (azure, gcp) == ([], None)
