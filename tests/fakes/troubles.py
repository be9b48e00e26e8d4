"""What providers get wrong while answering 200, and what they really change, in the plain world."""

from tests.fakes import edits, world


def placeholder(clouds):
    edits.set_azure(clouds, "Standard_D32s_v5", 0.01)


def a_cent_for_each_vcpu(clouds):
    edits.set_azure(clouds, "Standard_D32s_v5", 0.32)


def overflow(clouds):
    edits.set_azure(clouds, "Standard_D4s_v5", 1e30)


def another_currency(clouds):
    edits.scale_azure(clouds, "eastus", 150)
    edits.scale_azure(clouds, "eastus", 1.1, spot=True)
    edits.scale_azure(clouds, "eastus", 1.1 / 150, "Standard_D2s_v5")


def two_prices(clouds):
    listed = edits.rows(clouds, "azure/prices/eastus")
    listed.append(listed[0] | {"retailPrice": 0.1})


def lost_price(clouds):
    edits.drop(clouds, "azure/prices/eastus", "Standard_D2s_v5")


def no_prices(clouds):
    edits.drop(clouds, "azure/prices/eastus", "Standard_E")
    edits.drop(clouds, "azure/prices/eastus", "Standard_D2s_v5")


def few_addresses(clouds):
    for row in edits.rows(clouds, "aws/instance_types"):
        row["networkInfo"]["ipv4AddressesPerInterface"] = 2


def one_interface_fewer(clouds):
    edits.aws_type(clouds, "m5.large")["networkInfo"]["networkCards"][0].update(
        maximumNetworkInterfaces=2
    )


def more_addresses(clouds):
    edits.aws_type(clouds, "m5.large")["networkInfo"]["ipv4AddressesPerInterface"] = 15


def absurd_vcpus(clouds):
    edits.aws_type(clouds, "m5.xlarge")["vCpuInfo"]["defaultVCpus"] = 400


def gcp_memory(clouds, name, gib):
    for row in edits.rows(clouds, "gcp/machine_types"):
        if row["name"] == name:
            row["memoryMb"] = gib * 1024


def a_little_more_memory(clouds):
    """GCP's price is summed from the shape, so it would rise by a plausible 9%."""
    gcp_memory(clouds, "n2-standard-4", 20)


def twice_the_memory(clouds):
    gcp_memory(clouds, "n2-standard-8", 64)


def type_listed_twice(clouds):
    edits.rows(clouds, "aws/instance_types").append(world.aws_type("m5.large", 2, 4096))


def no_hypervisors(clouds):
    for row in edits.rows(clouds, "aws/instance_types"):
        del row["hypervisor"]


def offered_without_a_shape(clouds):
    edits.drop(clouds, "aws/instance_types", "m5.large")


def most_of_a_cloud(clouds):
    del edits.rows(clouds, "gcp/machine_types")[3:]


def price_cut(clouds):
    edits.scale_gcp(clouds, 0.6)


def spot_collapses(clouds):
    edits.scale_azure(clouds, "eastus", 0.3, spot=True)


def retired_series(clouds):
    for region in world.AZURE:
        edits.drop(clouds, f"azure/skus/{region}", "Standard_E")


def retired_zone(clouds):
    edits.drop(clouds, "aws/zones/eu-west-1", "euw1-az2")


def retired_region(clouds):
    edits.drop(clouds, "azure/regions", "westeurope")
