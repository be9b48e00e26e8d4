"""The planner's engine leaves all that is particular to a cloud to catalog.platforms."""

import re

import pytest

from tests.support import ROOT

PLANNING = ROOT / "catalog" / "planning"
EDGES = {"manifests", "offers", "emit"}
"""They read what users write for a cloud, or what a release says of one, or write for its tools."""
CLOUD = re.compile(
    r"(?i)(?<![a-z])(aws|amazon\w*|ec2|eks\w*|gcp|gce|google|gke|gcloud|azure\w*|aks)(?![a-z])"
)


def test_the_engine_names_no_cloud():
    files = [f for f in PLANNING.rglob("*.py") if f.relative_to(PLANNING).parts[0] not in EDGES]
    assert PLANNING / "model.py" in files
    named = {file.name: CLOUD.findall(file.read_text()) for file in files}
    assert {name: clouds for name, clouds in named.items() if clouds} == {}


@pytest.mark.parametrize("line", ['== "gke"', "AKS_MODE", "vpc.amazonaws.com/efa", "is_azure"])
def test_a_name_would_be_noticed(line):
    assert CLOUD.search(line)
