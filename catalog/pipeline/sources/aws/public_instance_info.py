"""The interface limits that EKS's own nodes boot with. It has new types before limits.go does."""

from collections.abc import Iterator

import msgspec

from catalog.pipeline.sources.aws import files
from catalog.pipeline.sources.session import Caller, Reply

PATH = "/awslabs/amazon-eks-ami/main/nodeadm/internal/kubelet/instance-info.jsonl"


class InstanceInfo(msgspec.Struct, rename="camel"):
    instance_type: str
    default_max_enis: int = msgspec.field(name="defaultMaxENIs")
    ipv4_addresses_per_interface: int


def fetch(caller: Caller) -> Iterator[Reply]:
    return files.download(caller, caller.settings.aws_eni_limits_endpoint, PATH, _count_rows)


def _count_rows(body: bytes) -> int:
    return len(msgspec.json.Decoder(InstanceInfo).decode_lines(body))
