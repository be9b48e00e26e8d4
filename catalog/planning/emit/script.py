"""What every format shares: the comments above its text, and the labels that it must set."""

import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from catalog.common.errors import InputError
from catalog.common.quantity import format_bytes
from catalog.planning.constraints import ARCH, INSTANCE_TYPE, OS, REGION, zone_ordinal
from catalog.planning.model import Pool
from catalog.planning.summaries import part_of_a_card

_WORD = r"[A-Za-z0-9](?:[-\w.]{0,61}[A-Za-z0-9])?"
LABEL = re.compile(rf"(?:[a-z0-9][-a-z0-9.]{{0,252}}/)?{_WORD}=(?:{_WORD})?", re.ASCII)


@dataclass
class Script:
    """Collects the comments that go above the emitted text."""

    remarks: list[str] = field(default_factory=list)
    not_honoured: list[str] = field(default_factory=list)

    def remark_on(self, pool: Pool) -> None:
        """Adds what the user must do by hand, and refuses a label that Kubernetes would refuse."""
        for key, value in (*pool.labels.items(), *pool.taints):
            if not LABEL.fullmatch(f"{key}={value}"):
                raise InputError(
                    f"{f'{key}={value}'[:200]!r} is not a label or taint that a node can have."
                )
        name, offer = pool.name, pool.offer
        if pool.has_unknown_zones:
            zones = ", ".join(map(zone_ordinal, pool.nodes_by_zone))
            self.remarks.append(
                f"The zones are unknown, so none is set for the pool {name}. Add those of yours "
                f"that it is sized for ({zones}), if they offer {offer.instance_type}."
            )
        if offer.architecture is None:
            self.remarks.append(f"Check the architecture of {offer.instance_type}: it is unknown.")
        if offer.architecture == "arm64":
            self.remarks.append(f"The images for the pool {name} must be built for arm64.")
        if offer.is_part_of_a_card:
            self.remarks.append(part_of_a_card(offer))
        if pool.extended_resources and offer.platform != "gke":
            self.remarks.append(
                f"The pool {name} needs the device plugin for {', '.join(pool.extended_resources)}."
            )
            if pool.gpu_slices > 1 and offer.gpus:
                self.remarks.append(f"Set its time slicing to {pool.gpu_slices} replicas of a GPU.")
        if pool.hugepages_bytes:
            size = format_bytes(pool.hugepages_bytes)
            self.not_honoured.append(
                f"hugepages: add the settings that give each node of {name} {size}"
            )

    def remark_on_spot_types(self, pool: Pool) -> None:
        if len(pool.instance_types) > 1:
            self.remarks.append(
                f"{pool.name} is priced as {pool.instance_types[0]}. Its other spot types hold the "
                "same pods, and may cost more."
            )

    def remark_on_uneven_zones(self, pool: Pool) -> None:
        if len(set(pool.nodes_by_zone.values())) > 1:
            self.remarks.append(
                f"The nodes of {pool.name} do not divide evenly among its zones. "
                "The cloud chooses which zones get more."
            )

    def labels(
        self, pool: Pool, *, automatic: tuple[str, ...], refused: tuple[str, ...] = ()
    ) -> dict[str, str]:
        """The labels to write, less those with a prefix that the tool sets itself or refuses."""
        labels = {}
        for key, value in pool.labels.items():
            if key in (OS, ARCH, INSTANCE_TYPE, REGION) or key.startswith(automatic):
                continue
            if key.startswith(refused):
                self.not_honoured.append(f"the label {key}={value}, which this tool cannot set")
            else:
                labels[key] = value
        return labels

    def comments(self) -> str:
        lines = [*self.remarks, *(f"WARNING, not honoured: {each}" for each in self.not_honoured)]
        return "".join(f"# {' '.join(line.split())}\n" for line in dict.fromkeys(lines))


def shell_command(start: str, *lines: Sequence[object]) -> str:
    return " \\\n  ".join([start, *(shlex.join(map(str, line)) for line in lines if line)])


def option(name: str, values: Iterable[object]) -> list[str]:
    """The option and its comma-separated values, or nothing if there are no values."""
    joined = ",".join(map(str, values))
    return [name, joined] if joined else []


def pairs(labels: dict[str, str]) -> list[str]:
    return [f"{key}={value}" for key, value in labels.items()]
