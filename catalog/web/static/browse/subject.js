// Finds the type that a link names, listed or custom, and loads what the type view cannot do without.

import { freshnessIn } from "../calculator/ages.js";
import { html } from "../calculator/dom.js";
import { cloudName, listed } from "../calculator/format.js";
import { resumed } from "../calculator/journey.js";
import { Refusal } from "../calculator/quantity.js";
import { isNamedBy, searched } from "../calculator/search.js";
import * as custom from "./custom.js";
import { Unavailable } from "./frame.js";
import { typeLink } from "./link.js";
import { byName, hardwareOf } from "./types.js";

/** @import { Release } from "../calculator/release.js" */

/**
 * The type on screen, with all that its cards draw on.
 * @typedef {object} Subject
 * @property {Release} release
 * @property {string} named the release that the link names, if any
 * @property {any} cloud its cloud's entry in the index
 * @property {any} type its row of instance_types
 * @property {any} file its types file
 * @property {any} entry its part of that file
 * @property {Map<string, any>} regions its cloud's rows of regions
 * @property {Awaited<ReturnType<typeof freshnessIn>>} freshnessOf
 * @property {(profile: string) => Promise<any>} nodeUnder its row of nodes, if it has one
 * @property {(region: string) => Promise<ListedRate[]>} ratesIn
 * @property {any} customs its cloud's file of custom types, if there is one
 * @property {any} [model] for a custom type, the listed one whose other facts it takes
 */

/** @typedef {{os: string, plan: string, term_years: number | null, payment: string | null, usd: number, upfront?: number}} ListedRate */

const MOST_SUGGESTED = 5;

/** @type {(release: Release, type: any, region: string) => Promise<ListedRate[]>} */
async function listedRates(release, { cloud, instance_type: name }, region) {
  const paths = (await release.file("plans.json")).rates.filter((each) => each.cloud === cloud && each.region === region);
  const files = await Promise.all(paths.map((each) => release.file(each.path)));
  return files.flatMap(({ os, term_years, instance_types: names, pricings }) => {
    const at = names.indexOf(name);
    return pricings.flatMap(({ plan, payment, effective_usd_per_hour: prices, upfront_usd: upfronts }) =>
      prices[at] == null ? [] : { os, plan, term_years, payment, usd: prices[at], upfront: upfronts?.[at] },
    );
  });
}

/** @type {(release: Release, named: string, type: any) => Promise<Subject>} */
async function listedSubject(release, named, type) {
  const cloud = release.index.clouds.find((each) => each.cloud === type.cloud);
  const [file, { regions }, freshnessOf, customs] = await Promise.all([
    release.file(type.path),
    hardwareOf(release, cloud),
    freshnessIn(release, cloud.cloud),
    cloud.custom_path && release.file(cloud.custom_path),
  ]);
  const entry = file.types.find((each) => each.instance_type === type.instance_type);
  if (!entry) throw new Error(`The file ${type.path} of this release lacks ${type.instance_type}.`);
  const nodeUnder = async (profile) => {
    const path = cloud.profiles.find((each) => each.profile === profile)?.path;
    return path && (await release.file(path, byName)).get(type.instance_type);
  };
  const ratesIn = (region) => listedRates(release, type, region);
  return { release, named, cloud, type, file, entry, regions, freshnessOf, nodeUnder, ratesIn, customs };
}

/** @type {(release: Release, named: string, cloud: any, shape: custom.CustomShape) => Promise<Subject>} */
async function customSubject(release, named, cloud, shape) {
  const [customs, rules, { types }] = await Promise.all([
    release.file(cloud.custom_path),
    release.file("profiles.json"),
    hardwareOf(release, cloud),
  ]);
  const rates = custom.ratesOf(customs, shape);
  const model = custom.modelOf(types, shape);
  const type = custom.typeOf(model, shape);
  const like = await listedSubject(release, named, model);

  const nodes = like.file.profiles.map((profile) => ({ profile, ...custom.nodeOf(customs, rules, type, profile) }));
  const cheapest = (test) => [...rates.values()].map((some) => some.filter(test).sort((a, b) => a.usd - b.usd)[0]?.usd ?? null);
  const prices = {
    region: [...rates.keys()],
    on_demand_usd_per_hour: cheapest(({ plan }) => plan === "on_demand"),
    spot_usd_per_hour: cheapest(({ plan }) => plan === "spot"),
    one_year_usd_per_hour: cheapest(({ term_years }) => term_years === 1),
    three_year_usd_per_hour: cheapest(({ term_years }) => term_years === 3),
  };
  const unpriced = prices.region.filter((_, at) => prices.on_demand_usd_per_hour[at] == null);
  return {
    ...like,
    type,
    model,
    entry: {
      prices,
      unpriced: unpriced.map((region) => ({ region, unpriced_reason: "no rate for one of its parts" })),
      nodes: Object.fromEntries(Object.keys(like.entry.nodes).map((column) => [column, nodes.map((node) => node[column])])),
      unsupported: nodes.filter((node) => node.unsupported_reason),
      history_paths: [],
    },
    freshnessOf: (region, kind) => like.freshnessOf(region, kind, model.instance_type),
    nodeUnder: async (profile) => ({ ...(await like.nodeUnder(profile)), ...nodes.find((node) => node.profile === profile) }),
    ratesIn: async (region) => (rates.get(region) ?? []).map((rate) => ({ ...rate, os: "linux", payment: null })),
  };
}

/** @type {(release: Release, named: string, askedCloud: string, name: string) => Promise<Subject>} */
export async function subjectOf(release, named, askedCloud, name) {
  const { clouds, version } = release.index;
  const browse = html("a", { href: resumed("catalogue", { release: [named] }) }, "Browse the catalogue.");
  if (!name.trim()) throw new Unavailable("The link names no type.", browse);
  const candidates = clouds.filter(({ cloud }) => !askedCloud || cloud === askedCloud.trim().toLowerCase());
  if (!candidates.length) {
    const others = listed(clouds.map(({ cloud }) => cloudName(cloud)));
    throw new Unavailable(`Release ${version} has no types of “${cloudName(askedCloud)}”, only of ${others}.`, browse);
  }

  const [shape, seller] = [custom.shapeNamed(name), candidates.find((cloud) => cloud.custom_path)];
  if (shape && seller) {
    return customSubject(release, named, seller, shape).catch((error) => {
      throw error instanceof Refusal ? new Unavailable(`There is no type “${name}”. ${error.message}`, browse) : error;
    });
  }

  const types = (await Promise.all(candidates.map((cloud) => hardwareOf(release, cloud)))).flatMap((each) => each.types);
  const near = searched(types, name, (each) => each);
  const spellings = near.filter((each) => isNamedBy(each, name));
  const type = types.find((each) => each.instance_type === name) ?? (spellings.length === 1 && spellings[0]);
  if (type) return listedSubject(release, named, type);

  const suggestion = ({ cloud, instance_type: type }) => [html("a", { href: typeLink({ cloud, type, release: named }) }, type), " · "];
  const elsewhere = name.includes("+") ? " For an N1 with attached GPUs, run catalog show." : "";
  throw new Unavailable(`Release ${version} has no type “${name}”.${elsewhere}`, ...near.slice(0, MOST_SUGGESTED).flatMap(suggestion), browse);
}
