"""`catalog fit`: from pods or manifests to the cheapest type that holds them."""

from enum import StrEnum
from typing import Annotated

from catalog.cli.commands.fit_options import (
    SharedOptions,
    Survive,
    SurviveOption,
    option,
)
from catalog.cli.commands.shared import with_shared_options


class Sort(StrEnum):
    cost = "cost"
    efficiency = "efficiency"
    cpu_work = "cpu-work"


@with_shared_options
def fit(
    options: SharedOptions,
    zones: Annotated[
        int | None,
        option(min=1, max=6, text="Size for this many zones, where the release names none."),
    ] = None,
    survive: SurviveOption = Survive.none,
    sort: Annotated[
        Sort, option(text="By cost, by the share of it spent on pods, or by the price of CPU work.")
    ] = Sort.cost,
    limit: Annotated[int, option(min=0, text="How many types to list; 0 for all.")] = 20,
) -> None:
    """Find the cheapest node types that hold your pods.

    Describe one pod with --cpu and --memory, or give manifests with -f. Each row of the answer
    is a pool of one type. For a whole cluster and its bill, use `catalog plan`.

    The table leaves out columns that do not fit the terminal. --format csv has them all.

    An option that takes a NAME may be repeated, list several with commas, or use * and ? as
    wildcards.

    \b
    Example: catalog fit --cpu 250m --memory 512Mi --replicas 40
    Example: helm template ./chart | catalog fit -f - --cloud aws --min-nodes 3
    """
    from catalog.api.fit import fit
    from catalog.cli.render.fit_text import print_fit

    found = fit(
        **options.keywords(), zones=zones, survive=survive.value, sort=sort.value, limit=limit
    )
    print_fit(
        found, options.form, lists_workloads=options.workloads, by_cpu_work=sort is Sort.cpu_work
    )
