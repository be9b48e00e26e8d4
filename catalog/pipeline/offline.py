"""Builds and publishes from the archive as it stands, without a scrape."""

from collections.abc import Callable, Sequence

from catalog.common import locations, settings
from catalog.common.errors import InputError
from catalog.pipeline.archive import lock
from catalog.pipeline.archive.archive import Archive
from catalog.pipeline.modeling import builder
from catalog.pipeline.modeling.builder import Rulings
from catalog.pipeline.publishing.publish import publish
from catalog.pipeline.rulings import accepted, given_up
from catalog.releases import summary
from catalog.releases.open import Release
from catalog.releases.pull import fetch_history
from catalog.releases.store import ReleaseStore, is_sample
from catalog.releases.summary import Summary


def build(accept: Sequence[str], reason: str | None, *, restart_history: bool) -> Summary:
    """`accept` names doubted values to publish, and `reason` says why they are right."""
    if reason and not accept:
        raise InputError("`reason=` needs `accept=`.")
    why = reason or Rulings.reason

    def rule(archive: Archive, previous: Release | None) -> Rulings:
        if not accept:
            return Rulings(restart_history=restart_history)
        values = accepted(accept, archive, previous, why)
        return Rulings(values, why, restart_history=restart_history)

    return _publish(rule)


def give_up(places: Sequence[str], *, undo: bool) -> Summary:
    """Publishes without these clouds or regions, or with `undo` with them again."""
    return _publish(
        lambda archive, previous: Rulings(given_up=given_up(places, archive, previous, undo=undo))
    )


def _publish(rule: Callable[[Archive, Release | None], Rulings]) -> Summary:
    settings.load()
    archive, releases = Archive(locations.archive()), ReleaseStore(locations.releases())
    with lock.hold(archive.store):
        fetch_history(releases)
        rulings = rule(archive, builder.previous_release(releases))
        with summary.failure_recorded(), builder.workspace() as folder:
            sample = is_sample(releases.current() or "") and not archive.run_ids()
            draft = builder.build(archive, releases, folder, rulings, sample=sample)
            return publish(draft, releases, archive)
