"""The page as a person uses it, from a plain static host."""

import json
import re
import shlex
from urllib.parse import quote

import pytest
import requests
from playwright.sync_api import expect

from tests.consumers.browser import alter, column, names, settled, visit
from tests.support import invoke

pytestmark = [pytest.mark.tools, pytest.mark.slow]

MARKUP = '<img src=x onerror="document.title=1">&"\',#%'
M5 = "pod=100m,256Mi,,200m,512Mi&cloud=aws&type=aws,m5.large"


def amounts(texts):
    return [float(re.sub(r"[^\d.]", "", text) or 0) for text in texts]


def test_a_first_answer_takes_five_requests_and_none_to_a_third_party(page, mirror):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    visit(page, mirror[0], "cloud=gcp")
    assert len(names(page)) == 15
    assert all(url.startswith(f"{mirror[0]}/") for url in asked)
    assert len([url for url in asked if "/v1/" in url]) == 5


def test_a_worked_example(page, sample_site):
    """m5.large: 1930m less 150m of DaemonSets holds 17 pods of 100m, at $0.096 an hour."""
    visit(page, sample_site, M5)
    stats = page.locator(".stats b").all_text_contents()
    assert stats == ["$4.12", "$70.08", "1", "CPU"]
    ledger = {
        row.get_attribute("data-term"): amounts(row.locator("td").all_text_contents())
        for row in page.locator(".ledger tbody tr").all()
    }
    assert ledger.pop("advertised") == [2000, 8192]
    assert ledger.pop("capacity") == [2000, 8192 - ledger["kernel"][1]]
    assert ledger.pop("allocatable")[0] == 1930
    assert (ledger["kubelet"], ledger["pods"]) == ([70, 574], [1700, 17 * 256])
    assert [sum(part) for part in zip(*ledger.values(), strict=True)] == [2000, 8192]
    split = amounts(page.locator("#split .legend b").all_text_contents())
    assert split[0] == pytest.approx(70.08 * (1700 / 2000 + 17 * 256 / 8192) / 2, abs=0.01)
    assert sum(split) == pytest.approx(70.08)
    bar = page.get_by_role("img", name="CPU:")
    width = bar.locator('[data-part="pods"]').bounding_box()["width"]
    assert width / bar.bounding_box()["width"] == pytest.approx(0.85, abs=0.02)
    expect(page.locator('[data-term="kernel"]')).to_contain_text("≈")
    expect(page.locator('[data-term="allocatable"]')).to_contain_text("low estimate")
    link = page.get_by_role("link", name="Hardware and prices")
    place = "region=us-east-1&profile=eks-al2023-managed"
    expect(link).to_have_attribute("href", f"type.html#cloud=aws&type=m5.large&{place}")


def test_the_table_shows_the_figures_of_the_answer(page, sample, sample_site, js):
    link = "pod=250m,512Mi,40,1,1Gi&pod=2,3Gi,6&cloud=aws,us-east-1,eks-auto&cloud=gcp,us-east1,k3s"
    ranked = js("answer", sample.releases.store.local, link)["ranked"][:15]
    assert names(visit(page, sample_site, link)) == [row["instance_type"] for row in ranked]
    shares = (f"{r}_{of}" for r in ("cpu", "memory") for of in ("efficiency", "overcommitment"))
    for key, name, scale, rounding in [
        ("pod_cost", "usd_per_pod_month", 1, 0.005),
        ("cost", "usd_per_month", 1, 0.005),
        ("nodes", "nodes", 1, 0),
        *((name, name, 100, 0.5) for name in shares),
    ]:
        figures = [row[name] * scale for row in ranked]
        assert amounts(column(page, key)) == pytest.approx(figures, abs=rounding + 1e-6)
    assert column(page, "binds")[0].lower() == ranked[0]["limited_by"]


def test_the_order_by_cpu_work_and_the_least_score_are_fits(page, sample, sample_site, monkeypatch):
    monkeypatch.setenv("CATALOG_RELEASES", str(sample.releases.store.local))
    visit(page, sample_site, "pod=500m,1Gi,20").get_by_text("More options").click()
    page.get_by_label("Least CPU score").fill("0,95")
    page.get_by_role("button", name="Price, CPU work").click()
    page.get_by_text("The same rows").click()
    command = page.locator('[data-command="fit"] pre')
    expect(command).to_contain_text("--min-cpu-score 0.95 --sort cpu-work")
    rows = json.loads(invoke(*shlex.split(command.inner_text())[1:], "--format=json")[1])[:15]
    prices = [row["usd_per_cpu_work_hour"] for row in rows]
    assert amounts(column(page, "cpu_work"))[:15] == pytest.approx(prices, abs=5.1e-5)
    assert min(amounts(column(page, "cpu_score"))) >= 0.95


def test_what_is_typed_comes_back_from_the_link(page, sample_site):
    visit(page, sample_site)
    page.get_by_label("CPU request").fill("750m")
    page.get_by_role("button", name="Another kind of pod").click()
    page.get_by_role("button", name="A DaemonSet of yours").click()
    page.get_by_role("button", name="A machine with its price").click()
    page.get_by_label("Name").fill("rack, top & left")
    page.get_by_role("checkbox", name="Azure").uncheck()
    page.get_by_label("AWS profile").select_option("eks-bottlerocket")
    page.get_by_label("kube-proxy").uncheck()
    page.get_by_label("Pricing plan").select_option("3yr")
    page.get_by_label("Spread over").select_option("3")
    page.get_by_label("Keep spare").select_option("zone")
    page.get_by_text("More options").click()
    page.get_by_label("Rank burstable").check()
    settled(page).get_by_role("button", name="Nodes", exact=True).click()
    page.locator("#ranking tbody button").nth(3).click()
    fields = "[...document.forms[0].elements].map((field) => [field.value, field.checked])"
    before = page.locator("#results").inner_text(), page.evaluate(fields)
    assert "rack, top & left" in before[0]
    assert "Azure" not in before[0]
    page.reload()
    assert (settled(page).locator("#results").inner_text(), page.evaluate(fields)) == before


def test_sorting_and_searching(page, sample_site):
    visit(page, sample_site)
    costs = amounts(column(page, "pod_cost"))
    assert costs == sorted(costs)
    for is_reversed in (False, True):
        page.get_by_role("button", name="vCPUs, Size").click()
        sizes = amounts(column(page, "vcpus"))
        assert sizes == sorted(sizes, reverse=is_reversed)
    assert sizes[0] > 4
    page.get_by_role("button", name="Show more").click()
    assert len(names(page)) > 15
    page.get_by_role("searchbox").fill("M5.LARGE aws")
    assert names(page) == ["m5.large"]
    page.get_by_role("searchbox").fill("no such type")
    expect(page.locator("#chosen")).to_have_text("No type matches the search.")


def test_a_type_that_is_not_ranked_is_found_with_its_reason(page, sample_site):
    visit(page, sample_site, "pod=100m,128Mi,5&search=t3.medium")
    expect(page.locator("#chosen")).to_contain_text("Not ranked: burstable")
    visit(page, sample_site, "pod=100m,128Mi,5&cloud=gcp")
    page.locator("#unranked").get_by_role("button", name="3 burstable").click()
    assert sorted(names(page)) == ["e2-medium", "e2-micro", "e2-small"]
    visit(page, sample_site, "pod=100m,15Gi,5&search=m5.large")
    expect(page.locator("#ranking .reason")).to_have_text("Insufficient memory")
    # Of the low estimate, pods get 6,868,677 KiB.
    expect(page.locator("#chosen")).to_contain_text("8,653 Mi of memory short of one pod")
    visit(page, sample_site, "pod=100m,100Ti,5")
    expect(page.locator("#chosen")).to_have_text("No ranked type holds these pods.")


def test_spot_never_falls_back_on_the_on_demand_price(page, mirror):
    url, folder = mirror

    def without_spot(file):
        file["columns"]["spot_usd_per_hour"] = [None for _ in file["columns"]["instance_type"]]

    alter(folder / "aws/prices/us-east-1.json", without_spot)
    visit(page, url, "cloud=aws").get_by_label("Pricing plan").select_option("spot")
    expect(page.locator("#chosen")).to_contain_text("have no price under this plan: spot")
    assert "prices=spot" in page.evaluate("location.hash")


@pytest.mark.parametrize(
    ("label", "text", "remark"),
    [
        ("Memory request", "512MB", "Write 512Mi"),
        ("CPU request", "250M", "million cores. Write 250m"),
        ("CPU limit", "1m", "below the request"),
        ("Count", "0", "no pods to place"),
        ("Count", "150001", "150,000"),
    ],
)
def test_a_wrong_value_is_marked_and_hides_the_figures(page, sample_site, label, text, remark):
    field = visit(page, sample_site, "pod=250m,1Gi,9,1").get_by_label(label)
    right = field.input_value()
    field.fill(text)
    expect(field).to_have_attribute("aria-invalid", "true")
    expect(field).to_have_accessible_description(re.compile(remark))
    assert "$" not in page.locator("#results").inner_text()
    field.fill(f" {right} ")
    expect(page.locator("#ranking")).to_be_visible()


def test_a_doubtful_value_is_used_with_a_warning(page, sample_site):
    visit(page, sample_site, "pod=100m,400m,3")
    expect(page.locator(".remark")).to_contain_text("Did you mean 400Mi?")
    assert names(page)


def test_a_damaged_link_still_opens(page, sample_site):
    for link in ("pod=%E0%A4", "&&=&pod", "sort=-__proto__&type=x", "machine=,,1", "pod=1&" * 999):
        expect(visit(page, sample_site, link).locator("#chosen")).not_to_be_empty()
    visit(page, sample_site, "cloud=aws,mars-1,EKS-AUTO")
    expect(page.locator("#notices")).to_contain_text("region “mars-1”")
    expect(page.locator("#chosen")).to_contain_text("us-east-1 · eks-auto")
    expect(page.locator("#chosen h2")).to_contain_text("unconfirmed")


def test_what_a_link_asks_in_vain_is_said(page, sample_site):
    link = "pods=1,1Gi&sort=price&include=old&platform=off&arch=arm64&arch=amd64&daemonset=1m,1Mi,3"
    said = visit(page, sample_site, f"{link}&type=aws,m0.huge").locator("body").inner_text()
    for words in (
        "“pods”",
        "“price”",
        "“old”",
        "“off”",
        "“arch” twice",
        "than 2 values",
        "m0.huge",
    ):
        assert words in said


def test_a_link_and_a_release_of_the_first_version_still_answer(page, mirror):
    """That release had no hardware files, zones, plans or fees."""
    url, folder = mirror

    def as_at_first(index):
        del index["pricings"], index["profiles_with_fees"]
        for cloud in index["clouds"]:
            (folder / cloud.pop("hardware_path")).unlink()
            for later in ("summary_path", "ages_path", "custom_path"):
                cloud.pop(later, None)

    alter(folder / "index.json", as_at_first)
    alter(folder / "aws/prices/us-east-1.json", lambda file: file.pop("zones"))
    (folder / "plans.json").unlink()
    rest = "machine=rack,8,32Gi,9,k3s,50&include=burstable&min_nodes=1&memory=best&sort=-nodes"
    visit(page, url, f"{M5}&{rest}&release={folder.parent.name}")
    assert page.locator(".stats b").all_text_contents() == ["$4.12", "$70.08", "1", "CPU"]
    expect(page.locator("#notices")).not_to_contain_text("link")
    assert page.locator('[name="prices"] option').all_text_contents() == ["On demand", "Spot"]


def test_a_commitment_with_zones_and_a_spare_zone(page, sample_site):
    """m5.large holds 17 such pods: 100 need 6 nodes, and 9 leave 6 when one of 3 zones is lost."""
    visit(page, sample_site, "pod=100m,256Mi,100&cloud=aws&type=aws,m5.large")
    page.get_by_label("Keep spare").select_option("node")
    assert page.locator(".stats b").all_text_contents()[1:3] == ["$490.56", "7"]
    page.get_by_label("Keep spare").select_option("zone")
    expect(page.locator("#chosen")).to_contain_text("choose 2 zones or more")
    page.get_by_label("Spread over").select_option("3")
    assert page.locator(".stats b").all_text_contents()[1:3] == ["$630.72", "9"]
    expect(page.locator("#chosen")).to_contain_text("use1-az1, use1-az2 and use1-az4")
    page.get_by_label("Pricing plan").select_option("reserved_standard:3:all_upfront")
    expect(page.locator(".where")).to_contain_text("3-year standard reservation, all up front")
    assert amounts(page.locator(".stats b").all_text_contents())[1] < 630.72 / 2


def test_what_a_release_from_public_sources_lacks_is_said(page, mirror):
    url, folder = mirror

    def forget_limit(file):
        at = file["columns"]["instance_type"].index("c5.large")
        for values in file["columns"].values():
            del values[at]

    alter(folder / "aws/prices/us-east-1.json", lambda file: file.update(zones=None))
    alter(folder / "aws/nodes/eks-al2023-managed.json", forget_limit)
    alter(folder / "index.json", lambda index: index["clouds"].pop())
    visit(page, url, "pod=100m,256Mi,100&cloud=aws&type=aws,m5.large&zones=3&survive=zone")
    expect(page.locator("#chosen")).to_contain_text("Zones are unknown for AWS us-east-1")
    expect(page.locator("#chosen")).not_to_contain_text("The zones are")
    expect(page.locator("#clouds")).to_contain_text("This release lacks GCP.")
    assert page.locator(".stats b").all_text_contents()[2] == "9"
    page.get_by_role("button", name="1 pod limit unknown").click()
    expect(page.locator("#ranking .reason")).to_contain_text("lacks its network interface limits")
    assert not re.search("NaN|null|undefined", page.locator("main").inner_text())

    visit(page, url, "cloud=azure&zones=3&survive=zone")
    expect(page.locator("#chosen")).to_contain_text("Azure eastus has no zones")
    assert not names(page)


def test_own_machines_get_new_names_and_may_have_gpus(page, sample_site):
    visit(
        page,
        sample_site,
        "pod=1,1Gi,4,,,1&cloud=&machine=server-1,8,32Gi,1&machine=server-2,8,32Gi,1",
    )
    page.get_by_role("button", name="Remove Machine 1").click()
    page.get_by_role("button", name="A machine with its price").click()
    assert [field.input_value() for field in page.get_by_label("Name").all()] == [
        "server-2",
        "server-1",
    ]
    page.locator('#machines [name="gpus"]').last.fill("2")
    expect(page.locator("#answer")).to_have_text("Cheapest: server-1 × 2, $730.00 a month")


def test_names_from_the_data_and_the_link_stay_text(page, mirror):
    url, folder = mirror
    for name in ("aws/nodes/eks-al2023-managed.json", "aws/prices/us-east-1.json"):
        text = (folder / name).read_text()
        (folder / name).write_text(text.replace('"m5.large"', json.dumps(MARKUP)))
    markup = quote(MARKUP, safe="")
    link = f"cloud=aws,{markup}&machine={markup},8,32Gi,0.1&search=img&type=aws,{markup}"
    visit(page, url, link)
    assert names(page) == [MARKUP, MARKUP]
    expect(page.locator("#chosen h2")).to_contain_text(MARKUP)
    expect(page.locator("#notices")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 1  # the logo


def test_the_release_is_named_and_its_downloads_work(page, sample, sample_site):
    visit(page, sample_site)
    expect(page.locator("#release")).to_have_text(re.compile(rf"Release {sample.version}, .+ old"))
    expect(page.locator("#notices")).to_contain_text("Sample data")
    assert page.locator("#ranking .tag", has_text="sample").count() == 15
    links = page.locator("#downloads a").evaluate_all("(links) => links.map((link) => link.href)")
    assert len(links) > 10
    assert {requests.head(link).status_code for link in links} == {200}
    with page.expect_download() as download:
        page.get_by_role("link", name="json/index.json").click()
    assert json.loads(download.value.path().read_bytes())["version"] == sample.version


def test_it_works_by_keyboard(page, sample_site):
    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    visit(page, sample_site)
    tab_to('[data-add="daemons"]')
    page.keyboard.press("Enter")
    page.keyboard.type("70m")
    assert "daemonset=70m,128Mi" in page.evaluate("location.hash")
    tab_to('[data-column="nodes"] button')
    page.keyboard.press("Space")
    expect(page.locator('th[data-column="nodes"]')).to_have_attribute("aria-sort", "ascending")
    tab_to("#ranking tbody tr:nth-child(4) button")
    page.keyboard.press("Enter")
    expect(page.locator("#chosen h2 span").first).to_have_text(names(page)[3])
    expect(page.locator("#ranking tbody button").nth(3)).to_be_focused()


@pytest.mark.parametrize("width", [320, 390, 768, 1024, 1440])
def test_nothing_spills_out_of_the_window(page, sample_site, width):
    page.set_viewport_size({"width": width, "height": 800})
    visit(page, sample_site, f"pod=1,1Gi,9&pod=1,2Gi,9&machine={'x' * 60},8,32Gi,0.01&arch=amd64")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    spilling = """[...document.querySelectorAll(".card")]
        .filter((card) => card.scrollWidth > card.clientWidth).map((card) => card.id)"""
    assert page.evaluate(spilling) == []
    region = page.get_by_label("GCP region")
    room = region.bounding_box()["width"]
    region.evaluate("""(select) => {
        select.replaceChildren(new Option("northamerica-northeast1"));
        Object.assign(select.style, { width: "auto", justifySelf: "start" });
    }""")
    assert region.bounding_box()["width"] <= room or width < 360


def test_a_phones_bar_is_whole_and_covers_nothing_at_320_pixels(page, sample_site):
    page.set_viewport_size({"width": 320, "height": 568})
    chosen = ("azure,Standard_NC24ads_A100_v4", "aws,t3.medium", f"own,{'x' * 60}")
    links = [f"pod=1,1Gi,9000&machine={'x' * 60},8,32Gi,9&type={each}" for each in chosen]
    for link in [*links, "pod=1,512MB"]:
        bar = visit(page, sample_site, link).locator("#answer")
        page.evaluate("scrollTo(0, 1e6)")
        box, footer = bar.bounding_box(), page.locator("footer").bounding_box()
        assert box["height"] < 60
        assert box["y"] >= footer["y"] + footer["height"]
        figures = bar.locator("b").evaluate("it => it.getBoundingClientRect().toJSON()")
        assert 0 <= figures["left"] <= figures["right"] <= 320


def test_a_minimum_of_nodes_is_not_called_the_fewest_possible(page, sample_site):
    link = "pod=100m,128Mi,2&pod=200m,128Mi,2&cloud=aws&type=aws,m5.large"
    expect(visit(page, sample_site, link).locator(".stats")).to_contain_text("fewest possible")
    stats = visit(page, sample_site, f"{link}&min_nodes=5").locator(".stats")
    expect(stats).to_contain_text("5 nodes (your minimum)")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_the_contrast_of_wcag_aa(page, sample_site, scheme):
    def luminance(colour):
        channels = [int(value) / 255 for value in re.findall(r"\d+", colour)[:3]]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    page.emulate_media(color_scheme=scheme)
    pairs = visit(page, sample_site).evaluate("""[...document.querySelectorAll("body *")]
        .filter((each) => [...each.childNodes].some((child) => child.data?.trim()))
        .map((each) => {
            const ground = (element) => getComputedStyle(element).backgroundColor;
            let behind = each;
            while (ground(behind) === "rgba(0, 0, 0, 0)") behind = behind.parentElement;
            return [getComputedStyle(each).color, ground(behind)];
        })""")
    assert (luminance(pairs[0][1]) < 0.1) == (scheme == "dark")
    for pair in set(map(tuple, pairs)):
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair
