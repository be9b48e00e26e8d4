"""The type view, and what it shares with the catalogue view, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from catalog.web.server import Site
from tests.consumers.browser import alter
from tests.consumers.browsing import follow, lines, listed, number, settled, visit
from tests.consumers.small_releases import running
from tests.support import invoke

pytestmark = [pytest.mark.tools, pytest.mark.slow]

M5 = "cloud=aws&type=m5.large"
PREPAID = "reserved_standard:3:all_upfront"
VIEWS = {"catalogue": "search=m5.large", "type": M5}
TYPES = [
    ("aws", "m5.large", "eks-karpenter"),
    ("gcp", "n2-standard-4", "gke-137-cos"),
    ("azure", "Standard_D4s_v5", "aks-overlay"),
]


def figures(cells):
    return [number(cell) for cell in cells]


def rounded(values, digits):
    """Equal to those values as they read with so many decimals."""
    return pytest.approx(list(values), abs=0.5001 * 10**-digits)


def change_m5(folder, change):
    """`change` gets the types file and m5.large's entry in it."""
    hardware = json.loads((folder / "aws/hardware.json").read_text())
    path = hardware["type_paths"][hardware["columns"]["instance_type"].index("m5.large")]

    def in_file(file):
        change(file, next(each for each in file["types"] if each["instance_type"] == "m5.large"))

    alter(folder / path, in_file)


@pytest.mark.parametrize(("cloud", "name", "profile"), TYPES)
def test_the_figures_equal_show_and_sql(page, release, monkeypatch, cloud, name, profile):
    monkeypatch.setenv("CATALOG_RELEASES", str(release.releases.store.local))
    options = ("--profile", profile, "--release", release.version, "--format", "json")
    node = json.loads(invoke("show", name, *options)[1])
    with running(Site(release.releases.store, 0)) as url:
        visit(page, url, "type", f"cloud={cloud}&type={name}&profile={profile}")

    terms = lines(page, "#allocatable", "term")
    for term, prefix in (("kubelet", "kube_reserved"), ("allocatable", "allocatable")):
        cpu, memory = node[f"{prefix}_cpu_millicores"], node[f"{prefix}_memory_kib"] / 1024
        disk = node[f"{prefix}_ephemeral_bytes"] / 2**30 or None
        assert figures(terms[term][:2]) == rounded([cpu, memory], 0)
        assert figures(terms[term][2:]) == rounded([disk], 2)
    low = node["allocatable_memory_low_kib"] / 1024
    assert figures(terms.pop("low")) == rounded([None, low, None], 0)
    assert figures(terms.pop("capacity")[1:2]) == rounded([node["capacity_memory_kib"] / 1024], 0)
    advertised, *parts = ([number(cell) or 0 for cell in row] for row in terms.values())
    assert advertised == pytest.approx([sum(each) for each in zip(*parts, strict=True)], abs=2)

    def asked(query):
        with release.connect() as connection:
            return {key: rest for key, *rest in connection.execute(query, [name]).fetchall()}

    def same(found, expected, digits):
        assert {key: figures(cells) for key, cells in found.items()} == {
            key: rounded(values, digits) for key, values in expected.items()
        }

    profiles = """
        select profile, allocatable_cpu_millicores, allocatable_memory_kib / 1048576,
            allocatable_memory_low_kib / 1048576, max_pods
        from nodes where instance_type = ?"""
    same(lines(page, "#profiles", "profile"), asked(profiles), 2)
    regions = """
        select region, on_demand_usd_per_hour::double, spot_usd_per_hour::double,
            one.effective_usd_per_hour, three.effective_usd_per_hour
        from prices
        left join rates_for('1yr') as one using (cloud, instance_type, region)
        left join rates_for('3yr') as three using (cloud, instance_type, region)
        where instance_type = ?"""
    same(lines(page, "#regions", "region"), asked(regions), 4)
    plans = """
        select
            concat_ws(':', replace(plan, 'on_demand', 'on-demand'), term_years,
                nullif(payment, 'no_upfront')),
            min(effective_usd_per_hour) filter (os = 'linux'),
            min(effective_usd_per_hour) filter (os = 'windows')
        from rates where instance_type = ? and region = fit_default_region(cloud) group by 1"""
    hours = {key: cells[::4] for key, cells in lines(page, "#plans", "pricing").items()}
    same(hours, asked(plans), 4)


def test_a_release_without_history_files_has_its_sampled_days_drawn(page, sample_site, mirror):
    url, folder = mirror
    visit(page, sample_site, "type", M5)
    expect(page.locator("#history")).to_contain_text("There is none yet")

    def past(file, entry):
        file["days"] = ["2026-01-01", "2026-01-29", "2026-02-05"]
        spot = {"on_demand_usd_per_hour": None, "spot_usd_per_hour": [0.05, None, 0.025]}
        entry["history"] = [{"region": "us-east-1", **spot}]
        entry.pop("history_paths", None)

    change_m5(folder, past)
    assert (
        lines(visit(page, url, "type", M5), "#history", "day").items()
        >= {
            "2026-01-01": ["$0.096", "$0.05"],
            "2026-01-29": ["$0.096", "no price"],
            "2026-02-05": ["$0.096", "$0.025"],
        }.items()
    )
    line = page.locator("[data-series=spot] path")
    assert line.get_attribute("d").count("M") == 2
    top = page.locator(".chart").get_by_text("$0.10").bounding_box()["y"]
    nought = page.locator(".chart").get_by_text("$0.00").bounding_box()["y"]
    assert line.evaluate("it => it.getBBox().height") / (nought - top) == pytest.approx(
        0.25, abs=0.01
    )
    page.locator(".chart svg").hover(position={"x": 56, "y": 100})
    expect(page.locator("#history .legend")).to_contain_text(
        "1 Jan 2026, us-east-1On demand $0.096Spot $0.05"
    )


def test_the_pods_left_in_the_calculator_are_tried_on_the_type(page, sample_site):
    """An m5.large has 1,780m for pods, after the 150m of EKS's DaemonSets."""
    for pod, said in {"2,1Gi,3": "220m of CPU short of one pod", "500m,1Gi": "holds 3 of"}.items():
        page.goto(f"{sample_site}/#pod={pod}")
        expect(page.locator("#chosen h2")).to_be_visible()
        expect(visit(page, sample_site, "type", M5).locator("#your-pods")).to_contain_text(said)


@pytest.mark.standins
def test_the_regions_sort_and_show_the_cheapest_spot_price(page, full, full_site):
    query = """
        select region from prices where instance_type = 'm5.large'
        order by spot_usd_per_hour, on_demand_usd_per_hour, region limit 1"""
    [(cheapest,)] = full.connect().execute(query).fetchall()
    visit(page, full_site, "type", M5)
    expect(page.locator("#best-spot")).to_contain_text(f"in {cheapest}.")
    expect(page.locator(f'#regions [data-region="{cheapest}"]')).to_be_visible()
    for is_reversed in (False, True):
        page.locator("#regions").get_by_role("button", name="Spot").click()
        spot = [number(cells[1]) for cells in lines(page, "#regions", "region").values()]
        priced = sorted(filter(None, spot), reverse=is_reversed)
        assert spot == [*priced, *[None] * spot.count(None)]
    assert page.url.endswith("&sort=-spot")


@pytest.mark.standins
def test_a_region_and_a_platforms_fee_follow_the_choice(page, full, full_site):
    visit(page, full_site, "type", M5)
    held = []
    page.route("**/rates/eu-west-1.linux.json", lambda route: held.append(route))
    page.select_option("#region", "eu-west-1")
    expect(page.locator("#summary")).to_contain_text("$0.107")
    expect(page.locator("#plans")).to_have_text("Loading…")
    page.select_option("#profile", "eks-auto")
    expect(page.locator("#allocatable")).to_contain_text("adds $0.0128 an hour in eu-west-1")
    held.pop().continue_()
    assert lines(settled(page), "#plans", "pricing")["on-demand"][:2] == ["$0.1070", "$78.11"]
    assert page.url.endswith(f"#{M5}&region=eu-west-1&profile=eks-auto")


def test_sums_up_front_and_windows_prices_equal_sql(page, sample, sample_site):
    query = """
        select effective_usd_per_hour, upfront_usd from rates
        where instance_type = 'm5.large' and os = ? and is_priced_as(rates, ?)"""
    [(_, upfront)] = sample.connect().execute(query, ["linux", PREPAID]).fetchall()
    plans = lines(visit(page, sample_site, "type", M5), "#plans", "pricing")
    assert number(plans[PREPAID][3]) == upfront > 900

    name = "n2-standard-4"
    [(hourly, _)] = (
        sample.connect()
        .execute(query.replace("m5.large", name), ["windows", "on-demand"])
        .fetchall()
    )
    follow(page, f"type={name}").select_option("#os", "windows")
    expect(settled(page).locator("#summary")).to_contain_text(f"with Windows, ${730 * hourly:.2f}")
    found = (
        lines(page, "#plans", "pricing")["on-demand"],
        lines(page, "#regions", "region")["us-east1"],
    )
    assert [number(cells[0]) for cells in found] == rounded([hourly] * 2, 4)


def test_a_custom_type_equals_show(page, sample, sample_site, monkeypatch):
    monkeypatch.setenv("CATALOG_RELEASES", str(sample.releases.store.local))
    visit(page, sample_site, "type", "type=n2-standard-4")
    page.get_by_label("vCPUs").fill("5")
    page.get_by_role("button", name="Show it").click()
    expect(page.locator("#custom")).to_contain_text("2 to 32 in steps of 2")
    page.get_by_label("vCPUs").fill("6")
    page.get_by_label("Memory, GiB").fill("32")
    page.get_by_role("button", name="Show it").click()
    name = "n2-custom-6-32768"
    expect(page.locator("h1")).to_have_text(name)
    options = ("--release", sample.version, "--pricing", "committed_use:1", "--format", "json")
    node = json.loads(invoke("show", name, *options)[1])
    expected = [node["allocatable_cpu_millicores"], node["allocatable_memory_kib"] / 1024]
    terms = lines(settled(page), "#allocatable", "term")
    assert figures(terms["allocatable"][:2]) == rounded(expected, 0)
    hourly = number(lines(page, "#plans", "pricing")["committed_use:1"][0])
    assert [hourly] == rounded([node["prices"][0]["usd_per_hour"]], 4)
    follow(page, "type=n2-custom-2-32768")
    expect(page.locator("#notices")).to_contain_text(
        "at most 16,384 MiB, or more if it ends in -ext"
    )


def test_the_alternatives_are_the_commands(page, sample, sample_site, monkeypatch):
    monkeypatch.setenv("CATALOG_RELEASES", str(sample.releases.store.local))
    options = ("--region", "us-east-1", "--release", sample.version, "--format", "json")
    cheaper = [
        row
        for row in json.loads(invoke("alternatives", "m5.xlarge", *options)[1])
        if row["to_instance_type"]
    ]
    shown = lines(visit(page, sample_site, "type", "type=m5.xlarge"), "#alternatives", "change")
    assert len(cheaper) >= 3
    assert {change: [number(cells[0])] for change, cells in shown.items()} == {
        row["change"]: rounded([row["to_usd_per_month"]], 2) for row in cheaper
    }
    page.locator("#alternatives a").first.click()
    expect(page.locator("h1 span").first).to_have_text(cheaper[0]["to_instance_type"])


def test_a_card_that_loads_or_fails_has_no_old_figures(page, sample_site):
    visit(page, sample_site, "type", M5)
    held = []
    page.route("**/nodes/kubeadm.json", lambda route: held.append(route))
    page.select_option("#profile", "kubeadm")
    expect(page.locator("#allocatable")).to_have_text("Loading…")
    page.select_option("#profile", "eks-al2023")
    expect(page.locator("#allocatable")).to_contain_text("1,930m")
    page.select_option("#profile", "kubeadm")
    held.pop().fulfill(status=404)
    expect(page.locator("#allocatable")).to_contain_text("HTTP 404")
    page.unroute("**/nodes/kubeadm.json")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("[data-term=allocatable]")).to_contain_text("2,000m")


def test_another_type_that_cannot_be_read_hides_the_one_before(page, sample_site):
    visit(page, sample_site, "type", M5)
    page.route("**/gcp/types/*", lambda route: route.fulfill(body='{"format":'))
    page.evaluate("location.hash = 'cloud=gcp&type=n2-standard-4'")
    expect(page.locator("#notices")).to_contain_text("not whole JSON")
    expect(page.locator("main")).to_be_hidden()
    page.unroute("**/gcp/types/*")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("h1")).to_have_text("n2-standard-4")


def test_links_as_people_type_them(page, sample_site):
    expect(visit(page, sample_site, "type", "type=M5.LARGE").locator("h1")).to_have_text("m5.large")
    expect(follow(page, "type=D4s v5").locator("h1")).to_have_text("Standard_D4s_v5")
    follow(page, f"{M5}&region=mars-1&profile=gke-136&x=1")
    expect(page.locator("#notices p")).to_contain_text(["“mars-1”", "“gke-136”", "“x”"])
    for fragment, answer in {
        "": "names no type",
        "cloud=oci&type=x": "has no types of “oci”",
        "cloud=gcp&type=m5.large": "has no type “m5.large”",
        "type=m5.l": "has no type “m5.l”. m5.large",
    }.items():
        follow(page, fragment)
        expect(page.locator("#notices")).to_contain_text(answer)
        expect(page.locator("main")).to_be_hidden()


def test_unknown_and_unpriced_say_so(page, mirror):
    url, folder = mirror

    def unknown(file):
        at = file["columns"]["instance_type"].index("m5.large")
        file["columns"]["architecture"][at] = None
        file["columns"]["unknown_reason"][at] = "public sources do not say"

    def lacking(file, entry):
        entry["prices"]["on_demand_usd_per_hour"] = [None]
        entry["unpriced"] = [{"region": "us-east-1", "unpriced_reason": "billed by host"}]
        for values in entry["nodes"].values():
            values[file["profiles"].index("eks-al2023-managed")] = None

    alter(folder / "aws/hardware.json", unknown)
    alter(folder / "index.json", lambda index: index["clouds"][0].update(profiles=[]))
    change_m5(folder, lacking)
    visit(page, url, "type", M5)
    for box in ("#hardware", "#allocatable"):
        expect(page.locator(box)).to_contain_text("Public sources do not say.")
    assert lines(page, "#profiles", "profile")["eks-al2023-managed"] == ["unknown"] * 4
    expect(page.locator("#summary")).to_contain_text("No price on demand")
    expect(page.locator("#plans")).to_contain_text("Billed by host.")

    change_m5(folder, lambda _, entry: entry.update(prices=None))
    expect(visit(page, url, "type", M5).locator("#plans")).to_contain_text("No region")


def test_the_views_lead_to_each_other_within_one_release(page, sample, mirror):
    visit(page, mirror[0], "catalogue", f"search=m5.large&release={sample.version}")
    page.get_by_role("link", name="m5.large").click()
    page.get_by_role("link", name="The m5 series").click()
    page.wait_for_url("**/catalogue.html#*")
    assert {name.split(".")[0] for name in listed(settled(page))} == {"aws,m5"}
    page.go_back()
    page.get_by_role("link", name="Fit pods on it").click()
    expect(page.locator("#chosen h2")).to_contain_text("m5.large")
    assert f"release={sample.version}" in page.url


@pytest.mark.parametrize("view", VIEWS)
def test_a_pruned_release_offers_the_latest(page, sample_site, view):
    visit(page, sample_site, view, f"{VIEWS[view]}&release=2020.01.01.1")
    expect(page.locator("main")).to_be_hidden()
    page.get_by_role("link", name="Open this in the latest release").click()
    expect(page.locator("main")).to_contain_text("$70.08")


def test_an_older_release_gets_one_line(page, mirror):
    url, folder = mirror

    def without_types_files():
        for path in folder.glob("[!s]*/hardware.json"):
            alter(path, lambda file: file.pop("type_paths"))

    def without_hardware_files():
        alter(folder / "index.json", lambda i: [each.pop("hardware_path") for each in i["clouds"]])

    for make_older in (without_types_files, without_hardware_files):
        make_older()
        for view, fragment in VIEWS.items():
            visit(page, url, view, fragment)
            expect(page.get_by_text("was built before this view")).to_have_count(1)
            assert "$" not in page.inner_text("body").replace("An hour, $", "")


def test_nothing_is_wider_than_a_phone(page, sample_site):
    name = "Standard_NC24ads_A100_v4"
    compare = f"compare=azure,{name}&compare=aws,m5.large"
    views = [("type", f"type={name}"), ("catalogue", compare)]
    for view in [*views, ("catalogue", f"{compare}&view=compare")]:
        visit(page, sample_site, *view)
        for width in (1000, 320):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, view
