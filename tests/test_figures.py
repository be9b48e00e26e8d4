"""The figures in the README and on the accuracy page, against the code and against real nodes."""

import re
from statistics import median

import pytest

from benchmarks import accuracy
from catalog.nodes import installed_profiles
from tests.fakes import nights
from tests.nodes.helpers import nodes
from tests.nodes.published_nodes import NODES
from tests.support import ROOT, shared

README = re.sub(r"^```.*?^```", "", (ROOT / "README.md").read_text(), flags=re.M | re.S)
ESTIMATES = (accuracy.OURS, accuracy.LOW, accuracy.ADVERTISED, accuracy.FLAT)


def said_of(subject):
    """The README's one paragraph or list item that gives a figure on the subject."""
    passages = (" ".join(each.split()) for each in re.split(r"\n\n|\n- ", README))
    (passage,) = (each for each in passages if re.search(subject, each))
    return passage


def documented():
    """By estimate, the accuracy page's median, p95 and worst error, its safe nodes and all."""
    row = r"^\|.*?\| ([\d.]+)% \| ([\d.]+)% \| ([\d.]+)% \| (\d+) of (\d+) \|$"
    rows = re.findall(row, (ROOT / "docs/explanations/nodes.md").read_text(), re.M)
    return {name: tuple(map(float, row)) for name, row in zip(ESTIMATES, rows, strict=True)}


def test_the_readme_quotes_the_accuracy_page():
    passage, table = said_of(r"\d+ real nodes"), documented()
    assert f"{table[accuracy.OURS][-1]:g} real nodes" in passage
    assert f"{table[accuracy.OURS][0]}% at the median" in passage
    assert f"all {table[accuracy.LOW][3]:g} reach" in passage
    errors = {round(e, digits) for row in table.values() for e in row[:3] for digits in (1, 2)}
    assert set(map(float, re.findall(r"([\d.]+)%", passage))) <= errors


def test_the_documented_errors_hold_on_other_published_nodes():
    """Errors differ from one set of nodes to the next, so a median may be off by a factor of 2."""
    found = nodes(installed_profiles.connect(), [node.machine for node in NODES])
    errors = accuracy.errors(
        [n | {"real_kib": real.capacity_bytes / 1024} for n, real in zip(found, NODES, strict=True)]
    )
    table = documented()
    medians = {name: median(map(abs, errors[name])) / table[name][0] for name in ESTIMATES}
    assert medians[accuracy.OURS] <= 2
    assert 1 / 2 <= medians[accuracy.ADVERTISED] <= 2
    assert 1 / 2 <= medians[accuracy.FLAT] <= 2
    assert max(map(abs, errors[accuracy.OURS])) <= table[accuracy.OURS][2]
    assert max(errors[accuracy.LOW]) <= 0


def test_the_accuracy_page_has_the_figures_of_its_real_nodes(capsys):
    accuracy.report("", accuracy.errors(accuracy.predicted(shared("nodes/real-nodes.csv"))))
    row = r"([\d.]+)% +([\d.]+)% +([\d.]+)% +(\d+) of (\d+)"
    measured = [tuple(map(float, each)) for each in re.findall(row, capsys.readouterr().out)]
    assert measured == list(documented().values())


@pytest.fixture
def sample(sample_home, monkeypatch):
    monkeypatch.setenv("CATALOG_RELEASES", str(sample_home / "releases"))


def test_the_readme_describes_the_sample(sample):
    about = int(re.search(r"about (\d+) types", said_of(r"about \d+ types"))[1])
    counts = nights.query("select count(*), count(distinct region) from prices group by cloud")
    assert counts == [(pytest.approx(about, abs=5), 1)] * 3


def test_the_readmes_m5_large(sample):
    sold, left = re.search(r"(\d+) GiB.*? under (\d+)", said_of(r"m5\.large is sold")).groups()
    query = """select memory_mib / 1024, allocatable_memory_kib / 1024 / 1024 from nodes
        where instance_type = 'm5.large' and profile = 'eks-al2023-managed'"""
    ((advertised, allocatable),) = nights.query(query)
    assert advertised == int(sold)
    assert int(left) - 0.2 < allocatable < int(left)
