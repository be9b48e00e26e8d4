import shutil

import pytest

from catalog.common.storage import Store
from catalog.releases.reader import open_release
from catalog.releases.store import ReleaseStore
from catalog.web.server import Site
from tests.consumers.browser import SharedChromium
from tests.consumers.page_modules import javascript
from tests.consumers.small_releases import hosting, running
from tests.support import tool

CHROMIUM = SharedChromium()


def release_in(home):
    return open_release(releases=ReleaseStore(Store(str(home / "releases"))))


@pytest.fixture(scope="session")
def sample(sample_home):
    return release_in(sample_home)


@pytest.fixture(scope="session")
def full(full_home):
    return release_in(full_home)


@pytest.fixture(params=["sample", pytest.param("full", marks=pytest.mark.standins)])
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
