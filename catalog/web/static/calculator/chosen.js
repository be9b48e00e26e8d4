// The answer: one type in full, and the same in one line for the bar at the foot of a phone.

import { staleCaution } from "./ages.js";
import { breakdown } from "./breakdown.js";
import { find, html, linkButton } from "./dom.js";
import { Planner } from "./fit.js";
import { RESOURCE_NAMES, counted, dollars, hourly, inCents, listed, makerName, whole } from "./format.js";
import { carried, resumed } from "./journey.js";
import { cautions, cloudLabel, tags } from "./marks.js";
import { pricingName } from "./prices.js";
import { roomOn } from "./ranking.js";
import { redraw } from "./steady.js";
import { CAUSES, hasSystemCost, shortfalls, standing, whyNotFirst, whyNothing } from "./view.js";

/** @import { Row } from "./ranking.js" */
/** @import { View } from "./view.js" */
/** @typedef {{showCheapest: () => void, retry: () => void, showPlan: () => void}} Actions */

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
  if (refusal) {
    const room = node.max_pods != null && roomOn(node, row.daemons, question.lowMemory);
    return `Not ranked. ${refusal.reason}. ${(room && new Planner(question.pods).shortfall(room)) || ""}`.trim();
  }
  if (leftOut) return `Not ranked: ${CAUSES[leftOut]}. ${new Map(cautions(row, isSample)).get(leftOut) ?? ""}`;
  const maker = node.accelerator_manufacturer;
  if (question.gpuMaker || !question.pods.some((pod) => pod.gpus) || !maker || maker === "nvidia") return null;
  return `Its GPUs are ${makerName(maker)}’s. If your software needs CUDA, set the GPU maker to NVIDIA.`;
}

/** What the row costs a month, with any system pool. It is the sum of the two as they are shown. */
function monthly(/** @type {View} */ view, /** @type {Row} */ row) {
  const nodes = row.figures?.usd_per_month;
  return nodes != null && hasSystemCost(view, row) ? (inCents(nodes) + inCents(Number(row.system?.usdPerMonth))) / 100 : nodes;
}

function systemPool(/** @type {View} */ view, /** @type {Row} */ row) {
  const { system, figures } = row;
  if (!system) return null;
  const need = "AKS needs a system pool of two nodes with 4 vCPUs or more, which cannot be spot, burstable or launched by Karpenter.";
  if (system.usdPerMonth == null) return `${need} No type here has a price for it under this plan, so the figures leave it out.`;
  const pool = `${dollars(system.usdPerMonth)} for ${system.nodes} × ${system.type}, ${pricingName(String(system.pricing))}`;
  if (!hasSystemCost(view, row)) return `${need} Give a count of pods to include it: a month is ${pool}.`;
  return `${need} The month is ${dollars(figures?.usd_per_month)} for your pods’ nodes and ${pool}.`;
}

function tightest(/** @type {Actions} */ { showPlan }) {
  const text = "This is the tightest packing, on one type. The scheduler places a mix less tightly, and may need more nodes. ";
  return html("p", { class: "aside-note", id: "tightest" }, text, linkButton("For what to buy, run catalog plan", showPlan));
}

function headline(/** @type {View} */ view, row) {
  const [{ figures, layout, plan }, { pods: kinds, survive }] = [row, view.question];
  const stat = (value, meaning) => html("p", {}, html("b", {}, value), " ", html("span", {}, meaning));
  const { nodes, nodes_lower_bound: least, pods, pods_per_node: each } = figures;
  const [total, isWithSystem] = [monthly(view, row), hasSystemCost(view, row)];
  let holding = each ? `of up to ${counted(each, "pod")}` : least < nodes ? `(at best ${whole(least)})` : "(the fewest possible)";
  if (plan.working < nodes && !each) holding = "(your minimum)";
  if (layout.zoneCount > 1) holding = `in ${layout.zoneCount} zones`;
  if (survive !== "none") holding = layout.zoneCount > 1 ? `${holding}, 1 ${survive} spare` : "with 1 spare";
  return html(
    "div",
    { class: "stats" },
    stat(dollars(isWithSystem ? Number(total) / pods : figures.usd_per_pod_month), "per pod a month"),
    stat(dollars(total), `a month for ${kinds.length > 1 ? "all " : ""}${counted(pods, "pod")}${isWithSystem ? " and the system pool" : ""}`),
    stat(whole(nodes), `${nodes === 1 ? "node" : "nodes"} ${holding}`),
    stat(RESOURCE_NAMES[figures.limited_by], `${["pods", "gpus"].includes(figures.limited_by) ? "run" : "runs"} out first`),
  );
}

function where(/** @type {Row} */ { node, market, price }, state) {
  const isOwn = node.cloud === "own";
  const cost = price?.usdPerHour != null && `${hourly(price.usdPerHour)} an hour${isOwn ? "" : `, ${pricingName(price.pricing)}`}`;
  const place = { cloud: [node.cloud], type: [node.instance_type], region: [market.region], profile: [market.profile.profile] };
  const link = !isOwn && html("a", { href: resumed("type", { ...place, ...carried(state) }, []) }, "Hardware and prices");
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

/**
 * @param {string} look a class of page.css
 * @param {string} subject what a narrow bar may cut short
 * @param {string} [figures] what it never cuts
 * @param {string} [aside] what it leaves to screen readers
 */
function drawBar(look, subject, figures = "", aside = "") {
  find("#answer").className = look;
  find("#answer > span").replaceChildren(html("span", {}, subject), html("b", {}, figures), html("small", {}, aside));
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
  const wayBack = view.cheapest && row !== view.cheapest && linkButton("Show the cheapest", actions.showCheapest);
  const warning = objection(view, row);
  const systemNotes = [systemPool(view, row), row === view.cheapest && whyNotFirst(view)].filter(Boolean);
  const parts = [
    html(
      "header",
      {},
      html("p", { class: `standing ${look}` }, html("span", {}, title, detail && ` · ${detail}`), wayBack),
      html("h2", {}, html("span", {}, node.instance_type), tags(row, view.isSample)),
      where(row, view.state),
    ),
    ...gaps(view, actions),
    warning && notice(warning),
    figures && headline(view, row),
    systemNotes.length && html("p", { class: "aside-note", id: "system-pool" }, systemNotes.join(" ")),
    figures && view.question.pods.length > 1 && tightest(actions),
    ...breakdown(row, view.question.lowMemory),
    finePrint(row, view.isSample),
  ];
  redraw(find("#chosen"), parts);

  const cost = figures?.usd_per_month == null ? "" : `, ${dollars(monthly(view, row))} a month`;
  const bought = figures ? ` × ${whole(figures.nodes)}${cost}` : "";
  const aside = refusal?.reason ?? detail;
  const stale = staleCaution(row.price?.freshness);
  drawBar(look, `${title}: ${node.instance_type}`, stale ? `${bought}, ${stale[0]}` : bought, aside && ` (${aside})`);
}

/**
 * In place of an answer.
 * @param {string} text
 * @param {HTMLElement} [button]
 * @param {HTMLElement[]} [notices]
 */
export function drawMessage(text, button, notices = []) {
  redraw(find("#chosen"), html("p", { class: "nothing" }, text, button), notices);
  drawBar("empty", text);
}

/**
 * An answer without a row to show: why, and what it lacks.
 * @param {View} view
 * @param {Actions} actions
 */
export function drawNothing(view, actions) {
  drawMessage(whyNothing(view), undefined, gaps(view, actions));
}
