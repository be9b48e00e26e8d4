// Which release answers, what is wrong with it, and where its files are.

import { find, html, linkButton } from "./dom.js";
import { age, cloudName, counted } from "./format.js";
import { MissingRelease } from "./release.js";

const OLD_AFTER = 48 * 3_600_000;
const ageOf = (time) => Date.now() - Date.parse(time);

const DOWNLOADS = [
  ["catalog.duckdb", "every table, with the formulas as SQL macros"],
  ["json/index.json", "small files for calculators"],
  ["learnk8s/instances.json", "for calculators written for that data set"],
  ["datapackage.json", "checksums, columns and sources"],
];

/** @param {import("./release.js").Release} release */
export function drawRelease({ folder, index }) {
  const time = html("time", { datetime: index.created, title: index.created }, `${age(ageOf(index.created))} old`);
  find("#release").replaceChildren("Release ", html("b", {}, index.version), ", ", time);
  const link = (path, text) => html("a", { href: folder + path, download: "" }, text);
  const tables = index.tables.flatMap((name) => [", ", link(`${encodeURIComponent(name)}.parquet`, name)]);
  find("#downloads ul").replaceChildren(
    ...DOWNLOADS.map(([path, meaning]) => html("li", {}, link(path, path), `: ${meaning}`)),
    html("li", {}, "Parquet: ", tables.slice(1)),
  );
}

/**
 * What a reader must know of the release, and of the markets in view.
 * @param {any} index
 * @param {import("./markets.js").Market[]} markets
 */
export function warnings(index, markets) {
  if (index.is_sample) return ["Sample data: a few types at past prices. Do not buy machines on these figures."];
  const found = [];
  if (ageOf(index.created) > OLD_AFTER) {
    found.push(`This release is ${age(ageOf(index.created))} old. Prices may have changed since.`);
  }
  for (const { cloud, region, listing } of markets) {
    const failed = index.stale_sources.filter((unit) => unit.cloud === cloud && [region, "global"].includes(unit.region));
    if (listing?.is_stale) {
      found.push(`${cloudName(cloud)} ${region} has stale prices, up to ${age(ageOf(listing.scraped_at))} old.`);
    } else if (failed.length) {
      const names = failed.map((unit) => unit.source).join(", ");
      found.push(`${cloudName(cloud)} ${region} has ${counted(failed.length, "stale or missing source")}: ${names}.`);
    }
  }
  return found;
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
  find("#notices").replaceChildren(html("p", { class: "notice" }, `${error.message} `, wayOn));
}

/**
 * Unchanged notices stay in place, or a screen reader would repeat them at each keystroke.
 * @param {string[]} texts
 */
export function drawNotices(texts) {
  const box = find("#notices");
  if (box.textContent !== texts.join("")) box.replaceChildren(...texts.map((text) => html("p", { class: "notice" }, text)));
}
