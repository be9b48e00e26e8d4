// The type view's hardware facts.

import { html } from "../calculator/dom.js";
import { listed } from "../calculator/format.js";
import { FACTS, grouped, shown } from "./facts.js";
import { fine, sentence } from "./tables.js";

/**
 * The known facts by group, and then the unknown ones by their reason.
 * @param {any} type a row of instance_types
 */
export function hardware(type) {
  const fact = (column) =>
    html("div", { "data-column": column.key }, html("dt", {}, column.title), html("dd", {}, shown(column, type)));
  const known = FACTS.filter((column) => column.value(type) != null);
  const groups = grouped(known).map(([group, columns]) =>
    html("section", {}, html("h3", {}, group), html("dl", {}, columns.map(fact))),
  );

  /** @type {Map<string, string[]>} */
  const unknown = new Map();
  for (const column of FACTS.filter((each) => !known.includes(each))) {
    const { isUnknown, reason } = column.absence(type);
    if (isUnknown) unknown.set(reason, [...(unknown.get(reason) ?? []), column.title]);
  }
  const gaps = [...unknown].map(([reason, titles]) =>
    fine(html("b", {}, "Unknown: "), `${listed(titles)}. ${sentence(reason)}`),
  );
  return [html("div", { class: "facts" }, groups), ...gaps];
}
