import gzip
import json
import shutil
from collections import defaultdict
from decimal import Decimal

import pytest
from jsonschema import Draft202012Validator

from catalog.common import database
from catalog.pipeline.publishing import json_files, learnk8s, type_files
from tests.consumers.small_releases import contents


def load(release, name):
    return json.loads(release.file(name).read_bytes())


def rows_of(document):
    columns = document["columns"]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def data_files(release):
    """Each JSON file with the name of its schema."""
    folder = release.file("json/index.json").parent
    yield from ((path, path.stem) for path in folder.glob("*.json"))
    yield from ((path, path.stem) for path in folder.glob("[!s]*/*.json"))
    for path in folder.glob("*/*/*.json"):
        yield path, "history" if path.parent.parent.name == "history" else path.parent.name


def test_every_file_is_small(release):
    sizes = [len(gzip.compress(path.read_bytes(), 1)) for path, _ in data_files(release)]
    assert len(sizes) > 40
    assert max(sizes) < 100_000


def test_every_file_follows_its_schema(release):
    """Equal values are checked once: there are two million at full size."""
    validators = {}
    for path in release.file("json/schema/index.json").parent.iterdir():
        Draft202012Validator.check_schema(schema := json.loads(path.read_bytes()))
        validators[path.stem] = Draft202012Validator(schema)
    seen = defaultdict(set)
    for path, kind in data_files(release):
        document = json.loads(path.read_bytes())
        for name, values in document.get("columns", {}).items():
            new = {(type(value), value) for value in values} - seen[name]
            seen[name] |= new
            document["columns"][name] = [value for _, value in new]
        for pricing in document["pricings"] if kind == "rates" else []:
            del pricing["effective_usd_per_hour"][20:]  # test_rates.py compares them with `rates`.
            del (pricing["upfront_usd"] or [])[20:]
        del document.get("types", [])[1:]  # test_type_files.py compares them with the tables.
        validators[kind].validate(document)
    assert {kind for _, kind in data_files(release)} == set(validators)


def undeclared_or_mixed(value, schema, at):
    kinds = {schema["type"]} if isinstance(schema["type"], str) else set(schema["type"])
    if len(kinds - {"null"}) != 1:
        yield at
    if isinstance(value, dict):
        for name, item in value.items():
            inner = schema["properties"].get(name)
            yield from undeclared_or_mixed(item, inner, f"{at}.{name}") if inner else [name]
    elif isinstance(value, list):
        for item in value[:30]:
            yield from undeclared_or_mixed(item, schema["items"], at)


def test_every_field_is_declared_with_one_type(sample):
    for path, kind in data_files(sample):
        schema = load(sample, f"json/schema/{kind}.json")
        assert list(undeclared_or_mixed(json.loads(path.read_bytes()), schema, kind)) == []


def test_a_gpu_count_as_text_breaks_the_schema(sample):
    nodes = load(sample, "json/aws/nodes/eks-al2023.json")
    validator = Draft202012Validator(load(sample, "json/schema/nodes.json"))
    assert validator.is_valid(nodes)
    nodes["columns"]["gpus"][0] = "4"
    assert not validator.is_valid(nodes)


@pytest.mark.parametrize(
    ("listing", "key", "source"),
    [
        ("profiles", "profile", "nodes natural join instance_types"),
        ("regions", "region", "prices"),
    ],
)
def test_the_index_leads_to_every_row_of_the_tables(release, listing, key, source):
    found = []
    for cloud in load(release, "json/index.json")["clouds"]:
        for entry in cloud[listing]:
            document = load(release, f"json/{entry['path']}")
            assert (document["cloud"], document[key]) == (cloud["cloud"], entry[key])
            found += [(cloud["cloud"], entry[key], *row.values()) for row in rows_of(document)]
    query = f"select cloud, {key}, {', '.join(document['columns'])} from {source} order by 1, 2, 3"
    assert found == [
        tuple(float(value) if isinstance(value, Decimal) else value for value in row)
        for row in release.connect().execute(query).fetchall()
    ]


def test_the_hardware_files_hold_every_column_of_the_types(sample):
    gcp = load(sample, "json/index.json")["clouds"][2]
    document = load(sample, f"json/{gcp['hardware_path']}")
    nodes = load(sample, f"json/{gcp['profiles'][0]['path']}")["columns"]
    assert {"cloud", *document["columns"]} == set(sample.tables["instance_types"])
    assert document["columns"]["instance_type"] == nodes["instance_type"]
    (machine,) = (row for row in rows_of(document) if row["instance_type"] == "n2-standard-4")
    assert (machine["cores"], machine["network_gbps"]) == (2, 10)
    assert [(row["region"], row["country_code"]) for row in document["regions"]] == [
        ("us-east1", "US")
    ]


def test_a_node_has_every_term_from_advertised_to_allocatable(sample):
    nodes = rows_of(load(sample, "json/aws/nodes/eks-al2023-managed.json"))
    node = next(node for node in nodes if node["instance_type"] == "m5.large")
    assert (node["memory_mib"], node["max_pods"]) == (8192, 29)
    assert node["allocatable_cpu_millicores"] == 1930
    assert node["kube_reserved_memory_kib"] == 574 * 1024
    assert node["eviction_memory_kib"] == 100 * 1024
    assert node["capacity_memory_kib"] - node["allocatable_memory_kib"] == 674 * 1024


def test_the_same_tables_give_the_same_bytes_on_any_number_of_threads(release, tmp_path):
    shutil.copy(release.file("catalog.duckdb"), tmp_path)
    index = load(release, "json/index.json")
    published = release.file("catalog.duckdb").parent
    charts = shutil.copytree(published / "json/history", tmp_path / "json/history")
    chart_paths = sorted(str(path.relative_to(charts.parent)) for path in charts.rglob("*.json"))
    history = database.parquet(*map(release.file, index["history_files"]))
    with database.connect(tmp_path / "catalog.duckdb", threads=5) as connection:
        connection.execute(f"create temporary view rate_history as from {history}")
        json_files.write_files(connection, tmp_path, index)
        type_files.write(connection, tmp_path, index, json_files.FORMAT, chart_paths)
    for folder in ("json", "learnk8s"):
        assert contents(tmp_path / folder) == contents(published / folder)


def test_a_regions_name_cannot_choose_where_its_file_lands(sample, tmp_path):
    shutil.copy(sample.file("catalog.duckdb"), tmp_path)
    with database.connect(tmp_path / "catalog.duckdb") as connection:
        connection.execute("update prices set region = '../../../up' where cloud = 'gcp'")
        json_files.write_files(connection, tmp_path / "release", load(sample, "json/index.json"))
    gcp = json.loads((tmp_path / "release/json/index.json").read_text())["clouds"][2]
    assert gcp["default_region"] == "../../../up"
    stored = tmp_path / "release/json" / gcp["regions"][0]["path"]
    assert list((tmp_path / "release/json/gcp/prices").iterdir()) == [stored]


@pytest.mark.parametrize(
    ("name", "known"), [("m5.large", "emdo3pcgeu"), ("n2-standard-4", "298s8c4mlc7")]
)
def test_learnk8s_ids_are_those_of_the_data_set(name, known):
    assert learnk8s.identifier(name) == known


def test_learnk8s_entry(sample):
    listed = load(sample, "learnk8s/instances.json")
    entry = listed["emdo3pcgeu"]
    assert 200 < entry["os"]["memory"].pop("value") < 700
    assert entry == {
        "id": "emdo3pcgeu",
        "name": "m5.large",
        "cloudProvider": "aws",
        "totalCpu": 2000,
        "totalMemory": {"value": 8192, "type": "binary"},
        "maxPodCount": 29,
        "costPerHour": 0.096,
        "os": {"memory": {"type": "binary"}, "cpu": 0},
        "kubelet": {"memory": {"value": 574, "type": "binary"}, "cpu": 70},
        "evictionThreshold": {"memory": {"value": 100, "type": "binary"}, "cpu": 0},
    }
    assert listed[learnk8s.identifier("Standard_D4s_v5")]["name"] == "D4s v5"


def test_learnk8s_total_less_the_three_is_allocatable(release):
    listed = load(release, "learnk8s/instances.json")
    expected = release.connect().execute("""
        select instance_type, allocatable_cpu_millicores, allocatable_memory_kib, price::double
        from nodes
        left join (
            select instance_type, on_demand_usd_per_hour as price from prices
            where region in ('us-east-1', 'us-east1', 'eastus')
        ) using (instance_type)
        where profile in ('eks-al2023-managed', 'gke-136', 'aks-overlay')
    """)
    for name, *figures in expected.fetchall():
        entry = listed.pop(learnk8s.identifier(name))
        parts = [entry[part] for part in ("os", "kubelet", "evictionThreshold")]
        cpu = entry["totalCpu"] - sum(part["cpu"] for part in parts)
        mib = entry["totalMemory"]["value"] - sum(part["memory"]["value"] for part in parts)
        assert [cpu, mib * 1024, entry["costPerHour"]] == figures
    assert not listed
