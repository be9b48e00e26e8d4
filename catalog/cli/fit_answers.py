"""What `catalog fit` does once its options are read. One pod shape never loads the YAML reader."""

import shutil
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from catalog.cli.output import WIDTH, Format, note, print_records, print_rows, printable
from catalog.database import literal, records
from catalog.errors import CatalogError, InputError
from catalog.nodes import own
from catalog.nodes.lookup import Row
from catalog.releases.reader import open_release
from catalog.workloads import launch, tables
from catalog.workloads.choice import Choice, resolve, where_offered
from catalog.workloads.notes import Notes
from catalog.workloads.packing import Room
from catalog.workloads.ranking import Pod, Ranking, rank_mix, rank_shape

if TYPE_CHECKING:
    from catalog.workloads.workload import Workload

MOST_NAMED = 4


@dataclass(frozen=True)
class Question:
    choice: Choice
    release: str | None
    machines: Path | None
    profiles: Path | None
    form: Format
    emit: str | None


@dataclass(frozen=True)
class Mix:
    workloads: list["Workload"]
    notes: Notes


def say(text: str) -> None:
    note(_wrapped(text))


def read_mix(files: Sequence[str], namespace: str, *, hpa_max: bool) -> Mix:
    from catalog.workloads.manifests import read_workloads
    from catalog.workloads.objects import read_paths

    notes = Notes()
    workloads = read_workloads(read_paths(files, notes), notes, namespace, hpa_max)
    if not workloads:
        _say_notes(notes, MOST_NAMED)
        raise InputError("The input has no pods to place.")
    return Mix(workloads, notes)


def list_workloads(mix: Mix, node_labels: Mapping[str, str], form: Format) -> None:
    from catalog.workloads.labels import NodeLabels

    NodeLabels(mix.workloads, node_labels, mix.notes)
    print_records(tables.workload_rows(mix.workloads), form)
    _say_notes(mix.notes, None)


def for_shape(question: Question, pod: Pod) -> None:
    connection, choice = _open(question)
    ranking = rank_shape(connection, pod, choice)
    if question.emit:
        _emit(connection, question.emit, _best(ranking), choice)
    else:
        _print(connection, ranking, choice, question.form, tables.describe_pod(pod), pod)


def for_mix(
    question: Question, mix: Mix, node_labels: Mapping[str, str], *, placement: bool
) -> None:
    from catalog.workloads.planner import Planner

    connection, choice = _open(question)
    platform_pods = records(connection.execute("from platform_daemonsets"))
    planner = Planner(
        mix.workloads,
        mix.notes,
        platform_pods if choice.platform_pods else (),
        node_labels,
        choice.min_nodes,
    )
    _say_notes(mix.notes, MOST_NAMED)
    ranking = rank_mix(connection, planner, choice)
    if question.emit:
        _emit(connection, question.emit, _best(ranking), choice)
    elif placement:
        best = _best(ranking)
        say(launch.headline(best))
        print_records(tables.placement_rows(planner.placement(Room.of(best))), question.form)
    else:
        _print(connection, ranking, choice, question.form, tables.describe_mix(mix.workloads), None)


def _open(question: Question) -> tuple[DuckDBPyConnection, Choice]:
    release = open_release(question.release)
    release.announce()
    connection = release.connect()
    own.attach(connection, question.machines, question.profiles)
    asked = question.choice
    if question.emit in launch.PLATFORMS:
        cloud, _ = launch.PLATFORMS[question.emit]
        asked = replace(asked, clouds=asked.clouds or (cloud,))
    choice, remarks = resolve(connection, asked)
    for remark in remarks:
        say(remark)
    return connection, choice


def _print(
    connection: DuckDBPyConnection,
    ranking: Ranking,
    choice: Choice,
    form: Format,
    heading: list[str],
    pod: Pod | None,
) -> None:
    if form is not Format.table:
        facts = tables.pod_facts(pod) if pod else {}
        rows = [[*row.values(), *facts.values()] for row in ranking.rows]
        print_rows([*ranking.columns, *facts], rows, form)
    else:
        print(*map(_wrapped, heading), sep="\n")
        if ranking.rows:
            table = tables.ranking_table(ranking.rows, pod, _screen_width())
            print()
            print_records(table, form)
            print()
            for line in tables.explain(ranking, choice, table[0]):
                print(printable(_wrapped(line)), flush=True)
    for row in ranking.rows if choice.types else ():
        if (row["reason"] or "").startswith("Not offered"):
            column = "zone" if " zone " in row["reason"] else "region"
            places = ", ".join(where_offered(connection, row, column)) or "none"
            say(f"The {column}s that offer {row['instance_type']}: {places}.")
    for line in tables.tally(ranking):
        say(line)


def _best(ranking: Ranking) -> Row:
    if ranking.rows and ranking.rows[0]["nodes"]:
        return ranking.rows[0]
    reasons = [f"{row['instance_type']}: {row['reason']}." for row in ranking.rows]
    raise CatalogError("\n".join(reasons or tables.tally(ranking)))


def _emit(connection: DuckDBPyConnection, target: str, row: Row, choice: Choice) -> None:
    offered = where_offered(connection, row, "zone")
    zones = [zone for zone in offered if zone in choice.zones]
    if target == "gcloud":
        zones = zones or offered[:1]
    profile = f"select coalesce(image, '') from profiles where profile = {literal(row['profile'])}"
    ((image,),) = connection.execute(profile).fetchall()
    print(printable(launch.launch(target, row, zones, image)))


def _say_notes(notes: Notes, most: int | None) -> None:
    for line in notes.lines(most):
        say(line)


def _screen_width() -> int:
    return max(WIDTH, shutil.get_terminal_size(fallback=(120, 24)).columns)


def _wrapped(text: str) -> str:
    return textwrap.fill(
        text, WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
