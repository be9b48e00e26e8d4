"""What every test gets: an empty home, no real credentials, no telemetry, and only loopback."""

import gc
import os
import runpy
import shutil
from functools import cache
from pathlib import Path

import botocore.session
import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from tests.fakes import world
from tests.fakes.clock import SimulatedClock
from tests.fakes.server import Clouds
from tests.support import OFFLINE, ROOT, against_standins

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=50,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

for name in list(os.environ):
    if name.startswith(("CATALOG_", "AWS_", "AZURE_", "GOOGLE_", "PREFECT_")):
        del os.environ[name]
os.environ.update(OFFLINE)
runpy.run_path(f"{OFFLINE['PYTHONPATH']}/sitecustomize.py")

# The product scrapes once in a process, and the tests do it hundreds of times. Each scrape would
# parse botocore's API descriptions again, and the collector would then walk every loaded SDK.
botocore.session.create_loader = cache(botocore.session.create_loader)
gc.set_threshold(50_000)


# Workers take whole files, in this order and then the rest, so that none ends on a long one alone.
LONGEST = [
    "flows/test_standins.py",
    "flows/test_served.py",
    "flows/test_nightly_workflow.py",
    "pipeline/test_doubts.py",
    "pipeline/test_standin_troubles.py",
    "pipeline/test_unattended.py",
    "pipeline/test_year.py",
    "pipeline/test_months.py",
    "pipeline/test_carry_forward.py",
    "pipeline/test_succession.py",
    "planning/test_plan_scheduler.py",
    "planning/test_scheduler.py",
]


def pytest_collection_modifyitems(items):
    places = {ROOT / "tests" / name: place for place, name in enumerate(LONGEST)}
    items.sort(key=lambda item: places.get(item.path, len(places)))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CATALOG_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def clock(monkeypatch):
    """The simulated time by which this process's calls to providers wait and give up."""
    monkeypatch.setattr("catalog.pipeline.sources.calls.clock", simulated := SimulatedClock())
    return simulated


@pytest.fixture
def clouds(clock, monkeypatch):
    """Fake clouds with the plain world, and the settings that point at them."""
    fake = Clouds(world.plain())
    for name, value in (fake.env | {"CATALOG_TIMEOUT_SECONDS": "120"}).items():
        monkeypatch.setenv(name, value)
    yield fake
    fake.close()


@pytest.fixture(scope="session")
def home_made_once(tmp_path_factory):
    """From a name and a function that fills CATALOG_HOME, to a home that all workers share."""
    root = tmp_path_factory.getbasetemp()
    root = root.parent if "PYTEST_XDIST_WORKER" in os.environ else root

    def made(name, fill):
        folder, finished = root / name, root / f"{name}.finished"
        with FileLock(root / f"{name}.lock"), pytest.MonkeyPatch.context() as patch:
            if not finished.exists():
                shutil.rmtree(folder, ignore_errors=True)
                patch.setenv("CATALOG_HOME", str(folder))
                fill()
                finished.touch()
        return folder

    return made


@pytest.fixture(scope="session")
def sample_home(home_made_once):
    """A home with the sample's release. Tests must not change it."""
    from tests.fakes import nights

    return home_made_once("sample-home", lambda: nights.build(sample=True))


@pytest.fixture(scope="session")
def full_home(home_made_once):
    """A home with one whole run against the stand-in clouds. Tests must not change it.

    FULL_HOME names one that is already there.
    """
    if ready := os.environ.get("FULL_HOME"):
        return Path(ready)

    def run():
        done = against_standins("run", env={"CATALOG_TIMEOUT_SECONDS": "120"})
        assert done.returncode == 0, done.stderr

    return home_made_once("full-home", run)
