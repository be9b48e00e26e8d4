"""The settings of a run, from CATALOG_* variables. The reference shows each docstring."""

from datetime import timedelta
from ipaddress import ip_address
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from catalog.common.errors import InputError


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def safe_endpoint(url: str) -> str:
    parts = urlsplit(url)
    if not parts.hostname or not (
        parts.scheme == "https" or (parts.scheme == "http" and is_loopback(url))
    ):
        raise ValueError("must be an https URL, or http on loopback")
    return url.rstrip("/")


DEFAULT_TIMEOUT_SECONDS = 20

Endpoint = Annotated[str, AfterValidator(safe_endpoint)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CATALOG_", env_ignore_empty=True)

    aws_feeds_endpoint: Endpoint = "https://b0.p.awsstatic.com"
    """The feeds behind AWS's pricing pages. A run with an account reads EBS's prices there too."""
    aws_spot_endpoint: Endpoint = "https://website.spot.ec2.aws.a2z.com"
    """AWS's spot prices, for a run without an account."""
    aws_price_list_endpoint: Endpoint = "https://pricing.us-east-1.amazonaws.com"
    """The bulk price files of EKS and EC2."""
    aws_spot_advisor_endpoint: Endpoint = "https://spot-bid-advisor.s3.amazonaws.com"
    """The spot interruption bands."""
    aws_eni_limits_endpoint: Endpoint = "https://raw.githubusercontent.com"
    """AWS's tables of interface limits, `limits.go` and `instance-info.jsonl`."""
    gcp_project: str | None = None
    """The project whose API quota a scrape uses. Default: the one that the credentials name."""
    gcp_token: SecretStr | None = None
    """An access token, so that the SDK does not look for credentials."""
    gcp_endpoint: Endpoint = "https://compute.googleapis.com"
    """The Compute Engine API."""
    gcp_billing_endpoint: Endpoint = "https://cloudbilling.googleapis.com"
    """The Cloud Billing API."""
    gcp_public_endpoint: Endpoint = "https://raw.githubusercontent.com"
    """The second-hand copy of Google's types and prices, for a run without an account."""
    azure_subscription: str | None = Field(default=None, validation_alias="AZURE_SUBSCRIPTION_ID")
    """The subscription whose API quota a scrape uses. Default: the credentials' only one."""
    azure_token: SecretStr | None = None
    """An access token, so that the SDK does not look for credentials."""
    azure_endpoint: Endpoint = "https://management.azure.com"
    """Azure Resource Manager."""
    azure_prices_endpoint: Endpoint = "https://prices.azure.com"
    """Azure Retail Prices, which is sent no credentials."""
    azure_calculator_endpoint: Endpoint = "https://azure.microsoft.com"
    """Azure's shapes, for a run without an account."""

    aws_ec2_rate: PositiveFloat = 20
    """Calls a second. The quota is 20 in each region, in bursts of up to 100."""
    aws_pricing_rate: PositiveFloat = 5
    """Calls a second. The quota is 5, in bursts of up to 10."""
    aws_savingsplans_rate: PositiveFloat = 5
    """Calls a second. The quota is undocumented, so this is the Pricing API's."""
    aws_files_rate: PositiveFloat = 10
    """Calls a second to each host of public files. The quota is undocumented."""
    gcp_compute_rate: PositiveFloat = 25
    """Calls a second. The quota is about 1,500 list calls a minute."""
    gcp_billing_rate: PositiveFloat = 5
    """Calls a second. The quota is 300 a minute."""
    gcp_public_rate: PositiveFloat = 2
    """Calls a second. A run makes three."""
    azure_rate: PositiveFloat = 25
    """Calls a second. The quota is 25, in bursts of up to 250."""
    azure_prices_rate: PositiveFloat = 2
    """Calls a second. The quota is undocumented: some users report a 60 s wait after ten."""

    threads: PositiveInt = 24
    """How many scraping tasks run at once."""
    timeout_seconds: PositiveFloat = DEFAULT_TIMEOUT_SECONDS
    """How long a server may stay silent. A whole reply may take twice as long, and sources that are
    known to be slow get up to 15 times as long."""
    retry_seconds: PositiveFloat = 30
    """For how long a failing call is tried again."""
    max_stale_days: float = Field(default=7, gt=0, le=3650)
    """For how long a stale price is used. It applies to a run and, if you set it, to reading."""
    publish_offer: bool = False
    """Put the rates of `--azure-offer` into the release, for anyone who can read it."""
    dask_address: str | None = None
    """A Dask scheduler to scrape on, such as `tcp://scheduler:8786`."""

    @property
    def max_stale(self) -> timedelta:
        return timedelta(days=self.max_stale_days)

    def rate(self, name: str, endpoint: str) -> float | None:
        """The named rate. A loopback endpoint has no limit unless one was set."""
        lifted = is_loopback(endpoint) and name not in self.model_fields_set
        return None if lifted else float(getattr(self, name))


def load() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        raise InputError(f"CATALOG_{str(first['loc'][0]).upper()}: {problem}") from None
