"""Whole jobs, from first look to purchase, in both browsers and on signed and public releases."""

import json
import re
import shutil

import pytest

from catalog.web.server import Site
from tests.consumers.firefox import firefox
from tests.consumers.small_releases import running
from tests.consumers.walker import Chromium, Walker
from tests.support import invoke, tool

pytestmark = pytest.mark.tools

LONG = [pytest.mark.slow, pytest.mark.standins]
PODS = "pod=300m,1Gi,100"
CHOSEN = "#chosen h2 span"


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def driver(request, browser, tmp_path_factory):
    if request.param == "firefox":
        path = shutil.which("firefox-esr") or tool("firefox")
        with firefox(path, tmp_path_factory.mktemp("firefox")) as started:
            yield started
    else:
        with browser.new_page() as page:
            yield Chromium(page)


@pytest.fixture(
    params=["sample", pytest.param("full", marks=LONG), pytest.param("public", marks=LONG)]
)
def release(request, monkeypatch):
    opened = request.getfixturevalue(request.param)
    monkeypatch.setenv("CATALOG_RELEASES", str(opened.releases.store))
    return opened


@pytest.fixture
def visitor(driver, release):
    with running(Site(release.releases.store, 0)) as url:
        yield Walker(driver, url)


def dollars(text):
    return [float(each.replace(",", "")) for each in re.findall(r"\$([\d,]+\.\d\d)", text)]


def test_moving_between_the_views_and_back_loses_nothing(visitor, release):
    visitor.start(f"#{PODS}")
    visitor.type('[name="count"]', "77")
    visitor.select('[name="prices"]', "spot")
    pods = ("--cpu", "300m", "--memory", "1Gi", "--replicas", 77, "--spot")
    first = json.loads(invoke("fit", *pods, "--release", release.version, "--format", "json")[1])[0]
    assert visitor.text("#ranking tbody button") == first["instance_type"]

    visitor.follow('nav [data-view="catalogue"]')
    assert visitor.value('[name="prices"]') == "spot"
    visitor.click("#listing .link")  # Show more
    visitor.click("tbody tr:nth-child(70) input")
    [compared] = visitor.texts(".chip")
    place = "return [scrollY, document.querySelector('.scroll').scrollTop].map(Math.round)"
    left_at = visitor.run(place)
    assert left_at[1] > 1000

    visitor.follow("tbody tr:nth-child(71) a")
    name = visitor.text("h1 span")
    visitor.back()
    assert (visitor.run(place), visitor.texts(".chip")) == (left_at, [compared])

    visitor.follow("tbody tr:nth-child(71) a")
    visitor.follow(".onward a")  # Compare with others
    assert visitor.texts(".chip") == [compared, f"{name} ×"]
    visitor.back()
    visitor.follow('.onward a[href^="index"]')
    assert visitor.text(CHOSEN) == name
    assert (visitor.value('[name="count"]'), visitor.value('[name="prices"]')) == ("77", "spot")
    assert len(visitor.texts('[name="cloud"]:checked')) == 3

    visitor.click("#more")
    visitor.run("scrollTo(0, 900)")
    rows = visitor.texts("#ranking tbody button")
    visitor.moving(lambda: visitor.run("document.querySelector('.where a').click()"))
    visitor.back()
    assert (visitor.run("return scrollY"), visitor.texts("#ranking tbody button")) == (900, rows)


@pytest.mark.slow
def test_the_form_keeps_an_unticked_cloud_and_a_renamed_machine(visitor):
    machines = "machine=rack,8,32GB,9&machine=rack2,32,128G,9&type=own,rack2"
    visitor.start(f"#{PODS}&cloud=aws,,eks-bottlerocket&cloud=gcp&{machines}")
    assert visitor.text('[data-term="advertised"] td:last-child') == "131,072 Mi"
    visitor.type('#machines fieldset:last-child [name="name"]', "rack-b")  # by way of "rack"
    assert visitor.text(CHOSEN) == "rack-b"

    visitor.click('[name="cloud"][value="aws"]')
    visitor.follow('nav [data-view="catalogue"]')
    visitor.follow('nav [data-view="index"]')
    visitor.click('[name="cloud"][value="aws"]')
    assert visitor.value('[aria-label="AWS profile"]') == "eks-bottlerocket"
    assert visitor.text(CHOSEN) == "rack-b"


@pytest.mark.slow
def test_the_headline_adds_the_system_pool_of_aks(visitor):
    visitor.start(f"#{PODS}&cloud=azure&prices=spot")
    [row] = dollars(visitor.text('#ranking td[data-column="cost"]'))
    nodes, system = dollars(visitor.text("#system-pool"))
    _, total = dollars(visitor.text(".stats"))
    assert (nodes, total) == (row, pytest.approx(row + system))
    assert system > 150
    assert dollars(visitor.text("#answer")) == [total]
    assert sum(dollars(visitor.text("#split .legend"))) == pytest.approx(nodes)


@pytest.mark.slow
@pytest.mark.parametrize("width", [1440, 600])
def test_a_double_click_acts_once(visitor, width):
    visitor.start(f"#{PODS}", width)
    cheapest = visitor.text(CHOSEN)
    visitor.click("#more", times=2)
    assert visitor.text(CHOSEN) == cheapest
    assert len(visitor.texts("#ranking tbody button")) == 65
    for number in (12, 40):
        row = f"#ranking tbody tr:nth-child({number}) button"
        name = visitor.text(row)
        visitor.click(row, times=2)
        assert visitor.text(CHOSEN) == name

    visitor.start("catalogue.html", width)
    visitor.click("#listing .link", times=2)
    assert (len(visitor.texts("[data-type]")), visitor.texts(".chip")) == (100, [])
    assert "catalogue.html" in visitor.run("return location.href")


@pytest.mark.slow
@pytest.mark.parametrize("width", [1440, 600])
@pytest.mark.parametrize(
    ("link", "box", "names"),
    [
        (f"#{PODS}&sort=-vcpus", "#search", "#ranking tbody button"),
        ("catalogue.html#sort=-vcpus", "#words", "[data-type] a"),
    ],
)
def test_the_search_box_stays_still_and_finds_the_exact_name(visitor, width, link, box, names):
    visitor.start(link, width)
    visitor.click(box)
    place = visitor.box(box)
    for key in "n2-standard-8":
        visitor.browser.keys(key)
        assert visitor.box(box) == pytest.approx(place, abs=1), key
    assert visitor.text(names) == "n2-standard-8"
    visitor.browser.keys("x?")
    assert (visitor.texts(names), visitor.box(box)) == ([], pytest.approx(place, abs=1))
    visitor.type(box, "a100 80gb")
    assert "Standard_NC24ads_A100_v4" in visitor.texts(names)
    assert not {"p4d.24xlarge", "a2-highgpu-1g"} & set(visitor.texts(names))


@pytest.mark.slow
def test_a_pick_on_the_plot_brings_its_panel_into_view(visitor):
    visitor.start(f"#{PODS}", 1200)
    visitor.run("document.querySelector('#plot').scrollIntoView()")
    visitor.until("return !!document.querySelector('#plot circle')")
    ring = visitor.box("#plot circle")
    assert visitor.box("#chosen header")["bottom"] < 0
    visitor.browser.click_at(round(ring["x"] + 7), round(ring["y"] + 7), 1)
    assert 0 <= visitor.box("#chosen header")["top"] < 100


@pytest.mark.slow
def test_the_focus_survives_each_redraw(visitor):
    visitor.start(f"#{PODS}&type=aws,m5.large")
    visitor.focus(".where a")
    visitor.select('[name="prices"]', "spot")
    assert visitor.has_focus("#chosen, #chosen *")

    visitor.start("catalogue.html#compare=aws,m5.large&compare=aws,c5.large&vcpus=2")
    visitor.press(".chip")
    assert (visitor.texts(".chip"), visitor.has_focus(".chip")) == (["c5.large ×"], True)
    visitor.press("#filter-count button")
    assert visitor.has_focus("#filters > summary")
    visitor.press("#listing .link")
    assert visitor.has_focus("tbody tr:nth-child(51) a")

    visitor.start("type.html#type=m5.large")
    for control in ('#regions [data-key="sort spot"]', '#profiles [data-key="eks-auto"]'):
        visitor.press(control)
        visitor.whole()
        assert visitor.has_focus(control)


@pytest.mark.slow
def test_a_comparisons_header_stays_in_view(visitor):
    visitor.start("catalogue.html#compare=aws,m5.large&compare=gcp,n2-standard-4&view=compare")
    visitor.run("document.querySelector('.compared tbody:last-child').scrollIntoView(false)")
    assert 0 <= visitor.box(".compared thead")["top"] < 400
    assert visitor.box(".compared tbody")["top"] < 0


@pytest.mark.slow
def test_what_is_unknown_of_zones_is_not_stated(visitor, release, request):
    is_public = request.node.callspec.params["release"] == "public"
    for link in ("#prices=spot", "catalogue.html#sort=-usd_per_hour", "type.html#type=e2-medium"):
        visitor.start(link)
        said = visitor.run("return document.body.innerText")
        assert ("cheapest zone" in said) != is_public
        assert ("Where types are on sale is unknown" in said) == is_public
        assert ("second hand, from Nils Knieling" in said) == is_public
        assert not (is_public and re.search("[Nn]ot offered|Listed in", said))
