// Every node on offer, planned and put in the order of `catalog fit`.

import { HOURS_A_MONTH, MIB, Planner, report } from "./fit.js";
import { makerName } from "./format.js";
import { poolLayout } from "./layout.js";
import { systemPools } from "./system-pool.js";

/** @import { Market } from "./markets.js" */
/** @import { Question } from "./question.js" */

/**
 * One type in one market. It has either a `refusal`, or a `plan` and its `figures`.
 * @typedef {object} Row
 * @property {Market} market
 * @property {any} node
 * @property {import("./prices.js").Price | undefined} price undefined if the region lacks the type
 * @property {import("./layout.js").PoolLayout} layout
 * @property {ReturnType<typeof daemonsOn>} daemons
 * @property {{reasonCode: string, reason: string} | null} refusal why it cannot hold the pods
 * @property {import("./fit.js").Plan | null} plan
 * @property {ReturnType<typeof report> | null} figures
 * @property {import("./system-pool.js").SystemPool | null} system what its cluster needs besides, which `figures` leave out
 * @property {string | null} leftOut why it is not ranked: a refusal's code, or a fault such as "burstable"
 * @property {number | null} rank
 */

/** What runs on every node of a profile: the platform's pods, if asked for, and the user's. */
export function daemonsOn(profile, /** @type {Question} */ question, index) {
  const platform = index.platform_daemonsets
    .filter((pod) => question.platform && pod.platform === profile.platform && pod.except_profile !== profile.profile)
    .map((pod) => ({ cpu: pod.cpu_millicores, memory: pod.memory_mib * MIB, isEstimate: !pod.is_confirmed }));
  const all = [...platform, ...question.daemons];
  return {
    cpu: all.reduce((sum, pod) => sum + pod.cpu, 0),
    memory: all.reduce((sum, pod) => sum + pod.memory, 0),
    pods: all.length,
    isEstimate: platform.some((pod) => pod.isEstimate),
  };
}

/** What a node has for the pods. A launcher starts a node only for pods that fit its own estimate. */
export function roomOn(node, daemons, lowMemory) {
  const memoryKib = lowMemory ? node.allocatable_memory_low_kib : node.allocatable_memory_kib;
  return [
    Math.min(node.allocatable_cpu_millicores, node.launcher_cpu_millicores ?? Infinity) - daemons.cpu,
    1024 * Math.min(memoryKib, node.launcher_memory_kib ?? Infinity) - daemons.memory,
    node.max_pods - daemons.pods,
    Math.floor(node.gpus ?? 0),
  ];
}

const because = (reasonCode, reason) => ({ reasonCode, reason });

/** Why no number of these nodes would do, whatever the size of the pods. */
function unavailable(node, price, market, layout, { survive }) {
  if (!price && !market.zones) return because("not_in_region", `No public price in ${market.region}, so it may not be offered there`);
  if (!price) return because("not_in_region", `Not offered in ${market.region}`);
  if (node.max_pods == null) {
    return because("unknown_pod_limit", "Its pod limit is unknown, as this release lacks its network interface limits");
  }
  const gap = layout.zones.find(({ lacks }) => lacks.has(node.instance_type));
  if (gap) return because("not_in_zone", `Not offered in zone ${gap.zone} of ${market.region}`);
  if (survive === "zone" && layout.zoneCount < 2) {
    return because("topology", `${market.region} has fewer than two zones, so no pool there survives the loss of one`);
  }
  return null;
}

/** The user's own machines name no GPU maker and no architecture, so neither rules them out. */
function otherGpus({ cloud, accelerator_manufacturer: maker }, { gpuMaker }) {
  if (!gpuMaker || cloud === "own" || maker === gpuMaker) return null;
  return because("other_gpus", `Its GPUs are not ${makerName(gpuMaker)}’s`);
}

/** @param {{retires_on?: string | null}} node */
export const isRetired = ({ retires_on }) => retires_on != null && Date.parse(retires_on) <= Date.now();

/** The option that rules a type out, if one does. None rules out the user's own machines. */
function filteredOut({ cloud, architecture, cpu_score: cpuScore }, { arch, minCpuScore }) {
  if (cloud === "own") return null;
  if (arch && architecture !== arch) return "architecture";
  return (cpuScore ?? 0) < minCpuScore ? "cpu_score" : null;
}

/** Why a type that holds the pods is still not ranked, if it is not. */
function fault(node, price, { include }) {
  if (isRetired(node) && !include.includes("deprecated")) return "retired";
  if (node.unsupported_reason && !include.includes("unsupported")) return "unsupported";
  if (node.is_burstable && !include.includes("burstable")) return "burstable";
  if (node.is_deprecated && !include.includes("deprecated")) return "deprecated";
  return price.usdPerHour == null ? "unpriced" : null;
}

const compareText = (a, b) => (a < b ? -1 : Number(a > b));
const score = (row) => Math.round((row.figures?.used_share ?? 0) * 1e11);
const cost = (row) => row.figures?.usd_per_pod_hour ?? Number.MAX_VALUE;

function cheapestFirst(a, b) {
  return (
    Number(a.leftOut !== null) - Number(b.leftOut !== null) ||
    cost(a) - cost(b) ||
    (b.node.cpu_score ?? 0) - (a.node.cpu_score ?? 0) ||
    score(b) - score(a) ||
    compareText(a.node.cloud, b.node.cloud) ||
    compareText(a.node.instance_type, b.node.instance_type)
  );
}

/**
 * What a pod costs an hour, with its share of the system pool. Pods without a count have no such share.
 * @param {Row} row
 * @param {Question} question
 */
export function costInCluster(row, { pods }) {
  if (!row.system || pods[0].count == null) return cost(row);
  return cost(row) + (row.system.usdPerMonth ?? Infinity) / HOURS_A_MONTH / Number(row.figures?.pods);
}

/**
 * The ranked row that is the cheapest to buy: the first, unless that needs a system pool.
 * @param {Row[]} rows in their order
 * @param {Question} question
 * @returns {Row | undefined}
 */
export function cheapestOf(rows, question) {
  const ranked = rows.filter((row) => row.rank);
  return ranked.reduce((best, row) => (costInCluster(row, question) < costInCluster(best, question) ? row : best), ranked[0]);
}

/**
 * The ranked rows, cheapest first, and then those that are left out.
 * @param {Market[]} markets
 * @param {Question} question
 * @param {any} index the release's
 * @returns {Row[]}
 */
export function rank(markets, question, index) {
  const planner = new Planner(question.pods);
  /** @type {Row[]} */
  const rows = [];
  for (const market of markets) {
    const daemons = daemonsOn(market.profile, question, index);
    const layout = poolLayout(market, question);
    const systemPoolFor = systemPools(market);
    for (const node of market.nodes) {
      const price = market.prices.get(node.instance_type);
      const room = roomOn(node, daemons, question.lowMemory);
      const refusal =
        unavailable(node, price, market, layout, question) ?? planner.shortage(room) ?? otherGpus(node, question);
      const plan = refusal ? null : planner.plan(room, layout.toBuy);
      const figures = plan && report(plan, room, node, price?.usdPerHour ?? null);
      const system = plan && price?.usdPerHour != null ? systemPoolFor(node, price, plan.nodes) : null;
      const leftOut = filteredOut(node, question) ?? refusal?.reasonCode ?? fault(node, price, question);
      rows.push({ market, node, price, layout, daemons, refusal, plan, figures, system, leftOut, rank: null });
    }
  }
  rows.sort(cheapestFirst).forEach((row, at) => (row.rank = row.leftOut ? null : at + 1));
  return rows;
}
