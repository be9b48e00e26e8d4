"""What `catalog plan` does once its options are read."""

from dataclasses import dataclass, replace

from catalog.cli.commands import fit_question
from catalog.cli.commands.fit_options import Hpa, SharedOptions
from catalog.cli.commands.fit_question import Pods
from catalog.cli.render import plan_text
from catalog.cli.render.output import (
    Format,
    print_json,
    print_records,
    print_sentences,
    printable,
    say,
)
from catalog.cli.render.pods_text import describe_workloads, print_placement
from catalog.common.errors import CatalogError, InputError
from catalog.nodes import cluster_nodes
from catalog.planning import arguments, launch
from catalog.planning.cluster import current, records
from catalog.planning.cluster.bill import PriceBook
from catalog.planning.cluster.markets import Market, OfferBook
from catalog.planning.cluster.plans import ClusterPlan, ClusterPlanner
from catalog.planning.cluster.request import ClusterRequest, NoPlan
from catalog.planning.launch.script import Script
from catalog.planning.node_labels import NodeLabels
from catalog.planning.rules import Survive


@dataclass(frozen=True)
class PlanOptions:
    zones: int
    survive: Survive
    headroom: str
    max_pools: int
    min_vcpus: int
    current: str | None
    force: bool
    limit: int


def answer(options: SharedOptions, own: PlanOptions) -> None:
    fit_question.check(options)
    if own.current == "-" and "-" in (options.files or ()):
        raise InputError("Only one of -f and --current can read standard input.")
    headroom, asked = arguments.headroom(own.headroom), fit_question.typed_filter(options)
    pods = fit_question.read_pods(options, both_ends=options.hpa is not None)
    if options.workloads:
        fit_question.list_workloads(pods, options)
        return
    if all(workload.is_daemon for workload in pods.workloads):
        raise InputError("The input has only DaemonSets, which do not say how many nodes to buy.")
    nodes = [] if own.current is None else cluster_nodes.read_nodes(own.current)
    asked = replace(
        asked,
        home_region=current.commonest_region(nodes),
        launcher_clouds=launch.LAUNCHERS[options.emit].clouds if options.emit else (),
    )
    question = fit_question.open_question(options, asked, pods)
    NodeLabels(pods.workloads, question.rules.node_labels).add_notes(pods.notes, gives_labels=True)
    fit_question.say_notes(pods.notes)

    rules = replace(question.rules, zones=(), survive=own.survive, headroom_percent=headroom)
    request = ClusterRequest(question.node_filter, rules, own.zones, own.max_pools, own.min_vcpus)
    prices = PriceBook(question.connection)
    planner = ClusterPlanner(request, prices)
    book = OfferBook(question.connection, question.node_filter, pods.workloads)
    plans = _cheapest_first(planner, _markets(book, options.emit), pods)[: own.limit or None]
    if not plans:
        if options.form is Format.json:
            print_json([])
        raise CatalogError("No plan runs these pods.")
    shown = plans[:1] if options.emit or options.placement else plans
    for line in plan_text.unknown_zones_remarks(shown):
        say(line)
    if options.emit:
        _emit(options.emit, plans[0], own.force)
    elif options.placement:
        say(plan_text.heading(plans[0]))
        print_placement(records.placement_rows(plans[0]), options.form)
    else:
        plans = [planner.with_arm_saving(plan, pods.workloads) for plan in plans]
        if other := pods.at_other_end:
            is_maximum = options.hpa is not Hpa.max
            plans = [planner.with_other_end(plan, other, is_maximum=is_maximum) for plan in plans]
        today = None
        if nodes:  # A new connection, so that --max-pods and the like leave today's nodes alone.
            plain = fit_question.connect(question.release, options)
            today = current.current_bill(plain, nodes, question.node_filter.pricing)
        _print(plans, planner, pods, today, options.form)


def _markets(book: OfferBook, emit: str | None) -> list[Market]:
    """With --emit, those where the tool can create nodes. If there are none, `_emit` says why."""
    markets = book.markets()
    return [each for each in markets if emit and launch.can_create(emit, each.listed[0])] or markets


def _cheapest_first(
    planner: ClusterPlanner, markets: list[Market], pods: Pods
) -> list[ClusterPlan]:
    """One plan for each cloud and region. Of several profiles, the cheapest one wins."""
    plans, refusals = [], dict[str, list[str]]()
    for market in markets:
        try:
            plans.append(planner.plan(pods.workloads, market))
        except NoPlan as refusal:
            refusals.setdefault(str(refusal), []).append(f"{market.cloud} {market.region}")
    for reason, places in refusals.items():
        say(f"No plan for {', '.join(dict.fromkeys(places))}. {reason}")
    cheapest: dict[tuple[str, str], ClusterPlan] = {}
    for plan in sorted(plans, key=lambda plan: plan.usd_per_month):
        cheapest.setdefault((plan.market.cloud, plan.market.region), plan)
    return list(cheapest.values())


def _print(
    plans: list[ClusterPlan],
    planner: ClusterPlanner,
    pods: Pods,
    today: current.CurrentBill | None,
    form: Format,
) -> None:
    todays_cost = today.usd_per_month if today else None
    if form is not Format.table:
        found = [records.plan_record(plan, planner.prices, todays_cost) for plan in plans]
        if form is Format.json:
            print_json(found)
        else:
            print_records(records.flattened(found), form)
        for line in plan_text.describe_today(today) if today else ():
            say(line)
        return
    print_sentences(*describe_workloads(pods.workloads))
    print(f"\n{plan_text.bill_table(plans, today)}\n")
    print_sentences(*(plan_text.describe_today(today) if today else ()))
    print_sentences(*plan_text.assumptions(planner.request))
    for plan in plans:
        print_sentences("", plan_text.heading(plan))
        print(f"\n{plan_text.pool_table(plan)}")
        if remarks := list(plan_text.remarks(plan, planner.prices, todays_cost)):
            print_sentences("", *remarks)


def _emit(target: str, plan: ClusterPlan, force: bool) -> None:
    remarks = [plan_text.heading(plan), *plan_text.stranded_remarks(plan)]
    remarks.append("The bill covers only these pools, so delete any that came with the cluster.")
    script = Script(remarks, list(plan.not_honoured))
    if plan.layout.has_unknown_zones and plan.survives is Survive.zone:
        script.not_honoured.append("--survive zone, until you add your zones to each pool")
    pools = sorted((pool.node_pool for pool in plan.pools), key=lambda pool: not pool.is_system)
    text = launch.write(target, pools, script, is_whole_plan=True)
    if script.not_honoured and not force:
        causes = "".join(f"\n  {cause}" for cause in dict.fromkeys(script.not_honoured))
        raise CatalogError(
            f"The output might not meet these requirements. Add --force to print it anyway.{causes}"
        )
    print(printable(text))
