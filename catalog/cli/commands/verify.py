"""`catalog verify`: a cluster's real nodes against the catalogue."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from catalog.cli.commands.own import MachinesOption, ProfilesOption
from catalog.cli.render.messages import say_note
from catalog.cli.render.output import (
    Figure,
    Format,
    FormatOption,
    ReleaseOption,
    note,
    print_records,
    printable,
    say,
)
from catalog.cli.render.text_table import money, text_table
from catalog.common.wording import first_few

if TYPE_CHECKING:
    from catalog.nodes.differences import Difference
    from catalog.nodes.verification import NodeVerdict

NAMES_SHOWN = 3


def verify(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="The output of `kubectl get nodes -o json` or `-o yaml`, or of "
            "`kubectl describe nodes`. Give - for standard input.",
        ),
    ],
    configz: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[NODE=]FILE", help="A kubelet's /configz, to compare its settings too."
        ),
    ] = None,
    profile: Annotated[
        str | None,
        typer.Option(
            help="Compare with this profile. Default: the one that each node's labels suggest."
        ),
    ] = None,
    save: Annotated[
        bool,
        typer.Option(
            "--save",
            help="Save these nodes' real memory, and use it instead of the estimate from now on.",
        ),
    ] = False,
    machines: MachinesOption = None,
    profiles: ProfilesOption = None,
    release: ReleaseOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Compare a cluster's real nodes with the catalogue.

    Example: kubectl get nodes -o json | catalog verify -
    """
    from catalog.nodes import cluster_nodes, measured, own, verification
    from catalog.nodes.coverage import absent_clouds_hint
    from catalog.planning.cluster.current import node_costs
    from catalog.releases.reader import open_release

    opened = open_release(release)
    say_note(opened.note)
    nodes = cluster_nodes.read_nodes(file)
    configs = cluster_nodes.read_configz(configz or [], nodes)
    connection = opened.connect(sealed=True)
    added = own.attach(connection, machines, profiles)
    verdicts = verification.verify(connection, nodes, configs, profile, added)
    costs = [cost.usd_per_month for cost in node_costs(connection, nodes)]
    if form is Format.table:
        print(printable("\n".join(_report(verdicts, costs))))
    else:
        priced = zip(verdicts, costs, strict=True)
        print_records([_record(each, form) | {"usd_per_month": usd} for each, usd in priced], form)
    if hint := absent_clouds_hint(connection, verification.clouds_of_unlisted_types(verdicts)):
        say(hint.strip())
    if save:
        capacities = verification.measurements(verdicts)
        measured.save(capacities)
        names = ", ".join(sorted(name for _, name in capacities))
        note(f"Saved the capacity of {names} in {measured.path()}. Delete that file to undo it.")


def _record(verdict: "NodeVerdict", form: Format = Format.json) -> dict[str, Any]:
    real, listed = verdict.real, verdict.expected.listed if verdict.expected else {}
    record = {
        "node": real.name,
        "cloud": listed.get("cloud"),
        "instance_type": listed.get("instance_type") or real.instance_type,
        "profile": listed.get("profile"),
        "status": verdict.status,
        "skipped_reason": verdict.skipped,
    }
    for column, amount, unit in (
        ("capacity_cpu_millicores", real.capacity.cpu, 1),
        ("allocatable_cpu_millicores", real.allocatable.cpu, 1),
        ("capacity_memory_kib", real.capacity.memory, 1024),
        ("allocatable_memory_kib", real.allocatable.memory, 1024),
        ("max_pods", real.capacity.pods, 1),
    ):
        record[f"real_{column}"] = None if amount is None else amount // unit
        record[f"predicted_{column}"] = listed.get(column)
    kib, error = record["real_allocatable_memory_kib"], None
    if kib and listed:
        error = round(100 * (listed["allocatable_memory_kib"] / kib - 1), 2) + 0.0
    record |= {"memory_error_percent": error, "capacity_source": listed.get("capacity_source")}
    for key, found in (
        ("differences", verdict.differences),
        ("off_defaults", verdict.off_defaults),
    ):
        record[key] = (
            "; ".join(map(_sentence, found)) if form is Format.csv else [*map(asdict, found)]
        )
    return record


def _sentence(difference: "Difference") -> str:
    return f"{difference.term} is {difference.real}, not {difference.predicted}: {difference.cause}"


def _table_row(verdict: "NodeVerdict", usd_per_month: float | None) -> dict[str, Any]:
    record = _record(verdict)
    error = record["memory_error_percent"]
    return {
        "node": record["node"],
        "type": record["instance_type"],
        "profile": record["profile"],
        "real\nCPU,\nmillicores": record["real_allocatable_cpu_millicores"],
        "predicted\nCPU,\nmillicores": record["predicted_allocatable_cpu_millicores"],
        "real\nmemory,\nKiB": record["real_allocatable_memory_kib"],
        "predicted\nmemory,\nKiB": record["predicted_allocatable_memory_kib"],
        "memory\nprediction\nis off by": None if error is None else Figure(f"{error:+.2f}%"),
        "$ a\nmonth": money(usd_per_month),
        "result": record["status"],
    }


def _report(verdicts: list["NodeVerdict"], costs: list[float | None]) -> Iterator[str]:
    yield "What each node can allocate to pods, beside what the catalogue predicts:\n"
    yield text_table([_table_row(*each) for each in zip(verdicts, costs, strict=True)])
    alike = defaultdict(list)
    for verdict in verdicts:
        remarks = [f"skipped: {verdict.skipped}"] if verdict.skipped else []
        remarks += map(_sentence, verdict.differences + verdict.off_defaults)
        if remarks:
            alike[tuple(remarks)].append(verdict.real.name)
    for said, names in alike.items():
        yield f"\n{first_few(names, NAMES_SHOWN)}"
        yield from (f"  {remark}" for remark in said)
    counts = Counter(verdict.status for verdict in verdicts)
    yield (
        f"\nMatching: {counts['matches']}. Differing: {counts['differs']}. "
        f"Skipped: {counts['skipped']}."
    )
