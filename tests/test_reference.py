"""The reference is current, and its written tables name all that the code has."""

import re

import pytest

from catalog.cli.commands.run import INCOMPLETE
from catalog.common.errors import CatalogError, InputError
from catalog.common.marts import tables
from catalog.common.settings import Settings
from catalog.nodes.own.files import MACHINES, PROFILES
from catalog.planning.manifests import api
from tests.support import ROOT
from tools import reference
from tools.reference.markdown import attributes

STATIC = ROOT / "catalog/web/static"


def section(page, title):
    text = (reference.FOLDER / f"{page}.md").read_text()
    return text.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


def first_cells(page, title):
    return re.findall(r"^\| (.*?) \|", section(page, title), re.M)[1:]


def keys(page, title):
    return set(re.findall(r"`(.*?)`", " ".join(first_cells(page, title))))


def test_the_reference_is_current():
    found = {page: page.read_text() for page in reference.FOLDER.iterdir()}
    assert found == reference.pages(), "Run make docs"


def test_every_setting_is_explained():
    explained = {name for name, (_, meaning) in attributes(Settings).items() if meaning}
    assert explained == set(Settings.model_fields)


def test_our_variables_are_those_that_the_code_names():
    code = "".join(file.read_text() for file in (ROOT / "catalog").rglob("*.py"))
    read = set(re.findall(r'environ\.get\("(CATALOG_\w+)', code)) - keys("settings", "Scraping")
    assert read == {key for key in keys("settings", "Places") if key.startswith("CATALOG_")}


def test_the_exit_statuses():
    statuses = 0, CatalogError.exit_status, InputError.exit_status, INCOMPLETE
    assert first_cells("commands", "Exit status") == list(map(str, statuses))


def test_every_kubernetes_kind_is_listed():
    listed = re.findall(r"\w+", " ".join(first_cells("inputs", "Kubernetes objects")))
    assert {*api.KINDS, *api.SUPPORTING_KINDS} <= set(listed)


def test_the_fields_of_own_machines_and_profiles():
    assert keys("inputs", "Own machines") == set(MACHINES.fields)
    in_note = set(re.findall(r"`(\w+)`", section("inputs", "Own profiles").partition("|")[0]))
    assert keys("inputs", "Own profiles") | in_note - {"kubeadm"} == set(PROFILES.fields)


def test_the_keys_of_the_calculators_links():
    state = (STATIC / "calculator/state.js").read_text()
    defaults = state.partition("const DEFAULTS = {")[2].partition("}")[0]
    read = re.findall(r'(?:key: |all\(|placesOf\()"(\w+)"', state) + re.findall(r"(\w+):", defaults)
    assert keys("pages", "The calculator") == set(read)
    assert f"Up to {re.search(r'MOST_ROWS = ([0-9]+)', state)[1]} " in section(
        "pages", "The calculator"
    )


@pytest.mark.parametrize(
    ("title", "module"), [("The catalogue", "choices.js"), ("A type's view", "type.js")]
)
def test_the_keys_of_the_other_views_links(title, module):
    code = "".join(
        (STATIC / "browse" / each).read_text() for each in (module, "link.js", "frame.js")
    )
    read = set(re.findall(r'(?:link\.one|link\.all|chosen)\("(\w+)"', code))
    assert keys("pages", title) == read - {"accelerator_memory_gib"}  # A column's name.


def test_every_file_of_a_release_is_listed(sample_home):
    listed = keys("releases", "The folder") - {"json/"}
    listed |= {f"json/{path}" for path in keys("releases", "JSON for browsers")}
    listed |= {"json/schema/NAME.json", *(f"{table.name}.parquet" for table in tables())}
    listed.remove("TABLE.parquet")
    patterns = [re.compile(re.sub(r"[A-Z]+", "[^/]+", re.escape(path))) for path in listed]
    (release,) = (sample_home / "releases/v1").glob("*-sample")
    files = [str(file.relative_to(release)) for file in release.rglob("*") if file.is_file()]
    assert len(files) > 50
    assert [file for file in files if not any(each.match(file) for each in patterns)] == []
