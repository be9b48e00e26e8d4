// The `catalog fit` and `catalog plan` commands for the question on the page, ready to paste into a shell.

import { poolLayout } from "./layout.js";

/** @import { Market } from "./markets.js" */
/** @import { Machine, Pod, Question } from "./question.js" */
/** @import { Row } from "./ranking.js" */
/** @typedef {[option: string, value: unknown][]} Options one whose value is true is a switch, and one without a value is left out */

const AKS_SPOT = "{key: kubernetes.azure.com/scalesetpriority, operator: Exists}";
const GPU_MAKERS = ["nvidia", "amd"];

/** Regions are named by providers, and must stay text in a shell. @param {string} word */
export const quoted = (word) => (/^[\w.,:/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Commands, after the files that they read. Those go in a new folder, where they overwrite nothing. */
class Script {
  /** @type {Map<string, string>} each file's path, by its text */
  #files = new Map();
  /** @type {string[]} */
  #lines = [];

  /**
   * @param {string} command
   * @param {Options} options
   * @param {[option: string, name: string, text: string][]} files
   */
  add(command, options, files) {
    const words = options.flatMap(([option, value]) => (value === true ? option : value ? `${option} ${quoted(String(value))}` : []));
    for (const [option, name, text] of files) {
      if (!this.#files.has(text)) this.#files.set(text, `"$inputs/${name}-${this.#files.size + 1}.yaml"`);
      words.push(`${option} ${this.#files.get(text)}`);
    }
    this.#lines.push(`catalog ${command} ${words.join(" ")}`);
  }

  toString() {
    const files = [...this.#files].map(([text, path]) => `cat > ${path} <<'END'\n${text}\nEND`);
    return `${[...(files.length ? ["inputs=$(mktemp -d)"] : []), ...files, ...this.#lines].join("\n")}\n`;
  }
}

function memoryText(bytes) {
  const [unit, size] = Object.entries({ Gi: 2 ** 30, Mi: 2 ** 20, M: 1e6 }).find(([, each]) => bytes % each === 0) ?? ["", 1];
  return `${bytes / size}${unit}`;
}

/** @param {Pod} pod */
function deployment(pod, name, gpuMaker, isSpot) {
  const limits = [
    pod.cpuLimit && `cpu: ${pod.cpuLimit}m`,
    pod.memoryLimit && `memory: ${memoryText(pod.memoryLimit)}`,
    pod.gpus && `${gpuMaker}.com/gpu: ${pod.gpus}`,
  ].filter(Boolean);
  const lines = [
    "apiVersion: apps/v1",
    "kind: Deployment",
    `metadata: {name: ${name}}`,
    "spec:",
    `  replicas: ${pod.count}`,
    "  template:",
    "    spec:",
    isSpot && `      tolerations: [${AKS_SPOT}]`,
    "      containers:",
    "      - name: app",
    "        resources:",
    `          requests: {cpu: ${pod.cpu}m, memory: ${memoryText(pod.memory)}}`,
    limits.length && `          limits: {${limits.join(", ")}}`,
  ];
  return lines.filter(Boolean).join("\n");
}

/** @param {Machine} machine */
const machineLine = ({ name, vcpus, memory_mib, gpus, price }) =>
  `- {name: ${JSON.stringify(name)}, vcpus: ${vcpus}, memory_mib: ${memory_mib}, gpus: ${gpus}, usd_per_hour: ${price}}`;

/**
 * What both commands are told of the pods and of some markets, which are all a cloud's or all the user's own.
 * @param {Question} question
 * @param {Market[]} markets
 * @param {string} gpuMaker for the manifests of several kinds of pod
 */
function asked(question, markets, gpuMaker) {
  const { pods, pricing } = question;
  const machines = markets.flatMap((market) => market.machine ?? []);
  const names = (nameOf) => [...new Set(markets.map(nameOf))].join(",");
  const [pod, another] = pods;
  /** @type {Options} */
  const onePod = [
    ["--cpu", `${pod.cpu}m`],
    ["--memory", memoryText(pod.memory)],
    ["--cpu-limit", pod.cpuLimit && `${pod.cpuLimit}m`],
    ["--memory-limit", pod.memoryLimit && memoryText(pod.memoryLimit)],
    ["--gpus", pod.gpus],
    ["--replicas", pod.count],
  ];
  /** @type {Options} */
  const ofClouds = [
    ["--region", names((market) => market.region)],
    ["--pricing", pricing !== "on-demand" && pricing],
    ["--arch", question.arch],
    ["--where", !another && question.gpuMaker && `accelerator_manufacturer = '${question.gpuMaker}'`],
    ["--min-cpu-score", question.minCpuScore],
    ["--include", question.include.join(",")],
  ];
  /** @type {Options} */
  const options = [
    ...(another ? [] : onePod),
    ["--cloud", names((market) => market.cloud)],
    ["--profile", names((market) => market.profile.profile)],
    ["--max-pods", machines[0]?.max_pods],
    ...(machines.length ? [] : ofClouds),
    ...question.daemons.map(({ cpu, memory }) => /** @type {Options[0]} */ (["--agent", `${cpu}m,${memoryText(memory)}`])),
    ["--no-platform-daemonsets", !question.platform],
    ["--memory-estimate", !question.lowMemory && "best"],
    ["--min-nodes", question.minNodes > 1 && question.minNodes],
  ];

  const isTainted = pricing === "spot" && markets.some((market) => market.profile.platform === "aks");
  /** @type {[string, string, string][]} */
  const files = [];
  if (another) files.push(["-f", "pods", pods.map((each, at) => deployment(each, `pod-${at + 1}`, gpuMaker, isTainted)).join("\n---\n")]);
  if (machines.length) files.push(["--machines", "machines", ["machines:", ...machines.map(machineLine)].join("\n")]);
  return { options, files };
}

/**
 * The markets that one command can take. It applies a self-managed profile and a pod limit to every
 * machine that it is given, a pricing plan to the user's own too, and named zones to every region.
 * @param {Market[]} markets
 * @param {Question} question
 */
function batches(markets, { zones }) {
  /** @type {Map<string, Market[]>} */
  const found = new Map();
  for (const market of markets) {
    const { profile, machine } = market;
    const zoning = zones && (market.zones ? Boolean(market.zones.length) : "unknown");
    const key = JSON.stringify([profile.cloud ? "managed" : profile.profile, Boolean(machine), machine?.max_pods, zoning]);
    found.set(key, [...(found.get(key) ?? []), market]);
  }
  return [...found.values()];
}

/** @type {(markets: Market[], question: Question) => Options} */
function zoneOptions(markets, question) {
  if (!markets[0].zones) return [["--zones", question.zones]];
  return [["--zone", markets.flatMap((market) => poolLayout(market, question).zones.map(({ zone }) => zone)).join(",")]];
}

/**
 * Together they give the page's rows.
 * @param {Question} question
 * @param {Row[]} rows
 * @param {string} version of the release
 * @param {string} sort the table's
 */
export function fitCommands(question, rows, version, sort) {
  const script = new Script();
  const markets = [...new Set(rows.map((row) => row.market))].sort((a, b) => a.cloud.localeCompare(b.cloud));
  for (const batch of batches(markets, question)) {
    // Manifests cannot ask for the GPUs of any maker, as the page's pods do.
    const ranked = rows.filter((row) => row.rank && batch.includes(row.market));
    const makers = GPU_MAKERS.filter((maker) => ranked.some(({ node }) => node.accelerator_manufacturer === maker));
    const asksForAny = question.pods.length > 1 && question.pods.some((pod) => pod.gpus) && makers.length;
    for (const maker of asksForAny ? makers : [question.gpuMaker || GPU_MAKERS[0]]) {
      const { options, files } = asked(question, batch, maker);
      const spares = question.survive !== "none" && question.survive;
      options.push(...zoneOptions(batch, question), ["--survive", spares], ["--sort", sort === "cpu_work" && "cpu-work"]);
      script.add("fit", [...options, ["--release", version]], files);
    }
  }
  return String(script);
}

/**
 * It plans a cluster in the row's market.
 * @param {Question} question
 * @param {Row} row
 * @param {string} version of the release
 */
export function planCommand(question, { market, node, figures }, version) {
  const pods = question.pods.map((pod) => ({ ...pod, count: pod.count ?? figures?.pods ?? 1 }));
  // Unlike the page, `plan` keeps to amd64 unless it is told otherwise.
  const arch = question.arch || "amd64,arm64";
  const maker = question.gpuMaker || (node.accelerator_manufacturer === "amd" ? "amd" : "nvidia");
  const { options, files } = asked({ ...question, pods, arch }, [market], maker);
  const script = new Script();
  script.add("plan", [...options, ["--zones", question.zones || 1], ["--survive", question.survive], ["--release", version]], files);
  return String(script);
}
