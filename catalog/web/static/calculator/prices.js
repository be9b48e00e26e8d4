// Each type's price in one region under one pricing, as the SQL macros fit_offers and rates_for choose it.

import { FRESH, expiryReason, freshnessIn, oldest } from "./ages.js";
import { cloudName, listed } from "./format.js";
import { rowsOf } from "./release.js";

/** @import { Release } from "./release.js" */
/** @import { Place } from "./state.js" */

/**
 * @typedef {object} Price
 * @property {number | null} usdPerHour with the platform's fee, where it charges one
 * @property {string} pricing the one plan that gives this price, as `--pricing` spells it
 * @property {string | null} unpricedReason
 * @property {import("./ages.js").Freshness} freshness
 */

const PLAN_NAMES = {
  "on-demand": "on demand",
  spot: "spot",
  "1yr": "cheapest 1-year commitment",
  "3yr": "cheapest 3-year commitment",
  reserved: "reservation",
  reserved_standard: "standard reservation",
  reserved_convertible: "convertible reservation",
  savings_plan_compute: "compute savings plan",
  savings_plan_family: "instance savings plan",
};
const PAYMENT_NAMES = { partial_upfront: "part up front", all_upfront: "all up front" };

/**
 * "reserved_standard:3" is "3-year standard reservation".
 * @param {string} pricing
 */
export function pricingName(pricing) {
  const [plan, years, payment] = pricing.split(":");
  const name = PLAN_NAMES[plan] ?? plan.replaceAll("_", " ");
  return `${years ? `${years}-year ` : ""}${name}${payment ? `, ${PAYMENT_NAMES[payment] ?? payment}` : ""}`;
}

/** A plan as `--pricing` spells it. Paying nothing up front goes without saying. */
export const spelt = ({ plan, term_years, payment }) =>
  [plan.replace("on_demand", "on-demand"), term_years, payment !== "no_upfront" && payment].filter(Boolean).join(":");

/**
 * The pricings that a release has, by the clouds that sell them. The first group is for every cloud.
 * @param {any} index
 * @returns {[string, string[]][]}
 */
export function pricingsIn(index) {
  const rates = index.pricings ?? [];
  const terms = [1, 3].filter((years) => rates.some((rate) => rate.term_years === years));
  const general = ["on-demand", "spot", ...terms.map((years) => `${years}yr`)];
  const groups = new Map([["Every cloud", general]]);
  for (const pricing of new Set(rates.map(spelt))) {
    if (general.includes(pricing)) continue;
    const clouds = rates.filter((rate) => spelt(rate) === pricing).map((rate) => cloudName(rate.cloud));
    const sellers = listed(new Set(clouds));
    groups.set(sellers, [...(groups.get(sellers) ?? []), pricing]);
  }
  return [...groups];
}

/** Prices have nine decimals, and are summed as whole numbers. */
const sum = (...amounts) => amounts.reduce((total, amount) => total + Math.round(amount * 1e9), 0) / 1e9;

/** The rates of one region, system and term, if the release has any. */
async function ratesFile(release, { cloud, region, os }, term_years) {
  const entry = (await release.file("plans.json")).rates.find(
    (each) => each.cloud === cloud && each.region === region && each.os === os && each.term_years === term_years,
  );
  return entry && release.file(entry.path);
}

/**
 * Each type's mean spot price over the zones that offer the most types, as `poolLayout` takes them.
 * A zone without a price counts as the dearest. It is empty where all zones cost the same.
 */
async function spotInZones(release, place, path, zoneCount) {
  const zones = ((await release.file(path)).zones ?? []).slice(0, zoneCount);
  const file = zones.length && release.index.pricings ? await ratesFile(release, place, null) : null;
  const listed = new Map((file?.spot_zones ?? []).map(({ zone, usd_per_hour }) => [zone, usd_per_hour]));
  const means = new Map();
  file?.instance_types.forEach((type, at) => {
    const dearest = Math.max(0, ...[...listed.values()].map((amounts) => amounts[at] ?? 0));
    if (dearest) means.set(type, sum(...zones.map(({ zone }) => listed.get(zone)?.[at] ?? dearest)) / zones.length);
  });
  return means;
}

/** Each type's cheapest rate under a pricing. At one price a savings plan wins, since it binds less. */
async function cheapestRates(release, { cloud, region, os }, pricing, freshnessOf) {
  const anyOfTerm = /^(\d)yr$/.exec(pricing);
  const [plan, years, payment = "no_upfront"] = anyOfTerm ? [null, anyOfTerm[1]] : pricing.replace("on-demand", "on_demand").split(":");
  const term_years = Number(years) || null;
  const file = await ratesFile(release, { cloud, region, os }, term_years);
  const cheapest = new Map();
  if (!file) return cheapest;
  const bindsMore = (each) => Number(!each.plan.startsWith("savings"));
  const allowed = file.pricings
    .filter((each) => (!plan || each.plan === plan) && [null, payment].includes(each.payment))
    .sort((a, b) => bindsMore(a) - bindsMore(b));
  for (const each of allowed) {
    const spelling = spelt({ ...each, term_years });
    each.effective_usd_per_hour.forEach((amount, at) => {
      if (amount == null) return;
      const type = file.instance_types[at];
      const [best, freshness] = [cheapest.get(type), freshnessOf(each.plan, type)];
      // An expired rate is kept only to say why there is no price.
      const isBetter = !best || (Number(freshness.isExpired) - Number(best.freshness.isExpired) || amount - best.amount) < 0;
      if (isBetter) cheapest.set(type, { pricing: spelling, amount, freshness });
    });
  }
  return cheapest;
}

/** What a platform such as EKS Auto Mode charges for each node, or null if it charges nothing. */
async function nodeFees(release, { cloud, region, profile }) {
  if (!release.index.profiles_with_fees?.includes(profile)) return null;
  const entry = (await release.file("plans.json")).fees.find((each) => each.cloud === cloud && each.region === region);
  const rows = entry ? rowsOf({ cloud, columns: (await release.file(entry.path)).node_fees }) : [];
  return new Map(rows.filter((row) => row.profile === profile).map((row) => [row.instance_type, row]));
}

/**
 * A price for each type that the region offers. No pricing ever falls back on another.
 * @param {Release} release
 * @param {Place & {os?: string}} place
 * @param {string} path of the region's prices file
 * @param {string} pricing
 * @param {number} [spotZones] how many zones a spot pool spans; 0 for the cheapest one
 * @returns {Promise<Map<string, Price>>}
 */
export async function pricesIn(release, place, path, pricing, spotZones = 0) {
  const { cloud, region, os = "linux" } = place;
  const judging = freshnessIn(release, cloud);
  const ofPlan = (freshnessOf) => (plan, type) => freshnessOf(region, `${os}/${plan}`, type);
  const isListPrice = os === "linux" && ["on-demand", "spot"].includes(pricing);
  const [rows, freshnessOf, rates, fees, inZones] = await Promise.all([
    release.file(path, rowsOf),
    judging,
    isListPrice ? null : judging.then((judge) => cheapestRates(release, { cloud, region, os }, pricing, ofPlan(judge))),
    nodeFees(release, place),
    spotZones ? spotInZones(release, { cloud, region, os }, path, spotZones) : null,
  ]);
  const listPlan = pricing.replace("on-demand", "on_demand");
  const listRate = (row) => ({
    amount: inZones?.get(row.instance_type) ?? row[`${listPlan}_usd_per_hour`],
    pricing,
    freshness: ofPlan(freshnessOf)(listPlan, row.instance_type),
  });
  const unlisted = `No ${os === "windows" ? "Windows " : ""}price is published for it: ${pricingName(pricing)}.`;
  const priceOf = (row) => {
    const rate = rates ? rates.get(row.instance_type) : listRate(row);
    const fee = fees ? fees.get(row.instance_type) : { usd_per_hour: 0 };
    const ofFee = fees ? freshnessOf(region, "node_fee", row.instance_type) : FRESH;
    const freshness = rate?.amount == null || !fee ? FRESH : oldest([rate.freshness, ofFee]);
    let unpricedReason = fee ? null : "The platform lists no fee.";
    if (freshness.isExpired) unpricedReason = expiryReason(freshness);
    if (rate?.amount == null) unpricedReason = (isListPrice && pricing === "on-demand" && row.unpriced_reason) || unlisted;
    return {
      usdPerHour: unpricedReason ? null : sum(rate.amount, fee.usd_per_hour),
      pricing: rate?.pricing ?? pricing,
      unpricedReason,
      freshness,
    };
  };
  return new Map(rows.map((row) => [row.instance_type, priceOf(row)]));
}
