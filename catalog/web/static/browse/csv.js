// The listed types as a file for spreadsheets.

import { html } from "../calculator/dom.js";
import { noPrice } from "./columns.js";

/** @import { Column } from "./facts.js" */

const BYTE_ORDER_MARK = "\uFEFF"; // Without it, Excel does not read the file as UTF-8.
const DAY = 86_400_000;
const FORMULA_START = /^(\s*[=+\-@]|[\t\r])/;

/** Unknown is empty. Text that a spreadsheet would run as a formula gets an apostrophe before it. */
function cell(value) {
  if (typeof value === "number") return String(Number(value.toFixed(9)));
  if (typeof value !== "string") return String(value ?? "");
  return `"${(FORMULA_START.test(value) ? `'${value}` : value).replaceAll('"', '""')}"`;
}

/**
 * Besides the chosen columns, a row says where its figures hold, since the file outlives the page.
 * @param {any[]} rows
 * @param {Column[]} columns
 * @param {string} version of the release
 */
export function downloadCsv(rows, columns, version) {
  /** @type {Record<string, (row: any) => unknown>} */
  const fields = {
    cloud: (row) => row.cloud,
    instance_type: (row) => row.instance_type,
    ...Object.fromEntries(columns.map((column) => [column.key, column.value])),
    region: (row) => row.region,
    os: (row) => row.os,
    pricing: (row) => row.price?.pricing,
    unpriced_reason: (row) => (row.price?.usdPerHour == null ? noPrice(row).reason : null),
    is_stale: (row) => row.price && row.price.freshness.staleAge != null,
    price_age_days: (row) => row.price?.freshness.staleAge && Number((row.price.freshness.staleAge / DAY).toFixed(1)),
    credit: (row) => row.footing.credit,
    has_known_zones: (row) => row.footing.hasKnownZones,
    shape_doubt: (row) => row.shape_doubt,
    profile: (row) => row.profile,
    unsupported_reason: (row) => row.node?.unsupported_reason,
    release: () => version,
  };
  const lines = [Object.keys(fields), ...rows.map((row) => Object.values(fields).map((value) => cell(value(row))))];
  const file = new Blob([BYTE_ORDER_MARK, ...lines.map((cells) => `${cells.join()}\r\n`)], { type: "text/csv" });
  const href = URL.createObjectURL(file);
  html("a", { href, download: `instance-types-${version}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
