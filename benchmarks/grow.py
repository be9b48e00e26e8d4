"""Larger inputs, made from one night's: more regions, and more nights."""

import random
import re
from datetime import datetime
from pathlib import Path

import msgspec
import zstandard

from catalog.common.storage import Store
from catalog.pipeline.archive.archive import Archive
from catalog.pipeline.archive.records import GLOBAL, LISTING, Page, Run
from catalog.pipeline.archive.selection import usable

NIGHTLY_MOVE = 0.01
"""The standard deviation of a spot price's nightly step, as a share of the price."""


def more_regions(source: Path, target: Path, times: int) -> None:
    """Every region again under new names. GCP's pages cover all regions, so they are repeated."""
    old, new = Archive(Store(str(source))), Archive(Store(str(target)))
    attempts = [choice.used for choice in usable(old) if choice.used]
    listed = {each.unit.cloud: each.regions for each in attempts if each.unit.source == LISTING}
    prefixes = ["", *(f"x{number}" for number in range(1, times))]

    for attempt in attempts:
        unit, run = attempt.unit, attempt.run_id
        bodies = [
            (
                page.name[4:-4],
                zstandard.decompress(old.store.read(old.page_path(unit, run, page.name))),
            )
            for page in attempt.pages
        ]
        regions = listed[unit.cloud] if unit.region == GLOBAL else [unit.region]
        pattern = re.compile(rf"\b(?={'|'.join(regions)})".encode(), re.IGNORECASE)
        if unit.region != GLOBAL:
            copies = {unit._replace(region=prefix + unit.region): [prefix] for prefix in prefixes}
        else:
            copies = {unit: prefixes if unit.cloud == "gcp" else [""]}
        marked = [(extension, pattern.sub(b"\0", body)) for extension, body in bodies]
        for copy, marks in copies.items():
            renamed = (
                (e, body.replace(b"\0", mark.encode())) for mark in marks for e, body in marked
            )
            pages = [
                new.add_page(copy, run, f"{n:04}{e}", body) for n, (e, body) in enumerate(renamed)
            ]
            names = tuple(prefix + region for prefix in prefixes for region in attempt.regions)
            new.add_attempt(
                msgspec.structs.replace(attempt, unit=copy, pages=tuple(pages), regions=names)
            )


def another_night(source: Path, target: Path, moment: datetime, move: float = NIGHTLY_MOVE) -> None:
    """Adds the source's newest scrapes to the target as a run at that moment.

    Every AWS spot price takes a step, and is quoted to four decimals as AWS's are.
    """
    old, new = Archive(Store(str(source))), Archive(Store(str(target)))
    run = f"r{len(new.run_ids()) + 1:06}-{moment:%Y%m%dT%H%M%S.%f}Z"
    dice = random.Random(run)

    def stepped(price: re.Match[bytes]) -> bytes:
        return b"%.4f" % max(float(price[0]) * dice.gauss(1, move), 0.0001)

    for attempt in [choice.used for choice in usable(old) if choice.used]:
        unit, pages = attempt.unit, list[Page]()
        for page in attempt.pages:
            packed = old.store.read(old.page_path(unit, attempt.run_id, page.name))
            if move and unit.cloud == "aws" and unit.source.endswith("spot"):
                body = re.sub(rb"(?<=<spotPrice>)[\d.]+", stepped, zstandard.decompress(packed))
                pages.append(new.add_page(unit, run, page.name.removesuffix(".zst"), body))
            else:
                new.store.write(new.page_path(unit, run, page.name), packed)
                pages.append(page)
        again = {"run_id": run, "scraped_at": moment, "pages": tuple(pages)}
        new.add_attempt(msgspec.structs.replace(attempt, **again))
    new.finish_run(Run(run, moment))
