"""Slow or failing files, slips of the hand, small screens: none may show a wrong answer."""

import re

import pytest
from playwright.sync_api import expect

from tests.consumers.browser import alter, column, names, settled, visit

pytestmark = [pytest.mark.tools, pytest.mark.slow]

PHONE = {"width": 390, "height": 800}


def hold(page, pattern):
    """Matching requests get no answer until the test gives one."""
    held = []
    page.route(pattern, lambda route: held.append(route))
    return held


def test_no_old_figure_stays_while_a_file_loads(page, sample_site):
    page.set_viewport_size(PHONE)
    visit(page, sample_site, "cloud=aws")
    held = hold(page, "**/nodes/eks-bottlerocket.json")
    page.get_by_label("AWS profile").select_option("eks-bottlerocket")
    page.get_by_label("Count").fill("1000")
    expect(page.locator("#answer")).to_have_text("Loading AWS us-east-1…")
    assert not re.search(r"\$\d", page.locator("main").inner_text())
    held[0].continue_()
    expect(settled(page).locator(".stats")).to_contain_text("1,000 pods")


def test_a_hung_cloud_holds_up_no_other_and_times_out(page, sample_site):
    page.clock.install()
    hold(page, "**/gcp/prices/*")
    page.goto(sample_site)
    expect(page.locator("#chosen")).to_contain_text("Loading GCP us-east1…", timeout=20_000)
    expect(page.locator(".standing")).to_have_text("Cheapest without GCP us-east1")
    assert set(column(page, "cloud")) == {"AWS", "Azure"}
    page.clock.fast_forward(16_000)
    expect(settled(page).locator("#chosen")).to_contain_text("no answer in 15 seconds")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"status": 404}, "HTTP 404"),
        ({"body": '{"format": 1, "col'}, "it is not whole JSON"),
        ({"body": "{}"}, "it is JSON, but not what a release has there"),
    ],
)
def test_the_answer_names_a_missing_cloud_and_tries_again(page, sample_site, reply, cause):
    page.route("**/gcp/prices/*", lambda route: route.fulfill(**reply))
    answer = visit(page, sample_site).locator("#chosen")
    expect(answer).to_contain_text("This answer lacks GCP us-east1.")
    expect(answer).to_contain_text(f"us-east1.json ({cause})")
    expect(page.locator("#answer")).to_contain_text("Cheapest without GCP us-east1: ")
    page.unroute("**/gcp/prices/*")
    answer.get_by_role("button", name="Try again").click()
    expect(settled(page).locator(".standing")).to_have_text("Cheapest")
    assert "GCP" in column(page, "cloud")


def test_failing_files_are_not_taken_for_pods_that_fit_nowhere(page, sample_site):
    page.route("**/prices/*", lambda route: route.fulfill(status=503))
    visit(page, sample_site, "cloud=aws&cloud=gcp")
    said = "No answer: AWS us-east-1 and GCP us-east1 could not be loaded."
    expect(page.locator("#answer")).to_have_text(said)
    expect(page.locator("#chosen").get_by_role("button", name="Try again").first).to_be_visible()


def test_a_release_that_cannot_be_opened_is_no_dead_end(page, sample_site):
    page.route("**/latest.json", lambda route: route.fulfill(status=503), times=1)
    page.goto(sample_site)
    page.get_by_role("button", name="Try again").click()
    assert names(settled(page))

    page.goto(f"{sample_site}/#pod=1,1Gi,77&release=2020.01.01.1")
    expect(page.locator("#notices")).to_contain_text("Release 2020.01.01.1 is not on this site")
    expect(page.locator("main")).to_be_hidden()
    page.get_by_role("link", name="Open this link on the latest release").click()
    expect(page.locator(".stats")).to_contain_text("77 pods")


@pytest.mark.parametrize("view", ["index.html", "catalogue.html", "type.html#type=m5.large"])
def test_json_of_another_shape_is_named_in_every_view(page, sample_site, view):
    for name in ("latest.json", "index.json", "aws/nodes/eks-al2023-managed.json"):
        page.route(f"**/{name}", lambda route: route.fulfill(body="{}"))
        page.goto("about:blank")
        page.goto(f"{sample_site}/{view}")
        expect(page.get_by_text(f"{name} (it is JSON, but not").first).to_be_visible()
        expect(page.get_by_text("Loading")).to_have_count(0)
        page.unroute(f"**/{name}")


def test_a_daemonset_without_requests_takes_a_pod_slot(page, sample_site):
    """An m5.large runs 29 pods, two of them the platform's."""
    visit(page, sample_site, "pod=10m,32Mi,27&cloud=aws&type=aws,m5.large")
    expect(page.locator("#answer")).to_contain_text("m5.large × 1, $70.08")
    page.get_by_role("button", name="A DaemonSet of yours").click()
    for field in page.locator("#daemons input").all():
        field.clear()
    expect(page.locator("#answer")).to_contain_text("m5.large × 2, $140.16")
    page.reload()
    expect(page.locator("#answer")).to_contain_text("m5.large × 2, $140.16")


def test_cards_are_named_and_their_maker_can_be_chosen(page, mirror):
    url, folder = mirror

    def give_it_amds_card(file):
        at = file["columns"]["instance_type"].index("Standard_NC24ads_A100_v4")
        file["columns"]["accelerator_manufacturer"][at] = "amd"
        file["columns"]["accelerator_model"][at] = "MI25"

    for name in ("hardware", "summary"):
        alter(folder / f"azure/{name}.json", give_it_amds_card)
    visit(page, url, "pod=250m,512Mi,40&pod=16,64Gi,2,,,1&cloud=azure")
    expect(page.locator("#chosen h2")).to_contain_text("1× AMD MI25")
    expect(page.locator("#chosen")).to_contain_text("If your software needs CUDA")
    expect(page.locator("#chosen")).to_contain_text("This is the tightest packing")
    page.get_by_label("GPU maker").select_option("NVIDIA")
    expect(page.locator("#chosen h2")).to_contain_text("1× NVIDIA H100")
    page.get_by_text("For what to buy").click()
    command = page.locator('[data-command="plan"] pre')
    expect(command).to_be_in_viewport()
    expect(command).to_contain_text("catalog plan --cloud azure")
    expect(command).to_contain_text("nvidia.com/gpu: 1")


def test_values_as_people_paste_them_give_the_same_answer(page, sample_site):
    clean = visit(page, sample_site, "pod=500m,512Mi,1000&machine=rack,32,128Gi,0.50")
    expected = clean.locator("#results").inner_text()
    typed = {
        "CPU request": "0,5\u200b",
        "Memory request": "512 Mi",
        "Count": "1,000",
        "$ an": "0,50",
    }
    for label, text in typed.items():
        page.get_by_label(label).fill(text)
    assert page.locator("#results").inner_text() == expected


def test_a_wrong_field_is_named_and_never_hidden(page, sample_site):
    visit(page, sample_site, "min_nodes=few").get_by_text("More options").click()
    expect(page.get_by_label("Fewest nodes")).to_be_hidden()
    expect(page.locator("#answer")).to_contain_text("Fewest nodes: Write a whole number")
    page.get_by_role("button", name="Go to the field").click()
    expect(page.get_by_label("Fewest nodes")).to_be_focused()


def test_a_search_opens_the_exact_name_and_leads_back_to_the_cheapest(page, sample_site):
    cheapest = names(visit(page, sample_site))[0]
    page.get_by_role("searchbox").fill("e2 standard 2")
    expect(page.locator("#chosen h2 span").first).to_have_text("e2-standard-2")
    page.get_by_role("searchbox").fill("gpu")
    assert {"g5.xlarge", "Standard_NC4as_T4_v3"} <= set(names(page))
    expect(page.locator(".standing")).to_contain_text("Your search")
    page.get_by_role("button", name="Show the cheapest").click()
    expect(page.locator("#answer")).to_contain_text(f"Cheapest: {cheapest} ")
    expect(page.get_by_role("searchbox")).to_be_empty()


def test_a_click_on_the_plot_chooses_the_type_in_the_tooltip(browser, sample_site):
    """Between whole pixels, and across a column of close dots."""
    with browser.new_context(device_scale_factor=2, viewport={"width": 1440, "height": 900}) as tab:
        page = visit(tab.new_page(), sample_site)
        page.locator("#plot").scroll_into_view_if_needed()
        ring, chosen = page.locator("#plot circle").bounding_box(), set()
        top = page.locator("#plot").bounding_box()["y"]
        for step in range(20):
            page.mouse.move(ring["x"] + 5.5, ring["y"] - 4 * step + 0.9)
            if page.locator(".tip").is_hidden():
                continue
            chosen.add(named := page.locator(".tip b").inner_text())
            page.mouse.down()
            page.mouse.up()
            assert page.locator("#chosen h2 span").first.inner_text() == named
            assert page.locator("#ranking .chosen button").inner_text() == named
            assert page.locator("#plot").bounding_box()["y"] == pytest.approx(top, abs=2)
        assert chosen - set(names(page)[:15])


def test_a_phones_bar_tells_a_choice_from_the_cheapest(page, sample_site):
    page.set_viewport_size(PHONE)
    bar = visit(page, sample_site, "pod=100m,128Mi,100").locator("#answer")
    look = bar.evaluate("(bar) => getComputedStyle(bar).backgroundColor")
    page.locator("#ranking tbody button").nth(9).click()
    page.get_by_label("Count").fill("1")
    expect(bar).to_have_text(
        re.compile(r"^Your choice: .+ \(.+ (dearer than|the cost of) .+, rank \d+\)$")
    )
    expect(bar).not_to_have_css("background-color", look)


def test_a_double_click_removes_one_row_which_can_be_brought_back(page, sample_site):
    link = "pod=1,1Gi,1&pod=1,1Gi,20&pod=1,1Gi,300&daemonset=1m&daemonset=2m&cloud=aws"
    visit(page, sample_site, link).get_by_role("button", name="Remove Pod 1").dblclick()
    expect(page.locator(".stats")).to_contain_text("320 pods")
    page.get_by_role("button", name="Undo").click()
    assert page.evaluate("location.hash").startswith(f"#{link}")
    page.get_by_role("button", name="Remove DaemonSet 1").dblclick()
    assert "300&daemonset=2m&cloud" in page.evaluate("location.hash")
