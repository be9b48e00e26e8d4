"""What every format shares: the comments above its text, and the quoting of commands."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from catalog.common.errors import InputError
from catalog.common.quantity import format_bytes
from catalog.planning.constraints import zone_ordinal
from catalog.planning.model import Pool
from catalog.planning.summaries import part_of_a_card, spot_range
from catalog.platforms import platform_of

_WORD = r"[A-Za-z0-9](?:[-\w.]{0,61}[A-Za-z0-9])?"
DNS_LABEL = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_DOMAIN = rf"(?=[^/]{{1,253}}/){DNS_LABEL}(?:\.{DNS_LABEL})*"
LABEL = re.compile(rf"(?:{_DOMAIN}/)?{_WORD}=(?:{_WORD})?", re.ASCII)


@dataclass
class Script:
    """Collects the comments that go above the emitted text."""

    remarks: list[str] = field(default_factory=list)
    not_honoured: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    """What the user must do as well, to get what was priced."""

    def remark_on(self, pool: Pool) -> None:
        """Adds what the user must do by hand, and refuses what the cluster would refuse."""
        for key, value in (*pool.labels.items(), *pool.taints):
            if not LABEL.fullmatch(f"{key}={value}"):
                raise InputError(
                    f"{f'{key}={value}'[:200]!r} is not a label or taint that a node can have."
                )
        name, offer, platform = pool.name, pool.offer, platform_of(pool.offer)
        platform.check_settings(offer, pool.disk_gib)
        if platform.name and (step := platform.profile_step(offer)):
            self.steps.append(step)
        if pool.has_unknown_zones:
            zones = ", ".join(map(zone_ordinal, pool.nodes_by_zone))
            self.remarks.append(
                f"The zones are unknown. Give the pool {name} those of yours that it is sized "
                f"for ({zones}), if they offer {offer.instance_type}."
            )
        if offer.architecture is None:
            self.remarks.append(f"Check the architecture of {offer.instance_type}: it is unknown.")
        if offer.architecture == "arm64":
            self.remarks.append(f"The images for the pool {name} must be built for arm64.")
        if offer.is_part_of_a_card:
            self.remarks.append(part_of_a_card(offer))
        if pool.extended_resources and offer.platform != "gke":
            self.steps.append(
                f"Install the device plugin for {', '.join(pool.extended_resources)}."
            )
            if pool.gpu_slices > 1 and offer.gpus:
                self.steps.append(f"Set its time slicing to {pool.gpu_slices} replicas of a GPU.")
        if offer.gpu_maker == "amd":
            self.steps.append(f"Install AMD's GPU Operator, as the image of {name} has no driver.")
        if pool.hugepages_bytes:
            size = format_bytes(pool.hugepages_bytes)
            self.not_honoured.append(
                f"hugepages: add the settings that give each node of {name} {size}"
            )

    def remark_on_spot_types(self, pool: Pool) -> None:
        self.remarks += spot_range(pool)

    def remark_on_uneven_zones(self, pool: Pool) -> None:
        if len(set(pool.nodes_by_zone.values())) > 1:
            self.remarks.append(
                f"The nodes of {pool.name} do not divide evenly among its zones. "
                "The cloud chooses which zones get more."
            )

    def check_size(self, pool: Pool, most_nodes: int) -> None:
        if pool.max_nodes > most_nodes:
            self.not_honoured.append(
                f"the {pool.max_nodes:,} nodes that {pool.name} can need, "
                f"as a pool has at most {most_nodes:,}: split it"
            )

    def comments(self) -> str:
        steps = dict.fromkeys(self.steps)
        lines = [
            *self.remarks,
            *(f"Step {number}: {step}" for number, step in enumerate(steps, 1)),
            *(f"WARNING, not honoured: {each}" for each in self.not_honoured),
        ]
        return "".join(f"# {_one_line(line)}\n" for line in dict.fromkeys(lines))


def _one_line(text: str) -> str:
    """Nothing in a user's name for something may end the comment, or make its file unreadable."""
    return "".join(c if c.isprintable() else "?" for c in " ".join(text.split()))


def shell_command(start: str, *lines: Sequence[object]) -> str:
    return " \\\n  ".join([start, *(shlex.join(map(str, line)) for line in lines if line)])


def option(name: str, values: Iterable[object]) -> list[str]:
    """The option and its comma-separated values, or nothing if there are no values."""
    joined = ",".join(map(str, values))
    return [name, joined] if joined else []


def pairs(labels: Mapping[str, str]) -> list[str]:
    return [f"{key}={value}" for key, value in labels.items()]
