"""The catalogue view, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from catalog.common.database import records
from catalog.web.server import Site
from tests.consumers.browser import alter
from tests.consumers.browsing import cell, downloaded, follow, listed, settled, visit
from tests.consumers.small_releases import running

pytestmark = [pytest.mark.tools, pytest.mark.slow]

ROWS = """
    select
        instance_types.* replace (retires_on::varchar as retires_on),
        region, profile, max_pods, max_volumes, unsupported_reason,
        memory_mib / 1024 as memory_gib, memory_gib / vcpus as gib_per_vcpu,
        accelerator_memory_gib * if(accelerators > 1, 1, accelerators) as accelerator_share_gib,
        rate.effective_usd_per_hour as usd_per_hour, usd_per_hour * 730 as usd_per_month,
        100 * (1 - usd_per_hour / on_demand_usd_per_hour::double) as saving_percent,
        usd_per_hour / vcpus as usd_per_vcpu_hour, usd_per_hour / memory_gib as usd_per_gib_hour,
        usd_per_hour / (vcpus * cpu_score) as usd_per_cpu_work_hour,
        allocatable_cpu_millicores / 1000 as allocatable_cores,
        allocatable_memory_kib / 1048576 as allocatable_memory_gib,
        allocatable_memory_low_kib / 1048576 as allocatable_memory_low_gib,
        usd_per_hour / nullif(allocatable_cores, 0) as usd_per_allocatable_core_hour,
        usd_per_hour / nullif(allocatable_memory_gib, 0) as usd_per_allocatable_gib_hour
    from instance_types
    inner join (select cloud, fit_default_region(cloud) as region from clouds) using (cloud)
    inner join (select cloud, profile from profiles where is_default) using (cloud)
    inner join nodes using (cloud, instance_type, profile, vcpus, memory_mib)
    left join prices using (cloud, instance_type, region)
    left join rates_for($pricing) as rate using (cloud, instance_type, region)
"""


def parsed(text, like):
    if not text or isinstance(like, str):
        return text or None
    return pytest.approx(json.loads(text), rel=1e-5, abs=1e-6)


def names_where(release, condition):
    query = f"select cloud || ',' || instance_type from ({ROWS}) where {condition}"
    with release.connect() as connection:
        return {name for (name,) in connection.execute(query, {"pricing": "on-demand"}).fetchall()}


def set_fact(path, instance_type, /, **facts):
    def change(file):
        at = file["columns"]["instance_type"].index(instance_type)
        for name, value in facts.items():
            file["columns"][name][at] = value

    alter(path, change)


def test_every_column_of_every_type_equals_sql(page, release):
    with running(Site(release.releases.store, 0)) as url, release.connect() as connection:
        visit(page, url, "catalogue")
        keys = page.eval_on_selector_all("[name=column]", "boxes => boxes.map(box => box.value)")
        prices = ["usd_per_hour", "saving_percent"]
        plans = ("spot", "1yr", "reserved_standard:3:all_upfront")
        for pricing, columns in {"on-demand": keys, **dict.fromkeys(plans, prices)}.items():
            follow(page, f"prices={pricing}&columns={','.join(columns)}")
            found = {(row["cloud"], row["instance_type"]): row for row in downloaded(page)}
            expected = records(connection.execute(ROWS, {"pricing": pricing}))
            assert len(found) == len(expected) > 100
            compared = {*columns, "region", "profile", "unsupported_reason"} - {"pricing"}
            for row in expected:
                saved = found[row["cloud"], row["instance_type"]]
                wanted = {key: row[key] for key in compared}
                assert {key: parsed(saved[key], row[key]) for key in compared} == wanted
                assert bool(saved["unpriced_reason"]) == (row["usd_per_hour"] is None)


def test_a_row_on_screen(page, sample_site):
    visit(page, sample_site, "catalogue", "search=m5+large")
    assert listed(page)[0] == "aws,m5.large"
    figures = page.locator("[data-type]:first-child td").all_text_contents()
    del figures[8], figures[5]  # The score and the estimate of memory.
    assert figures == ["2", "8", "$0.0960", "$70.08", "1.93", "29", "Intel", "–"]


FILTERS = {
    "vcpus=4..8&architecture=ARM64": "vcpus between 4 and 8 and architecture = 'arm64'",
    "cpu_score=1.1..": "cpu_score >= 1.1",
    "vcpus=96": "vcpus = 96",
    "memory_gib=1,024 GiB..": "memory_mib >= 1024 * 1024",
    "usd_per_hour=..0,05&is_burstable=no": "usd_per_hour <= 0.05 and not is_burstable",
    "usd_per_month=$70.08": "usd_per_hour = 0.096",
    "allocatable_memory_gib=6.98": "round(allocatable_memory_gib, 2) = 6.98",
    "accelerators=1..&cloud=azure": "accelerators >= 1 and cloud = 'azure'",
    "cpu_model=Cascade Lake&cloud=aws": "cpu_model like '%Cascade Lake%' and cloud = 'aws'",
    "prices=on-demand&priced=yes&cloud=aws": "usd_per_hour is not null and cloud = 'aws'",
}


def test_filters_choose_what_sql_does(page, sample, sample_site):
    visit(page, sample_site, "catalogue")
    for fragment, condition in FILTERS.items():
        follow(page, fragment)
        assert set(listed(page)) == names_where(sample, condition) != set(), fragment


def test_every_choice_is_in_the_link(page, sample_site):
    visit(page, sample_site, "catalogue")
    page.uncheck("[name=cloud][value=azure]")
    page.select_option("[name=prices]", "spot")
    page.get_by_label("vCPUs, least").first.fill("4")
    page.select_option("[data-filter=cpu_manufacturer] select", "intel")
    page.get_by_role("heading", name="Columns").click()
    page.check("[name=column][value=cores]")
    page.fill("#words", "standard")
    for _ in range(2):
        page.get_by_role("button", name="An hour").click()
    page.get_by_label("Compare n2-standard-4", exact=True).check()
    fields = "all => all.map(field => [field.value, field.checked])"

    def on_screen():
        return page.eval_on_selector_all("input, select", fields), page.inner_text("#found")

    settled(page)
    before = on_screen()

    assert page.url.split("#")[1].startswith("search=standard&cloud=aws,gcp&prices=spot&")
    visit(page, sample_site, "catalogue", page.url.split("#")[1])
    assert on_screen() == before
    expect(page.locator("#notices")).not_to_contain_text("The link")


@pytest.mark.parametrize("sort", ["usd_per_hour", "-usd_per_hour"])
def test_types_without_a_price_sort_last_either_way(page, sample_site, sort):
    visit(page, sample_site, "catalogue", f"cloud=aws&prices=spot&sort={sort}")
    texts = page.locator("td[data-column=usd_per_hour]").all_text_contents()
    prices = [float(text[1:]) for text in texts if text != "no price"]
    assert prices == sorted(prices, reverse=sort.startswith("-"))
    assert set(texts[len(prices) :]) == {"no price"}


def test_four_types_side_by_side(page, sample_site):
    visit(page, sample_site, "catalogue", "vcpus=4&compare=AWS,M5.LARGE")
    for name in ("m5.xlarge", "n2-standard-4", "Standard_D4s_v5"):
        page.get_by_label(f"Compare {name}", exact=True).check()
    expect(page.get_by_label("Compare c5.xlarge")).to_be_disabled()
    page.get_by_role("link", name="Compare").click()
    expect(page.locator("tr.differs[data-column=vcpus] td")).to_have_text(["2", "4", "4", "4"])
    page.get_by_role("button", name="Remove").first.click()
    expect(page.locator("tr:not(.differs)[data-column=memory_gib] td")).to_have_text(["16 GiB"] * 3)

    follow(page, "compare=aws,m5.huge&compare=oci,x&view=compare")
    expect(page.locator("#listing .notice")).to_contain_text(["“aws,m5.huge”", "“oci,x”"])


@pytest.mark.parametrize(("text", "cause"), [("many..", "Write a number"), ("9..2", "above")])
def test_a_wrong_filter_is_marked_in_sight_and_lists_nothing(page, sample_site, text, cause):
    page.set_viewport_size({"width": 390, "height": 844})
    visit(page, sample_site, "catalogue", f"cores={text}")
    expect(page.locator("[data-filter=cores] .remark")).to_be_visible()
    expect(page.locator("[data-filter=cores] .remark")).to_contain_text(cause)
    assert not listed(page)
    expect(page.locator("#csv")).to_be_disabled()


def test_what_a_link_asks_in_vain_is_named(page, sample_site):
    asked = "colour=red&cloud=aws,oci&region=aws,mars-1&prices=free&columns=vcpus,mass&sort=age"
    notices = visit(page, sample_site, "catalogue", asked).inner_text("#notices")
    for word in ("colour", "oci", "mars-1", "free", "mass", "age"):
        assert f"“{word}”" in notices
    assert "This is us-east-1 instead" in notices
    twice = "cloud=gcp,GCP&region=gcp,us-east1&region=gcp,x&columns=cores,cores&view=compare"
    notices = follow(page, twice).inner_text("#notices")
    for words in ("“GCP” twice", "“gcp” twice", "“cores” twice", "names no type"):
        assert words in notices
    follow(page, "cloud=oci&category=tiny&compare=aws,m0.huge")
    assert page.locator("[name=cloud]:checked").count() == 3
    expect(page.locator("#listing .notice")).to_contain_text(["“aws,m0.huge”", "“tiny”"])


def test_a_share_of_a_card_has_that_share_of_its_memory(page, mirror):
    url, folder = mirror
    eighth = {"accelerators": 0.125, "accelerator_memory_gib": 96}
    set_fact(folder / "aws/hardware.json", "g5.xlarge", **eighth)
    for key in ("accelerator_share_gib", "accelerator_memory_gib"):
        found = listed(visit(page, url, "catalogue", f"{key}=40.."))
        assert "azure,Standard_NC24ads_A100_v4" in found
        assert "aws,g5.xlarge" not in found
    follow(page, "accelerator_share_gib=12")  # A column that is filtered on is shown and saved.
    expect(cell(page, "g5.xlarge", "accelerator_share_gib")).to_have_text("12")
    assert downloaded(page)[0]["accelerator_share_gib"] == "12"


@pytest.mark.standins
def test_windows_prices_equal_sql(page, full, full_site):
    query = """
        select instance_type, min(effective_usd_per_hour) from rates
        where os = 'windows' and region = fit_default_region(cloud) and is_priced_as(rates, ?)
        group by all"""
    visit(page, full_site, "catalogue").select_option("[name=os]", "windows")
    for pricing in ("on-demand", "spot", "3yr"):
        page.select_option("[name=prices]", pricing)
        saved = [row for row in downloaded(settled(page)) if row["usd_per_hour"]]
        with full.connect() as connection:
            expected = dict(connection.execute(query, [pricing]).fetchall())
        assert len(expected) > 1000
        assert {r["instance_type"]: float(r["usd_per_hour"]) for r in saved} == pytest.approx(
            expected
        )
        assert {row["os"] for row in saved} == {"windows"}


def test_a_cloud_that_loads_or_fails_is_named_and_has_no_old_figures(page, sample_site):
    visit(page, sample_site, "catalogue", "vcpus=4")
    held = []
    page.route("**/gcp/rates/*", lambda route: held.append(route))
    page.select_option("[name=prices]", "3yr")
    expect(page.locator("#gaps")).to_have_text("Loading GCP…")
    expect(page.locator("#count")).to_contain_text("on AWS and Azure only")
    assert {name.split(",")[0] for name in listed(page)} == {"aws", "azure"}
    expect(page.locator("#csv")).to_be_disabled()

    held.pop().fulfill(status=503)
    expect(page.locator("#gaps")).to_contain_text("GCP is missing below")
    expect(page.locator("#gaps")).to_contain_text("HTTP 503")
    expect(page.locator("#csv")).to_be_disabled()
    page.unroute("**/gcp/rates/*")
    page.get_by_role("button", name="Try again").click()
    expect(cell(page, "n2-standard-4", "usd_per_hour")).to_have_text("$0.0874")
    expect(page.locator("#gaps")).to_be_empty()


def test_a_late_file_does_not_answer_a_later_question(page, sample_site):
    visit(page, sample_site, "catalogue", "cloud=gcp&search=n2-standard-4")
    held = []
    page.route("**/gcp/rates/*", lambda route: held.append(route))
    with page.expect_request("**/gcp/rates/*"):
        page.select_option("[name=prices]", "3yr")
    page.select_option("[name=prices]", "spot")
    expect(cell(page, "n2-standard-4", "usd_per_hour")).to_have_text("$0.0502")
    with page.expect_event("requestfinished"):
        held.pop().continue_()
    page.fill("#words", "n2 standard 4")
    expect(cell(page, "n2-standard-4", "usd_per_hour")).to_have_text("$0.0502")


def test_a_file_that_hangs_is_given_up(page, sample_site):
    page.clock.install()
    page.route("**/azure/hardware.json", lambda _: None)
    page.goto(f"{sample_site}/catalogue.html")
    expect(page.locator("#gaps")).to_have_text("Loading Azure…")
    page.clock.fast_forward("01:00")
    expect(page.locator("#gaps")).to_contain_text("no answer in")


def test_unknown_values_say_so(page, mirror):
    url, folder = mirror
    why = "Public sources do not say."
    set_fact(folder / "aws/hardware.json", "m5.large", cpu_manufacturer=None, unknown_reason=why)
    set_fact(folder / "aws/nodes/eks-al2023-managed.json", "m5.large", instance_type="gone")
    set_fact(folder / "aws/prices/us-east-1.json", "m5.2xlarge", instance_type="gone")
    alter(folder / "index.json", lambda index: index["clouds"].pop())  # GCP

    visit(page, url, "catalogue", "family=m5")
    expect(page.locator("#places > :last-child")).to_have_text("GCPNot in this release")
    for column in ("cpu_manufacturer", "max_pods", "allocatable_cores"):
        expect(cell(page, "m5.large", column).get_by_title(why)).to_have_text("unknown")
    expect(page.locator('[data-type="aws,m5.2xlarge"] .tag')).to_have_text("not offered")
    expect(cell(page, "m5.2xlarge", "usd_per_month")).to_have_text("not offered")

    page.select_option("[data-filter=cpu_manufacturer] select", "intel")
    assert "aws,m5.large" not in listed(page)
    expect(page.locator("#undecided")).to_contain_text("“CPU maker” is unknown: 1 type.")


def test_a_providers_text_stays_text(page, mirror):
    url, folder = mirror
    texts = {"cpu_model": '=HYPERLINK("x"),\n<b>é</b>', "family": "@SUM(1)", "category": " -1+1"}
    set_fact(folder / "aws/hardware.json", "m5.large", **texts)
    visit(page, url, "catalogue", f"search=m5.large&columns={','.join(texts)}")
    assert not page.locator("#listing td b").count()
    saved = downloaded(page)[0]
    assert {key: saved[key] for key in texts} == {key: f"'{text}" for key, text in texts.items()}
