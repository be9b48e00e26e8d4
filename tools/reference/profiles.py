"""The profiles and their rules, from sql/reference."""

from collections.abc import Iterator

from tools.reference.markdown import plain, reference_rows, table

AMOUNTS = {
    "pod_cap": "Cap on pods",
    "kube_cpu": "kubeReserved CPU",
    "kube_memory": "kubeReserved memory",
    "kube_ephemeral": "kubeReserved storage",
    "system_cpu": "systemReserved CPU",
    "system_memory": "systemReserved memory",
    "system_ephemeral": "systemReserved storage",
    "eviction_memory": "Eviction threshold",
    "disk": "Default disk, GiB",
    "filesystem": "The filesystem takes",
    "launcher_capacity": "Karpenter takes capacity to be",
}
ADDRESSING = {
    "secondary": "One for each secondary address of the node's interfaces",
    "prefix": "16 for each secondary address of the node's interfaces",
}


def page() -> Iterator[str]:
    profiles = reference_rows("profiles")
    rules = {row["rule"]: row["summary"] for row in reference_rows("rules")}
    yield "# Profiles"
    yield (
        "Choose one with `--profile`. [How a node is worked out](../explanations/nodes.md) "
        "explains the rules, and the table `profiles` has them as data, each with its source."
    )
    yield table(["Profile", "Cloud", "For"], map(_summary, profiles))
    for profile in profiles:
        yield f"## {profile['profile']}"
        rows = [["Pods", _pods(profile)]] + [
            [title, plain(rules.get(profile[column], profile[column]))]
            for column, title in AMOUNTS.items()
            if profile[column]
        ]
        yield table(["Term", "Rule"], rows)


def _summary(profile: dict[str, str]) -> list[str]:
    name, cloud = profile["profile"], profile["cloud"] or "any"
    default = ", its default" if profile["is_default"] == "true" else ""
    return [f"[`{name}`](#{name.replace('.', '')})", cloud + default, profile["description"]]


def _pods(profile: dict[str, str]) -> str:
    if profile["pod_addressing"] == "none":
        return profile["max_pods"]
    rule = ADDRESSING[profile["pod_addressing"]]
    if unused := int(profile["unused_enis"]):
        rule += f", with {unused} interface fewer"
    if on_host := int(profile["host_network_pods"]):
        rule += f", plus {on_host}"
    return rule
