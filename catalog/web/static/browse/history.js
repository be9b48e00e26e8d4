// The type view's chart of its whole price history in one region.

import { html, svg } from "../calculator/dom.js";
import { hourly } from "../calculator/format.js";
import { fine, row, table } from "./tables.js";

/** @import { Subject } from "./subject.js" */
/** @typedef {{from: number, to: number, usd: number}} Period a price that held from one time up to another, which may be Infinity */
/** @typedef {{key: string, title: string, periods: Period[]}} Series */

const HEIGHT = 220;
const MARGIN = { top: 10, right: 12, bottom: 24, left: 56 };
const DAY = 86_400_000;
const PLANS = { on_demand: "On demand", spot: "Spot" };
const dayName = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", year: "numeric", timeZone: "UTC" })
  .format;

/** @type {(series: Series, time: number) => string} */
function priceAt({ periods }, time) {
  const held = periods.find(({ from, to }) => from <= time && time < to);
  return held ? hourly(held.usd) : "no price";
}

/** A price holds until its end or the next one's start, whichever is first. @param {Period[]} periods */
const endToEnd = (periods) =>
  periods
    .toSorted((a, b) => a.from - b.from)
    .map((period, at, all) => ({ ...period, to: Math.min(period.to, all[at + 1]?.from ?? Infinity) }))
    .filter(({ from, to }) => from < to);

/**
 * For each plan, its periods from the type's history files.
 * @type {(subject: Subject, region: string) => Promise<(plan: string) => Period[]>}
 */
async function recorded({ release, type, entry }, region) {
  const files = await Promise.all(entry.history_paths.map((path) => release.file(path)));
  const isMine = (each) => each.cloud === type.cloud && each.instance_type === type.instance_type;
  return (plan) =>
    files.flatMap(({ origin, types }) => {
      const series = types.find(isMine)?.series.find((each) => each.region === region && each.plan === plan);
      return (series?.starts ?? []).map((start, at) => {
        const from = Date.parse(origin) + start * DAY;
        return { from, to: from + (series.days[at] ?? Infinity) * DAY, usd: series.usd_per_hour[at] };
      });
    });
}

/**
 * The same for a release without history files, whose types file has the prices of a few days.
 * @type {(subject: Subject, region: string) => (plan: string) => Period[]}
 */
function sampled({ release, file, entry }, region) {
  const times = [...file.days, release.index.created].map((time) => Date.parse(time));
  const past = entry.history.find((each) => each.region === region);
  return (plan) => {
    const now = entry.prices[`${plan}_usd_per_hour`][entry.prices.region.indexOf(region)];
    const prices = [...(past?.[`${plan}_usd_per_hour`] ?? file.days.map(() => now)), now];
    return prices.flatMap((usd, at) => (usd == null ? [] : { from: times[at], to: times[at + 1] ?? Infinity, usd }));
  };
}

/** Round prices from nought to the highest or just above. */
function priceTicks(highest) {
  const power = 10 ** Math.floor(Math.log10(highest / 5));
  const step = power * ([1, 2, 5].find((factor) => factor * power * 5 >= highest) ?? 10);
  return Array.from({ length: Math.ceil(highest / step) + 1 }, (_, at) => at * step);
}

/** @type {(first: number, last: number, series: Series[], width: number, onPoint: (time: number) => void) => Element} */
function picture(first, last, series, width, onPoint) {
  const ticks = priceTicks(Math.max(...series.flatMap(({ periods }) => periods.map(({ usd }) => usd))));
  const [right, bottom] = [width - MARGIN.right, HEIGHT - MARGIN.bottom];
  const x = (time) => MARGIN.left + ((Math.min(time, last) - first) / (last - first)) * (right - MARGIN.left);
  const y = (usd) => bottom - (usd / ticks[ticks.length - 1]) * (bottom - MARGIN.top);

  const rule = (usd) => [
    svg("line", { x1: MARGIN.left, x2: right, y1: y(usd), y2: y(usd) }),
    svg("text", { x: MARGIN.left - 8, y: y(usd) + 4, "text-anchor": "end" }, hourly(usd)),
  ];
  const date = (time, anchor) => svg("text", { x: x(time), y: HEIGHT - 5, "text-anchor": anchor }, dayName(time));
  const line = ({ key, periods }) => {
    // A time without a price breaks the line.
    const steps = periods.map(({ from, to, usd }, at) => `${periods[at - 1]?.to === from ? "L" : "M"}${x(from)},${y(usd)}H${x(to)}`);
    const { to, usd } = periods.at(-1);
    return svg("g", { "data-series": key }, svg("path", { d: steps.join("") }), to > last && svg("circle", { cx: right, cy: y(usd), r: 2.5 }));
  };
  const cursor = svg("line", { class: "cursor", x1: right, x2: right, y1: MARGIN.top, y2: bottom });
  const label = `Prices from ${dayName(first)} to ${dayName(last)}. The table below has the figures.`;
  const drawn = svg(
    "svg",
    { width, height: HEIGHT, role: "img", "aria-label": label },
    ticks.flatMap(rule),
    date(first, "start"),
    width > 420 && last - first > 3 * DAY && date((first + last) / 2, "middle"),
    date(last, "end"),
    cursor,
    series.map(line),
  );
  const point = (event) => {
    const share = (event.clientX - drawn.getBoundingClientRect().left - MARGIN.left) / (right - MARGIN.left);
    const time = first + Math.min(1, Math.max(0, share)) * (last - first);
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, String(x(time)));
    onPoint(time);
  };
  drawn.addEventListener("pointermove", point);
  drawn.addEventListener("pointerdown", point);
  return drawn;
}

/** @type {(subject: Subject, region: string, os: string) => Promise<unknown[]>} */
export async function priceHistory(subject, region, os) {
  const isWhole = Boolean(subject.entry.history_paths);
  const periodsOf = isWhole ? await recorded(subject, region) : sampled(subject, region);
  const series = Object.entries(PLANS)
    .map(([key, title]) => ({ key, title, periods: endToEnd(periodsOf(key)) }))
    .filter(({ periods }) => periods.some(({ usd }) => usd));
  if (!series.length) return [fine(`This release records no on-demand or spot price of it in ${region}.`)];

  const changes = [...new Set(series.flatMap(({ periods }) => periods.flatMap(({ from, to }) => [from, to])))]
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const [first, last] = [changes[0], Math.max(Date.parse(subject.release.index.created), ...changes)];
  if (dayName(first) === dayName(last)) return [fine("There is none yet: the history began on the day of this release.")];

  const legend = html("p", { class: "legend" });
  const readOut = (time) => {
    const prices = series.map((each) =>
      html("span", { class: "dot", "data-series": each.key }, `${each.title} `, html("b", {}, priceAt(each, time))),
    );
    legend.replaceChildren(html("span", {}, `${dayName(time)}, ${region}`), ...prices);
  };
  const chart = html("div", { class: "chart" });
  new ResizeObserver(([{ contentRect }]) => {
    chart.replaceChildren(picture(first, last, series, contentRect.width, readOut));
    readOut(last);
  }).observe(chart);
  readOut(last);

  const line = (time) => row({ "data-day": new Date(time).toISOString().slice(0, 10) }, dayName(time), series.map((each) => priceAt(each, time)));
  const figures = table("Past prices", ["From", ...series.map(({ title }) => title)], changes.map(line).reverse());
  const grain = isWhole
    ? "On demand has every change, by day in UTC. Spot has each day of the latest month, and one price a week before that."
    : "This release has only some days’ prices, and moves between those are not shown.";
  return [
    os !== "linux" && fine("The chart has Linux prices only."),
    legend,
    chart,
    fine(`An hour’s Linux price. ${grain}`),
    html("details", {}, html("summary", { class: "link" }, "The figures"), figures),
  ];
}
