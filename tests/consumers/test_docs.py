"""The examples in the consumers' docs, run as written."""

import json
import re

import pytest

from tests.consumers.browser import visit
from tests.support import ROOT, invoke
from tools.reference.queries import queries


def blocks(page, language):
    """Each code block of a language, by the heading above it."""
    sections = re.split(r"^#+ ", (ROOT / "docs" / page).read_text(), flags=re.M)
    return {
        section.partition("\n")[0]: block
        for section in sections
        for block in re.findall(rf"^```{language}\n(.*?)^```", section, re.M | re.S)
    }


QUERIES = {query.title: query.sql for query in queries()}


def ask(release, monkeypatch, words):
    monkeypatch.setenv("CATALOG_RELEASES", str(release.releases.store))
    (query,) = (query for title, query in QUERIES.items() if words in title)
    status, output, messages = invoke("sql", "--format", "json", stdin=query)
    assert status == 0, messages
    return json.loads(output)


@pytest.mark.parametrize("title", QUERIES)
def test_each_query_has_an_answer(release, monkeypatch, title):
    assert ask(release, monkeypatch, title)


@pytest.mark.parametrize(
    ("words", "known"),
    [
        ("on a date", {"on_demand_usd_per_hour": 0.096}),
        ("prefix", {"instance_type": "m5.large", "pods": 29, "pods_with_prefixes": 110}),
        ("GKE 1.37", {"instance_type": "n2-standard-4", "more_mib": 2623 - 2150}),
        ("16 GiB", {"instance_type": "n2-standard-4", "kubelet_mib": 2623}),
        ("on AKS", {"max_pods": 30, "kubelet_mib": 650}),
        ("on AKS", {"max_pods": 250, "kubelet_mib": 4096}),
        ("GPU memory", {"instance_type": "p4d.24xlarge", "gpu_gib": 320}),
        ("volumes can", {"instance_type": "m5.xlarge", "max_volumes": 27 - 1 - 3}),
        ("IPv6", {"instance_type": "m5.large", "ipv6_per_eni": 10}),
        ("in Europe", {"region": "us-east-1", "country_code": "US"}),
        ("one shape", {"instance_type": "m5.xlarge", "usd_per_month": 140.16}),
        ("break even", {"plan": "committed_use", "term_years": 1, "percent_of_hours": 63}),
        ("Windows", {"instance_type": "m5.large", "usd_per_month": 67.16}),
        ("boot disks", {"control_plane_usd_per_month": 73, "disks_usd_per_month": 48}),
        ("k3s", {"allocatable_cpu_millicores": 8000, "max_pods": 110}),
    ],
)
def test_answers_hold_the_vendors_figures(sample, monkeypatch, words, known):
    assert any(known.items() <= row.items() for row in ask(sample, monkeypatch, words))


@pytest.mark.tools
def test_the_javascript_example(page, sample_site):
    example = blocks("guides/explore.md", "js")["In a calculator of your own"]
    example = example.replace("http://127.0.0.1:8000", sample_site)
    visit(page, sample_site)
    with page.expect_console_message() as logged:
        page.evaluate(f"async () => {{ {example} }}")
    assert logged.value.text == "m5.large 1930 29 0.096"


@pytest.mark.tools
def test_the_example_link(page, sample_site):
    link = re.search(r"`index\.html#(.*?)`", (ROOT / "docs/reference/pages.md").read_text())[1]
    visit(page, sample_site, link)
    assert "for all 46 pods" in page.locator(".stats").inner_text()
    assert "us-east-1 · eks-al2023-prefix" in page.locator(".where").inner_text()
