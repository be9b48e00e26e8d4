"""GitHub's workflows, as their linters see them."""

import subprocess

import pytest

from tests.support import ROOT, tool


@pytest.mark.tools
@pytest.mark.parametrize("linter", [["actionlint"], ["zizmor", "--offline"]])
def test_the_workflows_pass(linter):
    workflows = sorted(ROOT.glob(".github/workflows/*.yml"))
    assert [path.stem for path in workflows] == ["ci", "nightly", "weekly"]
    done = subprocess.run(
        [tool(linter[0]), *linter[1:], *workflows], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
