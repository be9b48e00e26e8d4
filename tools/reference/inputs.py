"""What users' files may hold, from the readers' own lists and limits."""

from collections import defaultdict
from collections.abc import Iterator

from catalog.common import documents
from catalog.nodes import cluster_nodes
from catalog.nodes.fleet import files as fleet_files
from catalog.nodes.own import entries
from catalog.nodes.own import files as own_files
from catalog.planning import resources
from catalog.planning.manifests import operators, sidecars
from catalog.platforms import labels
from catalog.releases import manifest
from tools.reference.markdown import formats, names, table


def page() -> Iterator[str]:
    yield "# Input files"
    yield from formats("inputs")
    yield "## Operators"
    yield table(
        ["Kind", "API group", "Counts as"],
        ([kind, f"`{group}`", read.__doc__] for (group, kind), read in operators.KINDS.items()),
    )
    yield "## Injected sidecars"
    yield table(
        ["Container", "Is added"],
        ([f"`{name}`", inject.__doc__] for name, inject in sidecars.INJECTORS.items()),
    )
    yield from _labels()
    yield "## Other names of fields"
    yield table(
        ["File", "Field", "Also"],
        (
            [form.plural, f"`{field}`", names(others.split())]
            for form in (own_files.MACHINES, own_files.PROFILES)
            for field, others in form.fields.items()
            if others
        ),
    )
    yield "## Limits"
    yield "For a cluster's pods use `-o json`, which reads far faster than YAML."
    yield table(["Input", "Limit"], _limits().items())


def _labels() -> Iterator[str]:
    by_domain = defaultdict(list)
    for key in sorted({*labels.TYPE_LABELS, *labels.ZONE_LABELS, *labels.LABEL_ALIASES}):
        domain, _, name = key.rpartition("/")
        by_domain[domain].append(name)
    yield "## Well-known labels"
    yield (
        "These are evaluated under every profile of their cloud, and `--emit` sets those that pods "
        "need. On AWS select a zone by `topology.k8s.aws/zone-id`, since names differ between "
        "accounts. A GPU's memory is rounded to 0.01 GiB, so use `Gt` or `Lt`."
    )
    yield table(
        ["Prefix", "Labels"], ([f"`{domain}/`", names(each)] for domain, each in by_domain.items())
    )


def _limits() -> dict[str, str]:
    return {
        "A JSON file": f"{documents.MAX_BYTES >> 20} MiB",
        "A YAML file": f"{documents.MAX_YAML_BYTES >> 20} MiB",
        "Nesting": f"{documents.MAX_DEPTH} levels",
        "YAML aliases": f"{documents.MAX_ALIASED_VALUES:,} values once expanded",
        "Pods": f"{resources.MAX_PODS:,}",
        "Nodes": f"{cluster_nodes.MAX_NODES:,}",
        "A fleet": f"{fleet_files.MAX_ROWS:,} rows in each file",
        "Own machines and profiles": f"{entries.MAX_CHARACTERS >> 20} MiB, and "
        f"{entries.MAX_ENTRIES:,} machines or {own_files.MAX_PROFILES} profiles",
        "A pulled release": f"{manifest.MAX_FILES:,} files and {manifest.MAX_BYTES >> 30} GiB",
    }
