// What the visitor did in each view of this tab, so that moving between the views loses nothing.
// A view's state is its link. The tab's session storage holds the last one, and where it was scrolled to.

import { thisHour } from "./ages.js";
import { findAll } from "./dom.js";

/** @typedef {"index" | "catalogue" | "type"} ViewName the page's file, without ".html" */
/** @typedef {Record<string, (string | null | undefined | false)[]>} Changes each key's new values; an empty one is left out */

const MOST_POSITIONS = 50;

/** Several sites may share an origin, as on GitHub Pages. */
const slot = (name) => `${new URL(".", location.href).pathname} ${name}`;

function recalled(name) {
  try {
    return JSON.parse(sessionStorage.getItem(slot(name)) ?? "null");
  } catch {
    return null; // Where storage is refused, each view starts from its own link alone.
  }
}

function remember(name, value) {
  try {
    sessionStorage.setItem(slot(name), JSON.stringify(value));
  } catch {
    // As above.
  }
}

/**
 * @param {string} fragment
 * @param {Changes} changes
 * @param {string[]} [kept] the only other keys that stay; by default all do
 */
function changed(fragment, changes, kept) {
  const stays = (key) => key && !Object.hasOwn(changes, key) && (kept?.includes(key) ?? true);
  const spelt = (value) => encodeURIComponent(value).replace(/%2C|%3A/g, decodeURIComponent);
  const old = fragment.replace(/^#/, "").split("&").filter((entry) => stays(entry.split("=")[0]));
  const added = Object.entries(changes).flatMap(([key, values]) => values.filter(Boolean).map((value) => `${key}=${spelt(value)}`));
  return `#${[...old, ...added].join("&")}`;
}

/** The fragment with which the view was left, or an empty one. @type {(view: ViewName) => string} */
export const lastLink = (view) => recalled(view) ?? "";

/** @type {(view: ViewName, key: string) => string[]} */
export const lastValues = (view, key) => new URLSearchParams(lastLink(view).slice(1)).getAll(key);

/**
 * What every view takes over from the one before.
 * @type {(choices: {prices: string, release: string}) => Changes}
 */
export const carried = ({ prices, release }) => ({ prices: [prices !== "on-demand" && prices], release: [release] });

/**
 * A link to a view as it was left, with changes.
 * @type {(view: ViewName, changes: Changes, kept?: string[]) => string}
 */
export const resumed = (view, changes, kept) => `${view}.html${changed(lastLink(view), changes, kept)}`;

/**
 * Remembers the link in the address bar, and points the masthead at the views as they were left.
 * @param {ViewName} view
 * @param {{prices: string, release: string}} choices
 */
export function noteLink(view, choices) {
  remember(view, location.hash);
  for (const link of findAll("nav a[data-view]")) {
    link.href = link.dataset.view === view ? location.hash || "#" : resumed(link.dataset.view, carried(choices));
  }
}

/**
 * Keeps how far each link was scrolled and unfolded. The browser cannot, as the content comes after
 * the page has loaded. Call it before the view listens for links.
 * @template Extent
 * @param {ViewName} view
 * @param {() => Extent} extentNow how much of its lists the view shows
 * @param {(extent: Extent) => void} extend
 * @returns {() => void} to be called whenever the view is whole: the first time, it goes back there
 */
export function keepPosition(view, extentNow, extend) {
  const keyOf = (url) => view + changed(new URL(url).hash, { prices: [] });
  /** @type {() => [string, any][]} */
  const positions = () => recalled("positions") ?? [];
  let isDue = true;

  const leave = (url) => {
    if (isDue) return; // It was left before it was whole.
    const position = {
      top: scrollY,
      tables: findAll(".scroll").map((table) => ({ left: table.scrollLeft, top: table.scrollTop })),
      open: findAll("details").map((section) => section.open),
      extent: extentNow(),
    };
    remember("positions", [[keyOf(url), position], ...positions().filter(([key]) => key !== keyOf(url))].slice(0, MOST_POSITIONS));
    isDue = true;
  };
  history.scrollRestoration = "manual";
  addEventListener("pagehide", () => leave(location.href));
  addEventListener("visibilitychange", () => document.hidden && leave(location.href));
  addEventListener("hashchange", ({ oldURL }) => leave(oldURL));
  for (const kind of ["wheel", "pointerdown", "keydown"]) addEventListener(kind, () => (isDue = false), { passive: true });

  return () => {
    const position = isDue && new Map(positions()).get(keyOf(location.href));
    isDue = false;
    if (!position) return;
    extend(position.extent);
    findAll("details").forEach((section, at) => (section.open = position.open[at] ?? section.open));
    findAll(".scroll").forEach((table, at) => table.scrollTo(position.tables[at]));
    scrollTo(0, position.top);
  };
}

/**
 * Calls back for the page's link: now, when that changes, when Back brings the page out of the
 * browser's cache, and when the visitor returns to a tab whose prices have aged.
 * @param {() => void} follow
 */
export function onEachLink(follow) {
  let hour = thisHour();
  addEventListener("visibilitychange", () => {
    if (document.hidden || hour === thisHour()) return;
    hour = thisHour();
    follow();
  });
  addEventListener("hashchange", follow);
  addEventListener("pageshow", ({ persisted }) => persisted && follow());
  follow();
}
