"""Stores a draft as a new immutable release, then moves the pointer."""

import json
from datetime import datetime
from pathlib import Path

from catalog import web
from catalog.common.errors import Blocked
from catalog.pipeline.archive.archive import Archive
from catalog.pipeline.archive.records import HistoryMark
from catalog.releases import summary
from catalog.releases.history import lineage
from catalog.releases.open import Release
from catalog.releases.store import MANIFEST, Manifest, ReleaseStore, is_sample


def publish(draft: Path, releases: ReleaseStore, archive: Archive) -> summary.Summary:
    """A draft that equals the release before it is not stored again."""
    manifest = json.loads((draft / MANIFEST).read_bytes())
    facts = manifest["catalog"]
    if not facts["is_sample"]:
        _check_nothing_came_between(facts["previous"], releases)
    before = releases.newest(sample=True) if facts["is_sample"] else facts["previous"]
    twin = before and releases.manifest(before)
    is_new = not (twin and _same_build(twin, manifest) and Release(releases, twin).is_whole())
    if is_new:
        # What the manifest lists and the draft lacks has not changed since the previous release.
        kept = [name for name in Release(releases, manifest).files if not (draft / name).exists()]
        releases.add(manifest["version"], draft, dict.fromkeys(kept, facts["previous"]))
    else:
        manifest = twin
    web.install(releases.store)
    releases.point_at(manifest, [] if is_new else releases.rolled_back())
    if not facts["is_sample"]:
        created, since = map(datetime.fromisoformat, (manifest["created"], facts["history_since"]))
        mark = HistoryMark(manifest["version"], created, since, lineage.name(manifest))
        archive.mark_history(mark)
    return summary.record(Release(releases, manifest), is_new=is_new)


def _check_nothing_came_between(previous: str | None, releases: ReleaseStore) -> None:
    """Another machine may write to the same bucket, and a read of the pointer may have failed."""
    current = releases.current()
    if current and not is_sample(current) and current != previous:
        raise Blocked(
            f"Release {current} became current in {releases.store} during this build, which lacks "
            "its history. Nothing was published. Run `catalog run` again.",
            code="history_lost",
        )


def _same_build(one: Manifest, other: Manifest) -> bool:
    """`changes` is left out: against its own release, a repeated build has none."""

    def essence(manifest: Manifest) -> object:
        hashes = {
            each["path"]: each["hash"]
            for each in manifest["resources"]
            if each["path"].endswith(".parquet") and each["path"] != "changes.parquet"
        }
        facts = manifest.get("catalog", {})
        return manifest["created"], facts.get("code"), facts.get("given_up"), hashes

    return essence(one) == essence(other)
