// How old each price is, judged by the visitor's clock: the JavaScript copy of the release's rule for age.

import { age } from "./format.js";

/** @import { Release } from "./release.js" */

/**
 * @typedef {object} Freshness
 * @property {number | null} staleAge the milliseconds since its source last stated it; null while it is fresh
 * @property {boolean} isExpired too old to be given
 */

const HOUR = 3_600_000;
/** @type {Freshness} */
export const FRESH = { staleAge: null, isExpired: false };

/** Whatever was judged in another hour is judged again. */
export const thisHour = () => Math.floor(Date.now() / HOUR);

/** The one that is worst off. @type {(all: Freshness[]) => Freshness} */
export const oldest = (all) =>
  all.reduce((worst, each) => {
    const isWorse = Number(each.isExpired) - Number(worst.isExpired) || (each.staleAge ?? -1) - (worst.staleAge ?? -1);
    return isWorse > 0 ? each : worst;
  }, FRESH);

/** Why an expired price is not given. @param {Freshness} freshness */
export const expiryReason = ({ staleAge }) => `Its price has expired: its source last stated it ${age(Number(staleAge))} ago.`;

/**
 * A label and its meaning, for a price that is stale. Null for any other.
 * @param {Freshness | undefined} freshness
 * @returns {[string, string] | null}
 */
export function staleCaution(freshness) {
  if (freshness?.staleAge == null || freshness.isExpired) return null;
  const old = age(freshness.staleAge);
  return [`stale, ${old}`, `Its source last stated this price ${old} ago, and it may have changed since.`];
}

/** A release without ages files has one time for a region, and the usual periods: 36 hours, and 7 days more. */
function periodsOfListing({ scraped_at, is_stale }) {
  const after = (hours) => new Date(Date.parse(scraped_at) + hours * HOUR).toISOString();
  return [{ kinds: null, instance_types: null, stated_at: scraped_at, stale_at: after(is_stale ? 0 : 36), expires_at: after(36 + 7 * 24) }];
}

/**
 * For a cloud, the freshness of a type's price of one kind in a region. A kind is "linux/spot", or "node_fee".
 * @param {Release} release
 * @param {string} cloud
 * @returns {Promise<(region: string, kind: string, type: string) => Freshness>}
 */
export async function freshnessIn(release, cloud) {
  const { clouds, created, is_sample: isSample } = release.index;
  const { ages_path: path, regions } = clouds.find((each) => each.cloud === cloud);
  if (isSample) return () => FRESH;
  const listed = path
    ? (await release.file(path)).regions
    : regions.map((listing) => ({ region: listing.region, periods: periodsOfListing(listing) }));

  const now = Math.max(Date.now(), Date.parse(created)); // A clock that is behind makes nothing fresh again.
  const isPast = (time) => time != null && Date.parse(time) <= now;
  const judged = ({ kinds, instance_types: types, stated_at, stale_at, expires_at }) => ({
    kinds,
    types: types && new Set(types),
    staleAge: isPast(stale_at) ? now - Date.parse(stated_at) : null,
    isExpired: isPast(expires_at) && !release.isNamed,
  });
  const doubtful = new Map(listed.map(({ region, periods }) => [region, periods.map(judged).filter((each) => each.staleAge != null)]));
  return (region, kind, type) => {
    const { staleAge, isExpired } = oldest(
      (doubtful.get(region) ?? []).filter(({ kinds, types }) => (kinds?.includes(kind) ?? true) && (types?.has(type) ?? true)),
    );
    return { staleAge, isExpired };
  };
}
