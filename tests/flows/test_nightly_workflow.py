"""The steps of nightly.yml on fresh runners, against the fake clouds and a Pages-like server."""

import json
import shutil
from datetime import timedelta

import pytest

from tests.consumers.browser import chromium, visit
from tests.consumers.small_releases import OLD, contents, hosting, hosting_https, publish
from tests.fakes import edits, nights, world
from tests.fakes.server import ACCOUNTS, SECRETS
from tests.flows.github import Repository
from tests.support import invoke, tool

pytestmark = pytest.mark.tools

SIZE, REGION = "Standard_D2s_v5", "eastus"
LIST_PRICE, CUT_PRICE = 0.096, 0.0576
RESTORE = "Restore the history if the site lacks it"
SIGN_INS = {
    "AWS_ROLE_ARN": "arn:aws:iam::123456789012:role/catalog",
    "GCP_WORKLOAD_IDENTITY_PROVIDER": "projects/1/locations/global/workloadIdentityPools/p",
    "GCP_SERVICE_ACCOUNT": "catalog@example.iam.gserviceaccount.com",
    "GCP_PROJECT": ACCOUNTS["CATALOG_GCP_PROJECT"],
    "AZURE_CLIENT_ID": "client",
    "AZURE_TENANT_ID": "tenant",
    "AZURE_SUBSCRIPTION_ID": ACCOUNTS["AZURE_SUBSCRIPTION_ID"],
}


@pytest.fixture
def fork(tmp_path, monkeypatch, clouds):
    """A repository with Pages and no other setting. Its site is under a sub-path."""
    tool("curl"), tool("jq")
    world.add_plans(clouds.rows)
    certificate = tmp_path / "certificate.pem"
    for name in "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE":
        monkeypatch.setenv(name, str(certificate))
    with hosting_https(tmp_path / "www", certificate) as url:
        yield Repository(tmp_path / "www/catalog", f"{url}/catalog", tmp_path)


def succeeds(run):
    assert not run.failed_step, run.log
    return run


def published(site):
    """The manifest of the current release."""
    pointer = json.loads((site / "v1/latest.json").read_text())
    return json.loads((site / "v1" / pointer["datapackage"]).read_text())


def pulled_price(*url):
    assert invoke("pull", *url)[0] == 0
    return nights.price(SIZE, REGION)


def test_a_lost_site_is_restored_from_its_backup(fork, clouds, prefect):
    assert "::warning::" not in succeeds(fork.run()).log
    first = published(fork.site)
    assert 'href="manual/index.html"' in (fork.site / "index.html").read_text()
    assert (fork.site / "manual/index.html").exists()
    for tag in ["v1.0", *(f"site-backup-2026010{day}T031700Z" for day in range(1, 8))]:
        (fork.releases / tag).mkdir()

    shutil.rmtree(fork.site)
    edits.scale_azure(clouds, REGION, 1.1, SIZE)
    assert "::warning::The site gave no release" in succeeds(fork.run(days_later=1)).log
    assert published(fork.site)["catalog"]["previous"] == first["version"]
    assert pulled_price(fork.url) == 0.1056
    assert nights.query(
        "select on_demand_usd_per_hour::double from price_history "
        "where instance_type = ? and region = ? order by valid_from",
        SIZE,
        REGION,
    ) == [(LIST_PRICE,), (0.1056,)]
    kept = sorted(path.name for path in fork.releases.iterdir())
    assert (len(kept), kept[0], kept[-1]) == (8, "site-backup-20260103T031700Z", "v1.0")


@pytest.mark.slow
def test_four_nights_keep_the_history_and_confirm_a_price_cut(fork, clouds, prefect):
    first = succeeds(fork.run())
    assert "::warning::" not in first.log
    assert not [call for call in clouds.calls if "Authorization" in call.headers]
    assert first.summary.startswith(f"# Release {published(fork.site)['version']}")
    began = published(fork.site)["created"]

    edits.scale_azure(clouds, REGION, 0.6, SIZE)
    for night in 1, 2:
        run = succeeds(fork.run(days_later=night))
        assert "::warning::" in run.log
        assert f"Seen on {night} of the 3 nights" in run.summary
    assert pulled_price(fork.url) == LIST_PRICE
    third = fork.site / "v1" / published(fork.site)["version"]
    files = contents(third)

    assert "::warning::" not in succeeds(fork.run(days_later=3)).log
    assert published(fork.site)["catalog"]["confirmed"]
    assert published(fork.site)["catalog"]["history_since"] == began
    # A site has the history in its latest release only.
    assert contents(third) == {n: data for n, data in files.items() if "rate_history/" not in n}
    assert len(list(fork.site.glob("v1/*/"))) == 2

    assert pulled_price() == CUT_PRICE
    assert nights.price("m5.large", "us-east-1") == 0.096
    (old, start, end), (new, cut, still) = nights.query(
        "select on_demand_usd_per_hour::double, valid_from, valid_to from price_history "
        "where instance_type = ? and region = ? order by valid_from",
        SIZE,
        REGION,
    )
    assert (old, new, end, still) == (LIST_PRICE, CUT_PRICE, cut, None)
    assert f"{start:%Y-%m-%dT%H:%M:%SZ}" == began
    assert (cut - start) // timedelta(days=1) == 1  # Dated from the night that first saw it.

    with hosting(fork.site.parent) as url, chromium(tool("chromium")) as browser:
        question = f"cloud=azure&region={REGION}&type=azure,{SIZE}"
        text = visit(browser.new_page(), f"{url}/catalog", question).inner_text("body")
    assert published(fork.site)["version"] in text
    assert f"${CUT_PRICE}" in text


@pytest.mark.slow
def test_a_fork_with_sign_ins_survives_a_failed_one_and_accepts_a_doubt(
    fork, clouds, prefect, monkeypatch
):
    fork.secrets = SIGN_INS
    assert "::warning::" not in succeeds(fork.run()).log
    page = {"index.html", "catalogue.html", "type.html", "calculator", "browse"}
    assert {path.name for path in fork.site.iterdir()} == {*page, "manual", "v1"}
    assert not list(fork.site.rglob("*.zst"))  # The raw archive's pages.
    everything = b"".join(contents(fork.site).values())
    assert [text for text in (SECRETS | ACCOUNTS).values() if text.encode() in everything] == []

    fork.failing_actions = {"google-github-actions/auth"}
    monkeypatch.delenv("CATALOG_GCP_TOKEN")
    edits.scale_azure(clouds, REGION, 0.6, SIZE)
    reason = "It's real; $(false) stays text"
    run = succeeds(fork.run(days_later=1, accept=f"azure/{SIZE}", reason=reason))
    assert "::warning::A sign-in failed" in run.log
    assert pulled_price(fork.url) == CUT_PRICE
    assert nights.price("n2-standard-2", "us-east1") == pytest.approx(0.097118)
    assert [each["reason"] for each in published(fork.site)["catalog"]["accepted"]] == [reason]


def test_after_a_failed_pull_nothing_is_scraped_or_deployed(fork, clouds):
    (publish(fork.site, OLD) / "prices.parquet").unlink()
    before = contents(fork.site)
    run = fork.run()
    assert run.failed_step == RESTORE
    assert (clouds.calls, contents(fork.site)) == ([], before)


def test_no_history_is_started_while_the_backups_cannot_be_listed(fork, clouds):
    (fork.github / "down").touch()
    assert (fork.run().failed_step, clouds.calls) == (RESTORE, [])


@pytest.mark.slow
def test_a_repository_with_buckets_publishes_there_and_needs_no_pages(
    fork, clouds, prefect, tmp_path
):
    releases = tmp_path / "releases-bucket"
    fork.has_pages, fork.secrets = False, SIGN_INS
    fork.variables = {"CATALOG_RELEASES": str(releases), "CATALOG_ARCHIVE": str(tmp_path / "raw")}
    steps = succeeds(fork.run()).steps
    assert not [step for step in steps if "pages" in step]
    assert "Remove old releases from the bucket" in steps

    clouds.calls.clear()
    succeeds(fork.run(accept="azure/prices", reason="Checked"))
    assert clouds.calls == []
    assert pulled_price(releases) == LIST_PRICE


def test_a_repository_with_neither_pages_nor_a_bucket_skips_its_schedule(fork):
    fork.has_pages = False
    assert fork.run().steps == []
