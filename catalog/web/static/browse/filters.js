// A filter for each column. Its text is what a link holds: "4..16", "4..", "arm64", "yes" or "no".

import { Refusal } from "../calculator/quantity.js";
import { tidied } from "../calculator/typed.js";
import { columnNamed } from "./columns.js";

/** @import { Column } from "./facts.js" */

/**
 * The least and the most of a range, as text. One number alone is both.
 * @param {string} text
 */
export function endsOf(text) {
  const [least, ...rest] = text.split("..");
  return [least, rest.length ? rest.join("..") : least];
}

/** @type {(least: string, most: string) => string} */
export const rangeOf = (least, most) =>
  least.trim() || most.trim() ? `${least.trim().replace(/(\d)\.$/, "$1")}..${most.trim()}` : "";

/** A number as people type it, or copy it from the table: "0,5", "1,024 GiB" or "$0.25". */
function numberIn(text, column) {
  const unit = column.unit === "GiB" ? "gib?" : column.unit;
  const bare = tidied(text).replace(new RegExp(`^[$≈] ?| ?(${unit}|%)$`, "gi"), "");
  const hasThousands = /^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(bare);
  const number = hasThousands ? bare.replaceAll(",", "") : bare.replace(",", ".");
  if (/^(\d+\.?\d*|\.\d+)$/.test(number)) return Number(number);
  throw new Refusal(`Write a number${column.unit && ` of ${column.unit}`}, such as 4 or 0.5.`);
}

/** @type {(column: Column, text: string) => (value: any) => boolean} */
function testOf(column, text) {
  if (column.kind === "flag") return (value) => value === (text === "yes");
  if (column.kind === "text")
    return (value) => alternativesIn(value).some((each) => each.toLowerCase() === text.toLowerCase());
  const [least, most] = endsOf(text).map((end) => (tidied(end) ? numberIn(end, column) : null));
  if (least != null && most != null && least > most) throw new Refusal("The least is above the most.");
  // A figure counts as it is shown, or a row that reads 8.00 could fail "at least 8".
  return (value) => {
    const shown = Number(column.text(value).replace(/[^\d.-]/g, ""));
    return shown >= (least ?? -Infinity) && shown <= (most ?? Infinity);
  };
}

/** A type that may land on several CPU models matches each of them. @param {string} value */
export const alternativesIn = (value) => value.split(", ");

/**
 * The filters that can be applied, and by its key what is wrong with each of the others.
 * @param {Record<string, string>} texts
 */
export function understood(texts) {
  const filters = [];
  /** @type {Map<string, string>} */
  const faults = new Map();
  for (const [key, text] of Object.entries(texts)) {
    const column = columnNamed(key);
    try {
      filters.push({ column, test: testOf(column, text) });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      faults.set(key, error.message);
    }
  }
  return { filters, faults };
}

/**
 * The rows that pass, and those that are left out only because a filtered value is unknown.
 * @param {any[]} rows
 * @param {ReturnType<typeof understood>["filters"]} filters
 */
export function filtered(rows, filters) {
  const [passed, undecided] = /** @type {any[][]} */ ([[], []]);
  /** @type {Set<Column>} */
  const unknownColumns = new Set();
  for (const row of rows) {
    const open = filters.filter(({ column, test }) => column.value(row) == null || !test(column.value(row)));
    if (!open.length) {
      passed.push(row);
    } else if (open.every(({ column }) => column.value(row) == null && column.absence(row).isUnknown)) {
      undecided.push(row);
      for (const { column } of open) unknownColumns.add(column);
    }
  }
  return { passed, undecided, unknownColumns };
}
