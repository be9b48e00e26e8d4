"""The JSON of `aws ec2 describe-instances`, `gcloud compute instances list` and `az vm list`."""

from collections.abc import Iterator
from typing import Any

from catalog.common.errors import InputError
from catalog.nodes.fleet import sheet
from catalog.nodes.fleet.machine import Machine, system, why_not_on_demand

EXPECTED = (
    "the JSON of `aws ec2 describe-instances`, `gcloud compute instances list` or `az vm list`"
)
# Google's paid images, by a word in the address of their licence.
GCP_LICENCES = ("windows-sql", "byol", "rhel", "sles", "ubuntu-pro", "windows")


def machines(value: Any, where: str) -> Iterator[Machine]:
    """Also takes plain lists of their machines, and rows with a fleet's columns."""
    if isinstance(value, list):
        for item in value:
            yield from machines(item, where)
    elif not isinstance(value, dict):
        raise InputError(f"{where}: expected {EXPECTED}.")
    elif key := next((key for key in ("Reservations", "Instances") if key in value), None):
        yield from machines(value[key], where)
    elif "InstanceType" in value and "Placement" in value:
        yield _aws(value)
    elif "machineType" in value:
        yield _gcp(value)
    elif "hardwareProfile" in value:
        yield _azure(value)
    elif machine := sheet.from_record(value, where):
        yield machine
    else:
        raise InputError(f"{where}: an entry names no instance type. Expected {EXPECTED}.")


def _at(value: Any, path: str) -> Any:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any, path: str) -> str | None:
    found = _at(value, path)
    return found if isinstance(found, str) else None


def _items(value: Any, path: str) -> list[Any]:
    found = _at(value, path)
    return found if isinstance(found, list) else []


def _aws(instance: Any) -> Machine:
    names = [_text(tag, "Value") for tag in _items(instance, "Tags") if _at(tag, "Key") == "Name"]
    reason = why_not_on_demand(_text(instance, "State.Name"), _text(instance, "InstanceLifecycle"))
    if _text(instance, "Placement.Tenancy") in ("dedicated", "host"):
        reason = reason or "It runs on dedicated hardware, which is not priced."
    return Machine(
        next(filter(None, names), _text(instance, "InstanceId")),
        _text(instance, "InstanceType"),
        _text(instance, "Placement.AvailabilityZone"),
        system(_text(instance, "PlatformDetails") or _text(instance, "Platform")),
        reason=reason,
    )


def _gcp(instance: Any) -> Machine:
    def last_part(value: Any, path: str) -> str:
        return (_text(value, path) or "").rpartition("/")[2]

    name = last_part(instance, "machineType")
    if name.startswith(("n1-", "custom-")):  # The other series' cards come with the type.
        for cards in _items(instance, "guestAccelerators"):
            model = last_part(cards, "acceleratorType").removeprefix("nvidia-tesla-")
            name += f"+{_at(cards, 'acceleratorCount')}x{model}"
    licences = [each for disk in _items(instance, "disks") for each in _items(disk, "licenses")]
    paid = (word for word in GCP_LICENCES if word in str(licences))
    is_preemptible = _at(instance, "scheduling.preemptible") is True
    purchase = "spot" if is_preemptible else _text(instance, "scheduling.provisioningModel")
    return Machine(
        _text(instance, "name"),
        name,
        last_part(instance, "zone"),
        system(next(paid, None)),
        reason=why_not_on_demand(_text(instance, "status"), purchase),
    )


def _azure(vm: Any) -> Machine:
    """Only `az vm list --show-details` gives the power state."""
    os = _text(vm, "storageProfile.osDisk.osType")
    image = " ".join(
        _text(vm, f"storageProfile.imageReference.{part}") or "" for part in ("publisher", "offer")
    )
    if (_text(vm, "licenseType") or "").startswith("Windows"):
        os = "Windows with Hybrid Benefit"
    elif system(f"{os} {image}") not in ("linux", "windows"):
        os = image.strip() or os
    return Machine(
        _text(vm, "name"),
        _text(vm, "hardwareProfile.vmSize"),
        _text(vm, "location"),
        system(os),
        reason=why_not_on_demand(_text(vm, "powerState"), _text(vm, "priority")),
    )
