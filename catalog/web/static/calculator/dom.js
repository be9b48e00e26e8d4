// Elements are built from nodes and text, never from markup, so no name can become HTML.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

/**
 * Attributes that are null and children that are false, null or empty are left out.
 * @param {string} tag
 * @param {Record<string, unknown>} [attributes]
 * @param {...unknown} children elements, text, or arrays of them
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * As `html`, for the elements of a picture.
 * @param {string} tag
 * @param {Record<string, unknown>} [attributes]
 * @param {...unknown} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * A button that looks like a link.
 * @param {string} text
 * @param {(event: MouseEvent) => void} onClick
 */
export function linkButton(text, onClick) {
  const button = html("button", { type: "button", class: "link" }, text);
  button.addEventListener("click", onClick);
  return button;
}

// Only the page's markup knows which kind of element a selector finds, so these two return `any`.

/** @type {(selector: string, within?: ParentNode) => any} */
export const find = (selector, within = document) => within.querySelector(selector);
/** @type {(selector: string, within?: ParentNode) => any[]} */
export const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];
