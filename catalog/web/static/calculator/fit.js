// Plans and their cost: the JavaScript copy of the SQL macros fit and fit_report, under their
// column names. The release's json/vectors.json holds it to the originals.

import { listed, whole } from "./format.js";
import { Demand, RESOURCES, copies, pack } from "./packing.js";

export const MIB = 2 ** 20;
export const HOURS_A_MONTH = 730;
const SHORTAGES = [
  { code: "insufficient_cpu", words: "Insufficient cpu" },
  { code: "insufficient_memory", words: "Insufficient memory" },
  { code: "too_many_pods", words: "Too many pods" },
  { code: "insufficient_gpus", words: "Insufficient gpus" },
];
/** An amount of each resource, in words. A lack of memory rounds up, so that it never reads as none. */
const AMOUNTS = [
  (millicores) => `${whole(millicores)}m of CPU`,
  (bytes) => `${whole(Math.ceil(bytes / MIB))} Mi of memory`,
  (pods) => `${whole(pods)} pod slot${pods === 1 ? "" : "s"}`,
  (gpus) => `${whole(gpus)} GPU${gpus === 1 ? "" : "s"}`,
];

/** @import { Pod } from "./question.js" */

/**
 * @typedef {object} Plan
 * @property {number} nodes to buy
 * @property {number} working those of them that the pods need
 * @property {number} lowerBound no packing gets by with fewer nodes to buy
 * @property {number | null} each the pods that fit one node, if they have one shape
 * @property {string} limitedBy the resource that runs out first
 * @property {{pods: number, cpu: number, memory: number, cpuLimits: number, memoryLimits: number}} requests
 */

/** Packs the same pods into one room after another. */
export class Planner {
  /** @type {Map<string, ReturnType<typeof pack>>} */
  #packings = new Map();

  /** @param {Pod[]} pods */
  constructor(pods) {
    this.pods = pods;
    this.groups = pods.map((pod) => ({ shape: [pod.cpu, pod.memory, 1, pod.gpus], count: pod.count ?? 1 }));
    this.largest = RESOURCES.map((_, r) => Math.max(...this.groups.map(({ shape }) => shape[r])));
    this.demand = new Demand(this.groups);
    this.requests = this.#sums();
  }

  /**
   * Why the room cannot hold the largest pod, if it cannot.
   * @param {number[]} room
   */
  shortage(room) {
    const short = SHORTAGES.filter((_, r) => room[r] < this.largest[r]);
    return short.length ? { reasonCode: short[0].code, reason: short.map(({ words }) => words).join(", ") } : null;
  }

  /**
   * By how much the room is too small, as a sentence. Null if it holds the largest pod.
   * @param {number[]} room
   */
  shortfall(room) {
    const lacks = AMOUNTS.flatMap((amount, r) => (room[r] < this.largest[r] ? amount(this.largest[r] - room[r]) : []));
    return lacks.length ? `After DaemonSets, a node is ${listed(lacks)} short of ${this.pods.length > 1 ? "the largest" : "one"} pod.` : null;
  }

  /**
   * A pod without a count fills the nodes.
   * @param {number[]} room which holds the largest pod
   * @param {(working: number) => number} [toBuy] the pool's size, given the nodes that the pods need
   * @returns {Plan}
   */
  plan(room, toBuy = (working) => working) {
    const { nodes: working, lowerBound, limitedBy } = this.#packed(room);
    const [only, another] = this.demand.groups;
    const each = another ? null : copies(only.shape, room);
    const nodes = toBuy(working);
    const requests = each && this.pods[0].count == null ? this.#sums(nodes * each) : this.requests;
    return { nodes, working, lowerBound: toBuy(lowerBound), each, limitedBy, requests };
  }

  /** About half of all types share their room with another. */
  #packed(room) {
    const key = room.join();
    const packing = this.#packings.get(key) ?? pack(this.demand, room);
    this.#packings.set(key, packing);
    return packing;
  }

  #sums(countWhenFilling = 1) {
    const sums = { pods: 0, cpu: 0, memory: 0, cpuLimits: 0, memoryLimits: 0 };
    for (const pod of this.pods) {
      const count = pod.count ?? countWhenFilling;
      sums.pods += count;
      sums.cpu += count * pod.cpu;
      sums.memory += count * pod.memory;
      sums.cpuLimits += count * pod.cpuLimit;
      sums.memoryLimits += count * pod.memoryLimit;
    }
    return sums;
  }
}

/**
 * The price of the work of one vCPU that scores 1. Null without a price or a score.
 * @type {(usdPerHour: number | null | undefined, type: {vcpus: number, cpu_score?: number | null}) => number | null}
 */
export const usdPerCpuWorkHour = (usdPerHour, { vcpus, cpu_score: score }) => (usdPerHour == null || !score ? null : usdPerHour / (vcpus * score));

/**
 * What a plan costs on a machine, and where the money goes.
 * @param {Plan} plan
 * @param {number[]} room
 * @param {{vcpus: number, memory_mib: number}} machine
 * @param {number | null} usdPerHour
 */
export function report(plan, room, machine, usdPerHour) {
  const { nodes } = plan;
  const { pods, cpu, memory, cpuLimits, memoryLimits } = plan.requests;
  const totalCpu = nodes * machine.vcpus * 1000;
  const totalMemory = nodes * machine.memory_mib * MIB;
  const openCpu = nodes * room[0];
  const openMemory = nodes * room[1];
  const share = (ofCpu, ofMemory) => (ofCpu / totalCpu + ofMemory / totalMemory) / 2;
  // Prices have nine decimals. As whole numbers they multiply exactly, so equal costs tie.
  const cost = (hours, among) =>
    usdPerHour == null ? null : (Math.round(usdPerHour * 1e9) * nodes * hours) / 1e9 / among;
  return {
    nodes,
    nodes_lower_bound: plan.lowerBound,
    pods,
    pods_per_node: plan.each,
    limited_by: plan.limitedBy,
    usd_per_month: cost(HOURS_A_MONTH, 1),
    usd_per_pod_hour: cost(1, pods),
    usd_per_pod_month: cost(HOURS_A_MONTH, pods),
    used_share: share(cpu, memory),
    reserved_share: share(totalCpu - openCpu, totalMemory - openMemory),
    unused_share: share(openCpu - cpu, openMemory - memory),
    cpu_efficiency: openCpu ? cpu / openCpu : null,
    memory_efficiency: openMemory ? memory / openMemory : null,
    cpu_overcommitment: cpuLimits / totalCpu || null,
    memory_overcommitment: memoryLimits / totalMemory || null,
  };
}
