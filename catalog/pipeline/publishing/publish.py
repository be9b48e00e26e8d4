"""Stores a draft as a new immutable release, then moves the pointer."""

import json
from datetime import datetime
from pathlib import Path

from catalog import web
from catalog.pipeline.archive.archive import Archive
from catalog.pipeline.archive.records import HistoryMark
from catalog.releases import summary
from catalog.releases.reader import Release
from catalog.releases.store import MANIFEST, Manifest, ReleaseStore


def publish(draft: Path, releases: ReleaseStore, archive: Archive) -> summary.Summary:
    """A draft that equals the release before it is not stored again."""
    manifest = json.loads((draft / MANIFEST).read_bytes())
    facts = manifest["catalog"]
    before = releases.newest(sample=True) if facts["is_sample"] else facts["previous"]
    twin = before and releases.manifest(before)
    is_new = not (twin and _same_build(twin, manifest) and Release(releases, twin).is_whole())
    if is_new:
        releases.add(manifest["version"], draft)
    else:
        manifest = twin
    web.install(releases.store)
    releases.point_at(manifest)
    if not facts["is_sample"]:
        times = map(datetime.fromisoformat, (manifest["created"], facts["history_since"]))
        archive.mark_history(HistoryMark(manifest["version"], *times))
    return summary.record(Release(releases, manifest), is_new=is_new)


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
