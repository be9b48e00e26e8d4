// The type view's nodes: each term under one profile, and the result under all of them.

import { expiryReason, staleCaution } from "../calculator/ages.js";
import { html } from "../calculator/dom.js";
import { Planner } from "../calculator/fit.js";
import { counted, hourly, whole } from "../calculator/format.js";
import { lastLink } from "../calculator/journey.js";
import { understand } from "../calculator/question.js";
import { daemonsOn, roomOn } from "../calculator/ranking.js";
import { rowsOf } from "../calculator/release.js";
import { parse } from "../calculator/state.js";
import { absent, tag } from "./facts.js";
import { notice } from "./frame.js";
import { chooser, fine, foldedTable, row, sentence, table } from "./tables.js";
import { KIB_PER_GIB, noNode, twoDecimals } from "./types.js";

/** @import { Subject } from "./subject.js" */

const millicores = (amount) => `${whole(amount)}m`;
const mib = (kib) => `${whole(kib / 1024)} Mi`;
const aboutMib = (kib) => `≈ ${mib(kib)}`;
const aboutGib = (kib) => `≈ ${twoDecimals(kib / KIB_PER_GIB)}`;
const diskGib = (bytes) => `${twoDecimals(bytes / 2 ** 30)} Gi`;
const UNCONFIRMED = ["unconfirmed", "The vendor does not publish this profile’s reservations."];

const summaryOf = ({ release }, profile) => release.index.profiles.find((each) => each.profile === profile);

/** What is taken from the advertised machine: millicores, KiB of memory and bytes of disk. */
function deductions(node) {
  const kernel = node.memory_mib * 1024 - node.capacity_memory_kib;
  return [
    {
      key: "kernel",
      title: "Kernel, firmware, filesystem",
      cpu: 0,
      memory: kernel,
      disk: node.disk_gib * 2 ** 30 - node.capacity_ephemeral_bytes,
    },
    ...[
      ["kubelet", "Kubelet reserved", "kube"],
      ["system", "System reserved", "system"],
    ].map(([key, title, prefix]) => ({
      key,
      title,
      cpu: node[`${prefix}_reserved_cpu_millicores`],
      memory: node[`${prefix}_reserved_memory_kib`],
      disk: node[`${prefix}_reserved_ephemeral_bytes`],
    })),
    {
      key: "eviction",
      title: "Eviction threshold",
      cpu: 0,
      memory: node.eviction_memory_kib,
      disk: node.eviction_ephemeral_bytes,
    },
  ].filter(({ cpu, memory, disk }) => cpu || memory || disk);
}

function bar(title, advertised, allocatable, taken) {
  const block = ([key, size]) => {
    const element = html("span", { "data-part": key });
    element.style.flexGrow = String((100 * size) / advertised);
    return element;
  };
  const blocks = [["pods", allocatable], ...taken].filter(([, size]) => size > 0).map(block);
  const share = html("span", {}, `${((100 * allocatable) / advertised).toFixed(1)}% for pods`);
  return html("div", { class: "stack" }, html("p", {}, html("b", {}, title), share), html("div", {}, blocks));
}

function ledger(node, taken) {
  const swatch = (key) => html("span", { class: "swatch", "data-part": key });
  const less = (amount, text) => (amount ? text(amount) : "–");
  const term = ({ key, title, cpu, memory, disk }) =>
    row(
      { "data-term": key },
      [swatch(key), title],
      [less(cpu, millicores), less(memory, key === "kernel" ? aboutMib : mib), less(disk, diskGib)],
    );
  return table(
    "Terms",
    ["", "CPU", "Memory", `A ${node.disk_gib} GiB disk`],
    [
      row({ class: "total", "data-term": "advertised" }, "Advertised", [
        millicores(node.vcpus * 1000),
        mib(node.memory_mib * 1024),
        diskGib(node.disk_gib * 2 ** 30),
      ]),
      ...taken.filter(({ key }) => key === "kernel").map(term),
      row({ class: "total", "data-term": "capacity" }, "Capacity", [
        millicores(node.capacity_cpu_millicores),
        aboutMib(node.capacity_memory_kib),
        diskGib(node.capacity_ephemeral_bytes),
      ]),
      ...taken.filter(({ key }) => key !== "kernel").map(term),
      row(
        { class: "total", "data-term": "allocatable" },
        [swatch("pods"), "Allocatable"],
        [
          millicores(node.allocatable_cpu_millicores),
          aboutMib(node.allocatable_memory_kib),
          diskGib(node.allocatable_ephemeral_bytes),
        ],
      ),
      row({ "data-term": "low" }, "At the low estimate", ["", aboutMib(node.allocatable_memory_low_kib), ""]),
    ],
  );
}

/** What a platform such as EKS Auto Mode adds to the prices, which are the machine's alone. */
async function feeNotice({ release, type, freshnessOf }, profile, region) {
  if (!region || !release.index.profiles_with_fees?.includes(profile)) return null;
  const entry = (await release.file("plans.json")).fees.find(
    (each) => each.cloud === type.cloud && each.region === region,
  );
  const fees = entry ? rowsOf({ cloud: type.cloud, columns: (await release.file(entry.path)).node_fees }) : [];
  const fee = fees.find((each) => each.profile === profile && each.instance_type === type.instance_type);
  if (!fee)
    return notice(
      `This platform charges for each node, and lists no fee for this type in ${region}: it is not eligible, or the fee is unknown.`,
    );
  const freshness = freshnessOf(region, "node_fee", type.instance_type);
  if (freshness.isExpired) return notice(`This platform charges for each node. ${expiryReason(freshness)}`);
  const stale = staleCaution(freshness);
  return notice(
    `This platform adds ${hourly(fee.usd_per_hour)} an hour in ${region}${stale ? ` (${stale[0]})` : ""}. The prices here leave that out.`,
  );
}

/** Whether the pods that the visitor left in the calculator fit this node, and if not, by how much. */
function yourPods(subject, profile, node) {
  if (!lastLink("index")) return null;
  const { question, remarks } = understand(parse(lastLink("index")));
  if (remarks.some(({ isError }) => isError) || !question.pods.length) return null;
  const room = roomOn(node, daemonsOn(summaryOf(subject, profile), question, subject.release.index), question.lowMemory);
  const planner = new Planner(question.pods);
  const shortfall = planner.shortfall(room);
  if (shortfall) return html("p", { class: "notice", id: "your-pods" }, `Your pods in the calculator do not fit. ${shortfall}`);
  const { each, working } = planner.plan(room);
  const holds = each ? `One node holds ${whole(each)} of your pods in the calculator.` : `Your pods in the calculator pack onto ${counted(working, "node")}.`;
  return html("p", { class: "fine", id: "your-pods" }, holds);
}

/** @type {(subject: Subject, profile: string, region: string) => Promise<unknown[]>} */
export async function terms(subject, profile, region) {
  const { type } = subject;
  const [node, fee] = await Promise.all([subject.nodeUnder(profile), feeNotice(subject, profile, region)]);
  const { description, is_confirmed: isConfirmed } = summaryOf(subject, profile);
  const about = fine(sentence(description), !isConfirmed && tag(UNCONFIRMED));
  if (!node) return [about, notice(`Unknown under ${profile}. ${sentence(noNode(type).reason)}`)];

  const taken = deductions(node);
  const volumes =
    node.max_volumes == null ? "Its limit on volumes is unknown." : `At most ${counted(node.max_volumes, "volume")}.`;
  const launcher =
    node.launcher_memory_kib != null &&
    ` Its launcher starts a node only for pods that fit in ${mib(node.launcher_memory_kib)}.`;
  return [
    about,
    node.unsupported_reason && notice(node.unsupported_reason),
    fee,
    html(
      "div",
      { class: "shares" },
      bar(
        "CPU",
        node.vcpus * 1000,
        node.allocatable_cpu_millicores,
        taken.map(({ key, cpu }) => [key, cpu]),
      ),
      bar(
        "Memory",
        node.memory_mib * 1024,
        node.allocatable_memory_kib,
        taken.map(({ key, memory }) => [key, memory]),
      ),
    ),
    ledger(node, taken),
    yourPods(subject, profile, node),
    fine(`At most ${counted(node.max_pods, "pod")}: ${node.max_pods_reason}. ${volumes}`, launcher),
  ];
}

/** @type {(subject: Subject, current: string, onChoose: (profile: string) => void) => unknown[]} */
export function everyProfile(subject, current, onChoose) {
  const { type, entry, file } = subject;
  const line = (profile) => {
    const at = file.profiles.indexOf(profile);
    const refusal = entry.unsupported.find((each) => each.profile === profile)?.unsupported_reason;
    const { description, is_confirmed: isConfirmed } = summaryOf(subject, profile);
    const cell = (column, text) =>
      entry.nodes[column][at] == null ? absent(noNode(type)) : text(entry.nodes[column][at]);
    return row(
      { "data-profile": profile, "aria-current": profile === current ? "true" : null, title: description },
      [chooser(profile, onChoose), " ", refusal && tag(["unsupported", refusal]), !isConfirmed && tag(UNCONFIRMED)],
      [
        cell("allocatable_cpu_millicores", millicores),
        cell("allocatable_memory_kib", aboutGib),
        cell("allocatable_memory_low_kib", aboutGib),
        cell("max_pods", whole),
      ],
    );
  };
  // Those with figures come first, and of them the cloud's own platform.
  const isUnknown = (profile) => Number(entry.nodes.max_pods[file.profiles.indexOf(profile)] == null);
  const isPortable = (profile) => Number(!summaryOf(subject, profile).cloud);
  const profiles = file.profiles.toSorted((a, b) => isUnknown(a) - isUnknown(b) || isPortable(a) - isPortable(b));
  return foldedTable("profiles", ["Profile", "CPU", "Memory, GiB", "Low estimate", "Pods"], profiles.map(line));
}
