// What is shown of an answer: the rows that a search leaves, the one in detail, and how it stands.

import { counted, dollars, listed, percent, short, whole } from "./format.js";
import { placeName } from "./markets.js";
import { cautions } from "./marks.js";
import { pricingName } from "./prices.js";
import { cheapestOf, costInCluster } from "./ranking.js";
import { searched } from "./search.js";

/** @import { Row } from "./ranking.js" */

/**
 * @typedef {import("./markets.js").Arrivals & {
 *   question: import("./question.js").Question, all: Row[], isSample: boolean, version: string}} Answer
 * @typedef {Answer & {state: import("./state.js").State, listed: Row[], chosen: Row | undefined,
 *   cheapest: Row | undefined, isChoice: boolean, isSearch: boolean}} View
 */

/** Why a type is not ranked, by `leftOut`. A search for "unranked:" and the code lists such types. */
export const CAUSES = {
  not_in_region: "not listed in the region",
  not_in_zone: "not offered in every zone of the pool",
  topology: "in a region with fewer than two zones",
  unknown_pod_limit: "pod limit unknown",
  insufficient_cpu: "too little CPU for a pod",
  insufficient_memory: "too little memory for a pod",
  too_many_pods: "no pod slot left after DaemonSets",
  insufficient_gpus: "too few GPUs for a pod",
  other_gpus: "GPUs of another maker",
  architecture: "another or an unknown architecture",
  cpu_score: "a lower or an unknown CPU score",
  retired: "retired",
  unsupported: "refused by the platform",
  burstable: "burstable",
  deprecated: "deprecated",
  unpriced: "no price under this plan",
};

/** Without a search, the ranked rows and the user's own. A search also finds those left out. */
function matching(/** @type {Answer} */ { all, isSample }, search) {
  if (!search.trim()) return all.filter((row) => !row.leftOut || row.node.cloud === "own");
  const [, cause, words = search] = /^\s*unranked:(\w+)(.*)/.exec(search) ?? [];
  const rows = cause ? all.filter((row) => row.leftOut === cause) : all;
  return searched(rows, words, (row) => row.node, (row) => cautions(row, isSample).map(([label]) => label));
}

/**
 * @param {Answer} answer
 * @param {import("./state.js").State} state
 * @returns {View}
 */
export function viewOf(answer, state) {
  const [cloud, name] = state.type;
  const choice = answer.all.find(({ node }) => node.cloud === cloud && node.instance_type === name);
  const rows = matching(answer, state.search);
  const isSearch = Boolean(state.search.trim());
  const cheapest = cheapestOf(answer.all, answer.question);
  const chosen = choice ?? (isSearch ? null : cheapest) ?? rows[0];
  return { ...answer, state, listed: rows, chosen, cheapest, isChoice: Boolean(choice), isSearch };
}

/** The markets that the answer lacks, by name. */
const absent = (/** @type {Answer} */ { loading, failed }) => [...failed.map(({ name }) => name), ...loading];

/** Whether the row's headline includes a system pool. @type {(view: View, row: Row) => boolean} */
export const hasSystemCost = ({ question }, { system }) => system?.usdPerMonth != null && question.pods[0].count != null;

/**
 * Why the cheapest is not the first of the table, if it is not.
 * @param {View} view
 */
export function whyNotFirst({ all: [first], cheapest }) {
  if (!cheapest || first === cheapest) return null;
  const added = first.system?.usdPerMonth;
  const outcome = added == null ? "for which no type here has a price" : `which adds ${dollars(added)}`;
  return `${first.node.instance_type} ranks first at ${dollars(first.figures?.usd_per_month)} a month, but AKS also needs a system pool, ${outcome}.`;
}

/**
 * Why this row is the one shown, and how it compares. Only the cheapest of a whole ranking is "Cheapest".
 * @param {View} view
 * @param {Row} row
 */
export function standing(view, row) {
  const { cheapest = row, question } = view;
  const lacksSystemPool = cheapest.system && !hasSystemCost(view, cheapest);
  const lacking = [...absent(view), ...(lacksSystemPool ? ["AKS’s system pool"] : [])];
  const without = lacking.length ? ` without ${listed(lacking)}` : "";
  if (row.rank && row === cheapest) return { isCheapest: !without, title: `Cheapest${without}`, detail: "" };
  const title = view.isChoice ? "Your choice" : view.isSearch ? "Your search" : "Your machine";
  if (row.leftOut) return { isCheapest: false, title, detail: `not ranked: ${CAUSES[row.leftOut]}` };
  const times = costInCluster(row, question) / costInCluster(cheapest, question);
  if (!Number.isFinite(times)) return { isCheapest: false, title, detail: `rank ${whole(Number(row.rank))}` };
  let margin = `${times < 1.01 ? "under 1%" : percent(times - 1)} dearer than`;
  if (times === 1) margin = "the same cost as";
  if (times >= 2) margin = `${short(Math.round(times * 10) / 10)} times the cost of`;
  const detail = `${margin} ${cheapest.node.instance_type}, rank ${whole(Number(row.rank))}${without}`;
  return { isCheapest: false, title, detail };
}

/**
 * What to say where no row is shown in detail.
 * @param {View} view
 */
export function whyNothing(view) {
  const { all, markets, isSearch, question } = view;
  if (!markets.length) return `No answer: ${listed(absent(view))} could not be loaded.`;
  const where = absent(view).length ? ` in ${listed(new Set(markets.map(placeName)))}` : "";
  if (isSearch) return `No type${where} matches the search.`;
  if (all.some((row) => row.leftOut === "unpriced" && row.price?.freshness.isExpired)) {
    return `The prices of the types${where} that hold these pods have expired. Get a newer release.`;
  }
  if (!all.some((row) => row.leftOut === "unpriced")) return `No ranked type${where} holds these pods.`;
  return `The types${where} that hold these pods have no price under this plan: ${pricingName(question.pricing)}.`;
}

/**
 * What the question asks that the data cannot wholly give, whichever row is shown.
 * @param {View} view
 * @returns {string[]}
 */
export function shortfalls({ markets, question: { zones, pricing }, state, isChoice, loading, failed }) {
  const named = (test) => listed(markets.filter((market) => market.cloud !== "own" && test(market)).map(placeName));
  const unknown = zones && named((market) => !market.zones);
  const fewer = markets.filter((market) => market.zones && market.zones.length < zones);
  const unpriced = named(({ prices }) => ![...prices.values()].some((price) => price.usdPerHour != null || price.freshness.isExpired));
  const isChoiceGone = state.type.length && !isChoice && !loading.length && !failed.length;
  return [
    unknown &&
      `Zones are unknown for ${unknown}. Pools there are sized for ${counted(zones, "zone")}: check that the type is offered in yours.`,
    ...fewer.map((market) => {
      const has = market.zones?.length;
      return `${placeName(market)} has ${has ? `only ${counted(has, "zone")}` : "no zones"}, and its pools are sized for that.`;
    }),
    unpriced && `No type in ${unpriced} has a price under this plan: ${pricingName(pricing)}.`,
    isChoiceGone && `Your choice, ${state.type.at(-1)}, is not among the types of these clouds.`,
  ].filter((text) => typeof text === "string" && text).map(String);
}
