"""Seeded manifests whose names and labels are legal in Kubernetes, but easy to write wrongly."""

import random

from tests.planning.builders import deployment, spec

TARGETS = [
    ("eksctl", "aws"),
    ("karpenter", "aws"),
    ("terraform", "aws"),
    ("gcloud", "gcp"),
    ("terraform", "gcp"),
    ("az", "azure"),
    ("karpenter", "azure"),
    ("terraform", "azure"),
]
VALUES = ["y", "N", "08", "1234e56", "0x1F", "1_000", "null", "true", "1.10", "2026-01-02", "a.B_c"]
KEYS = ["team", "on", "n", "007", "example.com/tier", "Rack_Id"]


def team(seed):
    """A general workload, and two that each need a pool of their own."""
    chance = random.Random(seed)
    objects = [deployment("web", chance.randint(2, 20), spec("500m", "1Gi"))]
    for name, key in zip(("db", "queue"), chance.sample(KEYS, 2), strict=True):
        selector = {key: chance.choice(VALUES)}
        pod = spec(chance.choice(["250m", "1"]), "2Gi", nodeSelector=selector)
        pod["tolerations"] = [{"key": key, "value": selector[key]}]
        objects.append(deployment(name, chance.randint(1, 5), pod))
    return objects
