// Figures and names as people read them.

/** What rounds to nought has no sign. @type {(least: number, most?: number) => (value: number) => string} */
export const fixed = (least, most = least) =>
  new Intl.NumberFormat("en-US", { minimumFractionDigits: least, maximumFractionDigits: most, signDisplay: "negative" }).format;

export const whole = fixed(0);
export const short = fixed(0, 2);
const cents = fixed(2);
const rate = fixed(2, 4);
const small = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 2 }).format;

const NONE = "–";
/** @param {number | null | undefined} amount */
export const dollars = (amount) =>
  amount == null ? NONE : `$${amount > 0 && amount < 0.01 ? small(amount) : cents(amount)}`;
/** @param {number | null | undefined} amount */
export const hourly = (amount) => (amount == null ? NONE : `$${rate(amount)}`);
/** @param {number | null | undefined} share */
export const percent = (share) => (share == null ? NONE : `${whole(share * 100)}%`);
/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Each part as a whole number, such that they add up to the total as it is rounded. The largest remainders round up.
 * @param {number[]} parts
 * @param {number} [total]
 */
export function apportioned(parts, total = Math.round(parts.reduce((sum, part) => sum + part, 0))) {
  const rounded = parts.map(Math.floor);
  const lacking = total - rounded.reduce((sum, part) => sum + part, 0);
  const byRemainder = [...parts.keys()].sort((a, b) => (parts[b] % 1) - (parts[a] % 1));
  for (const at of byRemainder.slice(0, Math.max(0, lacking))) rounded[at]++;
  return rounded;
}

/** The whole cents that `dollars` shows. @param {number} amount */
export const inCents = (amount) => Number(cents(amount).replace(/\D/g, ""));

const CLOUDS = new Map([["aws", "AWS"], ["gcp", "GCP"], ["azure", "Azure"], ["own", "Yours"]]);
/** @param {string} cloud */
export const cloudName = (cloud) => CLOUDS.get(cloud) ?? cloud;

const MAKERS = new Map([["nvidia", "NVIDIA"], ["amd", "AMD"], ["aws", "AWS"]]);
/** @param {string} maker as in `accelerator_manufacturer` */
export const makerName = (maker) => MAKERS.get(maker) ?? capitalised(maker);

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

const conjunction = new Intl.ListFormat("en-GB");
/** "A, B and C". @param {Iterable<string>} names */
export const listed = (names) => conjunction.format(names);

export const RESOURCE_NAMES = { cpu: "CPU", memory: "memory", pods: "pod slots", gpus: "GPUs" };

/** @param {number} milliseconds */
export function age(milliseconds) {
  const minutes = Math.max(0, Math.floor(milliseconds / 60_000));
  if (minutes < 120) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} hours` : `${whole(Math.floor(minutes / 1440))} days`;
}
