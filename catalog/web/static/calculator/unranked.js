// Why types are missing from the ranking: each cause with its count, as a button that lists them.

import { find, html } from "./dom.js";
import { whole } from "./format.js";
import { redraw } from "./steady.js";
import { CAUSES } from "./view.js";

/**
 * @param {import("./view.js").View} view
 * @param {(search: string) => void} onSearch
 */
export function drawUnranked({ all }, onSearch) {
  const counts = new Map();
  for (const { leftOut } of all) if (leftOut) counts.set(leftOut, (counts.get(leftOut) ?? 0) + 1);
  const items = [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([cause, types]) => {
      const button = html("button", { type: "button", "data-key": cause }, html("b", {}, whole(types)), ` ${CAUSES[cause]}`);
      button.addEventListener("click", () => onSearch(`unranked:${cause}`));
      return html("li", {}, button);
    });
  find("#unranked").hidden = !items.length;
  redraw(find("#unranked ul"), items);
}
