// The ranked types: searched, sorted, and shown a page at a time.

import { find, findAll, html } from "./dom.js";
import { usdPerCpuWorkHour } from "./fit.js";
import { RESOURCE_NAMES, counted, dollars, fixed, percent, short, whole } from "./format.js";
import { cloudLabel, tags } from "./marks.js";
import { exactFirst } from "./search.js";
import { redraw } from "./steady.js";

const FIRST_ROWS = 15;
const MORE_ROWS = 50;
const collator = new Intl.Collator("en", { numeric: true });

const figure = (name) => (row) => row.figures?.[name];
const plain = (format) => (value) => (value == null ? "–" : format(value));

const fourDecimals = fixed(4);
const unitPrice = (usd) => `$${fourDecimals(usd)}`;

function meter(share) {
  const fill = html("span");
  fill.style.width = `${(share ?? 0) * 100}%`;
  return [html("span", { class: "meter" }, fill), html("span", { class: "share" }, percent(share))];
}

/**
 * `key` is what the URL calls the column. `down` columns sort the highest first.
 * @type {{key: string, title: string, group?: string, value: (row: any) => any, show?: (value: any) => unknown,
 *   isText?: boolean, down?: boolean}[]}
 */
const COLUMNS = [
  { key: "type", title: "Instance type", value: (row) => row.node.instance_type, isText: true },
  { key: "pod_cost", group: "A month", title: "Per pod", value: figure("usd_per_pod_month"), show: dollars },
  { key: "cost", group: "A month", title: "In all", value: figure("usd_per_month"), show: dollars },
  { key: "cloud", title: "Cloud", value: (row) => row.node.cloud, show: cloudLabel, isText: true },
  { key: "vcpus", group: "Size", title: "vCPUs", value: (row) => row.node.vcpus, show: whole },
  { key: "memory", group: "Size", title: "GiB", value: (row) => row.node.memory_mib / 1024, show: short },
  { key: "nodes", title: "Nodes", value: figure("nodes"), show: plain(whole) },
  { key: "cpu_efficiency", group: "Efficiency", title: "CPU", value: figure("cpu_efficiency"), show: meter, down: true },
  { key: "memory_efficiency", group: "Efficiency", title: "Memory", value: figure("memory_efficiency"), show: meter, down: true },
  { key: "cpu_score", group: "CPU work", title: "Score", value: (row) => row.node.cpu_score, show: plain(fixed(2)), down: true },
  { key: "cpu_work", group: "CPU work", title: "Price", value: (row) => usdPerCpuWorkHour(row.price?.usdPerHour, row.node), show: plain(unitPrice) },
  { key: "cpu_overcommitment", group: "Overcommitment", title: "CPU", value: figure("cpu_overcommitment"), show: percent },
  { key: "memory_overcommitment", group: "Overcommitment", title: "Memory", value: figure("memory_overcommitment"), show: percent },
  { key: "binds", title: "Runs out", value: (row) => RESOURCE_NAMES[row.figures?.limited_by], show: String, isText: true },
];
const DEFAULT_SORT = "pod_cost";

const columnOf = (sort) => COLUMNS.find(({ key }) => key === sort.replace(/^-/, ""));

/** @param {string} sort a column's key, with a minus for descending; or empty */
export const isSort = (sort) => !sort || Boolean(columnOf(sort));

function sorting(sort) {
  const column = columnOf(sort);
  return column ? { column, sign: sort.startsWith("-") ? -1 : 1 } : sorting(DEFAULT_SORT);
}

function sorted(rows, { column, sign }) {
  if (column.key === DEFAULT_SORT && sign > 0) return rows;
  const compare = column.isText ? collator.compare : (a, b) => a - b;
  return [...rows].sort((one, other) => {
    const [a, b] = [column.value(one), column.value(other)];
    return Number(a == null) - Number(b == null) || (a == null ? 0 : sign * compare(a, b));
  });
}

export class Table {
  #body = find("#ranking tbody");
  #limit = FIRST_ROWS;
  /** @type {any} the View that was drawn last, with its search as it was then */
  view;

  /** @param {{onSort: (sort: string) => void, onChoose: (row: any, how: {byPointer: boolean}) => void}} handlers */
  constructor({ onSort, onChoose }) {
    this.onChoose = onChoose;
    const groups = COLUMNS.filter(({ group }, at) => !group || group !== COLUMNS[at - 1].group).map(({ group }) =>
      group ? html("th", { colspan: 2, scope: "colgroup", "data-group": group }, html("span", {}, group)) : html("td"),
    );
    const heads = COLUMNS.map((column) => {
      const label = [column.title, column.group].filter(Boolean).join(", ");
      const button = html("button", { type: "button", "aria-label": label }, column.title);
      button.addEventListener("click", () => {
        const now = sorting(this.view.state.sort);
        onSort((now.column === column ? now.sign > 0 : column.down) ? `-${column.key}` : column.key);
      });
      return html("th", { scope: "col", "data-column": column.key, class: column.isText ? "text" : null }, button);
    });
    find("#ranking thead").append(html("tr", { class: "groups" }, groups), html("tr", {}, heads));
    find("#more").addEventListener("click", () => {
      const firstNew = this.#limit;
      this.#limit += MORE_ROWS;
      this.#fill();
      findAll("button", this.#body)[firstNew]?.focus({ preventScroll: true });
    });
  }

  /** How many rows are shown. */
  get extent() {
    return this.#limit;
  }

  set extent(rows) {
    this.#limit = rows;
    if (this.view) this.#fill();
  }

  /** @param {import("./view.js").View} view */
  draw(view) {
    // A long table is kept while types are chosen from it, and not while each keystroke redraws it.
    if (view.all !== this.view?.all || view.state.search !== this.view.search) this.#limit = FIRST_ROWS;
    this.view = { ...view, search: view.state.search };
    find("#ranking").hidden = !view.all.length;
    find("#ranking").classList.toggle("no-limits", !view.question.pods.some((pod) => pod.cpuLimit || pod.memoryLimit));
    this.#fill();
  }

  #fill() {
    const { listed, chosen, cheapest, state, isSearch } = this.view;
    const order = sorting(state.sort);
    const rows = exactFirst(sorted(listed, order), state.search, (row) => row.node);
    const shown = rows.filter((row, at) => at < this.#limit || row === chosen || row === cheapest || row.node.cloud === "own");
    redraw(this.#body, shown.map((row) => this.#row(row, row === chosen)));
    for (const head of findAll("#ranking thead [data-column]")) {
      const direction = order.sign > 0 ? "ascending" : "descending";
      head.setAttribute("aria-sort", head.dataset.column === order.column.key ? direction : "none");
    }
    find("#more").hidden = shown.length === rows.length;
    const total = counted(rows.length, isSearch ? "matching type" : "type");
    find("#tally").textContent = rows.length ? `${whole(shown.length)} of ${total}.` : "None.";
    find("#ranking .scroll").hidden = !rows.length;
  }

  #row(row, isChosen) {
    const { cloud, instance_type: type } = row.node;
    const name = html("button", { type: "button", "aria-pressed": isChosen, "data-key": `${cloud},${type}` }, type);
    const rank = html("span", { class: "rank" }, row.rank && whole(row.rank));
    const head = html("th", { scope: "row", class: "text" }, rank, name, tags(row, this.view.isSample));
    const cells = row.refusal
      ? html("td", { colspan: COLUMNS.length - 1, class: "text reason" }, row.refusal.reason)
      : COLUMNS.slice(1).map(({ key, value, show, isText }) =>
          html("td", { "data-column": key, class: isText ? "text" : null }, show?.(value(row))),
        );
    const element = html("tr", { class: isChosen ? "chosen" : null }, head, cells);
    element.addEventListener("click", (event) => this.onChoose(row, { byPointer: event.detail > 0 }));
    return element;
  }
}
