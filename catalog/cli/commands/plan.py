"""`catalog plan`: from manifests to a cluster to buy."""

from dataclasses import replace
from enum import StrEnum
from typing import Annotated

from catalog.cli.commands.fit_options import (
    Several,
    SharedOptions,
    Survive,
    SurviveOption,
    option,
)
from catalog.cli.commands.shared import with_shared_options
from catalog.cli.render.messages import say_notes
from catalog.cli.render.output import Format, print_json
from catalog.common.errors import CatalogError, InputError


class PlanFormat(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    markdown = "markdown"


@with_shared_options
def plan(
    options: SharedOptions,
    zones: Annotated[
        int,
        option(
            min=1, max=6, text="How many zones to spread the nodes over, unless --zone names them."
        ),
    ] = 3,
    survive: SurviveOption = Survive.node,
    headroom: Annotated[
        str, option(metavar="PERCENT", text="Keep this share of each node's CPU and memory free.")
    ] = "0",
    max_pools: Annotated[int, option(min=1, max=100, text="Use at most this many node pools.")] = 4,
    min_vcpus: Annotated[
        int, option(min=1, text="Use only types with at least this many vCPUs.")
    ] = 2,
    current: Annotated[
        str | None,
        option(
            metavar="NODES_FILE",
            text="Compare with today's bill, from the output of `kubectl get nodes -o json`.",
        ),
    ] = None,
    subnet: Annotated[
        Several,
        option(
            metavar="CIDR",
            text="Offer only plans that fit this subnet (on AWS, in each zone), such as /22.",
        ),
    ] = None,
    pod_range: Annotated[
        Several,
        option(metavar="CIDR", text="Offer only plans that fit this pod range or pod subnet."),
    ] = None,
    cni: Annotated[
        Several,
        option(
            metavar="KEY=VALUE",
            text="A setting of the network plugin: WARM_ENI_TARGET, WARM_PREFIX_TARGET, "
            "WARM_IP_TARGET or MINIMUM_IP_TARGET on EKS, and POD_IP_ALLOCATION_MODE=StaticBlock "
            "on AKS.",
        ),
    ] = None,
    force: Annotated[
        bool,
        option(
            "--force", text="With --emit, print it even if it may not meet a pod's requirement."
        ),
    ] = False,
    limit: Annotated[int, option(min=0, text="How many plans to list; 0 for all.")] = 0,
    form: Annotated[
        PlanFormat,
        option("--format", text="How to print the result. markdown is a page for a pull request."),
    ] = PlanFormat.table,
) -> None:
    """Plan a cluster in each cloud, with its whole bill.

    Chooses node pools for your pods, and prices their machines, disks, volumes and control
    plane. The cheapest cloud comes first. The exit status is 1 if no cloud can run the pods.

    \b
    Example: helm template ./chart | catalog plan -f -
    Example: catalog plan -f manifests/ --cloud aws --survive zone --emit karpenter
    """
    from catalog.api.plan import plan
    from catalog.cli.render.plan_markdown import print_page
    from catalog.cli.render.plan_text import print_plans

    is_page = form is PlanFormat.markdown
    if is_page and (options.emit or options.placement or options.workloads):
        raise InputError(
            "--format markdown is for the plans, not --emit, --placement or --workloads."
        )
    if not is_page:
        options = replace(options, form=Format(form))
    try:
        plans = plan(
            **options.keywords(),
            zones=zones,
            survive=survive.value,
            headroom=headroom,
            max_pools=max_pools,
            min_vcpus=min_vcpus,
            current=current,
            subnet=subnet,
            pod_range=pod_range,
            cni=cni,
            force=force,
            limit=limit,
        )
    except CatalogError as error:
        if error.code == "no_plan" and options.form is Format.json:
            print_json([])
        raise
    if is_page:
        say_notes(note for note in plans.notes if note.code != "today")
        print_page(plans)
    else:
        print_plans(plans, options.form, lists_workloads=options.workloads)
