"""`catalog.fit`: from pods or manifests to the cheapest types that hold them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from duckdb import DuckDBPyConnection

from catalog.api.answers import PodResults
from catalog.api.fit_rows import FitRow, fit_rows, in_order
from catalog.api.keywords import takes
from catalog.api.pods import Pods, placement_rows, read_pods
from catalog.api.question import Question, open_question, typed_filter
from catalog.api.reading import noting
from catalog.api.requests import FitRequest
from catalog.common.errors import CatalogError, InputError
from catalog.common.notes import Note
from catalog.common.wording import counted, first_few
from catalog.nodes.doubted import note_shape_doubts
from catalog.nodes.second_hand import note_second_hand
from catalog.planning import summaries
from catalog.planning.constraints import UNNAMED_ZONES
from catalog.planning.cpu_scale import CpuScale
from catalog.planning.model import NodeTemplate, Offer, Pool, Survive
from catalog.planning.notes import by_cause
from catalog.planning.offers.disks import with_larger_disks
from catalog.planning.offers.names import where_offered
from catalog.planning.offers.query import read_offers
from catalog.planning.packing.sizing import PoolSizer
from catalog.planning.refusals import SHORTAGES, ReasonCode
from catalog.planning.resources import EPHEMERAL_STORAGE
from catalog.planning.rules import PoolRules
from catalog.planning.search.ranking import Ranker, Ranking, is_replayed, placed_on
from catalog.releases.ages import note_stale_prices

NOT_OFFERED_IN = {ReasonCode.NOT_IN_REGION: "region", ReasonCode.NOT_IN_ZONE: "zone"}
TIGHTEST_PACKING = (
    "These rows are the tightest packing. The scheduler may need more nodes for a mix of pods, so "
    "use `catalog plan` for what to buy."
)
REPLAYED = (
    "The pods have affinity, so these rows come from a short replay of the scheduler. "
    "Use `catalog plan` for what to buy."
)


@takes(FitRequest)
def fit(request: FitRequest) -> PodResults[FitRow]:
    """The node types that hold some pods, cheapest first. Each row is a pool of one type.

    Give one pod with `cpu` and `memory`, or give `files` or parsed `manifests`. The keywords are
    the options of `catalog fit`, and a row's attributes are the keys of its JSON.

    >>> catalog.fit(cpu="500m", memory="1Gi", replicas=20, cloud="aws")[0].instance_type
    """
    with noting() as notes:
        asked, pods = typed_filter(request, notes), read_pods(request, notes)
        if request.workloads:
            return PodResults((), (*notes, *pods.notes), "", pods=pods, node_filter=asked)
        if request.emit and not asked.clouds:
            from catalog.planning.emit import clouds_for_one_pool

            asked = replace(asked, clouds=clouds_for_one_pool(request.emit))
        question = open_question(request, asked, pods, notes)
        with question.connection:
            return _answer(request, question, pods, notes)


def _answer(
    request: FitRequest, question: Question, pods: Pods, notes: list[Note]
) -> PodResults[FitRow]:
    rules = replace(question.rules, survive=Survive(request.survive))
    if request.zones:
        rules = replace(rules, zones=UNNAMED_ZONES[: request.zones])
    ranking, rows = _ranked(request, question, pods, rules, notes)
    scale = _scale(question, rows[0].cpu_score) if rows else None
    sizer = _sizer(pods, rules, scale)
    steps = [scale.step] if scale and scale.percent != 100 else []
    note_stale_prices(row.price_age_days for row in rows)
    note_shape_doubts(question.connection, (row.instance_type for row in rows))
    note_second_hand(question.connection, ((row.cloud, row.region) for row in rows))
    placement = emitted = None
    if request.emit:
        _best(rows, ranking, pods)
        peak = None
        if pods.at_other_end and request.hpa != "max":
            peak = _sizer(replace(pods, workloads=pods.at_other_end), rules, scale)
        emitted = _emit(request.emit, question, (sizer, peak), rows[0], steps, notes)
    elif request.placement:
        pool = _best(rows, ranking, pods)
        notes += map(Note, [summaries.pool_heading(pool), *steps])
        placement = tuple(placement_rows(placed_on(pool, sizer), [None]))
    else:
        notes += (Note(text, "about_rows") for text in _about_rows(rows, question))
        if rows and is_replayed(sizer):
            notes.append(Note(REPLAYED, "about_rows"))
        elif rows and len(sizer.demand.shapes) > 1:
            notes.append(Note(TIGHTEST_PACKING, "about_rows"))
        notes += (Note(text, "not_listed") for text in _not_listed(rows, ranking, pods))
    return PodResults(
        tuple(rows),
        tuple(notes),
        question.release,
        pods=pods,
        node_filter=question.node_filter,
        placement=placement,
        emitted=emitted,
    )


def _ranked(
    request: FitRequest, question: Question, pods: Pods, rules: PoolRules, notes: list[Note]
) -> tuple[Ranking, list[FitRow]]:
    connection, node_filter = question.connection, question.node_filter
    offers = read_offers(connection, node_filter)
    if request.zones and (known := [o for o in offers if o.zones or o.is_outside_zones]):
        raise InputError(
            f"`zones=` is for places whose zones are unknown, and this release knows those of "
            f"{known[0].region}. Name them with `zone=`."
        )
    needs_disk = any(
        EPHEMERAL_STORAGE in w.other_requests and not w.is_daemon for w in pods.workloads
    )
    if needs_disk and not node_filter.disk_gib:
        offers = with_larger_disks(connection, offers)
    limit = 1 if request.emit or request.placement else request.limit
    if node_filter.types and len(node_filter.named_types) == len(node_filter.types):
        limit = 0
    node_filter.check_answered(offers)
    rankings, rows = [], []
    for scale, alike in _by_scale(question, offers, notes).items():
        shape = scale.of_pod(pods.shape) if scale and pods.shape else pods.shape
        names = {offer.instance_type for offer in alike}
        sizer = _sizer(pods, rules, scale)
        if node_filter.spot and not node_filter.zones:
            alike = _in_pods_zones(connection, alike, sizer)
        ranker = Ranker(
            sizer,
            replace(node_filter, named_types=tuple(names.intersection(node_filter.named_types))),
            by_efficiency=request.sort == "efficiency",
            is_one_shape=shape is not None,
            fills_nodes=shape is not None and shape.replicas is None,
            by_cpu_work=request.sort == "cpu-work",
        )
        rankings.append(ranker.rank(alike, limit))
        for row in fit_rows(connection, rankings[-1].sized, shape, question.release):
            rows.append(replace(row, cpu_request_scale=scale.factor) if scale else row)
    return Ranking.of_all(rankings), in_order(rows, request.sort)[: limit or None]


def _in_pods_zones(
    connection: DuckDBPyConnection, offers: Sequence[Offer], sizer: PoolSizer
) -> list[Offer]:
    """Where the pods' own rules choose a pool's zones, spot has the price of those zones."""
    from catalog.planning.bill.prices import Prices

    prices = Prices(connection)
    return [
        prices.in_zones(offer, {z: 1 for z in sizer.template(offer).zones if z in offer.zones})
        for offer in offers
    ]


def _sizer(pods: Pods, rules: PoolRules, scale: CpuScale | None) -> PoolSizer:
    return PoolSizer(scale.of_workloads(pods.workloads) if scale else pods.workloads, rules)


def _scale(question: Question, score: float | None) -> CpuScale | None:
    sized_on = question.sized_on_score
    return CpuScale.between(sized_on, score) if sized_on and score else None


def _by_scale(
    question: Question, offers: Sequence[Offer], notes: list[Note]
) -> dict[CpuScale | None, list[Offer]]:
    """The types on which the pods have the same requests: all of them, without `cpu_like`."""
    groups: dict[CpuScale | None, list[Offer]] = {}
    for offer in offers:
        groups.setdefault(_scale(question, offer.cpu_score), []).append(offer)
    if question.sized_on_score and (unscored := groups.pop(None, None)):
        names = first_few({offer.instance_type: None for offer in unscored}, 3)
        notes.append(Note(f"`cpu_like=` leaves out the types without a CPU score: {names}."))
    return groups


def _best(rows: Sequence[FitRow], ranking: Ranking, pods: Pods) -> Pool:
    if rows and rows[0].pool:
        return rows[0].pool
    reasons = [f"{row.instance_type}: {row.reason}." for row in rows]
    raise CatalogError("\n".join(reasons or _not_listed(rows, ranking, pods)), code="no_fit")


def _emit(
    target: str,
    question: Question,
    sizers: tuple[PoolSizer, PoolSizer | None],
    row: FitRow,
    steps: Sequence[str],
    notes: list[Note],
) -> str:
    """What is created must run, so it is sized by the scheduler's replay and not by the row.

    The second sizer has the pods at their autoscalers' maximum.
    """
    from catalog.planning import emit
    from catalog.planning.bill.commitments import commitment_steps
    from catalog.planning.bill.plans import priced_pool
    from catalog.planning.bill.prices import Prices
    from catalog.planning.search.together import DEPENDS_ON_ORDER, replayed_pool

    sizer, peak = sizers
    pool, excused = replayed_pool(row.template, sizer)
    if pool.nodes != row.nodes:
        notes.append(
            Note(
                f"The pool has {counted(pool.nodes, 'node')}, not the {row.nodes} of the tightest "
                "packing, so that the scheduler places every pod in any order. `catalog plan` may "
                "find a cheaper type.",
                "resized",
            )
        )
    paths = sorted(workload.path for workload in excused)
    not_honoured = [*row.not_honoured, *by_cause((DEPENDS_ON_ORDER, path) for path in paths)]
    pool = replace(sizer.rules.applied_to(pool), name="fit", workloads=tuple(sizer.shapes.pods))
    if peak:
        template = peak.template(row.template.offer)
        if refusal := template.refusal or template.shortage:
            not_honoured.append(f"the autoscalers' maximum: {refusal}")
        else:
            pool = replace(pool, peak_nodes=replayed_pool(template, peak)[0].nodes)
    prices = Prices(question.connection)
    pool = priced_pool(pool, prices)
    steps = [*steps, *commitment_steps([pool], prices)]
    return emit.write_pool(target, pool, not_honoured, question.release, steps)


def _about_rows(rows: Sequence[FitRow], question: Question) -> Iterator[str]:
    """What else a buyer must know about the listed pools."""
    templates = [row.template for row in rows if row.pool]
    for each in templates:
        if each.available.gpus and each.offer.is_part_of_a_card:
            yield summaries.part_of_a_card(each.offer)
    yield from summaries.missing_fees(each.offer for each in templates)
    for taint in {taint: None for each in templates for taint in each.taints}:
        yield f"The platform taints some of these nodes, so pods must tolerate {taint}."
    for template in (row.template for row in rows if question.node_filter.named_types):
        if template.refusal and (column := NOT_OFFERED_IN.get(template.refusal.code)):
            places = ", ".join(where_offered(question.connection, template.offer, column))
            yield f"The {column}s that offer {template.offer.instance_type}: {places or 'none'}."


def _not_listed(rows: Sequence[FitRow], ranking: Ranking, pods: Pods) -> Iterator[str]:
    """How many types were not listed, why, and how to see them."""
    if ranking.candidates > len(rows):
        yield (
            f"Showing the best {len(rows)} of {ranking.candidates:,} types. "
            "`limit=0` lists them all."
        )
    if ranking.left_out:
        causes = ", ".join(
            f"{cause[0].lower()}{cause[1:]} ({count:,})"
            for cause, count in ranking.causes.most_common()
        )
        yield f"Types left out: {causes}. `include=` lists them too."
    if not rows:
        largest = dict(ranking.left_out).values()
        if all(each.refusal for each in largest):
            yield "No node type holds these pods."
        else:
            yield "Only types that were left out hold these pods."
        yield from (why_unfit(each, pods) for each in largest if each.refusal)


def why_unfit(template: NodeTemplate, pods: Pods) -> str:
    """For one pod shape, adds what the node has. For manifests, the reason says that already."""
    line = f"{template.offer.instance_type}: {template.refusal}."
    if not (pods.shape and template.refusal and template.refusal.code in SHORTAGES):
        return line
    cpu, memory, slots, gpus, *_ = (max(0, amount) for amount in template.available)
    return f"{line} It has room for {cpu}m CPU, {memory >> 20}Mi, {slots} pods and {gpus} GPUs."
