// The hardware facts of a type, as columns: what each is called, how it reads, and why it may be missing.

import { html } from "../calculator/dom.js";
import { capitalised, fixed, makerName } from "../calculator/format.js";
import { acceleratorGib } from "../calculator/search.js";

/**
 * Why a row has no value in a column.
 * @typedef {{label: string, reason: string, isUnknown: boolean}} Absence
 */

/**
 * @typedef {object} Column
 * @property {string} key its name in links and in CSV; that of the release's column where there is one
 * @property {string} title
 * @property {string} group
 * @property {"number" | "text" | "flag"} kind
 * @property {string} unit
 * @property {(row: any) => any} value
 * @property {(value: any) => string} text
 * @property {(row: any) => Absence} absence
 */

export const figure = new Intl.NumberFormat("en-US", { maximumFractionDigits: 3 }).format;

/** @type {(reason: string) => Absence} */
export const unknown = (reason) => ({ label: "unknown", reason, isUnknown: true });
/** @type {(reason: string, label?: string) => Absence} */
export const none = (reason, label = "–") => ({ label, reason, isUnknown: false });

const notGiven = (type) => unknown(type.unknown_reason ?? "No source of this release gives it.");
const onAwsOnly = (type) => (type.cloud === "aws" ? notGiven(type) : unknown("The catalogue has this for AWS only."));
const notOnGcp = (type) => (type.cloud === "gcp" ? unknown("Google’s list of types does not say.") : notGiven(type));
const ofAccelerator = (type) => (type.accelerators === 0 ? none("It has no accelerator.") : notGiven(type));
const ofLocalDisk = (type) => (type.local_disk_gib === 0 ? none("It has no local disk.") : notGiven(type));
const ofHypervisor = (type) => (type.is_bare_metal ? none("It is bare metal.") : onAwsOnly(type));
const ofScore = () => unknown("This release has no score for its CPU.");
const ofRetirement = () => none("None is announced.");

const PLAIN_TEXT = { number: figure, text: String, flag: (/** @type {boolean} */ value) => (value ? "yes" : "no") };

/**
 * A maker of one group's columns.
 * @type {(group: string) => (key: string, title: string, kind: Column["kind"], more?: Partial<Column>) => Column}
 */
export const columnsOf = (group) => (key, title, kind, more) => ({
  key,
  title,
  group,
  kind,
  unit: "",
  value: (row) => row[key],
  text: PLAIN_TEXT[kind],
  absence: notGiven,
  ...more,
});

const SPELLINGS = new Map(
  Object.entries({ hpc: "HPC", gpu: "GPU", tpu: "TPU", fpga: "FPGA", nvme: "NVMe", ssd: "SSD", hdd: "HDD" }),
);
const spelt = (word) => SPELLINGS.get(word) ?? capitalised(word);

const [series, cpu, memory, accelerator, network, disk] = [
  "Series",
  "CPU",
  "Memory",
  "Accelerators",
  "Network",
  "Disks",
].map(columnsOf);

export const FACTS = [
  cpu("vcpus", "vCPUs", "number"),
  cpu("cores", "Cores", "number"),
  cpu("architecture", "Architecture", "text"),
  cpu("cpu_manufacturer", "CPU maker", "text", { text: makerName }),
  cpu("cpu_model", "CPU model", "text", { text: (models) => models.replaceAll(", ", " or ") }),
  cpu("cpu_score", "CPU score", "number", { text: fixed(2), absence: ofScore }),
  cpu("cpu_score_source", "Source of the score", "text", { absence: ofScore }),
  cpu("is_burstable", "Burstable", "flag"),

  memory("memory_gib", "Memory", "number", { unit: "GiB", value: (type) => type.memory_mib / 1024 }),
  memory("gib_per_vcpu", "Memory per vCPU", "number", {
    unit: "GiB",
    value: (type) => type.memory_mib / 1024 / type.vcpus,
  }),

  accelerator("accelerators", "Accelerators", "number"),
  accelerator("accelerator_kind", "Accelerator kind", "text", { text: spelt, absence: ofAccelerator }),
  accelerator("accelerator_manufacturer", "Accelerator maker", "text", { text: makerName, absence: ofAccelerator }),
  accelerator("accelerator_model", "Accelerator model", "text", { absence: ofAccelerator }),
  accelerator("accelerator_share_gib", "Accelerator memory", "number", {
    unit: "GiB",
    value: acceleratorGib,
    text: (gib) => figure(Number(gib.toFixed(2))),
    absence: ofAccelerator,
  }),
  accelerator("accelerator_memory_gib", "Memory of a whole device", "number", { unit: "GiB", absence: ofAccelerator }),

  network("network_gbps", "Peak network", "number", { unit: "Gbit/s" }),
  network("network_baseline_gbps", "Sustained network", "number", { unit: "Gbit/s", absence: onAwsOnly }),
  network("max_enis", "Interfaces", "number", { absence: notOnGcp }),
  network("ipv4_per_eni", "IPv4 per interface", "number", { absence: onAwsOnly }),
  network("ipv6_per_eni", "IPv6 per interface", "number", { absence: onAwsOnly }),
  network("branch_enis", "Branch interfaces", "number", { absence: onAwsOnly }),
  network("efa_interfaces", "EFA interfaces", "number", { absence: onAwsOnly }),

  disk("local_disk_gib", "Local disk", "number", { unit: "GiB", text: (gib) => figure(Math.round(gib)) }),
  disk("local_disks", "Local disks", "number", { absence: ofLocalDisk }),
  disk("local_disk_kind", "Local disk kind", "text", { text: spelt, absence: ofLocalDisk }),
  disk("max_attached_disks", "Attached disks", "number"),
  disk("is_disk_limit_shared", "Interfaces count as disks", "flag"),
  disk("disk_iops", "Peak disk I/O", "number", { unit: "IOPS", absence: notOnGcp }),
  disk("disk_baseline_iops", "Sustained disk I/O", "number", { unit: "IOPS", absence: onAwsOnly }),
  disk("disk_mib_per_second", "Peak disk throughput", "number", { unit: "MiB/s", absence: notOnGcp }),
  disk("disk_baseline_mib_per_second", "Sustained disk throughput", "number", { unit: "MiB/s", absence: onAwsOnly }),

  series("family", "Series", "text"),
  series("category", "Category", "text", { text: spelt }),
  series("generation", "Generation", "number"),
  series("hypervisor", "Hypervisor", "text", { text: spelt, absence: ofHypervisor }),
  series("is_bare_metal", "Bare metal", "flag"),
  series("is_confidential", "Confidential computing", "flag"),
  series("is_deprecated", "Deprecated", "flag"),
  series("retires_on", "Retirement", "text", { absence: ofRetirement }),
];

/**
 * The columns of each group, in their order.
 * @param {Column[]} columns
 * @returns {[string, Column[]][]}
 */
export const grouped = (columns) =>
  [...new Set(columns.map((column) => column.group))].map((group) => [
    group,
    columns.filter((column) => column.group === group),
  ]);

/** @param {Absence} absence */
export const absent = ({ label, reason }) => html("span", { class: "absent", title: reason }, label);

/**
 * A value with its unit, or the word that stands for it.
 * @param {Column} column
 * @param {any} row
 */
export function shown(column, row) {
  const value = column.value(row);
  return value == null ? absent(column.absence(row)) : `${column.text(value)} ${column.unit}`.trim();
}

/**
 * What a buyer must know of a type, as short labels with their meaning.
 * @param {any} type a row of instance_types
 * @returns {string[][]}
 */
export function cautionsOf(type) {
  const isRetired = type.retires_on != null && type.retires_on <= new Date().toISOString().slice(0, 10);
  const old = isRetired
    ? ["retired", `The provider withdrew it on ${type.retires_on}.`]
    : [
        "deprecated",
        type.retires_on
          ? `The provider withdraws it on ${type.retires_on}.`
          : "The provider marks it as old or retiring.",
      ];
  return [
    ...(type.is_burstable ? [["burstable", "It cannot sustain all its vCPUs."]] : []),
    ...(type.is_deprecated ? [old] : []),
    ...(type.shape_doubt ? [["shape in doubt", type.shape_doubt]] : []),
  ];
}

/** @param {string[]} caution a label and its meaning */
export const tag = ([label, meaning]) => html("span", { class: "tag caution", title: meaning }, label);
