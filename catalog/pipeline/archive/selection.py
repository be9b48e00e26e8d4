"""Which scrape of each unit a build uses: the newest that is complete and not rejected.

Resuming, scraping one cloud and carrying a failed region forward all come down to this.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from catalog.common.storage import in_parallel
from catalog.pipeline.archive.archive import Archive
from catalog.pipeline.archive.records import GLOBAL, LISTING, Attempt, Decision, Unit
from catalog.pipeline.registry import Source, sources


@dataclass(frozen=True)
class ScrapeChoice:
    latest: Attempt
    used: Attempt | None
    problem: str | None
    """Why the latest attempt is not the one used."""
    problem_code: str | None
    runs: list[str]
    """Every run that attempted the unit, newest first."""

    @property
    def unit(self) -> Unit:
        return self.latest.unit

    @property
    def source(self) -> Source:
        return sources()[self.unit[:2]]


def rejections(decisions: Iterable[Decision]) -> dict[str, Decision]:
    """The decision on each attempt that stands rejected."""
    last = {key: decision for decision in decisions for key in decision.attempts}
    return {key: each for key, each in last.items() if each.verdict == "rejected"}


def _choose(
    archive: Archive, unit: Unit, runs: list[str], rejected: Mapping[str, Decision]
) -> ScrapeChoice:
    latest = archive.attempt(unit, runs[0])
    if latest.error:
        problem, code = latest.error, latest.error_code
    elif rejection := rejected.get(latest.key):
        problem, code = rejection.reason, rejection.code
    else:
        return ScrapeChoice(latest, latest, None, None, runs)
    older = (archive.attempt(unit, run) for run in runs[1:] if f"{unit}/{run}" not in rejected)
    good = (each for each in older if not each.error and each.argument == latest.argument)
    return ScrapeChoice(latest, next(good, None), problem, code, runs)


def listed_regions(archive: Archive, listing: Attempt) -> tuple[str, ...]:
    """The regions of the last good listing before this one."""
    runs = [run for run in archive.index().get(listing.unit, []) if run < listing.run_id]
    if not runs:
        return ()
    used = _choose(archive, listing.unit, runs, rejections(archive.decisions())).used
    return used.regions if used else ()


def listings(choices: Iterable[ScrapeChoice]) -> dict[str, ScrapeChoice]:
    """Each cloud's listing of regions: its account's or the public one, whichever ran last."""

    def recency(listing: ScrapeChoice) -> tuple[bool, str, datetime]:
        return listing.problem_code != "rolled_back", listing.runs[0], listing.latest.scraped_at

    found = sorted((choice for choice in choices if choice.unit.is_listing), key=recency)
    return {listing.unit.cloud: listing for listing in found}


def usable(archive: Archive, public: Collection[tuple[str, str]] = ()) -> list[ScrapeChoice]:
    """For every unit that still matters, whatever its age.

    `public` has the regions that only public sources give, which no account's listing ends.
    """
    index = {unit: runs for unit, runs in archive.index().items() if unit[:2] in sources()}
    rejected = rejections(archive.decisions())
    choices = in_parallel(lambda unit: _choose(archive, unit, index[unit], rejected), index)
    listed = {
        cloud: {
            *listing.used.regions,
            *(region for of, region in public if of == cloud and listing.unit.source == LISTING),
        }
        for cloud, listing in listings(choices).items()
        if listing.used
    }

    def matters(choice: ScrapeChoice) -> bool:
        cloud, _, region = choice.unit
        if choice.source.option:  # It lapses once a run scrapes its cloud without the option.
            others = (r[0] for u, r in index.items() if u.cloud == cloud and not u.is_listing)
            if choice.latest.run_id < max(others):
                return False
        return region == GLOBAL or cloud not in listed or region in listed[cloud]

    return list(filter(matters, choices))


def has_used_account(archive: Archive, cloud: str) -> bool:
    """Whether the cloud has ever answered this archive's credentials."""
    return any(
        not archive.attempt(unit, run).error
        for unit, runs in archive.index().items()
        if unit == Unit(cloud, LISTING)
        for run in runs
    )


def last_attempts(archive: Archive) -> list[Attempt]:
    """Those of the newest run that has not been rolled back."""
    rejected = rejections(archive.decisions())
    undone = {key for key, decision in rejected.items() if decision.code == "rolled_back"}
    standing = [
        (run, unit)
        for unit, runs in archive.index().items()
        for run in runs
        if f"{unit}/{run}" not in undone
    ]
    last = max(standing, default=("",))[0]
    units = [unit for run, unit in standing if run == last]
    return in_parallel(lambda unit: archive.attempt(unit, last), units)
