// The plain tables of the type view.

import { html, linkButton } from "../calculator/dom.js";
import { capitalised } from "../calculator/format.js";

const ROWS_AT_FIRST = 8;

/**
 * @param {string} label for screen readers
 * @param {(string | HTMLElement)[]} titles or whole headings
 * @param {HTMLElement[]} rows
 */
export function table(label, titles, rows) {
  const head = html(
    "thead",
    {},
    html(
      "tr",
      {},
      titles.map((title) => (typeof title === "string" ? html("th", { scope: "col" }, title) : title)),
    ),
  );
  const grid = html("table", { class: "grid" }, head, html("tbody", {}, rows));
  return html("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": label }, grid);
}

/**
 * @param {Record<string, unknown>} attributes
 * @param {unknown} heading
 * @param {unknown[]} cells
 */
export const row = (attributes, heading, cells) =>
  html(
    "tr",
    attributes,
    html("th", { scope: "row" }, heading),
    cells.map((cell) => html("td", {}, cell)),
  );

/**
 * The labels of the tables that the visitor has unfolded.
 * @type {Set<string>}
 */
export const unfolded = new Set();

/**
 * A long table shows its first rows and the current one, and a button for the rest.
 * @param {string} label what the rows are, in the plural
 * @param {(string | HTMLElement)[]} titles
 * @param {HTMLElement[]} rows
 * @param {(row: HTMLElement, at: number) => boolean} [isLeading]
 */
export function foldedTable(label, titles, rows, isLeading = (_, at) => at < ROWS_AT_FIRST) {
  const rest = rows.filter((each, at) => !isLeading(each, at) && !each.hasAttribute("aria-current"));
  const fold = () => {
    for (const each of rest) each.hidden = !unfolded.has(label);
    button.textContent = unfolded.has(label) ? "Show fewer" : `Show all ${rows.length} ${label}`;
  };
  const button = linkButton("", () => {
    if (!unfolded.delete(label)) unfolded.add(label);
    fold();
  });
  button.dataset.key = `fold ${label}`;
  if (rest.length > 1) fold();
  return [table(label, titles, rows), rest.length > 1 && button];
}

/**
 * A column's heading, which sorts by it and then reverses the order.
 * @param {{key: string, title: unknown, kind?: string}} column
 * @param {string} sort the table's: a key, with "-" before it for the largest first
 * @param {(sort: string) => void} onSort
 */
export function sortingHead({ key, title, kind }, sort, onSort) {
  const order = { [key]: "ascending", [`-${key}`]: "descending" }[sort];
  const button = html("button", { type: "button", "data-key": `sort ${key}` }, title);
  button.addEventListener("click", () => onSort(order === "ascending" ? `-${key}` : key));
  return html("th", { scope: "col", class: kind, "aria-sort": order }, button);
}

/**
 * A row's name, which makes it the current one.
 * @param {string} name
 * @param {(name: string) => void} onChoose
 */
export function chooser(name, onChoose) {
  const button = linkButton(name, () => onChoose(name));
  button.dataset.key = name;
  return button;
}

/** @param {...unknown} content */
export const fine = (...content) => html("p", { class: "fine" }, ...content);

/**
 * A release's reasons are phrases or whole sentences.
 * @param {string} reason
 */
export const sentence = (reason) => capitalised(reason).replace(/\.?$/, ".");
