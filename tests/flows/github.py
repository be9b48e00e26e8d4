"""Enough of GitHub to run nightly.yml: its expressions, its shell steps, and a Pages site.

The actions that it uses are played by the methods of `Repository`. The clouds' are only recorded.
gh.py plays GitHub's command line and what lies behind it.
"""

import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from tests.flows import gh
from tests.support import ROOT

JOBS = yaml.safe_load((ROOT / ".github/workflows/nightly.yml").read_text())["jobs"]
OPERATORS = {"&&": " and ", "||": " or ", "!": " not ", "!=": "!="}
TOKENS = re.compile(r"'[^']*'|&&|\|\||!=?|\b[a-z]+(?:\.[\w-]+)+")
# Stands where the step "Install" would put the command. It moves the archive's clock on.
COMMAND = """#!{python}
from datetime import datetime, timedelta

from catalog.cli.main import main
from catalog.pipeline.archive import archive

class Clock(datetime):
    @classmethod
    def now(cls, tz=None):
        return datetime.now(tz) + timedelta(days={days})

archive.datetime = Clock
main()
"""


def evaluate(expression, contexts):
    """As in Python, `&&` and `||` give one of their operands. What is not set is an empty text."""

    def translate(found):
        token = found[0]
        if token[0] == "'" or token in OPERATORS:
            return OPERATORS.get(token, token)
        return repr(reduce(lambda at, key: (at or {}).get(key, ""), token.split("."), contexts))

    functions = {"toJSON": json.dumps, "always": lambda: True}
    return eval(TOKENS.sub(translate, expression).strip(), functions)


def expand(texts, contexts):
    def text(found):
        value = evaluate(found[1], contexts)
        return value if isinstance(value, str) else json.dumps(value)

    return {name: re.sub(r"\$\{\{(.*?)}}", text, str(each)) for name, each in texts.items()}


@dataclass
class WorkflowRun:
    contexts: dict
    folder: Path
    days_later: int
    log: str = ""
    summary: str = ""
    steps: list = field(default_factory=list)
    failed_step: str | None = None


class Repository:
    """`site` is the folder that is served at `url`."""

    def __init__(self, site, url, scratch):
        self.site, self.url, self.scratch = site, url, scratch
        self.variables, self.secrets, self.has_pages = {}, {}, True
        self.failing_actions, self.runs = set(), 0
        self.github = scratch / "github"
        self.releases = self.github / "releases"
        self.releases.mkdir(parents=True)
        (self.github / "token.json").write_text(json.dumps({"value": gh.OIDC_TOKEN}))
        (self.github / "gh").write_text(f'#!/bin/sh\nexec {sys.executable} {gh.__file__} "$@"\n')
        (self.github / "gh").chmod(0o755)

    def run(self, days_later=0, **inputs):
        """Every job gets a new machine: only what GitHub stores outlasts it."""
        event = "workflow_dispatch" if inputs else "schedule"
        github = {"event_name": event, "event": {"repository": {"has_pages": self.has_pages}}}
        github |= {"repository": "owner/catalog", "token": "token-for-gh"}
        self.runs += 1
        contexts = {"vars": self.variables, "secrets": self.secrets, "inputs": inputs}
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            run = WorkflowRun(contexts | {"github": github, "needs": {}}, Path(folder), days_later)
            for name, job in JOBS.items():
                if not run.failed_step and evaluate(job["if"], run.contexts):
                    run.contexts["needs"][name] = {"outputs": self._job(run, name, job)}
        return run

    def _job(self, run, name, job):
        machine = run.folder / name
        machine.mkdir()
        env = expand(job.get("env", {}), run.contexts) | {"RUNNER_TEMP": str(machine / "temp")}
        contexts = run.contexts | {"env": env, "steps": {}, "runner": {"temp": env["RUNNER_TEMP"]}}
        for step in job["steps"]:
            condition = step.get("if", "True")
            if (run.failed_step and condition != "always()") or not evaluate(condition, contexts):
                continue
            action = step.get("uses", "").partition("@")[0]
            run.steps.append(action or step["name"])
            if action:
                outputs = self._action(action, expand(step.get("with", {}), contexts))
                has_failed = action in self.failing_actions
            else:
                shell = step.get("shell") or job.get("defaults", {}).get("run", {}).get("shell")
                outputs, has_failed = self._shell(run, machine, step, shell, contexts)
            outcome = "failure" if has_failed else "success"
            if has_failed and not step.get("continue-on-error"):
                run.failed_step = run.steps[-1]
            contexts["steps"][step.get("id")] = {"outputs": outputs, "outcome": outcome}
        return expand(job.get("outputs", {}), contexts)

    def _action(self, action, inputs):
        match action:
            case "actions/configure-pages":
                return {"host": urlsplit(self.url).netloc, "base_path": urlsplit(self.url).path}
            case "actions/upload-pages-artifact":
                with tarfile.open(self.github / "artifact.tar", "w", dereference=True) as files:
                    files.add(inputs["path"], ".")
                return {"artifact_id": str(gh.ARTIFACT_ID)}
        return {}

    def _shell(self, run, machine, step, shell, contexts):
        script = step["run"]
        if step["name"] == "Install":
            script = re.sub(r"(?m)^.*(-m venv|pip install).*\n", "", script)
            command = machine / ".venv/bin/catalog"
            command.parent.mkdir(parents=True)
            command.write_text(COMMAND.format(python=sys.executable, days=run.days_later))
            command.chmod(0o755)
            mkdocs = command.with_name("mkdocs")
            mkdocs.write_text(f'#!/bin/sh\ncd {ROOT} && exec {sys.executable} -m mkdocs "$@"\n')
            mkdocs.chmod(0o755)
        files = {name: machine / name for name in ("ENV", "OUTPUT", "STEP_SUMMARY")}
        for file in files.values():
            file.write_text("")
        env = contexts["env"] | expand(step.get("env", {}), contexts)
        env |= {f"GITHUB_{name}": str(file) for name, file in files.items()}
        env |= {
            "GITHUB_RUN_ID": str(self.runs),
            "GITHUB_RUN_ATTEMPT": "1",
            "ACTIONS_ID_TOKEN_REQUEST_URL": (self.github / "token.json").as_uri(),
            "FAKE_GITHUB": str(self.github),
            "FAKE_PAGES": str(self.site),
            "PATH": f"{self.github}{os.pathsep}{os.environ['PATH']}",
        }
        done = subprocess.run(
            # GitHub sets pipefail only where the workflow names the shell.
            ["bash", "-e", *(["-o", "pipefail"] if shell else []), "-c", script],
            cwd=machine,
            env=os.environ | env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
        )
        assert "Traceback" not in done.stdout, done.stdout
        run.log += done.stdout
        run.summary += files["STEP_SUMMARY"].read_text()
        contexts["env"].update(_assignments(files["ENV"]))
        return _assignments(files["OUTPUT"]), done.returncode != 0


def _assignments(file):
    return dict(line.split("=", 1) for line in file.read_text().splitlines())
