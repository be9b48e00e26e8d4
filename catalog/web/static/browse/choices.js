// What the visitor has chosen in the catalogue, and the link that holds it.

import { pricingsIn } from "../calculator/prices.js";
import { COLUMNS, FIRST_SHOWN, NAME } from "./columns.js";
import { fragmentOf } from "./link.js";

/** @import { Link } from "./link.js" */

/**
 * @typedef {object} Choices
 * @property {string[]} clouds those that are listed
 * @property {Record<string, string>} regions for every cloud of the release
 * @property {string} prices as `--pricing` spells it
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
// The plan is chosen once, for the whole table.
export const FILTERED = COLUMNS.filter((column) => column.key !== "pricing");

/** @type {(link: Link, index: any, release: string) => Choices} */
export function choicesIn(link, index, release) {
  const allClouds = index.clouds.map((each) => each.cloud);
  const chosen = (key, noun, choices) =>
    link
      .all(key)
      .flatMap((list) => list.split(","))
      .map((asked) => link.choice(noun, asked, choices));
  const clouds = chosen("cloud", "cloud", allClouds);
  const columns = chosen("columns", "column", KEYS);
  const sorts = [NAME.key, ...KEYS].flatMap((key) => [key, `-${key}`]);

  const regions = Object.fromEntries(index.clouds.map((each) => [each.cloud, each.default_region]));
  for (const place of link.all("region")) {
    const [asked, region = ""] = place.split(",");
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

  const filters = FILTERED.map(({ key, kind }) => [
    key,
    kind === "flag" ? link.choice(key, link.one(key), ["yes", "no"]) : link.one(key),
  ]);
  const compared = [...new Set(link.all("compare").filter(Boolean))];
  if (compared.length > MOST_COMPARED)
    link.remark(`The link compares ${compared.length} types. The first ${MOST_COMPARED} are used.`);
  return {
    clouds: clouds.length ? allClouds.filter((cloud) => clouds.includes(cloud)) : allClouds,
    regions,
    prices: link.choice(
      "plan",
      link.one("prices"),
      pricingsIn(index).flatMap(([, pricings]) => pricings),
      "on-demand",
    ),
    search: link.one("search"),
    isPricedOnly: link.choice("value of priced", link.one("priced"), ["yes", "no"]) === "yes",
    filters: Object.fromEntries(filters.filter(([, text]) => text)),
    columns: columns.length ? columns.filter(Boolean) : FIRST_SHOWN,
    sort: link.choice("order", link.one("sort"), sorts),
    compared: compared.slice(0, MOST_COMPARED),
    isComparing: link.choice("view", link.one("view"), ["compare"]) === "compare" && compared.length > 0,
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
    ["priced", choices.isPricedOnly ? "yes" : null],
    ...Object.entries(choices.filters),
    ["columns", unless(choices.columns, FIRST_SHOWN)],
    ["sort", choices.sort || null],
    ...choices.compared.map((id) => ["compare", id]),
    ["view", choices.isComparing ? "compare" : null],
    ["release", choices.release || null],
  ]);
}
