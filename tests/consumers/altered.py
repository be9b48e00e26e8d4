"""Copies of the sample's release with changed tables."""

import json
import shutil

from catalog.common import database
from catalog.common.storage import Store, file_checksum
from catalog.pipeline.publishing import json_files
from catalog.releases.open import open_release
from catalog.releases.store import ReleaseStore

# What the sample lacks: zones on Azure, gaps in them, AMD's cards, retired, refused and crowded
# types, an unknown pod limit, and rates that tie or need a payment up front.
TROUBLES = """
    insert into offerings by name
    select offerings.* replace (number::varchar as zone)
    from offerings, range(1, 4) as zones(number)
    where cloud = 'azure' and (number < 3 or instance_type not like '%as_v4');
    delete from offerings where cloud = 'azure' and zone is null;
    delete from offerings where instance_type = 'm6i.large';
    delete from prices where instance_type = 'm6i.large';
    update instance_types set accelerator_manufacturer = 'amd'
    where instance_type in ('g5.xlarge', 'Standard_NC4as_T4_v3');
    update instance_types set retires_on = '2020-01-01' where instance_type like 'Standard_F%';
    update nodes set unsupported_reason = 'Refused.' where instance_type like '%highcpu-16';
    update nodes set max_pods = 2 where instance_type = 'r5.2xlarge';
    update instance_types set max_enis = null, ipv4_per_eni = null where instance_type = 'c5.large';
    delete from nodes where instance_type = 'c5.large' and profile like 'eks%';
    insert into rates by name
    select rates.* replace (
        new.plan as plan, new.years as term_years, new.payment as payment,
        effective_usd_per_hour * new.share as effective_usd_per_hour
    )
    from rates, (values
        ('reserved_standard', 1, 'no_upfront', 0.63),
        ('savings_plan_family', 1, 'no_upfront', 0.63),
        ('savings_plan_compute', 1, 'all_upfront', 0.5),
        ('savings_plan_compute', 3, 'no_upfront', 0.52)
    ) as new(plan, years, payment, share)
    where rates.cloud = 'aws' and rates.plan = 'on_demand' and instance_type not like 'r%';
"""


def release_in(home):
    return open_release(releases=ReleaseStore(Store(str(home / "releases"))))


def altered(sample, home, statements):
    """A copy of the sample's release with changed tables, and JSON files to match."""
    folder = shutil.copytree(sample.releases.store.local, home / "releases") / "v1" / sample.version
    with database.connect(folder / "catalog.duckdb") as connection:
        connection.execute(statements)
        json_files.write_files(
            connection, folder, json.loads(sample.file("json/index.json").read_bytes())
        )
    manifest = json.loads((folder / "datapackage.json").read_bytes())
    for resource in manifest["resources"]:
        resource["bytes"] = (folder / resource["path"]).stat().st_size
        resource["hash"] = file_checksum(folder / resource["path"])
    (folder / "datapackage.json").write_text(json.dumps(manifest))
    return release_in(home)
