// The `catalog plan` command for the question on the page, ready to paste into a shell.

/** @import { Pod, Question } from "./question.js" */
/** @import { Row } from "./ranking.js" */

const AKS_SPOT = "{key: kubernetes.azure.com/scalesetpriority, operator: Exists}";

/** Regions are named by providers, and must stay text in a shell. */
const quoted = (word) => (/^[\w.,:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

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

/**
 * It plans in the row's cloud and region, with the pods as manifests on standard input.
 * @param {Question} question
 * @param {Row} row of a cloud, not of the user's own machines
 * @param {string} [release] a version, if the link names one
 */
export function planCommand(question, { market, node }, release) {
  const options = [
    ["--cloud", market.cloud],
    ["--region", market.region],
    ["--profile", market.profile.profile],
    ["--zones", String(question.zones || 1)],
    ["--survive", question.survive],
    ["--pricing", question.pricing !== "on-demand" && question.pricing],
    ...question.daemons.map(({ cpu, memory }) => ["--agent", `${cpu}m,${memoryText(memory)}`]),
    ["--memory-estimate", !question.lowMemory && "best"],
    ["--min-nodes", question.minNodes > 1 && String(question.minNodes)],
    // Unlike the page, `plan` keeps to amd64 unless it is told otherwise.
    ["--arch", question.arch || "amd64,arm64"],
    ["--include", question.include.join(",")],
    ["--release", release],
  ].flatMap(([option, value]) => (value ? `${option} ${quoted(value)}` : []));
  if (!question.platform) options.push("--no-platform-daemonsets");

  const gpuMaker = question.gpuMaker || (node.accelerator_manufacturer === "amd" ? "amd" : "nvidia");
  const isTainted = question.pricing === "spot" && market.profile.platform === "aks";
  const manifests = question.pods.map((pod, at) => deployment(pod, `pod-${at + 1}`, gpuMaker, isTainted));
  return `catalog plan ${options.join(" ")} -f - <<'END'\n${manifests.join("\n---\n")}\nEND\n`;
}
