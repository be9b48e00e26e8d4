// What a buyer must know of a row, as short labels.

import { staleCaution } from "./ages.js";
import { html } from "./dom.js";
import { cloudName, makerName, short } from "./format.js";
import { isRetired } from "./ranking.js";

/** @import { Row } from "./ranking.js" */

/** Such as "2× NVIDIA L4" or "1/4 AMD MI25". */
function accelerator({ gpus, gpu_model, accelerators, accelerator_model, accelerator_manufacturer: maker }) {
  const [count, model] = [gpus || accelerators, accelerator_model ?? gpu_model];
  if (!count && !model) return null;
  const amount = count < 1 ? `1/${Math.round(1 / count)}` : `${short(count)}×`;
  return [count && amount, maker && makerName(maker), model ?? "GPU"].filter(Boolean).join(" ");
}

/**
 * Each label with its meaning.
 * @param {Row} row
 * @param {boolean} isSample
 * @returns {[string, string][]}
 */
export function cautions({ node, price, market }, isSample) {
  const stale = staleCaution(price?.freshness);
  const all = {
    sample: isSample && node.cloud !== "own" && "Sample data: a past price.",
    ...(stale && Object.fromEntries([stale])),
    "second hand": price?.usdPerHour != null && market.footing?.credit && `Its price is second hand, from ${market.footing.credit}.`,
    "shape in doubt": node.shape_doubt,
    unconfirmed: !market.profile.is_confirmed && "The vendor does not publish this profile’s reservations.",
    burstable: node.is_burstable && "It cannot sustain all its vCPUs.",
    retired: isRetired(node) && `The provider retired it on ${node.retires_on}.`,
    deprecated: node.is_deprecated && !isRetired(node) && "The provider marks it as old or retiring.",
    unsupported: node.unsupported_reason,
    unpriced: price?.unpricedReason,
  };
  return Object.entries(all).filter(([, meaning]) => meaning);
}

/**
 * @param {Row} row
 * @param {boolean} isSample
 */
export function tags(row, isSample) {
  const facts = [row.node.architecture === "arm64" && "arm64", accelerator(row.node)].filter(Boolean);
  return [
    ...facts.map((fact) => html("span", { class: "tag" }, fact)),
    ...(row.system ? [html("span", { class: "tag", title: "AKS needs a system pool beside these nodes." }, "+ system pool")] : []),
    ...cautions(row, isSample).map(([label, meaning]) => html("span", { class: "tag caution", title: meaning }, label)),
  ];
}

/** @param {string} cloud */
export const cloudLabel = (cloud) => html("span", { class: "dot", "data-cloud": cloud }, cloudName(cloud));
