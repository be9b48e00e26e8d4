// Cost per pod against vCPUs, both on logarithmic scales. The table holds the same figures as text.

import { find, html, svg } from "./dom.js";
import { counted, dollars, short, whole } from "./format.js";
import { cloudLabel } from "./marks.js";

const MARGIN = { top: 10, right: 12, bottom: 38, left: 50 };
const DEAREST = 8; // times the cheapest; dearer types would flatten the part that matters
const FEW = 150; // dots, which are then drawn larger
const REACH = 20; // pixels from the pointer to a dot
const DODGE = 3.5; // pixels between the clouds' dots at one size

const costOf = (row) => row.figures?.usd_per_pod_month;
const tick = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 2 }).format;

function scale(low, high, from, to) {
  const pixels = (to - from) / Math.log(high / low);
  return (value) => from + pixels * Math.log(value / low);
}

function costTicks(low, high) {
  const ticks = [];
  const steps = high / low < 4 ? [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8] : high / low < 20 ? [1, 2, 3, 5] : [1, 3];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power++) {
    ticks.push(...steps.map((step) => step * 10 ** power));
  }
  return ticks.filter((value) => low <= value && value <= high);
}

function sizeTicks(low, high, width) {
  const factor = width / Math.log2(high / low) < 32 ? 4 : 2;
  const ticks = [];
  for (let size = 1; size <= high; size *= factor) if (size >= low) ticks.push(size);
  return ticks;
}

export class Plot {
  #box = find("#plot");
  #tip = html("p", { class: "tip", hidden: "" });
  /** @type {{row: any, x: number, y: number}[]} */
  #dots = [];
  /** @type {any} the dot that the tooltip names */
  #pointed = null;
  /** @type {any} */
  view;
  /** @type {any} */
  size;

  /** @param {{onChoose: (row: import("./ranking.js").Row) => void}} handlers */
  constructor({ onChoose }) {
    // Asking for the size while drawing would lay the whole page out twice.
    new ResizeObserver(([{ contentRect }]) => {
      if (!contentRect.width) return;
      this.size = contentRect;
      this.draw(this.view);
    }).observe(this.#box);
    for (const kind of ["pointermove", "pointerdown"]) {
      this.#box.addEventListener(kind, (event) => this.#point(this.#nearest(event)));
    }
    // A finger leaves before its click, and its tooltip stays.
    this.#box.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || this.#point(null));
    // A click's own position is rounded to whole pixels, where another dot may be nearer.
    this.#box.addEventListener("click", () => {
      if (!this.#pointed) return;
      const { row } = this.#pointed;
      onChoose(row);
      this.#point(this.#dots.find((dot) => dot.row === row));
    });
  }

  /** @param {import("./view.js").View} view */
  draw(view) {
    this.view = view;
    const priced = view.listed.filter((row) => costOf(row) != null);
    const ceiling = DEAREST * Math.min(...priced.map(costOf));
    const rows = priced.filter((row) => costOf(row) <= ceiling || row === view.chosen || row.node.cloud === "own");
    const clouds = [...new Set(rows.map((row) => row.node.cloud))].sort();
    const omitted = priced.length - rows.length;
    find("#plot-legend").replaceChildren(...clouds.map(cloudLabel));
    find("#plot-note").textContent =
      "Dollars per pod a month. Pick a dot to see its type." +
      (omitted ? ` Not drawn: ${counted(omitted, "type")} at over ${DEAREST} times the cheapest.` : "");
    find("#plot-card").hidden = !view.all.some((row) => costOf(row) != null);
    this.#dots = [];
    this.#point(null);
    this.#box.replaceChildren(...(rows.length && this.size ? [this.#picture(rows, clouds), this.#tip] : []));
  }

  #picture(rows, clouds) {
    const { width, height } = this.size;
    const [left, right, bottom] = [MARGIN.left, width - MARGIN.right, height - MARGIN.bottom];
    const span = (values, slack) => [Math.min(...values) / slack, Math.max(...values) * slack];
    const sizes = span(rows.map((row) => row.node.vcpus), 1.42);
    const costs = span(rows.map(costOf), 1.15);
    const x = scale(...sizes, left, right);
    const y = scale(...costs, bottom, MARGIN.top);
    this.#dots = rows.map((row) => {
      const aside = DODGE * (clouds.indexOf(row.node.cloud) - (clouds.length - 1) / 2);
      return { row, x: x(row.node.vcpus) + aside, y: y(costOf(row)) };
    });

    // One path for each cloud draws thousands of dots far sooner than an element for each.
    const paths = clouds.map((cloud) => {
      const dots = this.#dots.filter((dot) => dot.row.node.cloud === cloud);
      const d = [...new Set(dots.map((dot) => `M${Math.round(dot.x)} ${Math.round(dot.y)}h0`))].join("");
      return svg("path", { class: "dots", "data-cloud": cloud, d });
    });
    const chosen = this.#dots.find((dot) => dot.row === this.view.chosen);
    const label = `Cost per pod against vCPUs, for ${counted(rows.length, "type")}. The table has the figures.`;
    return svg(
      "svg",
      { width, height, class: rows.length < FEW ? "few" : null, role: "img", "aria-label": label },
      costTicks(...costs).flatMap((cost) => [
        svg("line", { x1: left, x2: right, y1: y(cost), y2: y(cost) }),
        svg("text", { x: left - 8, y: y(cost) + 4, "text-anchor": "end" }, `$${tick(cost)}`),
      ]),
      sizeTicks(...sizes, right - left).map((size) =>
        svg("text", { x: x(size), y: bottom + 17, "text-anchor": "middle" }, whole(size)),
      ),
      svg("line", { class: "axis", x1: left, x2: right, y1: bottom, y2: bottom }),
      svg("text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, "vCPUs per node"),
      paths,
      chosen && svg("circle", { cx: chosen.x, cy: chosen.y, r: 7 }),
    );
  }

  #nearest({ clientX, clientY }) {
    const box = this.#box.getBoundingClientRect();
    const distance = (dot) => Math.hypot(box.left + dot.x - clientX, box.top + dot.y - clientY);
    const near = this.#dots.filter((dot) => distance(dot) < REACH);
    return near.sort((a, b) => distance(a) - distance(b))[0];
  }

  #point(dot) {
    this.#pointed = dot;
    this.#tip.hidden = !dot;
    this.#box.classList.toggle("pointing", Boolean(dot));
    if (!dot) return;
    const { node } = dot.row;
    const size = `${counted(node.vcpus, "vCPU")}, ${short(node.memory_mib / 1024)} GiB`;
    this.#tip.replaceChildren(html("b", {}, node.instance_type), `${size} · ${dollars(costOf(dot.row))}`);
    const farthest = this.#box.clientWidth - this.#tip.offsetWidth;
    this.#tip.style.left = `${Math.max(0, Math.min(farthest, dot.x - this.#tip.offsetWidth / 2))}px`;
    this.#tip.style.top = `${dot.y - this.#tip.offsetHeight - 12}px`;
  }
}
