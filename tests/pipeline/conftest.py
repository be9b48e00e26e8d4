import os
import shutil
from contextlib import closing
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import pytest

from tests.fakes import nights, world
from tests.fakes.server import Clouds
from tests.pipeline import aged


@pytest.fixture(scope="session")
def first_home(home_made_once):
    """A home after one good night on the fakes. Tests must not change it."""

    def night():
        with closing(Clouds(world.plain())) as fake, patch.dict(os.environ, fake.env):
            nights.night()

    return home_made_once("first-home", night)


@pytest.fixture(scope="session")
def aged_home(first_home, home_made_once):
    """A home with over a year of history, and a compact copy. Tests must not change it."""
    return home_made_once("aged-home", lambda: aged.make(first_home))


@pytest.fixture
def first(first_home, home, clouds):
    """The version that one good night has published in this test's home."""
    shutil.copytree(first_home, home)
    return nights.releases().current()


@pytest.fixture
def later(monkeypatch):
    """Moves the archive's clock on by some days."""
    # Doubts count calendar days, so midnight must not fall between two nights of the same day.
    early = timedelta(hours=datetime.now(UTC).hour == 23)

    def move(days):
        ahead = timedelta(days=days) - early * (days >= 1)

        class Clock(datetime):
            @classmethod
            def now(cls, tz=None):
                return datetime.now(UTC) + ahead

        monkeypatch.setattr("catalog.pipeline.archive.archive.datetime", Clock)

    return move
