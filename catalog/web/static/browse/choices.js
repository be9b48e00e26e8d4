// What the visitor has chosen in the catalogue, and the link that holds it.

import { COLUMNS, FIRST_SHOWN, NAME } from "./columns.js";
import { fragmentOf, pricedAs } from "./link.js";

/** @import { Link } from "./link.js" */

/**
 * @typedef {object} Choices
 * @property {string[]} clouds those that are listed
 * @property {Record<string, string>} regions for every cloud of the release
 * @property {string} prices as `--pricing` spells it
 * @property {string} os linux or windows
 * @property {string} search
 * @property {boolean} isPricedOnly
 * @property {Record<string, string>} filters by column
 * @property {string[]} columns
 * @property {string} sort
 * @property {string[]} compared each as "aws,m5.large"
 * @property {boolean} isComparing
 * @property {string} release empty for the latest
 */

export const MOST_COMPARED = 4;
export const FIRST_SORT = "usd_per_hour";
const KEYS = COLUMNS.map((column) => column.key);
// The plan is chosen once, for the whole table. A whole card's memory would find types that have an eighth of it.
export const FILTERED = COLUMNS.filter((column) => !["pricing", "accelerator_memory_gib"].includes(column.key));

/** @type {(link: Link, index: any, release: string) => Choices} */
export function choicesIn(link, index, release) {
  const allClouds = index.clouds.map((each) => each.cloud);
  const chosen = (key, noun, choices) =>
    link.distinct(key, link.all(key).flatMap((list) => list.split(","))).map((asked) => link.choice(noun, asked, choices));
  const clouds = chosen("cloud", "cloud", allClouds);
  // An empty value asks for no cloud, whereas one that the release lacks is ignored.
  const isNarrowed = clouds.some(Boolean) || link.all("cloud").includes("");
  const columns = chosen("columns", "column", KEYS);
  const sorts = [NAME.key, ...KEYS].flatMap((key) => [key, `-${key}`]);

  const regions = Object.fromEntries(index.clouds.map((each) => [each.cloud, each.default_region]));
  for (const place of link.distinct("region", link.all("region"), (each) => each.split(",")[0])) {
    const [asked, ...rest] = place.split(",");
    const region = rest.join();
    const cloud = index.clouds.find((each) => each.cloud === asked.toLowerCase());
    if (cloud)
      regions[cloud.cloud] = link.choice(
        "region",
        region,
        cloud.regions.map((each) => each.region),
        cloud.default_region,
      );
    else
      link.remark(
        `The link’s region “${place}” does not begin with a cloud of this release, as “aws,eu-west-1” does. It is ignored.`,
      );
  }

  // Links from before the share of a card had a column of its own filter on the card's memory.
  const asked = (key) => link.one(key) || (key === "accelerator_share_gib" ? link.one("accelerator_memory_gib") : "");
  const filters = FILTERED.map(({ key, kind }) => [key, kind === "flag" ? link.choice(key, asked(key), ["yes", "no"]) : asked(key)]);
  const compared = link.distinct("compare", link.all("compare")).filter(Boolean);
  const isComparing = link.choice("view", link.one("view"), ["compare"]) === "compare";
  if (isComparing && !compared.length) link.remark("The link asks for a comparison, but names no type. It is ignored.");
  if (compared.length > MOST_COMPARED)
    link.remark(`The link compares ${compared.length} types. The first ${MOST_COMPARED} are used.`);
  return {
    clouds: isNarrowed ? allClouds.filter((cloud) => clouds.includes(cloud)) : allClouds,
    regions,
    ...pricedAs(link, index),
    search: link.one("search"),
    isPricedOnly: link.choice("value of priced", link.one("priced"), ["yes", "no"]) === "yes",
    filters: Object.fromEntries(filters.filter(([, text]) => text)),
    columns: columns.length ? columns.filter(Boolean) : FIRST_SHOWN,
    sort: link.choice("order", link.one("sort"), sorts),
    compared: compared.slice(0, MOST_COMPARED),
    isComparing: isComparing && compared.length > 0,
    release,
  };
}

/**
 * What is at its default is left out.
 * @type {(choices: Choices, index: any) => string}
 */
export function linkTo(choices, index) {
  const unless = (values, usual) => (values.toSorted().join() === usual.toSorted().join() ? null : values.join());
  const moved = index.clouds.filter((each) => choices.regions[each.cloud] !== each.default_region);
  return fragmentOf([
    ["search", choices.search || null],
    [
      "cloud",
      unless(
        choices.clouds,
        index.clouds.map((each) => each.cloud),
      ),
    ],
    ...moved.map(({ cloud }) => ["region", `${cloud},${choices.regions[cloud]}`]),
    ["prices", choices.prices === "on-demand" ? null : choices.prices],
    ["os", choices.os === "linux" ? null : choices.os],
    ["priced", choices.isPricedOnly ? "yes" : null],
    ...Object.entries(choices.filters),
    ["columns", unless(choices.columns, FIRST_SHOWN)],
    ["sort", choices.sort || null],
    ...choices.compared.map((id) => ["compare", id]),
    ["view", choices.isComparing ? "compare" : null],
    ["release", choices.release || null],
  ]);
}
