"""All that is particular to EKS, GKE, AKS and self-managed clusters.

`generic.Platform` lists what a platform decides. Each cloud's module has one subclass for a
self-managed cluster on its machines, and one more for its managed Kubernetes.
"""

from catalog.planning.model import Offer
from catalog.platforms.aks import Aks, AzureVms
from catalog.platforms.eks import Ec2, Eks
from catalog.platforms.generic import Platform
from catalog.platforms.gke import ComputeEngine, Gke

PLATFORMS = (Platform(), Ec2(), Eks(), ComputeEngine(), Gke(), AzureVms(), Aks())

_BY_PLACE = {(platform.cloud, platform.name): platform for platform in PLATFORMS}


def platform_of(offer: Offer) -> Platform:
    cloud = offer.cloud
    return _BY_PLACE.get((cloud, offer.platform)) or _BY_PLACE.get((cloud, None), PLATFORMS[0])


def managed_platform(cloud: str) -> Platform:
    return next((each for each in PLATFORMS if each.cloud == cloud and each.name), PLATFORMS[0])
