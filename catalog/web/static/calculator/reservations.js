// A node's terms from its profile: the JavaScript copy of the SQL macro node_terms.
// The release's json/vectors.json holds it to the original.

const floorDiv = (amount, size) => Math.floor(amount / size);

/** The least of the rule's lines that apply. Lines that name the machine replace the others. */
function amount(rule, facts) {
  if (!rule) return 0;
  const x = floorDiv(facts[rule.basis], rule.per);
  const inRange = rule.lines.filter((line) => (x > line.above || line.above === 0) && x <= (line.up_to ?? x));
  const named = inRange.filter((line) => facts.names.some((name) => line.only_for.includes(name)));
  const lines = named.length ? named : inRange.filter((line) => !line.only_for.length);
  const values = lines.map((line) => {
    const slope = floorDiv(line.carry + line.rate * (x - line.above), line.divisor);
    const extra = facts.pods > (line.extra_above_pods ?? Infinity) ? line.extra : 0;
    return rule.step * (line.base + slope + line.per_pod * facts.pods + extra);
  });
  return values.length ? Math.min(...values) : 0;
}

/** The kubelet holds a percentage as a 32-bit float, and truncates the product. */
function evictionShare(total, percent) {
  return percent >= 100 ? 0 : Math.floor(total * Math.fround(Math.fround(percent) / 100));
}

function capacity(machine, models, group) {
  const { memory_mib: mib, capacity_memory_kib: given } = machine;
  if (given != null) return { best: given, low: given };
  const line = models.find(
    (model) => model.capacity_source === group && mib > model.above_mib && mib <= (model.up_to_mib ?? mib),
  );
  const left = (base, rate) => Math.max(0, mib * 1024 - base - floorDiv((mib - line.above_mib) * rate, 1024));
  return { best: left(line.base_kib, line.kib_per_gib), low: left(line.low_base_kib, line.low_kib_per_gib) };
}

/** The node's pod limit, and the pod count that its reservations are sized for. */
function podCounts(profile, machine, cap) {
  const { max_enis: enis, ipv4_per_eni: addresses } = machine;
  const hasLimits = enis != null && addresses != null;
  const podsOn = (interfaces, each) => interfaces * (addresses - 1) * each + profile.host_network_pods;
  let most = profile.max_pods;
  if (hasLimits && profile.pod_addressing !== "none") {
    const wantsPrefixes = profile.pod_addressing === "prefix";
    const hasPrefixes = wantsPrefixes && (machine.hypervisor === "nitro" || machine.is_bare_metal);
    most = podsOn(Math.max(0, enis - profile.unused_enis), hasPrefixes ? 16 : 1);
    if (cap && (hasPrefixes || !wantsPrefixes)) most = Math.min(most, cap);
  }
  most = machine.max_pods ?? most;
  const atBoot = hasLimits ? podsOn(enis, 1) : profile.max_pods;
  return {
    limit: Math.min(most, profile.pods_per_core * machine.vcpus || most),
    reserved: profile.reserves_for === "addresses" ? atBoot : most,
  };
}

function factsOf(machine, capacityKib) {
  return {
    names: [machine.instance_type, machine.architecture],
    vcpus: machine.vcpus,
    parent_vcpus: machine.parent_vcpus ?? machine.vcpus,
    memory_mib: machine.memory_mib,
    capacity_mib: floorDiv(capacityKib, 1024),
    pods: 0,
  };
}

const evictionKib = (profile, kib) => Math.ceil(evictionShare(kib * 1024, profile.eviction_memory_percent) / 1024);

/**
 * CPU, memory and pods, under the column names of the table `nodes`.
 * @param {Record<string, any>} profile a row of `profiles`
 * @param {Record<string, any>} machine with the fields of a `machine` in vectors.json
 * @param {Record<string, any>[]} memoryModels the rows of `memory_models`
 * @param {string} [memoryGroup] the `capacity_source` of those that estimate this machine
 */
export function nodeTerms(profile, machine, memoryModels, memoryGroup = "any") {
  const { best, low } = capacity(machine, memoryModels, memoryGroup);
  const facts = factsOf(machine, best);
  const pods = podCounts(profile, machine, amount(profile.pod_cap, facts));
  const term = (name) => amount(profile[name], { ...facts, pods: pods.reserved });

  const kubeCpu = term("kube_reserved_cpu_millicores");
  const systemCpu = term("system_reserved_cpu_millicores");
  const kubeMemory = term("kube_reserved_memory_kib");
  const systemMemory = term("system_reserved_memory_kib");
  const eviction = term("eviction_memory_kib") + evictionKib(profile, best);
  const taken = kubeMemory + systemMemory + eviction;
  return {
    capacity_cpu_millicores: machine.vcpus * 1000,
    kube_reserved_cpu_millicores: kubeCpu,
    system_reserved_cpu_millicores: systemCpu,
    allocatable_cpu_millicores: Math.max(0, machine.vcpus * 1000 - kubeCpu - systemCpu),
    capacity_memory_kib: best,
    capacity_memory_low_kib: low,
    kube_reserved_memory_kib: kubeMemory,
    system_reserved_memory_kib: systemMemory,
    eviction_memory_kib: eviction,
    allocatable_memory_kib: Math.max(0, best - taken),
    allocatable_memory_low_kib: Math.max(0, low - taken),
    max_pods: pods.limit,
    reservation_pods: pods.reserved,
  };
}
