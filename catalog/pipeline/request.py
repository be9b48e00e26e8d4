"""What a run is asked to scrape."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from catalog.common import settings
from catalog.common.errors import InputError
from catalog.pipeline import registry
from catalog.pipeline.archive.records import Scope, Unit
from catalog.pipeline.sources.session import load

OFFER = re.compile(r"[A-Z0-9][A-Z0-9-]{0,63}")


@dataclass(frozen=True)
class RunRequest:
    clouds: list[str]
    regions: list[str]
    options: dict[str, str]
    """The values that sources.csv's `option` column names."""
    public_clouds: frozenset[str] = frozenset()
    """Those to read without an account."""

    @classmethod
    def checked(
        cls, clouds: Sequence[str], regions: Sequence[str], offer: str | None, public: bool = False
    ) -> Self:
        known, asked = list(registry.clouds()), _names(clouds)
        if unknown := [cloud for cloud in asked if cloud not in known]:
            raise InputError(f"No cloud {unknown[0]!r}. Choose from {', '.join(known)}.")
        if offer and not OFFER.fullmatch(offer := offer.strip().upper()):
            raise InputError(f"{offer!r} is no Azure offer id. One looks like MS-AZR-0003P.")
        if offer and asked and "azure" not in asked:
            raise InputError("`azure_offer=` needs Azure among the clouds.")
        if offer and public:
            raise InputError("An offer's RateCard needs an Azure account, so leave out `public=`.")
        options = {"azure_offer": offer} if offer else {}
        return cls(asked or known, _names(regions), options, frozenset(known if public else ()))

    @property
    def scope(self) -> Scope:
        return Scope(
            tuple(sorted(self.clouds)),
            tuple(sorted(self.regions)),
            tuple(sorted(self.public_clouds)),
            tuple(sorted(self.options.items())),
        )

    def sources(self) -> list[registry.Source]:
        return [
            source
            for source in registry.sources().values()
            if source.cloud in self.clouds and source.option in (None, *self.options)
            if source.is_fetched(public=source.cloud in self.public_clouds)
        ]

    def sources_beyond_account(self, cloud: str) -> list[registry.Source]:
        """The public sources that refresh a region which the cloud's account does not list."""
        everywhere = {
            feed
            for source in self.sources()
            if source.cloud == cloud and not source.is_regional
            for feed in source.feeds.split()
        }
        return [
            source
            for source in registry.sources().values()
            if source.cloud == cloud and source.is_fetched(public=True)
            if source.is_regional or not everywhere.issuperset(source.feeds.split())
        ]

    def listing(self, cloud: str) -> Unit | None:
        """None for a cloud that is to be read without an account, but has no public sources."""
        units = (Unit(each.cloud, each.name) for each in self.sources() if each.cloud == cloud)
        return next((unit for unit in units if unit.is_listing), None)

    def import_sdks(self) -> None:
        """This takes seconds, which a caller can spend while it waits for something else."""
        for source in self.sources():
            load(source.cloud, source.name)


def _names(given: Sequence[str]) -> list[str]:
    return list(
        dict.fromkeys(name for each in given for name in re.findall(r"[^,\s]+", each.lower()))
    )


def flow_parameters(
    sample: bool,
    public: bool,
    clouds: list[str] | None,
    regions: list[str] | None,
    offer: str | None,
) -> dict[str, Any]:
    """The nightly flow's parameters, checked so that a slip is refused before Prefect starts."""
    if sample and (public or clouds or regions or offer):
        raise InputError(
            "`sample=` scrapes nothing, so it takes no `public=`, `cloud=`, `region=` or offer."
        )
    settings.load()
    request = RunRequest.checked(clouds or (), regions or (), offer, public)
    return {
        "clouds": request.clouds,
        "regions": request.regions,
        "azure_offer": request.options.get("azure_offer"),
        "sample": sample,
        "public": public,
    }
