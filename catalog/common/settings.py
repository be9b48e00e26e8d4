"""The settings of a run, from CATALOG_* variables. docs/settings.md explains each."""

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
    aws_spot_endpoint: Endpoint = "https://website.spot.ec2.aws.a2z.com"
    aws_price_list_endpoint: Endpoint = "https://pricing.us-east-1.amazonaws.com"
    aws_spot_advisor_endpoint: Endpoint = "https://spot-bid-advisor.s3.amazonaws.com"
    aws_eni_limits_endpoint: Endpoint = "https://raw.githubusercontent.com"
    gcp_project: str | None = None
    gcp_token: SecretStr | None = None
    gcp_endpoint: Endpoint = "https://compute.googleapis.com"
    gcp_billing_endpoint: Endpoint = "https://cloudbilling.googleapis.com"
    gcp_public_endpoint: Endpoint = "https://raw.githubusercontent.com"
    azure_subscription: str | None = Field(default=None, validation_alias="AZURE_SUBSCRIPTION_ID")
    azure_token: SecretStr | None = None
    azure_endpoint: Endpoint = "https://management.azure.com"
    azure_prices_endpoint: Endpoint = "https://prices.azure.com"
    azure_calculator_endpoint: Endpoint = "https://azure.microsoft.com"

    # Calls a second. Each default is the provider's quota, where it documents one.
    aws_ec2_rate: PositiveFloat = 20
    aws_pricing_rate: PositiveFloat = 5
    aws_savingsplans_rate: PositiveFloat = 5
    aws_files_rate: PositiveFloat = 10
    gcp_compute_rate: PositiveFloat = 25
    gcp_billing_rate: PositiveFloat = 5
    gcp_public_rate: PositiveFloat = 2
    azure_rate: PositiveFloat = 25
    azure_prices_rate: PositiveFloat = 2

    threads: PositiveInt = 24
    timeout_seconds: PositiveFloat = DEFAULT_TIMEOUT_SECONDS
    retry_seconds: PositiveFloat = 30
    max_stale_days: float = Field(default=7, gt=0, le=3650)
    publish_offer: bool = False
    dask_address: str | None = None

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
