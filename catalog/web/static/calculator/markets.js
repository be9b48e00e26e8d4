// A market is the nodes of one cloud under one profile, with one region's prices and zones.
// Each of the user's own machines is a market with one node.

import { FRESH, thisHour } from "./ages.js";
import { cloudName } from "./format.js";
import { pricesIn } from "./prices.js";
import { rowsOf } from "./release.js";
import { nodeTerms } from "./reservations.js";

/** @import { Question } from "./question.js" */
/** @import { Release } from "./release.js" */
/** @import { Place } from "./state.js" */

/**
 * @typedef {object} Market
 * @property {string} cloud
 * @property {string | null} region
 * @property {any} profile its entry in the index
 * @property {import("./about.js").Footing} [footing] none for the user's own machines
 * @property {any[]} nodes rows of `instance_types`, with the columns of `nodes` where that has a row
 * @property {Map<string, import("./prices.js").Price>} prices
 * @property {Map<string, import("./prices.js").Price>} steadyPrices for nodes that may not be spot
 * @property {import("./question.js").Machine} [machine] the user's own
 * @property {{zone: string, not_offered: string[]}[] | null} zones null where they are unknown
 */

/** @param {Market | Place} market */
export const placeName = ({ cloud, region }) => (region ? `${cloudName(cloud)} ${region}` : "your own machines");

// A release made before the hardware files names only a GPU's model, and on Azure not always that.
const AMD_GPU = /AMD|Radeon|\bMI\d|\bV[5-7][12]0\b|_NV\d+a\w*s_v4$/;

function gpuMakerOf({ gpus, gpu_model, instance_type }) {
  const names = `${gpu_model} ${instance_type}`;
  if (!gpus) return null;
  return names.includes("Gaudi") ? "habana" : AMD_GPU.test(names) ? "amd" : "nvidia";
}

/**
 * @param {Release} release
 * @param {Place} place
 * @param {string} pricing
 * @param {number} spotZones
 * @returns {Promise<Market>}
 */
async function cloudMarket(release, place, pricing, spotZones) {
  const { cloud, region, profile } = place;
  const entry = release.index.clouds.find((each) => each.cloud === cloud);
  const listing = entry.regions.find((each) => each.region === region);
  const factsPath = entry.summary_path ?? entry.hardware_path;
  const [nodes, hardware, prices, onDemand, { zones = null }, { regions }] = await Promise.all([
    release.file(entry.profiles.find((each) => each.profile === profile).path, rowsOf),
    factsPath ? release.file(factsPath, rowsOf) : [],
    pricesIn(release, place, listing.path, pricing, spotZones),
    pricing === "spot" ? pricesIn(release, place, listing.path, "on-demand") : null,
    release.file(listing.path),
    factsPath ? release.file(factsPath) : { regions: [] },
  ]);
  const facts = new Map(/** @type {any[]} */ (hardware).map((row) => [row.instance_type, row]));
  const described = nodes.map((node) => {
    const known = facts.get(node.instance_type);
    return { ...node, ...known, accelerator_manufacturer: known?.accelerator_manufacturer ?? gpuMakerOf(node) };
  });
  // A type has no row of `nodes` where its pod limit is unknown. It must not vanish without a word.
  const hasNode = new Set(nodes.map((node) => node.instance_type));
  described.push(...[...facts.values()].filter(({ instance_type: type }) => prices.has(type) && !hasNode.has(type)));
  const summary = release.index.profiles.find((each) => each.profile === profile);
  const footing = {
    cloud,
    region,
    hasKnownZones: Boolean(zones),
    credit: regions.find((each) => each.region === region)?.credit,
    freshnesses: [...prices.values()].map((price) => price.freshness).filter((each) => each.staleAge != null),
  };
  return { cloud, region, profile: summary, footing, nodes: described, prices, steadyPrices: onDemand ?? prices, zones };
}

/**
 * @param {import("./question.js").Machine} machine
 * @param {any} rules the release's profiles.json
 * @returns {Market}
 */
function ownMarket(machine, rules) {
  const profile = rules.profiles.find((each) => each.profile === machine.profile);
  const { name, vcpus, memory_mib, max_pods, gpus, price } = machine;
  const node = {
    cloud: "own",
    instance_type: name,
    vcpus,
    memory_mib,
    gpus,
    ...nodeTerms(profile, { vcpus, memory_mib, max_pods }, rules.memory_models),
    max_pods_reason: max_pods ? "set by maxPods" : "the profile's default",
  };
  // It costs the same under every pricing.
  const prices = new Map([[name, { usdPerHour: price, pricing: "on-demand", unpricedReason: null, freshness: FRESH }]]);
  return { cloud: "own", profile, region: null, machine, nodes: [node], prices, steadyPrices: prices, zones: null };
}

/**
 * @typedef {object} Arrivals
 * @property {Market[]} markets those that are ready
 * @property {string[]} loading the names of those on their way
 * @property {{name: string, error: Error}[]} failed
 */

/** Loads markets, each on its own, so that one that hangs or fails holds up no other. */
export class MarketLoader {
  /** @type {Map<string, {value?: any, error?: Error}>} */
  #loads = new Map();

  /**
   * @param {Release} release
   * @param {() => void} onArrival called whenever a load ends, well or badly
   */
  constructor(release, onArrival) {
    this.release = release;
    this.onArrival = onArrival;
  }

  /**
   * What there is of a question's markets at this moment. It starts to load what is missing.
   * @param {Place[]} places
   * @param {Question} question
   * @returns {Arrivals}
   */
  arrivals(places, { pricing, zones, machines }) {
    const spotZones = pricing === "spot" ? zones : 0;
    /** @type {Arrivals} */
    const found = { markets: [], loading: [], failed: [] };
    const wanted = new Map();
    const want = (key, name, start, marketsOf) => {
      const load = this.#loads.get(key) ?? this.#begin(start);
      wanted.set(key, load);
      if (load.value) found.markets.push(...marketsOf(load.value));
      else if (load.error) found.failed.push({ name, error: load.error });
      else found.loading.push(name);
    };
    for (const place of places) {
      const start = () => cloudMarket(this.release, place, pricing, spotZones);
      want(JSON.stringify([place, pricing, spotZones, thisHour()]), placeName(place), start, (market) => [market]);
    }
    if (machines.length) {
      const start = () => this.release.file("profiles.json");
      want("own", "your own machines", start, (rules) => machines.map((machine) => ownMarket(machine, rules)));
    }
    this.#loads = wanted;
    return found;
  }

  /** The next call of `arrivals` asks again for whatever failed. */
  forgetFailures() {
    for (const [key, { error }] of this.#loads) if (error) this.#loads.delete(key);
  }

  /** @param {() => Promise<any>} start */
  #begin(start) {
    /** @type {{value?: any, error?: Error}} */
    const load = {};
    start()
      .then((value) => (load.value = value), (error) => (load.error = error))
      .then(this.onArrival);
    return load;
  }
}
