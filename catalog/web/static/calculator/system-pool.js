// AKS runs its own pods in a system pool, which `catalog fit` leaves out and `catalog plan` buys. The page
// adds it before it calls a type the cheapest. This is the JavaScript copy of the planner's rule for it.

import { HOURS_A_MONTH } from "./fit.js";

/** @import { Market } from "./markets.js" */

const LEAST_NODES = 2;

/**
 * The nodes that a cluster needs beside a row's. Without a `type`, no type here has a price for them.
 * @typedef {{nodes: number, type?: string, pricing?: string, usdPerMonth: number | null}} SystemPool
 */

const isSystemType = (node) => node.vcpus >= 4 && node.memory_mib >= 4096 && node.max_pods >= 30 && !node.is_burstable;

/** @returns {SystemPool} */
const poolOf = (nodes, node, price) => ({
  nodes,
  type: node.instance_type,
  pricing: price.pricing,
  usdPerMonth: nodes * price.usdPerHour * HOURS_A_MONTH,
});

/** @type {(pools: SystemPool[]) => SystemPool} */
const cheapest = (pools) =>
  pools.reduce((best, pool) => ((pool.usdPerMonth ?? Infinity) < (best.usdPerMonth ?? Infinity) ? pool : best), {
    nodes: LEAST_NODES,
    usdPerMonth: null,
  });

/**
 * What each pool of a market needs beside it: null where it can be the system pool itself, or none is needed.
 * @param {Market} market
 * @returns {(node: any, price: import("./prices.js").Price, nodes: number) => SystemPool | null}
 */
export function systemPools({ profile, nodes: types, steadyPrices }) {
  if (profile.platform !== "aks") return () => null;
  const isFit = (node) => isSystemType(node) && node.architecture === "amd64" && !node.is_deprecated && !node.unsupported_reason;
  const alone = cheapest(
    types.filter(isFit).flatMap((node) => {
      const price = steadyPrices.get(node.instance_type);
      return price?.usdPerHour == null ? [] : poolOf(LEAST_NODES, node, price);
    }),
  );
  return (node, price, nodes) => {
    const isLaunchedByKarpenter = node.launcher_memory_kib != null;
    if (!isSystemType(node) || price.pricing === "spot" || isLaunchedByKarpenter) return alone;
    return nodes >= LEAST_NODES ? null : cheapest([poolOf(LEAST_NODES - nodes, node, price), alone]);
  };
}
