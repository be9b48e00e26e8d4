"""Reads an emitted file back, as the pools that its tool would create."""

import json
import re
import shlex
from typing import NamedTuple

import yaml


class Created(NamedTuple):
    name: str
    instance_types: list
    nodes: int | None
    node_range: tuple | None
    zones: list
    disk_gib: int
    labels: dict
    taints: list


def commands(text):
    """Each command's options, with their values."""
    for line in text.replace("\\\n", "").splitlines():
        if line and not line.startswith("#"):
            start, *options = (shlex.split(part) for part in line.split(" --"))
            yield {"start": start} | {name: values for name, *values in options}


def _taints(listed):
    return [f"{each['key']}={each['value']}:{each['effect']}" for each in listed]


def _listed(command, option):
    return command[option][0].split(",") if option in command else []


def _numbers(command, *options):
    return tuple(int(command[option][0]) for option in options)


def eksctl(text):
    for group in yaml.safe_load(text)["managedNodeGroups"]:
        yield Created(
            group["name"],
            group.get("instanceTypes") or [group["instanceType"]],
            group["desiredCapacity"],
            (group["minSize"], group["maxSize"]),
            [zone[7:-1].lower().replace("_", "-") for zone in group["availabilityZones"]],
            group["volumeSize"],
            group.get("labels", {}),
            _taints(group.get("taints", [])),
        )


def gcloud(text):
    for command in commands(text):
        zones = _listed(command, "node-locations")
        yield Created(
            command["start"][-1],
            command["machine-type"],
            int(command["num-nodes"][0]) * len(zones),
            _numbers(command, "total-min-nodes", "total-max-nodes"),
            zones,
            int(command["disk-size"][0]),
            dict(label.split("=") for label in _listed(command, "node-labels")),
            _listed(command, "node-taints"),
        )


def az(text):
    for command in commands(text):
        yield Created(
            command["name"][0],
            command["node-vm-size"],
            int(command["node-count"][0]),
            _numbers(command, "min-count", "max-count"),
            command.get("zones", []),
            int(command["node-osdisk-size"][0]),
            dict(label.split("=") for label in command.get("labels", [])),
            _listed(command, "node-taints"),
        )


def karpenter(text):
    """Karpenter sets no count. Its system pool on AKS is a command among the comments."""
    for command in re.findall(r"(?m)^# Step \d+: .* Create it with: (.*)", text):
        yield from az(command)
    objects = list(yaml.safe_load_all(text))
    for pool, node_class in zip(objects[::2], objects[1::2], strict=True):
        template, settings = pool["spec"]["template"], node_class["spec"]
        assert template["spec"]["nodeClassRef"]["name"] == node_class["metadata"]["name"]
        wanted = {each["key"]: each["values"] for each in template["spec"]["requirements"]}
        zones = [zone.rpartition("-")[2] for zone in wanted.get("topology.kubernetes.io/zone", [])]
        yield Created(
            pool["metadata"]["name"],
            wanted["node.kubernetes.io/instance-type"],
            None,
            None,
            zones or wanted.get("topology.k8s.aws/zone-id", []),
            settings.get("osDiskSizeGB")
            or int(settings["blockDeviceMappings"][-1]["ebs"]["volumeSize"].removesuffix("Gi")),
            template.get("metadata", {}).get("labels", {}),
            _taints(template["spec"].get("taints", [])),
        )


def terraform(text):
    subnets = dict(re.findall(r'(?ms)^data "aws_subnets" "([\w-]+)" (.*?)^}', text))
    for name, body in re.findall(r'(?ms)^resource "\w+" "([\w-]+)" (.*?)^}', text):
        found = {
            key: json.loads(value.replace('" = ', '": '))
            for key, value in re.findall(
                r'(?m)^ +(\w+) += (\d+|"[^\n]*|[\[{] ?"[^\n]*)$', subnets.get(name, "") + body
            )
        }

        def one(*keys, default=None, found=found):
            return next((found[key] for key in keys if key in found), default)

        zones = one("values", "node_locations", "zones", default=[])
        taints = re.findall(r'key += "(.*)"\n +value += "(.*)"\n +effect = "NO_SCHEDULE"', body)
        yield Created(
            one("node_group_name", "name"),
            one("instance_types") or [one("machine_type", "vm_size")],
            one("desired_size", "node_count") or one("initial_node_count") * len(zones),
            (
                one("min_size", "total_min_node_count", "min_count"),
                one("max_size", "total_max_node_count", "max_count"),
            ),
            zones,
            one("disk_size", "disk_size_gb", "os_disk_size_gb"),
            one("labels", "node_labels", default={}),
            one("node_taints") or [f"{key}={value}:NoSchedule" for key, value in taints],
        )


READERS = {reader.__name__: reader for reader in (eksctl, gcloud, az, karpenter, terraform)}
