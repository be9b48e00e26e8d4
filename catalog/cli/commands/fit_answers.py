"""What `catalog fit` does once its options are read."""

from dataclasses import replace

from catalog.cli.commands import fit_question
from catalog.cli.commands.fit_options import SharedOptions
from catalog.cli.commands.fit_question import FitQuestion, Pods
from catalog.cli.render import fit_text
from catalog.cli.render.output import Format, print_rows, print_sentences, printable, say
from catalog.cli.render.pods_text import describe_pod, describe_workloads, print_placement
from catalog.common.errors import CatalogError
from catalog.nodes.lookup import Row
from catalog.planning import records
from catalog.planning.node_pool import NodePool
from catalog.planning.offers.disks import offer_larger_disks
from catalog.planning.offers.names import where_offered
from catalog.planning.offers.query import read_offers
from catalog.planning.planner import Planner
from catalog.planning.pools import Pool
from catalog.planning.ranking import Ranker, Ranking
from catalog.planning.refusals import ReasonCode

NOT_OFFERED_IN = {ReasonCode.NOT_IN_REGION: "region", ReasonCode.NOT_IN_ZONE: "zone"}
CLOUDS = {"eksctl": ("aws",), "gcloud": ("gcp",), "az": ("azure",)}


def answer(options: SharedOptions, *, by_efficiency: bool, limit: int) -> None:
    fit_question.check(options)
    asked, pods = fit_question.typed_filter(options), fit_question.read_pods(options)
    if options.workloads:
        fit_question.list_workloads(pods, options)
        return
    asked = replace(
        asked,
        clouds=asked.clouds or CLOUDS.get(options.emit or "", ()),
        by_efficiency=by_efficiency,
        limit=1 if options.emit or options.placement else limit,
    )
    question = fit_question.open_question(options, asked, pods)
    planner = Planner(pods.workloads, question.rules)
    planner.labels.add_notes(pods.notes)
    fit_question.say_notes(pods.notes)

    offers = read_offers(question.connection, question.node_filter)
    if question.sizes_disks:
        offer_larger_disks(question.connection, offers)
    fills_nodes = pods.shape is not None and pods.shape.replicas is None
    ranker = Ranker(planner, question.node_filter, pods.shape is not None, fills_nodes)
    ranking = ranker.rank(question.connection, offers)
    if options.emit:
        _emit(options.emit, question, planner, *_best(ranking))
    elif options.placement:
        row, pool = _best(ranking)
        say(fit_text.headline(row))
        print_placement(records.placement_rows(planner.placement([pool]).nodes()), options.form)
    else:
        _print(ranking, question, pods, options.form)


def _print(ranking: Ranking, question: FitQuestion, pods: Pods, form: Format) -> None:
    shape, node_filter = pods.shape, question.node_filter
    if form is not Format.table:
        facts = records.pod_facts(shape) if shape else {}
        columns = records.with_pod_columns(ranking.columns, facts)
        print_rows(
            columns, ([(row | facts)[name] for name in columns] for row in ranking.rows), form
        )
    else:
        print_sentences(*(describe_pod(shape) if shape else describe_workloads(pods.workloads)))
        if ranking.rows:
            table = fit_text.ranking_table(ranking.rows, shape, shows_disks=question.sizes_disks)
            print(f"\n{table}\n")
            print_sentences(*fit_text.under_table(ranking, node_filter))
    for line in fit_text.pool_remarks(ranking):
        say(line)
    for row in ranking.rows if node_filter.named_types else ():
        if column := NOT_OFFERED_IN.get(row["reason_code"]):
            places = ", ".join(where_offered(question.connection, row, column)) or "none"
            say(f"The {column}s that offer {row['instance_type']}: {places}.")
    for line in fit_text.not_listed(ranking):
        say(line)


def _best(ranking: Ranking) -> tuple[Row, Pool]:
    if ranking.rows and (pool := ranking.pools[0]):
        return ranking.rows[0], pool
    reasons = [f"{row['instance_type']}: {row['reason']}." for row in ranking.rows]
    raise CatalogError("\n".join(reasons or fit_text.not_listed(ranking)))


def _emit(target: str, question: FitQuestion, planner: Planner, row: Row, pool: Pool) -> None:
    from catalog.planning import launch
    from catalog.planning.cluster.bill import PriceBook
    from catalog.planning.launch.script import Script

    disk = PriceBook(question.connection).disk(pool.candidate.offer, pool.candidate.disk_gib)
    node_pool = NodePool.of("fit", planner, pool, disk.kind)
    script = Script([fit_text.headline(row)], list(row["not_honoured"]))
    print(printable(launch.write(target, [node_pool], script, is_whole_plan=False)))
