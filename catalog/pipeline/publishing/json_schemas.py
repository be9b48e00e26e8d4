"""The JSON Schemas of a release's JSON files. Types and meanings come from the marts."""

from collections.abc import Iterable, Mapping
from typing import Any

import duckdb
from duckdb.sqltypes import DuckDBPyType

from catalog.common.marts import Column, marts
from catalog.pipeline.publishing import (
    age_files,
    alternative_files,
    hardware_files,
    rate_files,
    type_files,
    vectors,
)
from catalog.planning.resources import AVAILABLE_COLUMNS

FORMAT = 1
PROFILE_SUMMARY = ("profile", "platform", "description", "cloud", "is_default", "is_confirmed")
PRICING_KEY = ("cloud", "plan", "term_years", "payment")
RATES_FILE_KEY = ("cloud", "region", "os", "term_years")
RULE_TABLES = ("profiles", "memory_models", "eni_corrections")

Schema = dict[str, Any]

_JSON_TYPES = {
    "varchar": "string",
    "boolean": "boolean",
    "integer": "integer",
    "bigint": "integer",
    "double": "number",
    "decimal": "number",
    "date": "string",
    "timestamp": "string",
}


def node_columns() -> dict[str, Column]:
    nodes = _without("nodes", "cloud", "profile")
    return nodes | _without("instance_types", *marts()["nodes"].columns)


def price_columns() -> dict[str, Column]:
    return _without("prices", "cloud", "region")


def schemas() -> dict[str, Schema]:
    """By name. None forbids further fields, since later releases may add some."""
    return {
        "index": _document(
            "index.json",
            "What a release holds, and where: each cloud's profiles, regions and defaults.",
            _index(),
        ),
        "nodes": _document(
            "CLOUD/nodes/PROFILE.json",
            "Every instance type of one cloud under one profile, from advertised to allocatable.",
            _fields(_only("nodes", ["cloud", "profile"])) | _arrays(node_columns()),
        ),
        "prices": _document(
            "CLOUD/prices/REGION.json",
            "The prices of every instance type that one region offers, and its zones.",
            _fields(_only("prices", ["cloud", "region"])) | _arrays(price_columns()) | _zones(),
        ),
        "hardware": _document(
            "CLOUD/hardware.json",
            "One cloud's instance types and regions.",
            _fields(_only("nodes", ["cloud"]))
            | _arrays(hardware_files.type_columns())
            | {"regions": _list("Where they are.", _fields(hardware_files.region_columns()))}
            | {"type_paths": _array("Each type's types file, relative to the index.", "string")},
        ),
        "summary": _document(
            "CLOUD/summary.json",
            "The part of a hardware file that the calculator needs.",
            _summary(),
        ),
        "ages": _document(
            "CLOUD/ages.json",
            "When one cloud's prices were stated, go stale and expire. Compare with your clock.",
            _ages(),
        ),
        "custom": _document(
            "CLOUD/custom.json",
            "One cloud's custom types, and the rates of their parts. Only GCP has any.",
            _custom(),
        ),
        "alternatives": _document(
            "CLOUD/alternatives.json",
            "What to run instead of each type, in the default region or the first that prices it.",
            _alternatives(),
        ),
        "types": _document(
            "CLOUD/types/NUMBER.json",
            "A few types, in every region and under every profile, with a week of their prices.",
            _types(),
        ),
        "history": _document(
            "history/PERIOD/NUMBER.json",
            "Some types' Linux on-demand and spot prices, for a chart. The period `recent` has "
            "those that ended this month or still hold. A year has those that ended in its other "
            "months, with only each Monday's spot price.",
            _history(),
        ),
        "plans": _document(
            "plans.json", "The pricing plans, and where their prices are.", _plans()
        ),
        "rates": _document(
            "CLOUD/rates/REGION.OS.json",
            "One region's prices for one system and term. The files of commitments end in "
            "`.1yr.json` and `.3yr.json`.",
            _rates(),
        ),
        "fees": _document(
            "CLOUD/fees/REGION.json", "One region's fees for clusters, disks and nodes.", _fees()
        ),
        "profiles": _document(
            "profiles.json",
            "All that computing a node takes.",
            {name: _table(name) for name in RULE_TABLES},
        ),
        "vectors": _document(
            "vectors.json", "Inputs with their answers, to test a port against.", _vectors()
        ),
    }


def _alternatives() -> Schema:
    arrays = {
        name: _array("As in `catalog alternatives`, for one Linux machine.", kind)
        for name, kind in alternative_files.COLUMNS.items()
    }
    description = "An array for each column. A type has one region, and only the changes that save."
    return _fields(_only("nodes", ["cloud"])) | {
        "columns": _object(arrays) | {"description": description}
    }


def _index() -> Schema:
    path = _plain("string", "The file, relative to the index.")
    region = _fields(_only("prices", ["region"])) | {
        "path": path,
        "scraped_at": _time("When the oldest reply behind its prices was fetched."),
        "is_stale": _plain("boolean", "Some of its prices were carried forward."),
    }
    cloud = _fields(_only("prices", ["cloud"])) | {
        "name": _plain("string", "The cloud's name, to show."),
        "default_profile": _plain("string", "The profile to show first."),
        "default_region": _plain("string", "The region to show first."),
        "profiles": _list(
            "Its nodes files.", _fields(_only("nodes", ["profile"])) | {"path": path}
        ),
        "regions": _list("Its prices files.", region),
        "alternatives_path": _plain("string", "Its alternatives file, relative to the index."),
        "hardware_path": _plain("string", "Its hardware file, relative to the index."),
        "summary_path": _plain("string", "Its summary file, relative to the index."),
        "ages_path": _plain("string", "Its ages file, relative to the index."),
        "custom_path": _plain("string", "Its file of custom types. Null if it has none.")
        | {"type": ["string", "null"]},
    }
    return {
        "version": _plain("string", "The release. Show it, with its age, beside the figures."),
        "created": _time("The time of the release's newest scrape."),
        "is_sample": _plain("boolean", "The release holds a few types at past prices."),
        "clouds": _list("Each cloud that has nodes and offerings.", cloud),
        "profiles": _list("Every profile.", _fields(_only("profiles", PROFILE_SUMMARY))),
        "platform_daemonsets": _table("platform_daemonsets"),
        "stale_sources": _list(
            "The scrapes that failed or were held back.",
            _fields(_only("sources", ["cloud", "source", "region"])),
        ),
        "tables": _array("Each is ../NAME.parquet.", "string"),
        "history_files": _array("The files of rate_history. Each is ../PATH.", "string"),
        "pricings": _list(
            "Each plan, term and payment that has a Linux price.",
            _fields(_only("rates", PRICING_KEY)),
        ),
        "profiles_with_fees": _array(
            "Their nodes also pay the node_fees of the fees files.", "string"
        ),
    }


def _zones() -> Schema:
    zone = {
        "zone": _plain("string", "As in `offerings`."),
        "not_offered": _array("The region's types that this zone does not offer.", "string"),
    }
    about = (
        "The region's zones, the one with the most types first. "
        "Empty where it has none, and null where they are unknown."
    )
    return {"zones": _list(about, zone) | {"type": ["array", "null"]}}


def _summary() -> Schema:
    regions = _fields(_only("regions", hardware_files.SUMMARY_REGION_COLUMNS))
    return (
        _fields(_only("nodes", ["cloud"]))
        | _arrays(_only("instance_types", hardware_files.SUMMARY_COLUMNS))
        | {"regions": _list("Whom their prices are from.", regions)}
    )


def _ages() -> Schema:
    period = {
        "kinds": _array("Each is a system and a plan, as in linux/spot, or node_fee.", "string"),
        "instance_types": _array("The types that it holds for. Null for all.", "string")
        | {"type": ["array", "null"]},
        **_fields(_only("rates", age_files.TIMES)),
    }
    periods = _list("A price has the oldest of those that name its kind and its type.", period)
    return _fields(_only("rates", ["cloud"])) | {
        "regions": _list(
            "Those with a price.", _fields(_only("rates", ["region"])) | {"periods": periods}
        )
    }


def _custom() -> Schema:
    offered = _only("instance_types", ["family", "vcpus"]) | _only("offerings", ["region"])
    groups = _only("nodes", ["profile", "capacity_source"]) | _only(
        "instance_types", ["architecture"]
    )
    part = _fields(_only("rates", ["region", "plan", "term_years", "effective_usd_per_hour"])) | {
        "part": _plain("string", "A series' vCPU, GiB or extended GiB, as in n2-custom-gib.")
    }
    return _fields(_only("nodes", ["cloud"])) | {
        "shapes": _list(
            "As in custom_shapes.", _fields(_without("custom_shapes", "cloud", "source"))
        ),
        "offered": _list("The most vCPUs of a series' listed types in a region.", _fields(offered)),
        "memory_groups": _list("The rows of memory_models that estimate a node.", _fields(groups)),
        "parts": _list("Their Linux rates.", part),
    }


def _plans() -> Schema:
    path = {"path": _plain("string", "The file, relative to this one.")}
    return {
        "plans": _table("plans"),
        "rates": _list("The rates files.", _fields(_only("rates", RATES_FILE_KEY)) | path),
        "fees": _list("The fees files.", _fields(_only("rates", ["cloud", "region"])) | path),
    }


def _rates() -> Schema:
    prices = "As in `rates`, in the order of instance_types. Null where the plan is not sold."
    pricing = _fields(_only("rates", ["plan", "payment"])) | {
        "is_stale": _plain("boolean", "Some of its prices were carried forward."),
        "effective_usd_per_hour": _plain("array", prices) | {"items": {"type": ["number", "null"]}},
        "upfront_usd": _array("As in `rates`, in the same order.", ["number", "null"])
        | {"type": ["array", "null"]},
    }
    zone = {
        "zone": _plain("string", "As in `offerings`."),
        "usd_per_hour": _array("As in `spot_prices`, in the same order.", ["number", "null"]),
    }
    return _fields(_only("rates", RATES_FILE_KEY)) | {
        "instance_types": _array("Those with a price.", "string"),
        "pricings": _list("Each plan and payment option.", pricing),
        "spot_zones": _list("Linux spot prices by zone. Empty where no two zones differ.", zone),
    }


def _types() -> Schema:
    def past(price: str) -> Schema:
        about = f"Its {price} price as each of `days` began. Null where that was always today's."
        return _array(about, ["number", "null"]) | {"type": ["array", "null"]}

    prices = _arrays(_only("prices", type_files.PRICE_COLUMNS))["columns"]["properties"] | {
        name: _array(f"The Linux price of rates_for('{term}').", ["number", "null"])
        for name, term in zip(type_files.COMMITTED_COLUMNS, ("1yr", "3yr"), strict=True)
    }
    windows = {
        name: _array(f"The Windows price under `{pricing}`.", ["number", "null"])
        for name, pricing in type_files.WINDOWS_COLUMNS.items()
    }
    history = _fields(_only("prices", ["region"])) | {
        "on_demand_usd_per_hour": past("on-demand"),
        "spot_usd_per_hour": past("spot"),
    }
    by_region = {
        "description": "An array for each column, by region. Null if no region offers the type.",
        "type": ["object", "null"],
    }
    nodes = {
        name: _array(column.description, ["integer", "null"])
        for name, column in _only("nodes", type_files.NODE_COLUMNS).items()
    }
    by_profile = {
        "description": "An array for each column, by `profiles`. Null where `nodes` has no row.",
        "type": ["object", "null"],
    }
    entry = _fields(_only("nodes", ["instance_type"])) | {
        "prices": _object(prices) | by_region,
        "windows_prices": _object(windows)
        | by_region
        | {"description": "The same for Windows, in the order of `prices`. Null if it has none."},
        "stale_regions": _array("Where some of those prices were carried forward.", "string"),
        "unpriced": _list(
            "Where it has no on-demand price.",
            _fields(_only("prices", ["region", "unpriced_reason"])),
        ),
        "history_paths": _array("The files of its whole history, oldest first.", "string"),
        "history": _list("The regions where a price differed on one of `days`.", history),
        "nodes": _object(nodes) | by_profile,
        "unsupported": _list(
            "The profiles that refuse it or advise against it.",
            _fields(_only("nodes", ["profile", "unsupported_reason"])),
        ),
    }
    return _fields(_only("nodes", ["cloud"])) | {
        "days": _array("The days, in UTC, at whose start prices were sampled.", "string"),
        "profiles": _array("The profiles that can run on the cloud.", "string"),
        "types": _list("In the order of their names.", entry),
    }


def _history() -> Schema:
    series = _fields(_only("rates", ["region", "plan"])) | {
        "starts": _array("When each period began, in days after `origin`.", "integer"),
        "days": _array("How long each lasted. Null if it still holds.", ["integer", "null"]),
        "usd_per_hour": _array("The Linux price in each.", "number"),
    }
    entry = _fields(_only("nodes", ["cloud", "instance_type"])) | {
        "series": _list("A price holds until its end or the next start.", series)
    }
    return {
        "origin": {"type": "string", "description": "The day, in UTC, from which `starts` count."},
        "types": _list("In the order of their clouds and names.", entry),
    }


def _fees() -> Schema:
    about = {"description": "An array for each column of the table, all of one length."}
    return _fields(_only("rates", ["cloud", "region"])) | {
        table: _arrays(rate_files.fee_columns(table))["columns"] | about
        for table in rate_files.FEE_TABLES
    }


def _vectors() -> Schema:
    def all_of(kind: str, names: Iterable[str]) -> Schema:
        return {name: {"type": kind} for name in names}

    machine = {
        name: _of_type(duckdb.sqltype(kind), name in ("vcpus", "memory_mib"))
        for name, kind in vectors.MACHINE.items()
    }
    limited_by = {"limited_by": _plain("string", "What runs out first.")}
    nodes = _fields(_only("nodes", ["profile"])) | {
        "machine": _object(machine),
        "expected": _object(_fields(_only("nodes", vectors.TERMS))),
        "expected_launcher": _object(_fields(_only("nodes", vectors.LAUNCHER_TERMS))),
    }
    fits = {
        "pod": _object(all_of("integer", vectors.POD + vectors.LIMITS)),
        "node": _object(all_of("integer", vectors.NODE)),
        "usd_per_hour": _plain("number", "The price of one node."),
        "expected": _object(
            all_of("integer", vectors.COUNTS) | limited_by | all_of("number", vectors.FIGURES)
        ),
    }
    packings = {
        "pods": _list("Each kind of pod.", all_of("integer", vectors.POD)),
        "node": _object(all_of("integer", AVAILABLE_COLUMNS)),
        "expected": _object(all_of("integer", ["nodes", "nodes_lower_bound"]) | limited_by),
    }
    return {
        "nodes": _list("A profile on a machine. A null capacity is to be estimated.", nodes),
        "fits": _list("One pod shape on a node.", fits),
        "packings": _list("Several pod shapes on nodes of one size.", packings),
    }


def _only(mart: str, names: Iterable[str]) -> dict[str, Column]:
    return {name: marts()[mart].columns[name] for name in names}


def _without(mart: str, *names: str) -> dict[str, Column]:
    columns = marts()[mart].columns.items()
    return {name: column for name, column in columns if column.json and name not in names}


def _document(path: str, description: str, fields: Schema) -> Schema:
    version = {"type": "integer", "const": FORMAT, "description": "The version of this layout."}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": path,
        "description": description,
        **_object({"format": version} | fields),
    }


def _plain(kind: str, description: str) -> Schema:
    return {"type": kind, "description": description}


def _array(description: str, kind: str | list[str]) -> Schema:
    return _plain("array", description) | {"items": {"type": kind}}


def _time(description: str) -> Schema:
    return _plain("string", description) | {"format": "date-time"}


def _object(fields: Schema) -> Schema:
    return {"type": "object", "required": list(fields), "properties": fields}


def _list(description: str, fields: Schema) -> Schema:
    return _plain("array", description) | {"items": _object(fields)}


def _table(mart: str) -> Schema:
    return _list(marts()[mart].description, _fields(marts()[mart].columns))


def _arrays(columns: Mapping[str, Column]) -> Schema:
    arrays = {name: {"type": "array", "items": field} for name, field in _fields(columns).items()}
    description = "An array for each column, all of one length, in the order of instance_type."
    return {"columns": _object(arrays) | {"description": description}}


def _fields(columns: Mapping[str, Column]) -> Schema:
    return {
        name: _of_type(duckdb.sqltype(column.type), column.required)
        | {"description": column.description}
        for name, column in columns.items()
    }


def _of_type(sql: DuckDBPyType, required: bool) -> Schema:
    schema: Schema
    if sql.id == "struct":
        schema = _object({name: _of_type(inner, False) for name, inner in _children(sql)})
    elif sql.id == "list":
        schema = {"type": "array", "items": _of_type(_children(sql)[0][1], True)}
    else:
        schema = {"type": _JSON_TYPES[sql.id]}
    return schema if required else schema | {"type": [schema["type"], "null"]}


def _children(sql: DuckDBPyType) -> list[tuple[str, DuckDBPyType]]:
    return [(name, inner) for name, inner in sql.children if isinstance(inner, DuckDBPyType)]
