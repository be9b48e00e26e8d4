// A cloud's types, read from a release.

import { html } from "../calculator/dom.js";
import { rowsOf } from "../calculator/release.js";
import { unknown } from "./facts.js";
import { tooOld } from "./frame.js";

/** @import { Release } from "../calculator/release.js" */

export const HOURS_A_MONTH = 730;
export const KIB_PER_GIB = 2 ** 20;
export const STALE = ["stale", "The latest scrape failed or is in doubt, so this price may be an earlier one."];

/** With a fixed number of decimals, so that the figures of a column line up. @param {number} digits */
export const decimals = (digits) =>
  new Intl.NumberFormat("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits }).format;
export const twoDecimals = decimals(2);
const fourDecimals = decimals(4);
/** @param {number} usd */
export const alignedHourly = (usd) => `$${fourDecimals(usd)}`;

/** A long name breaks at its underscores. @param {string} name */
export const breakable = (name) => name.split(/(?<=_)/).flatMap((part) => [part, html("wbr")]);

/**
 * For a type without a row in `nodes`.
 * @param {any} type
 */
export const noNode = (type) => unknown(type.unknown_reason ?? "The release has no figures for it under this profile.");

/** @param {any} file a nodes file */
export const byName = (file) => new Map(rowsOf(file).map((row) => [row.instance_type, row]));

function prepared(file) {
  if (!file.type_paths) return null;
  const types = rowsOf(file).map((type, at) => ({ ...type, path: file.type_paths[at] }));
  /** @type {Map<string, string | null>} */
  const regionNames = new Map(file.regions.map((each) => [each.region, each.name]));
  return { types, regionNames };
}

/**
 * Its rows of instance_types, each with the `path` of its types file, and its regions' names.
 * @param {Release} release
 * @param {any} cloud an entry of the index
 */
export async function hardwareOf(release, cloud) {
  const hardware = cloud.hardware_path && (await release.file(cloud.hardware_path, prepared));
  if (!hardware) throw tooOld(release);
  return /** @type {NonNullable<ReturnType<typeof prepared>>} */ (hardware);
}

/**
 * "eu-west-1 · Europe (Ireland)"
 * @param {string} region
 * @param {Map<string, string | null> | undefined} names
 */
export const regionLabel = (region, names) => [region, names?.get(region)].filter(Boolean).join(" · ");
