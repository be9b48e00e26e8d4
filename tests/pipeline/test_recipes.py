"""The recipes of docs/development/architecture.md, followed on a copy of the project."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.fakes import nights
from tests.support import ROOT, invoke

pytestmark = pytest.mark.slow

SOURCE = """
import json
from catalog.pipeline.sources.session import Reply

def fetch(caller):
    yield Reply(json.dumps({rows}).encode(), 1, regions=("north",))
"""
SIZE = {"name": "mist-2", "vcpus": 2, "mib": 8192, "usd": 0.08}
MODELS = {
    "types": """-- into: scraped_instance_types
        create or replace table stg_haze_types as select distinct 'haze' as cloud,
            page->>'name' as instance_type, 'mist' as family, 'amd64' as architecture,
            (page->>'vcpus')::integer as vcpus, (page->>'mib')::bigint as memory_mib, 0 as gpus,
            false as is_burstable, false as is_deprecated, false as is_bare_metal
        from raw_haze_sizes""",
    "offerings": """-- into: scraped_offerings
        create or replace table stg_haze_offerings as
        select 'haze' as cloud, page->>'name' as instance_type, region from raw_haze_sizes""",
    **{
        source: f"""-- into: scraped_rates
        create or replace table stg_haze_{source} as select 'haze' as cloud, '{source}' as source,
            page->>'name' as instance_type, region, 'linux' as os, 'on_demand' as plan,
            (page->>'usd')::double as effective_usd_per_hour
        from raw_haze_{source}"""
        for source in ("sizes", "flyer")
    },
}


def add_row(path, like=None, **cells):
    header, *lines = path.read_text().splitlines()
    names = header.split(",")
    if like:
        (line,) = (each for each in lines if each.startswith(f"{like},"))
        start = line.split(",", len(cells))[-1]
        row = ",".join([*cells.values(), start])
    else:
        row = ",".join(cells.get(name, "") for name in names)
    path.write_text("\n".join([header, *lines, row, ""]))


def test_a_cloud_a_second_source_and_a_column_are_added_as_described(first, home, tmp_path):
    copy = tmp_path / "project"
    for folder in ("catalog", "sql", "tests", "tools"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    reference, modules = copy / "sql/reference", copy / "catalog/pipeline/sources/haze"

    add_row(reference / "clouds.csv", cloud="haze", name="Haze", default_region="north")
    profile = {"profile": "hks", "platform": "hks", "cloud": "haze", "is_default": "true"}
    add_row(reference / "profiles.csv", "kubeadm", **profile)
    modules.mkdir()
    for source, feeds, priority, rows in (
        ("regions", "regions", "1", {}),
        ("sizes", "shapes offerings on_demand", "1", SIZE),
        ("flyer", "on_demand", "2", SIZE | {"usd": 0.09}),
    ):
        add_row(
            reference / "sources.csv",
            **{"cloud": "haze", "source": source, "feeds": feeds, "priority": priority},
            **{"is_regional": str(source != "regions").lower(), "needs_credentials": "false"},
            **{"format": "json", "time_limit_seconds": "20", "optional": "never"},
            documentation="https://example.org",
        )
        (modules / f"{source}.py").write_text(SOURCE.format(rows=rows))
    (copy / "sql/staging/haze").mkdir()
    for name, sql in MODELS.items():
        (copy / f"sql/staging/haze/stg_haze_{name}.sql").write_text(sql)

    model = copy / "sql/intermediate/aws/aws_instance_types.sql"
    model.write_text(model.read_text().replace("'aws' as cloud,", "'aws' as cloud, 7 as racks,", 1))
    declared = copy / "sql/marts/instance_types.yml"
    column = "columns:\n  racks: {type: integer, description: Racks.}\n"
    declared.write_text(declared.read_text().replace("columns:\n", column, 1))

    script = "from tests.fakes import nights; assert not nights.night(['haze']).is_incomplete"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=copy, env=os.environ, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert nights.price("mist-2", "north") == 0.08
    assert "0.08" in invoke("show", "mist-2")[1]
    ranked = invoke("fit", "--cpu", 1, "--memory", "1Gi", "--cloud", "haze", "--format", "json")[1]
    assert json.loads(ranked)[0]["instance_type"] == "mist-2"
    assert nights.query("select distinct cloud from changes") == [("haze",)]
    files = home / "releases" / "v1" / nights.releases().current() / "json"
    assert "haze" in [c["cloud"] for c in json.loads((files / "index.json").read_text())["clouds"]]
    columns = json.loads((files / "aws/nodes/kubeadm.json").read_text())["columns"]
    assert set(columns["racks"]) == {7}
    assert '"racks"' in (files / "schema/nodes.json").read_text()
