"""Helpers that tests import."""

import logging
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import duckdb
import pytest

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
NO_SHARED = "needs the reference material in ../shared, which is absent"

OFFLINE = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "AZURE_TOKEN_CREDENTIALS": "EnvironmentCredential",
    "CLOUDSDK_CONFIG": os.devnull,
    "NO_GCE_CHECK": "true",
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    # Python started by a test loads tests/guard/sitecustomize.py, which refuses other addresses.
    "PYTHONPATH": str(ROOT / "tests" / "guard"),
}


def shared(name):
    """A reference file, read in place. Skips the test where it is absent."""
    if not SHARED.exists():
        pytest.skip(NO_SHARED)
    if not (SHARED / name).exists():
        pytest.skip(f"../shared lacks {name}")
    return SHARED / name


def tool(name):
    """The path of an outside program. Skips the test where it is absent."""
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def catalog(*arguments, stdin="", env=None, cwd=None, timeout=1800, under=()):
    """Run the command as a user does. No run may end in a traceback."""
    done = subprocess.run(
        [*under, sys.executable, "-m", "catalog", *map(str, arguments)],
        input=stdin,
        env=os.environ | (env or {}),
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=timeout,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def against_standins(*arguments, faults="", env=None):
    serve = [sys.executable, shared("clouds/serve"), *faults.split(), "--"]
    return catalog(*arguments, env=env, under=serve)


@contextmanager
def _as_one_process():
    """Undoes what a command leaves to its process's end: its databases, and its logging.

    While a connection is open, DuckDB answers from it even after its file has been replaced.
    """
    connect, log = duckdb.connect, logging.getLogger("catalog")
    level, handlers, propagate = log.level, log.handlers[:], log.propagate
    try:
        with (
            ExitStack() as opened,
            patch("duckdb.connect", lambda *a, **k: opened.enter_context(connect(*a, **k))),
        ):
            yield
    finally:
        log.setLevel(level)
        log.handlers, log.propagate = handlers, propagate


def invoke(*arguments, stdin=None):
    """The same in this process, which is quicker: (exit status, output, messages)."""
    from typer.testing import CliRunner

    from catalog.cli.main import app
    from catalog.cli.render.messages import with_flags
    from catalog.common.errors import CatalogError

    with _as_one_process():
        result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin)
    if isinstance(error := result.exception, CatalogError):
        said = map(str, [*error.notes, error])
        return error.exit_status, result.stdout, result.stderr + "\n".join(map(with_flags, said))
    if not isinstance(error, SystemExit | None):
        raise error
    return result.exit_code, result.stdout, result.stderr
