import pytest
from typer.testing import CliRunner

from catalog.cli.main import app
from catalog.common.notes import collected
from catalog.nodes import installed_profiles


@pytest.fixture(scope="session")
def _macros():
    return installed_profiles.connect()


@pytest.fixture
def db(_macros):
    """The profiles and macros, without types."""
    return _macros.cursor()


@pytest.fixture
def run(sample_home, monkeypatch):
    """A command, in this process, on the sample's release and with an empty home."""
    monkeypatch.setenv("CATALOG_RELEASES", str(sample_home / "releases"))

    def invoke(*arguments, stdin=None):
        done = CliRunner().invoke(app, [*map(str, arguments)], stdin, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    return invoke


@pytest.fixture
def notes():
    with collected() as found:
        yield found
