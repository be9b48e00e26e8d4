// The catalogue's rows, and its columns: the hardware facts, the prices and what pods get.

import { staleCaution } from "../calculator/ages.js";
import { HOURS_A_MONTH, usdPerCpuWorkHour } from "../calculator/fit.js";
import { cloudName, dollars, fixed, percent } from "../calculator/format.js";
import { pricesIn, pricingName } from "../calculator/prices.js";
import { FACTS, cautionsOf, columnsOf, none, unknown } from "./facts.js";
import { KIB_PER_GIB, alignedHourly, byName, footingOf, hardwareOf, noNode, secondHand, twoDecimals } from "./types.js";

/** @import { Release } from "../calculator/release.js" */
/** @import { Column } from "./facts.js" */

/**
 * Each type of a cloud, with its `node` under the default profile, and its `price` and `onDemand`
 * price in the region. Those are missing where the release has no such row.
 * @param {Release} release
 * @param {any} cloud an entry of the index
 * @param {string} region
 * @param {{prices: string, os: string}} choices
 */
export async function rowsIn(release, cloud, region, { prices: pricing, os }) {
  const profile = cloud.default_profile;
  const nodesPath = cloud.profiles.find((each) => each.profile === profile)?.path;
  const pricesPath = cloud.regions.find((each) => each.region === region).path;
  const priced = (how) => pricesIn(release, { cloud: cloud.cloud, region, profile, os }, pricesPath, how);
  const [{ types, regions }, nodes, prices, onDemand] = await Promise.all([
    hardwareOf(release, cloud),
    nodesPath ? release.file(nodesPath, byName) : new Map(),
    priced(pricing),
    priced("on-demand"),
  ]);
  const footing = footingOf(cloud.cloud, region, regions, [...prices.values()].map((price) => price.freshness));
  const rows = types.map((type) => {
    const name = type.instance_type;
    const found = { node: nodes.get(name), price: prices.get(name), onDemand: onDemand.get(name) };
    return { ...type, region, profile, os, footing, ...found };
  });
  return { rows, regions, footing };
}

/** "aws,m5.large", as links name a type. @param {any} row */
export const idOf = (row) => `${row.cloud},${row.instance_type}`;
/** @type {(one: string, other: string) => boolean} */
export const isSameId = (one, other) => one.toLowerCase() === other.toLowerCase();

/** @param {any} row */
export function cautionsOfRow(row) {
  const refusal = row.node?.unsupported_reason;
  const unlisted = !row.price && noPrice(row);
  return [
    unlisted && [unlisted.label, unlisted.reason],
    ...cautionsOf(row),
    refusal && ["unsupported", refusal],
    staleCaution(row.price?.freshness),
    usd(row) != null && row.footing.credit && secondHand(row.footing.credit),
  ].filter(Boolean);
}

/** @param {any} row */
export function noPrice(row) {
  if (!row.price && !row.footing.hasKnownZones) {
    return none(`Public sources have no price for it in ${row.region}. Whether it is offered there is unknown.`, "not listed");
  }
  if (!row.price) return none(`${cloudName(row.cloud)} does not list it in ${row.region}.`, "not offered");
  if (row.price.freshness.isExpired) return { ...unknown(row.price.unpricedReason), label: "expired" };
  return { ...unknown(row.price.unpricedReason), label: "no price" };
}

const usd = (row) => row.price?.usdPerHour;
const scaled = (amount, factor) => (amount == null ? null : amount * factor);
const per = (amount, size) => (amount == null || !size ? null : amount / size);
const allocatableCores = (row) => per(row.node?.allocatable_cpu_millicores, 1000);
const allocatableGib = (row) => per(row.node?.allocatable_memory_kib, KIB_PER_GIB);
const fiveDecimals = fixed(5);
const about = (gib) => `≈ ${twoDecimals(gib)}`;

function saving(row) {
  const share = per(usd(row), row.onDemand?.usdPerHour);
  return share == null ? null : 100 * (1 - share);
}

const noSaving = (row) => (usd(row) == null ? noPrice(row) : unknown("It has no on-demand price to compare with."));
const linuxUsd = (row) => (row.os === "linux" ? usd(row) : null);

function noShare(row) {
  if (usd(row) == null) return noPrice(row);
  if (row.os !== "linux") return unknown("Allocatable is known for Linux nodes only.");
  return row.node ? none("Nothing is left for pods.") : noNode(row);
}

const [price, node] = ["Price", "Kubernetes"].map(columnsOf);
const unitPrice = (key, title, value, absence = noPrice) =>
  price(key, title, "number", { value, text: (amount) => `$${fiveDecimals(amount)}`, absence });

const PRICES = [
  price("usd_per_hour", "An hour", "number", { value: usd, text: alignedHourly, absence: noPrice }),
  price("usd_per_month", "A month", "number", {
    value: (row) => scaled(usd(row), HOURS_A_MONTH),
    text: dollars,
    absence: noPrice,
  }),
  price("pricing", "Plan", "text", {
    value: (row) => (usd(row) == null ? null : row.price.pricing),
    text: pricingName,
    absence: noPrice,
  }),
  price("saving_percent", "Below on demand", "number", {
    value: saving,
    text: (share) => percent(share / 100),
    absence: noSaving,
  }),
  unitPrice("usd_per_vcpu_hour", "A vCPU an hour", (row) => per(usd(row), row.vcpus)),
  unitPrice(
    "usd_per_cpu_work_hour",
    "A unit of CPU work an hour",
    (row) => usdPerCpuWorkHour(usd(row), row),
    (row) => (usd(row) == null ? noPrice(row) : unknown("It has no CPU score.")),
  ),
  unitPrice("usd_per_gib_hour", "A GiB an hour", (row) => per(usd(row), row.memory_mib / 1024)),
  unitPrice(
    "usd_per_allocatable_core_hour",
    "An allocatable core an hour",
    (row) => per(linuxUsd(row), allocatableCores(row)),
    noShare,
  ),
  unitPrice(
    "usd_per_allocatable_gib_hour",
    "An allocatable GiB an hour",
    (row) => per(linuxUsd(row), allocatableGib(row)),
    noShare,
  ),
];

const NODES = [
  node("allocatable_cores", "Allocatable CPU", "number", {
    value: allocatableCores,
    text: twoDecimals,
    absence: noNode,
  }),
  node("allocatable_memory_gib", "Allocatable memory", "number", {
    unit: "GiB",
    value: allocatableGib,
    text: about,
    absence: noNode,
  }),
  node("allocatable_memory_low_gib", "Allocatable memory, low estimate", "number", {
    unit: "GiB",
    value: (row) => per(row.node?.allocatable_memory_low_kib, KIB_PER_GIB),
    text: about,
    absence: noNode,
  }),
  node("max_pods", "Max pods", "number", { value: (row) => row.node?.max_pods, absence: noNode }),
  node("max_volumes", "Max volumes", "number", {
    value: (row) => row.node?.max_volumes,
    absence: (row) => (row.node ? unknown("Its limit on disks is unknown.") : noNode(row)),
  }),
];

/** In the order of their groups. */
export const COLUMNS = [...PRICES, ...NODES, ...FACTS];
export const NAME = columnsOf("")("instance_type", "Type", "text");

/** @param {string} key @returns {Column} */
export const columnNamed = (key) => COLUMNS.find((column) => column.key === key) ?? NAME;

// On a phone, the first few are all that shows without scrolling.
const LEADING = ["vcpus", "memory_gib", ...PRICES.map((column) => column.key)];
export const FIRST_SHOWN = [
  ...[
    "vcpus",
    "memory_gib",
    "usd_per_hour",
    "usd_per_month",
    "allocatable_cores",
    "allocatable_memory_gib",
    "max_pods",
  ],
  ...["cpu_score", "cpu_manufacturer", "accelerator_model"],
];

/**
 * The chosen columns and those that are filtered on or sorted by, in the table's order.
 * @param {import("./choices.js").Choices} choices
 */
export function columnsShown({ columns, filters, sort }) {
  const keys = [...columns, ...Object.keys(filters), sort.replace(/^-/, "")];
  return [...new Set([...LEADING.map(columnNamed), ...COLUMNS])].filter((column) => keys.includes(column.key));
}

const collator = new Intl.Collator("en", { numeric: true });

/**
 * Rows without a value come last either way.
 * @param {Pick<Column, "kind" | "value">} column
 * @param {string} sort with "-" before it for the largest first
 * @returns {(one: any, other: any) => number}
 */
export function byColumn(column, sort) {
  const direction = sort.startsWith("-") ? -1 : 1;
  const compare = column.kind === "text" ? collator.compare : (a, b) => a - b;
  return (one, other) => {
    const [a, b] = [column.value(one), column.value(other)];
    return a == null || b == null ? Number(a == null) - Number(b == null) : direction * compare(a, b);
  };
}

/**
 * Equal rows go by name.
 * @param {any[]} rows
 * @param {string} sort a column's key, with "-" before it for the largest first
 */
export function sorted(rows, sort) {
  const compare = byColumn(columnNamed(sort.replace(/^-/, "")), sort);
  return rows.toSorted((a, b) => compare(a, b) || collator.compare(a.instance_type, b.instance_type));
}
