"""The whole bill: volumes, today's cost, spot, commitments, growth, addresses and quotas."""

import json
import re
from types import SimpleNamespace

import duckdb
import pytest
import yaml

import catalog
from catalog.planning.bill.peak import grown
from catalog.planning.bill.prices import TypeQuotas
from catalog.planning.bill.quotas import quotas
from catalog.planning.model import ClusterPlan, NodeTemplate, Pool, Survive
from tests.planning.builders import (
    container,
    controller,
    deployment,
    offer,
    read,
    spec,
    spread,
    thing,
)
from tests.support import ROOT, invoke, shared

WEB = deployment("web", 9, spec("500m", "1Gi"))
M5 = {"type": "m5.large", "platform_daemonsets": False}
GKE = {"type": "n2-standard-4", "platform_daemonsets": False}
AKS = {"type": "Standard_D4s_v5", "platform_daemonsets": False}
FAST = thing(
    "StorageClass",
    "fast",
    provisioner="ebs.csi.aws.com",
    parameters={"type": "gp3", "iops": "5000", "throughput": "250"},
)


@pytest.fixture(autouse=True)
def sample(home, sample_home, monkeypatch):
    monkeypatch.setenv("CATALOG_HOME", str(sample_home))


@pytest.fixture
def cases(home, full_home, monkeypatch):
    monkeypatch.setenv("CATALOG_HOME", str(full_home))
    monkeypatch.chdir(shared("cases"))


def plan(*objects, **options):
    return catalog.plan(manifests=objects, **options)[0]


def printed(*arguments, objects):
    status, output, messages = invoke("plan", "-f", "-", *arguments, stdin=json.dumps(objects))
    assert status == 0, messages
    return output


def stateful(size, storage_class=None, name="db", **access):
    claim = {"resources": {"requests": {"storage": size}}, "storageClassName": storage_class}
    templates = [{"metadata": {"name": "data"}, "spec": claim | access}]
    return controller("StatefulSet", name, spec("500m"), replicas=3, volumeClaimTemplates=templates)


def autoscaler(name, least, most, kind="Deployment"):
    target = {"kind": kind, "name": name}
    limits = {"minReplicas": least, "maxReplicas": most, "scaleTargetRef": target}
    return thing("HorizontalPodAutoscaler", name, spec=limits)


def nodes_file(folder, version="v1.99.0-eks-1", name="m5.xlarge", region="us-east-1"):
    labels = {"node.kubernetes.io/instance-type": name, "topology.kubernetes.io/region": region}
    sizes = {"cpu": "4", "memory": "16Gi", "pods": "58"}
    status = {"capacity": sizes, "allocatable": sizes, "nodeInfo": {"kubeletVersion": version}}
    (folder / "nodes.json").write_text(
        json.dumps([thing("Node", "a", labels=labels, status=status)] * 5)
    )
    return folder / "nodes.json"


def test_volumes_are_in_the_total_and_eks_needs_a_default_class():
    found = plan(stateful("1500M"), **M5)
    assert [(each.count, each.disk_type, each.gib) for each in found.volumes] == [(3, "gp3", 2)]
    assert found.volumes_usd_per_month == pytest.approx(3 * 2 * 0.08)
    rest = found.compute_usd_per_month + found.disk_usd_per_month + 73
    assert found.usd_per_month == pytest.approx(rest + 0.48)
    assert any("Create a default StorageClass" in step for step in found.steps)
    assert not found.not_priced


def test_a_speed_that_the_release_cannot_price_is_not_free():
    assert plan(stateful("100Gi", "fast"), FAST, **M5).volumes_usd_per_month is None


@pytest.mark.standins
def test_a_class_sets_the_type_and_the_speed(cases):
    found = plan(stateful("100Gi", "fast"), FAST, **M5)
    assert found.volumes_usd_per_month == pytest.approx(3 * (8 + 2000 * 0.005 + 125 * 0.04))
    assert not found.steps


@pytest.mark.standins
def test_a_regional_disk_costs_double_and_azure_bills_the_next_tier(cases):
    parameters = {"type": "pd-balanced", "replication-type": "regional-pd"}
    both = thing("StorageClass", "both", provisioner="pd.csi.storage.gke.io", parameters=parameters)
    assert plan(stateful("100Gi", "both"), both, **GKE).volumes_usd_per_month == pytest.approx(60)
    (volumes,) = plan(stateful("200Gi"), zones=1, **AKS).volumes
    assert (volumes.disk_type, volumes.gib) == ("StandardSSD_LRS", 256)
    assert volumes.usd_per_month == pytest.approx(3 * 19.2)


def test_io2_bills_its_iops_in_three_bands():
    connection = duckdb.connect()
    connection.execute("""
        create macro has_expired(t) as false;
        create table disk_prices as select
            'aws' as cloud, 'r' as region, 'io2' as disk_type, null as tier,
            null::int as max_size_gib,
            null::double as usd_per_month, 0.125 as usd_per_gib_month, 0.065 as usd_per_iops_month,
            0.046 as usd_per_iops_month_over_32000, 0.032 as usd_per_iops_month_over_64000,
            null::double as usd_per_mib_per_second_month, 0 as billed_iops_per_gib,
            0 as most_billed_iops, 0 as billed_mib_per_second_per_gib,
            0 as most_billed_mib_per_second, null as expires_at
    """)
    connection.execute((ROOT / "sql/macros/boot_disk.sql").read_text())
    (usd,) = connection.execute(
        "select volume_usd_per_month('aws', 'r', 'io2', 2000, 100000, null)"
    ).fetchone()
    assert usd == pytest.approx(250 + 32_000 * 0.065 + 32_000 * 0.046 + 36_000 * 0.032)


def test_what_has_no_price_is_named_beside_the_total():
    share = stateful("5Gi", "efs-sc", accessModes=["ReadWriteMany"])
    objects = [share, thing("Service", "front", spec={"type": "LoadBalancer"})]
    assert plan(*objects, **M5).not_priced == (
        "3 volumes of StatefulSet db (efs-sc, 5 GiB)",
        "the load balancer of Service front",
    )
    text = " ".join(printed("--type", "m5.large", objects=objects).split())
    assert "not all priced" in text and "a month, without 3 volumes" in text


def test_no_option_moves_todays_bill(tmp_path):
    objects = stateful("100Gi"), autoscaler("db", 3, 6, "StatefulSet")
    current, today = nodes_file(tmp_path), 5 * (0.192 * 730 + 1.6) + 73 + 24
    for options in {}, {"spot": True}, {"hpa": "max", "disk": "200Gi", "max_pods": 20}:
        found = plan(*objects, current=current, type="m5.xlarge", **options)
        assert found.current_usd_per_month == pytest.approx(today)
        assert found.saving_usd_per_month == pytest.approx(today - found.usd_per_month)
    at_least = plan(*objects, current=current, type="m5.large")
    at_most = plan(*objects, current=current, type="m5.large", hpa="max")
    assert "at its minimum" in at_least.against_today
    assert "at its minimum" not in at_most.against_today
    committed = plan(*objects, current=current, pricing="3yr", **GKE)
    assert committed.current_usd_per_month == pytest.approx(today)


def test_a_saving_allows_for_the_discount_for_sustained_use(tmp_path):
    """Google lists n2-standard-4 at $141.79 a month, and $113.46 with sustained use."""
    current = nodes_file(tmp_path, "v1.99.0-gke.1", "n2-standard-4", "us-east1")
    for pricing, discounted in ("3yr", 0), ("on-demand", 3):
        found = plan(WEB, current=current, pricing=pricing, **GKE)
        assert found.pools[0].nodes == 3
        at_list_prices = found.current_usd_per_month - found.usd_per_month
        lost = (5 - discounted) * (141.79 - 113.46)
        assert found.saving_usd_per_month == pytest.approx(at_list_prices - lost, abs=0.05)


def test_extended_support_and_pods_that_request_nothing(tmp_path):
    current = nodes_file(tmp_path, "v1.29.3-eks-ae9a62a")
    idle = deployment("idle", 40, {"containers": [container()]})
    found = catalog.plan(manifests=[idle], current=current, **M5)
    assert found.today.control_plane_usd_per_month == pytest.approx(438)
    assert found[0].saving_usd_per_month is None
    assert "request nothing" in found[0].against_today
    sized = plan(idle, current=current, default_requests="100m,128Mi", **M5)
    assert sized.saving_usd_per_month > 365


def test_volumes_that_one_side_cannot_price_are_on_neither(tmp_path):
    parameters = {"type": "io9"}
    odd = thing("StorageClass", "odd", provisioner="ebs.csi.aws.com", parameters=parameters)
    objects = stateful("100Gi", "odd", name="a"), stateful("100Gi", name="b"), odd
    found = plan(*objects, current=nodes_file(tmp_path), **M5)
    before, after = 5 * (0.192 * 730 + 1.6), found.pools[0].pool_usd_per_month
    assert found.saving_usd_per_month == pytest.approx(before - after)
    assert "without volumes on either side" in found.against_today


def test_a_commitment_is_a_step_in_plans_and_in_emitted_files():
    found = plan(WEB, pricing="committed_use:3", **GKE)
    nodes = found.pools[0].nodes
    (step,) = found.steps
    assert f"{4 * nodes} vCPUs, {16 * nodes} GiB of memory of n2 in us-east1" in step
    assert f"for 3 years. Until then, the machines cost ${0.194236 * 730 * nodes:,.2f}" in step
    for call in catalog.plan, catalog.fit:
        answer = call(manifests=[WEB], pricing="flexible_commitment:1", emit="gcloud", **GKE)
        assert re.search(r"# Step 1: Buy .*: \$0\.\d+ an hour, for 1 year", answer.emitted)
        assert f"release {answer.release}" in answer.emitted


def test_pools_grow_to_the_autoscalers_maximum():
    """An m5.large holds three of these pods. One node is spare, and one more is for an upgrade."""
    objects = [WEB, autoscaler("web", 3, 30)]
    found = plan(*objects, zones=1, **M5)
    assert (found.pools[0].nodes, found.pools[0].max_nodes) == (2, 12)
    assert found.hpa_max_usd_per_month == pytest.approx(11 * (0.096 * 730 + 1.6) + 73)
    assert [(each.quota, each.vcpus) for each in found.quotas] == [("L-1216C47A", 24)]
    assert plan(*objects, zones=1, placement=True, **M5).pools[0].max_nodes == 12
    assert plan(*objects, zones=1, hpa="max", **M5).pools[0].max_nodes == 12
    assert "--nodes-max 11" in catalog.fit(manifests=objects, emit="eksctl", **M5).emitted


def test_each_pool_grows_for_its_own_pods():
    db = deployment(
        "db",
        2,
        spec(
            "1", "12Gi", nodeSelector={"pool": "db"}, tolerations=[{"key": "pool", "value": "db"}]
        ),
    )
    objects = WEB, db, autoscaler("db", 2, 8)
    pools = plan(*objects, type="m5.large,m5.xlarge", survive="none", zones=1).pools
    growth = {pool.name: pool.max_nodes - pool.nodes for pool in pools}
    assert growth.pop("db") == 7 and set(growth.values()) == {1}


@pytest.mark.parametrize(
    "types", ["m5.large,m5.xlarge,m6a.xlarge", "Standard_D4s_v5", "n2-standard-4"]
)
def test_pods_that_spread_over_zones_can_grow_in_each(types):
    web = deployment("web", 3, spec("1", "1Gi", topologySpreadConstraints=[spread("web")]))
    cluster = plan(web, autoscaler("web", 3, 30), type=types, survive="none").cluster
    for zone in cluster.zones:
        pools = [pool for pool in cluster.pools if zone in pool.nodes_by_zone]
        in_zone = ((p, -(-p.peak_nodes // len(p.nodes_by_zone))) for p in pools)
        assert sum(nodes * (p.template.available.cpu // 1000) for p, nodes in in_zone) >= 10


def test_a_pool_in_too_few_zones_does_not_take_all_the_growth():
    (now,), (peak,) = (
        read(deployment("web", n, spec(topologySpreadConstraints=[spread("web")]))) for n in (3, 30)
    )

    def cluster(workload, **pools):
        made = (
            Pool(
                NodeTemplate(offer(instance_type=name, usd_per_hour=1), None, 20),
                zones,
                name,
                (workload,),
            )
            for name, zones in pools.items()
        )
        return ClusterPlan("aws", "r", "p", ("a", "b", "c"), tuple(made), Survive.none, ())

    def search(pods, types):
        large = "large" in types
        return cluster(
            peak, **{"large" if large else "small": dict.fromkeys("abc", 3 if large else 6)}
        )

    found = grown(cluster(now, large={"a": 1, "b": 1}, small={"c": 1}), [peak], search)
    assert [pool.peak_nodes for pool in found.pools] == [2 * 3, 6]


@pytest.mark.parametrize(
    ("fields", "known", "needed"),
    [
        ({"is_spot": True}, TypeQuotas("L-1216C47A", "L-34B43A08"), [("L-34B43A08", 12, None)]),
        ({"gpus": 1}, TypeQuotas("L-DB2E81BA"), [("L-DB2E81BA", 12, None)]),
        (
            {"cloud": "gcp", "gpus": 2},
            TypeQuotas(gpu_quota="NVIDIA_A100_GPUS"),
            [("NVIDIA_A100_GPUS", None, 6)],
        ),
        (
            {"cloud": "gcp", "gpus": 1, "instance_type": "n1-standard-4+1xt4"},
            TypeQuotas("CPUS", gpu_quota="NVIDIA_T4_GPUS"),
            [("CPUS", 12, None), ("NVIDIA_T4_GPUS", None, 3)],
        ),
        (
            {"cloud": "azure", "family": "Esv5"},
            TypeQuotas(parent_vcpus=16),
            [("the Esv5 series", 48, None)],
        ),
    ],
)
def test_the_quotas_of_two_nodes_and_one_for_an_upgrade(fields, known, needed):
    pool = Pool(NodeTemplate(offer(**fields), None, 20), {None: 2})
    found = quotas([pool], SimpleNamespace(quotas=lambda _: known))
    assert [(each.quota, each.vcpus, each.gpus) for each in found] == needed


def test_addresses_in_each_cloud():
    def taken(*objects, **options):
        found = plan(*objects, **options).addresses
        return [(each.range, each.addresses, each.smallest_prefix) for each in found]

    # Nodes of 2, 1 and 1 in the zones, two more in each for an upgrade, and 20 addresses a node.
    assert sorted(taken(WEB, **M5)) == [("subnet", 60, 25), ("subnet", 60, 25), ("subnet", 80, 25)]
    assert taken(WEB, zones=1, cni="warm_ip_target=2", **M5) == [("subnet", 6 * 6, 26)]
    assert taken(WEB, **GKE) == [("subnet", 4, 29), ("pod_range", 1024, 22)]
    assert taken(WEB, profile="aks-node-subnet", min_nodes=50, **AKS) == [("subnet", 1581, 21)]


def test_a_plan_that_would_not_fit_is_not_offered():
    assert plan(WEB, subnet="10.0.0.0/24, 10.0.1.0/25", **M5).pools[0].nodes == 4
    with pytest.raises(catalog.CatalogError, match="No plan") as refused:
        plan(WEB, subnet="/26", **M5)
    assert "80 addresses" in refused.value.notes[-1].text
    many = deployment("many", 40, spec("1", "3Gi"))
    found = plan(many, cloud="gcp", zones=1, survive="node", pod_range=21)
    assert sum(pool.max_nodes for pool in found.pools) <= 8


@pytest.mark.parametrize(
    "options",
    [{"subnet": "/33"}, {"subnet": "big"}, {"pod_range": "fd00::/8"}, {"cni": "WARM_IP_TARGET=x"}],
)
def test_a_range_or_setting_that_is_none(options):
    with pytest.raises(catalog.InputError, match=f"`{next(iter(options))}=`"):
        plan(WEB, **options)


def test_a_setting_that_the_platform_refuses():
    with pytest.raises(catalog.InputError, match="AKS takes 10 to 250, not 300"):
        plan(WEB, max_pods=300, **AKS)
    found = catalog.plan(manifests=[WEB], max_pods=300, type="n2-standard-4,Standard_D4s_v5")
    assert [each.cloud for each in found] == ["gcp"]
    assert any("AKS takes" in note.text for note in found.notes)


def test_the_page_has_it_all_and_names_stay_text():
    name = "<img src=x>|[a](http://b)*@c"
    page = printed(
        "--type", "m5.large", "--format", "markdown", objects=[stateful("1Ti", name=name)]
    )
    for heading in "Steps", "Volumes", "Addresses", "Quotas":
        assert f"\n### {heading}" in page
    assert "| 3 | gp3 | 1,024 | 245.76 |" in page and "L-1216C47A" in page
    assert not re.search(r"(?<!\\)[<\[*]|://|@c|x\\>\|", page)


@pytest.mark.standins
def test_six_tib_of_gp3(cases):
    (found,) = catalog.plan(files="volumes-unpriced.yaml", cloud="aws")
    assert found.volumes_usd_per_month == pytest.approx(491.52)


@pytest.mark.standins
def test_an_irish_cluster_is_compared_in_europe(cases):
    found = catalog.plan(files="today-pods.json", current="today-nodes.json", pricing="3yr")
    assert {each.region for each in found} == {"eu-west-1", "europe-west2", "northeurope"}
    # It runs 1.30, so extended support comes on top of the $2,000.
    assert round(found[0].current_usd_per_month) == 2000 + 365
    assert found.today.control_plane_usd_per_month == pytest.approx(438)


@pytest.mark.standins
def test_spot_is_priced_in_the_pools_own_zones(cases):
    (found,) = catalog.plan(files="today-pods.json", spot=True, region="eu-west-1")
    query = """select instance_type, zone, usd_per_hour::double from spot_prices
        where region = 'eu-west-1' and os = 'linux'"""
    with catalog.connect() as connection:
        listed = {(name, zone): usd for name, zone, usd in connection.sql(query).fetchall()}
    for pool in found.pools:
        for each in pool.spot_types:
            hourly = sum(listed[each.instance_type, z] * n for z, n in pool.nodes_by_zone.items())
            assert each.usd_per_month == pytest.approx(hourly * 730 / pool.nodes)
            assert each.usd_per_month < 2 * pool.spot_types[0].usd_per_month
    machines = sum(pool.spot_types[0].usd_per_month * pool.nodes for pool in found.pools)
    assert found.compute_usd_per_month == pytest.approx(machines)


@pytest.mark.standins
def test_fit_prices_spot_in_the_zones_that_you_or_the_pods_choose(cases):
    asked = {"type": "m5.xlarge", "spot": True, "region": "eu-west-1"}
    query = """select zone, usd_per_hour from spot_prices where region = 'eu-west-1'
        and os = 'linux' and instance_type = 'm5.xlarge' order by usd_per_hour"""
    with catalog.connect() as connection:
        (_, least), (second, middle), (third, most) = connection.sql(query).fetchall()
        in_sql = connection.sql(f"""
            select usd_per_hour::double from fit(500, 512, spot := true, zone := '{third}')
            where instance_type = 'm5.xlarge'""").fetchall()
    assert least < middle < most
    assert in_sql == [(most,)]
    assert catalog.fit(cpu=1, **asked)[0].usd_per_hour == least
    (named,) = catalog.fit(cpu=1, zone=[second, third], **asked)
    assert named.usd_per_month == pytest.approx((middle + most) * 730)
    pinned = deployment("web", 1, spec("1", nodeSelector={"topology.k8s.aws/zone-id": third}))
    assert catalog.fit(manifests=[pinned], **asked)[0].usd_per_hour == most


@pytest.mark.standins
def test_an_emitted_pool_holds_the_autoscalers_maximum(cases):
    found = catalog.plan(files="hpa-fixed-pool.yaml", emit="eksctl")
    groups = yaml.safe_load(found.emitted)["managedNodeGroups"]
    pools = found[0].cluster.pools
    assert [group["maxSize"] for group in groups] == [pool.max_nodes for pool in pools]
    assert sum((p.max_nodes - 1) * (p.template.available.cpu // 1000) for p in pools) >= 30
