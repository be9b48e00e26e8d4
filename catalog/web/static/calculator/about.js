// Which release answers, what is wrong with it, and where its files are.

import { oldest } from "./ages.js";
import { find, html, linkButton } from "./dom.js";
import { age, cloudName, counted, listed } from "./format.js";
import { MissingRelease } from "./release.js";
import { announce, redraw } from "./steady.js";

const OLD_AFTER = 48 * 3_600_000;
const ageOf = (time) => Date.now() - Date.parse(time);

const DOWNLOADS = [
  ["catalog.duckdb", "every table, with the formulas as SQL macros"],
  ["json/index.json", "small files for calculators"],
  ["learnk8s/instances.json", "for calculators written for that data set"],
  ["datapackage.json", "checksums, columns and sources"],
];

/** @param {any} index the release's */
export function drawVersion({ version, created }) {
  const time = html("time", { datetime: created, title: created }, `${age(ageOf(created))} old`);
  find("#release").replaceChildren("Release ", html("b", {}, version), ", ", time);
}

/** @param {import("./release.js").Release} release */
export function drawRelease({ folder, index }) {
  drawVersion(index);
  const link = (path, text) => html("a", { href: folder + path, download: "" }, text);
  const tables = index.tables.flatMap((name) => [", ", link(`${encodeURIComponent(name)}.parquet`, name)]);
  const months = (index.history_files ?? []).flatMap((path) => [", ", link(path, path.replace(/^.*\/|\.parquet$/g, ""))]);
  find("#downloads ul").replaceChildren(
    ...DOWNLOADS.map(([path, meaning]) => html("li", {}, link(path, path), `: ${meaning}`)),
    html("li", {}, "Parquet: ", tables.slice(1)),
    ...(months.length ? [html("li", {}, "Price history, by month: ", months.slice(1))] : []),
  );
}

/**
 * What the figures of one region rest on.
 * @typedef {object} Footing
 * @property {string} cloud
 * @property {string} region
 * @property {boolean} hasKnownZones false where public sources gave its prices, and no account said what it offers
 * @property {string | null | undefined} credit whom its prices are from, if they are second hand
 * @property {import("./ages.js").Freshness[]} freshnesses those of its prices in view; fresh ones may be left out
 */

const nameOf = (/** @type {Footing} */ { cloud, region }) => `${cloudName(cloud)} ${region}`;

/** @type {(index: any, footing: Footing) => string | false} */
function staleness(index, footing) {
  const { cloud, region, freshnesses } = footing;
  const stale = oldest(freshnesses.filter((each) => !each.isExpired)).staleAge;
  const worst = oldest(freshnesses);
  const failed = index.stale_sources.filter((unit) => unit.cloud === cloud && [region, "global"].includes(unit.region));
  const findings = [
    stale != null && `stale prices, up to ${age(stale)} old`,
    worst.isExpired && `expired prices, up to ${age(Number(worst.staleAge))} old, which are left out`,
  ].filter(Boolean);
  if (findings.length) return `${nameOf(footing)} has ${findings.join(", and ")}.`;
  const names = failed.map((unit) => unit.source).join(", ");
  return failed.length > 0 && `${nameOf(footing)} has ${counted(failed.length, "stale or missing source")}: ${names}.`;
}

/**
 * What a reader must know of the release, and of the regions in view.
 * @param {any} index
 * @param {Footing[]} footings
 * @returns {string[]}
 */
export function warnings(index, footings) {
  if (index.is_sample) return ["Sample data: a few types at past prices. Do not buy machines on these figures."];
  const unzoned = footings.filter((footing) => !footing.hasKnownZones);
  const credits = footings.filter((footing) => footing.credit).map((each) => `${cloudName(each.cloud)} prices are second hand, from ${each.credit}.`);
  const provenance = [
    unzoned.length > 0 &&
      `Where types are on sale is unknown for ${listed(unzoned.map(nameOf))}: public sources give prices, but no zones. ` +
        "Check that yours is offered. A spot price is the region’s one figure.",
    ...credits,
  ];
  return [
    ageOf(index.created) > OLD_AFTER && `This release is ${age(ageOf(index.created))} old. Prices may have changed since.`,
    ...footings.map((footing) => staleness(index, footing)),
    provenance.filter(Boolean).join(" "),
  ].filter((text) => text !== false && text !== "").map(String);
}

/**
 * The footer says what a spot price is only as far as the release knows.
 * @param {Footing[]} footings
 * @param {number} [zones] how many the question asks for
 */
export function drawSpotMeaning(footings, zones = 0) {
  const known = footings.filter((footing) => footing.hasKnownZones);
  const where = known.length < footings.length ? `In ${listed(known.map(nameOf))}, a` : "A";
  const price = zones ? "the mean of the pool’s zones" : "the cheapest zone’s";
  find("#spot-meaning").textContent = known.length ? `${where} spot price is ${price}.` : "";
}

/**
 * Why no release could be opened, and the way on.
 * @param {Error} error
 * @param {string} onLatest the same link, without the release that it names
 * @param {() => void} onRetry
 */
export function drawUnopened(error, onLatest, onRetry) {
  const isGone = error instanceof MissingRelease;
  const wayOn = isGone ? html("a", { href: onLatest }, "Open this link on the latest release") : linkButton("Try again", onRetry);
  redraw(find("#notices"), html("p", { class: "notice" }, `${error.message} `, wayOn));
}

/** @param {string[]} texts */
export const drawNotices = (texts) => announce(find("#notices"), texts.map((text) => html("p", { class: "notice" }, text)));
