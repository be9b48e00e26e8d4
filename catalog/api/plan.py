"""`catalog.plan`: from manifests to a cluster to buy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from os import fspath

from catalog.api import network_arguments, pod_arguments
from catalog.api.answers import PodResults
from catalog.api.keywords import takes
from catalog.api.plan_rows import PlanRow, plan_row
from catalog.api.pods import Pods, placement_rows, read_pods
from catalog.api.question import Question, open_question, typed_filter
from catalog.api.reading import noting, read
from catalog.api.requests import PlanRequest
from catalog.common.errors import CatalogError, InputError
from catalog.common.notes import Note
from catalog.common.wording import counted
from catalog.nodes import cluster_nodes
from catalog.nodes.cluster_nodes import RealNode
from catalog.nodes.doubted import note_shape_doubts
from catalog.nodes.lookup import OWN_CLOUD
from catalog.nodes.second_hand import note_second_hand
from catalog.planning import emit, summaries
from catalog.planning.bill.current import CurrentBill, commonest_region, current_bill
from catalog.planning.bill.prices import Prices
from catalog.planning.bill.volumes import rescaled
from catalog.planning.choices import Chooser
from catalog.planning.cpu_speed import Choice, SpeedPlanner, in_order
from catalog.planning.model import ClusterPlan, Survive
from catalog.planning.offers.markets import Market, OfferCache
from catalog.planning.planner import Planner, RefusedSetting
from catalog.planning.search.request import ClusterRequest, NoPlan
from catalog.releases.ages import note_stale_prices


@dataclass(frozen=True, kw_only=True)
class Plans(PodResults[PlanRow]):
    today: CurrentBill | None = field(default=None, repr=False)
    """With `current`, what the running cluster costs."""
    headroom_percent: float = 0


@takes(PlanRequest)
def plan(request: PlanRequest) -> Plans:
    """A cluster for some pods in each cloud and region, with its whole bill, cheapest first.

    The keywords are the options of `catalog plan`, and a plan's attributes are the keys of its
    JSON. If no cloud can run the pods, it raises CatalogError with the code `no_plan`.

    >>> catalog.plan(files=["shop.yaml"], pricing="3yr")[0].pools[0].instance_type
    """
    with noting() as notes:
        headroom, asked = pod_arguments.headroom(request.headroom), typed_filter(request, notes)
        pods = read_pods(request, notes, for_plan=True)
        if request.workloads:
            return Plans((), (*notes, *pods.notes), "", pods=pods, node_filter=asked)
        if all(workload.is_daemon for workload in pods.workloads):
            raise InputError(
                "The input has only DaemonSets, which do not say how many nodes to buy."
            )
        nodes = [] if request.current is None else cluster_nodes.read_nodes(fspath(request.current))
        asked = replace(
            asked,
            home_region=commonest_region(nodes),
            launcher_clouds=emit.LAUNCHERS[request.emit].clouds if request.emit else (),
        )
        question = open_question(request, asked, pods, notes)
        with question.connection:
            today = _today(request, question, pods, nodes)
            choices = _plans(request, question, pods, headroom, today, notes)
            plans = [each.plan for each in choices]
            note_stale_prices(each.price_age_days for each in plans)
            note_second_hand(question.connection, ((each.cloud, each.region) for each in plans))
            pools = (pool for each in plans for pool in each.pools)
            note_shape_doubts(question.connection, (pool.offer.instance_type for pool in pools))
        return _answer(request, question, pods, choices, today, notes)


def _today(
    request: PlanRequest, question: Question, pods: Pods, nodes: Sequence[RealNode]
) -> CurrentBill | None:
    """On a new connection, so that `max_pods` and the like leave today's nodes alone."""
    if not nodes:
        return None
    claimed = pods.claimed
    if request.hpa == "max" and pods.at_other_end:
        claimed = rescaled(claimed, pods.workloads, pods.at_other_end)
    with read([], question.release, request.machines, request.profiles).connection as plain:
        return current_bill(plain, nodes, claimed.volumes)


def _plans(
    request: PlanRequest,
    question: Question,
    pods: Pods,
    headroom: float,
    today: CurrentBill | None,
    notes: list[Note],
) -> list[Choice]:
    survive = Survive(request.survive)
    rules = replace(question.rules, zones=(), survive=survive, headroom_percent=headroom)
    wanted = ClusterRequest(
        question.node_filter, rules, request.zones, request.max_pools, request.min_vcpus
    )
    planner = Planner(
        replace(wanted, lists_placement=request.placement),
        Prices(question.connection),
        pods.claimed,
    )
    markets = OfferCache(question.connection, question.node_filter, pods.workloads).markets()
    if tool := request.emit:  # If it can create nodes in none of them, `emit` says why.
        markets = [each for each in markets if emit.can_create(tool, each.listed[0])] or markets
    running = [cost.offer for cost in today.costs] if today else []
    by_speed = SpeedPlanner(planner, question.sized_on_score, running)
    ends = (pods.at_other_end, None) if request.hpa == "max" else (None, pods.at_other_end)
    chooser = Chooser(by_speed, pods.workloads, network_arguments.network(request), *ends)
    found = _cheapest_first(chooser, markets, notes)[: request.limit or None]
    if request.emit or request.placement:
        return [chooser.with_needs(found[0])]
    return [chooser.with_what_ifs(chooser.with_needs(choice)) for choice in found]


def _cheapest_first(chooser: Chooser, markets: Sequence[Market], notes: list[Note]) -> list[Choice]:
    """One plan for each cloud and region. Of several profiles, the cheapest one wins."""
    plans, refusals, settings = [], dict[str, list[str]](), []
    for market in markets:
        try:
            plans.append(chooser.cheapest(market))
        except NoPlan as refusal:
            refusals.setdefault(str(refusal), []).append(f"{market.cloud} {market.region}")
            if isinstance(refusal, RefusedSetting):
                settings.append(str(refusal))
    if settings and len(settings) == len(markets):
        raise InputError(" ".join(dict.fromkeys(settings)))
    for reason, places in refusals.items():
        notes.append(Note(f"No plan for {', '.join(dict.fromkeys(places))}. {reason}", "no_plan"))
    if not plans:
        raise CatalogError("No plan runs these pods.", code="no_plan")
    cheapest: dict[tuple[str, str], Choice] = {}
    for each in in_order(plans):
        cheapest.setdefault((each.plan.cloud, each.plan.region), each)
    return list(cheapest.values())


def _answer(
    request: PlanRequest,
    question: Question,
    pods: Pods,
    choices: Sequence[Choice],
    today: CurrentBill | None,
    notes: list[Note],
) -> Plans:
    notes += _unknown_zones([each.plan for each in choices])
    notes += _unused_pod_range(request, [each.plan for each in choices])
    best, placement, emitted = choices[0].plan, None, None
    if request.emit or request.placement:
        notes += (Note(text, "cpu_speed") for text in choices[0].remarks())
    if request.emit:
        emitted = emit.write_plan(request.emit, best, question.release, force=request.force)
    elif request.placement:
        notes.append(Note(summaries.plan_heading(best)))
        placement = tuple(placement_rows(best.placement, [pool.name for pool in best.pools]))
    elif today:
        notes += (Note(text, "today") for text in today.described())
    return Plans(
        tuple(plan_row(each, today, pods.workloads, question.release) for each in choices),
        tuple(notes),
        question.release,
        pods=pods,
        node_filter=question.node_filter,
        placement=placement,
        emitted=emitted,
        today=today,
        headroom_percent=pod_arguments.headroom(request.headroom),
    )


def _unused_pod_range(request: PlanRequest, plans: Sequence[ClusterPlan]) -> Iterator[Note]:
    profiles = {p.profile for p in plans if all(each.range == "subnet" for each in p.addresses)}
    if request.pod_range is not None and profiles:
        yield Note(
            f"`pod_range=` is not used under {', '.join(sorted(profiles))}, where pods take their "
            "addresses from the nodes' subnet. Give that as `subnet=`.",
            "warning",
        )


def _unknown_zones(plans: Sequence[ClusterPlan]) -> Iterator[Note]:
    """At most one note, for all the plans."""
    if assumed := [each for each in plans if each.has_unknown_zones]:
        names = sorted({each.cloud for each in assumed})
        clouds = " and ".join("your own machines" if name == OWN_CLOUD else name for name in names)
        zones = counted(len(assumed[0].zones), "zone")
        yield Note(
            f"Zones are unknown on {clouds}: check that each type is offered in {zones} of yours.",
            "unknown_zones",
        )
