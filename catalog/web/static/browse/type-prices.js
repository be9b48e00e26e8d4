// The type view's prices: under each plan in one region, and in each region.

import { FRESH, expiryReason, oldest, staleCaution } from "../calculator/ages.js";
import { html } from "../calculator/dom.js";
import { HOURS_A_MONTH } from "../calculator/fit.js";
import { capitalised, dollars, hourly, listed, percent } from "../calculator/format.js";
import { pricingName, spelt } from "../calculator/prices.js";
import { byColumn } from "./columns.js";
import { absent, none, tag, unknown } from "./facts.js";
import { notice } from "./frame.js";
import { chooser, fine, foldedTable, row, sentence, sortingHead } from "./tables.js";
import { alignedHourly } from "./types.js";

/** @import { Freshness } from "../calculator/ages.js" */
/** @import { Subject } from "./subject.js" */
/** @import { Chosen } from "./type.js" */
/** @typedef {{usd: number | null, freshness: Freshness}} Rate an hour's price; null if there is none or it has expired */

const NOT_SOLD = none("This release has no such price.");
const SYSTEM_NAMES = { linux: "Linux", windows: "Windows" };
const LEADING_REGIONS = 8;

/** The columns of prices, by their `key` in links, each with its `field` of an offer and its `column` in a types file. */
const PRICES = [
  { key: "on-demand", title: "On demand", field: "onDemand", column: "on_demand_usd_per_hour" },
  { key: "spot", title: "Spot", field: "spot", column: "spot_usd_per_hour" },
  { key: "1yr", title: "1 year", field: "oneYear", column: "one_year_usd_per_hour" },
  { key: "3yr", title: "3 years", field: "threeYears", column: "three_year_usd_per_hour" },
];
const REGION_COLUMNS = [
  { key: "region", title: "Region", kind: /** @type {const} */ ("text"), value: (offer) => offer.region },
  ...PRICES.map(({ key, title, field }) => ({ key, title, kind: /** @type {const} */ ("number"), value: (offer) => offer[field].usd })),
];
export const REGION_SORTS = REGION_COLUMNS.flatMap(({ key }) => [key, `-${key}`]);

/** @type {(usd: number | null | undefined, freshness: Freshness) => Rate} */
const rateOf = (usd, freshness) => (usd == null ? { usd: null, freshness: FRESH } : { usd: freshness.isExpired ? null : usd, freshness });

/** @type {(rate: Rate | undefined, absence?: import("./facts.js").Absence) => unknown} */
function priceCell(rate, absence = NOT_SOLD) {
  if (rate?.freshness.isExpired) return absent(none(expiryReason(rate.freshness), "expired"));
  return rate?.usd == null ? absent(absence) : alignedHourly(rate.usd);
}

function staleTag(/** @type {Freshness[]} */ freshnesses) {
  const caution = staleCaution(oldest(freshnesses.filter((each) => !each.isExpired)));
  return caution && tag(caution);
}

/**
 * The type's prices in each region that lists it, the cheapest on demand first.
 * @param {Subject} subject
 * @param {string} os
 */
export function offersIn({ release, type, entry, freshnessOf }, os) {
  const prices = os === "windows" ? entry.windows_prices : entry.prices;
  // The file does not say which commitment is the cheapest, so a term's price is as old as the oldest of them.
  const commitments = (release.index.pricings ?? []).filter((each) => each.cloud === type.cloud && each.term_years).map((each) => each.plan);
  const plansOf = (key) => ({ "on-demand": ["on_demand"], spot: ["spot"] })[key] ?? [...new Set(commitments)];
  const offers = (entry.prices?.region ?? []).map((region, at) => {
    const rates = PRICES.map(({ key, column }) =>
      rateOf(prices?.[column][at], oldest(plansOf(key).map((plan) => freshnessOf(region, `${os}/${plan}`, type.instance_type)))),
    );
    return {
      region,
      ...Object.fromEntries(PRICES.map(({ field }, index) => [field, rates[index]])),
      freshnesses: rates.map((rate) => rate.freshness),
      unpricedReason: os === "linux" ? entry.unpriced.find((each) => each.region === region)?.unpriced_reason : null,
    };
  });
  return offers.sort(byColumn(REGION_COLUMNS[1], ""));
}

/** Its Linux and Windows rate under each plan, by the plan as `--pricing` spells it. */
async function ratesByPricing({ type, ratesIn, freshnessOf }, region) {
  const rates = new Map();
  for (const stated of await ratesIn(region)) {
    const { os, plan, payment, usd, upfront } = stated;
    const pricing = spelt(stated);
    const known = rates.get(pricing) ?? { pricing, plan, years: stated.term_years ?? 0, isUpfront: Boolean(payment) && payment !== "no_upfront" };
    rates.set(pricing, { ...known, [os]: { ...rateOf(usd, freshnessOf(region, `${os}/${plan}`, type.instance_type)), upfront } });
  }
  const later = (rate) => Number(rate.plan !== "on_demand");
  return [...rates.values()].sort(
    (a, b) => later(a) - later(b) || a.years - b.years || a.plan.localeCompare(b.plan) || b.linux?.usd - a.linux?.usd,
  );
}

function upfrontCell(rate, isUpfront) {
  if (rate?.usd == null || !isUpfront) return "–";
  return rate.upfront == null ? absent(unknown("The release has no sum for this plan.")) : dollars(rate.upfront);
}

/** @type {(subject: Subject, offer: any, chosen: Chosen) => Promise<unknown[]>} */
export async function everyPlan(subject, offer, { os, prices }) {
  const [rates, { plans }] = await Promise.all([ratesByPricing(subject, offer.region), subject.release.file("plans.json")]);
  const otherOs = os === "linux" ? "windows" : "linux";
  const ofTerm = rates.filter((each) => `${each.years}yr` === prices && !each.isUpfront && each[os]?.usd != null);
  const current = ofTerm.sort((a, b) => a[os].usd - b[os].usd)[0]?.pricing ?? prices;
  const line = ({ pricing, plan, isUpfront, ...bySystem }) => {
    const [rate, other] = [bySystem[os], bySystem[otherOs]];
    const about = plans.find((each) => each.cloud === subject.type.cloud && each.plan === plan);
    const [usd, onDemand] = [rate?.usd, offer.onDemand.usd];
    return row(
      {
        "data-pricing": pricing,
        "aria-current": pricing === current ? "true" : null,
        title: about && `${about.name}. ${about.description} ${about.available_to}`,
      },
      [capitalised(pricingName(pricing)), " ", staleTag([rate, other].flatMap((each) => each?.freshness ?? []))],
      [
        priceCell(rate),
        usd == null ? absent(NOT_SOLD) : dollars(usd * HOURS_A_MONTH),
        plan !== "on_demand" && usd != null && onDemand != null ? percent(1 - usd / onDemand) : "",
        upfrontCell(rate, isUpfront),
        priceCell(other),
      ],
    );
  };
  const titles = ["Plan", "An hour", "A month", "Saves", "Up front", `${SYSTEM_NAMES[otherOs]}, an hour`];
  return [
    offer.unpricedReason && notice(`No on-demand price in ${offer.region}. ${sentence(offer.unpricedReason)}`),
    ...(rates.length ? foldedTable("plans", titles, rates.map(line), (_, at) => !rates[at].isUpfront) : []),
    rates.some((rate) => rate.years) &&
      fine("A commitment is paid for every hour of its term, used or not. The hour and the month include any sum paid up front."),
  ];
}

/** @type {(subject: Subject, offers: any[], chosen: Chosen, onChoose: (change: Partial<Chosen>) => void) => unknown[]} */
export function everyRegion({ cloud, regions }, offers, chosen, onChoose) {
  const sort = chosen.sort || (REGION_SORTS.includes(chosen.prices) ? chosen.prices : "on-demand");
  const column = REGION_COLUMNS.find(({ key }) => key === sort.replace(/^-/, "")) ?? REGION_COLUMNS[0];
  const inOrder = offers.toSorted(byColumn(column, sort));
  const least = Object.fromEntries(PRICES.map(({ field }) => [field, Math.min(...offers.map((offer) => offer[field].usd ?? Infinity))]));
  const bestSpot = offers.find((offer) => offer.spot.usd === least.spot);

  const cell = (offer, field) => {
    const content = priceCell(offer[field], field === "onDemand" ? none(offer.unpricedReason ?? NOT_SOLD.reason, "no price") : NOT_SOLD);
    const isLeast = offers.length > 1 && offer[field].usd === least[field];
    return isLeast ? html("span", { class: "cheapest-price", title: "The cheapest of these regions" }, content) : content;
  };
  const line = (offer) =>
    row(
      { "data-region": offer.region, "aria-current": offer.region === chosen.region ? "true" : null },
      [
        chooser(offer.region, (region) => onChoose({ region })),
        " ",
        html("span", { class: "fine aside" }, regions.get(offer.region)?.name),
        staleTag(offer.freshnesses),
      ],
      PRICES.map(({ field }) => cell(offer, field)),
    );
  const heads = REGION_COLUMNS.map((each) => sortingHead({ ...each, kind: undefined }, sort, (order) => onChoose({ sort: order })));
  const credits = new Set(offers.flatMap(({ region }) => regions.get(region)?.credit ?? []));
  const unzoned = offers.filter(({ region }) => regions.get(region)?.has_known_zones === false).length;
  const share = `${offers.length} of this release’s ${cloud.regions.length} ${cloud.name} regions`;
  return [
    bestSpot && html("p", { class: "fine", id: "best-spot" }, "The cheapest spot price is ", html("b", {}, hourly(least.spot)), ` an hour, in ${bestSpot.region}.`),
    ...foldedTable("regions", heads, inOrder.map(line), (_, at) => at < LEADING_REGIONS || inOrder[at] === bestSpot),
    fine(
      unzoned ? `It has a price in ${share}. For ${unzoned} of them, whether it is on sale is unknown. ` : `Listed in ${share}. `,
      `Prices are for an hour of ${SYSTEM_NAMES[chosen.os]}. `,
      "A term’s is that of its cheapest commitment with nothing up front, and – means that this release has none.",
      credits.size > 0 && ` They are second hand, from ${listed(credits)}.`,
    ),
  ];
}
