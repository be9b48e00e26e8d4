// The type view's prices: under each plan in one region, and in each region.

import { html } from "../calculator/dom.js";
import { capitalised, dollars, percent } from "../calculator/format.js";
import { pricingName, spelt } from "../calculator/prices.js";
import { absent, none, tag } from "./facts.js";
import { notice } from "./frame.js";
import { chooser, fine, foldedTable, row, sentence } from "./tables.js";
import { HOURS_A_MONTH, STALE, alignedHourly } from "./types.js";

/** @import { Subject } from "./type.js" */

const NOT_SOLD = none("This release has no such price.");
const priceCell = (usd, absence = NOT_SOLD) => (usd == null ? absent(absence) : alignedHourly(usd));

/**
 * The type's prices in each region that offers it, the cheapest on demand first.
 * @param {any} entry of a types file
 */
export function offersIn(entry) {
  const offers = (entry.prices?.region ?? []).map((region, at) => ({
    region,
    onDemand: entry.prices.on_demand_usd_per_hour[at],
    spot: entry.prices.spot_usd_per_hour[at],
    oneYear: entry.prices.one_year_usd_per_hour[at],
    threeYears: entry.prices.three_year_usd_per_hour[at],
    unpricedReason: entry.unpriced.find((each) => each.region === region)?.unpriced_reason,
    isStale: entry.stale_regions.includes(region),
  }));
  return offers.sort((a, b) => (a.onDemand ?? Number.MAX_VALUE) - (b.onDemand ?? Number.MAX_VALUE));
}

/** Its Linux and Windows price under each plan, by the plan as `--pricing` spells it. */
async function ratesIn({ release, type }, region) {
  const listed = (await release.file("plans.json")).rates.filter(
    (each) => each.cloud === type.cloud && each.region === region,
  );
  const rates = new Map();
  for (const file of await Promise.all(listed.map((each) => release.file(each.path)))) {
    const at = file.instance_types.indexOf(type.instance_type);
    for (const { plan, payment, is_stale: isStale, effective_usd_per_hour: prices } of file.pricings) {
      if (prices[at] == null) continue;
      const pricing = spelt({ plan, term_years: file.term_years, payment });
      const rate = rates.get(pricing) ?? {
        pricing,
        plan,
        years: file.term_years ?? 0,
        isUpfront: Boolean(payment) && payment !== "no_upfront",
      };
      rates.set(pricing, { ...rate, [file.os]: prices[at], isStale: rate.isStale || isStale });
    }
  }
  const later = (rate) => Number(rate.plan !== "on_demand");
  return [...rates.values()].sort(
    (a, b) => later(a) - later(b) || a.years - b.years || a.plan.localeCompare(b.plan) || b.linux - a.linux,
  );
}

/** @type {(subject: Subject, offer: any) => Promise<unknown[]>} */
export async function everyPlan(subject, offer) {
  const [rates, { plans }] = await Promise.all([ratesIn(subject, offer.region), subject.release.file("plans.json")]);
  const line = ({ pricing, plan, linux, windows, isStale }) => {
    const about = plans.find((each) => each.cloud === subject.type.cloud && each.plan === plan);
    const saving =
      plan !== "on_demand" && linux != null && offer.onDemand != null ? percent(1 - linux / offer.onDemand) : "";
    return row(
      { "data-pricing": pricing, title: about && `${about.name}. ${about.description} ${about.available_to}` },
      [capitalised(pricingName(pricing)), " ", isStale && tag(STALE)],
      [priceCell(linux), linux == null ? absent(NOT_SOLD) : dollars(linux * HOURS_A_MONTH), saving, priceCell(windows)],
    );
  };
  const titles = ["Plan", "An hour", "A month", "Saves", "Windows, an hour"];
  return [
    offer.unpricedReason && notice(`No on-demand price in ${offer.region}. ${sentence(offer.unpricedReason)}`),
    ...(rates.length ? foldedTable("plans", titles, rates.map(line), (_, at) => !rates[at].isUpfront) : []),
    rates.some((rate) => rate.years) && fine("A commitment is paid for every hour of its term, used or not."),
  ];
}

/** @type {(subject: Subject, current: string, onChoose: (region: string) => void) => unknown[]} */
export function everyRegion({ cloud, offers, regionNames }, current, onChoose) {
  const line = ({ region, onDemand, spot, oneYear, threeYears, unpricedReason, isStale }) =>
    row(
      { "data-region": region, "aria-current": region === current ? "true" : null },
      [
        chooser(region, onChoose),
        " ",
        html("span", { class: "fine aside" }, regionNames.get(region)),
        isStale && tag(STALE),
      ],
      [
        priceCell(onDemand, none(unpricedReason, "no price")),
        priceCell(spot),
        priceCell(oneYear),
        priceCell(threeYears),
      ],
    );
  return [
    ...foldedTable("regions", ["Region", "On demand", "Spot", "1 year", "3 years"], offers.map(line)),
    fine(
      `Listed in ${offers.length} of this release’s ${cloud.regions.length} ${cloud.name} regions. Prices are for an hour. `,
      "A term’s is that of its cheapest commitment with nothing up front, and – means that this release has none.",
    ),
  ];
}
