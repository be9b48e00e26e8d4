// A pool's zones, and the nodes to buy beyond those that the pods need: the JavaScript copy of
// PoolSizer._with_spares in catalog/planning/packing/sizing.py.

/**
 * @typedef {object} PoolLayout
 * @property {number} zoneCount how many zones the nodes are spread over; 1 where that does not matter
 * @property {{zone: string, lacks: Set<string>}[]} zones those zones, by name, where they are known
 * @property {(working: number) => number} toBuy the pool's size, given the nodes that the pods need
 */

/**
 * The pool takes the region's zones that offer the most types, or all of them if there are too few.
 * Where the zones are unknown, it is sized for as many as were asked for, and none is named.
 * @param {import("./markets.js").Market} market
 * @param {import("./question.js").Question} question
 * @returns {PoolLayout}
 */
export function poolLayout(market, { zones: asked, survive, minNodes }) {
  const zones = (market.zones ?? [])
    .slice(0, asked)
    .map(({ zone, not_offered }) => ({ zone, lacks: new Set(not_offered) }))
    .sort((a, b) => (a.zone < b.zone ? -1 : 1));
  const zoneCount = Math.max(1, market.zones ? zones.length : asked);
  const hasEqualZones = market.profile.platform === "gke"; // GKE counts a pool's nodes per zone.

  const toBuy = (/** @type {number} */ working) => {
    let nodes = survive === "none" ? working : working + 1;
    if (survive === "zone" && zoneCount > 1) nodes = Math.ceil((working * zoneCount) / (zoneCount - 1));
    nodes = Math.max(nodes, minNodes, zoneCount);
    return hasEqualZones ? Math.ceil(nodes / zoneCount) * zoneCount : nodes;
  };
  return { zoneCount, zones, toBuy };
}
