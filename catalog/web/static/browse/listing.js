// The catalogue's two tables: a row for each type, and a few types side by side.

import { html, linkButton } from "../calculator/dom.js";
import { cloudName } from "../calculator/format.js";
import { cloudLabel } from "../calculator/marks.js";
import { FIRST_SORT, MOST_COMPARED } from "./choices.js";
import { COLUMNS, NAME, cautionsOfRow, columnsShown, idOf, isSameId } from "./columns.js";
import { absent, grouped, shown, tag } from "./facts.js";
import { typeLink } from "./link.js";
import { sortingHead } from "./tables.js";
import { breakable } from "./types.js";

/** @import { Choices } from "./choices.js" */
/** @typedef {(change: Partial<Choices>) => void} OnEdit */

function nameLink(row, { prices, os, release }) {
  const href = typeLink({ cloud: row.cloud, type: row.instance_type, region: row.region, prices, os, release });
  return html("a", { href }, breakable(row.instance_type));
}

const scrolling = (label, table) =>
  html("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label }, table);
const without = (choices, id) => ({ compared: choices.compared.filter((each) => !isSameId(each, id)) });

function heading(column, choices, onEdit) {
  // A search has an order of its own, until one is asked for.
  const sort = choices.sort || (choices.search.trim() ? "" : FIRST_SORT);
  const title = [column.title, column.unit].filter(Boolean).join(", ");
  return sortingHead({ ...column, title }, sort, (order) => onEdit({ sort: order }));
}

function pickBox(row, choices, onEdit) {
  const id = idOf(row);
  const isPicked = choices.compared.some((each) => isSameId(each, id));
  const box = html("input", {
    type: "checkbox",
    "data-key": `pick ${id}`,
    "aria-label": `Compare ${row.instance_type}`,
    checked: isPicked ? "" : null,
    disabled: !isPicked && choices.compared.length >= MOST_COMPARED ? "" : null,
  });
  box.addEventListener("change", () =>
    onEdit(isPicked ? without(choices, id) : { compared: [...choices.compared, id] }),
  );
  return html("label", { title: "Compare" }, box);
}

/** @type {(rows: any[], choices: Choices, onEdit: OnEdit) => HTMLElement} */
export function typesTable(rows, choices, onEdit) {
  const columns = columnsShown(choices);
  const cell = (column, row) => {
    const value = column.value(row);
    const content = value == null ? absent(column.absence(row)) : column.text(value);
    return html("td", { class: column.kind, "data-column": column.key }, content);
  };
  const line = (row) => {
    const dot = html("span", {
      class: "dot",
      "data-cloud": row.cloud,
      role: "img",
      "aria-label": cloudName(row.cloud),
      title: cloudName(row.cloud),
    });
    const name = html(
      "div",
      {},
      pickBox(row, choices, onEdit),
      dot,
      html("span", {}, nameLink(row, choices), " ", cautionsOfRow(row).map(tag)),
    );
    return html(
      "tr",
      { "data-type": idOf(row) },
      html("th", { scope: "row" }, name),
      columns.map((column) => cell(column, row)),
    );
  };
  const head = html(
    "thead",
    {},
    html(
      "tr",
      {},
      [NAME, ...columns].map((column) => heading(column, choices, onEdit)),
    ),
  );
  return scrolling("Types", html("table", { class: "grid types" }, head, html("tbody", {}, rows.map(line))));
}

/**
 * Every column that one of the types has a value for, with the lines that differ marked.
 * @type {(rows: any[], choices: Choices, onEdit: OnEdit) => HTMLElement}
 */
export function comparison(rows, choices, onEdit) {
  const head = (row) =>
    html(
      "th",
      { scope: "col" },
      nameLink(row, choices),
      html("p", { class: "fine" }, cloudLabel(row.cloud), ` · ${row.region}`),
      html("p", {}, cautionsOfRow(row).map(tag)),
      linkButton("Remove", () => onEdit({ ...without(choices, idOf(row)), isComparing: choices.compared.length > 1 })),
    );
  const line = (column) => {
    const differs = new Set(rows.map((row) => column.value(row) ?? null)).size > 1;
    const cells = rows.map((row) => html("td", {}, shown(column, row)));
    return html(
      "tr",
      { class: differs ? "differs" : null, "data-column": column.key },
      html("th", { scope: "row" }, column.title),
      cells,
    );
  };
  const known = COLUMNS.filter((column) =>
    rows.some((row) => column.key === "usd_per_hour" || column.value(row) != null),
  );
  const bodies = grouped(known).map(([group, columns]) =>
    html(
      "tbody",
      {},
      html("tr", { class: "group" }, html("th", { scope: "rowgroup" }, group), html("td", { colspan: rows.length })),
      columns.map(line),
    ),
  );
  const top = html("thead", {}, html("tr", {}, html("td"), rows.map(head)));
  return scrolling("Types side by side", html("table", { class: "grid compared" }, top, bodies));
}
