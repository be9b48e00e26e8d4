// A cloud's types, read from a release.

import { html } from "../calculator/dom.js";
import { fixed } from "../calculator/format.js";
import { rowsOf } from "../calculator/release.js";
import { unknown } from "./facts.js";
import { tooOld } from "./frame.js";

/** @import { Release } from "../calculator/release.js" */

export const KIB_PER_GIB = 2 ** 20;

// With a fixed number of decimals, so that the figures of a column line up.
export const twoDecimals = fixed(2);
const fourDecimals = fixed(4);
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
  /** @type {Map<string, any>} */
  const regions = new Map(file.regions.map((each) => [each.region, each]));
  return { types, regions };
}

/**
 * Its rows of instance_types, each with the `path` of its types file, and its rows of regions by their codes.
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
 * @param {Map<string, any>} regions
 */
export const regionLabel = (region, regions) => [region, regions.get(region)?.name].filter(Boolean).join(" · ");

/**
 * @param {string} cloud
 * @param {string} region
 * @param {Map<string, any>} regions
 * @param {import("../calculator/ages.js").Freshness[]} freshnesses
 * @returns {import("../calculator/about.js").Footing}
 */
export function footingOf(cloud, region, regions, freshnesses) {
  const { has_known_zones: hasKnownZones, credit } = regions.get(region) ?? {};
  return { cloud, region, hasKnownZones: hasKnownZones !== false, credit, freshnesses };
}

/** @type {(credit: string) => string[]} */
export const secondHand = (credit) => ["second hand", `Its price is second hand, from ${credit}.`];
