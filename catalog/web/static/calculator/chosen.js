// The answer: one type in full, and the same in one line for the bar at the foot of a phone.

import { breakdown } from "./breakdown.js";
import { find, html, linkButton } from "./dom.js";
import { RESOURCE_NAMES, counted, dollars, hourly, listed, makerName, whole } from "./format.js";
import { cautions, cloudLabel, tags } from "./marks.js";
import { pricingName } from "./prices.js";
import { CAUSES, shortfalls, standing, whyNothing } from "./view.js";

/** @import { Row } from "./ranking.js" */
/** @import { View } from "./view.js" */
/** @typedef {{showCheapest: () => void, retry: () => void}} Actions */

const notice = (...parts) => html("p", { class: "notice" }, parts);

/** What the answer lacks stands inside it, where it cannot be scrolled away from the figures. */
function gaps(/** @type {View} */ view, /** @type {Actions} */ { retry }) {
  return [
    ...view.failed.map(({ name, error }) =>
      notice(`This answer lacks ${name}. ${error.message} `, linkButton("Try again", retry)),
    ),
    ...view.loading.map((name) => notice(`Loading ${name}… Its types may be cheaper.`)),
    ...shortfalls(view).map((text) => notice(text)),
  ];
}

/** Why the row is not ranked, or what else could make it the wrong one to buy. */
function objection(/** @type {View} */ { question, isSample }, /** @type {Row} */ row) {
  const { refusal, leftOut, node } = row;
  if (refusal) return `Not ranked. ${refusal.reason}.`;
  if (leftOut) return `Not ranked: ${CAUSES[leftOut]}. ${new Map(cautions(row, isSample)).get(leftOut) ?? ""}`;
  const maker = node.accelerator_manufacturer;
  if (question.gpuMaker || !question.pods.some((pod) => pod.gpus) || !maker || maker === "nvidia") return null;
  return `Its GPUs are ${makerName(maker)}’s. If your software needs CUDA, set the GPU maker to NVIDIA.`;
}

function headline({ figures, layout }, { pods: kinds, survive }) {
  const stat = (value, meaning) => html("p", {}, html("b", {}, value), " ", html("span", {}, meaning));
  const { nodes, nodes_lower_bound: least, pods, pods_per_node: each } = figures;
  let holding = each ? `of up to ${counted(each, "pod")}` : least < nodes ? `(at best ${whole(least)})` : "(the fewest possible)";
  if (layout.zoneCount > 1) holding = `in ${layout.zoneCount} zones`;
  if (survive !== "none") holding = layout.zoneCount > 1 ? `${holding}, 1 ${survive} spare` : "with 1 spare";
  return html(
    "div",
    { class: "stats" },
    stat(dollars(figures.usd_per_pod_month), "per pod a month"),
    stat(dollars(figures.usd_per_month), `a month for ${kinds.length > 1 ? "all " : ""}${counted(pods, "pod")}`),
    stat(whole(nodes), `${nodes === 1 ? "node" : "nodes"} ${holding}`),
    stat(RESOURCE_NAMES[figures.limited_by], `${["pods", "gpus"].includes(figures.limited_by) ? "run" : "runs"} out first`),
  );
}

function where(/** @type {Row} */ { node, market, price }, release) {
  const isOwn = node.cloud === "own";
  const cost = price?.usdPerHour != null && `${hourly(price.usdPerHour)} an hour${isOwn ? "" : `, ${pricingName(price.pricing)}`}`;
  const address = new URLSearchParams({ cloud: node.cloud, type: node.instance_type, ...(release && { release }) });
  const link = !isOwn && html("a", { href: `type.html#${address}` }, "Hardware and prices");
  const parts = [cloudLabel(node.cloud), market.region, market.profile.profile, cost, link].filter(Boolean);
  return html("p", { class: "where" }, parts.flatMap((part) => [" · ", part]).slice(1));
}

function finePrint(/** @type {Row} */ row, isSample) {
  const { node, market, plan, layout } = row;
  const sentences = [
    plan && plan.working < plan.nodes && `The pods alone need ${counted(plan.working, "node")}.`,
    plan && layout.zones.length > 1 && `The zones are ${listed(layout.zones.map(({ zone }) => zone))}.`,
    `${market.profile.description}.`,
    node.max_pods != null && `At most ${counted(node.max_pods, "pod")}: ${node.max_pods_reason}.`,
    node.unknown_reason,
    node.max_pods != null && "≈\u00a0marks an estimate.",
    ...cautions(row, isSample).map(([label, meaning]) => label !== row.leftOut && meaning),
  ];
  return html("p", { class: "fine" }, sentences.filter(Boolean).join(" "));
}

/** @param {string} text @param {string} look a class of page.css */
function drawBar(text, look) {
  find("#answer").className = look;
  find("#answer span").textContent = text;
}

/**
 * @param {View} view
 * @param {Row} row
 * @param {Actions} actions
 */
export function drawChosen(view, row, actions) {
  const { node, figures, refusal } = row;
  const { isCheapest, title, detail } = standing(view, row);
  const look = isCheapest ? "cheapest" : "";
  const wayBack = row.rank !== 1 && view.all[0].rank && linkButton("Show the cheapest", actions.showCheapest);
  const warning = objection(view, row);
  const parts = [
    html(
      "header",
      {},
      html("p", { class: `standing ${look}` }, html("span", {}, title, detail && ` · ${detail}`), wayBack),
      html("h2", {}, html("span", {}, node.instance_type), tags(row, view.isSample)),
      where(row, view.state.release),
    ),
    ...gaps(view, actions),
    warning && notice(warning),
    figures && headline(row, view.question),
    ...breakdown(row, view.question.lowMemory),
    finePrint(row, view.isSample),
  ];
  find("#chosen").replaceChildren(...parts.filter(Boolean));

  const cost = figures?.usd_per_month == null ? "" : `, ${dollars(figures.usd_per_month)} a month`;
  const bought = figures ? ` × ${whole(figures.nodes)}${cost}` : "";
  const aside = refusal?.reason ?? detail;
  drawBar(`${title}: ${node.instance_type}${bought}${aside && ` (${aside})`}`, look);
}

/**
 * In place of an answer.
 * @param {string} text
 * @param {HTMLElement} [button]
 */
export function drawMessage(text, button) {
  find("#chosen").replaceChildren(html("p", { class: "nothing" }, text, button));
  drawBar(text, "empty");
}

/**
 * An answer without a row to show: why, and what it lacks.
 * @param {View} view
 * @param {Actions} actions
 */
export function drawNothing(view, actions) {
  drawMessage(whyNothing(view));
  find("#chosen").append(...gaps(view, actions));
}
