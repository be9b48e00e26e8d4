// What both views share: following a link to its release, the notices, and waiting for files.

import { drawSpotMeaning, drawVersion, warnings } from "../calculator/about.js";
import { find, findAll, html, linkButton } from "../calculator/dom.js";
import { onEachLink } from "../calculator/journey.js";
import { MissingRelease, Release } from "../calculator/release.js";
import { announce, ignoreStrayClicks, redraw } from "../calculator/steady.js";
import { Link, fragmentOf } from "./link.js";

/** The view cannot be shown, and trying again would not help. */
export class Unavailable extends Error {
  /**
   * @param {string} message
   * @param {(Node | string)[]} remedy
   */
  constructor(message, ...remedy) {
    super(message);
    this.remedy = remedy;
  }
}

/** @param {Release} release */
export function tooOld({ index }) {
  const calculator = html("a", { href: `index.html#release=${index.version}` }, "The calculator works with it.");
  return new Unavailable(`Release ${index.version} was built before this view, and lacks its files.`, calculator);
}

/** @param {...unknown} content */
export const notice = (...content) => html("p", { class: "notice" }, ...content);

/**
 * What went wrong, and the way on.
 * @param {unknown} error
 * @param {() => void} retry
 */
export function failure(error, retry, lead = "") {
  const message = error instanceof Error ? error.message : String(error);
  return notice(`${lead}${message} `, error instanceof Unavailable ? error.remedy : linkButton("Try again", retry));
}

/**
 * The remarks on the link, and what is old, stale or unknown in the release and in the regions on screen.
 * @param {string[]} linkRemarks
 * @param {Release} release
 * @param {import("../calculator/about.js").Footing[]} footings
 */
export function drawNotices(linkRemarks, release, footings) {
  announce(
    find("#notices"),
    [...linkRemarks, ...warnings(release.index, footings)].map((each) => notice(each)),
  );
  drawSpotMeaning(footings);
}

/** @type {WeakMap<HTMLElement, object>} */
const latestTurns = new WeakMap();

/**
 * Fills a box with content that needs files. Until they arrive it says so, and has no old figures.
 * @param {HTMLElement} box
 * @param {() => Promise<any[]>} content
 */
export async function fillWhenLoaded(box, content) {
  const turn = {};
  latestTurns.set(box, turn);
  box.setAttribute("aria-busy", "true");
  box.style.minHeight = `${box.offsetHeight}px`; // or all that is below would jump up and back
  redraw(box, html("p", { class: "nothing" }, "Loading…"));
  const filling = await content().catch((error) => [failure(error, () => fillWhenLoaded(box, content))]);
  if (latestTurns.get(box) !== turn) return;
  redraw(box, filling);
  box.style.minHeight = "";
  box.setAttribute("aria-busy", "false");
}

function toLatest(error) {
  const others = [...new URLSearchParams(location.hash.slice(1))].filter(([key]) => key !== "release");
  return new Unavailable(error.message, html("a", { href: fragmentOf(others) }, "Open this in the latest release."));
}

/**
 * Shows a view for the page's link, now and whenever that changes.
 * @param {(release: Release, link: Link, named: string) => Promise<() => void>} prepare loads what
 *   the view cannot do without, and gives the function that draws it. `named` is the link's release.
 */
export function followLinks(prepare) {
  /** @type {{named: string, release: Release} | null} */
  let opened = null;
  let latestTurn = 0;

  function show(isShown) {
    for (const part of findAll("main, footer")) part.hidden = !isShown;
  }

  async function follow() {
    const turn = ++latestTurn;
    const link = new Link(location.hash);
    const named = link.one("release");
    document.body.setAttribute("aria-busy", "true");
    show(false);
    announce(find("#notices"), [html("p", { class: "nothing" }, "Loading…")]);
    try {
      const kept = opened && opened.named === named ? opened.release : null;
      if (!kept) find("#release").replaceChildren();
      const release = kept ?? (await Release.open(named));
      if (turn !== latestTurn) return;
      opened = { named, release };
      drawVersion(release.index);
      const draw = await prepare(release, link, named);
      if (turn !== latestTurn) return;
      show(true);
      draw();
    } catch (error) {
      if (turn !== latestTurn) return;
      show(false);
      // A release that was the latest when it was opened may have been pruned since.
      const retry = () => {
        opened = null;
        follow();
      };
      redraw(find("#notices"), failure(error instanceof MissingRelease ? toLatest(error) : error, retry));
    }
    document.body.setAttribute("aria-busy", "false");
  }

  ignoreStrayClicks();
  onEachLink(follow);
}
