"""Plays the `gh` commands that nightly.yml runs, on the repository in the folder $FAKE_GITHUB.

Pages behaves as reported in actions/deploy-pages#383: it answers 404 for a commit that no branch
has, and reports success for one that it has deployed before, but keeps the old site.
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

ARTIFACT_ID, OIDC_TOKEN = 7, "token-for-pages"
IGNORED_OPTIONS = ("field", "name", "limit", "json", "output", "target", "notes")


def api(folder, asked):
    body = json.load(sys.stdin) if asked.input else dict(f.split("=", 1) for f in asked.raw_field)
    match asked.method, asked.words[1].removeprefix(f"repos/{os.environ['GH_REPO']}/").split("/"):
        case "POST", ["git", "trees" | "commits"]:
            return {"sha": hashlib.sha1(json.dumps(body).encode()).hexdigest()}
        case "POST", ["git", "refs"] if not (folder / "branch").exists():
            (folder / "branch").write_text(body["sha"])
        case "PATCH", ["git", "refs", *_] if (folder / "branch").exists():
            (folder / "branch").write_text(body["sha"])
        case "POST", ["pages", "deployments"]:
            assert (body["artifact_id"], body["oidc_token"]) == (ARTIFACT_ID, OIDC_TOKEN)
            deploy(folder, body["pages_build_version"])
        case _:
            sys.exit("gh: Not Found (HTTP 404)")
    return {}


def deploy(folder, commit):
    if commit != (folder / "branch").read_text():
        sys.exit("gh: Not Found (HTTP 404)")
    if not (folder / f"deployed-{commit}").exists():
        (folder / f"deployed-{commit}").touch()
        shutil.rmtree(site := os.environ["FAKE_PAGES"], ignore_errors=True)
        with tarfile.open(folder / "artifact.tar") as files:
            files.extractall(site, filter="data")


def answer(folder, asked):
    releases = folder / "releases"
    match asked.words:
        case ["api", _]:
            return api(folder, asked)
        case ["run", "download", _]:
            shutil.copy(folder / "artifact.tar", ".")
        case ["release", "list"]:
            return [{"tagName": each.name} for each in releases.iterdir()]
        case ["release", "create", tag, asset]:
            (releases / tag).mkdir()
            shutil.copy(asset, releases / tag)
        case ["release", "download", tag]:
            sys.stdout.buffer.write((releases / tag / asked.pattern).read_bytes())
        case ["release", "delete", tag]:
            shutil.rmtree(releases / tag)
        case _:
            sys.exit(f"gh: unknown command {asked.words}")
    return None


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("words", nargs="+")
    parser.add_argument("--method", default="POST")
    parser.add_argument("--raw-field", action="append", default=[])
    for option in "input", "jq", "pattern", *IGNORED_OPTIONS:
        parser.add_argument(f"--{option}")
    for switch in "silent", "exclude-drafts", "prerelease", "cleanup-tag", "yes":
        parser.add_argument(f"--{switch}", action="store_true")
    asked, folder = parser.parse_intermixed_args(), Path(os.environ["FAKE_GITHUB"])
    if (folder / "down").exists():
        sys.exit("gh: Service Unavailable (HTTP 503)")
    reply = answer(folder, asked)
    if asked.jq:
        jq = ["jq", "--raw-output", asked.jq]
        subprocess.run(jq, input=json.dumps(reply), text=True, check=True)


if __name__ == "__main__":
    main()
