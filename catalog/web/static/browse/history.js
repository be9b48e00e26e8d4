// The type view's chart of past prices in one region.

import { html, svg } from "../calculator/dom.js";
import { hourly } from "../calculator/format.js";
import { fine, row, table } from "./tables.js";

/** @import { Subject } from "./type.js" */
/** @typedef {{key: string, title: string, prices: (number | null)[]}} Series */

const HEIGHT = 220;
const MARGIN = { top: 10, right: 12, bottom: 24, left: 56 };
const dayName = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", year: "numeric", timeZone: "UTC" })
  .format;
const priceOrNone = (usd) => (usd == null ? "no price" : hourly(usd));

/** Round prices from nought to the highest or just above. */
function priceTicks(highest) {
  const power = 10 ** Math.floor(Math.log10(highest / 5));
  const step = power * ([1, 2, 5].find((factor) => factor * power * 5 >= highest) ?? 10);
  return Array.from({ length: Math.ceil(highest / step) + 1 }, (_, at) => at * step);
}

/** @type {(times: number[], series: Series[], width: number, onPoint: (at: number) => void) => Element} */
function picture(times, series, width, onPoint) {
  const ticks = priceTicks(Math.max(...series.flatMap(({ prices }) => prices.map(Number))));
  const [first, last] = [times[0], times[times.length - 1]];
  const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const x = (time) => MARGIN.left + ((time - first) / (last - first)) * (right - MARGIN.left);
  const y = (usd) => bottom - (usd / ticks[ticks.length - 1]) * (bottom - MARGIN.top);

  const rule = (usd) => [
    svg("line", { x1: MARGIN.left, x2: right, y1: y(usd), y2: y(usd) }),
    svg("text", { x: MARGIN.left - 8, y: y(usd) + 4, "text-anchor": "end" }, hourly(usd)),
  ];
  const date = (time, anchor) => svg("text", { x: x(time), y: HEIGHT - 5, "text-anchor": anchor }, dayName(time));
  const line = ({ key, prices }) => {
    // A day without a price breaks the line.
    const steps = prices.map((usd, at) =>
      usd == null ? "" : `${prices[at - 1] == null ? "M" : "L"}${x(times[at])},${y(usd)}`,
    );
    const dots = prices.map((usd, at) => usd != null && svg("circle", { cx: x(times[at]), cy: y(usd), r: 2 }));
    return svg("g", { "data-series": key }, svg("path", { d: steps.join("") }), dots);
  };
  const cursor = svg("line", { class: "cursor", x1: right, x2: right, y1: MARGIN.top, y2: bottom });
  const label = `Prices from ${dayName(first)} to ${dayName(last)}. The table below has the figures.`;
  const drawn = svg(
    "svg",
    { width, height: HEIGHT, role: "img", "aria-label": label },
    ticks.flatMap(rule),
    date(first, "start"),
    width > 420 && times.length > 3 && date((first + last) / 2, "middle"),
    date(last, "end"),
    cursor,
    series.map(line),
  );
  const point = (event) => {
    const distances = times.map((time) => Math.abs(drawn.getBoundingClientRect().left + x(time) - event.clientX));
    const at = distances.indexOf(Math.min(...distances));
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, String(x(times[at])));
    onPoint(at);
  };
  drawn.addEventListener("pointermove", point);
  drawn.addEventListener("pointerdown", point);
  return drawn;
}

/** @type {(subject: Subject, offer: any) => unknown[]} */
export function priceHistory({ release, file, entry }, offer) {
  const times = [...file.days, release.index.created].map((time) => Date.parse(time));
  if (new Set(times).size < 2) return [fine("There is none yet: the history began on the day of this release.")];
  const past = entry.history.find((each) => each.region === offer.region);
  const seriesOf = (key, title, now) => ({
    key,
    title,
    prices: [...(past?.[`${key}_usd_per_hour`] ?? file.days.map(() => now)), now],
  });
  const series = [seriesOf("on_demand", "On demand", offer.onDemand), seriesOf("spot", "Spot", offer.spot)].filter(
    ({ prices }) => prices.some(Boolean),
  );
  if (!series.length) return [fine(`It had no on-demand or spot price in ${offer.region} on any day sampled.`)];

  const when = (at) => (at < file.days.length ? dayName(times[at]) : "This release");
  const legend = html("p", { class: "legend" });
  const readOut = (at) => {
    const prices = series.map(({ key, title, prices }) =>
      html("span", { class: "dot", "data-series": key }, `${title} `, html("b", {}, priceOrNone(prices[at]))),
    );
    legend.replaceChildren(html("span", {}, `${when(at)}, ${offer.region}`), ...prices);
  };
  const chart = html("div", { class: "chart" });
  new ResizeObserver(([{ contentRect }]) => {
    chart.replaceChildren(picture(times, series, contentRect.width, readOut));
    readOut(times.length - 1);
  }).observe(chart);
  readOut(times.length - 1);

  const lines = times.map((_, at) =>
    row(
      { "data-day": file.days[at] },
      when(at),
      series.map(({ prices }) => priceOrNone(prices[at])),
    ),
  );
  const figures = table("Past prices", ["Day", ...series.map(({ title }) => title)], lines.reverse());
  return [
    legend,
    chart,
    fine(
      "An hour’s price as a day began in UTC: daily for a week, weekly for three months, then every fourth week. Moves between the dots are not shown.",
    ),
    html("details", {}, html("summary", { class: "link" }, "The figures"), figures),
  ];
}
