import os
import shutil
from pathlib import Path

import pytest

from catalog.web.server import Site
from tests.consumers.altered import TROUBLES, altered, release_in
from tests.consumers.browser import SharedChromium
from tests.consumers.page_modules import javascript
from tests.consumers.small_releases import hosting, running
from tests.support import against_standins, tool

CHROMIUM = SharedChromium()


@pytest.fixture(scope="session")
def sample(sample_home):
    return release_in(sample_home)


@pytest.fixture(scope="session")
def full(full_home):
    return release_in(full_home)


@pytest.fixture(scope="session")
def public(home_made_once):
    """Every type that public sources give, in a few regions.

    PUBLIC_HOME names a home that is already there.
    """
    if ready := os.environ.get("PUBLIC_HOME"):
        return release_in(Path(ready))

    def run():
        regions = "us-east-1,eu-west-1,us-east1,eastus"
        patient = {"CATALOG_TIMEOUT_SECONDS": "120"}
        done = against_standins("run", "--public", "--region", regions, env=patient)
        assert done.returncode == 0, done.stderr

    return release_in(home_made_once("public-page-home", run))


@pytest.fixture(scope="session")
def troubled(sample, tmp_path_factory):
    return altered(sample, tmp_path_factory.mktemp("troubled"), TROUBLES)


@pytest.fixture(
    params=["sample", pytest.param("full", marks=[pytest.mark.standins, pytest.mark.slow])]
)
def release(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def js():
    with javascript() as call:
        yield call


@pytest.fixture(scope="module")
def browser():
    return CHROMIUM.get(tool("chromium"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item, nextitem):
    """Playwright keeps an event loop running in this thread, which other tests must not meet."""
    try:
        return (yield)
    finally:
        if not nextitem or (nextitem.path != item.path and "browser" not in nextitem.fixturenames):
            CHROMIUM.close()


@pytest.fixture
def page(browser):
    """A tab in which no script may fail."""
    tab, failures = browser.new_page(viewport={"width": 1440, "height": 900}), []
    tab.set_default_timeout(20_000)
    tab.on("pageerror", lambda error: failures.append(error))
    yield tab
    tab.close()
    assert not failures


@pytest.fixture
def sample_site(sample):
    with running(Site(sample.releases.store, 0)) as url:
        yield url


@pytest.fixture
def mirror(sample, tmp_path):
    """A copy to alter, hosted below a path as on GitHub Pages: its address and its JSON folder."""
    copy = shutil.copytree(sample.releases.store.local, tmp_path / "project")
    with hosting(tmp_path) as url:
        yield f"{url}/project", copy / "v1" / sample.version / "json"


@pytest.fixture
def full_site(full):
    with running(Site(full.releases.store, 0)) as url:
        yield url
