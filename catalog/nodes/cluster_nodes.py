"""Reads real nodes from kubectl's output, and their kubelets' settings from /configz."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from catalog.common import documents, quantity
from catalog.common.errors import InputError
from catalog.nodes import amounts, described_nodes
from catalog.nodes.lookup import Row

MAX_NODES = 100_000
EXPECTED = "the output of `kubectl get nodes -o json` or `-o yaml`, or of `kubectl describe nodes`"


@dataclass(frozen=True)
class NodeResources:
    """In millicores and bytes. None where the node does not say."""

    cpu: int | None
    memory: int | None
    disk: int | None
    pods: int | None
    hugepages: int


@dataclass(frozen=True)
class RealNode:
    name: str
    labels: dict[str, str]
    os_image: str
    kubelet_version: str
    is_windows: bool
    provider_id: str
    capacity: NodeResources
    allocatable: NodeResources

    @property
    def instance_type(self) -> str | None:
        keys = ("node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type")
        return next(filter(None, map(self.labels.get, keys)), None)


def read_nodes(path: str) -> list[RealNode]:
    text, source = documents.read_text(path), documents.source_name(path)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if described_nodes.is_description(text):
        objects = described_nodes.read(text, source)
    else:
        objects = []
        for document in documents.parse_documents(text, source, as_typed=True):
            objects += _listed(document.value, document.where)
    return _nodes(objects, source)


def from_objects(parsed: Sequence[Mapping[str, Any]]) -> list[RealNode]:
    """From Nodes or lists of them, as the API's JSON gives them."""
    source = "`nodes=`"
    return _nodes([node for each in parsed for node in _listed(each, source)], source)


def _nodes(objects: list[Row], source: str) -> list[RealNode]:
    if not objects:
        raise InputError(f"{source} holds no node. Give {EXPECTED}.")
    if len(objects) > MAX_NODES:
        raise InputError(f"{source} holds over {MAX_NODES} nodes, which is the limit.")
    return [_node(each, source) for each in objects]


def _listed(value: Any, where: str) -> list[Row]:
    if isinstance(value, dict) and "kubeletconfig" in value:
        raise InputError(f"{where}: this is a /configz. Give it as `configz=`, beside its node.")
    items = value.get("items", [value]) if isinstance(value, dict) else value
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise InputError(f"{where}: expected {EXPECTED}.")
    return list(filter(_is_node, items))


def _is_node(item: Row) -> bool:
    """The API's own NodeList leaves out each item's kind."""
    status = item.get("status")
    return item.get("kind") == "Node" or (isinstance(status, dict) and "allocatable" in status)


def _part(value: Row, path: str, where: str) -> Row:
    for key in path.split("."):
        value = value.get(key) or {}
        if not isinstance(value, dict):
            raise InputError(f"{where}: {path} is not a mapping.")
    return value


def _node(value: Row, source: str) -> RealNode:
    name = str(_part(value, "metadata", source).get("name") or "(unnamed)")[:253]
    where = f"{source}, node {name}"
    labels = {str(key): str(item) for key, item in _part(value, "metadata.labels", where).items()}
    info = _part(value, "status.nodeInfo", where)
    return RealNode(
        name=name.encode(errors="replace").decode(),
        labels=labels,
        os_image=str(info.get("osImage") or ""),
        kubelet_version=str(info.get("kubeletVersion") or ""),
        is_windows="windows" in (info.get("operatingSystem"), labels.get("kubernetes.io/os")),
        provider_id=str(_part(value, "spec", where).get("providerID") or ""),
        capacity=_resources(_part(value, "status.capacity", where), f"{where}, capacity"),
        allocatable=_resources(_part(value, "status.allocatable", where), f"{where}, allocatable"),
    )


def _resources(listed: Row, where: str) -> NodeResources:
    def read(key: str) -> int | None:
        if key not in listed:
            return None
        parse = quantity.millicores if key == "cpu" else quantity.byte_count
        return parse(listed[key], f"{where}.{key}")

    pages = sum(read(key) or 0 for key in listed if str(key).startswith("hugepages-"))
    return NodeResources(
        read("cpu"), read("memory"), read("ephemeral-storage"), read("pods"), pages
    )


def why_not_comparable(node: RealNode) -> str | None:
    capacity = node.capacity
    if node.is_windows:
        return "a Windows node; the profiles are for Linux"
    if node.labels.get("eks.amazonaws.com/compute-type") == "fargate" or (
        node.labels.get("type") == "virtual-kubelet"
    ):
        return "a virtual node, with no machine of its own"
    if not (capacity.cpu and capacity.memory) or None in (
        node.allocatable.cpu,
        node.allocatable.memory,
    ):
        return "it has not reported its capacity and allocatable"
    if not (
        1000 <= capacity.cpu <= amounts.MAX_VCPUS * 1000
        and quantity.MIB <= capacity.memory <= amounts.MAX_BYTES
        and max(capacity.disk or 0, capacity.hugepages) <= amounts.MAX_BYTES
        and (capacity.pods or 0) <= amounts.MAX_PODS
    ):
        return "its capacity is beyond that of any machine"
    return None


def read_configz(arguments: list[str], nodes: list[RealNode]) -> dict[str, Row]:
    """Each node's settings, from NODE=FILE, or from FILE where that can only mean one node."""
    names = {node.name for node in nodes}
    found = {}
    for argument in arguments:
        name, _, path = argument.partition("=")
        if name not in names or not path:
            if path and "/" not in name:
                raise InputError(f"`configz=`: there is no node {name[:100]!r}.")
            name, path = "", argument
        config = _kubelet_config(path)
        stem = path.rpartition("/")[2].rpartition(".")[0]
        owners = names & {name or stem} or {
            node.name
            for node in nodes
            if len(nodes) == 1 or (node.provider_id or None) == config.get("providerID", "")
        }
        if len(owners) != 1:
            raise InputError(f"Say which node this /configz belongs to: `configz=NODE={path}`")
        found[owners.pop()] = config
    return found


def _kubelet_config(path: str) -> Row:
    for document in documents.read_documents(path):
        if isinstance(value := document.value, dict):
            if isinstance(value.get("kubeletconfig"), dict):
                return dict(value["kubeletconfig"])
            if value.get("kind") == "KubeletConfiguration" or "evictionHard" in value:
                return value
    raise InputError(
        f"{documents.source_name(path)} is not a /configz. "
        "Get one with: kubectl get --raw /api/v1/nodes/NODE/proxy/configz"
    )
