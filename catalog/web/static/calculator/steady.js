// Redrawing without pulling the page from under the visitor: the focus, the pointer and the eye keep their place.

import { find, findAll } from "./dom.js";

const CONTROLS = "a[href], button, input, select, summary, [tabindex]";
/** What tells a control from the others, and holds for the one that is drawn in its place. */
const identityOf = (control) => control.dataset.key ?? control.getAttribute("aria-label") ?? control.textContent;

/**
 * Replaces a box's content. Its table stays scrolled and its sections open. The focus goes to the
 * same control, or else to the one in its place, or else to what surrounds it.
 * @param {HTMLElement} box
 * @param {...any} content
 */
export function redraw(box, ...content) {
  const focused = box !== document.activeElement && box.contains(document.activeElement) && document.activeElement;
  const place = focused ? findAll(CONTROLS, box).indexOf(focused) : -1;
  const wereOpen = findAll("details", box).map((section) => section.open);
  const { scrollLeft: left, scrollTop: top } = find(".scroll", box) ?? {};
  box.replaceChildren(...content.flat().filter(Boolean));
  findAll("details", box).forEach((section, at) => (section.open ||= wereOpen[at]));
  if (left || top) find(".scroll", box)?.scrollTo({ left, top });
  if (!focused) return;

  const controls = findAll(CONTROLS, box);
  const same = controls.find((control) => identityOf(control) === identityOf(focused));
  for (const heir of [same, controls[place], controls.at(-1), box, find("main")].filter(Boolean)) {
    if (!heir.matches(CONTROLS)) heir.tabIndex = -1;
    heir.focus({ preventScroll: true });
    if (document.activeElement === heir) return;
  }
}

/**
 * Unchanged content stays in place, or a screen reader would repeat it at each keystroke.
 * @param {HTMLElement} box
 * @param {Element[]} lines
 */
export function announce(box, lines) {
  if (box.textContent !== lines.map((line) => line.textContent).join("")) redraw(box, lines);
}

/**
 * Makes a change, and leaves the element where it was in the window.
 * @param {Element} element
 * @param {() => void} change
 */
export function holdingStill(element, change) {
  const before = element.getBoundingClientRect().top;
  change();
  scrollBy(0, element.getBoundingClientRect().top - before);
}

/** The first half of a double click may move the layout. The second must not act on what came under the pointer. */
export function ignoreStrayClicks() {
  let first = null;
  let isStray = false;
  const guard = (event) => {
    if (event.type === "mousedown") {
      const control = event.target.closest("label") ?? event.target.closest("a, button") ?? event.target;
      const aim = control.dataset.key ?? control;
      if (event.detail < 2) first = aim;
      isStray = aim !== first;
    }
    if (!isStray || event.detail < 2) return;
    event.preventDefault();
    event.stopPropagation();
  };
  for (const kind of ["mousedown", "click"]) addEventListener(kind, guard, { capture: true });
}
