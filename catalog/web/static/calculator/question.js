// What was typed, as numbers, with a remark on each field that is wrong or doubtful.

import { whole } from "./format.js";
import { Refusal } from "./quantity.js";
import { cpu, cpuDoubt, dollars, integer, machineMemory, memory, memoryDoubt, score, tidied } from "./typed.js";

/**
 * In millicores and bytes. A limit of 0 is no limit, and a pod without a count fills the nodes.
 * @typedef {{cpu: number, memory: number, cpuLimit: number, memoryLimit: number, gpus: number,
 *   count: number | null}} Pod
 * @typedef {{name: string, vcpus: number, memory_mib: number, price: number, profile: string,
 *   max_pods: number | null, gpus: number}} Machine
 */

/**
 * @typedef {object} Question
 * @property {Pod[]} pods
 * @property {{cpu: number, memory: number}[]} daemons
 * @property {Machine[]} machines
 * @property {number} minNodes
 * @property {number} minCpuScore 0 for any type, scored or not
 * @property {number} zones how many to spread over, or 0 where that does not matter
 * @property {string} survive the loss after which every pod has a node: none, node or zone
 * @property {string} pricing as `--pricing` takes it
 * @property {string} gpuMaker empty for any
 * @property {boolean} platform whether the platform's own DaemonSets are counted
 * @property {boolean} lowMemory
 * @property {string} arch empty for any
 * @property {string[]} include
 */

/**
 * `list` and `at` name the row, for a field that is in one. An error withholds the answer.
 * @typedef {{list?: string, at?: number, field: string, text: string, isError: boolean}} Remark
 */

const MOST_PODS = 150_000;
const gpuCount = integer(0, 1024);
/** A count of 0 leaves a kind of pod out, so no message suggests it. */
const podCount = (text) => (/^0+$/.test(text) ? 0 : integer(1, MOST_PODS)(text));

/** Reads the fields of one row. An empty field is null. */
class Fields {
  constructor(row, where, remarks) {
    this.row = row;
    this.where = where;
    this.remarks = remarks;
  }

  get isEmpty() {
    return !Object.values(this.row).some(tidied);
  }

  remark(field, text, isError = true) {
    this.remarks.push({ ...this.where, field, text, isError });
  }

  read(field, parse, doubt) {
    const text = tidied(this.row[field]);
    if (!text) return null;
    try {
      const value = parse(text);
      if (doubt?.(text)) this.remark(field, doubt(text), false);
      return value;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.remark(field, error.message);
      return NaN;
    }
  }

  need(field, parse) {
    return this.read(field, parse) ?? this.remark(field, "This is needed.");
  }

  /** As on the API server, a limit without a request is the request too. */
  resource(requestField, limitField, parse, doubt) {
    const request = this.read(requestField, parse, doubt);
    const limit = this.read(limitField, parse, doubt);
    if (limit != null && request > limit) this.remark(limitField, "Kubernetes refuses a limit below the request.");
    return [request ?? limit ?? 0, limit ?? 0];
  }
}

/** @param {Fields[]} rows @param {boolean} hasSpares */
function readPods(rows, hasSpares) {
  const typed = rows.filter((fields) => !fields.isEmpty);
  const pods = typed.map((fields) => {
    const [cpuRequest, cpuLimit] = fields.resource("cpu", "cpu_limit", cpu, cpuDoubt);
    const [memoryRequest, memoryLimit] = fields.resource("memory_request", "memory_limit", memory, memoryDoubt);
    const gpus = fields.read("gpus", gpuCount) ?? 0;
    const count = fields.read("count", podCount);
    if (count === null && typed.length > 1) fields.remark("count", "With several kinds of pod, each needs a count.");
    else if (count === null && hasSpares) fields.remark("count", "To keep nodes spare, say how many pods there are.");
    return { cpu: cpuRequest, cpuLimit, memory: memoryRequest, memoryLimit, gpus, count };
  });
  const placed = pods.filter((pod) => pod.count !== 0);
  for (const fields of typed.filter((_, at) => pods[at].count === 0)) {
    if (placed.length) fields.remark("count", "It is 0, so this kind of pod is left out.", false);
    else fields.remark("count", typed.length > 1 ? "Every count is 0, so there are no pods to place. Write 1 or more." : "With 0 there are no pods to place. Write 1 or more, or leave it empty to fill a node.");
  }
  for (const fields of typed.length ? rows.filter((row) => row.isEmpty) : []) {
    fields.remark("count", "This row is empty, so it is left out.", false);
  }
  if (pods.reduce((sum, pod) => sum + pod.count, 0) > MOST_PODS) {
    typed.at(-1)?.remark("count", `A cluster holds at most ${whole(MOST_PODS)} pods.`);
  }
  return placed;
}

/** @param {Fields[]} rows */
function readMachines(rows) {
  const names = new Set();
  return rows.map((fields) => {
    const name = fields.need("name", String);
    if (name && names.has(name)) fields.remark("name", "Another machine has this name.");
    names.add(name);
    return {
      name,
      vcpus: fields.need("vcpus", integer(1, 16_384)),
      memory_mib: fields.need("size", machineMemory),
      price: fields.need("price", dollars),
      profile: fields.row.profile,
      max_pods: fields.read("max_pods", integer(1, 10_000)),
      gpus: fields.read("gpus", gpuCount) ?? 0,
    };
  });
}

/**
 * @param {import("./state.js").State} state
 * @returns {{question: Question, remarks: Remark[]}}
 */
export function understand(state) {
  /** @type {Remark[]} */
  const remarks = [];
  const rowsOf = (list) => state[list].map((row, at) => new Fields(row, { list, at }, remarks));
  const options = new Fields(state, {}, remarks);
  const pods = readPods(rowsOf("pods"), state.survive !== "none");
  const question = {
    pods,
    // A DaemonSet without requests still takes a pod slot on every node.
    daemons: rowsOf("daemons").map((fields) => ({
      cpu: fields.read("cpu", cpu, cpuDoubt) ?? 0,
      memory: fields.read("memory_request", memory, memoryDoubt) ?? 0,
    })),
    machines: readMachines(rowsOf("machines")),
    minNodes: options.read("min_nodes", integer(1, 100_000)) ?? 1,
    minCpuScore: options.read("min_cpu_score", score) ?? 0,
    zones: Number(state.zones),
    survive: state.survive,
    pricing: state.prices,
    gpuMaker: pods.some((pod) => pod.gpus) ? state.gpu_maker : "",
    platform: state.platform === "yes",
    lowMemory: state.memory === "low",
    arch: state.arch,
    include: state.include,
  };
  if (question.survive === "zone" && question.zones < 2) {
    options.remark("zones", "To survive the loss of a zone, choose 2 zones or more.");
  }
  return { question, remarks };
}
